//! A game's own input, which is not one of Minecraft's blocks.

use crate::block::{
    Block, BlockCell, BlockState,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError},
    model::{Model, Paint, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Source;

impl Definition for Source {
    const PROPERTIES: Properties = Properties::of("tickwork:source", Behavior::Source);
    const JAVA_NAMES: &str = "tickwork:source";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "
tickwork:source
  power={0..15} <-> power={0..15}
";
    const MODEL: Model<Self> =
        Model::Cube(|state| Paint::light(Tile::Grille, state.active, 0x5fd38d, 0x2f6a47));
    const PALETTE: &[PaletteEntry] = &[];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        Ok(BlockCell::from(Block::Source).with_state(java.power()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        java.with("power", i32::from(state.power))
    }
}
