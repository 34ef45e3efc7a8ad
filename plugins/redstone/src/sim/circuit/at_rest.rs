//! A circuit with nothing in motion, as a file, a clipboard or the other edition has to take it.

use std::{cell::OnceCell, sync::Arc};

use bevy::{
    math::IVec3,
    platform::collections::{HashMap, HashSet},
};

use super::Circuit;
use crate::{
    block::{Block, BlockBox, BlockCell, BlockPos, ChunkPos, Facing},
    item::Contents,
    sim::falling::{FallingBlock, resting_place},
};

/// A cell, with what it holds.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Piece {
    pub pos: BlockPos,
    pub cell: BlockCell,
    pub contents: Option<Arc<Contents>>,
}

impl Piece {
    pub fn new(pos: BlockPos, cell: impl Into<BlockCell>) -> Self {
        Self {
            pos,
            cell: cell.into(),
            contents: None,
        }
    }

    pub fn air(pos: BlockPos) -> Self {
        Self::new(pos, Block::Air)
    }
}

/// Reads cells as they will be when the blocks that pistons are moving have arrived.
pub(crate) struct AtRest<'a> {
    pub circuit: &'a Circuit,
    arriving: HashMap<BlockPos, BlockCell>,
    carried: HashMap<BlockPos, Contents>,
    bottom: OnceCell<i32>,
}

impl AtRest<'_> {
    /// Has the blocks that are in the air land too.
    pub fn with_falls(mut self) -> Self {
        self.land_falls();
        self
    }

    /// What is at `pos`, without the strength of dust.
    pub fn cell(&self, pos: BlockPos) -> BlockCell {
        let mut cell = self.bare_cell(pos);
        if let Block::Piston { .. } = cell.block
            && let Some((side, head)) = cell.block.other_part()
        {
            cell.state.active = self.bare_cell(pos.step(side)).block == head;
        }
        cell
    }

    /// All about these distinct cells.
    pub fn pieces(&self, places: impl IntoIterator<Item = BlockPos>) -> Vec<Piece> {
        let cells = places.into_iter().map(|pos| (pos, self.cell(pos)));
        let mut cells: Vec<_> = cells.collect();
        self.circuit.derive_states(&mut cells);
        let piece = |(pos, cell): (_, BlockCell)| Piece {
            pos,
            cell: match cell.block {
                // The circuit knows of no head that has yet to arrive.
                Block::Piston { .. } => self.cell(pos),
                _ => cell,
            },
            contents: cell.storage().and_then(|_| self.contents(pos)),
        };
        cells.into_iter().map(piece).collect()
    }

    pub fn contents(&self, pos: BlockPos) -> Option<Arc<Contents>> {
        let carried = self.carried.get(&pos).cloned();
        let own = carried.or_else(|| self.circuit.contents(pos));
        // Or half of a chest that has never been filled would go by the level of both.
        let half = || {
            let (side, _) = self.circuit.cell(pos).storage()?.counterpart()?;
            let other = self.circuit.inventory(pos.step(side))?;
            other.iter().next().map(|_| Contents::default())
        };
        own.or_else(half).map(Arc::new)
    }

    /// Where the blocks in `region` are, in order. Its empty cells cost nothing.
    pub fn places_in(&self, region: BlockBox) -> Vec<BlockPos> {
        let Circuit {
            graph,
            world,
            edits,
            ..
        } = self.circuit;
        let reach = BlockBox::between(region.low().chunk().origin(), region.high());
        let mut chunks = self.circuit.chunks();
        chunks.retain(|chunk| reach.contains(chunk.origin()));
        let stored = |chunk: ChunkPos| graph.cells_in(chunk).chain(world.cells_in(chunk));
        let stored = chunks.into_iter().flat_map(stored).map(|(pos, _)| pos);
        let mut places: Vec<_> = stored
            .chain(edits.waiting.keys().chain(self.arriving.keys()).copied())
            .filter(|&pos| region.contains(pos) && self.bare_cell(pos).block != Block::Air)
            .collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    /// The cells that hold items, or at which a block is arriving.
    #[cfg(feature = "view")]
    pub fn restless_places(&self) -> impl Iterator<Item = BlockPos> {
        let filled = self.circuit.all_contents().map(|(pos, _)| pos);
        filled.chain(self.arriving.keys().copied())
    }

    /// A layer under which there is no block.
    pub fn bottom(&self) -> i32 {
        *self.bottom.get_or_init(|| {
            let layers = self.circuit.chunks().into_iter().map(|it| it.origin().y);
            layers.min().unwrap_or(i32::MAX)
        })
    }

    fn bare_cell(&self, pos: BlockPos) -> BlockCell {
        let arriving = self.arriving.get(&pos).copied();
        match arriving.unwrap_or_else(|| self.circuit.cell(pos)) {
            cell if cell.block == Block::Moving => BlockCell::default(),
            cell => cell,
        }
    }

    /// Returns where each has landed, unless it has broken.
    fn land_falls(&mut self) -> Vec<Option<BlockPos>> {
        let falls = self.circuit.falling_blocks();
        let land = |falling: FallingBlock| {
            let mut pos = falling.from + IVec3::NEG_Y * falling.depth as i32;
            while self.arriving.contains_key(&pos) {
                pos = pos.step(Facing::Up);
            }
            let to = resting_place(pos, self.bottom(), |pos| self.cell(pos))?;
            self.arriving.insert(to, falling.cell);
            Some(to)
        };
        falls.map(land).collect()
    }
}

impl Circuit {
    pub(crate) fn at_rest(&self) -> AtRest<'_> {
        AtRest {
            circuit: self,
            arriving: self.arriving_cells().collect(),
            carried: self.moving_contents().collect(),
            bottom: OnceCell::new(),
        }
    }

    /// Where each of the [falling blocks](Self::falling_blocks) will land, unless it breaks.
    pub(super) fn landings(&self) -> Vec<Option<BlockPos>> {
        self.at_rest().land_falls()
    }

    /// Every block where it is, or where a piston is moving it to, or as far as it has fallen.
    pub(crate) fn cells_at_rest(&self) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        let still = self.cells().filter(|(_, cell)| cell.block != Block::Moving);
        still
            .chain(self.arriving_cells())
            .chain(self.falling_cells())
    }

    fn arriving_cells(&self) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        self.moving_blocks().filter_map(|moving| {
            let cell = moving.cell;
            let cell = match cell.block {
                _ if self.block(moving.to) != Block::Moving => return None,
                Block::PistonHead { facing, .. } if moving.to.step(facing) == moving.from => {
                    return None;
                }
                Block::Piston { .. } => cell.with_state(cell.state.with_active(false)),
                _ => cell,
            };
            Some((moving.to, cell))
        })
    }

    /// The blocks in the air. Of those that share a cell, each is put on top of the one before.
    pub(crate) fn falling_cells(&self) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        let mut taken = HashSet::new();
        self.falling_blocks().map(move |falling| {
            let mut pos = falling.from + IVec3::NEG_Y * falling.depth as i32;
            while self.block(pos) != Block::Air || !taken.insert(pos) {
                pos = pos.step(Facing::Up);
            }
            (pos, falling.cell)
        })
    }
}
