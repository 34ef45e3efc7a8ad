//! The plugin that paces an app.

use bevy::prelude::*;
use bevy_tickwork_core::TickPlugin;

use super::{
    assets,
    clock::Clock,
    delayed_commands,
    frame_loop::{FrameLoop, LoopIsPaced},
    runner,
    waker::CloseWakerOnDrop,
};
use crate::{AwaitedAssets, FrameRate, FrameStats, PacingSettings, PacingWaker, SimulatedClock};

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
            .init_resource::<CloseWakerOnDrop>()
            .register_type::<PacingSettings>()
            .add_plugins((
                TickPlugin::default(),
                runner::plugin,
                delayed_commands::plugin,
            ));
    }

    fn finish(&self, app: &mut App) {
        if !app.world().contains_resource::<LoopIsPaced>() {
            warn!(
                "frames are not paced: add `PacingPlugin` after `MinimalPlugins` or, with a \
                 window, add `PacingViewPlugin` from the feature `view`"
            );
        }
        assets::watch_loads(app);
        #[cfg(any(all(unix, not(target_os = "horizon")), windows))]
        super::ctrl_c::wake_when_pressed(app);
    }
}
