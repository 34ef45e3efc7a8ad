//! The colour and shape of a block's material.

use bevy::platform::collections::HashMap;

use super::{atlas::Tile, quads::Paint};
use crate::{
    Block, BlockCatalog, BlockCell, Half, Heading, Substance,
    ecs::named::NamedState,
    files::mapping::{heading_of, is_among, look_up},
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

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Skin {
    pub paint: Paint,
    pub shape: Shape,
}

/// The outline of a block that is not a component.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Cube,
    Slab(Half),
    Stairs(Half, Heading),
    Funnel,
    Box,
    Post,
    Mat,
    /// On the wall behind it.
    Plaque(Heading),
    Trinket,
}

/// Remembers skins, since working one out means searching tables by name.
#[derive(Debug, Default)]
pub(crate) struct Skins(HashMap<(Block, u32), Skin>);

impl Skins {
    pub(crate) fn get(&mut self, cell: BlockCell, catalog: &BlockCatalog) -> Skin {
        *(self.0.entry((cell.block, cell.tag))).or_insert_with(|| Skin::of(cell, catalog))
    }
}

impl Skin {
    pub(crate) fn of(cell: BlockCell, catalog: &BlockCatalog) -> Self {
        let state = catalog.java_state(cell);
        let (tile, natural) = look_up(state.name(), MATERIALS).unwrap_or(STONE);
        Self {
            paint: Paint::new(tile, look_up(state.name(), DYES).unwrap_or(natural)),
            shape: match cell.block {
                Block::Inert(body) | Block::Container { body, .. } => shape(&state, body),
                _ => Shape::Cube,
            },
        }
    }
}

fn shape(state: &NamedState, body: Substance) -> Shape {
    let is = |patterns| is_among(state.name(), patterns);
    let half = match state.word("type").or(state.word("half")) {
        Some("top") => Half::Upper,
        _ => Half::Lower,
    };
    let facing = heading_of(state).unwrap_or(Heading::North);
    match body {
        Substance::Slab if is("*_slab") => Shape::Slab(half),
        Substance::Slab if is("*_stairs") => Shape::Stairs(half, facing),
        Substance::Slab if is("hopper") => Shape::Funnel,
        Substance::Slab if is("*_fence *_wall *_pane *_bars *chain *_rod") => Shape::Post,
        Substance::Slab if is("*_carpet *rail") => Shape::Mat,
        Substance::Slab | Substance::Fixture if is("*chest *anvil *_table") => Shape::Box,
        Substance::Fragile if is("*_wall_sign ladder") => Shape::Plaque(facing),
        Substance::Fragile if is("cake") => Shape::Slab(Half::Lower),
        Substance::Fragile if !is("*leaves water lava") => Shape::Trinket,
        _ => Shape::Cube,
    }
}
