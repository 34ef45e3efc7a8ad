//! Trapdoors of every material.

use crate::block::{
    Block, BlockCell, BlockState, Half, Heading,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, Words, with_consumer_state, with_heading, word_for},
    model::{Appearance, Brush, Model, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

const HALVES: Words<Half> = &[("bottom", Half::Lower), ("top", Half::Upper)];

pub(super) struct Trapdoor {
    pub facing: Heading,
    pub half: Half,
}

impl Definition for Trapdoor {
    const PROPERTIES: Properties = Properties::of("*_trapdoor", Behavior::Openable);
    const JAVA_NAMES: &str = "oak_trapdoor *_trapdoor";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
oak_trapdoor <-> trapdoor
{$wood,iron}_trapdoor {$copper}copper_trapdoor
  facing={$four} <-> direction={3,2,1,0}; $upside_down; $open; $water; powered=false <-> -
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(19, "Trapdoor", "oak_trapdoor")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let facing = java.heading()?;
        let half = java.choice("half", HALVES)?;
        let state = java.consumer_state("open")?;
        Ok(BlockCell::from(Block::Trapdoor { facing, half }).with_state(state))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        let java = with_heading(java, self.facing).with("half", word_for(self.half, HALVES));
        with_consumer_state(java, "open", state)
    }

    fn turned(&self) -> Option<Block> {
        Some(Block::Trapdoor {
            facing: self.facing.clockwise(),
            half: self.half,
        })
    }
}

impl Trapdoor {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let Appearance { state, skin, .. } = appearance;
        let (low, high) = match self.half {
            _ if state.active => ([0, 0, 13], [16; 3]),
            Half::Lower => ([0; 3], [16, 3, 16]),
            Half::Upper => ([0, 13, 0], [16; 3]),
        };
        let paint = skin.paint.with_tile(Tile::Panels);
        brush.facing(self.facing).cuboid(low, high, paint);
    }
}
