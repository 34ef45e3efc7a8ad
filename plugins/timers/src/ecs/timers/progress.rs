//! How far a timer has come. These names are the file format.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Timers,
    status::TimerStatus,
    timed_event::{TimedEvent, TimerState, WhenDone},
};
use crate::model::{is_default, span::NEVER};

/// Lengths are in the unit of the timer's period. None is a reading of a clock, so they hold in
/// any app.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
#[serde(deny_unknown_fields)]
pub(crate) struct Progress {
    #[serde(default = "running", skip_serializing_if = "is_running")]
    pub(crate) state: TimerState,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) count: u32,
    pub(crate) wait: u64,
    pub(crate) left: i64,
}

pub(super) fn running() -> TimerState {
    TimerState::Running
}

pub(super) fn is_running(state: &TimerState) -> bool {
    *state == TimerState::Running
}

impl Progress {
    pub(crate) fn new(status: TimerStatus) -> Self {
        Self {
            state: status.state(),
            count: status.count(),
            wait: status.timer.wait.unsigned_abs(),
            left: status.left(),
        }
    }

    /// What is wrong with it, for a timer that fires so many `times` and ends in that way.
    pub(super) fn fault(self, times: u32, when_done: WhenDone) -> Option<&'static str> {
        if self.count > times {
            Some("has fired more often than it may")
        } else if self.state == TimerState::Finished && when_done != WhenDone::Keep {
            Some("has finished but is not one that is kept")
        } else {
            None
        }
    }
}

impl Timers {
    /// Those that pass `filter`, in the order that they were started.
    pub(crate) fn in_start_order(
        &self,
        filter: impl FnMut(&TimerStatus) -> bool,
    ) -> Vec<TimerStatus<'_>> {
        let mut timers: Vec<_> = self.iter().filter(filter).collect();
        timers.sort_by_cached_key(|status| status.timer.order);
        timers
    }

    /// Puts the timer on `entity` where `progress` says, and makes it the latest to have started.
    pub(crate) fn restore(&mut self, entity: Entity, progress: Progress) {
        self.edit(entity, |timers, key| {
            let order = timers.next_start_order();
            let timer = &mut timers.slab[key];
            let TimedEvent {
                times, when_done, ..
            } = timer.event;
            if progress.fault(times, when_done).is_none() {
                timer.order = order;
                timer.wait = progress.wait.try_into().unwrap_or(NEVER);
                timer.count = progress.count;
                timers.set_state(key, progress.state, progress.left);
            }
        });
    }
}
