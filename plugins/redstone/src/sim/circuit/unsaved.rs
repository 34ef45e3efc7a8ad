//! Whether a circuit's blocks are still those that were saved, whoever may have changed them.

use std::{collections::BTreeMap, mem};

use super::Circuit;
#[cfg(feature = "view")]
use crate::block::{Behavior, Block, BlockState};
use crate::block::{BlockCell, BlockPos};
use crate::item::Inventory;

/// What was in each cell that has been touched since the circuit was saved.
pub(super) type Baseline = BTreeMap<BlockPos, BlockCell>;

/// What was in each container that has been filled or broken by hand since then.
pub(super) type StacksBaseline = BTreeMap<BlockPos, SavedStacks>;

#[derive(Clone)]
pub(super) struct SavedStacks {
    inventory: Inventory,
    /// A rewind has taken the change back, and another may bring it again.
    is_back: bool,
}

impl Circuit {
    /// Takes the blocks as they are now to be the saved ones.
    #[cfg(feature = "view")]
    pub(crate) fn mark_saved(&mut self) {
        self.baseline = Some(Baseline::new());
        self.stacks_baseline.clear();
    }

    /// Whether a block has been placed, broken, moved or set by hand since [`Self::mark_saved`], or
    /// else since this was first asked, and not put back. Signals do not count, nor do items that the
    /// circuit itself moves.
    #[cfg(feature = "view")]
    pub(crate) fn differs_from_saved(&mut self) -> bool {
        let mut baseline = self.baseline.take().unwrap_or_default();
        while let Some(first) = baseline.first_entry()
            && as_built(*first.get()) == as_built(self.cell(*first.key()))
        {
            first.remove();
        }
        !self.baseline.insert(baseline).is_empty()
            || self.stacks_baseline.values().any(|it| !it.is_back)
    }

    /// To be called before the stacks at `pos` are replaced with `new` by hand.
    pub(super) fn record_stacks(&mut self, pos: BlockPos, new: &Inventory) {
        if self.baseline.is_none() {
            return;
        }
        let saved = self.stacks_baseline.remove(&pos);
        let saved = saved.filter(|it| !it.is_back).map(|it| it.inventory);
        let saved = saved.or_else(|| self.inventory(pos).cloned());
        if let Some(inventory) = saved.filter(|saved| saved != new) {
            let is_back = false;
            self.stacks_baseline
                .insert(pos, SavedStacks { inventory, is_back });
        }
    }

    /// Notes which changes to stacks a rewind has taken back, or has brought again.
    pub(super) fn review_stacks(&mut self) {
        let mut saved = mem::take(&mut self.stacks_baseline);
        for (&pos, saved) in &mut saved {
            saved.is_back = self.inventory(pos) == Some(&saved.inventory);
        }
        self.stacks_baseline = saved;
    }

    /// To be called before the cell at `pos` is changed.
    #[inline]
    pub(super) fn record_baseline(&mut self, pos: BlockPos) {
        if self.baseline.is_some() {
            let cell = self.cell(pos);
            self.baseline
                .get_or_insert_default()
                .entry(pos)
                .or_insert(cell);
        }
    }
}

/// The cell with only as much of its state as a player sets.
#[cfg(feature = "view")]
fn as_built(mut cell: BlockCell) -> BlockCell {
    if let (Some(_), Block::Container { level, .. }) = (cell.storage(), &mut cell.block) {
        *level = 0;
    }
    cell.with_crafting(false)
        .with_state(match cell.block.behavior() {
            Behavior::Lever | Behavior::Source => cell.state,
            Behavior::Openable => BlockState::OFF.with_active(cell.state.active),
            _ => BlockState::OFF,
        })
}
