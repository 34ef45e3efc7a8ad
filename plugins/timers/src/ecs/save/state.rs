//! Timers and clocks at one moment. These names are the file format.

use bevy::{
    ecs::entity::{EntityHashSet, EntityMapper},
    platform::collections::HashSet,
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::{
    OwnedTimers, TimedEvent, TimerOf, TimerStatus, Timers,
    ecs::{
        action::record::{ActionError, ActionRecord},
        timers::{clock_record::ClockRecords, progress::Progress, record::EventRecord},
    },
};

/// It names entities as they were when it was captured.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    pub(super) clocks: ClockRecords,
    /// In the order that they were started.
    pub(super) timers: Vec<TimerRecord>,
    /// Each owner, and its timers in order.
    pub(super) owners: Vec<(Entity, Vec<Entity>)>,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct TimerRecord(
    pub(super) Entity,
    pub(super) EventRecord,
    pub(super) Progress,
);

impl TimerRecord {
    /// Adds the entities that its actions refer to to `referred`.
    pub(super) fn capture(
        timer: TimerStatus,
        world: &World,
        referred: &mut Vec<Entity>,
    ) -> Result<Self, ActionError> {
        let entity = timer.entity();
        let event = EventRecord::new(&timer.timer.event, |action| {
            let target = world.get::<TimerOf>(entity).map_or(entity, |owner| owner.0);
            ActionRecord::in_world(action, target, world, referred)
        })?;
        Ok(Self(entity, event, Progress::new(timer)))
    }
}

impl State {
    /// Lists those timers of the `owners` that pass `is_saved`.
    pub(super) fn capture_owners(
        world: &World,
        owners: impl Iterator<Item = Entity>,
        is_saved: impl Fn(Entity) -> bool,
    ) -> Vec<(Entity, Vec<Entity>)> {
        let list = |owner| {
            let owned = world.get::<OwnedTimers>(owner)?.iter();
            let owned: Vec<_> = owned.filter(|&timer| is_saved(timer)).collect();
            (!owned.is_empty()).then_some((owner, owned))
        };
        owners.filter_map(list).collect()
    }

    /// Refuses what the types alone let through.
    pub(super) fn check(&self) -> Result<(), String> {
        let refuse = |entity, fault| Err(format!("the timer {entity} {fault}"));
        let clocks: HashSet<_> = self.clocks.iter().collect();
        let mut seen = EntityHashSet::with_capacity(self.timers.len());
        for TimerRecord(entity, event, progress) in &self.timers {
            if !clocks.contains(&event.clock) {
                return refuse(entity, "is on a clock that is not listed");
            } else if !seen.insert(*entity) {
                return refuse(entity, "is listed twice");
            } else if let Some(fault) = event.fault(*progress) {
                return refuse(entity, fault);
            }
        }

        seen.clear();
        for (owner, owned) in &self.owners {
            for entity in owned {
                if entity == owner {
                    return refuse(entity, "owns itself");
                } else if !seen.insert(*entity) {
                    return refuse(entity, "has two owners");
                }
            }
        }
        Ok(())
    }

    /// The component of each timer, if `world` can run them all.
    pub(super) fn load_events(&self, world: &World) -> Result<Vec<TimedEvent>, ActionError> {
        let events = self.timers.iter().map(|TimerRecord(_, event, _)| event);
        events
            .map(|event| event.to_event(|action| action.load(world)))
            .collect()
    }

    /// Starts the timers where they left off. An observer may despawn any entity at any step.
    pub(super) fn restore_timers(
        &self,
        events: Vec<TimedEvent>,
        world: &mut World,
        mapper: &mut impl EntityMapper,
    ) {
        for (owner, owned) in &self.owners {
            let owned: Vec<_> = owned.iter().map(|&it| mapper.get_mapped(it)).collect();
            restore_owner(world, mapper.get_mapped(*owner), &owned);
        }
        for (TimerRecord(entity, _, progress), mut event) in self.timers.iter().zip(events) {
            let id = mapper.get_mapped(*entity);
            if let Ok(mut entity) = world.get_entity_mut(id) {
                <TimedEvent as Component>::map_entities(&mut event, mapper);
                entity.insert(event);
                world.resource_mut::<Timers>().restore(id, *progress);
            }
        }
    }
}

/// Gives `owner` the `wanted` timers, in order, beside any others that it has.
fn restore_owner(world: &mut World, owner: Entity, wanted: &[Entity]) {
    let mut present = Vec::new();
    if let Some(owned) = world.get::<OwnedTimers>(owner) {
        if owned.collection() == wanted {
            return;
        }
        let wanted: EntityHashSet = wanted.iter().copied().collect();
        present.extend(owned.iter().filter(|timer| wanted.contains(timer)));
    }
    // From the back, which is where the owner's list is searched from.
    for &timer in present.iter().rev() {
        if let Ok(mut timer) = world.get_entity_mut(timer) {
            timer.remove::<TimerOf>();
        }
    }
    for &timer in wanted {
        if world.get_entity(owner).is_ok()
            && let Ok(mut timer) = world.get_entity_mut(timer)
        {
            timer.insert(TimerOf(owner));
        }
    }
}
