//! The systems that fire what is due, and ask to be woken for what is next.

use bevy::prelude::*;
use bevy_tickwork_core::WakeRequests;

use super::{
    Timers,
    firing::Firing,
    owner::TimerOf,
    timed_event::{TimedEvent, WhenDone},
};
use crate::{ClockSource, model::clock::Cadence};

pub(crate) fn fire_game_timers(world: &mut World) {
    fire_timers(world, ClockSource::Game);
}

pub(crate) fn fire_real_timers(world: &mut World) {
    fire_timers(world, ClockSource::Real);
}

/// Exclusive like the firing before it, so that no other thread is woken for so little.
pub(crate) fn end_game_turn(world: &mut World) {
    world.resource_mut::<Timers>().end_turn(ClockSource::Game);
}

pub(crate) fn end_real_turn(world: &mut World) {
    world.resource_mut::<Timers>().end_turn(ClockSource::Real);
}

fn fire_timers(world: &mut World, source: ClockSource) {
    world.resource_mut::<Timers>().collect_due(source);
    while let Some(Firing { mut event, options }) = world.resource_mut::<Timers>().next_firing() {
        let (entity, is_last) = (event.entity, event.is_last);
        let actions = match &options {
            Some(options) => options.actions.as_slice(),
            None => &[],
        };
        // Found first, because an observer may despawn the timer.
        let target = if actions.is_empty() {
            entity
        } else {
            world.get::<TimerOf>(entity).map_or(entity, |owner| owner.0)
        };

        if event.periods > 0 {
            world.trigger_ref(&mut event);
            world.flush();
            for action in actions {
                action.run(world, target);
            }
        }
        if is_last {
            remove_if_done(world, entity);
        }
    }
}

/// Clears away a timer after its last firing, unless that firing restarted or replaced it.
fn remove_if_done(world: &mut World, entity: Entity) {
    let timer = world.resource::<Timers>().get(entity);
    if timer.is_some_and(|timer| timer.is_done()) {
        remove_timer(world.entity_mut(entity));
    }
}

/// Removes the timer, along with its entity if that exists only for the timer.
pub(crate) fn remove_timer(mut entity: EntityWorldMut) {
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
    timers.bypass_change_detection().flush_cancelled();
    for source in [ClockSource::Game, ClockSource::Real] {
        let can_skip_ticks = source == ClockSource::Real || timers.clocks.cadence == Cadence::Fixed;
        if let Some(wake) = timers.next_wake(source, can_skip_ticks) {
            requests.request("timer", wake);
        }
    }
}
