//! The game clocks in a snapshot, and what goes on counting by them when they are set.

use std::hash::{Hash, Hasher};

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use bevy_tickwork_core::{
    Checksum, Checksummer, ClockReading, GlobalState, Restoration, RestoreKind, Unsaved,
};

use crate::{
    ClockSource, ClockState, OwnedTimers, OwnedTweens, TimedEvent, Timers, Tween,
    ecs::holders::entities_with,
    model::{
        clock::{ClockId, ClockSet, ClockShift},
        span::Unit,
        timers::wheel_set::WheelId,
    },
};

/// The real clocks in it are never restored.
pub(super) struct ClocksSnapshot(ClockSet);

impl ClocksSnapshot {
    fn game_clocks(&self) -> impl Iterator<Item = (ClockId, &ClockState)> {
        let clocks = self.0.iter();
        clocks.filter(|(_, state)| state.clock().source() == ClockSource::Game)
    }
}

impl GlobalState for ClocksSnapshot {
    fn name() -> &'static str {
        "clocks"
    }

    fn is_current(&self, world: &World) -> bool {
        world.resource::<Timers>().clocks.has_same_game(&self.0)
    }

    fn capture(world: &mut World, _: Option<&Self>) -> Self {
        Self(world.resource::<Timers>().clocks.clone())
    }

    /// What is `Unsaved` moves along with its clock in a rewind. In a rollback it stays where it is,
    /// and so waits until the replay has caught up with it.
    fn restore(&self, world: &mut World, restoration: &Restoration) {
        let shifts = world.resource_mut::<Timers>().restore_clocks(&self.0);
        let is_rewind = restoration.kind() == RestoreKind::Rewind;
        if is_rewind {
            let unsaved = unsaved_timers(world);
            let mut timers = world.resource_mut::<Timers>();
            for entity in unsaved.into_iter().filter(|&it| !restoration.contains(it)) {
                timers.follow_clock(entity, &shifts);
            }
        }
        // A snapshot counts a tween's time from its clock's reading.
        for entity in entities_with::<Tween>(world) {
            if is_rewind || restoration.contains(entity) {
                shift_tween(world, entity, &shifts);
            }
        }
    }

    /// A clock that runs like any new one does not count, as an effect that is only for show may
    /// have been the first to use it. Its reading counts through the deadlines on it.
    fn checksum(&self, sum: &mut Checksummer) {
        let mut controls = Checksum::default();
        for (_, state) in self.game_clocks() {
            if state.is_paused() || state.speed() != 1.0 || state.carries() != [0.0; 2] {
                let mut sum = Checksummer::default();
                (state.clock().name(), state.is_paused()).hash(&mut sum);
                for number in state.carries().into_iter().chain([state.speed()]) {
                    sum.write_float(number);
                }
                controls.add(sum.checksum());
            }
        }
        sum.write_u64(controls.0);
        sum.write_i64(self.0[ClockId::GAME].elapsed_nanos());
    }

    fn readings(&self) -> impl Iterator<Item = ClockReading> {
        self.game_clocks().flat_map(|(id, state)| {
            Unit::ALL.map(|unit| ClockReading {
                clock: WheelId::new(id, unit).number(),
                value: state.timer_now(unit),
            })
        })
    }

    fn heap_size(&self) -> usize {
        let readings = Unit::ALL.len() * size_of::<ClockReading>();
        self.0.len() * (size_of::<ClockState>() + size_of::<ClockId>() + readings)
    }
}

/// The timers that are `Unsaved`, or belong to something that is. It looks at no other.
fn unsaved_timers(world: &World) -> Vec<Entity> {
    let (mut timers, mut visited) = (Vec::new(), EntityHashSet::new());
    let mut to_visit = entities_with::<Unsaved>(world);
    while let Some(id) = to_visit.pop() {
        let Some(entity) = world.get_entity(id).ok().filter(|_| visited.insert(id)) else {
            continue;
        };
        timers.extend(entity.contains::<TimedEvent>().then_some(id));
        to_visit.extend(sources::<Children>(entity));
        to_visit.extend(sources::<OwnedTimers>(entity));
        to_visit.extend(sources::<OwnedTweens>(entity));
    }
    timers
}

fn sources<R: RelationshipTarget>(entity: EntityRef) -> impl Iterator<Item = Entity> {
    entity.get::<R>().into_iter().flat_map(R::iter)
}

fn shift_tween(world: &mut World, entity: Entity, shifts: &[ClockShift]) {
    if let Some(mut tween) = world.get_mut::<Tween>(entity) {
        tween.bypass_change_detection().follow_clock(shifts);
    }
}
