//! Placing and breaking blocks, and the queue in which that waits for the graph.

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::Circuit;
use crate::{
    Block, BlockCell, BlockClass, BlockPos, BlockState, MAX_POWER, Rules, sim::engine::Action,
    sim::graph::Placement,
};

/// The highest note of a note block.
pub(super) const MAX_PITCH: u8 = 24;
/// The longest delay of a repeater.
pub(super) const MAX_DELAY: u8 = 4;
/// The most edits that an empty queue keeps room for.
const KEPT_ROOM: usize = 256;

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
#[derive(Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) struct Edit {
    pub placed: Option<BlockCell>,
    pub was_pushed: bool,
    /// Comes after the placement.
    pub action: Option<Action>,
}

#[derive(Debug, Default, Clone)]
pub(super) struct EditQueue {
    pub waiting: HashMap<BlockPos, Edit>,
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
    /// It can be read back at once. The graph takes it in with the next tick, together with all
    /// other edits. A delay, pitch or level that is out of range is clamped.
    pub fn set(&mut self, pos: BlockPos, cell: impl Into<BlockCell>) {
        let cell = cell.into().within_range();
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
        self.is_disturbed = true;
        for (pos, cell) in cells {
            if cell.block == Block::Air {
                continue;
            }
            self.note_baseline(pos);
            if !self.edits.is_empty() {
                self.edits.waiting.remove(&pos);
            }
            self.pistons.notice_edit(pos);
            self.graph.paste(pos, cell.within_range());
        }
    }

    /// Does now what the next tick would begin with: wires what was pasted and, under
    /// [`Rules::Java`], lets the circuit react to edits.
    ///
    /// Call it to finish loading, on whichever thread does the loading.
    #[inline]
    pub fn apply_edits(&mut self) {
        if self.graph.has_unwired_paste() {
            self.graph.wire_pasted();
        }
        if self.rules() == Rules::Java && !self.edits.is_empty() {
            self.apply_queue();
        }
    }

    pub(super) fn queue_placement(&mut self, pos: BlockPos, cell: BlockCell, was_pushed: bool) {
        if cell.block == Block::Air && self.block(pos) == Block::Air {
            return;
        }
        self.note_baseline(pos);
        self.is_disturbed = true;
        self.graph.mark_changed_around(pos);
        self.pistons.notice_edit(pos);
        for block in [self.block(pos), cell.block] {
            match block {
                Block::Piston { .. } => self.pistons.stir(pos),
                Block::PistonHead { facing, .. } => self.pistons.stir(pos.step(facing.opposite())),
                _ => {}
            }
        }
        if cell.block == Block::Air && self.graph.cell(pos).block == Block::Air {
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

    pub(super) fn apply_queue(&mut self) {
        if self.edits.is_empty() {
            return;
        }
        self.edits.last_applied = self.pending_counts();
        let mut edits = Vec::from_iter(self.edits.waiting.drain());
        // Going through a map costs as much as it has room for.
        self.edits.waiting.shrink_to(KEPT_ROOM);
        edits.sort_unstable_by_key(|&(pos, _)| pos);
        let placements = Vec::from_iter(edits.iter().filter_map(|&(pos, edit)| {
            Some(Placement {
                pos,
                cell: edit.placed?,
                was_pushed: edit.was_pushed,
            })
        }));
        if !placements.is_empty() {
            self.graph.place(&placements);
        }
        for (pos, edit) in edits {
            if let Some(action) = edit.action {
                // It was seen while it waited, and may be undone before it is next seen.
                self.graph.mark_changed(pos);
                self.graph.act(pos, action);
            }
        }
    }

    pub(super) fn pending_counts(&self) -> EditCounts {
        let mut counts = EditCounts::default();
        for (&pos, edit) in &self.edits.waiting {
            if let Some(cell) = edit.placed {
                counts.additions += usize::from(cell.block != Block::Air);
                counts.removals += usize::from(self.graph.cell(pos).block != Block::Air);
            }
            counts.updates += usize::from(edit.action.is_some());
        }
        counts
    }
}

impl BlockCell {
    /// The nearest cell that can exist.
    pub(crate) fn within_range(mut self) -> Self {
        match &mut self.block {
            Block::Air => return Self::default(),
            Block::Container { level, .. } => *level = MAX_POWER.min(*level),
            Block::Repeater { delay, .. } => *delay = (*delay).clamp(1, MAX_DELAY),
            Block::NoteBlock { pitch } => *pitch = MAX_PITCH.min(*pitch),
            _ => {}
        }
        let given = BlockState::powered(self.state.power);
        let state = match self.block {
            Block::RedstoneBlock => BlockState::ON,
            Block::Torch { .. }
            | Block::Repeater { .. }
            | Block::Observer { .. }
            | Block::Lever { .. }
            | Block::Button { .. } => match given.active || self.state.active {
                true => BlockState::ON,
                false => BlockState::OFF,
            },
            Block::Sink | Block::NoteBlock { .. } => given,
            // Whether it is extended is told by its head.
            Block::Piston { .. } => given.with_active(false),
            block => match block.class() {
                None | Some(BlockClass::Conductor) => BlockState::OFF,
                Some(BlockClass::Consumer) => given.with_active(self.state.active),
                Some(_) => given,
            },
        };
        self.with_state(state)
    }
}
