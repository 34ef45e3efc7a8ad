//! The systems that move the clocks on and fire what is due.

use std::{mem, time::Duration};

use bevy::prelude::*;
use bevy_tickwork_core::{WakeRequests, ticks_covered};

use crate::{
    ClockSource, TimedEvent, TimerFired, TimerOf, Timers, timed_event::WhenDone, timers::Firing,
};

/// Runs before anything else in the frame, so that nothing started in it is credited with the
/// time before it: that may have been a long sleep.
pub(crate) fn advance_real_clocks(
    real: Res<Time<Real>>,
    game: Res<Time<Virtual>>,
    fixed: Res<Time<Fixed>>,
    mut timers: ResMut<Timers>,
    mut previous: Local<Duration>,
) {
    let time = real
        .elapsed()
        .saturating_sub(mem::replace(&mut previous, real.elapsed()));
    timers.set_timestep(fixed.timestep());
    timers.set_lead(fixed.overstep() + game.delta());
    timers.advance_clocks(
        ClockSource::Real,
        time,
        time.div_duration_f64(fixed.timestep()),
    );
}

pub(crate) fn advance_game_clocks(fixed: Res<Time<Fixed>>, mut timers: ResMut<Timers>) {
    timers.set_timestep(fixed.timestep());
    timers.set_lead(Duration::ZERO);
    timers.advance_clocks(
        ClockSource::Game,
        fixed.delta(),
        ticks_covered(&fixed) as f64,
    );
}

pub(crate) fn note_overstep(fixed: Res<Time<Fixed>>, mut timers: ResMut<Timers>) {
    timers.set_lead(fixed.overstep());
}

pub(crate) fn fire_game_timers(world: &mut World) {
    fire_timers(world, ClockSource::Game);
}

pub(crate) fn fire_real_timers(world: &mut World) {
    fire_timers(world, ClockSource::Real);
}

fn fire_timers(world: &mut World, source: ClockSource) {
    world.resource_mut::<Timers>().collect_due(source);
    while let Some(Firing { mut event, options }) = world.resource_mut::<Timers>().next_firing() {
        let TimerFired {
            entity, is_last, ..
        } = event;
        let actions = options.as_ref().map_or(&[][..], |options| &options.actions);
        // Found first, because an observer may despawn the timer.
        let owner = (!actions.is_empty())
            .then(|| world.get::<TimerOf>(entity))
            .flatten();
        let target = owner.map_or(entity, |owner| owner.0);

        if event.periods > 0 {
            world.trigger_ref(&mut event);
            world.flush();
            for action in actions {
                action.run(world, target);
            }
        }
        if is_last {
            retire(world, entity);
        }
    }
}

/// Clears away a timer after its last firing, unless that firing restarted or replaced it.
fn retire(world: &mut World, entity: Entity) {
    let timer = world.resource::<Timers>().get(entity);
    if timer.is_some_and(|timer| timer.is_spent()) {
        discard(world.entity_mut(entity));
    }
}

/// Removes the timer, along with its entity if that exists only for the timer.
pub(crate) fn discard(mut entity: EntityWorldMut) {
    let Some(event) = entity.get::<TimedEvent>() else {
        return;
    };
    if event.when_done == WhenDone::Despawn || entity.contains::<TimerOf>() {
        entity.despawn();
    } else {
        entity.remove::<TimedEvent>();
    }
}

pub(crate) fn request_wakes(mut timers: ResMut<Timers>, requests: Res<WakeRequests>) {
    timers.bypass_change_detection().sweep();
    for source in [ClockSource::Game, ClockSource::Real] {
        if let Some(wake) = timers.next_wake(source) {
            requests.request("timer", wake);
        }
    }
}
