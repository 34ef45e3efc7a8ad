//! An empty cell.

use crate::block::{
    Block, BlockCell, BlockState,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError},
    model::{Model, Outline},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Air;

impl Definition for Air {
    const PROPERTIES: Properties = Properties::of("air", Behavior::None);
    const JAVA_NAMES: &str = "air cave_air void_air";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "";
    const MODEL: Model<Self> = Model::Invisible;
    const PALETTE: &[PaletteEntry] = &[];

    fn from_java(_java: JavaState) -> Result<BlockCell, PropertyError> {
        Ok(Block::Air.into())
    }

    fn to_java(&self, _state: BlockState, java: NamedState) -> NamedState {
        java
    }

    fn outline(&self) -> Option<Outline> {
        None
    }
}
