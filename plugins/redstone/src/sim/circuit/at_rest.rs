//! A circuit with nothing in motion, as a file or the other edition has to take it.

use bevy::{math::IVec3, platform::collections::HashSet};

use super::Circuit;
use crate::block::{Block, BlockCell, BlockPos, Facing};

impl Circuit {
    /// Every block where it is, or where a piston is moving it to, or as far as it has fallen.
    pub(crate) fn cells_at_rest(&self) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        let still = self.cells().filter(|(_, cell)| cell.block != Block::Moving);
        let arriving = self.moving_blocks().filter_map(|moving| {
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
        });
        still.chain(arriving).chain(self.falling_cells())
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
