//! What is known of the blocks that are not components, by their Java names.

use super::{is_among, look_up};
use crate::{
    Block, ButtonKind, PlateKind, Substance, WarningKind, ecs::named::NamedState,
    files::build::Concern,
};

/// The first row that matches counts, so exceptions come before their families.
const SUBSTANCES: &[(&str, Substance)] = &[
    ("slime_block", Substance::Slime),
    ("honey_block", Substance::Honey),
    ("*_glazed_terracotta", Substance::Glazed),
    (
        "*obsidian bedrock barrier respawn_anchor reinforced_deepslate *command_block \
         structure_block jigsaw *spawner vault creaking_heart",
        Substance::Obsidian,
    ),
    ("glass *_stained_glass tinted_glass", Substance::Glass),
    (
        "enchanting_table ender_chest beacon end_portal* end_gateway nether_portal grindstone \
         light moving_piston",
        Substance::Fixture,
    ),
    (
        "water lava bubble_column *fire *cake *_sign *_banner *torch *lantern *candle *_bed \
         *_leaves *_sapling *_propagule potted_* flower_pot decorated_pot *_head *_skull ladder \
         scaffolding cobweb tripwire* *vine *vines *vines_plant snow *_egg bell *item_frame \
         *grass *fern *bush *_mushroom *_fungus crimson_roots warped_roots hanging_roots \
         nether_sprouts nether_wart dandelion poppy *_orchid allium azure_bluet *_tulip *_daisy \
         *flower *flowers lily_* lilac peony wither_rose *_petals leaf_litter *azalea wheat \
         carrots potatoes beetroots *_crop *melon_stem *pumpkin_stem cocoa sugar_cane cactus \
         bamboo kelp* sea_pickle *_coral *_fan *dripleaf* glow_lichen sculk_vein *blossom \
         *_amethyst_bud amethyst_cluster pointed_dripstone chorus_plant *_statue golden_dandelion \
         resin_clump pitcher_plant frogspawn pale_hanging_moss red_shrub sulfur_spike sign",
        Substance::Fragile,
    ),
    (
        "*_slab *_stairs *_fence *_wall *_pane *_bars *chain *_carpet *rail *_rod *_grate \
         *_shelf glowstone ice frosted_ice tnt *chest hopper *cauldron composter brewing_stand \
         lectern stonecutter *anvil *campfire conduit daylight_detector *sculk_sensor \
         sculk_shrieker farmland dirt_path grass_path powder_snow heavy_core dried_ghast",
        Substance::Slab,
    ),
    (
        "*_wool *_concrete *_concrete_powder *terracotta *_planks *_log *_wood *_stem *_hyphae \
         *_block *bricks *_tiles *_ore *stone *granite *diorite *andesite *deepslate *tuff \
         *basalt *prismarine *copper *quartz *_pillar *_mosaic calcite netherrack *_nylium *dirt \
         podzol mycelium *mud clay gravel *sand suspicious_gravel soul_soil *_ice *sponge \
         *bookshelf *_table loom *pumpkin melon *froglight shroomlight ancient_debris sculk \
         sculk_catalyst *mangrove_roots barrel *furnace smoker dispenser dropper crafter jukebox \
         *shulker_box beehive bee_nest budding_amethyst *sulfur *cinnabar",
        Substance::Solid,
    ),
];

/// What a block does in the game that it does not do here.
const NOT_SIMULATED: &[(&str, &str)] = &[
    ("hopper", "it moves no items, so its level stays as saved"),
    (
        "dispenser dropper crafter",
        "it does nothing when powered, and its level stays as saved",
    ),
    ("*command_block", "it runs no command"),
    (
        "tnt bell structure_block big_dripleaf *_shelf",
        "it does nothing when powered",
    ),
    ("powered_rail activator_rail", "it carries no power"),
    (
        "daylight_detector detector_rail tripwire* *sculk_sensor *lightning_rod trapped_chest \
         creaking_heart *_statue",
        "it gives no power",
    ),
    (
        "jukebox lectern",
        "a comparator reads it, but it gives no power of its own",
    ),
    ("water lava bubble_column", "it does not flow"),
    (
        "moving_piston",
        "it was saved in the middle of a push, which never ends",
    ),
];

const FALLING: &str = "*sand *gravel *_concrete_powder *anvil scaffolding dragon_egg";

/// How the block treats power and pistons, if the name is known.
pub(super) fn substance(java: &NamedState) -> Option<Substance> {
    match java.name() {
        name if name.contains(':') => None,
        name if name.ends_with("_slab") && java.word("type") == Some("double") => {
            Some(Substance::Solid)
        }
        "sea_lantern" => Some(Substance::Slab),
        "jack_o_lantern" => Some(Substance::Solid),
        name => look_up(name, SUBSTANCES),
    }
}

pub(super) fn concern(java: &NamedState) -> Option<Concern> {
    let name = java.name();
    let (kind, effect) = if is_among(name, "piston sticky_piston") {
        let effect = "Java's piston timing and quasi-connectivity are not simulated";
        (WarningKind::JavaPiston, effect)
    } else if is_among(name, FALLING) {
        let effect = "it does not fall when a piston moves it or its support";
        (WarningKind::Gravity, effect)
    } else if is_among(name, "*furnace smoker") && java.is("lit") {
        let effect = "it smelts nothing, so its level stays as saved";
        (WarningKind::NotSimulated, effect)
    } else {
        (WarningKind::NotSimulated, look_up(name, NOT_SIMULATED)?)
    };
    Some(Concern::new(kind, name, effect))
}

/// The material of a block that came from no file.
pub(super) fn stand_in(block: Block) -> NamedState {
    let name = match block {
        Block::Inert(Substance::Slab) => {
            return NamedState::new("smooth_stone_slab").with("type", "top");
        }
        Block::Inert(Substance::Solid) => "stone",
        Block::Inert(Substance::Obsidian) => "obsidian",
        Block::Inert(Substance::Glazed) => "white_glazed_terracotta",
        Block::Inert(Substance::Slime) => "slime_block",
        Block::Inert(Substance::Honey) => "honey_block",
        Block::Inert(Substance::Glass) => "glass",
        Block::Inert(Substance::Fixture) => "enchanting_table",
        Block::Inert(Substance::Fragile) => "cobweb",
        Block::Container { .. } if block.is_conductor() => "barrel",
        Block::Container { .. } => "chest",
        Block::Lever { .. } => "lever",
        Block::Button { kind, .. } => match kind {
            ButtonKind::Stone => "stone_button",
            ButtonKind::Wood => "oak_button",
        },
        Block::Plate(PlateKind::Stone) => "stone_pressure_plate",
        Block::Plate(PlateKind::Wood) => "oak_pressure_plate",
        Block::Plate(PlateKind::Gold) => "light_weighted_pressure_plate",
        Block::Plate(PlateKind::Iron) => "heavy_weighted_pressure_plate",
        Block::CopperBulb => "waxed_copper_bulb",
        Block::Door { .. } => "oak_door",
        Block::Trapdoor { .. } => "oak_trapdoor",
        Block::Gate { .. } => "oak_fence_gate",
        Block::Moving => "moving_piston",
        // The rest come in one material, and are named with their properties.
        _ => "air",
    };
    NamedState::new(name)
}
