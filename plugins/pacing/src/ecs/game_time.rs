//! Keeps Bevy's clocks right across waits longer than its `max_delta`.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::skip_game_time;

use crate::{FrameRate, model::pacer::FrameStart};

/// The end of a sleep is left for the waking frame, which so gets an ordinary delta and runs the
/// tick that was asked for as an ordinary one.
const WAKING_DELTA: Duration = Duration::from_millis(16);

/// Times the frame from its start, and passes over the time that the app was idle.
#[inline]
pub(crate) fn start_frame(world: &mut World, start: FrameStart) {
    let mut strategy = world.resource_mut::<TimeUpdateStrategy>();
    if !matches!(
        *strategy,
        TimeUpdateStrategy::Automatic | TimeUpdateStrategy::ManualInstant(_)
    ) {
        return;
    }
    // Left to itself Bevy takes the end of an earlier render, which knows nothing of the wait.
    *strategy = TimeUpdateStrategy::ManualInstant(start.at);

    if let Some(idle_until) = start.idle_until
        && let Some(last_update) = world.resource::<Time<Real>>().last_update()
    {
        let idle = idle_until.saturating_duration_since(last_update);
        if idle > WAKING_DELTA {
            skip_idle_time(world, idle - WAKING_DELTA);
        }
    }
}

/// Moves every clock on by `idle`, with one run of the fixed schedules for all the ticks in it.
#[cold]
fn skip_idle_time(world: &mut World, idle: Duration) {
    world
        .resource_mut::<Time<Real>>()
        .update_with_duration(idle);
    let game = world.resource::<Time<Virtual>>();
    if !game.is_paused() {
        skip_game_time(world, idle.mul_f64(game.relative_speed_f64()));
    }
}

/// Bevy drops whatever part of a frame exceeds `max_delta`, which would slow the game below 4 Hz.
/// This keeps the user's value while a slow frame rate needs a larger one.
#[derive(Default)]
pub(crate) struct MaxDelta {
    /// What the app set.
    configured: Duration,
    /// What was last put in its place.
    applied: Duration,
}

impl MaxDelta {
    #[inline]
    pub(crate) fn allow_for(&mut self, mut game: Mut<Time<Virtual>>, rate: Option<FrameRate>) {
        if game.max_delta() != self.applied {
            self.configured = game.max_delta();
        }
        self.applied = rate.map_or(self.configured, |rate| {
            self.configured.max(2 * rate.period())
        });
        if game.max_delta() != self.applied {
            game.set_max_delta(self.applied);
        }
    }
}
