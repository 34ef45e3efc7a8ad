//! A panel's record of what has happened, which follows the timeline.

use std::collections::{VecDeque, vec_deque::Iter};

use bevy_tickwork_core::Timeline;

/// Values by their ticks. A seek hides the later ones, and the game's going on drops them.
#[derive(Debug)]
pub(super) struct TickLog<T> {
    entries: VecDeque<(u64, T)>,
    /// How many of them have happened.
    past: usize,
}

impl<T> Default for TickLog<T> {
    fn default() -> Self {
        Self {
            entries: VecDeque::new(),
            past: 0,
        }
    }
}

impl<T> TickLog<T> {
    /// Oldest first.
    pub fn past(&self) -> Iter<'_, (u64, T)> {
        self.entries.range(..self.past)
    }

    pub fn seek(&mut self, tick: u64) {
        self.past = self.entries.partition_point(|&(at, _)| at <= tick);
    }

    pub fn drop_future(&mut self) {
        self.entries.truncate(self.past);
    }

    /// Keeps the latest `shown` entries, and as many more as `timeline` may go back.
    pub fn push(&mut self, tick: u64, value: T, shown: usize, timeline: Option<&Timeline>) {
        self.drop_future();
        self.entries.push_back((tick, value));
        let timeline = timeline.filter(|timeline| timeline.is_recording());
        let kept = shown.saturating_add(timeline.map_or(0, |timeline| timeline.limits.ticks));
        self.entries
            .drain(..self.entries.len().saturating_sub(kept));
        self.past = self.entries.len();
    }
}
