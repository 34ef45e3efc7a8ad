//! Timers in an app. This file has the resource that holds every running timer and every clock.
//!
//! Start at [`timed_event`], whose hooks hand a timer to that resource. [`systems`] fires them,
//! unless [`owner`] finds them disabled. [`record`] and [`clock_record`] are their stored forms,
//! and [`snapshot`] is the one in memory.

pub(crate) mod clock_record;
mod firing;
mod forecast;
pub(crate) mod owner;
pub(crate) mod progress;
pub(crate) mod record;
pub(crate) mod scene;
mod slab;
pub(crate) mod snapshot;
pub(crate) mod status;
pub(crate) mod systems;
pub(crate) mod timed_event;
mod timer;

use std::time::Duration;

use bevy::{ecs::component::ComponentId, prelude::*};

use self::{
    firing::Turn,
    scene::SceneState,
    slab::TimerSlab,
    status::TimerStatus,
    timed_event::{TimedEvent, TimerState},
    timer::Timer,
};
use crate::{
    Clock, ClockState, TimeSpan,
    model::{
        StartOrder,
        clock::{ClockId, ClockSet},
        timers::{
            due_queue::DueQueue,
            key_set::KeySet,
            wheel::{Entry, TimerKey},
            wheel_set::{WheelId, WheelSet},
        },
    },
};

/// How many cancelled timers leave their wheels together, so that the cache misses overlap.
const CANCEL_BATCH: usize = 128;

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
#[reflect(Resource, Default, Clone(scene::extract))]
pub struct Timers {
    #[reflect(ignore)]
    slab: TimerSlab,
    #[reflect(ignore)]
    pub(crate) clocks: ClockSet,
    #[reflect(ignore)]
    wheels: WheelSet,
    #[reflect(ignore)]
    due: DueQueue,
    /// The key and wheel of each timer that is gone, but may still be in its wheel.
    #[reflect(ignore)]
    cancelled: Vec<(TimerKey, WheelId)>,
    /// For each [`ClockSource`](crate::ClockSource).
    #[reflect(ignore)]
    turns: [Turn; 2],
    /// The components that have disabled an entity. While there are none, no timer need look.
    #[reflect(ignore)]
    disabling: Vec<ComponentId>,
    /// The timers that have fired or been edited since the latest snapshot, if there is one.
    #[reflect(ignore)]
    changed: Option<KeySet>,
    timestep: Duration,
    #[reflect(ignore)]
    last_started: StartOrder,
    total_fired: u64,
    /// Set only in a copy that is made for a scene.
    #[reflect(default)]
    scene: Option<SceneState>,
}

impl Default for Timers {
    fn default() -> Self {
        let mut timers = Self {
            slab: default(),
            clocks: default(),
            wheels: default(),
            due: default(),
            cancelled: default(),
            turns: default(),
            disabling: default(),
            changed: None,
            timestep: Time::<Fixed>::default().timestep(),
            last_started: StartOrder::NONE,
            total_fired: 0,
            scene: None,
        };
        timers.clock_id(Clock::GAME);
        timers.clock_id(Clock::REAL);
        timers
    }
}

impl Timers {
    /// The number of timers, paused and finished ones included.
    pub fn len(&self) -> usize {
        self.slab.len() - self.cancelled.len()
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
        self.slab.iter().map(|timer| TimerStatus::new(self, timer))
    }

    /// The timer on `entity`.
    pub fn get(&self, entity: Entity) -> Option<TimerStatus<'_>> {
        let key = self.slab.find(entity)?;
        Some(TimerStatus::new(self, &self.slab[key]))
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
        self.edit(entity, |timers, key| {
            let status = TimerStatus::new(timers, &timers.slab[key]);
            if status.state() == TimerState::Running {
                let left = status.left();
                timers.set_state(key, TimerState::Paused, left);
            }
        })
    }

    /// Lets a paused timer run on.
    pub fn resume(&mut self, entity: Entity) -> bool {
        self.edit(entity, |timers, key| {
            let timer = &timers.slab[key];
            if timer.state == TimerState::Paused {
                timers.set_state(key, TimerState::Running, timer.deadline);
            }
        })
    }

    /// Starts a timer over, with its first delay and its full count. A paused one stays paused.
    pub fn reset(&mut self, entity: Entity) -> bool {
        self.edit(entity, |timers, key| {
            let timer = &mut timers.slab[key];
            timer.count = 0;
            let wait = timer.event.first_wait();
            timers.begin_wait(key, wait);
        })
    }

    /// Moves a timer's next firing to `delay` from now; later ones follow on from there.
    ///
    /// A paused timer stays paused, and a finished one fires once more.
    pub fn reschedule(&mut self, entity: Entity, delay: impl Into<TimeSpan>) -> bool {
        self.edit(entity, |timers, key| {
            let timer = &mut timers.slab[key];
            timer.count = timer.count.min(timer.event.times.saturating_sub(1));
            let wait = delay.into().length_in(timer.event.unit, timers.timestep);
            timers.begin_wait(key, wait);
        })
    }

    /// Every clock that has been used, in the order of first use.
    pub fn clocks(&self) -> impl Iterator<Item = &ClockState> {
        self.clocks.iter_used()
    }

    /// The state of `clock`, if it has been used.
    pub fn clock(&self, clock: Clock) -> Option<&ClockState> {
        self.clocks().find(|state| state.clock() == clock)
    }

    /// The controls of `clock`.
    ///
    /// # Panics
    ///
    /// If this would be more than 65,536 clocks.
    pub fn clock_mut(&mut self, clock: Clock) -> &mut ClockState {
        let id = self.clock_id(clock);
        &mut self.clocks[id]
    }
}

impl Timers {
    #[inline]
    fn start(&mut self, entity: Entity, mut event: TimedEvent) {
        event.unify_units(self.timestep);
        let clock = match &event.options {
            Some(options) => self.clock_id(options.clock),
            None => ClockId::GAME,
        };
        let (state, unit) = (event.initial_state, event.unit);
        let wait = event.first_wait();
        let deadline = if state == TimerState::Running {
            let left = self.clocks.end_of_wait(clock, unit, wait);
            self.clocks[clock].timer_now(unit).saturating_add(left)
        } else {
            wait.max(1)
        };

        let order = self.next_start_order();
        let (key, slot) = self.slab.allocate(entity);
        *slot = Some(Timer {
            entity,
            event,
            deadline,
            wait,
            order,
            count: 0,
            clock,
            state,
            is_disabled: false,
        });
        if state == TimerState::Running {
            self.wheels
                .insert(WheelId::new(clock, unit), Entry { deadline, key });
        }
    }

    #[inline]
    fn cancel(&mut self, entity: Entity) {
        let Some(key) = self.slab.find(entity) else {
            return;
        };
        let wheel = self.slab[key].wheel();
        self.slab.vacate(key);
        self.cancelled.push((key, wheel));
        if self.cancelled.len() == CANCEL_BATCH {
            self.flush_cancelled();
        }
    }

    /// Takes cancelled timers out of their wheels, and lets their keys be used again.
    fn flush_cancelled(&mut self) {
        for (key, wheel) in self.cancelled.drain(..) {
            self.wheels.remove(wheel, key);
            self.slab.release(key);
        }
    }

    /// Stops the timer on `entity` or lets it run on, and leaves its state as it is.
    fn set_disabled(&mut self, entity: Entity, is_disabled: bool) {
        self.edit(entity, |timers, key| {
            let status = TimerStatus::new(timers, &timers.slab[key]);
            let (state, left) = (status.state(), status.left());
            if status.is_disabled() != is_disabled {
                timers.slab[key].is_disabled = is_disabled;
                timers.set_state(key, state, left);
            }
        });
    }

    pub(crate) fn next_start_order(&mut self) -> StartOrder {
        self.last_started = self.last_started.next();
        self.last_started
    }

    pub(crate) fn timestep(&self) -> Duration {
        self.timestep
    }

    pub(crate) fn set_timestep(&mut self, timestep: Duration) {
        self.timestep = timestep;
    }

    /// Finds `clock`, or adds it.
    pub(crate) fn clock_id(&mut self, clock: Clock) -> ClockId {
        let id = self.clocks.find(clock).unwrap_or_else(|| {
            self.wheels.add_clock();
            self.clocks.add(clock)
        });
        self.clocks.mark_used(id);
        id
    }

    /// Calls `edit` if `entity` has a timer, and says whether it has.
    fn edit(&mut self, entity: Entity, edit: impl FnOnce(&mut Self, TimerKey)) -> bool {
        let Some(key) = self.slab.find(entity) else {
            return false;
        };
        self.note_change(key);
        edit(self, key);
        true
    }

    #[inline]
    fn note_change(&mut self, key: TimerKey) {
        if let Some(changed) = &mut self.changed {
            changed.insert(key);
        }
    }

    fn begin_wait(&mut self, key: TimerKey, wait: i64) {
        let timer = &mut self.slab[key];
        timer.wait = wait;
        if timer.state == TimerState::Paused {
            self.set_state(key, TimerState::Paused, wait.max(1));
        } else {
            let left = self.clocks.end_of_wait(timer.clock, timer.event.unit, wait);
            self.set_state(key, TimerState::Running, left);
        }
    }

    /// `left` is the time from the latest tick until it fires.
    #[inline]
    fn set_state(&mut self, key: TimerKey, state: TimerState, left: i64) {
        let timer = &mut self.slab[key];
        if timer.state == TimerState::Running {
            self.wheels.remove(timer.wheel(), key);
        }

        timer.state = state;
        match state {
            TimerState::Running if !timer.is_disabled => {
                let now = self.clocks[timer.clock].timer_now(timer.event.unit);
                timer.deadline = now.saturating_add(left);
                self.schedule(key);
            }
            TimerState::Running | TimerState::Paused => timer.deadline = left,
            TimerState::Finished => {}
        }
    }

    /// Puts a running timer in its wheel, at its deadline.
    #[inline]
    fn schedule(&mut self, key: TimerKey) {
        let timer = &self.slab[key];
        let entry = Entry {
            deadline: timer.deadline,
            key,
        };
        self.wheels.insert(timer.wheel(), entry);
    }
}
