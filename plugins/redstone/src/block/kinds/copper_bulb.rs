//! Copper bulbs of every age.

use crate::block::{
    Block, BlockCell, BlockState,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, with_consumer_state},
    model::{Model, Paint, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct CopperBulb;

impl Definition for CopperBulb {
    const PROPERTIES: Properties = Properties::of("*copper_bulb", Behavior::Bulb).opaque();
    const JAVA_NAMES: &str = "waxed_copper_bulb *copper_bulb";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
{$copper}copper_bulb
  $lit; $powered
";
    const MODEL: Model<Self> =
        Model::Cube(|state| Paint::light(Tile::Porthole, state.active, 0xffdf9a, 0x7a6a66));
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(15, "Copper bulb", "waxed_copper_bulb")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        Ok(BlockCell::from(Block::CopperBulb).with_state(java.consumer_state("lit")?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        with_consumer_state(java, "lit", state)
    }
}
