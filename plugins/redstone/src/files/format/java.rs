//! What the three formats of Java Edition share, and what has changed between its versions.

use super::{
    Structure,
    palette::{Palette, SavedState},
    region::Region,
};
use crate::{
    BuildError, Rules,
    block::named_state::{NamedState, Property, namespaced},
    block::pattern::{look_up, matches_any},
    files::nbt::{Compound, Nbt},
};

/// 1.21.4, whose names are written.
pub(super) const GAME_VERSION: i32 = 4189;

/// 1.13.2, which files from before the formats named a version are taken to be from.
pub(super) const VERSION_1_13: i32 = 1631;

/// The snapshot of 1.13 that gave blocks the names and properties that they have today.
const FIRST_FLATTENED: i32 = 1451;

/// The snapshot of 1.16 before which dust with no connections powered all four sides.
pub(crate) const FIRST_WITH_DOTS: i32 = 2531;

/// The snapshot of 1.17 in which a cauldron with water became a block of its own.
const FIRST_WITH_WATER_CAULDRONS: i32 = 2679;

/// The snapshot of 26.3 from which palette entries have `id` and `properties`.
const FIRST_WITH_IDS: i32 = 5006;

/// The version that renamed a block, its old name and its new one.
const RENAMED: &[(i32, &str, &str)] = &[
    (1802, "sign", "oak_sign"),
    (1802, "wall_sign", "oak_wall_sign"),
    (1802, "stone_slab", "smooth_stone_slab"),
    (2680, "grass_path", "dirt_path"),
    (3692, "grass", "short_grass"),
];

/// Names that only 1.12 and earlier have.
const UNFLATTENED: &str = "*powered_repeater *powered_comparator unlit_redstone_torch \
    lit_redstone_lamp noteblock wooden_button wooden_pressure_plate golden_rail wool concrete \
    stained_glass stained_hardened_clay planks slime";

const DUST_SIDES: [&str; 4] = ["north", "east", "south", "west"];

/// The id of the block entity, for the blocks whose own name is not that.
const BLOCK_ENTITY_IDS: &[(&str, &str)] = &[
    ("*_hanging_sign", "hanging_sign"),
    ("*sign", "sign"),
    ("*_banner", "banner"),
    ("*_bed", "bed"),
    ("*_head *_skull", "skull"),
    ("*_shulker_box", "shulker_box"),
    ("*copper_chest", "chest"),
    ("*_shelf", "shelf"),
    ("*copper_golem_statue", "copper_golem_statue"),
    ("*command_block", "command_block"),
    ("suspicious_*", "brushable_block"),
    ("soul_campfire", "campfire"),
    ("bee_nest", "beehive"),
    ("moving_piston", "piston"),
    ("spawner", "mob_spawner"),
];

/// Removes the field that holds the game's version. Tools write 0 or less for an unknown one.
pub(super) fn take_version(root: &mut Compound, name: &str) -> Option<i32> {
    let version = root.get(name).filter(|&version: &i32| version > 0)?;
    root.remove(name);
    Some(version)
}

/// Refuses a file from 1.12 or earlier, whose blocks would be misread.
pub(super) fn check_age(structure: &Structure) -> Result<(), BuildError> {
    if structure.format.rules() != Rules::Java {
        return Ok(());
    }
    let palettes = structure.regions.iter().map(|region| &region.palette);
    let is_too_old = match structure.data_version {
        Some(version) if version < FIRST_FLATTENED => true,
        // The version may be a guess, but then the blocks tell.
        None | Some(VERSION_1_13) => palettes.flat_map(Palette::states).any(is_unflattened),
        Some(_) => false,
    };
    if is_too_old {
        return Err(too_old());
    }
    Ok(())
}

fn is_unflattened(SavedState { state, .. }: &SavedState) -> bool {
    let is_mounted = matches_any(state.name(), "lever stone_button");
    let facing = state.word("facing");
    matches_any(state.name(), UNFLATTENED)
        || state.name() == "redstone_torch" && facing.is_some()
        || is_mounted && facing.is_some_and(|it| matches_any(it, "up* down*"))
        || !state.name().contains(':') && state.get("variant").is_some()
}

pub(super) fn too_old() -> BuildError {
    BuildError::Unsupported(
        "it is too old, from Minecraft 1.12 or earlier; load it in a later version and save it again"
            .to_owned(),
    )
}

/// What the game turns a state from an older version into.
pub(crate) fn upgrade(state: &NamedState, version: Option<i32>) -> NamedState {
    let is_before = |since| version.is_some_and(|version| version < since);
    let is_lone = || {
        DUST_SIDES
            .iter()
            .all(|side| state.word(side) == Some("none"))
    };
    let name = match state.name() {
        "redstone_wire" if is_before(FIRST_WITH_DOTS) && is_lone() => {
            return with_sides(state.clone(), "side");
        }
        "cauldron" if is_before(FIRST_WITH_WATER_CAULDRONS) && state.number("level") > Some(0) => {
            "water_cauldron"
        }
        name => RENAMED
            .iter()
            .find(|&&(since, old, _)| is_before(since) && old == name)
            .map_or(name, |&(_, _, new)| new),
    };
    state.clone().renamed(name)
}

fn with_sides(dust: NamedState, reach: &str) -> NamedState {
    DUST_SIDES
        .iter()
        .fold(dust, |dust, side| dust.with(side, reach))
}

/// Reads the list of states that `.litematic` and `.nbt` have.
pub(super) fn read_palette(entries: Vec<Nbt>) -> Result<Palette, BuildError> {
    Palette::read(entries, |entry| read_state(entry).map(SavedState::from))
}

fn read_state(entry: &Nbt) -> Result<NamedState, BuildError> {
    if let Some(name) = entry.get() {
        return Ok(default_state(name));
    }
    let entry: &Compound = entry.require("palette entry")?;
    // A list that mixes names with compounds wraps each name in a field that has none.
    let (mut state, properties) = match entry.get("id").or(entry.get("")) {
        Some(name) => (default_state(name), entry.get::<&Compound>("properties")),
        None => (
            NamedState::new(entry.require("Name")?),
            entry.get("Properties"),
        ),
    };
    for (key, value) in properties.into_iter().flat_map(Compound::iter) {
        state = state.with(key, Property::from_java(value.require(key)?));
    }
    Ok(state)
}

/// The game writes a bare name for a block's default state, and that of dust is a dot.
fn default_state(name: &str) -> NamedState {
    let state = NamedState::new(name);
    match state.name() {
        "redstone_wire" => with_sides(state, "none"),
        _ => state,
    }
}

/// Whether that version's palette entries have `id` and `properties`.
pub(super) fn has_ids(version: Option<i32>) -> bool {
    version.is_some_and(|version| version >= FIRST_WITH_IDS)
}

/// Writes a state for the list that [`read_palette`] reads.
pub(super) fn write_state(state: &NamedState, version: Option<i32>) -> Nbt {
    let (name_key, properties_key) = if has_ids(version) {
        ("id", "properties")
    } else {
        ("Name", "Properties")
    };
    let mut entry = Compound::from([(name_key, Nbt::Text(state.namespaced_name()))]);
    let properties: Compound = state
        .properties()
        .map(|(key, value)| (key, Nbt::Text(value.to_string())))
        .collect();
    if !properties.is_empty() {
        entry.insert(properties_key, properties.into());
    }
    entry.into()
}

/// A list of palette entries, which must all be of one type.
pub(super) fn palette_list(mut entries: Vec<Nbt>) -> Nbt {
    if entries
        .iter()
        .any(|entry| entry.get::<&Compound>().is_some())
    {
        for entry in entries.iter_mut().filter(|it| it.get::<&str>().is_some()) {
            *entry = [("", entry.clone())].into();
        }
    }
    Nbt::List(entries)
}

/// The block that stands for void in the formats that must have one in every cell.
pub(super) fn structure_void() -> SavedState {
    NamedState::new("structure_void").into()
}

/// Gives each block entity its `id`, which some versions of Litematica leave out.
pub(super) fn complete_ids(region: &mut Region) {
    for (&pos, data) in &mut region.block_entities {
        if data.field("id").is_none_or(Nbt::is_empty)
            && let Some(entry) = region.blocks.get(pos).flatten()
        {
            let block = region.palette[entry].state.name();
            let id = look_up(block, BLOCK_ENTITY_IDS).filter(|_| !block.contains(':'));
            data.insert("id", Nbt::Text(namespaced(id.unwrap_or(block))));
        }
    }
}
