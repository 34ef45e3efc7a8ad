//! What is due next: for waking the app, and for drawing a timeline.

use std::time::Duration;

use bevy_tickwork_core::Wake;

use super::{Timers, firing::Turn};
use crate::{
    Clock, ClockSource, TimeSpan,
    model::{
        span::{NEVER, Unit},
        timers::wheel_set::WheelId,
    },
};

/// Nothing tells when a run condition lets timers go, so an idle app looks at most this often.
const HELD_WAKE: Duration = Duration::from_secs(1);

impl Timers {
    /// Cuts the next `horizon` of `clock`'s time into `bins` equal parts, and counts the timers
    /// whose next firing lies in each.
    ///
    /// The counts are exact for a few timers and sampled for many, so the cost is bounded.
    pub fn forecast(&self, clock: Clock, horizon: Duration, bins: usize) -> Vec<f32> {
        let mut counts = vec![0.0; bins];
        let Some(id) = self.clocks.find(clock) else {
            return counts;
        };
        for unit in Unit::ALL {
            let now = self.clocks[id].timer_now(unit);
            let horizon = TimeSpan::from(horizon).length_in(unit, self.timestep) as f64;
            for (entry, weight) in self.wheels.get(WheelId::new(id, unit)).sample() {
                let is_cancelled = self.slab.get(entry.key).is_none();
                if is_cancelled {
                    continue;
                }
                let bin = entry.deadline.saturating_sub(now) as f64 / horizon * bins as f64;
                if let Some(count) = counts.get_mut(bin as usize) {
                    *count += weight;
                }
            }
        }
        counts
    }

    /// When the app must run for the earliest timer on the clocks of `source`.
    ///
    /// Only fixed ticks are counted through a sleep. For others, `can_skip_ticks` is false.
    pub(crate) fn next_wake(&self, source: ClockSource, can_skip_ticks: bool) -> Option<Wake> {
        let is_held = self.turns[source as usize] == Turn::Missed;
        let mut ticks = f64::INFINITY;
        for (id, clock) in self.clocks.iter() {
            if clock.clock().source() != source || clock.rate() == 0.0 {
                continue;
            }
            for unit in Unit::ALL {
                if let Some(deadline) = self.wheels.get(WheelId::new(id, unit)).next_deadline()
                    && deadline != NEVER
                {
                    if unit == Unit::TickFractions && !can_skip_ticks && !is_held {
                        return Some(Wake::NextFrame);
                    }
                    let per_tick = unit.per_tick(self.timestep) as f64;
                    ticks = ticks.min(clock.source_units_until(unit, deadline) / per_tick);
                }
            }
        }
        if ticks.is_infinite() {
            return None;
        }
        if is_held {
            ticks = ticks.max(HELD_WAKE.div_duration_f64(self.timestep));
        }

        Some(match source {
            ClockSource::Game => Wake::AfterTicks((ticks.ceil() as u64).max(1)),
            ClockSource::Real => {
                let nanos = ticks * self.timestep.as_nanos() as f64;
                Wake::AfterRealTime(Duration::from_nanos(nanos.round() as u64))
            }
        })
    }
}
