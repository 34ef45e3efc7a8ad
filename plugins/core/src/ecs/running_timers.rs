//! Remembers which of Bevy's timers are running, so that only those count a sleep.
//!
//! The input that ends a sleep may start or resume a timer in the same frame. A [`Timer`] has no
//! identity, so it is known by what it read after its latest tick.

use std::{mem, sync::Mutex, time::Duration};

use bevy::prelude::*;

use super::wake::lock;

#[derive(Resource, Default)]
pub(super) struct RunningTimers {
    pub in_frames: TimerLog,
    pub in_fixed_ticks: TimerLog,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Reading {
    elapsed: Duration,
    duration: Duration,
}

impl Reading {
    fn of(timer: &Timer) -> Self {
        Self {
            elapsed: timer.elapsed(),
            duration: timer.duration(),
        }
    }
}

/// The timers of one frame, or of one tick.
#[derive(Default)]
pub(super) struct TimerLog {
    present: Mutex<Run>,
    /// Sorted. It is filled only for the run that follows a sleep.
    before_sleep: Vec<Reading>,
}

#[derive(Default)]
struct Run {
    readings: Vec<Reading>,
    soonest: Option<Duration>,
}

impl TimerLog {
    pub fn begin_run(&mut self, has_slept: bool) {
        let mut run = lock(&self.present);
        self.before_sleep.clear();
        if has_slept {
            mem::swap(&mut self.before_sleep, &mut run.readings);
            self.before_sleep.sort_unstable();
        }
        run.readings.clear();
        run.soonest = None;
    }

    pub fn ran_through_sleep(&self, timer: &Timer) -> bool {
        self.before_sleep.binary_search(&Reading::of(timer)).is_ok()
    }

    /// Notes a timer that is `due_in` that time, and returns whether none so far is due as soon.
    pub fn record(&self, timer: &Timer, due_in: Duration) -> bool {
        let mut run = lock(&self.present);
        run.readings.push(Reading::of(timer));
        let is_soonest = run.soonest.is_none_or(|soonest| due_in < soonest);
        if is_soonest {
            run.soonest = Some(due_in);
        }
        is_soonest
    }
}
