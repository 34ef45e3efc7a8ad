//! Live egui panels for the tickwork plugins.
//!
//! [`InspectorPlugin`] shows one window, with a panel for each plugin in the app and controls for
//! the fixed clock. F12 hides it. What is typed or clicked in it does not reach the game.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use bevy_tickwork_inspector::prelude::*;
//! App::new().add_plugins((DefaultPlugins, InspectorPlugin::default())).run();
//! ```
//!
//! Add a panel of your own with [`InspectorAppExt`], or draw ours in your own layout with
//! [`InspectorPanels::show`].

mod clock;
mod input;
#[cfg(feature = "pacing")]
mod pacing;
mod panels;
#[cfg(feature = "redstone")]
mod redstone;
mod repaint;
#[cfg(feature = "script")]
mod script;
#[cfg(feature = "snake")]
mod snake;
mod theme;
#[cfg(feature = "timers")]
mod timers;
mod window;

use bevy::prelude::*;
use bevy_egui::EguiPlugin;
pub use bevy_egui::{self, egui};
use bevy_tickwork_core::WakePlugin;
pub use clock::{FixedClockSteps, clock_controls};
pub use panels::{InspectorAppExt, InspectorPanels};
pub use window::Inspector;

/// The items that most users need.
pub mod prelude {
    pub use crate::{Inspector, InspectorAppExt, InspectorPlugin};
}

/// Adds the inspector window, with a panel for each tickwork plugin in the app.
///
/// Add it after `DefaultPlugins`, and after your own `EguiPlugin` if you have one. egui draws
/// through the first camera.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct InspectorPlugin {}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        app.init_resource::<InspectorPanels>().add_plugins((
            WakePlugin,
            clock::plugin,
            input::plugin,
            repaint::plugin,
            window::plugin,
        ));
    }

    // By now every plugin has been added, in whatever order.
    #[cfg_attr(
        not(any(
            feature = "timers",
            feature = "pacing",
            feature = "snake",
            feature = "script",
            feature = "redstone"
        )),
        expect(unused_variables, reason = "there is no panel to add")
    )]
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
