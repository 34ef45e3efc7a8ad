//! The resource that tells how pacing is going.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    FrameMeasure, FrameRate,
    model::{
        pacer::FrameStart,
        stats::{CpuMeter, FrameHistory, FrameSample, HISTORY_LENGTH},
    },
};

/// How the recent frames went.
#[derive(Resource, Debug, Default)]
pub struct FrameStats {
    history: FrameHistory,
    frames: u64,
    missed_deadlines: u64,
    rate: Option<FrameRate>,
    requests: Vec<WakeReason>,
    cpu: CpuMeter,
}

impl FrameStats {
    /// How many frames are remembered.
    pub const HISTORY: usize = HISTORY_LENGTH;

    /// How many frames have run.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// How many deadlines have passed while an earlier frame was still running.
    pub fn missed_deadlines(&self) -> u64 {
        self.missed_deadlines
    }

    /// The limit in force, given the window's state and monitor.
    pub fn target_rate(&self) -> Option<FrameRate> {
        self.rate
    }

    /// The whole process's recent CPU use, where 1 is one core, if the system tells.
    pub fn cpu_share(&self) -> Option<f64> {
        self.cpu.share()
    }

    /// What asked the app to run again on the previous frame and how soon, soonest first.
    pub fn wake_reasons(&self) -> impl Iterator<Item = (&'static str, Duration)> + '_ {
        self.requests
            .iter()
            .map(|request| (request.reason, request.delay))
    }

    /// The measure for each remembered frame, oldest first; `None` where it did not apply.
    pub fn history(
        &self,
        measure: FrameMeasure,
    ) -> impl ExactSizeIterator<Item = Option<Duration>> + '_ {
        self.history.iter(measure)
    }

    /// The least value that `percent` of the remembered frames do not exceed.
    pub fn percentile(&self, measure: FrameMeasure, percent: f64) -> Option<Duration> {
        self.history.percentile(measure, percent)
    }

    /// Forgets the remembered frames, to measure a new setting afresh.
    pub fn clear_history(&mut self) {
        self.history.clear();
    }

    #[inline]
    pub(crate) fn record(&mut self, report: FrameReport) {
        self.history.push(FrameSample {
            frame_time: report.start.interval,
            work_time: report.work_time,
            oversleep: report.start.oversleep,
        });
        self.frames += 1;
        self.missed_deadlines += report.missed_deadlines;
        self.rate = report.rate;
        self.requests = report.requests;

        if self.cpu.wants_reading(report.start.at)
            && let Some(used) = process_cpu_time()
        {
            self.cpu.record(report.start.at, used);
        }
    }

    pub(crate) fn latest(&self, measure: FrameMeasure) -> Option<Duration> {
        self.history.latest(measure)
    }
}

fn process_cpu_time() -> Option<Duration> {
    cfg_select! {
        any(unix, windows) => { cpu_time::ProcessTime::try_now().ok().map(|time| time.as_duration()) }
        _ => { None }
    }
}

/// A wake request, in real time from the start of its frame. The soonest sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WakeReason {
    pub(crate) delay: Duration,
    pub(crate) reason: &'static str,
}

/// All that is recorded of one frame.
pub(crate) struct FrameReport {
    pub(crate) start: FrameStart,
    pub(crate) work_time: Duration,
    pub(crate) missed_deadlines: u64,
    pub(crate) rate: Option<FrameRate>,
    pub(crate) requests: Vec<WakeReason>,
}
