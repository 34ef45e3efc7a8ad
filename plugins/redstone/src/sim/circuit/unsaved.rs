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
    /// The game ticks of the first change and of the last, and what that left.
    first: u64,
    last: u64,
    left: Inventory,
    /// Items have come or gone between two changes, so those do not cancel out.
    has_run: bool,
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
        let (now, present) = (self.now(), self.inventory(pos).cloned());
        let saved = self.stacks_baseline.remove(&pos).filter(|it| !it.is_back);
        let (inventory, first, has_run) = match (saved, present) {
            (Some(it), present) => {
                let has_run = it.last != now && present.unwrap_or_default() != it.left;
                (it.inventory, it.first.min(now), it.has_run || has_run)
            }
            (None, Some(present)) => (present, now, false),
            (None, None) => return,
        };
        if has_run || inventory != *new {
            let saved = SavedStacks {
                inventory,
                first,
                last: now,
                left: new.clone(),
                has_run,
                is_back: false,
            };
            self.stacks_baseline.insert(pos, saved);
        }
    }

    /// Notes which changes to stacks a rewind has taken back, or has brought again.
    pub(super) fn review_stacks(&mut self) {
        let mut saved = mem::take(&mut self.stacks_baseline);
        for (&pos, saved) in &mut saved {
            // Later, a hopper may have made the container what it was.
            saved.is_back = self.now() < saved.first
                || self.now() == saved.first && self.inventory(pos) == Some(&saved.inventory);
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
