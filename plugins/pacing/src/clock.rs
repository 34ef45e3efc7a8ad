use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use bevy::{platform::time::Instant, prelude::*};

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

    #[inline]
    pub(crate) fn sleep(&self, duration: Duration) {
        match self {
            Self::System => thread::sleep(duration),
            Self::Simulated(clock) => {
                let mut state = clock.lock();
                let oversleep = state.oversleep;
                state.elapsed += duration + oversleep;
            }
        }
    }

    #[inline]
    pub(crate) fn spin_until(&self, deadline: Instant) {
        match self {
            Self::System => {
                while Instant::now() < deadline {
                    std::hint::spin_loop();
                }
            }
            Self::Simulated(clock) => {
                let spin = deadline.saturating_duration_since(self.now());
                clock.advance(spin);
                clock.lock().spun += spin;
            }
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

    /// Passes time until `deadline` or an interruption, whichever is first.
    pub(crate) fn idle(&self, deadline: Option<Instant>) -> IdleEnd {
        let mut state = self.lock();
        let deadline = deadline.map(|at| at.saturating_duration_since(self.origin));
        let interruption = state.interruptions.range(state.elapsed..).next().copied();
        if let Some(at) = interruption.filter(|&at| deadline.is_none_or(|deadline| at < deadline)) {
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
