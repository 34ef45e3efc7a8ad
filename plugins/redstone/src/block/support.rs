//! How firm the faces of a block are, and what a block needs of the one that holds it.

use serde::{Deserialize, Serialize};

use super::{Facing, Orientation};

/// How much of a face is firm.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Firmness {
    /// Enough for a torch. Of a block's four sides, only those that are full count.
    Centre = 0b01,
    /// Enough for a rail or a repeater.
    Rim = 0b10,
    /// Enough for anything.
    Full = 0b11,
}

/// The [`Firmness`] of each face, in two bits.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(transparent)]
pub(super) struct Faces(u16);

impl Faces {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0xfff);
    pub const POST: Self = Self::NONE
        .with(Facing::Down, Firmness::Centre)
        .with(Facing::Up, Firmness::Centre);

    #[inline]
    pub const fn with(self, face: Facing, firmness: Firmness) -> Self {
        let shift = 2 * face as u16;
        Self(self.0 & !(0b11 << shift) | (firmness as u16) << shift)
    }

    #[inline]
    pub fn only(face: impl Into<Facing>) -> Self {
        Self::NONE.with(face.into(), Firmness::Full)
    }

    pub fn oriented(self, orientation: Orientation) -> Self {
        let moved = |face: Facing| {
            let bits = self.0 >> (2 * face as u16) & 0b11;
            bits << (2 * orientation.facing(face) as u16)
        };
        Self(Facing::ALL.into_iter().map(moved).sum())
    }

    #[inline]
    pub fn holds(self, face: Facing, need: Firmness) -> bool {
        self.0 >> (2 * face as u16) & need as u16 == need as u16
    }
}

/// What a block asks of the one that holds it.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Need {
    Full,
    Centre,
    Rim,
    /// A firm centre or a firm rim.
    Part,
    /// A full face, or a hopper.
    Dust,
    /// What the game calls solid, which a block stays while it is moved.
    Solid,
    /// A block at rest that is no fluid. The game also asks for the right soil.
    Ground,
    /// Anything but air.
    Any,
}
