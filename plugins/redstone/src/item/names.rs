//! The names of the items that place no block.

use std::sync::LazyLock;

use super::{recipe, traits};

/// Those that no table names in full. Each beginning goes with each ending.
const FAMILIES: &[(&str, &str)] = &[
    (
        "wooden_ stone_ copper_ iron_ golden_ diamond_ netherite_",
        "sword pickaxe axe shovel hoe",
    ),
    (
        "leather_ chainmail_ copper_ iron_ golden_ diamond_ netherite_",
        "helmet chestplate leggings boots",
    ),
    (
        "music_disc_",
        "13 cat blocks chirp far mall mellohi stal strad ward 11 wait pigstep otherside 5 relic",
    ),
    ("chest_ hopper_ tnt_ furnace_", "minecart"),
    ("splash_ lingering_", "potion"),
    ("wheat_ melon_ pumpkin_ beetroot_", "seeds"),
    ("cooked_", "beef porkchop chicken mutton rabbit cod salmon"),
    ("spectral_ tipped_", "arrow"),
];
const OTHERS: &str = "potion minecart bundle milk_bucket arrow feather flint leather rotten_flesh \
    beef porkchop chicken mutton rabbit cod salmon poisonous_potato ink_sac glow_ink_sac name_tag \
    lead clock compass ender_eye nether_star experience_bottle wind_charge fire_charge \
    firework_rocket prismarine_shard prismarine_crystals chorus_fruit shulker_shell echo_shard \
    nautilus_shell golden_apple";

static COMPOSED: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut names = Vec::new();
    for (beginnings, endings) in FAMILIES {
        for beginning in beginnings.split(' ') {
            names.extend(endings.split(' ').map(|it| format!("{beginning}{it}")));
        }
    }
    names
});

/// Every name that the tables of items have, in no order and some of them twice.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    let listed = OTHERS.split_ascii_whitespace();
    let composed = COMPOSED.iter().map(String::as_str);
    let tabled = traits::names().chain(recipe::names());
    listed.chain(composed).chain(tabled)
}
