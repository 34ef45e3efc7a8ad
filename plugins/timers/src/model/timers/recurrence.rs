//! The arithmetic of a timer's periods.

use bevy::reflect::Reflect;
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};

use crate::TimeSpan;

/// The `times` of a timer that never ends.
pub(crate) const FOREVER: u32 = u32::MAX;

/// What a repeating timer does when several of its periods end within one tick.
///
/// Whichever is chosen, later firings stay on the original grid.
#[derive(Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MissedPeriods {
    /// Fires for each, up to [`MAX_FIRINGS`](Self::MAX_FIRINGS) times in a tick. Beyond that, the
    /// first firing stands for the excess too.
    #[default]
    All,
    /// Fires once for all of them, and says how many in [`periods`](crate::TimerFired::periods).
    /// Each counts towards [`times`](crate::TimedEvent::times).
    Once,
    /// Fires once and forgets the others, which count for nothing.
    Skip,
}

impl MissedPeriods {
    /// The most times that one timer fires in one tick.
    pub const MAX_FIRINGS: u32 = 1024;
}

/// A random delay of each firing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Jitter {
    pub(crate) max: TimeSpan,
    pub(crate) seed: u64,
}

/// When a timer fires. All lengths are in one unit.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Recurrence<'a> {
    pub(crate) period: i64,
    pub(crate) times: u32,
    pub(crate) missed: MissedPeriods,
    pub(crate) jitter: Option<&'a Jitter>,
}

/// What one firing comes to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Occurrence {
    /// How many periods it stands for.
    pub(crate) periods: u32,
    /// The periods counted so far, these included.
    pub(crate) count: u32,
    pub(crate) next_deadline: i64,
    pub(crate) is_last: bool,
}

impl Recurrence<'_> {
    /// Fires a timer that has counted `count` periods, and whose `deadline` has passed by `now`.
    #[inline]
    pub(crate) fn fire(self, deadline: i64, count: u32, now: i64) -> Occurrence {
        let (period, missed) = match self.period {
            0 => (1, MissedPeriods::Skip),
            period => (period, self.missed),
        };
        let allowed = match self.times {
            FOREVER => i64::MAX,
            times => times.saturating_sub(count).into(),
        };

        // Jitter is taken off, so that the grid of periods never moves.
        let grid_point = deadline.saturating_sub(self.jitter_after(count));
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
                    let latest = count.saturating_add(saturate(ended - 1));
                    let latest_is_put_off = self.jitter_after(latest) > late % period;
                    let due = ended - i64::from(latest_is_put_off);
                    (due, due)
                }
                MissedPeriods::Skip => (ended, 1),
            }
        };

        let periods = saturate(counted.min(allowed));
        let count = count.saturating_add(periods);
        let next_deadline = grid_point
            .saturating_add(period.saturating_mul(passed))
            .saturating_add(self.jitter_after(count));
        Occurrence {
            periods,
            count,
            next_deadline,
            is_last: counted >= allowed,
        }
    }

    /// How long the firing after `count` periods is put off.
    #[inline]
    pub(crate) fn jitter_after(self, count: u32) -> i64 {
        let Some(jitter) = self.jitter else {
            return 0;
        };
        let max = match self.times {
            1 => jitter.max.length,
            _ => jitter.max.length.min(self.period),
        };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(jitter.seed ^ (u64::from(count) << 32));
        // Scaled by hand: saves depend on the result, and rand's ranges may change between
        // releases.
        ((i128::from(rng.next_u64()) * i128::from(max)) >> 64) as i64
    }
}

fn saturate(periods: i64) -> u32 {
    periods.try_into().unwrap_or(u32::MAX)
}
