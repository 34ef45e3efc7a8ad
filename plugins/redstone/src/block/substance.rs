//! Building blocks: the few ways in which they behave, and which names behave in which.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::{
    named_state::NamedState,
    pattern::look_up,
    properties::{Behavior, Properties, PushReaction},
};

/// How a building block treats power and pistons.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Substance {
    /// A conductor: stone, wool, a barrel.
    Solid,
    /// A conductor that pistons cannot move.
    Obsidian,
    /// A conductor that pistons can push but not pull or drag: glazed terracotta.
    Glazed,
    /// A conductor that drags its neighbours along, except honey.
    Slime,
    /// Not a conductor. It drags its neighbours along, except slime.
    Honey,
    /// Not a conductor. Under [`Rules::Bedrock`](crate::Rules::Bedrock), dust on it passes power
    /// downwards.
    Glass,
    /// Not a conductor. Dust on it never passes power downwards: slabs, stairs, glowstone, chests.
    Slab,
    /// Like a slab, but pistons cannot move it.
    Fixture,
    /// Like a slab, but pistons break it: cake, plants.
    Fragile,
}

impl Substance {
    #[inline]
    pub(super) const fn properties(self) -> Properties {
        let (conducts, is_opaque, push_reaction) = match self {
            Self::Solid => (true, true, PushReaction::Moves),
            Self::Obsidian => (true, true, PushReaction::Stays),
            Self::Glazed => (true, true, PushReaction::PushOnly),
            Self::Slime => (true, false, PushReaction::Moves),
            Self::Honey | Self::Glass | Self::Slab => (false, false, PushReaction::Moves),
            Self::Fixture => (false, false, PushReaction::Stays),
            Self::Fragile => (false, false, PushReaction::Breaks),
        };
        Properties {
            behavior: Behavior::None,
            conducts,
            is_opaque,
            push_reaction,
        }
    }

    /// The substance of a block that is not a component, if its name is known.
    pub(crate) fn of_java(java: &NamedState) -> Option<Self> {
        match java.name() {
            name if name.contains(':') => None,
            name if name.ends_with("_slab") && java.word("type") == Some("double") => {
                Some(Self::Solid)
            }
            "sea_lantern" => Some(Self::Slab),
            "jack_o_lantern" => Some(Self::Solid),
            name => look_up(name, SUBSTANCES),
        }
    }
}

/// By Java name. The first row that matches counts, so exceptions come first.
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
