//! The plugin and its system sets.

use bevy::prelude::*;
use bevy_tickwork_core::{WakePlugin, WakeSystems};

use super::{
    host::{Host, apply_host_signatures},
    runner::{AwaitsSounds, Scheduler, ScriptRunner, request_wake, run_scripts, wake_for_assets},
    script::{loader_plugin, reload_edited_scripts},
    slots::SaveSlots,
    string_table::StringTableLoader,
    variables::SharedVariables,
};
use crate::{translation::StringTable, vm::ScriptVariables};

/// Loads scripts and runs every [`ScriptRunner`]. It draws nothing.
///
/// Add it after `AssetPlugin`, which is one of `DefaultPlugins`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ScriptPlugin {}

impl Plugin for ScriptPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<AssetServer>(),
            "`ScriptPlugin` loads assets: add it after `AssetPlugin` or `DefaultPlugins`"
        );
        app.add_plugins((WakePlugin, loader_plugin))
            .init_asset::<StringTable>()
            .register_asset_loader(StringTableLoader)
            .init_resource::<Host>()
            .init_resource::<Scheduler>()
            .register_type::<AwaitsSounds>()
            .register_type::<SaveSlots>()
            .register_type::<ScriptRunner>()
            .register_type::<ScriptVariables>()
            .register_type_data::<ScriptVariables, ReflectComponent>()
            .register_type::<SharedVariables>()
            .add_systems(Update, run_scripts.in_set(ScriptSystems::Run))
            .add_systems(
                Last,
                (
                    reload_edited_scripts,
                    apply_host_signatures,
                    wake_for_assets,
                    request_wake,
                )
                    .chain()
                    .in_set(WakeSystems::Request),
            );
    }
}

/// The work of [`ScriptPlugin`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScriptSystems {
    /// Runs each script that is not waiting, with its host commands and events. Runs in [`Update`].
    Run,
}
