//! How the plain engine names a cell.

use crate::sim::{grid::BRICK_CELLS, ids::BrickId};

/// A cell of a brick that is loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site(pub u32);

impl Site {
    #[inline(always)]
    pub fn new(brick: BrickId, index: usize) -> Self {
        Self((brick.index() * BRICK_CELLS + index) as u32)
    }

    #[inline(always)]
    pub fn brick(self) -> BrickId {
        BrickId::new(self.index() / BRICK_CELLS)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn index_in_brick(self) -> usize {
        self.index() % BRICK_CELLS
    }

    pub fn all_in(brick: BrickId) -> impl Iterator<Item = Self> + Clone {
        (0..BRICK_CELLS).map(move |index| Self::new(brick, index))
    }
}
