//! The crafter.

use super::ejector::{self, SURFACE};
use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, Words, value_of, word_for},
    model::{Appearance, Brush, Model, Paint, Tile, rect},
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
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(29, "Crafter", "crafter")];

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

impl Crafter {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let (brush, state) = (&mut brush.facing(self.facing), appearance.state);
        let mut face = ejector::draw_body(brush, 0x4c4f58, 0xa87a38);
        face.decal(
            rect(3.0, 7.0, 13.0, 12.0),
            SURFACE,
            ejector::mark(state, 0x1c1d22),
        );
        // On each flank, the grid, with a strip of wood towards the mouth.
        brush.each_flank(|flank| {
            flank.decal(
                rect(0.0, 0.0, 16.0, 2.0),
                SURFACE,
                Paint::new(Tile::Flat, 0xa87a38),
            );
            for x in [2.5, 6.5, 10.5] {
                for z in [3.5, 7.5, 11.5] {
                    flank.decal(
                        rect(x, z, x + 3.0, z + 3.0),
                        SURFACE,
                        ejector::mark(state, 0xb4b7bd),
                    );
                }
            }
        });
    }
}
