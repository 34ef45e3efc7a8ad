//! The hopper.

use crate::block::{
    Block, BlockCell, BlockState, Facing, Heading, MAX_POWER,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, Words, with_facing},
    model::{Appearance, Brush, Detail, Model, Paint, Tile, rect},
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
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(26, "Hopper", "hopper")];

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
        let iron = Paint::new(Tile::Block, 0x5b606b);
        if appearance.detail == Detail::Coarse {
            brush.cuboid([0, 10, 0], [16; 3], iron);
            return brush.cuboid([4, 0, 4], [12, 10, 12], iron);
        }
        brush.cuboid([4, 4, 4], [12, 10, 12], iron);
        brush.cuboid([0, 10, 0], [16, 13, 16], iron.shaded(0.6));
        let rim = if appearance.state.active {
            Paint::signal(MAX_POWER).shaded(0.6).glowing(false)
        } else {
            iron.with_tile(Tile::Flat)
        };
        for side in Heading::ALL {
            brush.facing(side).open_cuboid([0, 13, 0], [14, 16, 2], rim);
        }

        // The floor of the bowl shows the way out, as the spout is often hidden.
        let spout = Paint::new(Tile::Flat, 0xb4b7bd);
        if let Some(output) = self.output.heading() {
            let mut brush = brush.facing(output);
            brush.cuboid([6, 4, 0], [10, 8, 4], spout);
            brush.decal(
                [[8.0, 3.0], [3.5, 12.5], [8.0, 10.0], [12.5, 12.5]],
                13.2,
                spout,
            );
        } else {
            brush.cuboid([6, 0, 6], [10, 4, 10], spout);
            brush.decal(rect(6.0, 6.0, 10.0, 10.0), 13.2, spout);
        }
    }
}
