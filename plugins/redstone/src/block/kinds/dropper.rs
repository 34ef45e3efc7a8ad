//! The dropper.

use super::ejector::{self, SURFACE};
use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{FACINGS, JavaState, PropertyError, with_facing},
    model::{Appearance, Brush, Model, Paint, Tile, rect},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Dropper {
    pub facing: Facing,
}

impl Definition for Dropper {
    const PROPERTIES: Properties = Properties::of("dropper", Behavior::Dropper).opaque();
    const JAVA_NAMES: &str = "dropper";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
dropper
  $six_way; $triggered
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(27, "Dropper", "dropper")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let facing = java.choice("facing", FACINGS)?;
        Ok(BlockCell::from(Block::Dropper { facing }).with_state(java.triggered()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        with_facing(java, self.facing).with("triggered", state.active)
    }

    fn turned(&self) -> Option<Block> {
        let facing = self.facing.turned();
        Some(Block::Dropper { facing })
    }
}

impl Dropper {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let (brush, state) = (&mut brush.facing(self.facing), appearance.state);
        let mut face = ejector::draw_body(brush, 0x74777e, 0xb4b7bd);
        let mouth = [[3.5, 7.0], [6.5, 13.0], [9.5, 13.0], [12.5, 7.0]];
        face.decal(mouth, SURFACE, ejector::mark(state, 0x1c1d22));
        for x in [3.0, 10.0] {
            face.decal(
                rect(x, 3.0, x + 3.0, 5.0),
                SURFACE,
                Paint::new(Tile::Flat, 0x1c1d22),
            );
        }
        // On each flank, a funnel narrows towards the mouth.
        let funnel = [[6.5, 3.0], [3.5, 10.0], [12.5, 10.0], [9.5, 3.0]];
        brush.each_flank(|flank| flank.decal(funnel, SURFACE, ejector::mark(state, 0x3c3f46)));
    }
}
