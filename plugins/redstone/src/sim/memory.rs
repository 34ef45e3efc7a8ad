//! What torches and plates remember beyond their states, as Java's two engines hand it over.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::kept::tree_size;
use crate::block::BlockPos;

/// A torch that turns off this often within [`BURNOUT_WINDOW`] game ticks burns out.
const BURNOUT_TURN_OFFS: u32 = 8;
const BURNOUT_WINDOW: u64 = 60;

#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Memories {
    pub turn_offs: BTreeMap<BlockPos, TurnOffs>,
    /// Of the plates that are down.
    pub plates: BTreeMap<BlockPos, Occupancy>,
}

impl Memories {
    pub fn append(&mut self, other: &mut Self) {
        self.turn_offs.append(&mut other.turn_offs);
        self.plates.append(&mut other.plates);
    }

    /// Takes out those of the cells that `is_wanted`.
    pub fn extract(&mut self, is_wanted: impl Fn(BlockPos) -> bool) -> Self {
        let turn_offs = self.turn_offs.extract_if(.., |&pos, _| is_wanted(pos));
        let turn_offs = turn_offs.collect();
        let plates = self.plates.extract_if(.., |&pos, _| is_wanted(pos));
        Self {
            turn_offs,
            plates: plates.collect(),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = BlockPos> {
        self.turn_offs.keys().chain(self.plates.keys()).copied()
    }

    pub fn heap_size(&self) -> usize {
        tree_size::<(BlockPos, TurnOffs)>(self.turn_offs.len())
            + tree_size::<(BlockPos, Occupancy)>(self.plates.len())
    }

    pub fn forget(&mut self, pos: BlockPos) {
        self.turn_offs.remove(&pos);
        self.plates.remove(&pos);
    }

    /// Forgets what can no longer make a difference.
    pub fn fade(&mut self, now: u64) {
        self.turn_offs.retain(|_, it| it.recent(now) != 0);
    }
}

/// When a torch has lately turned off.
#[derive(Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TurnOffs {
    pub latest: u64,
    /// A bit for each game tick, going back from the latest.
    pub history: u64,
}

impl TurnOffs {
    pub fn record(&mut self, now: u64) {
        (self.latest, self.history) = (now, self.recent(now) | 1);
    }

    pub fn are_too_many(self, now: u64) -> bool {
        self.recent(now).count_ones() >= BURNOUT_TURN_OFFS
    }

    /// The history going back from `now`, as far as it counts.
    fn recent(self, now: u64) -> u64 {
        let age = now.saturating_sub(self.latest).min(BURNOUT_WINDOW + 1);
        (self.history << age) % (1 << (BURNOUT_WINDOW + 1))
    }
}

/// What stands on a plate.
#[derive(Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Occupancy {
    /// The strength that its occupants call for.
    pub level: u8,
    /// It checks them in the game ticks that leave this remainder by its period.
    pub phase: u8,
}
