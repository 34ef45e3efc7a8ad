//! One running timer, and the arithmetic of its periods.

use bevy::prelude::*;
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{
    MissedPeriods, TimedEvent, TimerFired, TimerState,
    span::{NEVER, Unit},
    timed_event::FOREVER,
};

/// Sized to one cache line, because a firing reads it from cold memory.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct Timer {
    pub(crate) entity: Entity,
    pub(crate) event: TimedEvent,
    /// When it fires next, on its clock. While paused, how long it has left instead.
    pub(crate) deadline: i64,
    /// The whole length of the current wait.
    pub(crate) wait: i64,
    /// Settles ties between equal deadlines.
    pub(crate) order: u64,
    pub(crate) count: u32,
    pub(crate) clock: u16,
    pub(crate) state: TimerState,
}

impl Timer {
    /// The index of its wheel. Wheels fire in this order.
    pub(crate) fn lane(&self) -> usize {
        lane(self.clock.into(), self.event.unit)
    }

    /// The time left, which is negative if the timer is overdue.
    pub(crate) fn left(&self, now: i64) -> i64 {
        match self.state {
            TimerState::Running if self.deadline == NEVER => self.deadline,
            TimerState::Running => self.deadline.saturating_sub(now),
            TimerState::Paused => self.deadline,
            TimerState::Finished => 0,
        }
    }

    /// Counts the periods that have ended by `now`, and sets the next deadline.
    pub(crate) fn fire(&mut self, now: i64) -> TimerFired {
        let TimedEvent { times, .. } = self.event;
        let (period, missed) = match self.event.period {
            0 => (1, MissedPeriods::Skip),
            period => (period, self.event.missed),
        };
        let allowed = match times {
            FOREVER => i64::MAX,
            _ => times.saturating_sub(self.count).into(),
        };

        // Jitter is taken off, so that the grid of periods never moves.
        let grid_point = self.deadline.saturating_sub(self.event.jitter(self.count));
        let late = now.saturating_sub(grid_point);
        let (passed, counted) = if late < period {
            (1, 1)
        } else {
            let ended = (late / period).saturating_add(1);
            match missed {
                MissedPeriods::All => {
                    let one_by_one = i64::from(MissedPeriods::MAX_FIRINGS) - 1;
                    let at_once = (ended.min(allowed) - one_by_one).max(1);
                    (at_once, at_once)
                }
                MissedPeriods::Once => {
                    let latest = self.count.saturating_add(saturate(ended - 1));
                    let due = ended - i64::from(self.event.jitter(latest) > late % period);
                    (due, due)
                }
                MissedPeriods::Skip => (ended, 1),
            }
        };

        let periods = saturate(counted.min(allowed));
        self.count = self.count.saturating_add(periods);
        let next = grid_point
            .saturating_add(period.saturating_mul(passed))
            .saturating_add(self.event.jitter(self.count));
        self.wait = next.saturating_sub(self.deadline);
        self.deadline = next;
        TimerFired {
            entity: self.entity,
            count: self.count,
            periods,
            is_last: counted >= allowed,
        }
    }
}

impl TimedEvent {
    #[inline]
    pub(super) fn first_wait(&self) -> i64 {
        let first = self.options.as_ref().and_then(|options| options.first);
        let delay = first.map_or(self.period, |first| first.length);
        delay.saturating_add(self.jitter(0))
    }

    /// How long the firing after `count` periods is put off.
    #[inline]
    fn jitter(&self, count: u32) -> i64 {
        let Some(jitter) = self.options.as_ref().and_then(|options| options.jitter) else {
            return 0;
        };
        let most = match self.times {
            1 => jitter.most.length,
            _ => jitter.most.length.min(self.period),
        };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(jitter.seed ^ (u64::from(count) << 32));
        // Scaled by hand: saves depend on the result, and rand's ranges may change between releases.
        ((i128::from(rng.next_u64()) * i128::from(most)) >> 64) as i64
    }
}

pub(crate) fn lane(clock: usize, unit: Unit) -> usize {
    clock * Unit::ALL.len() + unit as usize
}

fn saturate(periods: i64) -> u32 {
    periods.try_into().unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fits_a_cache_line() {
        assert!(size_of::<Option<Timer>>() <= 64);
    }
}
