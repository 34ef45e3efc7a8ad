//! The block of redstone.

use crate::block::{
    Block, BlockCell, BlockState,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError},
    model::{Model, Paint, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct RedstoneBlock;

impl Definition for RedstoneBlock {
    const PROPERTIES: Properties = Properties::of("redstone_block", Behavior::Constant).opaque();
    const JAVA_NAMES: &str = "redstone_block";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "redstone_block";
    const MODEL: Model<Self> = Model::Cube(|_| Paint::new(Tile::Panels, 0xf02a1c));
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(13, "Redstone block", "redstone_block")];

    fn from_java(_java: JavaState) -> Result<BlockCell, PropertyError> {
        Ok(Block::RedstoneBlock.into())
    }

    fn to_java(&self, _state: BlockState, java: NamedState) -> NamedState {
        java
    }
}
