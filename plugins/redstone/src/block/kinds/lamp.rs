//! The redstone lamp.

use crate::block::{
    Block, BlockCell, BlockState,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError},
    model::{Model, Paint, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Lamp;

impl Definition for Lamp {
    const PROPERTIES: Properties = Properties::of("redstone_lamp", Behavior::Lamp).opaque();
    const JAVA_NAMES: &str = "redstone_lamp";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "redstone_lamp[lit=$bool] <-> {,lit_}redstone_lamp";
    const MODEL: Model<Self> =
        Model::Cube(|state| Paint::light(Tile::Lamp, state.active, 0xffe9a8, 0x6e5238));
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(7, "Lamp", "redstone_lamp")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        Ok(BlockCell::from(Block::Lamp).with_state(java.consumer_state("lit")?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        java.with("lit", state.active)
    }
}
