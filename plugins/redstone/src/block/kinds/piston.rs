//! Pistons, their heads, and the cells that they are moving blocks into.

use crate::block::{
    Block, BlockCell, BlockState, Facing,
    definition::{Definition, PaletteEntry},
    java::{FACINGS, HEAD_TYPES, JavaState, PropertyError, with_facing, word_for},
    model::{Appearance, Brush, Model, Paint, SLIME, Tile, WOOD},
    named_state::NamedState,
    properties::{Behavior, Properties},
};

pub(super) struct Piston {
    pub facing: Facing,
    pub sticky: bool,
}

impl Definition for Piston {
    const PROPERTIES: Properties = Properties::of("piston", Behavior::Piston);
    const JAVA_NAMES: &str = "piston sticky_piston";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "
{,sticky_}piston
  $piston; extended=false <-> -
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[
        PaletteEntry::new(8, "Sticky piston", "sticky_piston"),
        PaletteEntry::new(10, "Piston", "piston"),
    ];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let facing = java.choice("facing", FACINGS)?;
        let sticky = java.name() == "sticky_piston";
        let state = java.consumer_state("extended")?;
        Ok(BlockCell::from(Block::Piston { facing, sticky }).with_state(state))
    }

    fn to_java(&self, state: BlockState, java: NamedState) -> NamedState {
        let name = if self.sticky {
            "sticky_piston"
        } else {
            "piston"
        };
        with_facing(java.renamed(name), self.facing).with("extended", state.active)
    }

    fn other_part(&self) -> Option<(Facing, Block)> {
        let Self { facing, sticky } = *self;
        Some((facing, Block::PistonHead { facing, sticky }))
    }

    fn turned(&self) -> Option<Block> {
        Some(Block::Piston {
            facing: self.facing.turned(),
            sticky: self.sticky,
        })
    }
}

impl Piston {
    fn draw(&self, brush: &mut Brush, appearance: Appearance) {
        let mut brush = brush.facing(self.facing);
        brush.cuboid([0, 0, 4], [16; 3], Paint::new(Tile::Panels, 0x7d8087));
        if !appearance.state.active {
            draw_face(&mut brush, self.sticky);
        }
    }
}

pub(super) struct PistonHead {
    pub facing: Facing,
    pub sticky: bool,
}

impl Definition for PistonHead {
    const PROPERTIES: Properties = Properties::of("piston_head", Behavior::None);
    const JAVA_NAMES: &str = "piston_head";
    const HAS_VARIANTS: bool = false;
    const BEDROCK_STATES: &str = "
piston_head[type={normal,sticky}] <-> {,sticky_}piston_arm_collision
piston_head[type={normal,sticky}] <- {piston,stickyPiston}ArmCollision
  $piston; short=false <-> -
";
    const MODEL: Model<Self> = Model::Custom(Self::draw);
    const PALETTE: &[PaletteEntry] = &[];

    fn from_java(java: JavaState) -> Result<BlockCell, PropertyError> {
        let facing = java.choice("facing", FACINGS)?;
        let sticky = java.choice("type", HEAD_TYPES)?;
        Ok(Block::PistonHead { facing, sticky }.into())
    }

    fn to_java(&self, _state: BlockState, java: NamedState) -> NamedState {
        with_facing(java, self.facing).with("type", word_for(self.sticky, HEAD_TYPES))
    }

    fn other_part(&self) -> Option<(Facing, Block)> {
        let Self { facing, sticky } = *self;
        Some((facing.opposite(), Block::Piston { facing, sticky }))
    }
}

impl PistonHead {
    fn draw(&self, brush: &mut Brush, _appearance: Appearance) {
        let mut brush = brush.facing(self.facing);
        draw_face(&mut brush, self.sticky);
        brush.cuboid([6, 6, 4], [10, 10, 20], Paint::new(Tile::Block, WOOD));
    }
}

fn draw_face(brush: &mut Brush, sticky: bool) {
    let paint = Paint::new(Tile::Block, if sticky { SLIME } else { WOOD });
    brush.cuboid([0; 3], [16, 16, 4], paint);
}

/// It has no name to be read by: in a file the push never ends, so it is read as a building block.
pub(super) struct Moving;

impl Definition for Moving {
    const PROPERTIES: Properties = Properties::of("moving_piston", Behavior::None);
    const JAVA_NAMES: &str = "";
    const HAS_VARIANTS: bool = true;
    const BEDROCK_STATES: &str = "moving_piston[facing=north,type=normal] <-> moving{_block,Block}";
    const MODEL: Model<Self> = Model::Invisible;
    const PALETTE: &[PaletteEntry] = &[];

    fn from_java(_java: JavaState) -> Result<BlockCell, PropertyError> {
        Ok(Block::Moving.into())
    }

    fn to_java(&self, _state: BlockState, java: NamedState) -> NamedState {
        java
    }

    fn default_java(&self) -> NamedState {
        NamedState::new("moving_piston")
    }
}
