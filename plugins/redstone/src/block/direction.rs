//! Directions. X runs east, Y up and Z south.

use bevy::{math::IVec3, reflect::Reflect};
use serde::{Deserialize, Serialize};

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

    /// The next direction as a block is turned: round the compass, then up and down.
    pub(crate) const fn turned(self) -> Self {
        match self {
            Self::North => Self::East,
            Self::East => Self::South,
            Self::South => Self::West,
            Self::West => Self::Up,
            Self::Up => Self::Down,
            Self::Down => Self::North,
        }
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

/// The lower or upper half of a door, or of the cell that a trapdoor is in.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Half {
    /// The bottom one.
    Lower,
    /// The top one.
    Upper,
}
