//! How much of a wait is spent spinning.

use std::time::Duration;

use bevy::reflect::Reflect;

/// How much power to spend on starting a frame on time.
///
/// A sleep ends late, so the thread wakes a little early and spins for the rest.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Precision {
    /// No spinning. Frames start as late as the system's sleep ends.
    LowPower,
    /// Spins for at most 0.125 ms, or 1 ms on Windows.
    #[default]
    Balanced,
    /// Spins for at most 1 ms, or 2 ms on Windows.
    Exact,
}

impl Precision {
    /// How long before its deadline a sleep is asked to end.
    pub(crate) fn spin_margin(self) -> Duration {
        match self {
            Self::LowPower => Duration::ZERO,
            Self::Balanced if cfg!(windows) => Duration::from_millis(1),
            Self::Balanced => Duration::from_micros(125),
            Self::Exact if cfg!(windows) => Duration::from_millis(2),
            Self::Exact => Duration::from_millis(1),
        }
    }
}
