//! The dispenser.

use super::ejector::{self, SURFACE};
use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{FACINGS, JavaState, PropertyError, with_facing},
    model::{Appearance, Brush, Model, rect},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Dispenser {
    pub facing: Facing,
}

impl Definition for Dispenser {
    const PROPERTIES: Properties = Properties::of("dispenser", Behavior::Dispenser).opaque();
    const JAVA_NAMES: &str = "dispenser";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
dispenser
  $six_way; $triggered
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(28, "Dispenser", "dispenser")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let facing = java.choice("facing", FACINGS)?;
        Ok(BlockCell::from(Block::Dispenser { facing }).with_state(java.triggered()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        with_facing(java, self.facing).with("triggered", state.active)
    }

    fn turned(&self) -> Option<Block> {
        let facing = self.facing.turned();
        Some(Block::Dispenser { facing })
    }
}

impl Dispenser {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let (brush, state) = (&mut brush.facing(self.facing), appearance.state);
        let mut face = ejector::draw_body(brush, 0x74777e, 0xb4b7bd);
        let muzzle = [
            [[6.0, 3.5], [3.5, 6.0], [12.5, 6.0], [10.0, 3.5]],
            rect(3.5, 6.0, 12.5, 10.0),
            [[3.5, 10.0], [6.0, 12.5], [10.0, 12.5], [12.5, 10.0]],
        ];
        for part in muzzle {
            face.decal(part, SURFACE, ejector::mark(state, 0x1c1d22));
        }
        // On each flank, an arrow flies towards the muzzle.
        let (head, paint) = (
            [[8.0, 2.0], [4.0, 7.5], [8.0, 7.0], [12.0, 7.5]],
            ejector::mark(state, 0xd8b678),
        );
        brush.each_flank(|flank| {
            flank.decal(head, SURFACE, paint);
            flank.decal(rect(7.0, 7.0, 9.0, 14.0), SURFACE, paint);
        });
    }
}
