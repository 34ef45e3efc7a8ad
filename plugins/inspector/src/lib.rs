//! Live egui panels for the tickwork plugins.
//!
//! [`InspectorPlugin`] shows one window, with a panel for each plugin in the app, controls for the
//! fixed clock, and a timeline that rewinds the game. F12 hides it. What is typed or clicked in it
//! does not reach the game.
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
mod footprint;
mod input;
#[cfg(any(feature = "timers", feature = "workbench"))]
mod numbers;
mod panels;
mod plugin;
mod registry;
mod repaint;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod window;
#[cfg(feature = "workbench")]
pub mod workbench;

pub use bevy_egui::{self, egui};
pub use clock::{FixedClockSteps, clock_controls};
pub use plugin::InspectorPlugin;
pub use registry::{InspectorAppExt, InspectorPanels};
pub use timeline::timeline_controls;
pub use window::Inspector;

/// The items that most users need.
pub mod prelude {
    pub use crate::{Inspector, InspectorAppExt, InspectorPlugin};
}
