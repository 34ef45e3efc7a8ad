use std::{collections::VecDeque, time::Duration};

use bevy::{platform::time::Instant, prelude::*};

use crate::{FrameRate, pacer::FrameStart};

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

impl FrameMeasure {
    const ALL: [Self; 3] = [Self::FrameTime, Self::WorkTime, Self::Oversleep];
}

/// How the recent frames went.
#[derive(Resource, Debug, Default)]
pub struct FrameStats {
    history: VecDeque<[Option<Duration>; FrameMeasure::ALL.len()]>,
    frames: u64,
    missed_deadlines: u64,
    rate: Option<FrameRate>,
    requests: Vec<(Duration, &'static str)>,
    cpu_share: Option<f64>,
    cpu_reading: Option<(Instant, Duration)>,
}

impl FrameStats {
    /// How many frames are remembered.
    pub const HISTORY: usize = 300;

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
        self.cpu_share
    }

    /// What asked the app to run again on the previous frame and how soon, soonest first.
    pub fn wake_reasons(&self) -> impl Iterator<Item = (&'static str, Duration)> + '_ {
        self.requests.iter().map(|&(delay, reason)| (reason, delay))
    }

    /// The measure for each remembered frame, oldest first; `None` where it did not apply.
    pub fn history(
        &self,
        measure: FrameMeasure,
    ) -> impl ExactSizeIterator<Item = Option<Duration>> + '_ {
        self.history
            .iter()
            .map(move |frame| frame[measure as usize])
    }

    /// The least value that `percent` of the remembered frames do not exceed.
    pub fn percentile(&self, measure: FrameMeasure, percent: f64) -> Option<Duration> {
        let mut values: Vec<_> = self.history(measure).flatten().collect();
        let last = values.len().checked_sub(1)?;
        let rank = (values.len() as f64 * percent / 100.0).ceil() as usize;
        Some(
            *values
                .select_nth_unstable(rank.saturating_sub(1).min(last))
                .1,
        )
    }

    /// Forgets the remembered frames, to measure a new setting afresh.
    pub fn clear_history(&mut self) {
        self.history.clear();
    }

    #[inline]
    pub(crate) fn record(&mut self, report: FrameReport) {
        if self.history.len() == Self::HISTORY {
            self.history.pop_front();
        }
        self.history
            .push_back(FrameMeasure::ALL.map(|measure| match measure {
                FrameMeasure::FrameTime => report.start.interval,
                FrameMeasure::WorkTime => Some(report.work),
                FrameMeasure::Oversleep => report.start.oversleep,
            }));
        self.frames += 1;
        self.missed_deadlines += report.missed;
        self.rate = report.rate;
        self.requests = report.requests;
        self.read_cpu(report.start.at);
    }

    pub(crate) fn latest(&self, measure: FrameMeasure) -> Option<Duration> {
        self.history.back()?[measure as usize]
    }

    fn read_cpu(&mut self, now: Instant) {
        if self
            .cpu_reading
            .is_some_and(|(then, _)| now - then < CPU_WINDOW)
        {
            return;
        }
        let Some(used) = process_cpu_time() else {
            return;
        };
        if let Some((then, used_then)) = self.cpu_reading.replace((now, used)) {
            self.cpu_share = Some(used.saturating_sub(used_then).div_duration_f64(now - then));
        }
    }
}

fn process_cpu_time() -> Option<Duration> {
    cfg_select! {
        any(unix, windows) => { cpu_time::ProcessTime::try_now().ok().map(|time| time.as_duration()) }
        _ => { None }
    }
}

pub(crate) struct FrameReport {
    pub(crate) start: FrameStart,
    pub(crate) work: Duration,
    pub(crate) missed: u64,
    pub(crate) rate: Option<FrameRate>,
    pub(crate) requests: Vec<(Duration, &'static str)>,
}
