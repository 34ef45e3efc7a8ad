//! The dropper.

use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{FACINGS, JavaState, PropertyError, with_facing},
    model::Model,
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
    const MODEL: Model<Self> = Model::Skin;
    const PALETTE: &[PaletteEntry] = &[];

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
