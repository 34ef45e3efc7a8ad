//! The systems that move the clocks on.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork_core::{GameTick, TickTime};

use crate::{ClockSource, Timers, model::clock::Cadence};

/// Runs before anything else in the frame, so that nothing started in it is credited with the
/// time before it: that may have been a long sleep.
pub(crate) fn advance_real_clocks(
    real: Res<Time<Real>>,
    game: Res<Time<Virtual>>,
    fixed: Res<Time<Fixed>>,
    tick: Res<GameTick>,
    mut timers: ResMut<Timers>,
    mut previous: Local<Duration>,
) {
    let time = real.elapsed().saturating_sub(*previous);
    *previous = real.elapsed();

    timers.set_timestep(fixed.timestep());
    let overstep = match timers.clocks.cadence {
        Cadence::Fixed => fixed.overstep() + game.delta(),
        Cadence::Frame => tick.delta(&game.as_generic()),
        Cadence::Custom => Duration::ZERO,
    };
    timers.clocks.set_overstep(overstep);
    timers.advance(
        ClockSource::Real,
        time,
        time.div_duration_f64(fixed.timestep()),
    );
}

pub(crate) fn advance_game_clocks(
    fixed: Res<Time<Fixed>>,
    time: TickTime,
    mut timers: ResMut<Timers>,
) {
    timers.set_timestep(fixed.timestep());
    timers.clocks.set_overstep(Duration::ZERO);
    timers.advance(ClockSource::Game, time.delta(), time.ticks() as f64);
}

/// For clocks that move late in the fixed tick: what is started before that must not depend on the
/// frame.
pub(crate) fn clear_overstep(mut timers: ResMut<Timers>) {
    timers.clocks.set_overstep(Duration::ZERO);
}

pub(crate) fn update_overstep(fixed: Res<Time<Fixed>>, mut timers: ResMut<Timers>) {
    if timers.clocks.cadence == Cadence::Fixed {
        timers.clocks.set_overstep(fixed.overstep());
    }
}
