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

pub use assets::AwaitedAssets;
use bevy::prelude::*;
use bevy_tickwork_core::WakePlugin;
pub use clock::SimulatedClock;
pub use diagnostics::PacingDiagnosticsPlugin;
use ecs::assets;
use ecs::clock;
#[cfg(any(all(unix, not(target_os = "horizon")), windows))]
use ecs::ctrl_c;
use ecs::diagnostics;
use ecs::frame;
use ecs::game_time;
use ecs::runner;
use ecs::settings;
use ecs::stats;
use ecs::waker;
pub use grid::Overrun;
use model::grid;
use model::pacer;
use model::precision;
use model::rate;
pub use precision::Precision;
pub use rate::{FrameRate, InvalidFrameRate};
pub use settings::{FrameLimit, PacingSettings};
pub use stats::{FrameMeasure, FrameStats};
#[cfg(feature = "view")]
pub use view::PacingViewPlugin;
pub use waker::PacingWaker;

use crate::{clock::Clock, frame::FrameLoop};

/// The items that most users need.
pub mod prelude {
    #[cfg(feature = "view")]
    pub use crate::PacingViewPlugin;
    pub use crate::{FrameLimit, FrameRate, PacingPlugin, PacingSettings};
}

/// Holds frames to a rate, and idles when told to.
///
/// Added after `MinimalPlugins`, it takes over the loop from `ScheduleRunnerPlugin`. A window's
/// loop is paced by `PacingViewPlugin`. Calling [`App::update`] yourself never sleeps.
#[derive(Debug, Default)]
pub struct PacingPlugin {
    settings: PacingSettings,
    clock: Clock,
}

impl PacingPlugin {
    /// Starts with the given settings.
    pub fn new(settings: PacingSettings) -> Self {
        Self {
            settings,
            clock: Clock::System,
        }
    }

    /// Starts at the given rate, and otherwise with the default settings.
    pub fn at(rate: FrameRate) -> Self {
        Self::new(PacingSettings::default().with_limit(rate))
    }

    /// Makes a headless app pass its time on `clock` instead of sleeping.
    #[must_use]
    pub fn with_clock(mut self, clock: SimulatedClock) -> Self {
        self.clock = Clock::Simulated(clock);
        self
    }
}

impl Plugin for PacingPlugin {
    fn build(&self, app: &mut App) {
        let waker = app
            .world_mut()
            .get_resource_or_init::<PacingWaker>()
            .clone();
        app.insert_resource(self.settings.clone())
            .insert_resource(FrameLoop::new(self.clock.clone(), waker))
            .init_resource::<AwaitedAssets>()
            .init_resource::<FrameStats>()
            .init_resource::<waker::CloseWakerOnDrop>()
            .register_type::<PacingSettings>()
            .add_plugins((WakePlugin, runner::plugin));
    }

    fn finish(&self, app: &mut App) {
        if !app.world().contains_resource::<frame::LoopIsPaced>() {
            warn!(
                "frames are not paced: add `PacingPlugin` after `MinimalPlugins` or, with a \
                 window, add `PacingViewPlugin` from the feature `view`"
            );
        }
        assets::watch_loads(app);
        #[cfg(any(all(unix, not(target_os = "horizon")), windows))]
        ctrl_c::wake_when_pressed(app);
    }
}
