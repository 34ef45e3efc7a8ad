//! Whether a circuit's blocks are still those that were saved, whoever may have changed them.

use std::collections::BTreeMap;

use super::Circuit;
#[cfg(feature = "view")]
use crate::block::{Behavior, BlockState};
use crate::block::{BlockCell, BlockPos};

/// What was in each cell that has been touched since the circuit was saved.
pub(super) type Baseline = BTreeMap<BlockPos, BlockCell>;

impl Circuit {
    /// Takes the blocks as they are now to be the saved ones.
    #[cfg(feature = "view")]
    pub(crate) fn mark_saved(&mut self) {
        self.baseline = Some(Baseline::new());
    }

    /// Whether a block has been placed, broken, moved or set by hand since [`Self::mark_saved`], or
    /// else since this was first asked, and not put back. Signals do not count.
    #[cfg(feature = "view")]
    pub(crate) fn differs_from_saved(&mut self) -> bool {
        let mut baseline = self.baseline.take().unwrap_or_default();
        while let Some(first) = baseline.first_entry()
            && as_built(*first.get()) == as_built(self.cell(*first.key()))
        {
            first.remove();
        }
        !self.baseline.insert(baseline).is_empty()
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
fn as_built(cell: BlockCell) -> BlockCell {
    cell.with_state(match cell.block.behavior() {
        Behavior::Lever | Behavior::Source => cell.state,
        Behavior::Openable => BlockState::OFF.with_active(cell.state.active),
        _ => BlockState::OFF,
    })
}
