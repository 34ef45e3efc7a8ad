//! Placing and breaking blocks, and the queue in which that waits for the graph.

use bevy::{platform::collections::HashMap, reflect::Reflect};
use serde::{Deserialize, Serialize};

use super::Circuit;
use crate::{
    block::{Block, BlockCell, BlockPos},
    item::Inventory,
    sim::{action::Action, edition::EditTiming, graph::Placement, kept::Kept},
};

/// The most edits that an empty queue keeps room for.
const KEPT_CAPACITY: usize = 256;

/// The lengths of the three queues in which edits wait.
#[derive(Reflect, Debug, Default, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct EditCounts {
    /// Blocks to put into the graph.
    pub additions: usize,
    /// Blocks to take out of it, replaced ones included.
    pub removals: usize,
    /// Blocks that stay but have been used: a lever pulled, a repeater clicked.
    pub updates: usize,
}

/// What is still to be done to one cell. A later edit there cancels what it undoes.
#[derive(Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Edit {
    pub placed: Option<BlockCell>,
    pub was_pushed: bool,
    /// Comes after the placement.
    pub action: Option<Action>,
}

#[derive(Debug, Default, Clone)]
pub(super) struct EditQueue {
    pub waiting: Kept<HashMap<BlockPos, Edit>>,
    pub last_applied: EditCounts,
}

impl EditQueue {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    #[inline]
    pub fn get(&self, pos: BlockPos) -> Option<&Edit> {
        self.waiting.get(&pos)
    }
}

impl Circuit {
    /// Puts a block in place of what is there, as a player would: observers see it.
    ///
    /// It can be read back at once. The circuit takes it in with the next tick, together with all
    /// other edits. A block with no support floats, until it has had one. A delay, pitch or level that is out of range is clamped.
    pub fn set(&mut self, pos: BlockPos, cell: impl Into<BlockCell>) {
        let cell = cell.into().within_range();
        if self.stored(pos).storage().is_some() {
            // Or a container that is broken and placed again in one tick would keep its items.
            if self.edits.get(pos).is_some() {
                self.apply_edits();
            }
            if cell.storage().is_none() {
                self.record_stacks(pos, Inventory::empty());
            }
        }
        // A head cannot stay without its piston.
        if let old @ Block::Piston { facing, .. } = self.block(pos)
            && old != cell.block
            && self.is_extended(pos, facing)
        {
            self.queue_placement(pos.step(facing), BlockCell::default(), false);
        }
        self.queue_placement(pos, cell, false);
    }

    /// Breaks the block at `pos`, if there is one.
    pub fn remove(&mut self, pos: BlockPos) {
        self.set(pos, Block::Air);
    }

    /// Loads blocks in bulk, in the states that they were saved in.
    ///
    /// Air erases nothing, and observers and note blocks stay quiet. All sources within two chunks
    /// are searched again, so for a few blocks [`set`](Self::set) is faster.
    pub fn paste(&mut self, cells: impl IntoIterator<Item = (BlockPos, BlockCell)>) {
        self.was_edited = true;
        let has_blocks = self.graph.grid().len() > 0;
        for (pos, cell) in cells {
            if cell.block != Block::Air {
                self.paste_cell(pos, cell, has_blocks);
            }
        }
    }

    #[inline]
    pub(super) fn paste_cell(&mut self, pos: BlockPos, cell: BlockCell, has_blocks: bool) {
        self.record_baseline(pos);
        if !self.edits.is_empty() {
            self.edits.waiting.remove(&pos);
        }
        let cell = cell.within_range();
        if self.has_plain_engine() {
            self.engine().paste(pos, cell);
        } else {
            self.note_paste(pos, cell, has_blocks);
            self.graph.paste(pos, cell);
        }
    }

    /// Does now what the next tick would begin with: wires what was pasted and, under
    /// [`Rules::Java`](crate::Rules::Java), lets the circuit react to edits.
    ///
    /// Call it to finish loading, on whichever thread does the loading.
    #[inline]
    pub fn apply_edits(&mut self) {
        self.wire_pasted();
        if self.edit_timing() == EditTiming::AtOnce && !self.edits.is_empty() {
            self.apply_queue(0);
        }
    }

    #[inline]
    pub(super) fn has_unwired_paste(&self) -> bool {
        self.graph.has_unwired_paste() || self.world.has_unwired_paste()
    }

    #[inline]
    pub(crate) fn wire_pasted(&mut self) {
        if !self.has_unwired_paste() {
            return;
        }
        if self.has_plain_engine() {
            self.engine().wire_pasted();
        } else {
            self.graph.wire_pasted();
        }
    }

    pub(super) fn queue_placement(&mut self, pos: BlockPos, cell: BlockCell, was_pushed: bool) {
        if cell.block == Block::Air && self.block(pos) == Block::Air {
            return;
        }
        self.record_baseline(pos);
        self.was_edited = true;
        self.graph.changed_chunks.mark_around(pos);
        if !self.has_plain_engine() {
            self.note_placement(pos, cell);
        }
        if cell.block == Block::Air && self.stored(pos).block == Block::Air {
            self.edits.waiting.remove(&pos);
            return;
        }
        let edit = Edit {
            placed: Some(cell),
            was_pushed,
            action: None,
        };
        self.edits.waiting.insert(pos, edit);
    }

    /// Carries out the edits, which were made `lag` game ticks ago.
    pub(super) fn apply_queue(&mut self, lag: u64) {
        if self.edits.is_empty() {
            return;
        }
        self.edits.last_applied = self.pending_counts();
        let mut edits: Vec<_> = self.edits.waiting.drain().collect();
        // Going through a map costs as much as it has room for.
        self.edits.waiting.shrink_to(KEPT_CAPACITY);
        edits.sort_unstable_by_key(|&(pos, _)| pos);
        let placements: Vec<_> = edits
            .iter()
            .filter_map(|&(pos, edit)| {
                Some(Placement {
                    pos,
                    cell: edit.placed?,
                    was_pushed: edit.was_pushed,
                })
            })
            .collect();
        if self.has_plain_engine() {
            let cells: Vec<_> = placements.iter().map(|it| (it.pos, it.cell)).collect();
            return self.engine().place(&cells);
        }
        if !placements.is_empty() {
            self.graph.place(&placements, lag);
        }
        for (pos, edit) in edits {
            if let Some(action) = edit.action {
                // It was seen while it waited, and may be undone before it is next seen.
                self.graph.changed_chunks.mark(pos);
                self.graph.act(pos, action);
            }
        }
    }

    pub(super) fn pending_counts(&self) -> EditCounts {
        let mut counts = EditCounts::default();
        for (&pos, edit) in self.edits.waiting.iter() {
            if let Some(cell) = edit.placed {
                counts.additions += usize::from(cell.block != Block::Air);
                counts.removals += usize::from(self.stored(pos).block != Block::Air);
            }
            counts.updates += usize::from(edit.action.is_some());
        }
        counts
    }
}
