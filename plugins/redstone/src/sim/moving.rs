//! What views are told of the blocks that pistons are moving, in either edition.

use bevy::reflect::Reflect;

use crate::block::{BlockCell, BlockPos};

/// The most blocks that a piston moves.
pub(super) const PUSH_LIMIT: usize = 12;

/// A block, or a piston's head, on its way to the next cell.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MovingBlock {
    /// Where it started.
    pub from: BlockPos,
    /// Where it is going. That cell holds [`Block::Moving`](crate::Block::Moving), or the piston that a head returns to.
    pub to: BlockPos,
    /// The block itself.
    pub cell: BlockCell,
    /// How far it has come, from 0 up to 1.
    pub progress: f32,
}
