//! The positions of cells and chunks. X runs east, Y up and Z south.

use std::{
    fmt,
    ops::{Add, Sub},
};

use bevy::{
    math::IVec3,
    reflect::{Reflect, std_traits::ReflectDefault},
};
use serde::{Deserialize, Serialize};

use super::Facing;

/// The cell that a block is in. X runs east, Y up and Z south.
///
/// Coordinates wrap around at the ends of `i32`.
#[derive(
    Reflect,
    Serialize,
    Deserialize,
    Debug,
    Default,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
)]
#[reflect(Default)]
#[type_path = "bevy_tickwork_redstone::space"]
pub struct BlockPos {
    /// Towards the east.
    pub x: i32,
    /// Upwards.
    pub y: i32,
    /// Towards the south.
    pub z: i32,
}

impl BlockPos {
    /// The cell at these coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The cell next to this one.
    #[inline]
    pub fn step(self, towards: impl Into<Facing>) -> Self {
        self + towards.into().offset()
    }

    /// The chunk that holds this cell.
    pub const fn chunk(self) -> ChunkPos {
        ChunkPos(IVec3::new(
            self.x.div_euclid(ChunkPos::SIZE),
            self.y.div_euclid(ChunkPos::SIZE),
            self.z.div_euclid(ChunkPos::SIZE),
        ))
    }
}

impl From<IVec3> for BlockPos {
    #[inline]
    fn from(IVec3 { x, y, z }: IVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<BlockPos> for IVec3 {
    #[inline]
    fn from(BlockPos { x, y, z }: BlockPos) -> Self {
        Self { x, y, z }
    }
}

impl Add<IVec3> for BlockPos {
    type Output = Self;

    #[inline]
    fn add(self, offset: IVec3) -> Self {
        IVec3::from(self).wrapping_add(offset).into()
    }
}

impl Sub for BlockPos {
    type Output = IVec3;

    fn sub(self, origin: Self) -> IVec3 {
        IVec3::from(self).wrapping_sub(origin.into())
    }
}

impl fmt::Display for BlockPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.x, self.y, self.z)
    }
}

/// A cube of cells, [`SIZE`](Self::SIZE) on a side: the unit in which changes are reported.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ChunkPos(IVec3);

impl ChunkPos {
    /// The length of a chunk's side, in blocks.
    pub const SIZE: i32 = 16;

    /// The chunk's lowest corner.
    pub fn origin(self) -> BlockPos {
        (self.0 * Self::SIZE).into()
    }
}
