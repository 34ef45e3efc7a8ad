//! The hopper.

use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, Words, with_facing},
    model::{Appearance, Brush, Model},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

const OUTPUTS: Words<Facing> = &[
    ("down", Facing::Down),
    ("north", Facing::North),
    ("east", Facing::East),
    ("south", Facing::South),
    ("west", Facing::West),
];

pub(super) struct Hopper {
    pub output: Facing,
}

impl Definition for Hopper {
    const PROPERTIES: Properties = Properties::of("hopper", Behavior::Hopper);
    const JAVA_NAMES: &str = "hopper";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
# Bedrock's bit is set while the hopper is locked.
hopper
  facing={down,$four} <-> facing_direction={0,2..5} | facing=down <- facing_direction=1
  enabled={true,false} <-> toggle_bit=$bool
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let output = java.choice("facing", OUTPUTS)?;
        let state = BlockState::on_if(!java.flag("enabled", true)?);
        Ok(BlockCell::from(Block::Hopper { output }).with_state(state))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        let output = self.output.heading().map_or(Facing::Down, Facing::from);
        with_facing(java, output).with("enabled", !state.active)
    }

    fn turned(&self) -> Option<Block> {
        let output = match self.output.turned() {
            Facing::Up => Facing::Down,
            next => next,
        };
        Some(Block::Hopper { output })
    }
}

impl Hopper {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        brush.cuboid([0, 10, 0], [16; 3], appearance.skin.paint);
        brush.cuboid([4, 0, 4], [12, 10, 12], appearance.skin.paint);
    }
}
