//! The color and shape of a block's material.

use super::{brush::Brush, paint::Paint, tile::Tile};
use crate::block::{
    Block, Half, Heading, Substance, heading_of,
    named_state::NamedState,
    pattern::{look_up, matches_any},
};

/// Muted, so that powered dust stands out on any of them.
const DYES: &[(&str, u32)] = &[
    ("white_*", 0xc9cdd3),
    ("light_gray_*", 0x93969a),
    ("gray_*", 0x565c64),
    ("black_*", 0x2a2d34),
    ("brown_*", 0x76553a),
    ("red_*", 0x9a4a4c),
    ("orange_*", 0xcd8a48),
    ("yellow_*", 0xd2b851),
    ("lime_*", 0x80b552),
    ("green_*", 0x587a3e),
    ("cyan_*", 0x3a909a),
    ("light_blue_*", 0x62a8d0),
    ("blue_*", 0x4a5cb0),
    ("purple_*", 0x8354b4),
    ("magenta_*", 0xb262b4),
    ("pink_*", 0xd394ac),
];

/// By Java name. The first row that matches counts.
const MATERIALS: &[(&str, (Tile, u32))] = &[
    ("slime_block", (Tile::Jelly, 0x78d060)),
    ("honey_block", (Tile::Jelly, 0xf0a828)),
    ("*glass* *ice", (Tile::Glass, 0xcfe8f2)),
    ("water", (Tile::Glass, 0x3f76e4)),
    ("barrel composter", (Tile::Hoops, 0x94693c)),
    ("jukebox", (Tile::Grille, 0x6b4630)),
    (
        "*furnace smoker dropper dispenser crafter",
        (Tile::Panels, 0x85878c),
    ),
    ("*copper*", (Tile::Block, 0xb9754f)),
    ("*chest *bookshelf crafting_table", (Tile::Planks, 0xa87a38)),
    ("*birch* *bamboo*", (Tile::Planks, 0xc6b47c)),
    ("*spruce* *dark_oak*", (Tile::Planks, 0x6d5030)),
    (
        "*oak* *jungle* *acacia* *_planks *_sign",
        (Tile::Planks, 0xa88652),
    ),
    ("*obsidian", (Tile::Block, 0x33264d)),
    (
        "*deepslate* *blackstone* hopper bedrock coal_block *anvil",
        (Tile::Block, 0x484a50),
    ),
    (
        "iron_* *quartz* *diorite* snow* cake heavy_*",
        (Tile::Block, 0xd0d2d4),
    ),
    (
        "gold_* glowstone light_weighted_* lava",
        (Tile::Block, 0xe0bb4a),
    ),
    (
        "diamond_block *prismarine* sea_lantern",
        (Tile::Block, 0x62c9c0),
    ),
    ("*sand* end_stone*", (Tile::Block, 0xcdc191)),
    (
        "*moss* *grass* *leaves emerald_block",
        (Tile::Block, 0x66884c),
    ),
    (
        "*dirt* *mud* *terracotta *granite* bricks",
        (Tile::Block, 0x8e6248),
    ),
    (
        "*command_block structure_block jigsaw",
        (Tile::Panels, 0x9a7fa4),
    ),
    ("smooth_stone*", (Tile::Block, 0xa4a6aa)),
];
const STONE: (Tile, u32) = (Tile::Block, 0x85878c);

/// How a block looks by its name: that of red wool, or of an oak stair.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Skin {
    pub paint: Paint,
    shape: Shape,
}

/// The outline of a block that is not a component.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Shape {
    Cube,
    Slab(Half),
    Stairs(Half, Heading),
    Hopper,
    Chest,
    Post,
    Carpet,
    /// On the wall behind it.
    WallSign(Heading),
    Small,
}

impl Skin {
    /// `java` is the state that `block` was read from. This searches tables, so keep the result.
    pub(crate) fn new(block: Block, java: &NamedState) -> Self {
        let (tile, natural) = look_up(java.name(), MATERIALS).unwrap_or(STONE);
        Self {
            paint: Paint::new(tile, look_up(java.name(), DYES).unwrap_or(natural)),
            shape: block
                .substance()
                .map_or(Shape::Cube, |body| shape(java, body)),
        }
    }

    pub(super) fn cube_paint(self) -> Option<Paint> {
        (self.shape == Shape::Cube).then_some(self.paint)
    }

    pub(super) fn draw(self, brush: &mut Brush) {
        let Self { paint, shape } = self;
        let bottom = |half| if half == Half::Upper { 8 } else { 0 };
        match shape {
            Shape::Cube => brush.cuboid([0; 3], [16; 3], paint),
            Shape::Slab(half) => {
                brush.cuboid([0, bottom(half), 0], [16, bottom(half) + 8, 16], paint);
            }
            Shape::Stairs(half, facing) => {
                let (base, step) = (bottom(half), 8 - bottom(half));
                brush.cuboid([0, base, 0], [16, base + 8, 16], paint);
                brush
                    .facing(facing)
                    .cuboid([0, step, 0], [16, step + 8, 8], paint);
            }
            Shape::Hopper => {
                brush.cuboid([0, 10, 0], [16; 3], paint);
                brush.cuboid([4, 0, 4], [12, 10, 12], paint);
            }
            Shape::Chest => brush.cuboid([1, 0, 1], [15, 14, 15], paint),
            Shape::Post => brush.cuboid([6, 0, 6], [10, 16, 10], paint),
            Shape::Carpet => brush.cuboid([0; 3], [16, 1, 16], paint),
            Shape::WallSign(facing) => brush.facing(facing).cuboid([1, 4, 14], [15, 12, 16], paint),
            Shape::Small => brush.cuboid([5, 0, 5], [11, 8, 11], paint),
        }
    }
}

fn shape(state: &NamedState, body: Substance) -> Shape {
    let is = |patterns| matches_any(state.name(), patterns);
    let half = match state.word("type").or(state.word("half")) {
        Some("top") => Half::Upper,
        _ => Half::Lower,
    };
    let facing = heading_of(state).unwrap_or(Heading::North);
    match body {
        Substance::Slab if is("*_slab") => Shape::Slab(half),
        Substance::Slab if is("*_stairs") => Shape::Stairs(half, facing),
        Substance::Slab if is("hopper") => Shape::Hopper,
        Substance::Slab | Substance::Sensor if is("*_fence *_wall *_pane *_bars *chain *_rod") => {
            Shape::Post
        }
        Substance::Slab if is("*_carpet *rail") => Shape::Carpet,
        Substance::Slab | Substance::Fixture | Substance::Sensor if is("*chest *anvil *_table") => {
            Shape::Chest
        }
        Substance::Fragile if is("*_wall_sign ladder") => Shape::WallSign(facing),
        Substance::Sensor if is("tripwire_hook") => Shape::Small,
        Substance::Fragile if is("cake") => Shape::Slab(Half::Lower),
        Substance::Fragile if !is("*leaves water lava") => Shape::Small,
        _ => Shape::Cube,
    }
}
