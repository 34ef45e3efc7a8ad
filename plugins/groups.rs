//! The plugin groups.

use bevy::{app::PluginGroupBuilder, prelude::*};
use bevy_tickwork_core::WakePlugin;

#[cfg(feature = "inspector")]
use crate::inspector;
#[cfg(feature = "pacing")]
use crate::pacing;
#[cfg(feature = "redstone")]
use crate::redstone;
#[cfg(feature = "script")]
use crate::script;
#[cfg(feature = "snake")]
use crate::snake;
#[cfg(feature = "timers")]
use crate::timers;

/// Every plugin whose cargo feature is on, with its view and the inspector.
///
/// Add it after `DefaultPlugins`. Without a display, use [`HeadlessTickworkPlugins`].
#[derive(Debug, Default)]
pub struct TickworkPlugins;

impl PluginGroup for TickworkPlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add_group(HeadlessTickworkPlugins);

        #[cfg(all(feature = "pacing", feature = "view"))]
        let group = group.add(pacing::PacingViewPlugin::default());

        #[cfg(all(feature = "snake", feature = "view"))]
        let group = group.add(snake::SnakeViewPlugin::default());

        #[cfg(all(feature = "script", feature = "view"))]
        let group = group.add(script::ScriptViewPlugin::default());

        #[cfg(all(feature = "redstone", feature = "view"))]
        let group = group.add(redstone::RedstoneViewPlugin::default());

        #[cfg(feature = "inspector")]
        let group = group.add(inspector::InspectorPlugin::default());

        group
    }
}

/// Every plugin whose cargo feature is on, with nothing that draws or reads input.
///
/// Add it after `MinimalPlugins` and `AssetPlugin`. Within a tick, they run in the order of
/// [`TickSystems`](crate::TickSystems).
#[derive(Debug, Default)]
pub struct HeadlessTickworkPlugins;

impl PluginGroup for HeadlessTickworkPlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add(WakePlugin);
        #[cfg(feature = "timers")]
        let group = group.add(timers::TimersPlugin::default());
        #[cfg(feature = "pacing")]
        let group = group
            .add(pacing::PacingPlugin::default())
            .add(pacing::PacingDiagnosticsPlugin::default());
        #[cfg(feature = "snake")]
        let group = group.add(snake::SnakePlugin::default());
        #[cfg(feature = "script")]
        let group = group.add(script::ScriptPlugin::default());
        #[cfg(feature = "redstone")]
        let group = group.add(redstone::RedstonePlugin::default());
        group
    }
}
