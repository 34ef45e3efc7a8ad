//! Makes the user's edits again, in the same circuit at another time.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    AppliedEdit, Block, BlockCell, BlockChange, BlockPos, BulkEdit, Circuit, EditHistory, Inventory,
};

/// One step of the undo history, or the undoing of one.
#[derive(Clone)]
pub(in crate::editor) struct Edit {
    pub changes: Arc<[BlockChange]>,
    /// What takes them back. It also has the blocks that broke for want of support.
    pub reverse: Arc<[BlockChange]>,
    pub is_bulk: bool,
}

/// What some edits have come to in one cell, before the first and after the last.
#[derive(Default)]
struct Outcome<'a> {
    cells: Option<(BlockCell, BlockCell)>,
    old_stacks: Option<&'a Inventory>,
    new_stacks: Option<&'a Inventory>,
}

impl Edit {
    pub fn of(applied: &AppliedEdit) -> Self {
        Self {
            changes: applied.changes.clone(),
            reverse: applied.reverse.clone(),
            is_bulk: applied.is_bulk,
        }
    }

    /// Makes what `edits` come to, as one edit, if they come to anything.
    ///
    /// A cell that they leave as they found it is left alone. A piston may have brought the block
    /// that was broken and put back there, and that block must not be doubled.
    pub fn redo_all<'a>(
        edits: impl IntoIterator<Item = &'a Self>,
        circuit: &mut Circuit,
    ) -> Option<Self> {
        let mut outcomes = BTreeMap::<BlockPos, Outcome>::new();
        let mut is_bulk = false;
        for edit in edits {
            is_bulk |= edit.is_bulk;
            for old in &*edit.reverse {
                outcomes.entry(old.pos).or_default().take_away(old);
            }
            for new in &*edit.changes {
                outcomes.entry(new.pos).or_default().put(new);
            }
        }
        let changes = outcomes.iter().map(|(&pos, it)| it.change(pos, circuit));
        let changes: Vec<_> = changes.flatten().collect();
        let mut history = EditHistory::default();
        // By hand, a machine that was pasted would be set off.
        let applied = if is_bulk {
            let edit = BulkEdit::from_changes(circuit, &changes);
            history.rewrite(circuit, edit)
        } else {
            history.apply(circuit, changes)
        };
        applied.as_ref().map(Self::of)
    }
}

impl<'a> Outcome<'a> {
    fn take_away(&mut self, old: &'a BlockChange) {
        if self.new_stacks.is_none() {
            self.old_stacks = self.old_stacks.or(old.stacks.as_ref());
        }
        if let Some(cell) = old.cell {
            self.cells.get_or_insert((cell, cell)).1 = BlockCell::default();
            if old.stacks.is_some() {
                self.new_stacks = Some(Inventory::empty());
            }
        }
    }

    fn put(&mut self, new: &'a BlockChange) {
        if let Some(cell) = new.cell {
            self.cells.get_or_insert_default().1 = cell;
        }
        self.new_stacks = new.stacks.as_ref().or(self.new_stacks);
    }

    fn change(&self, pos: BlockPos, circuit: &Circuit) -> Option<BlockChange> {
        let present = circuit.get(pos);
        let cells = self.cells.filter(|&(old, new)| !is_same_block(old, new));
        let cell = cells.map(|(_, new)| new);
        let cell = cell.filter(|&new| !is_same_block(present, new));
        let cell = cell.map(|new| match (present.block, new.block) {
            // Or a new setting would send a pulse from another time through the circuit.
            (Block::Repeater { .. }, Block::Repeater { .. })
            | (Block::Comparator { .. }, Block::Comparator { .. })
            | (Block::NoteBlock { .. }, Block::NoteBlock { .. }) => new.with_state(present.state),
            _ => new,
        });
        let is_wanted = cell.is_some() || self.new_stacks != self.old_stacks;
        let has_room = cell.unwrap_or(present).storage().is_some();
        let stacks = self.new_stacks.filter(|_| is_wanted && has_room).cloned();
        (cell.is_some() || stacks.is_some()).then_some(BlockChange { pos, cell, stacks })
    }
}

fn is_same_block(one: BlockCell, other: BlockCell) -> bool {
    one.with_state(other.state) == other
}
