//! Frame rates, and limits on them.

use std::{fmt, time::Duration};

use bevy::reflect::Reflect;
use thiserror::Error;

/// Frames per second, from [`MIN_HZ`](Self::MIN_HZ) to [`MAX_HZ`](Self::MAX_HZ).
#[derive(Reflect, Debug, Clone, Copy, PartialEq, PartialOrd)]
#[reflect(Debug, Clone, PartialEq)]
pub struct FrameRate(f64);

impl FrameRate {
    /// One frame in 1,000 seconds.
    pub const MIN_HZ: f64 = 0.001;
    /// One frame in 10 microseconds.
    pub const MAX_HZ: f64 = 100_000.0;

    /// A rate that is known to be good, such as a literal.
    ///
    /// # Panics
    ///
    /// If [`try_hz`](Self::try_hz) refuses it.
    #[track_caller]
    pub const fn hz(hz: f64) -> Self {
        match Self::try_hz(hz) {
            Ok(rate) => rate,
            Err(_) => panic!("a frame rate should be between 0.001 and 100,000 Hz"),
        }
    }

    /// A rate from a file or a player. Zero, negative, NaN and out-of-range rates are refused.
    pub const fn try_hz(hz: f64) -> Result<Self, InvalidFrameRate> {
        if hz >= Self::MIN_HZ && hz <= Self::MAX_HZ {
            Ok(Self(hz))
        } else {
            Err(InvalidFrameRate(hz))
        }
    }

    /// The number of frames in a second.
    pub const fn as_hz(self) -> f64 {
        self.0
    }

    /// The time from one frame to the next, to the nearest nanosecond.
    #[inline]
    pub fn period(self) -> Duration {
        Duration::from_secs_f64(self.0.recip())
    }
}

impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)?;
        f.write_str(" Hz")
    }
}

/// A number that [`FrameRate::try_hz`] refused.
#[derive(Error, Debug, Clone, Copy, PartialEq)]
#[error("{0} is not a frame rate: it must be from {min} to {max} Hz", min = FrameRate::MIN_HZ, max = FrameRate::MAX_HZ)]
pub struct InvalidFrameRate(f64);

/// The most frames to run in a second.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum FrameLimit {
    /// The refresh rate of the window's monitor, or 60 Hz if there is none.
    #[default]
    Monitor,
    /// This rate.
    Rate(FrameRate),
    /// No limit.
    Unlimited,
}

impl From<FrameRate> for FrameLimit {
    fn from(rate: FrameRate) -> Self {
        Self::Rate(rate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_rates_are_refused() {
        for hz in [0.0, -0.0, -60.0, f64::NAN, f64::INFINITY, 1e-300, 1e9] {
            assert!(FrameRate::try_hz(hz).is_err(), "{hz}");
        }
        let message = FrameRate::try_hz(-1.0).unwrap_err().to_string();
        assert_eq!(
            message,
            "-1 is not a frame rate: it must be from 0.001 to 100000 Hz"
        );
    }

    #[test]
    fn fractional_rates_are_kept() {
        assert_eq!(
            FrameRate::hz(59.94).period(),
            Duration::from_nanos(16_683_350)
        );
        assert_eq!(format!("{:.1}", FrameRate::hz(0.5)), "0.5 Hz");
    }
}
