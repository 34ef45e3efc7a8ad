//! A timer in a snapshot. Its deadline is a reading of its clock, so it does not change as it waits.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use bevy::prelude::*;
use bevy_tickwork_core::{Checksum, Checksummer, ClockReading, EntityState, Restoration, Watch};

use super::{
    Timers,
    owner::{self, TimerOf},
    timed_event::{TimedEvent, TimerOptions, TimerState},
    timer::Timer,
};
use crate::{
    ClockSource,
    ecs::action::snapshot::KeptActions,
    model::{
        StartOrder,
        clock::{ClockId, ClockSet, ClockShift},
        span::{NEVER, Unit},
        timers::wheel_set::WheelId,
    },
};

pub(crate) struct TimerSnapshot {
    event: TimedEvent,
    countdown: Countdown,
    /// Stands for `event`.
    checksum: Checksum,
    actions: Option<Arc<KeptActions>>,
    /// Whether no earlier state has the same `event`.
    is_first: bool,
}

/// The fields of a [`Timer`] that its event does not give.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Countdown {
    deadline: i64,
    wait: i64,
    order: StartOrder,
    count: u32,
    clock: ClockId,
    state: TimerState,
    is_disabled: bool,
}

impl Countdown {
    fn of(timer: &Timer) -> Self {
        Self {
            deadline: timer.deadline,
            wait: timer.wait,
            order: timer.order,
            count: timer.count,
            clock: timer.clock,
            state: timer.state,
            is_disabled: timer.is_disabled,
        }
    }

    /// Whether its deadline is a reading of its clock, and so comes nearer.
    fn is_counting(&self) -> bool {
        self.state == TimerState::Running && !self.is_disabled && self.deadline != NEVER
    }
}

impl EntityState for TimerSnapshot {
    fn name() -> &'static str {
        "timers"
    }

    fn watch(watch: &mut Watch) {
        watch
            .insertions::<TimedEvent>()
            .exempt::<TimedEvent>(has_real_timer)
            .exempt::<TimerOf>(has_real_timer);
    }

    fn set_tracking(world: &mut World, is_tracking: bool) {
        world.resource_mut::<Timers>().changed = is_tracking.then(default);
    }

    fn drain_changes(world: &mut World, entities: &mut Vec<Entity>) {
        let mut timers = world.resource_mut::<Timers>();
        let Timers { changed, slab, .. } = timers.bypass_change_detection();
        if let Some(changed) = changed {
            changed.drain(|key| entities.extend(slab.get(key).map(|timer| timer.entity)));
        }
    }

    fn is_current(&self, world: &World, entity: Entity) -> bool {
        world
            .resource::<Timers>()
            .timer(entity)
            .is_some_and(|timer| {
                Countdown::of(timer) == self.countdown && timer.event.is_clone_of(&self.event)
            })
    }

    fn capture(world: &mut World, entity: Entity, earlier: Option<&Self>) -> Option<Self> {
        let timer = world.resource::<Timers>().timer(entity)?;
        let (event, countdown) = (timer.event.clone(), Countdown::of(timer));
        if let Some(earlier) = earlier.filter(|it| it.event.is_clone_of(&event)) {
            return Some(Self {
                event,
                countdown,
                checksum: earlier.checksum,
                actions: earlier.actions.clone(),
                is_first: false,
            });
        }
        if event.clock().source() == ClockSource::Real {
            return None;
        }

        let options = event.options.as_ref().filter(|it| !it.actions.is_empty());
        let actions = options.map(|it| Arc::new(KeptActions::new(&it.actions, world)));
        Some(Self {
            checksum: checksum_of(&event, actions.as_deref()),
            event,
            countdown,
            actions,
            is_first: true,
        })
    }

    fn obstacle(&self) -> Option<String> {
        self.actions.as_ref()?.obstacle()
    }

    fn restore(&self, world: &mut World, entity: Entity, restoration: &Restoration) {
        let mut event = self.event.clone();
        let actions = self.actions.iter();
        for (index, action) in actions.flat_map(|it| it.replacements(restoration)) {
            event.options_mut().actions[index] = action;
        }
        let present = world.resource::<Timers>().timer(entity);
        if present.is_none_or(|timer| !timer.event.is_clone_of(&event)) {
            world.entity_mut(entity).insert(event);
        }
        let mut timers = world.resource_mut::<Timers>();
        timers.set_countdown(entity, self.countdown);
        // A disabling component of the user's may not be in the snapshot.
        if !timers.disabling.is_empty() {
            owner::refresh(&mut world.into(), entity);
        }
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<TimedEvent>();
    }

    /// The order of starting is left out, as timers that are not the game's take numbers too.
    fn checksum(&self, sum: &mut Checksummer) {
        let countdown = &self.countdown;
        sum.write_u64(self.checksum.0);
        sum.write_i64(countdown.wait);
        (
            countdown.count,
            countdown.state as u8,
            countdown.is_disabled,
        )
            .hash(sum);
        if !countdown.is_counting() && countdown.state != TimerState::Finished {
            sum.write_i64(countdown.deadline);
        }
    }

    fn deadline(&self) -> Option<ClockReading> {
        self.countdown.is_counting().then(|| ClockReading {
            clock: WheelId::new(self.countdown.clock, self.event.unit).number(),
            value: self.countdown.deadline,
        })
    }

    fn heap_size(&self) -> usize {
        if !self.is_first || self.event.options.is_none() {
            return 0;
        }
        let actions = self.actions.as_ref();
        size_of::<TimerOptions>() + actions.map_or(0, |it| size_of_val(&**it) + it.heap_size())
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(self.actions.iter().flat_map(|actions| actions.entities()));
    }
}

fn has_real_timer(entity: EntityRef) -> bool {
    let event = entity.get::<TimedEvent>();
    event.is_some_and(|event| event.clock().source() == ClockSource::Real)
}

/// Its first delay and its jitter must be in the unit of its period.
fn checksum_of(event: &TimedEvent, actions: Option<&KeptActions>) -> Checksum {
    let options = event.options.as_deref();
    let first = options.and_then(|options| options.first);
    let jitter = options.and_then(|options| options.jitter);
    let mut sum = Checksummer::default();
    (event.period, event.unit as u8, event.times).hash(&mut sum);
    (event.missed as u8, event.when_done as u8).hash(&mut sum);
    event.clock().name().hash(&mut sum);
    first.map(|first| first.length).hash(&mut sum);
    jitter.map(|it| (it.max.length, it.seed)).hash(&mut sum);
    actions.map(KeptActions::checksum).hash(&mut sum);
    sum.checksum()
}

impl Timers {
    /// Whether there are snapshots, which need to know what changes.
    pub(crate) fn is_tracked(&self) -> bool {
        self.changed.is_some()
    }

    /// Sets the game clocks to those of `saved`. Returns how far each clock has moved, by its index.
    pub(crate) fn restore_clocks(&mut self, saved: &ClockSet) -> Vec<ClockShift> {
        let shifts = self.clocks.restore_game(saved);
        for (id, clock) in self.clocks.iter() {
            for unit in Unit::ALL {
                self.wheels
                    .rewind(WheelId::new(id, unit), clock.timer_now(unit));
            }
        }
        // A timer that fires outside the ticks may itself have asked for the restore.
        self.put_back_due();
        shifts
    }

    /// Has the timer on `entity` keep the time that it had left before its clock moved.
    pub(crate) fn follow_clock(&mut self, entity: Entity, shifts: &[ClockShift]) {
        let Some(timer) = self.timer(entity) else {
            return;
        };
        let mut countdown = Countdown::of(timer);
        if countdown.is_counting() {
            let shift = shifts[timer.clock.index()].for_timers(timer.event.unit);
            countdown.deadline = countdown.deadline.saturating_add(shift);
            self.set_countdown(entity, countdown);
        }
        self.clocks.mark_used(countdown.clock);
    }

    fn timer(&self, entity: Entity) -> Option<&Timer> {
        self.slab.get(self.slab.find(entity)?)
    }

    fn set_countdown(&mut self, entity: Entity, countdown: Countdown) {
        self.edit(entity, |timers, key| {
            let timer = &mut timers.slab[key];
            timers.wheels.remove(timer.wheel(), key);
            Countdown {
                deadline: timer.deadline,
                wait: timer.wait,
                order: timer.order,
                count: timer.count,
                clock: timer.clock,
                state: timer.state,
                is_disabled: timer.is_disabled,
            } = countdown;
            if timer.state == TimerState::Running && !timer.is_disabled {
                timers.schedule(key);
            }
        });
    }
}
