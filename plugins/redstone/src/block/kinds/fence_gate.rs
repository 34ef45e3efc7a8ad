//! Fence gates of every wood.

use std::f32::consts::FRAC_PI_2;

use bevy::math::Quat;

use crate::block::{
    Block, BlockCell, BlockState, Heading,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, with_consumer_state, with_heading},
    model::{Appearance, Brush, Model, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct FenceGate {
    pub facing: Heading,
}

impl Definition for FenceGate {
    const PROPERTIES: Properties = Properties::of("*_fence_gate", Behavior::Openable);
    const JAVA_NAMES: &str = "oak_fence_gate *_fence_gate";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
oak_fence_gate <-> fence_gate
{$wood}_fence_gate
  $cardinal; $open; in_wall=$bool <-> in_wall_bit=$bool; powered=false <-> -
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(20, "Gate", "oak_fence_gate")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let facing = java.heading()?;
        Ok(BlockCell::from(Block::Gate { facing }).with_state(java.consumer_state("open")?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        let java = with_heading(java, self.facing);
        with_consumer_state(java, "open", state)
    }

    fn turned(&self) -> Option<Block> {
        let facing = self.facing.clockwise();
        Some(Block::Gate { facing })
    }
}

impl FenceGate {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let Appearance { state, skin, .. } = appearance;
        let paint = skin.paint.with_tile(Tile::Block);
        let mut brush = brush.facing(self.facing);
        for (heading, open_angle) in [(Heading::North, FRAC_PI_2), (Heading::South, -FRAC_PI_2)] {
            let mut post = brush.facing(heading);
            post.cuboid([0, 2, 7], [2, 16, 9], paint);

            let angle = if state.active { open_angle } else { 0.0 };
            let mut leaf = post.pivoted([1, 0, 8], Quat::from_rotation_y(angle));
            for y in [5, 11] {
                leaf.cuboid([2, y, 7], [8, y + 3, 9], paint);
            }
        }
    }
}
