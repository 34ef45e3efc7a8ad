//! Reading the time and waiting for a deadline, on the system's clock or a simulated one.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::{platform::time::Instant, prelude::*};
use spin_sleep::{SpinSleeper, SpinStrategy};

use crate::Precision;

/// Where the pacer reads the time and waits.
#[derive(Debug, Clone, Default)]
pub(crate) enum Clock {
    #[default]
    System,
    Simulated(SimulatedClock),
}

impl Clock {
    #[inline]
    pub(crate) fn now(&self) -> Instant {
        match self {
            Self::System => Instant::now(),
            Self::Simulated(clock) => clock.origin + clock.elapsed(),
        }
    }

    /// Returns at `deadline` or after it, never before.
    #[inline]
    pub(crate) fn sleep_until(&self, deadline: Instant, precision: Precision) {
        let duration = deadline.saturating_duration_since(self.now());
        let margin = precision.spin_margin();
        match self {
            // Yielding, the default, would give the core away just as the frame is due.
            Self::System => SpinSleeper::new(margin.subsec_nanos())
                .with_spin_strategy(SpinStrategy::SpinLoopHint)
                .sleep(duration),
            Self::Simulated(clock) => clock.sleep(duration, margin),
        }
    }
}

/// A clock for tests, on which waiting takes no time.
///
/// Give it to [`PacingPlugin::with_clock`](crate::PacingPlugin::with_clock) and call [`App::run`].
/// Bevy's own clocks follow it. Clones share one time. An app that would sleep for ever exits
/// instead.
///
/// ```
/// # use std::time::Duration;
/// # use bevy::prelude::*;
/// # use bevy_tickwork_pacing::{SimulatedClock, prelude::*};
/// fn stop_after_a_minute(time: Res<Time>, mut exit: MessageWriter<AppExit>) {
///     if time.elapsed() >= Duration::from_secs(60) {
///         exit.write(AppExit::Success);
///     }
/// }
///
/// let clock = SimulatedClock::default();
/// let pacing = PacingPlugin::at(FrameRate::hz(20.0)).with_clock(clock.clone());
/// App::new().add_plugins((MinimalPlugins, pacing)).add_systems(Update, stop_after_a_minute).run();
/// assert_eq!(clock.elapsed().as_secs(), 60);
/// ```
#[derive(Debug, Clone)]
pub struct SimulatedClock {
    origin: Instant,
    state: Arc<Mutex<Simulation>>,
}

#[derive(Debug, Default)]
struct Simulation {
    elapsed: Duration,
    spun: Duration,
    oversleep: Duration,
    interruptions: BTreeSet<Duration>,
}

impl Default for SimulatedClock {
    fn default() -> Self {
        Self {
            origin: Instant::now(),
            state: default(),
        }
    }
}

impl SimulatedClock {
    /// The time since the clock was made.
    pub fn elapsed(&self) -> Duration {
        self.lock().elapsed
    }

    /// How much of that time the pacer spent spinning.
    pub fn spun(&self) -> Duration {
        self.lock().spun
    }

    /// Lets time pass, as a system that works for that long would.
    pub fn advance(&self, duration: Duration) {
        self.lock().elapsed += duration;
    }

    /// Makes every sleep from now on end late by this much, as real ones do.
    pub fn set_oversleep(&self, oversleep: Duration) {
        self.lock().oversleep = oversleep;
    }

    /// Wakes the app if it is idle when that much time has [`elapsed`](Self::elapsed), as input
    /// would.
    pub fn interrupt_at(&self, elapsed: Duration) {
        self.lock().interruptions.insert(elapsed);
    }

    /// Does as [`SpinSleeper`] would: sleeps for all but `margin`, and spins for what is left.
    fn sleep(&self, duration: Duration, margin: Duration) {
        let mut state = self.lock();
        let slept = if duration > margin {
            duration - margin + state.oversleep
        } else {
            Duration::ZERO
        };
        let spun = duration.saturating_sub(slept);
        state.elapsed += slept + spun;
        state.spun += spun;
    }

    /// Passes time until `deadline` or an interruption, whichever is first.
    pub(crate) fn idle(&self, deadline: Option<Instant>) -> IdleEnd {
        let mut state = self.lock();
        let deadline = deadline.map(|at| at.saturating_duration_since(self.origin));
        let interruption = state.interruptions.range(state.elapsed..).next().copied();
        if let Some(at) = interruption
            && deadline.is_none_or(|deadline| at < deadline)
        {
            state.interruptions.remove(&at);
            state.elapsed = at;
            IdleEnd::Interrupted
        } else if let Some(deadline) = deadline {
            state.elapsed = state.elapsed.max(deadline + state.oversleep);
            IdleEnd::Deadline
        } else {
            IdleEnd::Never
        }
    }

    fn lock(&self) -> MutexGuard<'_, Simulation> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How a simulated idle sleep ended.
pub(crate) enum IdleEnd {
    Deadline,
    Interrupted,
    Never,
}

#[cfg(test)]
mod tests {
    use super::*;

    const US: Duration = Duration::from_micros(1);

    /// The lateness and the spin of a 16 ms wait.
    fn wait(precision: Precision, oversleep: Duration) -> (Duration, Duration) {
        let simulated = SimulatedClock::default();
        simulated.set_oversleep(oversleep);
        let clock = Clock::Simulated(simulated.clone());

        let deadline = clock.now() + 16_000 * US;
        clock.sleep_until(deadline, precision);
        assert!(clock.now() >= deadline);
        (clock.now() - deadline, simulated.spun())
    }

    #[test]
    fn low_power_never_spins() {
        assert_eq!(
            wait(Precision::LowPower, 80 * US),
            (80 * US, Duration::ZERO)
        );
    }

    #[test]
    fn an_oversleep_within_the_margin_is_made_up_by_spinning() {
        for (precision, oversleep) in [(Precision::Balanced, 80 * US), (Precision::Exact, 900 * US)]
        {
            let spin = precision.spin_margin() - oversleep;
            assert_eq!(wait(precision, oversleep), (Duration::ZERO, spin));
        }
    }

    #[test]
    fn a_stall_is_late_without_spinning() {
        let lateness = 9000 * US - Precision::Balanced.spin_margin();
        assert_eq!(
            wait(Precision::Balanced, 9000 * US),
            (lateness, Duration::ZERO)
        );
    }

    #[test]
    fn the_system_clock_never_wakes_early() {
        for precision in [Precision::LowPower, Precision::Balanced, Precision::Exact] {
            let deadline = Clock::System.now() + 2500 * US;
            Clock::System.sleep_until(deadline, precision);
            assert!(Clock::System.now() >= deadline, "{precision:?}");
        }
    }
}
