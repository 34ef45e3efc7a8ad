//! The color and shape of a block's material.

use super::{brush::Brush, paint::Paint, shape::Shape, tile::Tile};
use crate::block::{Block, named_state::NamedState, pattern::look_up};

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
    ("water bubble_column", (Tile::Water, 0x3f76e4)),
    ("lava", (Tile::Grains, 0xf07818)),
    ("powder_snow", (Tile::Grains, 0xf2f7fc)),
    ("red_sand", (Tile::Grains, 0xbe6a30)),
    ("sand suspicious_sand", (Tile::Grains, 0xd8ca94)),
    ("*gravel *_concrete_powder", (Tile::Grains, 0x8a8482)),
    ("*_wool *_carpet", (Tile::Weave, 0xc9cdd3)),
    ("*shulker_box", (Tile::Block, 0x976a9c)),
    ("barrel composter", (Tile::Hoops, 0x94693c)),
    ("jukebox", (Tile::Grille, 0x6b4630)),
    ("*furnace smoker", (Tile::Panels, 0x85878c)),
    ("*copper*", (Tile::Block, 0xb9754f)),
    ("*chest *bookshelf crafting_table", (Tile::Planks, 0xa87a38)),
    ("*birch* *bamboo*", (Tile::Planks, 0xc6b47c)),
    ("*cherry*", (Tile::Planks, 0xd6a8a2)),
    ("*mangrove* *crimson*", (Tile::Planks, 0x77393f)),
    ("*warped*", (Tile::Planks, 0x337570)),
    ("*acacia*", (Tile::Planks, 0xac6238)),
    ("*spruce* *dark_oak*", (Tile::Planks, 0x6d5030)),
    ("*oak* *jungle* *_planks *_sign", (Tile::Planks, 0xa88652)),
    ("*obsidian", (Tile::Block, 0x33264d)),
    (
        "*deepslate* *blackstone* bedrock coal_block *anvil",
        (Tile::Block, 0x484a50),
    ),
    (
        "iron_* *quartz* *diorite* snow* cake heavy_*",
        (Tile::Block, 0xd0d2d4),
    ),
    ("gold_* glowstone light_weighted_*", (Tile::Block, 0xe0bb4a)),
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
        "*dirt* *mud* *terracotta *granite*",
        (Tile::Block, 0x8e6248),
    ),
    (
        "*command_block structure_block jigsaw",
        (Tile::Panels, 0x9a7fa4),
    ),
    ("*nether_brick* netherrack", (Tile::Bricks, 0x57303a)),
    ("*stone_brick*", (Tile::Bricks, 0x85878c)),
    ("brick*", (Tile::Bricks, 0x9a5f4c)),
    ("*cobblestone*", (Tile::Grains, 0x7a7c81)),
    ("purpur_* *amethyst*", (Tile::Block, 0x9c78b4)),
    ("bone_block calcite", (Tile::Block, 0xd8d5c4)),
    ("hay_block *sponge", (Tile::Grains, 0xc2ae46)),
    (
        "*pumpkin jack_o_lantern shroomlight",
        (Tile::Block, 0xd08430),
    ),
    ("melon", (Tile::Block, 0x6f9a38)),
    ("tnt", (Tile::Hoops, 0xb8483a)),
    ("clay", (Tile::Block, 0x9aa2b2)),
    ("smooth_stone*", (Tile::Block, 0xa4a6aa)),
    ("lapis_block", (Tile::Block, 0x3558b8)),
];
const STONE: (Tile, u32) = (Tile::Block, 0x85878c);

/// Items that look unlike the blocks of their kind, or have none.
const ITEMS: &[(&str, u32)] = &[
    ("redstone* *apple *berries", 0xd8281c),
    ("gold* raw_gold blaze_* wheat bread", 0xf5cc3c),
    ("diamond*", 0x5ee6dc),
    ("emerald* slime_ball", 0x3ccf6a),
    ("lapis* water_bucket", 0x3f66dc),
    ("amethyst*", 0xa678e0),
    ("ender_*", 0x2a8a78),
    ("*coal flint netherite*", 0x4a4d57),
    ("lava_bucket carrot", 0xf07818),
    ("stick bowl leather* bow", 0x8a6234),
    (
        "raw_iron *bucket bone* paper string feather arrow egg",
        0xdcdee0,
    ),
];

/// How a block looks by its name: that of red wool, or of an oak stair.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Skin {
    pub paint: Paint,
    shape: Shape,
}

impl Skin {
    /// `java` is the state that `block` was read from. This searches tables, so keep the result.
    pub(crate) fn new(block: Block, java: &NamedState) -> Self {
        let body = block.substance();
        Self {
            paint: material(java.name()),
            shape: body.map_or(Shape::Cube, |body| Shape::of(java, body)),
        }
    }

    pub(crate) fn is_sign(self) -> bool {
        matches!(self.shape, Shape::Sign(_))
    }

    pub(super) fn cube_paint(self) -> Option<Paint> {
        (self.shape == Shape::Cube).then_some(self.paint)
    }

    pub(super) fn draw(self, brush: &mut Brush) {
        self.shape.draw(brush, self.paint);
    }
}

/// The color of the item called `name`. This searches tables, so keep the result.
pub(crate) fn item_paint(name: &str) -> Paint {
    match look_up(name, ITEMS) {
        Some(rgb) => Paint::new(Tile::Block, rgb),
        None => material(name).with_tile(Tile::Block),
    }
}

fn material(name: &str) -> Paint {
    let (tile, natural) = look_up(name, MATERIALS).unwrap_or(STONE);
    let dye = look_up(name, DYES)
        .filter(|_| !name.starts_with("red_sand") && !name.starts_with("red_nether"));
    let paint = Paint::new(tile, dye.unwrap_or(natural));
    if dye.is_some() && name.ends_with("terracotta") && !name.contains("glazed") {
        // The clay shows through, which tells it from concrete of the same dye.
        let color = paint.color.lerp(Paint::new(tile, natural).color, 0.5);
        return Paint { color, ..paint };
    }
    paint.glowing(matches!(
        name,
        "lava" | "glowstone" | "sea_lantern" | "shroomlight"
    ))
}
