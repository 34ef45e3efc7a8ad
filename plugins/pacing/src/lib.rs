//! An exact frame rate for Bevy, and no CPU while nothing happens.
//!
//! Frames start on an absolute grid of deadlines, so a late frame does not make the later ones
//! late. In between, the thread sleeps. A server needs one line:
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use bevy_tickwork_pacing::prelude::*;
//! App::new()
//!     .add_plugins((MinimalPlugins, PacingPlugin::at(FrameRate::hz(20.0))))
//!     .run();
//! ```
//!
//! With a window, turn on the feature `view` and add `PacingViewPlugin` as well.
//!
//! [`PacingSettings`] can be changed at any time. With [`idle`](PacingSettings::idle) on, the app
//! runs only when there is input, or when a system has asked through
//! [`WakeRequests`](bevy_tickwork_core::WakeRequests) or a thread through [`PacingWaker`].
//! [`FrameStats`] tells how it is going, and a [`SimulatedClock`] lets a test run hours of it in no
//! time.

mod ecs;
mod model;
#[cfg(feature = "view")]
mod view;

pub use ecs::{
    assets::AwaitedAssets, clock::SimulatedClock, diagnostics::PacingDiagnosticsPlugin,
    plugin::PacingPlugin, settings::PacingSettings, stats::FrameStats, waker::PacingWaker,
};
pub use model::{
    grid::Overrun,
    precision::Precision,
    rate::{FrameLimit, FrameRate, InvalidFrameRate},
    stats::FrameMeasure,
};
#[cfg(feature = "view")]
pub use view::plugin::PacingViewPlugin;

/// The items that most users need.
pub mod prelude {
    #[cfg(feature = "view")]
    pub use crate::PacingViewPlugin;
    pub use crate::{FrameLimit, FrameRate, PacingPlugin, PacingSettings};
}
