//! Positions and directions. X runs east, Y up and Z south.

use std::{
    fmt,
    ops::{Add, Sub},
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The cell that a block is in. X runs east, Y up and Z south.
///
/// Coordinates wrap around at the ends of `i32`.
#[derive(
    Component,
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
#[reflect(Component, Default)]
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

/// One of the six directions.
#[derive(
    Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash,
)]
pub enum Facing {
    /// Towards -Y.
    Down,
    /// Towards +Y.
    Up,
    /// Towards -Z.
    North,
    /// Towards +Z.
    South,
    /// Towards -X.
    West,
    /// Towards +X.
    East,
}

impl Facing {
    /// All six, in the order of their declaration.
    pub const ALL: [Self; 6] = [
        Self::Down,
        Self::Up,
        Self::North,
        Self::South,
        Self::West,
        Self::East,
    ];

    /// One step in this direction.
    #[inline]
    pub const fn offset(self) -> IVec3 {
        match self {
            Self::Down => IVec3::NEG_Y,
            Self::Up => IVec3::Y,
            Self::North => IVec3::NEG_Z,
            Self::South => IVec3::Z,
            Self::West => IVec3::NEG_X,
            Self::East => IVec3::X,
        }
    }

    /// The other way.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The same direction, unless it is up or down.
    #[inline]
    pub const fn heading(self) -> Option<Heading> {
        match self {
            Self::Down | Self::Up => None,
            Self::North => Some(Heading::North),
            Self::South => Some(Heading::South),
            Self::West => Some(Heading::West),
            Self::East => Some(Heading::East),
        }
    }
}

/// One of the four horizontal directions.
#[derive(
    Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash,
)]
pub enum Heading {
    /// Towards -Z.
    North,
    /// Towards +X.
    East,
    /// Towards +Z.
    South,
    /// Towards -X.
    West,
}

impl Heading {
    /// All four, clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// A quarter turn to the right, as seen from above.
    #[inline]
    pub const fn clockwise(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// The other way.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }
}

impl From<Heading> for Facing {
    #[inline]
    fn from(heading: Heading) -> Self {
        match heading {
            Heading::North => Self::North,
            Heading::East => Self::East,
            Heading::South => Self::South,
            Heading::West => Self::West,
        }
    }
}
