//! What Bedrock's blocks have under way, and its forms in a checkpoint and a snapshot.

use std::collections::{BTreeMap, BTreeSet};

use bevy_tickwork_core::Checksum;
use serde::{Deserialize, Serialize};

use crate::{
    block::BlockPos,
    sim::{
        falling::Falls,
        kept::{Frozen, Kept, checksum_of, sum_of},
    },
};

/// What a block will do in a later tick, if it is then still one that does so.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Timer {
    Fall,
    Fire,
    EndCrafting,
}

/// By the tick in which they are due.
type Timers = BTreeSet<(u64, BlockPos, Timer)>;

/// For comparators, the level that they saw before their container came, went or was replaced.
type Readings = BTreeMap<BlockPos, Option<u8>>;

/// All that is under way but the strokes of pistons. Under Java's rules it stays empty.
#[derive(Debug, Default, Clone)]
pub(in crate::sim::circuit) struct Mechanics {
    pub(super) timers: Kept<Timers>,
    /// Blocks whose support has gone, and pistons whose head has.
    pub(super) loosened: Kept<BTreeSet<BlockPos>>,
    pub(super) falls: Kept<Falls>,
    /// Where contents have changed since comparators last looked.
    pub(super) unsampled: Kept<BTreeSet<BlockPos>>,
    pub(super) outdated: Kept<Readings>,
    /// Hoppers that may move an item when they are freed. It decides only how ticks are batched.
    pub(super) working: Kept<BTreeSet<BlockPos>>,
}

/// The mechanics' part of a checkpoint.
#[derive(Clone)]
pub(in crate::sim::circuit) struct MechanicsImage {
    timers: Frozen<Timers>,
    loosened: Frozen<BTreeSet<BlockPos>>,
    falls: Frozen<Falls>,
    unsampled: Frozen<BTreeSet<BlockPos>>,
    outdated: Frozen<Readings>,
    working: Frozen<BTreeSet<BlockPos>>,
}

/// The mechanics' part of a snapshot.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq)]
#[serde(default)]
pub(in crate::sim::circuit) struct SavedMechanics {
    timers: Timers,
    loosened: BTreeSet<BlockPos>,
    falls: Falls,
    unsampled: BTreeSet<BlockPos>,
    outdated: Readings,
}

impl Mechanics {
    #[inline]
    pub(super) fn are_still(&self) -> bool {
        self.timers.is_empty()
            && self.loosened.is_empty()
            && self.falls.is_empty()
            && self.unsampled.is_empty()
            && self.outdated.is_empty()
    }

    /// For when the block at `pos` is replaced.
    #[inline]
    pub(super) fn forget_block(&mut self, pos: BlockPos) {
        if !self.loosened.is_empty() {
            self.loosened.remove(&pos);
        }
        if self.working.contains(&pos) {
            self.working.remove(&pos);
        }
    }

    /// Adds what it allocates to `bytes`.
    pub fn freeze(&mut self, bytes: &mut usize) -> MechanicsImage {
        MechanicsImage {
            timers: self.timers.freeze(bytes),
            loosened: self.loosened.freeze(bytes),
            falls: self.falls.freeze(bytes),
            unsampled: self.unsampled.freeze(bytes),
            outdated: self.outdated.freeze(bytes),
            working: self.working.freeze(bytes),
        }
    }

    pub fn rewind(&mut self, image: &MechanicsImage) {
        self.timers.rewind(&image.timers);
        self.loosened.rewind(&image.loosened);
        self.falls.rewind(&image.falls);
        self.unsampled.rewind(&image.unsampled);
        self.outdated.rewind(&image.outdated);
        self.working.rewind(&image.working);
    }

    pub fn release(&mut self) {
        self.timers.release();
        self.loosened.release();
        self.falls.release();
        self.unsampled.release();
        self.outdated.release();
        self.working.release();
    }

    pub fn save(&self) -> SavedMechanics {
        SavedMechanics {
            timers: Timers::clone(&self.timers),
            loosened: BTreeSet::clone(&self.loosened),
            falls: Falls::clone(&self.falls),
            unsampled: BTreeSet::clone(&self.unsampled),
            outdated: Readings::clone(&self.outdated),
        }
    }

    /// Takes in what was saved. No timer is then due after the tick `latest`.
    pub(super) fn restore(&mut self, saved: &SavedMechanics, latest: u64) {
        for &(due, pos, timer) in &saved.timers {
            self.timers.insert((due.min(latest), pos, timer));
        }
        self.loosened.extend(&saved.loosened);
        *self.falls = saved.falls.within_range();
        self.unsampled.extend(&saved.unsampled);
        self.outdated.extend(&saved.outdated);
    }
}

impl MechanicsImage {
    pub fn checksum(&self) -> Checksum {
        // Which contents are to be sampled is left out: sampling all would do the same.
        let (timers, loosened) = (sum_of(self.timers.iter()), sum_of(self.loosened.iter()));
        let mut sum = checksum_of((timers, loosened, self.falls.checksum()));
        sum.add(self.outdated.checksum());
        sum
    }
}

impl SavedMechanics {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
