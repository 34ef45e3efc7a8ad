//! The target.

use crate::block::{
    Block, BlockCell, BlockState,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError},
    model::{Model, Paint, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Target;

impl Definition for Target {
    const PROPERTIES: Properties = Properties::of("target", Behavior::Target).opaque();
    const JAVA_NAMES: &str = "target";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "
target
  power=0 <-> -
";
    const MODEL: Model<Self> = Model::Cube(|_| Paint::new(Tile::Rings, 0xe6dccb));
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(14, "Target", "target")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        Ok(BlockCell::from(Block::Target).with_state(java.power()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        java.with("power", i32::from(state.power))
    }
}
