use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};

use crate::clock::Clock;

/// A long sleep lets the core power down, and ends far less punctually than a short one. So for
/// [`Precision::Exact`] the long sleep stops this far ahead, and a short nap covers the rest.
const APPROACH: Duration = Duration::from_micros(if cfg!(windows) { 2000 } else { 300 });

/// How far ahead [`Precision::Balanced`] wakes, unless sleeps are known to need more or less.
const MARGIN: Duration = Duration::from_micros(if cfg!(windows) { 1000 } else { 125 });

/// No sleep is cut shorter than this, however badly others have overshot.
const MAX_LEAD: Duration = Duration::from_millis(2);

/// How many naps the length of the spin is learnt from.
const REMEMBERED_NAPS: usize = 64;
/// How many naps pass between two lessons, which would otherwise cost more than the spin.
const NAPS_PER_LESSON: usize = 16;

/// How much power to spend on starting a frame on time.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Precision {
    /// One sleep and no spinning. Frames start as late as the system's sleep ends.
    LowPower,
    /// One sleep, cut short by what sleeps have lately overshot, and a spin for what is left:
    /// seldom more than 0.125 ms, or 1 ms on Windows.
    #[default]
    Balanced,
    /// A long sleep, a short one, and a spin for twice as long as the worst recent short one
    /// overshot: at most 2 ms.
    Exact,
}

/// Waits for deadlines, and learns how early it must wake to be on time.
#[derive(Debug)]
pub(crate) struct Sleeper {
    overshoots: [Duration; REMEMBERED_NAPS],
    naps: usize,
    /// Seven naps in eight overshoot by at least this much.
    slight_overshoot: Duration,
    worst_overshoot: Duration,
}

impl Default for Sleeper {
    fn default() -> Self {
        Self {
            overshoots: [Duration::ZERO; REMEMBERED_NAPS],
            naps: 0,
            slight_overshoot: Duration::ZERO,
            worst_overshoot: Duration::ZERO,
        }
    }
}

impl Sleeper {
    /// Returns at `deadline` or after it, never before.
    #[inline]
    pub(crate) fn sleep_until(&mut self, clock: &Clock, deadline: Instant, precision: Precision) {
        let left = || deadline.saturating_duration_since(clock.now());
        if precision == Precision::LowPower {
            if !left().is_zero() {
                clock.sleep(left());
            }
            return;
        }

        let spin = self.spin(precision);
        let mut overshoot = None;
        let approach = (precision == Precision::Exact).then_some(spin + APPROACH);
        for stop_short in approach.into_iter().chain([spin]) {
            let nap = left().saturating_sub(stop_short);
            if !nap.is_zero() {
                let wanted = clock.now() + nap;
                clock.sleep(nap);
                overshoot = Some(clock.now().saturating_duration_since(wanted));
            }
        }
        if let Some(overshoot) = overshoot {
            self.learn(overshoot);
        }
        clock.spin_until(deadline);
    }

    fn learn(&mut self, overshoot: Duration) {
        self.overshoots[self.naps % REMEMBERED_NAPS] = overshoot;
        self.naps += 1;
        self.worst_overshoot = self.worst_overshoot.max(overshoot);
        if self.naps < NAPS_PER_LESSON || self.naps.is_multiple_of(NAPS_PER_LESSON) {
            let (mut sorted, last) = (self.overshoots, self.naps.min(REMEMBERED_NAPS) - 1);
            sorted[..=last].sort_unstable();
            (self.slight_overshoot, self.worst_overshoot) = (sorted[last / 8], sorted[last]);
        }
    }

    fn spin(&self, precision: Precision) -> Duration {
        match precision {
            Precision::LowPower => Duration::ZERO,
            Precision::Balanced => {
                let enough = self.worst_overshoot + self.worst_overshoot / 4;
                // What nearly every sleep overshoots by costs no spin to allow for.
                MARGIN.min(enough).max(self.slight_overshoot.min(MAX_LEAD))
            }
            Precision::Exact => (2 * self.worst_overshoot).min(MAX_LEAD),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SimulatedClock;

    const US: Duration = Duration::from_micros(1);

    /// The lateness and the spin of the last of 100 frames, for each oversleep in turn.
    fn settle(precision: Precision, oversleeps: &[u32]) -> (Duration, Duration) {
        let simulated = SimulatedClock::default();
        let clock = Clock::Simulated(simulated.clone());
        let mut sleeper = Sleeper::default();
        let mut last = default();
        for &oversleep in oversleeps {
            simulated.set_oversleep(oversleep * US);
            for _ in 0..100 {
                let (deadline, spun) = (clock.now() + 16_000 * US, simulated.spun());
                sleeper.sleep_until(&clock, deadline, precision);
                assert!(clock.now() >= deadline);
                last = (clock.now() - deadline, simulated.spun() - spun);
            }
        }
        last
    }

    #[test]
    fn low_power_never_spins() {
        assert_eq!(
            settle(Precision::LowPower, &[80]),
            (80 * US, Duration::ZERO)
        );
    }

    #[test]
    fn a_steady_oversleep_is_learnt() {
        assert_eq!(
            settle(Precision::Balanced, &[80]),
            (Duration::ZERO, 20 * US)
        );
        assert_eq!(
            settle(Precision::Balanced, &[1200]),
            (Duration::ZERO, Duration::ZERO)
        );
        assert_eq!(settle(Precision::Exact, &[80]), (Duration::ZERO, 80 * US));
    }

    #[test]
    fn the_spin_shrinks_when_sleep_improves() {
        assert_eq!(
            settle(Precision::Exact, &[200, 10]),
            (Duration::ZERO, 10 * US)
        );
    }

    #[test]
    fn a_stall_does_not_make_balanced_spin_for_long() {
        let simulated = SimulatedClock::default();
        let clock = Clock::Simulated(simulated.clone());
        let mut sleeper = Sleeper::default();
        for oversleep in [60, 60, 9000, 60] {
            simulated.set_oversleep(oversleep * US);
            sleeper.sleep_until(&clock, clock.now() + 16_000 * US, Precision::Balanced);
        }
        assert_eq!(sleeper.spin(Precision::Balanced), MARGIN);
    }

    #[test]
    fn exact_learns_an_oversleep_longer_than_the_approach() {
        assert_eq!(settle(Precision::Exact, &[900]).0, Duration::ZERO);
    }
}
