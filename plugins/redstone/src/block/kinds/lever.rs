//! The lever.

use bevy::math::Quat;

use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, with_support},
    model::{Appearance, Brush, COBBLESTONE, Model, Outline, Paint, Tile},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Lever {
    pub support: Facing,
}

impl Definition for Lever {
    const PROPERTIES: Properties = Properties::of("lever", Behavior::Lever);
    const JAVA_NAMES: &str = "lever";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "
lever
  face=wall,facing={$four} <-> lever_direction={$four} |
      face={floor,ceiling},facing={north,east} <-> lever_direction={up,down}_{north_south,east_west} |
      face={floor,ceiling},facing={south,west} -> lever_direction={up,down}_{north_south,east_west} |
      face=wall,facing={$four} <- facing_direction={2..5} |
      face={ceiling,floor},facing=north <- facing_direction={0,1}
  powered=$bool <-> open_bit=$bool
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(6, "Lever", "lever")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let support = java.support()?;
        Ok(BlockCell::from(Block::Lever { support }).with_state(java.powered()?))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        with_support(java, self.support).with("powered", state.power > 0)
    }

    fn outline(&self) -> Option<Outline> {
        Some(Outline::against(self.support, 0.7, 0.12))
    }

    fn support(&self) -> Option<Facing> {
        Some(self.support)
    }

    fn turned(&self) -> Option<Block> {
        let support = self.support.turned();
        Some(Block::Lever { support })
    }
}

impl Lever {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let power = appearance.state.power;
        let mut brush = brush.standing_on(self.support);
        brush.cuboid([4, 0, 3], [12, 3, 13], Paint::new(Tile::Block, COBBLESTONE));
        // On a wall, on is down.
        let lean = if power > 0 { 0.7 } else { -0.7 };
        let mut handle = brush.pivoted([8, 1, 8], Quat::from_rotation_x(lean));
        handle.open_cuboid([7, 1, 7], [9, 9, 9], Paint::new(Tile::Flat, 0xd8b678));
        handle.cuboid([6, 8, 6], [10, 12, 10], Paint::signal(power));
    }
}
