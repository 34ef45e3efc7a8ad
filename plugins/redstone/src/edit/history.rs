//! Undo and redo.

#[cfg(test)]
mod tests;

use std::{fmt, mem::discriminant, sync::Arc};

use super::{
    bulk::{BulkEdit, at_rest},
    change::BlockChange,
    count::Count,
    draft::Draft,
    movement::BlockMove,
};
use crate::{Block, BlockCell, BlockPos, Circuit, Inventory, ItemStack, sim::circuit::Piece};

/// Undo and redo. Each step takes the circuit one action back, or forward.
///
/// What a step replaces is read as it is taken and not remembered, because a piston or a hopper may
/// have put something else there since.
#[derive(Debug, Default, Clone)]
pub struct EditHistory {
    undo: Vec<Step>,
    redo: Vec<Step>,
}

/// Snapshots of the game share its lists.
#[derive(Debug, Clone)]
enum Step {
    /// As a player places blocks.
    ByHand(Arc<[BlockChange]>),
    /// All at one moment, and exactly.
    AtOnce(Arc<[Piece]>, Option<BlockMove>),
    /// Takes back these changes by hand, wherever the sand that they let fall has got to.
    Recall(Arc<[Piece]>, Arc<[BlockChange]>),
}

/// What a step of the [`EditHistory`] has done. It shows as `1,204 blocks changed`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct AppliedEdit {
    /// What it has written, which may include cells that are the same as before.
    pub changes: Arc<[BlockChange]>,
    /// What that has replaced, with the blocks that broke.
    pub reverse: Arc<[BlockChange]>,
    /// Whether the blocks arrived together, and not as a player places them.
    pub is_bulk: bool,
    /// How many cells differ.
    pub changed: usize,
    /// How many of those are outside the edit, and broke as their support went.
    pub broken: usize,
    /// Where the blocks have gone, if they were moved, turned or mirrored.
    pub moved: Option<BlockMove>,
}

impl AppliedEdit {
    /// Of `new` pieces in place of the `old` ones.
    fn of_bulk(old: &[Piece], new: &[Piece], moved: Option<BlockMove>) -> Self {
        Self {
            changes: new.iter().map(BlockChange::of).collect(),
            reverse: old.iter().map(BlockChange::of).collect(),
            is_bulk: true,
            changed: old.iter().zip(new).filter(|(old, new)| old != new).count(),
            broken: 0,
            moved,
        }
    }
}

impl fmt::Display for AppliedEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} changed", Count::blocks(self.changed))?;
        if self.broken > 0 {
            write!(
                f,
                ", with {} that had no support left",
                Count::blocks(self.broken)
            )?;
        }
        Ok(())
    }
}

impl EditHistory {
    /// Makes the changes as a player would, as one step unless there are none.
    pub fn apply(
        &mut self,
        circuit: &mut Circuit,
        changes: Vec<BlockChange>,
    ) -> Option<AppliedEdit> {
        if changes.is_empty() {
            return None;
        }
        let (back, applied) = take_by_hand(circuit, changes.into());
        self.record(back);
        Some(applied)
    }

    /// Makes a bulk edit, as one step unless it changes nothing.
    ///
    /// Its blocks arrive together, so a machine among them is not set off, and they then follow the
    /// power that reaches them. Around them, observers fire, what has lost its support breaks, and
    /// sand comes down at once.
    pub fn rewrite(&mut self, circuit: &mut Circuit, edit: BulkEdit) -> Option<AppliedEdit> {
        let before = at_rest(circuit);
        let mut draft = Draft::new(&before, edit.pieces);
        let given = draft.pieces.len();
        draft.break_loose();
        let broken = draft.pieces.len() - given;
        draft.drop_sand([]);
        draft.fit_together();

        let new = draft.pieces;
        let old = before.pieces(new.iter().map(|it| it.pos));
        if old == new {
            return None;
        }
        // A component that stays the same is written all the same, or it would see the rest arrive.
        let is_needed = |(old, new): &(Piece, Piece)| {
            old != new || !matches!(new.cell.block, Block::Air | Block::Inert(_))
        };
        let (old, new): (Vec<_>, Vec<_>) = old.into_iter().zip(new).filter(is_needed).unzip();
        circuit.rewrite(&new);
        let applied = AppliedEdit::of_bulk(&old, &new, edit.moved);
        self.record(Step::AtOnce(old.into(), edit.moved.map(BlockMove::inverse)));
        Some(AppliedEdit { broken, ..applied })
    }

    /// Setting a repeater's delay or dotting dust can be undone. A lever is simply flipped back.
    pub fn use_block(&mut self, circuit: &mut Circuit, pos: BlockPos) -> bool {
        let before = circuit.get(pos);
        let is_used = circuit.use_block(pos);
        if circuit.block(pos) != before.block {
            self.record(Step::ByHand([BlockChange::cell(pos, before)].into()));
        }
        is_used
    }

    /// Takes back the last step, if there is one.
    pub fn undo(&mut self, circuit: &mut Circuit) -> Option<AppliedEdit> {
        let (again, applied) = self.undo.pop()?.take(circuit);
        self.redo.push(again);
        Some(applied)
    }

    /// Repeats the last step that was taken back, if there is one.
    pub fn redo(&mut self, circuit: &mut Circuit) -> Option<AppliedEdit> {
        let (back, applied) = self.redo.pop()?.take(circuit);
        self.undo.push(back);
        Some(applied)
    }

    /// Whether there is a step to take back.
    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    /// Whether there is a step to repeat.
    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// About how many bytes it takes beyond what it was one action ago.
    pub fn size_of_latest(&self) -> usize {
        let size = |list: &[Step]| size_of_val(list) + list.last().map_or(0, Step::heap_size);
        size(&self.undo) + size(&self.redo)
    }

    fn record(&mut self, step: Step) {
        self.undo.push(step);
        self.redo.clear();
    }
}

impl Step {
    /// Also returns the step that takes it back.
    fn take(self, circuit: &mut Circuit) -> (Self, AppliedEdit) {
        let (pieces, moved, by_hand) = match self {
            Self::ByHand(changes) => return take_by_hand(circuit, changes),
            Self::AtOnce(pieces, moved) => (pieces, moved, None),
            Self::Recall(pieces, changes) => (pieces, None, Some(changes)),
        };
        let old = at_rest(circuit).pieces(pieces.iter().map(|it| it.pos));
        circuit.rewrite(&pieces);
        let applied = AppliedEdit::of_bulk(&old, &pieces, moved);
        let at_once = || Self::AtOnce(old.into(), moved.map(BlockMove::inverse));
        (by_hand.map_or_else(at_once, Self::ByHand), applied)
    }

    fn heap_size(&self) -> usize {
        let slots = |it: &Inventory| it.extent() * size_of::<ItemStack>();
        match self {
            Self::ByHand(changes) => {
                let stacks = changes.iter().flat_map(|it| &it.stacks);
                size_of_val(&**changes) + stacks.map(slots).sum::<usize>()
            }
            Self::AtOnce(pieces, _) | Self::Recall(pieces, _) => {
                let contents = pieces.iter().flat_map(|it| &it.contents);
                size_of_val(&**pieces) + contents.map(|it| slots(&it.inventory)).sum::<usize>()
            }
        }
    }
}

fn take_by_hand(circuit: &mut Circuit, given: Arc<[BlockChange]>) -> (Step, AppliedEdit) {
    let before = circuit.at_rest();
    let placed = given
        .iter()
        .filter_map(|it| Some(Piece::new(it.pos, it.cell?)));
    let mut draft = Draft::new(&before, placed.clone().collect());
    let own = draft.pieces.len();
    draft.break_loose();
    let broken: Vec<_> = draft.pieces[own..].iter().map(BlockChange::of).collect();
    let changes = [&given[..], &broken].concat();

    // The sand is left to fall by itself. This only finds the cells that it will change.
    let settled = draft.pieces.len();
    draft.drop_sand(placed.map(|it| it.pos));
    let drops_sand = draft.pieces.len() > settled;
    let mut places: Vec<_> = draft.pieces.iter().map(|it| it.pos).collect();
    places.extend(given.iter().map(|it| it.pos));
    places.sort_unstable();
    places.dedup();
    let old = before.pieces(places.iter().copied());

    let places_sand = changes
        .iter()
        .any(|it| it.cell.is_some_and(BlockCell::falls));
    let old_at = |pos| &old[places.partition_point(|&it| it < pos)];
    let reverse = changes.iter().map(|it| reverse(it, old_at(it.pos)));
    let applied = AppliedEdit {
        changes: given,
        reverse: reverse.collect(),
        is_bulk: false,
        changed: changes.len(),
        broken: broken.len(),
        moved: None,
    };
    let back = if drops_sand || places_sand || old.iter().any(|it| it.cell.falls()) {
        Step::Recall(old.into(), applied.changes.clone())
    } else {
        Step::ByHand(applied.reverse.clone())
    };
    for BlockChange { pos, cell, stacks } in changes {
        if let Some(cell) = cell {
            circuit.set(pos, cell);
        }
        if let Some(stacks) = stacks {
            circuit.set_inventory(pos, stacks);
        }
    }
    // Java's dust answers at once, even while the game is frozen.
    circuit.apply_edits();
    (back, applied)
}

/// What takes back a change to the cell that is `old` now.
fn reverse(change: &BlockChange, old: &Piece) -> BlockChange {
    let sort = |cell: BlockCell| cell.storage().map(|it| discriminant(&it));
    let held = BlockChange::of(old).stacks;
    let stacks = match change.cell {
        _ if change.stacks.is_some() => sort(old.cell).map(|_| held.unwrap_or_default()),
        Some(new) if sort(new) != sort(old.cell) => held,
        _ => None,
    };
    BlockChange {
        pos: change.pos,
        cell: change.cell.map(|_| old.cell),
        stacks,
    }
}
