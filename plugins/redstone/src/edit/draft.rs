//! What follows from an edit for the blocks around it, worked out before anything is changed.

use std::cmp::Reverse;

use bevy::platform::collections::HashMap;

use crate::{
    Block, BlockCell, BlockPos, Facing, Rules,
    block::{Firmness, Storage},
    sim::{
        circuit::{AtRest, Piece},
        falling::{can_fall, resting_place},
    },
};

/// A circuit's blocks with an edit's laid over them.
pub(super) struct Draft<'a> {
    before: &'a AtRest<'a>,
    /// At distinct positions, in the order in which those were first changed.
    pub pieces: Vec<Piece>,
    indices: HashMap<BlockPos, usize>,
    /// How many of the pieces are the edit's own.
    given: usize,
}

impl<'a> Draft<'a> {
    pub fn new(before: &'a AtRest<'a>, pieces: Vec<Piece>) -> Self {
        let mut draft = Self {
            before,
            pieces: Vec::with_capacity(pieces.len()),
            indices: HashMap::with_capacity(pieces.len()),
            given: 0,
        };
        for piece in pieces {
            draft.put(piece);
        }
        draft.given = draft.pieces.len();
        draft
    }

    /// Removes the blocks that the edit leaves without support, each after what held it.
    pub fn break_loose(&mut self) {
        let mut next = 0;
        while let Some(&Piece { pos, .. }) = self.pieces.get(next) {
            self.break_around(pos, self.before.cell(pos), &mut Vec::new());
            next += 1;
        }
    }

    /// Brings down the sand whose support has gone, and that at `placed` if it has none.
    pub fn drop_sand(&mut self, placed: impl IntoIterator<Item = BlockPos>) {
        let gaps = self
            .pieces
            .iter()
            .filter(|it| it.cell.is_replaceable() && !self.before.cell(it.pos).is_replaceable());
        let above = gaps.map(|it| it.pos.step(Facing::Up));
        let mut loose: Vec<_> = above.filter(|&pos| !self.is_given(pos)).collect();
        loose.extend(placed);
        loose.retain(|&pos| self.cell(pos).falls());
        if loose.is_empty() {
            return;
        }
        let layers = self.pieces.iter().map(|it| it.pos.y);
        let bottom = layers.fold(self.before.bottom(), i32::min);
        // The lowest falls first.
        loose.sort_unstable_by_key(|pos| Reverse(pos.y));
        while let Some(pos) = loose.pop() {
            let cell = self.cell(pos);
            let mut gone = Vec::new();
            if can_fall(cell, self.cell(pos.step(Facing::Down))) {
                self.put(Piece::air(pos));
                if let Some(to) = resting_place(pos, bottom, |pos| self.cell(pos)) {
                    self.put(Piece::new(to, cell));
                }
                gone.push((pos, cell));
            }
            while let Some((pos, old)) = gone.pop() {
                self.break_around(pos, old, &mut gone);
                loose.push(pos.step(Facing::Up));
            }
        }
    }

    /// Fits the edit's blocks and their neighbors to each other: fences join, halves of chests part,
    /// and a piston whose head has gone is retracted.
    pub fn fit_together(&mut self) {
        let has_shapes = self.before.circuit.rules() == Rules::Java;
        let may_change = |cell: BlockCell| match cell.block {
            Block::Piston { .. } => true,
            Block::Container { .. } => cell.can_reshape(),
            _ => has_shapes && cell.can_reshape(),
        };
        let mut unsettled = Vec::new();
        for piece in &self.pieces {
            unsettled.extend(may_change(piece.cell).then_some(piece.pos));
            let beside = Facing::ALL.map(|side| piece.pos.step(side)).into_iter();
            let beside = beside.filter(|pos| !self.indices.contains_key(pos));
            unsettled.extend(beside.filter(|&pos| may_change(self.before.cell(pos))));
        }
        while let Some(pos) = unsettled.pop() {
            let cell = self.cell(pos);
            let fitted = self.fitted(pos, cell);
            if fitted != cell {
                self.reshape(pos, fitted);
                let beside = Facing::ALL.map(|side| pos.step(side)).into_iter();
                unsettled.extend(beside.filter(|&pos| may_change(self.cell(pos))));
            }
        }
    }

    fn fitted(&self, pos: BlockPos, cell: BlockCell) -> BlockCell {
        let beside = |side| self.cell(pos.step(side));
        if let (Block::Piston { .. }, Some((side, head))) = (cell.block, cell.block.other_part()) {
            return cell.with_state(cell.state.with_active(beside(side).block == head));
        }
        if let Some((side, counterpart)) = cell.storage().and_then(Storage::counterpart) {
            // A single chest takes up the half that reaches for it.
            let other = beside(side).reshaped(side.opposite(), |_| cell);
            if other.storage() == Some(counterpart) {
                return cell;
            }
            return cell.reshaped(side, |_| BlockCell::default());
        }
        let sides = Facing::ALL.into_iter();
        sides.fold(cell, |cell, side| cell.reshaped(side, beside))
    }

    /// Adds to `broken` what rested on `old` at `pos`, and does not on what is there now.
    fn break_around(
        &mut self,
        pos: BlockPos,
        old: BlockCell,
        broken: &mut Vec<(BlockPos, BlockCell)>,
    ) {
        if old.block == Block::Air {
            return;
        }
        let (new, rules) = (self.cell(pos), self.before.circuit.rules());
        for side in Facing::ALL {
            let place = pos.step(side);
            if self.indices.contains_key(&place) {
                continue;
            }
            let cell = self.before.cell(place);
            let rests_on = |support| rests_on(cell, side.opposite(), support, rules);
            if rests_on(old) && !rests_on(new) {
                self.put(Piece::air(place));
                broken.push((place, cell));
            }
        }
    }

    fn is_given(&self, pos: BlockPos) -> bool {
        self.indices.get(&pos).is_some_and(|&it| it < self.given)
    }

    fn cell(&self, pos: BlockPos) -> BlockCell {
        let index = self.indices.get(&pos);
        index.map_or_else(|| self.before.cell(pos), |&it| self.pieces[it].cell)
    }

    fn put(&mut self, piece: Piece) {
        let index = *self.indices.entry(piece.pos).or_insert(self.pieces.len());
        match self.pieces.get_mut(index) {
            Some(earlier) => *earlier = piece,
            None => self.pieces.push(piece),
        }
    }

    /// Changes a block, and leaves it its items.
    fn reshape(&mut self, pos: BlockPos, cell: BlockCell) {
        match self.indices.get(&pos) {
            Some(&index) => self.pieces[index].cell = cell,
            None => self.put(Piece {
                contents: self.before.contents(pos),
                ..Piece::new(pos, cell)
            }),
        }
    }
}

/// Whether `cell` needs something on that `side`, and `support` is enough.
fn rests_on(cell: BlockCell, side: Facing, support: BlockCell, rules: Rules) -> bool {
    let other_part = cell.block.other_part().filter(|&(way, _)| way == side);
    match cell.block {
        _ if cell.needs_support(rules) == Some(side) => cell.is_held_by(support, rules),
        Block::Rail { shape, .. } if shape.ascent().map(Facing::from) == Some(side) => {
            support.holds(Facing::Up, Firmness::Rim)
        }
        Block::Door { half, .. } => {
            other_part.is_some()
                && matches!(support.block, Block::Door { half: it, .. } if it != half)
        }
        Block::PistonHead { .. } => other_part.is_some_and(|(_, piston)| piston == support.block),
        _ => false,
    }
}
