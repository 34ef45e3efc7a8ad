//! The plugin and its system sets.

use bevy::{
    asset::ReflectHandle,
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_tickwork_core::{SavePlugin, TickPlugin, TickSystems, WakeSystems, game_is_held};

use super::{
    host::{FinishCommand, Host, apply_host_signatures},
    marks::marks_plugin,
    pace::Pace,
    runner::{
        Scheduler, is_any_loading, note_hold, request_wake, run_scripts, runner_plugin,
        wake_for_assets,
    },
    script::{Script, loader_plugin, reload_edited_scripts},
    slots::SaveSlots,
    string_table::StringTableLoader,
    variables::{GlobalVariables, SharedVariables, UsesGlobalVariables, snapshot_plugin},
};
use crate::{translation::StringTable, vm::ScriptVariables};

/// Loads scripts and runs every [`ScriptRunner`](crate::ScriptRunner). It draws nothing.
///
/// Add it after `AssetPlugin`, which is one of `DefaultPlugins`.
#[derive(Debug, Default)]
pub struct ScriptPlugin {
    schedule: Option<InternedScheduleLabel>,
}

impl ScriptPlugin {
    /// Runs scripts in `schedule`, and not in [`Update`] or the app's rollback schedule. In
    /// [`FixedUpdate`] they count the game's ticks, and do the same at any frame rate.
    #[must_use]
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = Some(schedule.intern());
        self
    }
}

impl Plugin for ScriptPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<AssetServer>(),
            "`ScriptPlugin` loads assets: add it after `AssetPlugin` or `DefaultPlugins`"
        );
        let usual = TickPlugin::schedule_or(app, Update);
        let schedule = self.schedule.unwrap_or(usual);
        let pace = Pace::of(schedule, schedule == usual && usual != Update.intern());
        if pace == Pace::Rollback {
            TickPlugin::hold_rollback_while(app, is_any_loading);
        }
        app.add_plugins((TickPlugin::new(schedule), SavePlugin))
            .add_plugins((loader_plugin, runner_plugin, snapshot_plugin, marks_plugin))
            .init_asset::<StringTable>()
            .register_asset_loader(StringTableLoader)
            .init_resource::<Host>()
            .init_resource::<GlobalVariables>()
            .insert_resource(pace)
            .insert_resource(Scheduler::new(pace))
            .register_type::<(FinishCommand, SaveSlots, ScriptVariables)>()
            .register_type::<(GlobalVariables, SharedVariables, UsesGlobalVariables)>()
            .register_type::<(Handle<Script>, Handle<StringTable>)>()
            .register_type_data::<ScriptVariables, ReflectComponent>()
            .register_type_data::<Handle<Script>, ReflectHandle>()
            .register_type_data::<Handle<StringTable>, ReflectHandle>()
            .configure_sets(schedule, ScriptSystems::Run.in_set(TickSystems::Scripts))
            .add_systems(
                schedule,
                (
                    // On the set, it would make Bevy drop a condition that the app adds later.
                    run_scripts
                        .run_if(not(game_is_held))
                        .in_set(ScriptSystems::Run),
                    note_hold
                        .after_ignore_deferred(TickSystems::Scripts)
                        .ambiguous_with_all(),
                ),
            )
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
    /// Runs each script that is not waiting, with its host commands and events, in the plugin's
    /// schedule. A run condition on it holds every script and every wait.
    Run,
}
