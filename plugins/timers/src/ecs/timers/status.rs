//! A read-only view of one timer.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    Timers,
    timed_event::{TimerState, WhenDone},
    timer::Timer,
};
use crate::{
    Clock, TimeSpan,
    model::{span::NEVER, timers::recurrence::FOREVER},
};

/// One timer, as seen through [`Timers::get`].
///
/// Times are in the time of the timer's own clock, as of the latest tick.
#[derive(Debug, Clone, Copy)]
pub struct TimerStatus<'a> {
    pub(crate) timer: &'a Timer,
    now: i64,
    timestep: Duration,
}

impl<'a> TimerStatus<'a> {
    pub(super) fn new(timers: &Timers, timer: &'a Timer) -> Self {
        Self {
            timer,
            now: timers.clocks[timer.clock].timer_now(timer.event.unit),
            timestep: timers.timestep,
        }
    }

    /// The entity that has the [`TimedEvent`](crate::TimedEvent).
    pub fn entity(&self) -> Entity {
        self.timer.entity
    }

    /// The clock that it runs on.
    pub fn clock(&self) -> Clock {
        self.timer.event.clock()
    }

    /// Whether it is running, paused or finished.
    pub fn state(&self) -> TimerState {
        self.timer.state
    }

    /// Whether it stands still, in whatever state, because its entity or its owner is
    /// [`Disabled`](bevy::ecs::entity_disabling::Disabled).
    pub fn is_disabled(&self) -> bool {
        self.timer.is_disabled
    }

    /// The time until it next fires: zero if it has finished, [`Duration::MAX`] if it never will.
    pub fn remaining(&self) -> Duration {
        self.span(self.left_of_wait()).to_duration(self.timestep)
    }

    /// The number of fixed ticks until it next fires, if its clock runs at normal speed.
    pub fn remaining_ticks(&self) -> u64 {
        let per_tick = self.timer.event.unit.per_tick(self.timestep);
        match self.left() {
            NEVER => u64::MAX,
            left => left.max(0).unsigned_abs().div_ceil(per_tick.unsigned_abs()),
        }
    }

    /// How much of the current wait has passed, from 0 to 1.
    pub fn progress(&self) -> f32 {
        match self.left_of_wait() {
            0 => 1.0,
            left => (1.0 - left as f64 / self.timer.wait as f64) as f32,
        }
    }

    /// Its period, or for a single firing its delay.
    pub fn period(&self) -> Duration {
        self.span(self.timer.event.period)
            .to_duration(self.timestep)
    }

    /// The periods counted so far.
    pub fn count(&self) -> u32 {
        self.timer.count
    }

    /// The number of periods after which it ends, if it does.
    pub fn times(&self) -> Option<u32> {
        match self.timer.event.times {
            FOREVER => None,
            times => Some(times),
        }
    }

    /// Whether it is in its last firing, and about to be removed.
    pub(crate) fn is_done(&self) -> bool {
        self.state() == TimerState::Finished && self.timer.event.when_done != WhenDone::Keep
    }

    pub(crate) fn left(&self) -> i64 {
        self.timer.left(self.now)
    }

    /// A timer started between ticks has more than its whole wait left at the latest tick.
    fn left_of_wait(&self) -> i64 {
        self.left().min(self.timer.wait).max(0)
    }

    fn span(&self, length: i64) -> TimeSpan {
        let unit = self.timer.event.unit;
        TimeSpan { length, unit }
    }
}
