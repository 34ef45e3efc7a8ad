//! What is due next: for waking the app, and for drawing a timeline.

use std::time::Duration;

use bevy_tickwork_core::Wake;

use super::{Timers, timer::lane};
use crate::{
    Clock, ClockSource, TimeSpan,
    span::{NEVER, Unit},
};

impl Timers {
    /// Cuts the next `horizon` of `clock`'s time into `bins` equal parts, and counts the timers
    /// whose next firing lies in each.
    ///
    /// The counts are exact for a few timers and sampled for many, so the cost is bounded.
    pub fn forecast(&self, clock: Clock, horizon: Duration, bins: usize) -> Vec<f32> {
        let mut counts = vec![0.0; bins];
        let Some(index) = self.find_clock(clock) else {
            return counts;
        };
        for unit in Unit::ALL {
            let now = self.clocks[index].now(unit);
            let horizon = TimeSpan::from(horizon).length_in(unit, self.timestep) as f64;
            let sample = self.wheels[lane(index, unit)].sample();
            for (entry, weight) in sample.filter(|(entry, _)| self.slots.get(entry.key).is_some()) {
                let bin = entry.deadline.saturating_sub(now) as f64 / horizon * bins as f64;
                if let Some(count) = counts.get_mut(bin as usize) {
                    *count += weight;
                }
            }
        }
        counts
    }

    /// When the app must run for the earliest timer on the clocks of `source`.
    pub(crate) fn next_wake(&self, source: ClockSource) -> Option<Wake> {
        let running = (self.clocks.iter().enumerate())
            .filter(|(_, clock)| clock.clock().source() == source && clock.rate() > 0.0);
        let ticks = running
            .flat_map(|(index, clock)| Unit::ALL.map(|unit| (index, clock, unit)))
            .filter_map(|(index, clock, unit)| {
                let deadline = self.wheels[lane(index, unit)].next_deadline()?;
                let per_tick = unit.per_tick(self.timestep) as f64;
                (deadline != NEVER).then(|| clock.source_units_until(unit, deadline) / per_tick)
            })
            .reduce(f64::min)?;
        Some(match source {
            ClockSource::Game => Wake::AfterTicks((ticks.ceil() as u64).max(1)),
            ClockSource::Real => {
                let nanos = ticks * self.timestep.as_nanos() as f64;
                Wake::AfterRealTime(Duration::from_nanos(nanos.round() as u64))
            }
        })
    }
}
