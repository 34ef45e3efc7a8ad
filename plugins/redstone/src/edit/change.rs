//! One cell's share of an edit.

use crate::{BlockCell, BlockPos, Inventory, sim::circuit::Piece};

/// What one action does to one cell. What it does not give stays.
#[derive(Debug, Clone, PartialEq)]
pub struct BlockChange {
    /// The cell.
    pub pos: BlockPos,
    /// The block that is put there.
    pub cell: Option<BlockCell>,
    /// What the container there then holds.
    pub stacks: Option<Inventory>,
}

impl BlockChange {
    /// Puts a block there.
    pub fn cell(pos: BlockPos, cell: impl Into<BlockCell>) -> Self {
        let (cell, stacks) = (Some(cell.into()), None);
        Self { pos, cell, stacks }
    }

    /// Replaces what a container holds.
    pub fn stacks(pos: BlockPos, stacks: Inventory) -> Self {
        let (cell, stacks) = (None, Some(stacks));
        Self { pos, cell, stacks }
    }

    pub(super) fn of(piece: &Piece) -> Self {
        Self {
            stacks: piece.contents.as_ref().map(|it| it.inventory.clone()),
            ..Self::cell(piece.pos, piece.cell)
        }
    }
}
