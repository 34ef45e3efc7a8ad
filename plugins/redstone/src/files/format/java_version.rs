//! What has changed between the versions of Java Edition.

use crate::block::{named_state::NamedState, pattern::matches_any};

/// 1.21.4, whose names are written.
pub(crate) const GAME_VERSION: i32 = 4189;

/// 1.13.2, which files from before the formats named a version are taken to be from.
pub(super) const VERSION_1_13: i32 = 1631;

/// The snapshot of 1.13 that gave blocks the names and properties that they have today.
pub(super) const FIRST_FLATTENED: i32 = 1451;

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

/// The same for items whose old name has not been used again.
const RENAMED_ITEMS: &[(i32, &str, &str)] = &[
    (1802, "sign", "oak_sign"),
    (2680, "grass_path", "dirt_path"),
    (3692, "grass", "short_grass"),
    (3800, "scute", "turtle_scute"),
    (4541, "chain", "iron_chain"),
];

/// The version that changed the states of some blocks in a way that [`upgrade`] does not follow.
const RESTATED: &[(i32, &str)] = &[
    (2503, "*_wall"),
    (2518, "jigsaw"),
    (4294, "creaking_heart"),
    (4541, "chain"),
];

const DUST_SIDES: [&str; 4] = ["north", "east", "south", "west"];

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

/// Whether only the game can take the state `from` one version up `to` the other.
pub(crate) fn needs_the_game(state: &NamedState, from: i32, to: i32) -> bool {
    RESTATED
        .iter()
        .any(|&(since, names)| from < since && since <= to && matches_any(state.name(), names))
}

/// What that version calls an item that may have an older name.
pub(crate) fn item_name_in(name: &str, version: Option<i32>) -> &str {
    RENAMED_ITEMS
        .iter()
        .find(|&&(since, old, _)| old == name && version >= Some(since))
        .map_or(name, |&(_, _, new)| new)
}

pub(super) fn with_sides(dust: NamedState, reach: &str) -> NamedState {
    DUST_SIDES
        .iter()
        .fold(dust, |dust, side| dust.with(side, reach))
}

/// Whether that version's palette entries have `id` and `properties`.
pub(super) fn has_ids(version: Option<i32>) -> bool {
    version.is_some_and(|version| version >= FIRST_WITH_IDS)
}
