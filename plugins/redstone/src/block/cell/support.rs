//! Which faces of a cell are firm as it is now, and whether it is held.

use crate::block::{
    Block, BlockCell, Facing, Firmness, Half, Rules,
    form::{Corner, Form, Hand},
    support::{Faces, Need},
};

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
