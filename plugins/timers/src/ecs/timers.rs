//! The resource that holds every running timer and every clock.

mod firing;
mod outlook;
mod slots;
mod status;
mod timer;

use std::time::Duration;

use bevy::prelude::*;
pub(crate) use firing::Firing;
pub use status::{TimerState, TimerStatus};

use self::{
    firing::DueQueue,
    slots::Slots,
    timer::{Timer, lane},
};
use crate::{
    Clock, ClockSource, ClockState, TimeSpan, TimedEvent,
    span::{UNITS_PER_TICK, Unit},
    wheel::{Entry, Places, Wheel},
};

/// How many cancelled timers leave their wheels together, so that the cache misses overlap.
const SWEEP_GROUP: usize = 128;

/// Reads and controls running timers and their clocks.
///
/// A timer is named by the entity of its [`TimedEvent`], and is known here from the moment that
/// the component is inserted. Changes take effect at once, also from inside a firing timer. The
/// methods that change a timer return `false` if the entity has none.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_timers::prelude::*;
/// # #[derive(Component)]
/// # struct Fuse;
/// fn defuse_at_the_last_second(fuse: Single<Entity, With<Fuse>>, mut timers: ResMut<Timers>) {
///     if timers.remaining(*fuse).is_some_and(|left| left.as_secs() == 0) {
///         timers.pause(*fuse);
///     }
/// }
/// # bevy::ecs::system::assert_is_system(defuse_at_the_last_second);
/// ```
#[derive(Resource, Reflect, Debug)]
#[reflect(Resource, Default)]
pub struct Timers {
    #[reflect(ignore)]
    slots: Slots,
    #[reflect(ignore)]
    clocks: Vec<ClockState>,
    /// One for each unit of each clock.
    #[reflect(ignore)]
    wheels: Vec<Wheel>,
    #[reflect(ignore)]
    places: Places,
    #[reflect(ignore)]
    due: DueQueue,
    /// The slot and lane of each timer that is gone, but may still be in its wheel.
    #[reflect(ignore)]
    cancelled: Vec<(u32, u32)>,
    timestep: Duration,
    /// How far game time is ahead of the latest tick. Zero during a tick.
    #[reflect(ignore)]
    lead: Duration,
    #[reflect(ignore)]
    total_started: u64,
    total_fired: u64,
}

impl Default for Timers {
    fn default() -> Self {
        let mut timers = Self {
            slots: default(),
            clocks: default(),
            wheels: default(),
            places: default(),
            due: default(),
            cancelled: default(),
            timestep: Time::<Fixed>::default().timestep(),
            lead: Duration::ZERO,
            total_started: 0,
            total_fired: 0,
        };
        timers.clock_index(Clock::GAME);
        timers.clock_index(Clock::REAL);
        timers
    }
}

impl Timers {
    /// The number of timers, paused and finished ones included.
    pub fn len(&self) -> usize {
        self.slots.len() - self.cancelled.len()
    }

    /// Whether there are no timers.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many firings there have been in all.
    pub fn total_fired(&self) -> u64 {
        self.total_fired
    }

    /// Every timer, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = TimerStatus<'_>> {
        self.slots.iter().map(|timer| TimerStatus::new(self, timer))
    }

    /// The timer on `entity`.
    pub fn get(&self, entity: Entity) -> Option<TimerStatus<'_>> {
        let slot = self.slots.find(entity)?;
        Some(TimerStatus::new(self, &self.slots[slot]))
    }

    /// Short for [`TimerStatus::remaining`].
    pub fn remaining(&self, entity: Entity) -> Option<Duration> {
        self.get(entity).map(|timer| timer.remaining())
    }

    /// Short for [`TimerStatus::progress`].
    pub fn progress(&self, entity: Entity) -> Option<f32> {
        self.get(entity).map(|timer| timer.progress())
    }

    /// Whether `entity` has a [cooldown](TimedEvent::cooldown), or any timer, that has finished.
    pub fn is_ready(&self, entity: Entity) -> bool {
        self.get(entity)
            .is_some_and(|timer| timer.state() == TimerState::Finished)
    }

    /// Starts a [cooldown](TimedEvent::cooldown) if it is ready, and says whether it was.
    #[must_use = "the cooldown may not have been ready"]
    pub fn try_use(&mut self, entity: Entity) -> bool {
        self.is_ready(entity) && self.reset(entity)
    }

    /// Stops a running timer, keeping the time that it has left.
    pub fn pause(&mut self, entity: Entity) -> bool {
        self.edit(entity, |timers, slot| {
            let status = TimerStatus::new(timers, &timers.slots[slot]);
            if status.state() == TimerState::Running {
                let left = status.left();
                timers.set(slot, TimerState::Paused, left);
            }
        })
    }

    /// Lets a paused timer run on.
    pub fn resume(&mut self, entity: Entity) -> bool {
        self.edit(entity, |timers, slot| {
            let timer = &timers.slots[slot];
            if timer.state == TimerState::Paused {
                timers.set(slot, TimerState::Running, timer.deadline);
            }
        })
    }

    /// Starts a timer over, with its first delay and its full count. A paused one stays paused.
    pub fn reset(&mut self, entity: Entity) -> bool {
        self.edit(entity, |timers, slot| {
            let timer = &mut timers.slots[slot];
            timer.count = 0;
            let wait = timer.event.first_wait();
            timers.begin_wait(slot, wait);
        })
    }

    /// Moves a timer's next firing to `delay` from now; later ones follow on from there.
    ///
    /// A paused timer stays paused, and a finished one fires once more.
    pub fn reschedule(&mut self, entity: Entity, delay: impl Into<TimeSpan>) -> bool {
        self.edit(entity, |timers, slot| {
            let timer = &mut timers.slots[slot];
            timer.count = timer.count.min(timer.event.times.saturating_sub(1));
            let wait = delay.into().length_in(timer.event.unit, timers.timestep);
            timers.begin_wait(slot, wait);
        })
    }

    /// Every clock that has been used, in the order of first use.
    pub fn clocks(&self) -> impl Iterator<Item = &ClockState> {
        self.clocks.iter()
    }

    /// The state of `clock`, if it has been used.
    pub fn clock(&self, clock: Clock) -> Option<&ClockState> {
        self.find_clock(clock).map(|index| &self.clocks[index])
    }

    /// The controls of `clock`.
    ///
    /// # Panics
    ///
    /// If this would be more than 65,536 clocks.
    pub fn clock_mut(&mut self, clock: Clock) -> &mut ClockState {
        let index = self.clock_index(clock);
        &mut self.clocks[usize::from(index)]
    }
}

impl Timers {
    #[inline]
    pub(crate) fn start(&mut self, entity: Entity, mut event: TimedEvent) {
        event.unify_units(self.timestep);
        let clock = (event.options.as_ref()).map_or(0, |options| self.clock_index(options.clock));
        let (state, unit, wait) = (event.starts, event.unit, event.first_wait());
        let deadline = match state {
            TimerState::Running => {
                let clock = self.clock_at(clock);
                clock
                    .now(unit)
                    .saturating_add(self.left_of_new_wait(wait, clock, unit))
            }
            _ => wait.max(1),
        };
        let order = self.next_order();
        let (key, place) = self.slots.claim(entity);
        *place = Some(Timer {
            entity,
            event,
            deadline,
            wait,
            order,
            count: 0,
            clock,
            state,
        });
        if state == TimerState::Running {
            let entry = Entry { deadline, key };
            self.wheels[lane(clock.into(), unit)].insert(entry, &mut self.places);
        }
    }

    #[inline]
    pub(crate) fn forget(&mut self, entity: Entity) {
        if let Some(slot) = self.slots.find(entity) {
            let lane = self.slots[slot].lane();
            self.slots.vacate(slot);
            self.cancelled.push((slot, lane as u32));
            if self.cancelled.len() == SWEEP_GROUP {
                self.sweep();
            }
        }
    }

    /// Takes cancelled timers out of their wheels, and lets their slots be used again.
    pub(crate) fn sweep(&mut self) {
        for (slot, lane) in self.cancelled.drain(..) {
            self.wheels[lane as usize].remove(slot, &mut self.places);
            self.slots.release(slot);
        }
    }

    /// Puts a timer that has just been started back where a save left it.
    pub(crate) fn wind(
        &mut self,
        entity: Entity,
        state: TimerState,
        left: i64,
        wait: i64,
        count: u32,
    ) {
        self.edit(entity, |timers, slot| {
            timers.slots[slot].wait = wait;
            timers.slots[slot].count = count;
            timers.set(slot, state, left);
        });
    }

    pub(crate) fn next_order(&mut self) -> u64 {
        self.total_started += 1;
        self.total_started
    }

    pub(crate) fn timestep(&self) -> Duration {
        self.timestep
    }

    pub(crate) fn set_timestep(&mut self, timestep: Duration) {
        self.timestep = timestep;
    }

    pub(crate) fn set_lead(&mut self, lead: Duration) {
        self.lead = lead;
    }

    pub(crate) fn advance_clocks(&mut self, source: ClockSource, time: Duration, ticks: f64) {
        for clock in &mut self.clocks {
            if clock.clock().source() == source {
                clock.advance(Unit::Nanos, time.as_nanos() as f64);
                clock.advance(Unit::TickFractions, ticks * UNITS_PER_TICK as f64);
            }
        }
    }

    pub(crate) fn clock_index(&mut self, clock: Clock) -> u16 {
        let index = self.find_clock(clock).unwrap_or_else(|| {
            self.clocks.push(ClockState::new(clock));
            self.wheels.extend(Unit::ALL.map(|_| Wheel::default()));
            self.clocks.len() - 1
        });
        u16::try_from(index).expect("there should be at most 65,536 clocks")
    }

    pub(crate) fn clock_at(&self, index: u16) -> &ClockState {
        &self.clocks[usize::from(index)]
    }

    /// What a clock would read in nanoseconds, were it not held to whole ticks.
    pub(crate) fn present(&self, clock: &ClockState) -> i64 {
        clock.now(Unit::Nanos).saturating_add(self.lead_of(clock))
    }

    fn lead_of(&self, clock: &ClockState) -> i64 {
        match clock.clock().source() {
            ClockSource::Game if !self.lead.is_zero() => {
                (self.lead.as_secs_f64() * 1e9 * clock.rate()).round() as i64
            }
            _ => 0,
        }
    }

    fn find_clock(&self, clock: Clock) -> Option<usize> {
        self.clocks.iter().position(|state| state.clock() == clock)
    }

    fn edit(&mut self, entity: Entity, edit: impl FnOnce(&mut Self, u32)) -> bool {
        self.slots
            .find(entity)
            .map(|slot| edit(self, slot))
            .is_some()
    }

    fn begin_wait(&mut self, slot: u32, wait: i64) {
        self.slots[slot].wait = wait;
        let timer = &self.slots[slot];
        if timer.state == TimerState::Paused {
            self.set(slot, TimerState::Paused, wait.max(1));
        } else {
            let left = self.left_of_new_wait(wait, self.clock_at(timer.clock), timer.event.unit);
            self.set(slot, TimerState::Running, left);
        }
    }

    /// From the latest tick to the end of a wait that begins to run now.
    fn left_of_new_wait(&self, wait: i64, clock: &ClockState, unit: Unit) -> i64 {
        // Counting from the tick itself would fire early, by up to a frame.
        let lead = match unit {
            Unit::Nanos => self.lead_of(clock),
            Unit::TickFractions => 0,
        };
        // Never zero, or timers that start each other could keep one tick from ending.
        wait.saturating_add(lead).max(1)
    }

    #[inline]
    fn set(&mut self, slot: u32, state: TimerState, left: i64) {
        self.unfile(slot);
        let timer = &mut self.slots[slot];
        match state {
            TimerState::Running => {
                let now = self.clocks[usize::from(timer.clock)].now(timer.event.unit);
                timer.deadline = now.saturating_add(left);
                self.file(slot);
            }
            TimerState::Paused => (timer.state, timer.deadline) = (TimerState::Paused, left),
            TimerState::Finished => timer.state = TimerState::Finished,
        }
    }

    #[inline]
    fn file(&mut self, slot: u32) {
        let timer = &mut self.slots[slot];
        timer.state = TimerState::Running;
        let entry = Entry {
            deadline: timer.deadline,
            key: slot,
        };
        self.wheels[timer.lane()].insert(entry, &mut self.places);
    }

    #[inline]
    fn unfile(&mut self, slot: u32) {
        let timer = &self.slots[slot];
        if timer.state == TimerState::Running {
            self.wheels[timer.lane()].remove(slot, &mut self.places);
        }
    }
}
