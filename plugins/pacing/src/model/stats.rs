//! The figures of recent frames.

use std::{collections::VecDeque, time::Duration};

use bevy::{platform::time::Instant, reflect::Reflect};

/// How many frames are remembered.
pub(crate) const HISTORY_LENGTH: usize = 300;

/// The shortest time over which CPU use is averaged.
const CPU_WINDOW: Duration = Duration::from_millis(500);

/// A duration that is measured on each frame.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameMeasure {
    /// From the start of one frame to the start of the next. Idle sleeps are left out.
    FrameTime,
    /// From the start of a frame to the end of its schedules. Rendering comes after.
    WorkTime,
    /// From a deadline to the end of the wait for it.
    Oversleep,
}

/// The measures of one frame. `None` is one that did not apply.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FrameSample {
    pub(crate) frame_time: Option<Duration>,
    pub(crate) work_time: Duration,
    pub(crate) oversleep: Option<Duration>,
}

impl FrameSample {
    fn get(&self, measure: FrameMeasure) -> Option<Duration> {
        match measure {
            FrameMeasure::FrameTime => self.frame_time,
            FrameMeasure::WorkTime => Some(self.work_time),
            FrameMeasure::Oversleep => self.oversleep,
        }
    }
}

/// The latest samples, oldest first.
#[derive(Debug, Default)]
pub(crate) struct FrameHistory(VecDeque<FrameSample>);

impl FrameHistory {
    #[inline]
    pub(crate) fn push(&mut self, sample: FrameSample) {
        if self.0.len() == HISTORY_LENGTH {
            self.0.pop_front();
        }
        self.0.push_back(sample);
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn iter(
        &self,
        measure: FrameMeasure,
    ) -> impl ExactSizeIterator<Item = Option<Duration>> + '_ {
        self.0.iter().map(move |sample| sample.get(measure))
    }

    pub(crate) fn latest(&self, measure: FrameMeasure) -> Option<Duration> {
        self.0.back()?.get(measure)
    }

    /// By the nearest-rank method.
    pub(crate) fn percentile(&self, measure: FrameMeasure, percent: f64) -> Option<Duration> {
        let mut values: Vec<_> = self.iter(measure).flatten().collect();
        if values.is_empty() {
            return None;
        }

        let rank = (values.len() as f64 * percent / 100.0).ceil() as usize;
        let index = rank.clamp(1, values.len()) - 1;
        let (_, value, _) = values.select_nth_unstable(index);
        Some(*value)
    }
}

/// Averages the process's CPU use between readings.
#[derive(Debug, Default)]
pub(crate) struct CpuMeter {
    share: Option<f64>,
    last_reading: Option<CpuReading>,
}

#[derive(Debug, Clone, Copy)]
struct CpuReading {
    at: Instant,
    used: Duration,
}

impl CpuMeter {
    pub(crate) fn share(&self) -> Option<f64> {
        self.share
    }

    pub(crate) fn wants_reading(&self, now: Instant) -> bool {
        self.last_reading
            .is_none_or(|last| now - last.at >= CPU_WINDOW)
    }

    /// Takes in all the CPU time that the process has `used` until `now`.
    pub(crate) fn record(&mut self, now: Instant, used: Duration) {
        if let Some(last) = self.last_reading {
            let used_since = used.saturating_sub(last.used);
            self.share = Some(used_since.div_duration_f64(now - last.at));
        }
        self.last_reading = Some(CpuReading { at: now, used });
    }
}
