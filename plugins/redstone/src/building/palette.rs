//! The lists of all blocks and items.

use std::cmp::Reverse;

use super::{
    loose::LooseBlock,
    search::{Keywords, find},
};
use crate::{
    DyeColor, MAX_POWER, ParseBlockError,
    block::{
        named_state::{NamedState, plain},
        pattern::{matches, matches_any},
    },
    files::mapping::{block_names, renamed_items},
    item,
};

const BASICS: &str = "Basics";
const STRENGTHS: &str = "Signal strengths";

/// A block goes by the longest pattern that matches it, and a group is in the order of its patterns.
const GROUPS: &[(&str, &str)] = &[
    (
        "Redstone",
        "redstone_wire redstone_torch repeater comparator lever stone_button redstone_lamp \
         redstone_block sticky_piston piston observer target slime_block honey_block \
         waxed_copper_bulb note_block hopper dropper dispenser crafter oak_button \
         stone_pressure_plate oak_pressure_plate *_weighted_pressure_plate iron_door iron_trapdoor \
         oak_door oak_trapdoor oak_fence_gate rail *_rail daylight_detector tripwire* \
         *sculk_sensor tnt",
    ),
    (
        BASICS,
        "smooth_stone_slab oak_sign smooth_stone glass iron_block obsidian sand",
    ),
    ("Concrete", "*_concrete"),
    ("Wool", "*_wool"),
    ("Terracotta", "*_terracotta"),
    ("Stained glass", "*_stained_glass"),
    (STRENGTHS, ""),
    (
        "Containers",
        "chest trapped_chest *furnace smoker brewing_stand decorated_pot chiseled_bookshelf \
         composter *cauldron cake lectern jukebox shulker_box *_shulker_box *copper_chest *_shelf",
    ),
    ("Signs", "*_sign *_hanging_sign"),
    ("Slabs", "*_slab"),
    ("Stairs", "*_stairs"),
    (
        "More components",
        "*_button *_pressure_plate *_door *_trapdoor *_fence_gate *copper_bulb *lightning_rod \
         bell *command_block tickwork:*",
    ),
    (
        "More colours",
        "*_glazed_terracotta *_concrete_powder *_stained_glass_pane *_carpet *_banner *_candle",
    ),
    (
        "Wood",
        "*_planks *_log *_wood *crimson_stem *warped_stem *_hyphae *bamboo_block bamboo_mosaic",
    ),
    ("Fences and walls", "*_fence *_wall *_bars glass_pane"),
    (
        "Stone and metal",
        "*stone *granite *diorite *andesite *deepslate *tuff *basalt calcite *bricks *_tiles \
         terracotta *prismarine *quartz* purpur_* *copper *_grate copper_block gold_block \
         diamond_block emerald_block lapis_block coal_block netherite_block raw_* *_ore",
    ),
    ("Everything else", "*"),
];

/// What only the game places, what is another block's variant, and what takes two cells that the
/// rules do not know to belong together.
const UNLISTED: &str = "air structure_void piston_head moving_piston *wall_* potted_* attached_* \
    *_plant *_crop *candle_cake *item_frame *_portal end_gateway bubble_column big_dripleaf_stem \
    *_bed sunflower lilac rose_bush peony tall_grass large_fern tall_seagrass small_dripleaf";

/// Blocks that no item of the same name places.
const WITHOUT_ITEM: &str = "redstone_wire tripwire water lava powder_snow *_cauldron fire soul_fire \
    tickwork:* carrots potatoes beetroots *melon_stem *pumpkin_stem cocoa sweet_berry_bush \
    cave_vines bamboo_sapling frosted_ice";

/// Every block and item that this crate knows by name, to look through or to search.
///
/// ```
/// # use bevy_tickwork_redstone::BlockPalette;
/// let palette = BlockPalette::default();
/// assert_eq!(palette.search("Wool grey")?[0].name(), "gray_wool");
/// assert_eq!(palette.search_items("totem")[0], "totem_of_undying");
/// # Ok::<(), bevy_tickwork_redstone::ParseBlockError>(())
/// ```
#[derive(Debug, Clone)]
pub struct BlockPalette {
    groups: Vec<PaletteGroup>,
    /// For each block of each group, in order.
    keywords: Vec<Keywords>,
    items: Vec<(&'static str, Keywords)>,
}

/// Blocks of one sort in the [`BlockPalette`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PaletteGroup {
    /// Such as `Wool`.
    pub title: &'static str,
    /// In the order in which to show them.
    pub blocks: Vec<LooseBlock>,
}

impl Default for BlockPalette {
    fn default() -> Self {
        let listed = block_names().filter(|name| !matches_any(name, UNLISTED));
        let mut names: Vec<_> = listed.map(|name| (place_of(name), name)).collect();
        names.sort_unstable();
        names.dedup();

        let group = |(index, &(title, _))| {
            let own = names.iter().filter(|((group, ..), _)| *group == index);
            let own = own.map(|(_, name)| LooseBlock::new(NamedState::new(name)));
            let blocks = with_states(title).into_iter().chain(own).collect();
            PaletteGroup { title, blocks }
        };
        let groups: Vec<_> = GROUPS.iter().enumerate().map(group).collect();
        let blocks = groups.iter().flat_map(|group| &group.blocks);
        let keywords = blocks.map(|it| Keywords::new(it.name(), &it.label()));

        let mut items: Vec<_> = item::names().chain(renamed_items()).collect();
        let placed = names.iter().map(|&(_, name)| name);
        items.extend(placed.filter(|name| !matches_any(name, WITHOUT_ITEM)));
        // Of equal matches, the one with the least else in its name is the best.
        items.sort_unstable_by_key(|&name| (name.len(), name));
        items.dedup();
        let items = items.into_iter().map(|it| (it, Keywords::new(it, it)));
        Self {
            keywords: keywords.collect(),
            items: items.collect(),
            groups,
        }
    }
}

impl BlockPalette {
    /// All blocks, with those first that circuits need the most.
    pub fn groups(&self) -> &[PaletteGroup] {
        &self.groups
    }

    /// The blocks that `text` may mean, from the best. Its words may be cut short, and come in any
    /// case and order.
    ///
    /// Properties in brackets, as in `repeater[delay=3]`, give the best match in that state, or the
    /// reason why it has none such. A name with a mod's namespace is taken as it is.
    pub fn search(&self, text: &str) -> Result<Vec<LooseBlock>, ParseBlockError> {
        let (name, properties) = text.split_once('[').unwrap_or((text, ""));
        let blocks = self.groups.iter().flat_map(|group| &group.blocks);
        let found = find(blocks.zip(&self.keywords), name);
        // So that what is half typed is no error, the bracket need not be closed.
        let properties = properties.trim().trim_end_matches(']');
        let typed = name.trim().to_lowercase().replace(' ', "_");
        let typed = plain(&typed);
        let is_exact = typed.contains(':') || block_names().any(|it| it == typed);
        let name = match found.first() {
            Some(_) if properties.is_empty() => return Ok(found.into_iter().cloned().collect()),
            _ if is_exact => typed,
            Some(best) => best.name(),
            None => return Ok(Vec::new()),
        };
        Ok(vec![format!("{name}[{properties}]").parse()?])
    }

    /// The names of the items that `text` may mean, from the best. All of them match no text.
    pub fn search_items(&self, text: &str) -> Vec<&'static str> {
        find(self.items.iter().map(|(name, words)| (*name, words)), text)
    }
}

/// Its group, the pattern in that, and its colour.
fn place_of(name: &str) -> (usize, usize, Option<u8>) {
    let patterns = GROUPS.iter().enumerate().flat_map(|(group, (_, all))| {
        let all = all.split_ascii_whitespace().enumerate();
        all.map(move |(index, pattern)| (group, index, pattern))
    });
    let matching = patterns.filter(|(.., pattern)| matches(name, pattern));
    let best = matching.min_by_key(|(.., pattern)| Reverse(pattern.len()));
    let (group, index, _) = best.unwrap_or_default();
    (group, index, DyeColor::split(name).map(|(it, _)| it as u8))
}

/// The blocks of a group that are more than a name.
fn with_states(title: &str) -> Vec<LooseBlock> {
    match title {
        // Dust lies on a slab only if that is in the upper half.
        BASICS => {
            let slab = NamedState::new("smooth_stone_slab").with("type", "top");
            vec![LooseBlock::new(slab)]
        }
        STRENGTHS => (0..=MAX_POWER).map(LooseBlock::barrel).collect(),
        _ => Vec::new(),
    }
}
