//! The redstone torch.

use bevy::math::Quat;

use crate::block::{
    Block, BlockCell, BlockState, Facing, Heading,
    definition::{Definition, PaletteEntry},
    java::{JavaState, PropertyError, with_heading},
    model::{Appearance, Brush, Detail, Model, Outline, Paint, Tile, WOOD},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Torch {
    pub support: Facing,
}

impl Definition for Torch {
    const PROPERTIES: Properties = Properties::of("redstone_torch", Behavior::Torch);
    const JAVA_NAMES: &str = "redstone_torch redstone_wall_torch";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "
# Bedrock names the side of the support, and Java the side away from it.
redstone_torch[lit={true,false}] <-> {,unlit_}redstone_torch[torch_facing_direction=top]
redstone_torch[lit={true,false}] <- {,unlit_}redstone_torch[torch_facing_direction=unknown]
redstone_wall_torch[lit={true,false},facing={$four}] <->
    {,unlit_}redstone_torch[torch_facing_direction={south,north,east,west}]
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[PaletteEntry::new(3, "Torch", "redstone_torch")];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let support = match java.name() {
            "redstone_torch" => Facing::Down,
            _ => java.heading()?.opposite().into(),
        };
        let state = BlockState::on_if(java.flag("lit", true)?);
        Ok(BlockCell::from(Block::Torch { support }).with_state(state))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        let java = match self.support.heading() {
            Some(wall) => with_heading(java.renamed("redstone_wall_torch"), wall.opposite()),
            None => java.renamed("redstone_torch").without("facing"),
        };
        java.with("lit", state.active)
    }

    fn outline(&self) -> Option<Outline> {
        Some(Outline::against(self.support, 0.7, 0.12))
    }

    fn support(&self) -> Option<Facing> {
        Some(self.support)
    }

    fn turned(&self) -> Option<Block> {
        let support = match self.support.turned() {
            Facing::Up => Facing::Down,
            next => next,
        };
        Some(Block::Torch { support })
    }
}

impl Torch {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let Appearance { state, detail, .. } = appearance;
        let mut turned = brush.facing(self.support.heading().unwrap_or(Heading::North));
        let (foot, lean) = match self.support.heading() {
            Some(_) => ([8, 3, 0], 0.5),
            None => ([8, 0, 8], 0.0),
        };
        let mut brush = turned.pivoted(foot, Quat::from_rotation_x(lean));
        let [x, y, z] = foot;
        brush.cuboid(
            [x - 2, y + 7, z - 2],
            [x + 2, y + 11, z + 2],
            Paint::signal(state.power),
        );
        if detail == Detail::Full {
            brush.open_cuboid(
                [x - 1, y, z - 1],
                [x + 1, y + 7, z + 1],
                Paint::new(Tile::Flat, WOOD),
            );
            if state.power > 0 {
                brush.glow([x, y + 9, z], 8.0, Paint::halo(state.power));
            }
        }
    }
}
