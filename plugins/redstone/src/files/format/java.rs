//! What the formats of Java Edition share.

use super::{
    Structure,
    java_version::{FIRST_FLATTENED, VERSION_1_13, has_ids, with_sides},
    structure::palette::{Palette, SavedState},
};
use crate::{
    BuildError, Rules,
    block::named_state::{NamedState, Property},
    block::pattern::matches_any,
    files::nbt::{Compound, Nbt},
};

/// Names that only 1.12 and earlier have.
const UNFLATTENED: &str = "*powered_repeater *powered_comparator unlit_redstone_torch \
    lit_redstone_lamp noteblock wooden_button wooden_pressure_plate golden_rail wool concrete \
    stained_glass stained_hardened_clay planks slime";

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
