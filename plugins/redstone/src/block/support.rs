//! Which faces of a block are firm, and which blocks need one.

use serde::{Deserialize, Serialize};

use super::{
    Block, BlockCell, Facing, Half, Rules,
    form::{Corner, Form, Hand},
};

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
    fn only(face: impl Into<Facing>) -> Self {
        Self::NONE.with(face.into(), Firmness::Full)
    }

    #[inline]
    fn holds(self, face: Facing, need: Firmness) -> bool {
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

impl Half {
    const fn face(self) -> Facing {
        match self {
            Self::Lower => Facing::Down,
            Self::Upper => Facing::Up,
        }
    }
}

impl BlockCell {
    /// Whether that face is firm enough.
    #[inline]
    pub(crate) fn holds(self, face: Facing, need: Firmness) -> bool {
        self.faces().holds(face, need)
    }

    fn faces(self) -> Faces {
        let (traits, is_active) = (self.traits(), self.state.active);
        match (self.block, traits.form) {
            (Block::Piston { facing, .. }, _) if is_active => match facing.heading() {
                Some(_) => Faces::POST.with(facing.opposite(), Firmness::Full),
                None => Faces::only(facing.opposite()),
            },
            (Block::Piston { .. }, _) => Faces::ALL,
            (Block::PistonHead { facing, .. }, _) => match facing.heading() {
                Some(_) => Faces::only(facing),
                None => Faces::POST.with(facing, Firmness::Full),
            },
            (Block::Hopper { output }, _) => match output.heading() {
                Some(_) => Faces::NONE.with(Facing::Up, Firmness::Rim),
                None => Faces::POST.with(Facing::Up, Firmness::Rim),
            },
            (Block::Door { facing, .. }, Form::Door { hinge }) if is_active => {
                Faces::only(hinge.of(facing))
            }
            (Block::Door { facing, .. }, _) => Faces::only(facing.opposite()),
            (Block::Trapdoor { facing, .. }, _) if is_active => Faces::only(facing.opposite()),
            (Block::Trapdoor { half, .. }, _) => Faces::only(half.face()),
            (Block::Gate { .. }, _) if !is_active => Faces::NONE.with(Facing::Up, Firmness::Centre),
            (_, Form::Wall(wall)) if wall.has_post || !wall.sides.is_empty() => Faces::POST,
            (_, Form::Stairs(stairs)) => {
                let base = Faces::only(stairs.half.face());
                let straight = base.with(stairs.facing.into(), Firmness::Full);
                let inner =
                    |hand: Hand| straight.with(hand.of(stairs.facing).into(), Firmness::Full);
                match stairs.corner {
                    Corner::Straight => straight,
                    Corner::InnerLeft => inner(Hand::Left),
                    Corner::InnerRight => inner(Hand::Right),
                    Corner::OuterLeft | Corner::OuterRight => base,
                }
            }
            _ => traits.faces,
        }
    }

    #[inline]
    fn mount(self) -> Option<(Facing, Need)> {
        match self.block {
            // It goes with its lower half.
            Block::Door {
                half: Half::Upper, ..
            } => None,
            block => {
                let (side, need) = self.traits().mount?;
                Some((block.support().unwrap_or(side), need))
            }
        }
    }

    /// The side on which the block is without which it breaks. The editions agree on this.
    #[inline]
    pub(crate) fn needs_support(self, _rules: Rules) -> Option<Facing> {
        self.mount().map(|(side, _)| side)
    }

    /// Whether `support`, on the side that it [needs](Self::needs_support), is enough for it.
    pub(crate) fn is_held_by(self, support: Self, rules: Rules) -> bool {
        let Some((side, need)) = self.mount() else {
            return true;
        };
        let holds = |firmness| support.holds(side.opposite(), firmness);
        match need {
            // Bedrock's pistons keep what is on them as they extend.
            _ if rules == Rules::Bedrock && matches!(support.block, Block::Piston { .. }) => true,
            Need::Full => holds(Firmness::Full),
            Need::Centre => holds(Firmness::Centre),
            Need::Rim => holds(Firmness::Rim),
            Need::Part => holds(Firmness::Centre) || holds(Firmness::Rim),
            Need::Dust => holds(Firmness::Full) || matches!(support.block, Block::Hopper { .. }),
            Need::Solid => support.is_solid(),
            Need::Ground => {
                !matches!(support.block, Block::Air | Block::Moving) && support.fluid().is_none()
            }
            Need::Any => support.block != Block::Air,
        }
    }
}
