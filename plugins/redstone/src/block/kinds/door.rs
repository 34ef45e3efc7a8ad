//! Doors of every material.

use std::f32::consts::FRAC_PI_2;

use bevy::math::Quat;

use crate::block::{
    Block, BlockCell, BlockState, Facing, Half, Heading,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, Words, with_consumer_state, with_heading, word_for},
    model::{Appearance, Brush, Model, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

const HALVES: Words<Half> = &[("lower", Half::Lower), ("upper", Half::Upper)];

pub(super) struct Door {
    pub facing: Heading,
    pub half: Half,
}

impl Definition for Door {
    const PROPERTIES: Properties = Properties::of("*_door", Behavior::Openable);
    const JAVA_NAMES: &str = "oak_door *_door";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
oak_door <-> wooden_door
{$wood,iron}_door {$copper}copper_door
  facing={$four} <-> minecraft:cardinal_direction={east,west,north,south} |
      facing={$four} <- direction={3,1,2,0}
  hinge={left,right} <-> door_hinge_bit=$bool; $upper; $open; powered=false <-> -
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(18, "Door", "oak_door")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let facing = java.heading()?;
        let half = java.choice("half", HALVES)?;
        let state = java.consumer_state("open")?;
        Ok(BlockCell::from(Block::Door { facing, half }).with_state(state))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        let java = with_heading(java, self.facing).with("half", word_for(self.half, HALVES));
        with_consumer_state(java, "open", state)
    }

    fn other_part(&self) -> Option<(Facing, Block)> {
        let (side, half) = match self.half {
            Half::Lower => (Facing::Up, Half::Upper),
            Half::Upper => (Facing::Down, Half::Lower),
        };
        let facing = self.facing;
        Some((side, Block::Door { facing, half }))
    }

    fn turned(&self) -> Option<Block> {
        Some(Block::Door {
            facing: self.facing.clockwise(),
            half: self.half,
        })
    }
}

impl Door {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let Appearance { state, skin, .. } = appearance;
        let angle = if state.active { FRAC_PI_2 } else { 0.0 };
        let mut frame = brush.facing(self.facing);
        let mut leaf = frame.pivoted([1, 0, 15], Quat::from_rotation_y(angle));
        leaf.cuboid([0, 0, 14], [16; 3], skin.paint.with_tile(Tile::Panels));
    }
}
