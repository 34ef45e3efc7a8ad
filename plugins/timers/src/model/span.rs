//! Lengths of time, in seconds or in fixed ticks.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A length or moment that is never reached. Sums saturate here.
pub(crate) const NEVER: i64 = i64::MAX;

/// Ticks are counted in fractions, so that a slowed clock can advance by less than one.
pub(crate) const UNITS_PER_TICK: i64 = 1 << 24;

/// A length of time in whole nanoseconds, made from a number of seconds or a [`Duration`].
///
/// Negative numbers and NaN count as zero. Anything from 292 years up, infinity included, never
/// ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seconds(pub(crate) i64);

impl From<Duration> for Seconds {
    fn from(duration: Duration) -> Self {
        Self(duration.as_nanos().try_into().unwrap_or(NEVER))
    }
}

impl From<f64> for Seconds {
    fn from(seconds: f64) -> Self {
        // The cast saturates, and turns NaN into zero.
        Self(((seconds * 1e9).round() as i64).max(0))
    }
}

impl From<f32> for Seconds {
    fn from(seconds: f32) -> Self {
        // `0.1_f32` is a little over a tenth, and would cost a whole extra tick at 100 Hz. Prefer
        // the round number that was meant.
        let exact = f64::from(seconds);
        [1e3, 1e6]
            .map(|per_second| (exact * per_second).round() / per_second)
            .into_iter()
            .find(|&round| round as f32 == seconds)
            .unwrap_or(exact)
            .into()
    }
}

/// A number of fixed ticks. It stays that many ticks when the fixed rate changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ticks(pub u64);

/// A length of time, made from [`Ticks`] or from anything that makes [`Seconds`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TimeSpan {
    pub(crate) length: i64,
    pub(crate) unit: Unit,
}

impl TimeSpan {
    /// The length in `unit`, given the current fixed timestep.
    pub(crate) fn length_in(self, unit: Unit, timestep: Duration) -> i64 {
        if self.unit == unit || self.length == NEVER {
            return self.length;
        }
        let scaled = u128::from(self.length.unsigned_abs()) * unit.per_tick(timestep) as u128;
        let length = scaled.div_ceil(self.unit.per_tick(timestep) as u128);
        length.try_into().unwrap_or(NEVER)
    }

    pub(crate) fn to_duration(self, timestep: Duration) -> Duration {
        to_duration(self.length_in(Unit::Nanos, timestep))
    }
}

impl<T: Into<Seconds>> From<T> for TimeSpan {
    fn from(seconds: T) -> Self {
        Self {
            length: seconds.into().0,
            unit: Unit::Nanos,
        }
    }
}

impl From<Ticks> for TimeSpan {
    fn from(Ticks(ticks): Ticks) -> Self {
        Self {
            length: i64::try_from(ticks)
                .map_or(NEVER, |ticks| ticks.saturating_mul(UNITS_PER_TICK)),
            unit: Unit::TickFractions,
        }
    }
}

/// What a length counts. The variants' names are part of the save format.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Nanos,
    TickFractions,
}

impl Unit {
    pub(crate) const ALL: [Self; 2] = [Self::Nanos, Self::TickFractions];

    pub(crate) fn per_tick(self, timestep: Duration) -> i64 {
        match self {
            Self::Nanos => Seconds::from(timestep).0,
            Self::TickFractions => UNITS_PER_TICK,
        }
    }
}

pub(crate) fn to_duration(nanos: i64) -> Duration {
    match nanos {
        NEVER => Duration::MAX,
        _ => Duration::from_nanos(nanos.max(0).unsigned_abs()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_numbers() {
        for nothing in [0.0, -0.0, -3.0, f64::NAN, f64::NEG_INFINITY] {
            assert_eq!(Seconds::from(nothing).0, 0);
            assert_eq!(Seconds::from(nothing as f32).0, 0);
        }
        for endless in [1e10, f64::MAX, f64::INFINITY] {
            assert_eq!(Seconds::from(endless).0, NEVER);
            assert_eq!(Seconds::from(endless as f32).0, NEVER);
        }
        assert_eq!(Seconds::from(Duration::MAX).0, NEVER);
        assert_eq!(TimeSpan::from(Ticks(u64::MAX)).length, NEVER);
        assert_eq!(TimeSpan::from(Ticks(1 << 50)).length, NEVER);
    }

    #[test]
    fn f32_means_what_was_typed() {
        assert_eq!(Seconds::from(0.1_f32).0, 100_000_000);
        assert_eq!(Seconds::from(100.3_f32).0, 100_300_000_000);
        assert_eq!(Seconds::from(1.0_f32 / 128.0).0, 7_812_500);
    }

    #[test]
    fn converts_between_units() {
        let timestep = Duration::from_millis(20);
        let ticks = TimeSpan::from(Ticks(5));
        assert_eq!(ticks.to_duration(timestep), Duration::from_millis(100));
        let seconds = TimeSpan::from(0.1);
        assert_eq!(
            seconds.length_in(Unit::TickFractions, timestep),
            ticks.length
        );
    }
}
