//! The crafter.

use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, Words, value_of, word_for},
    model::Model,
    named_state::NamedState,
    properties::{Behavior, Properties},
};

/// The side of its mouth, and then that of its grid, which only affects its look.
const ORIENTATIONS: Words<Facing> = &[
    ("north_up", Facing::North),
    ("east_up", Facing::East),
    ("south_up", Facing::South),
    ("west_up", Facing::West),
    ("up_north", Facing::Up),
    ("up_east", Facing::Up),
    ("up_south", Facing::Up),
    ("up_west", Facing::Up),
    ("down_north", Facing::Down),
    ("down_east", Facing::Down),
    ("down_south", Facing::Down),
    ("down_west", Facing::Down),
];

pub(super) struct Crafter {
    pub facing: Facing,
}

impl Definition for Crafter {
    const PROPERTIES: Properties = Properties::of("crafter", Behavior::Crafter).opaque();
    const JAVA_NAMES: &str = "crafter";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
crafter
  orientation={$four}_up <-> orientation={$four}_up |
      orientation={up,down}_{$four} <-> orientation={up,down}_{$four}
  crafting=$bool <-> crafting=$bool; $triggered
";
    const MODEL: Model<Self> = Model::Skin;
    const PALETTE: &[PaletteEntry] = &[];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let facing = java.choice("orientation", ORIENTATIONS)?;
        Ok(BlockCell::from(Block::Crafter { facing }).with_state(java.triggered()?))
    }

    fn to_java(&self, state: BlockState, mut java: NamedState) -> NamedState {
        let saved = java.word("orientation");
        if saved.and_then(|it| value_of(it, ORIENTATIONS)) != Some(self.facing) {
            java.set("orientation", word_for(self.facing, ORIENTATIONS));
        }
        java.with("triggered", state.active)
    }

    fn turned(&self) -> Option<Block> {
        let facing = self.facing.turned();
        Some(Block::Crafter { facing })
    }
}
