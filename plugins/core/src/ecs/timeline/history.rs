//! The recorded ticks and their marks, within a limit.

use std::{
    collections::{BTreeMap, VecDeque},
    mem,
    ops::RangeInclusive,
};

use bevy::prelude::*;

use super::marks::Mark;
use crate::Snapshot;

/// How much a [`Timeline`](crate::Timeline) keeps. Beyond either limit, it drops its oldest ticks.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimelineLimits {
    /// The memory for the past, on top of one copy of the game. The default is 256 MiB.
    pub bytes: usize,
    /// The number of recorded ticks. The default is 19,200: five minutes at Bevy's usual rate.
    pub ticks: usize,
}

impl Default for TimelineLimits {
    fn default() -> Self {
        Self {
            bytes: 256 << 20,
            ticks: 5 * 60 * 64,
        }
    }
}

#[derive(Debug)]
struct Moment {
    snapshot: Snapshot,
    marks: Vec<Mark>,
    /// What it takes beyond the moment before, and zero for the oldest.
    bytes: usize,
}

/// In the order of ticks. Those that an idle app has slept through are missing.
#[derive(Debug, Default)]
pub(super) struct History {
    moments: VecDeque<Moment>,
    /// For each track, the ticks that have a mark on it.
    marked: BTreeMap<&'static str, VecDeque<u64>>,
    bytes: usize,
    /// How much of what the app's snapshots have allocated is accounted for.
    allocated: u64,
}

impl History {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn ticks(&self) -> Option<RangeInclusive<u64>> {
        Some(self.moments.front()?.snapshot.tick()..=self.moments.back()?.snapshot.tick())
    }

    /// The latest that is not after `tick`, or else the oldest.
    pub fn at(&self, tick: u64) -> Option<&Snapshot> {
        let index = self.count_through(tick).saturating_sub(1);
        Some(&self.moments.get(index)?.snapshot)
    }

    pub fn after(&self, tick: u64) -> Option<&Snapshot> {
        Some(&self.moments.get(self.count_through(tick))?.snapshot)
    }

    pub fn marks(&self, ticks: RangeInclusive<u64>) -> impl DoubleEndedIterator<Item = &Mark> {
        let start = self.count_before(*ticks.start());
        let end = self.count_through(*ticks.end()).max(start);
        let moments = self.moments.range(start..end);
        moments.flat_map(|moment| &moment.marks)
    }

    pub fn marked_ticks(
        &self,
        track: &str,
        ticks: RangeInclusive<u64>,
    ) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + use<'_> {
        let within = self.marked.get(track).map(|marked| {
            let start = marked.partition_point(|tick| tick < ticks.start());
            let end = marked.partition_point(|tick| tick <= ticks.end());
            marked.range(start..end.max(start))
        });
        within.unwrap_or_default().copied()
    }

    /// Makes `snapshot` the latest, in place of any at its tick or after.
    pub fn push(&mut self, snapshot: Snapshot, mut marks: Vec<Mark>) {
        self.drop_from(snapshot.tick());
        // Not its size, which leaves out what it shares with a snapshot that someone else has taken.
        let earlier = mem::replace(&mut self.allocated, snapshot.allocated().end);
        let mut bytes = size_of::<Moment>() + self.allocated.saturating_sub(earlier) as usize;
        for mark in &mut marks {
            mark.tick = snapshot.tick();
            bytes += size_of::<Mark>() + mark.text.len();
            let marked = self.marked.entry(mark.track).or_default();
            if marked.back() != Some(&mark.tick) {
                marked.push_back(mark.tick);
            }
        }
        if self.moments.is_empty() {
            bytes = 0;
        }
        self.bytes += bytes;
        self.moments.push_back(Moment {
            snapshot,
            marks,
            bytes,
        });
    }

    /// Like [`push`](Self::push), but a moment at the same tick keeps its marks.
    pub fn amend(&mut self, snapshot: Snapshot, marks: Vec<Mark>) {
        let latest = self.moments.back();
        let Some(latest) = latest.filter(|it| it.snapshot.tick() == snapshot.tick()) else {
            return self.push(snapshot, marks);
        };
        let (earlier_bytes, marks) = (latest.bytes, [latest.marks.clone(), marks].concat());
        self.push(snapshot, marks);
        if let Some(latest) = self.moments.back_mut() {
            latest.bytes += earlier_bytes;
            self.bytes += earlier_bytes;
        }
    }

    /// For the first snapshot after a restore, which has dropped what others had allocated.
    pub fn count_from(&mut self, snapshot: &Snapshot) {
        self.allocated = snapshot.allocated().start;
    }

    /// For a snapshot that was only taken to be compared.
    pub fn discount(&mut self, snapshot: &Snapshot) {
        let allocated = snapshot.allocated();
        self.allocated += allocated.end - allocated.start;
    }

    pub fn trim(&mut self, limits: TimelineLimits) {
        while self.moments.len() > limits.ticks.max(1) || self.bytes > limits.bytes {
            self.drop_oldest();
        }
    }

    pub fn drop_from(&mut self, tick: u64) {
        let dropped = self.moments.drain(self.count_before(tick)..);
        self.bytes -= dropped.map(|moment| moment.bytes).sum::<usize>();
        for marked in self.marked.values_mut() {
            marked.truncate(marked.partition_point(|&it| it < tick));
        }
    }

    fn drop_oldest(&mut self) {
        let dropped = self.moments.pop_front().map(|it| it.snapshot.tick());
        for marked in self.marked.values_mut() {
            marked.pop_front_if(|&mut tick| Some(tick) == dropped);
        }
        if let Some(oldest) = self.moments.front_mut() {
            self.bytes -= mem::take(&mut oldest.bytes);
        }
    }

    fn count_before(&self, tick: u64) -> usize {
        self.moments.partition_point(|it| it.snapshot.tick() < tick)
    }

    fn count_through(&self, tick: u64) -> usize {
        self.moments
            .partition_point(|it| it.snapshot.tick() <= tick)
    }
}
