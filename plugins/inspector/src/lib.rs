//! Live egui panels for the tickwork plugins.

#[cfg(feature = "pacing")]
mod pacing;
mod panels;
#[cfg(feature = "redstone")]
mod redstone;
#[cfg(feature = "script")]
mod script;
#[cfg(feature = "snake")]
mod snake;
#[cfg(feature = "timers")]
mod timers;

use bevy::prelude::*;
pub use bevy_egui::{self, egui};
pub use panels::{InspectorAppExt, InspectorPanels};

/// The items that most users need.
pub mod prelude {
    pub use crate::{InspectorAppExt, InspectorPlugin};
}

/// Adds the inspector window, with a panel for each tickwork plugin in the app.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct InspectorPlugin {}

impl Plugin for InspectorPlugin {
    fn build(&self, _app: &mut App) {}

    // By now every plugin has been added, in whatever order.
    fn finish(&self, app: &mut App) {
        #[cfg(feature = "timers")]
        if app.is_plugin_added::<bevy_tickwork_timers::TimersPlugin>() {
            timers::plugin(app);
        }
        #[cfg(feature = "pacing")]
        if app.is_plugin_added::<bevy_tickwork_pacing::PacingPlugin>() {
            pacing::plugin(app);
        }
        #[cfg(feature = "snake")]
        if app.is_plugin_added::<bevy_tickwork_snake::SnakePlugin>() {
            snake::plugin(app);
        }
        #[cfg(feature = "script")]
        if app.is_plugin_added::<bevy_tickwork_script::ScriptPlugin>() {
            script::plugin(app);
        }
        #[cfg(feature = "redstone")]
        if app.is_plugin_added::<bevy_tickwork_redstone::RedstonePlugin>() {
            redstone::plugin(app);
        }
    }
}
