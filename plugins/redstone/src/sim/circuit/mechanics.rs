//! Bedrock's tick: what blocks do besides passing on power, and when.
//!
//! The graph runs first, and shows the result of a step in each even tick. Then it takes in the
//! player's edits. Only then do the blocks act, and they do so by editing the graph in their turn.

use std::collections::BTreeSet;

use bevy_tickwork_core::Checksum;
use serde::{Deserialize, Serialize};

use super::Circuit;
use crate::{
    block::{BlockCell, BlockPos},
    sim::kept::{Frozen, Kept, sum_of},
};

/// What is under way, apart from the strokes of pistons.
#[derive(Debug, Default, Clone)]
pub(super) struct Mechanics {
    /// Blocks whose support has gone.
    loosened: Kept<BTreeSet<BlockPos>>,
}

/// The mechanics' part of a checkpoint.
#[derive(Clone)]
pub(super) struct MechanicsImage {
    loosened: Frozen<BTreeSet<BlockPos>>,
}

/// The mechanics' part of a snapshot.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq)]
#[serde(default)]
pub(super) struct SavedMechanics {
    loosened: BTreeSet<BlockPos>,
}

impl Mechanics {
    #[inline]
    pub fn are_still(&self) -> bool {
        self.loosened.is_empty()
    }

    /// Adds what it allocates to `bytes`.
    pub fn freeze(&mut self, bytes: &mut usize) -> MechanicsImage {
        MechanicsImage {
            loosened: self.loosened.freeze(bytes),
        }
    }

    pub fn rewind(&mut self, image: &MechanicsImage) {
        self.loosened.rewind(&image.loosened);
    }

    pub fn release(&mut self) {
        self.loosened.release();
    }

    pub fn save(&self) -> SavedMechanics {
        SavedMechanics {
            loosened: BTreeSet::clone(&self.loosened),
        }
    }
}

impl MechanicsImage {
    pub fn checksum(&self) -> Checksum {
        sum_of(self.loosened.iter())
    }
}

impl SavedMechanics {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Circuit {
    pub(super) fn run_bedrock_tick(&mut self) {
        self.graph.run(1);
        self.apply_queue(self.edit_timing().lag());
        self.run_pistons();
        self.mechanics.loosened.clear();
        self.apply_queue(0);
    }

    /// To be called before `new` is placed at `pos`.
    pub(super) fn note_placement(&mut self, pos: BlockPos, new: BlockCell) {
        self.update_pistons_for(pos, new.block);
    }

    /// To be called before `new` is pasted at `pos`.
    pub(super) fn note_paste(&mut self, pos: BlockPos, new: BlockCell, has_blocks: bool) {
        if has_blocks {
            self.update_pistons_for(pos, new.block);
        }
    }

    /// To be called once the blocks and the pistons have been restored.
    pub(super) fn restore_mechanics(&mut self, saved: &SavedMechanics) {
        *self.mechanics.loosened = saved.loosened.clone();
    }
}
