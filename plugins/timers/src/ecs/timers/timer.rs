//! One running timer.

use bevy::prelude::*;

use super::timed_event::{TimedEvent, TimerState};
use crate::{
    TimerFired,
    model::{StartOrder, clock::ClockId, span::NEVER, timers::wheel_set::WheelId},
};

/// Sized to one cache line, because a firing reads it from cold memory.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct Timer {
    pub(crate) entity: Entity,
    pub(crate) event: TimedEvent,
    /// When it fires next, on its clock. While paused or disabled, how long it has left instead.
    pub(crate) deadline: i64,
    /// The whole length of the current wait.
    pub(crate) wait: i64,
    /// Settles ties between equal deadlines.
    pub(crate) order: StartOrder,
    pub(crate) count: u32,
    pub(crate) clock: ClockId,
    pub(crate) state: TimerState,
    /// Whether its entity or its owner is disabled.
    pub(crate) is_disabled: bool,
}

impl Timer {
    /// The wheel that it waits in.
    #[inline]
    pub(crate) fn wheel(&self) -> WheelId {
        WheelId::new(self.clock, self.event.unit)
    }

    /// The time left, which is negative if the timer is overdue.
    pub(crate) fn left(&self, now: i64) -> i64 {
        match self.state {
            TimerState::Running if self.is_disabled || self.deadline == NEVER => self.deadline,
            TimerState::Running => self.deadline.saturating_sub(now),
            TimerState::Paused => self.deadline,
            TimerState::Finished => 0,
        }
    }

    /// Counts the periods that have ended by `now`, and sets the next deadline.
    #[inline]
    pub(crate) fn fire(&mut self, now: i64) -> TimerFired {
        let occurrence = self.event.recurrence().fire(self.deadline, self.count, now);
        self.count = occurrence.count;
        self.wait = occurrence.next_deadline.saturating_sub(self.deadline);
        self.deadline = occurrence.next_deadline;
        TimerFired {
            entity: self.entity,
            count: occurrence.count,
            periods: occurrence.periods,
            is_last: occurrence.is_last,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fits_a_cache_line() {
        assert!(size_of::<Option<Timer>>() <= 64);
    }
}
