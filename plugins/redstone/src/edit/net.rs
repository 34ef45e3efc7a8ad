//! What some edits come to, and making that in the same circuit at another time.
//!
//! An edit is carried only if it commutes with what the machine does in between: all that it
//! replaced must be there to replace. It then adds and takes the very blocks and items that it did
//! the first time, so none can be lost or doubled.

use std::{collections::BTreeMap, mem::discriminant, sync::Arc};

use bevy::platform::collections::HashSet;

use super::{
    bulk::at_rest,
    draft::Draft,
    history::{AppliedEdit, Sequel},
};
use crate::{
    Block, BlockBox, BlockCell, BlockPos, BlockState, Circuit, CircuitCheckpoint, EditHistory,
    Facing, Inventory,
    item::Contents,
    sim::{
        circuit::{AtRest, Piece},
        falling::can_fall,
    },
};

/// For how many game ticks carried edits are tried, to see whether they set anything off.
const TRIAL_TICKS: u64 = 20;

/// Some edits in a row, as one.
#[derive(Default, Clone)]
pub(crate) struct NetEdit {
    /// The cells that they change, and those that they knew of in the `emptied` boxes.
    cells: BTreeMap<BlockPos, Outcome>,
    /// No block in these boxes escaped them.
    emptied: HashSet<BlockBox>,
    /// The machine has had a hand in them, so they hold only where they were made.
    is_tangled: bool,
}

/// Why a [`NetEdit`] cannot be carried: the cells at fault, as far as they are known.
pub(crate) struct Clash(pub Vec<BlockPos>);

/// One cell before the first edit and after the last.
#[derive(Clone)]
struct Outcome {
    old: Held,
    new: Held,
    /// The new block has its signal from another that was moved, so the signals must agree too.
    is_moved: bool,
    is_bulk: bool,
    had_support: bool,
}

#[derive(Clone)]
struct Held {
    cell: BlockCell,
    contents: Option<Arc<Contents>>,
}

impl NetEdit {
    /// Of an edit that has just been made in `circuit`.
    pub fn of(applied: &AppliedEdit, circuit: &Circuit) -> Self {
        let (swap, blocks) = (&applied.swap, at_rest(circuit));
        let outcome = |(old, new): (&Piece, &Piece)| {
            let outcome = Outcome {
                old: Held::of(old),
                new: Held::of(new),
                is_moved: applied.moved.is_some(),
                is_bulk: applied.is_bulk,
                had_support: has_support(&blocks, new.pos, new.cell),
            };
            (new.pos, outcome)
        };
        let left = swap.emptied.iter().flat_map(|&it| blocks.places_in(it));
        let left = blocks.pieces(left.collect::<HashSet<_>>());
        let mut cells: BTreeMap<_, _> = left.iter().zip(&left).map(outcome).collect();
        cells.append(&mut swap.old.iter().zip(&*swap.new).map(outcome).collect());
        Self {
            cells,
            emptied: swap.emptied.iter().copied().collect(),
            is_tangled: swap.sequel == Sequel::Unfinished,
        }
    }

    /// Takes in the edits that came next.
    pub fn extend(&mut self, later: &Self) {
        self.is_tangled |= later.is_tangled;
        self.emptied.extend(&later.emptied);
        for (&pos, next) in &later.cells {
            let sum = match self.cells.get(&pos).filter(|it| it.is_change()) {
                Some(_) if !next.is_change() => continue,
                Some(sum) => {
                    self.is_tangled |= !next.fits(&sum.new);
                    Outcome {
                        old: sum.old.clone(),
                        is_moved: sum.is_moved || next.is_moved,
                        is_bulk: sum.is_bulk || next.is_bulk,
                        ..next.clone()
                    }
                }
                None => next.clone(),
            };
            // The block that is put back may be one that a piston has brought, and is no edit.
            if sum.is_change() || self.emptied.iter().any(|it| it.contains(pos)) {
                self.cells.insert(pos, sum);
            } else {
                self.cells.remove(&pos);
            }
        }
    }

    pub fn is_tangled(&self) -> bool {
        self.is_tangled
    }

    pub fn touches(&self, pos: BlockPos) -> bool {
        self.cells.contains_key(&pos) || self.emptied.iter().any(|it| it.contains(pos))
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        self.cells.len() * size_of::<(BlockPos, Outcome)>()
            + self.emptied.len() * size_of::<BlockBox>()
    }

    /// Makes the edits, all at one moment and unseen by observers, if they come to anything. After a
    /// clash, the circuit has to be rewound.
    pub fn carry_into(&self, circuit: &mut Circuit) -> Result<Option<AppliedEdit>, Clash> {
        let changes: Vec<_> = self.cells.iter().filter(|it| it.1.is_change()).collect();
        if changes.is_empty() {
            return Ok(None);
        }
        let blocks = at_rest(circuit);
        let found = blocks.pieces(changes.iter().map(|it| *it.0));
        let pairs = found.iter().zip(changes.iter().map(|it| it.1));
        let is_unlike = |(it, sum): &(&Piece, &Outcome)| {
            !sum.fits(&Held::of(it)) || circuit.block(it.pos) == Block::Moving
        };
        let unlike = pairs.clone().filter(is_unlike);
        let boxed = self.emptied.iter().flat_map(|&it| blocks.places_in(it));
        let strays = boxed.filter(|pos| !self.cells.contains_key(pos));
        Clash::among(unlike.map(|(it, _)| it.pos).chain(strays))?;

        let pieces = pairs.map(|(it, sum)| sum.in_place_of(it));
        let mut draft = Draft::new(&blocks, pieces.collect());
        draft.break_loose();
        draft.drop_sand([]);
        let loosened = draft.pieces[found.len()..].iter();
        Clash::among(loosened.flat_map(|it| Facing::ALL.map(|side| it.pos.step(side))))?;
        draft.fit_together();
        let mut new = draft.pieces;
        // What is written with the rest does not see them arrive.
        new.extend(blocks.pieces(watchers(&blocks, &new)));
        let old = blocks.pieces(new.iter().map(|it| it.pos));

        let was_settled = circuit.is_settled();
        circuit.rewrite(&new);
        let blocks = at_rest(circuit);
        let held = changes.iter().filter(|it| it.1.had_support);
        let floating = held.filter(|it| !has_support(&blocks, *it.0, it.1.new.cell));
        Clash::among(floating.map(|it| *it.0))?;
        try_out(circuit, &new, was_settled)?;
        Ok(Some(AppliedEdit::of_bulk(old.into(), new.into(), None)))
    }
}

impl EditHistory {
    /// For when the circuit has been reset from what it was `before`. If any block or item differs,
    /// that becomes a step, and this returns `true`.
    pub(crate) fn note_reset(&mut self, circuit: &mut Circuit, before: &CircuitCheckpoint) -> bool {
        let after = circuit.checkpoint();
        let mut places = HashSet::new();
        places.extend(at_rest(circuit).restless_places());
        circuit.rewind_with(before, |pos| _ = places.insert(pos));
        places.extend(at_rest(circuit).restless_places());
        // A piston is the same block when its head has come or gone.
        let beside = places
            .iter()
            .flat_map(|it| Facing::ALL.map(|side| it.step(side)));
        let pistons = beside.filter(|&pos| matches!(circuit.block(pos), Block::Piston { .. }));
        let mut places: Vec<_> = pistons.chain(places.iter().copied()).collect();
        places.sort_unstable();
        places.dedup();
        let old = at_rest(circuit).pieces(places.iter().copied());
        circuit.rewind(&after);
        let new = at_rest(circuit).pieces(places);

        let differs = |(old, new): &(Piece, Piece)| {
            let is_piston = matches!(old.cell.block, Block::Piston { .. });
            !Held::of(old).is_same(&Held::of(new))
                || is_piston && old.cell.state.active != new.cell.state.active
        };
        let lost = old.into_iter().zip(new).filter(differs);
        let lost: Arc<[_]> = lost.map(|(old, _)| old).collect();
        let is_step = !lost.is_empty();
        if is_step {
            self.record_reset(lost);
        }
        is_step
    }
}

impl Clash {
    fn among(cells: impl Iterator<Item = BlockPos>) -> Result<(), Self> {
        let cells: Vec<_> = cells.collect();
        if cells.is_empty() {
            return Ok(());
        }
        Err(Self(cells))
    }
}

impl Outcome {
    fn is_change(&self) -> bool {
        !self.old.is_same(&self.new) || self.is_moved && self.old.cell.state != self.new.cell.state
    }

    /// Whether `found` is what the edits replaced. A fence may have joined others.
    fn fits(&self, found: &Held) -> bool {
        let mut old = self.old.clone();
        if old.cell.can_reshape() && found.cell.can_reshape() {
            old.cell.traits = found.cell.traits;
        }
        old.is_same(found) && (!self.is_moved || old.cell.state == found.cell.state)
    }

    fn in_place_of(&self, found: &Piece) -> Piece {
        let Held { mut cell, contents } = self.new.clone();
        // Or a new setting would send a pulse from another time through the circuit.
        if !self.is_bulk && discriminant(&cell.block) == discriminant(&found.cell.block) {
            cell.state = found.cell.state;
        }
        Piece {
            contents,
            ..Piece::new(found.pos, cell)
        }
    }
}

impl Held {
    fn of(piece: &Piece) -> Self {
        let (cell, contents) = (piece.cell, piece.contents.clone());
        Self { cell, contents }
    }

    /// Whether it is the same block with the same items, whatever its signal.
    fn is_same(&self, other: &Self) -> bool {
        let has_stacks = self.contents.is_some() || other.contents.is_some();
        let built = |mut cell: BlockCell| {
            if has_stacks && let Block::Container { level, .. } = &mut cell.block {
                *level = 0;
            }
            cell.with_crafting(false).with_state(BlockState::OFF)
        };
        built(self.cell) == built(other.cell) && self.stacks() == other.stacks()
    }

    fn stacks(&self) -> &Inventory {
        let contents = self.contents.as_ref();
        contents.map_or(Inventory::empty(), |it| &it.inventory)
    }
}

fn has_support(blocks: &AtRest, pos: BlockPos, cell: BlockCell) -> bool {
    let (rules, beside) = (blocks.circuit.rules(), |side| blocks.cell(pos.step(side)));
    match cell.needs_support(rules) {
        Some(side) => cell.is_held_by(beside(side), rules),
        None => !(cell.falls() && can_fall(cell, beside(Facing::Down))),
    }
}

/// The other observers that watch one of the pieces.
fn watchers(blocks: &AtRest, pieces: &[Piece]) -> Vec<BlockPos> {
    let places: HashSet<_> = pieces.iter().map(|it| it.pos).collect();
    let beside = |it: &Piece| Facing::ALL.map(|side| (it.pos.step(side), side.opposite()));
    let watching = pieces.iter().flat_map(beside).filter(|&(pos, watches)| {
        !places.contains(&pos) && blocks.cell(pos).block == Block::Observer { watches }
    });
    watching.map(|(pos, _)| pos).collect()
}

/// Blocks that were placed one by one may have come to rest in a way that they do not all at once.
/// So none of the `new` ones may fire as they do, nor any piston in a circuit that was settled.
fn try_out(circuit: &mut Circuit, new: &[Piece], was_settled: bool) -> Result<(), Clash> {
    let mut idle = Vec::new();
    for &Piece { pos, cell, .. } in new.iter().filter(|it| !it.cell.state.active) {
        match cell.block {
            Block::Observer { watches } => idle.push([pos, pos.step(watches)]),
            Block::Piston { .. }
            | Block::Dropper { .. }
            | Block::Dispenser { .. }
            | Block::Crafter { .. } => idle.push([pos; 2]),
            _ => {}
        }
    }
    if idle.is_empty() && !was_settled {
        return Ok(());
    }
    let start = circuit.checkpoint();
    for _ in 0..TRIAL_TICKS {
        circuit.tick();
        let fired = idle.iter().filter(|it| circuit.get(it[0]).state.active);
        let moved = circuit.moving_blocks().filter(|_| was_settled);
        Clash::among(fired.flatten().copied().chain(moved.map(|it| it.from)))?;
        if circuit.is_settled() {
            break;
        }
    }
    circuit.rewind(&start);
    Ok(())
}
