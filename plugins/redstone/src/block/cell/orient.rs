//! Turning and mirroring a cell, with its form.

use crate::block::{
    BlockCell, Orientation, Traits,
    form::{Corner, Form, Hand, Sides},
};

impl BlockCell {
    /// What becomes of all but its tag.
    pub(crate) fn oriented(self, orientation: Orientation) -> Self {
        let block = orientation.block(self.block);
        let (cell, old) = (Self { block, ..self }, self.traits());
        let new = Traits {
            faces: old.faces.oriented(orientation),
            mount: old
                .mount
                .map(|(side, need)| (orientation.facing(side), need)),
            form: old.form.oriented(orientation),
            ..old
        };
        if new == old { cell } else { cell.read_as(new) }
    }
}

impl Form {
    fn oriented(mut self, orientation: Orientation) -> Self {
        let back = orientation.inverse();
        let sides = |sides: Sides| Sides::where_true(|side| sides.has(back.heading(side)));
        let hand = |hand: Hand| {
            if orientation.is_mirrored() {
                hand.other()
            } else {
                hand
            }
        };
        match &mut self {
            Self::Fence { sides: own, .. } | Self::Pane { sides: own } => *own = sides(*own),
            Self::Wall(wall) => (wall.sides, wall.tall) = (sides(wall.sides), sides(wall.tall)),
            Self::Stairs(stairs) => {
                stairs.facing = orientation.heading(stairs.facing);
                if orientation.is_mirrored() {
                    stairs.corner = stairs.corner.mirrored();
                }
            }
            Self::Chest { facing, half } => {
                (*facing, *half) = (orientation.heading(*facing), half.map(hand));
            }
            Self::ShulkerBox { facing, .. } | Self::Moving { facing, .. } => {
                *facing = orientation.facing(*facing);
            }
            Self::Door { hinge } => *hinge = hand(*hinge),
            Self::Plain
            | Self::Leaves { .. }
            | Self::Fluid(_)
            | Self::Holder(_)
            | Self::Trapdoor
            | Self::Gate { .. }
            | Self::NoteBlock(_)
            | Self::Crafter { .. }
            | Self::Rail => {}
        }
        self
    }
}

impl Corner {
    fn mirrored(self) -> Self {
        match self {
            Self::Straight => self,
            Self::InnerLeft => Self::InnerRight,
            Self::InnerRight => Self::InnerLeft,
            Self::OuterLeft => Self::OuterRight,
            Self::OuterRight => Self::OuterLeft,
        }
    }
}
