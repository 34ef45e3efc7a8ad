//! The deadlines of frames at a steady rate.

use std::time::Duration;

use bevy::{platform::time::Instant, reflect::Reflect};

use crate::FrameRate;

/// What happens when a frame is still running at the next frame's deadline.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overrun {
    /// Give up the deadlines that have passed, and wait for the next one on the grid.
    Skip,
    /// Run the late frames back to back, so that the count of frames stays right.
    CatchUp {
        /// How many frames may be owed. Older ones are given up.
        max_frames: u32,
    },
}

impl Default for Overrun {
    /// Catches up by at most 8 frames.
    fn default() -> Self {
        Self::CatchUp { max_frames: 8 }
    }
}

/// Evenly spaced deadlines. Each is computed from the origin, so rounding never adds up.
#[derive(Debug)]
pub(crate) struct FrameGrid {
    origin: Instant,
    rate: FrameRate,
    /// The number of the current frame, counted from the origin.
    frame: u64,
}

impl FrameGrid {
    /// A grid whose current frame began at `origin`.
    pub(crate) fn new(origin: Instant, rate: FrameRate) -> Self {
        Self {
            origin,
            rate,
            frame: 0,
        }
    }

    pub(crate) fn rate(&self) -> FrameRate {
        self.rate
    }

    #[inline]
    pub(crate) fn deadline(&self) -> Instant {
        self.origin + Duration::from_secs_f64(self.frame as f64 / self.rate.as_hz())
    }

    /// Moves on to the next frame, and counts the deadlines given up or to be met late.
    #[inline]
    pub(crate) fn advance(&mut self, now: Instant, overrun: Overrun) -> u64 {
        self.frame += 1;
        if now <= self.deadline() {
            return 0;
        }

        let elapsed = now.duration_since(self.origin).as_secs_f64();
        let first_on_time = ((elapsed * self.rate.as_hz()) as u64).max(self.frame) + 1;
        let max_owed = match overrun {
            Overrun::Skip => 0,
            Overrun::CatchUp { max_frames } => max_frames.into(),
        };
        let skipped = (first_on_time - self.frame).saturating_sub(max_owed);
        self.frame += skipped;
        skipped + u64::from(self.frame < first_on_time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The deadlines in ms and the missed counts, when frames end at `ends` on a 10 ms grid.
    fn deadlines_after(overrun: Overrun, ends: &[u64]) -> Vec<(u128, u64)> {
        let origin = Instant::now();
        let mut grid = FrameGrid::new(origin, FrameRate::hz(100.0));
        let step = |&end| {
            let missed = grid.advance(origin + Duration::from_millis(end), overrun);
            ((grid.deadline() - origin).as_millis(), missed)
        };
        ends.iter().map(step).collect()
    }

    #[test]
    fn skip_returns_to_the_grid() {
        assert_eq!(
            deadlines_after(Overrun::Skip, &[3, 45, 52]),
            [(10, 0), (50, 3), (60, 0)]
        );
    }

    #[test]
    fn catch_up_owes_no_more_than_its_bound() {
        assert_eq!(
            deadlines_after(Overrun::CatchUp { max_frames: 2 }, &[3, 55, 56, 57]),
            [(10, 0), (40, 3), (50, 1), (60, 0)]
        );
    }

    #[test]
    fn an_hour_of_a_fractional_rate_ends_on_time() {
        let origin = Instant::now();
        let mut grid = FrameGrid::new(origin, FrameRate::hz(59.94));
        for _ in 0..215_784 {
            grid.advance(origin, Overrun::Skip);
        }
        assert_eq!(grid.deadline() - origin, Duration::from_secs(3600));
    }
}
