//! A box of cells.

use bevy::{
    math::{IVec3, U64Vec3},
    reflect::Reflect,
};

use super::BlockPos;

/// A box of cells, with both of its corners in it.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlockBox {
    low: BlockPos,
    high: BlockPos,
}

impl BlockBox {
    /// The box that has these two cells at opposite corners.
    pub fn between(one: BlockPos, other: BlockPos) -> Self {
        let (one, other) = (IVec3::from(one), IVec3::from(other));
        Self {
            low: one.min(other).into(),
            high: one.max(other).into(),
        }
    }

    /// The corner that is lowest on every axis.
    pub fn low(self) -> BlockPos {
        self.low
    }

    /// The corner that is highest on every axis.
    pub fn high(self) -> BlockPos {
        self.high
    }

    /// How many cells it spans along each axis.
    pub fn size(self) -> U64Vec3 {
        let [low, high] = [self.low, self.high].map(|pos| IVec3::from(pos).as_i64vec3());
        (high - low + 1).as_u64vec3()
    }

    /// Whether `pos` is one of its cells.
    pub fn contains(self, pos: BlockPos) -> bool {
        let pos = IVec3::from(pos);
        pos.cmpge(self.low.into()).all() && pos.cmple(self.high.into()).all()
    }

    /// The smallest box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            low: IVec3::from(self.low).min(other.low.into()).into(),
            high: IVec3::from(self.high).max(other.high.into()).into(),
        }
    }
}

impl From<BlockPos> for BlockBox {
    fn from(pos: BlockPos) -> Self {
        Self::between(pos, pos)
    }
}

impl From<(BlockPos, BlockPos)> for BlockBox {
    fn from((one, other): (BlockPos, BlockPos)) -> Self {
        Self::between(one, other)
    }
}
