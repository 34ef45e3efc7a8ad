//! The edits that are made to a whole box.

use std::sync::Arc;

use bevy::{
    math::{IVec3, U64Vec3},
    platform::collections::{HashMap, HashSet},
};

use super::{
    change::BlockChange,
    clipboard::{Clipboard, PasteAir, whole_pieces},
    error::{EditError, MAX_BLOCKS},
    movement::{BlockMove, length},
    pattern::{BlockFilter, BlockPattern},
};
use crate::{
    Block, BlockBox, BlockCatalog, BlockCell, BlockPos, Circuit, Facing,
    files::format::limits,
    sim::{
        circuit::{AtRest, Piece},
        cost::Cost,
    },
};

/// An edit of many cells that has been worked out, for [`EditHistory::rewrite`](crate::EditHistory::rewrite)
/// to make. Its cost follows the blocks that it touches, and not the size of its box.
///
/// ```
/// # use bevy_tickwork_redstone::{prelude::*, BlockBox, BulkEdit, EditHistory, PasteAir};
/// let (mut circuit, mut history) = (Circuit::default(), EditHistory::default());
/// let lamp = BlockPos::new(0, 0, 0);
/// circuit.set(lamp, Block::Lamp);
///
/// let row = BulkEdit::stack(&circuit, BlockBox::from(lamp), Facing::East, 7, PasteAir::Erases)?;
/// assert_eq!(history.rewrite(&mut circuit, row).unwrap().to_string(), "7 blocks changed");
/// history.undo(&mut circuit);
/// assert_eq!(circuit.len(), 1);
/// # Ok::<(), bevy_tickwork_redstone::EditError>(())
/// ```
#[derive(Debug, Clone)]
pub struct BulkEdit {
    /// Of two at one position, the later counts.
    pub(super) pieces: Vec<Piece>,
    pub(super) moved: Option<BlockMove>,
    /// The boxes in which it takes away whatever there is.
    pub(super) emptied: Vec<BlockBox>,
}

impl BulkEdit {
    /// The most blocks that a fill or a stack may place.
    pub const MAX_BLOCKS: usize = MAX_BLOCKS;

    /// Puts one block in every cell of the box.
    pub fn fill(circuit: &Circuit, region: BlockBox, cell: BlockCell) -> Result<Self, EditError> {
        if cell.block == Block::Air {
            let pieces = cleared(&at_rest(circuit), region, PasteAir::Erases);
            return Ok(Self::of(pieces).emptying(region, PasteAir::Erases));
        }
        let pieces = every_cell(region)?.map(|pos| Piece::new(pos, cell));
        Self::within_cost(circuit, pieces.collect())
    }

    /// Puts `to` in place of the blocks in the box that match. It keeps the properties of each that
    /// it does not give itself, such as the way that it faces, and the items that it has room for.
    pub fn replace(
        circuit: &Circuit,
        catalog: &mut BlockCatalog,
        region: BlockBox,
        from: &BlockFilter,
        to: &BlockPattern,
    ) -> Result<Self, EditError> {
        let blocks = at_rest(circuit);
        let places = if from.matches_air() {
            every_cell(region)?.collect()
        } else {
            blocks.places_in(region)
        };
        let mut known = HashMap::new();
        let pieces = blocks.pieces(places).into_iter().filter_map(|old| {
            let cell = (*known.entry(old.cell).or_insert_with(|| {
                let is_wanted = from.matches(&catalog.java_state(old.cell));
                is_wanted.then(|| to.replacing(old.cell, catalog))
            }))?;
            Some(Piece {
                contents: old.contents.filter(|_| cell.storage().is_some()),
                ..Piece::new(old.pos, cell)
            })
        });
        Self::within_cost(circuit, pieces.collect())
    }

    /// Puts the clipboard's blocks in the box whose lowest corner is `low`.
    ///
    /// Blocks that were cut count as [moved](crate::AppliedEdit::moved) while their box is empty.
    pub fn paste(
        circuit: &Circuit,
        catalog: &mut BlockCatalog,
        clipboard: &Clipboard,
        low: BlockPos,
        air: PasteAir,
    ) -> Result<Self, EditError> {
        let way = BlockMove::new(clipboard.source(), clipboard.orientation(), low)?;
        let blocks = at_rest(circuit);
        let mut pieces = cleared(&blocks, way.target(), air);
        pieces.extend(clipboard.placed(way, catalog));
        let is_move = clipboard.is_cut && blocks.places_in(way.source()).is_empty();
        let mut edit = Self::of(pieces).emptying(way.target(), air);
        edit.moved = is_move.then_some(way);
        Ok(edit)
    }

    /// Takes away the blocks that have just been copied.
    pub(super) fn cut(clipboard: &Clipboard) -> Self {
        let (pieces, _) = clipboard.as_copied();
        let pieces = pieces.iter().map(|it| Piece::air(it.pos));
        Self::of(pieces.collect()).emptying(clipboard.source(), PasteAir::Erases)
    }

    /// Moves, turns or mirrors the blocks in a box. Where they go may overlap where they were.
    pub fn carry(
        circuit: &Circuit,
        catalog: &mut BlockCatalog,
        way: BlockMove,
        air: PasteAir,
    ) -> Self {
        let load = Clipboard::copy(circuit, catalog, way.source());
        let mut edit = Self::cut(&load).emptying(way.target(), air);
        edit.pieces
            .extend(cleared(&at_rest(circuit), way.target(), air));
        edit.pieces.extend(load.placed(way, catalog));
        edit.moved = Some(way);
        edit
    }

    /// Repeats the box `count` times towards that side, each copy touching the last.
    pub fn stack(
        circuit: &Circuit,
        region: BlockBox,
        side: Facing,
        count: u32,
        air: PasteAir,
    ) -> Result<Self, EditError> {
        let blocks = at_rest(circuit);
        let originals = whole_pieces(&blocks, region);
        check_count(originals.len() as u128 * u128::from(count))?;
        let last = last_copy(region, side, count)?;
        let mut pieces = cleared(&blocks, region.union(last), air);
        let own: HashSet<_> = originals.iter().map(|it| it.pos).collect();
        pieces.retain(|it| !own.contains(&it.pos));

        let step = side
            .offset()
            .wrapping_mul(IVec3::splat(length(region, side) as i32));
        // The part of a door or a piston that sticks out gives way to the next copy, or the last.
        let is_blocked = |pos: BlockPos, has_next: bool| {
            let is_taken = |pos| region.contains(pos) && own.contains(&pos);
            let ahead = pos + IVec3::ZERO.wrapping_sub(step);
            !region.contains(pos) && (is_taken(pos + step) || has_next && is_taken(ahead))
        };
        for piece in &originals {
            let needed = match piece.cell.block {
                Block::Piston { .. } => None,
                block => block.other_part().map(|(side, _)| piece.pos.step(side)),
            };
            let mut pos = piece.pos;
            for copy in 1..=count {
                pos = pos + step;
                let mut parts = needed.into_iter().chain([piece.pos]);
                if !parts.any(|part| is_blocked(part, copy < count)) {
                    pieces.push(Piece {
                        pos,
                        ..piece.clone()
                    });
                }
            }
        }
        Self::within_cost(circuit, pieces)
    }

    /// Makes these changes together. A container that is given no stacks keeps its own.
    pub fn from_changes(circuit: &Circuit, changes: &[BlockChange]) -> Self {
        let blocks = at_rest(circuit);
        let piece = |&BlockChange {
                         pos,
                         cell,
                         ref stacks,
                     }: &BlockChange| {
            let cell = cell.unwrap_or_else(|| blocks.cell(pos));
            let mut contents = blocks.contents(pos);
            if let Some(stacks) = stacks {
                Arc::make_mut(contents.get_or_insert_default()).inventory = stacks.clone();
            }
            Piece {
                contents: cell.storage().and(contents),
                ..Piece::new(pos, cell)
            }
        };
        Self::of(changes.iter().map(piece).collect())
    }

    /// Refuses it if no file could then hold the circuit, which could otherwise not be saved.
    pub fn check_fits_a_file(&self, circuit: &Circuit) -> Result<(), EditError> {
        let check = |region: BlockBox| {
            let size = region.size().min(U64Vec3::splat(i32::MAX as u64));
            limits::volume(size.as_ivec3())
        };
        let before = circuit.bounds().map(BlockBox::from);
        let blocks = self.pieces.iter().filter(|it| it.cell.block != Block::Air);
        let boxes = blocks.map(|it| BlockBox::from(it.pos)).chain(before);
        match boxes.reduce(BlockBox::union).map(check) {
            // One that is too large already must still be editable.
            Some(Err(cause)) if before.is_none_or(|it| check(it).is_ok()) => {
                Err(EditError::TooFarApart(cause.to_string()))
            }
            _ => Ok(()),
        }
    }

    fn of(pieces: Vec<Piece>) -> Self {
        Self {
            pieces,
            moved: None,
            emptied: Vec::new(),
        }
    }

    fn emptying(mut self, region: BlockBox, air: PasteAir) -> Self {
        self.emptied
            .extend((air == PasteAir::Erases).then_some(region));
        self
    }

    fn within_cost(circuit: &Circuit, pieces: Vec<Piece>) -> Result<Self, EditError> {
        let blocks = pieces.iter().filter(|it| it.cell.block != Block::Air);
        match Cost::of(circuit.rules(), blocks.map(|it| (it.pos, it.cell))) {
            Ok(_) => Ok(Self::of(pieces)),
            Err(cause) => Err(EditError::TooCostly(cause.to_string())),
        }
    }
}

/// The box of the last copy of a stack.
pub(super) fn last_copy(region: BlockBox, side: Facing, count: u32) -> Result<BlockBox, EditError> {
    let distance = length(region, side).saturating_mul(count.into());
    Ok(BlockMove::along(region, side, distance)?.target())
}

pub(super) fn volume(region: BlockBox) -> u128 {
    region.size().to_array().map(u128::from).iter().product()
}

pub(super) fn at_rest(circuit: &Circuit) -> AtRest<'_> {
    circuit.at_rest().with_falls()
}

/// Air for each block in the box, unless air is skipped.
fn cleared(blocks: &AtRest, region: BlockBox, air: PasteAir) -> Vec<Piece> {
    match air {
        PasteAir::Erases => blocks
            .places_in(region)
            .into_iter()
            .map(Piece::air)
            .collect(),
        PasteAir::Skipped => Vec::new(),
    }
}

fn every_cell(region: BlockBox) -> Result<impl Iterator<Item = BlockPos>, EditError> {
    check_count(volume(region))?;
    let (low, high) = (region.low(), region.high());
    let column = move |x, y| (low.z..=high.z).map(move |z| BlockPos::new(x, y, z));
    Ok((low.x..=high.x).flat_map(move |x| (low.y..=high.y).flat_map(move |y| column(x, y))))
}

fn check_count(blocks: u128) -> Result<(), EditError> {
    if blocks > MAX_BLOCKS as u128 {
        return Err(EditError::TooMany(blocks));
    }
    Ok(())
}
