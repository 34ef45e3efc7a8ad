//! Undo and redo.

#[cfg(test)]
mod tests;

use std::{
    fmt,
    mem::{Discriminant, discriminant},
    sync::Arc,
};

use super::{
    bulk::{BulkEdit, at_rest},
    change::BlockChange,
    count::Count,
    draft::Draft,
    movement::BlockMove,
};
use crate::{
    Block, BlockBox, BlockCell, BlockPos, Circuit, Inventory, ItemStack, block::Storage,
    sim::circuit::Piece,
};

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
    /// Takes back a reset, or makes it again.
    #[cfg(feature = "view")]
    Reset(Arc<[Piece]>),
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
    pub(crate) swap: Swap,
}

/// Exactly what an edit has taken out of a circuit and put into it.
#[derive(Debug, Clone)]
#[cfg_attr(
    not(feature = "view"),
    expect(dead_code, reason = "only the editor reads it")
)]
pub(crate) struct Swap {
    /// At the same positions as the `new` ones.
    pub old: Arc<[Piece]>,
    pub new: Arc<[Piece]>,
    pub emptied: Vec<BlockBox>,
    pub sequel: Sequel,
}

/// What else there is to a [`Swap`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sequel {
    None,
    /// The circuit has the rest to do: sand falls, rails bend, or a piston is disturbed.
    Unfinished,
    /// It only puts back what the machine had done, or undoes that again.
    #[cfg(feature = "view")]
    OfReset,
}

impl AppliedEdit {
    /// Of `new` pieces in place of the `old` ones.
    pub(crate) fn of_bulk(old: Arc<[Piece]>, new: Arc<[Piece]>, moved: Option<BlockMove>) -> Self {
        Self {
            changes: new.iter().map(BlockChange::of).collect(),
            reverse: old.iter().map(BlockChange::of).collect(),
            is_bulk: true,
            changed: old
                .iter()
                .zip(&*new)
                .filter(|(old, new)| old != new)
                .count(),
            broken: 0,
            moved,
            swap: Swap {
                old,
                new,
                emptied: Vec::new(),
                sequel: Sequel::None,
            },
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
        let old: Arc<[_]> = old.into();
        let mut applied = AppliedEdit::of_bulk(old.clone(), new.into(), edit.moved);
        applied.swap.emptied = edit.emptied;
        self.record(Step::AtOnce(old, edit.moved.map(BlockMove::inverse)));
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

    /// A reset is no new work, so what can be redone stays.
    #[cfg(feature = "view")]
    pub(super) fn record_reset(&mut self, before: Arc<[Piece]>) {
        self.undo.push(Step::Reset(before));
    }

    fn record(&mut self, step: Step) {
        self.undo.push(step);
        self.redo.clear();
    }
}

impl Step {
    /// Also returns the step that takes it back.
    fn take(self, circuit: &mut Circuit) -> (Self, AppliedEdit) {
        let mut at_once = |pieces: Arc<[Piece]>, moved| {
            let old: Arc<[_]> = at_rest(circuit)
                .pieces(pieces.iter().map(|it| it.pos))
                .into();
            circuit.rewrite(&pieces);
            (old.clone(), AppliedEdit::of_bulk(old, pieces, moved))
        };
        match self {
            Self::ByHand(changes) => take_by_hand(circuit, changes),
            Self::AtOnce(pieces, moved) => {
                let (old, applied) = at_once(pieces, moved);
                (Self::AtOnce(old, moved.map(BlockMove::inverse)), applied)
            }
            Self::Recall(pieces, changes) => (Self::ByHand(changes), at_once(pieces, None).1),
            #[cfg(feature = "view")]
            Self::Reset(pieces) => {
                let (old, mut applied) = at_once(pieces, None);
                applied.swap.sequel = Sequel::OfReset;
                (Self::Reset(old), applied)
            }
        }
    }

    fn heap_size(&self) -> usize {
        let slots = |it: &Inventory| it.extent() * size_of::<ItemStack>();
        let size = |pieces: &[Piece]| {
            let contents = pieces.iter().flat_map(|it| &it.contents);
            size_of_val(pieces) + contents.map(|it| slots(&it.inventory)).sum::<usize>()
        };
        match self {
            Self::ByHand(changes) => {
                let stacks = changes.iter().flat_map(|it| &it.stacks);
                size_of_val(&**changes) + stacks.map(slots).sum::<usize>()
            }
            Self::AtOnce(pieces, _) | Self::Recall(pieces, _) => size(pieces),
            #[cfg(feature = "view")]
            Self::Reset(pieces) => size(pieces),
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
    let old: Arc<[_]> = before.pieces(places.iter().copied()).into();

    let places_sand = changes
        .iter()
        .any(|it| it.cell.is_some_and(BlockCell::falls));
    let old_at = |pos| &old[places.partition_point(|&it| it < pos)];
    let reverse = changes.iter().map(|it| reverse(it, old_at(it.pos)));
    let mut new = old.to_vec();
    for change in &changes {
        make(
            change,
            &mut new[places.partition_point(|&it| it < change.pos)],
        );
    }
    let is_unfinished = |it: &Piece| {
        matches!(it.cell.block, Block::Rail { .. })
            || matches!(
                circuit.block(it.pos),
                Block::Moving | Block::PistonHead { .. }
            )
    };
    let sequel = if drops_sand || new.iter().any(is_unfinished) {
        Sequel::Unfinished
    } else {
        Sequel::None
    };
    let applied = AppliedEdit {
        changes: given,
        reverse: reverse.collect(),
        is_bulk: false,
        changed: changes.len(),
        broken: broken.len(),
        moved: None,
        swap: Swap {
            old: old.clone(),
            new: new.into(),
            emptied: Vec::new(),
            sequel,
        },
    };
    let back = if drops_sand || places_sand || old.iter().any(|it| it.cell.falls()) {
        Step::Recall(old, applied.changes.clone())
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

/// A container keeps its items when one of the same sort is put in its place.
fn sort(cell: BlockCell) -> Option<Discriminant<Storage>> {
    cell.storage().map(|it| discriminant(&it))
}

/// Does to a piece what the change does to its cell.
fn make(change: &BlockChange, piece: &mut Piece) {
    if let Some(cell) = change.cell {
        piece.contents.take_if(|_| sort(cell) != sort(piece.cell));
        piece.cell = cell.within_range();
    }
    if let (Some(stacks), Some(_)) = (&change.stacks, piece.cell.storage()) {
        Arc::make_mut(piece.contents.get_or_insert_default()).inventory = stacks.clone();
    }
}

/// What takes back a change to the cell that is `old` now.
fn reverse(change: &BlockChange, old: &Piece) -> BlockChange {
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
