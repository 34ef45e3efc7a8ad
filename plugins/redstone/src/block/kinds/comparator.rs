//! The comparator.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::diode;
use crate::block::{
    Block, BlockCell, BlockState, Facing, Heading,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, Words, with_heading, word_for},
    model::{Appearance, Brush, COBBLESTONE, Detail, Model, Outline, Paint, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

/// How a comparator combines its rear signal with the stronger of its side signals.
#[derive(Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ComparatorMode {
    /// Passes the rear signal unless the side is stronger.
    #[default]
    Compare,
    /// Takes the side signal from the rear.
    Subtract,
}

const MODES: Words<ComparatorMode> = &[
    ("compare", ComparatorMode::Compare),
    ("subtract", ComparatorMode::Subtract),
];

pub(super) struct Comparator {
    pub output: Heading,
    pub mode: ComparatorMode,
}

impl Definition for Comparator {
    const PROPERTIES: Properties = Properties::of("comparator", Behavior::Comparator);
    const JAVA_NAMES: &str = "comparator";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "
# Where the name and the bit disagree, the bit counts.
comparator[powered=false] <-> unpowered_comparator[output_lit_bit=false]
comparator[powered=true] <-> {,un}powered_comparator[output_lit_bit=true]
comparator[powered=false] <- powered_comparator[output_lit_bit=false]
  $cardinal; mode={compare,subtract} <-> output_subtract_bit=$bool
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(5, "Comparator", "comparator")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let output = java.heading()?.opposite();
        let mode = java.choice("mode", MODES)?;
        Ok(BlockCell::from(Block::Comparator { output, mode }).with_state(java.powered()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        with_heading(java, self.output.opposite())
            .with("mode", word_for(self.mode, MODES))
            .with("powered", state.active)
    }

    fn outline(&self) -> Option<Outline> {
        Some(Outline::against(Facing::Down, 0.25, 0.0))
    }

    fn turned(&self) -> Option<Block> {
        Some(Block::Comparator {
            output: self.output.clockwise(),
            mode: self.mode,
        })
    }

    fn detail(&self, state: BlockState) -> Option<String> {
        Some(format!("gives {}", state.power))
    }
}

impl Comparator {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let Appearance { state, detail, .. } = appearance;
        let brush = &mut brush.facing(self.output);
        diode::draw_base(brush, 0xe4dfd2, state.power, detail);
        if detail == Detail::Coarse {
            return;
        }
        for x in [2, 11] {
            brush.open_cuboid([x, 2, 11], [x + 3, 7, 14], Paint::signal(state.power));
        }
        // As in the game, the front torch stands tall and lit for subtraction.
        let (height, paint) = match self.mode {
            ComparatorMode::Compare => (3, Paint::new(Tile::Flat, COBBLESTONE)),
            ComparatorMode::Subtract => (6, Paint::new(Tile::Flat, 0xffb02e).glowing(true)),
        };
        brush.open_cuboid([7, 2, 6], [9, height, 8], paint);
    }
}
