//! A game's own output, which is not one of Minecraft's blocks.

use crate::block::{
    Block, BlockCell, BlockState,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError},
    model::{Model, Paint, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Sink;

impl Definition for Sink {
    const PROPERTIES: Properties = Properties::of("tickwork:sink", Behavior::Sink);
    const JAVA_NAMES: &str = "tickwork:sink";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "
tickwork:sink
  power={0..15} <-> power={0..15}
";
    const MODEL: Model<Self> =
        Model::Cube(|state| Paint::light(Tile::Grille, state.active, 0x7cc4ff, 0x2d5573));
    const PALETTE: &[PaletteEntry] = &[];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        Ok(BlockCell::from(Block::Sink).with_state(java.power()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        java.with("power", i32::from(state.power))
    }
}
