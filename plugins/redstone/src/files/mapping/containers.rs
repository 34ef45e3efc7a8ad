//! What a comparator reads from a block.

use super::{heading_of, look_up};
use crate::{
    Heading, WarningKind,
    block::named_state::{NamedState, plain},
    files::nbt::{Compound, Nbt},
    files::warning::Concern,
};

const SLOTS: &[(&str, u8)] = &[
    ("chest trapped_chest *copper_chest barrel *shulker_box", 27),
    ("dispenser dropper crafter", 9),
    ("hopper brewing_stand", 5),
    ("furnace blast_furnace smoker", 3),
    ("decorated_pot", 1),
];

/// Everything else stacks to 64. Both editions' names are here.
const STACK_LIMITS: &[(&str, i32)] = &[
    ("*_spawn_egg turtle_egg sniffer_egg dragon_egg", 64),
    (
        "*egg snowball ender_pearl bucket honey_bottle armor_stand written_book *sign *banner",
        16,
    ),
    (
        "*_sword *_pickaxe *_axe *_shovel *_hoe *_spear *_helmet *_chestplate *_leggings *_boots \
         *_armor *_harness *_bucket *boat *_raft *minecart *potion *_stew *_soup *bed \
         *shulker_box *bundle *banner_pattern music_disc_* record_* *_on_a_stick bow crossbow \
         trident mace shield elytra shears flint_and_steel fishing_rod brush spyglass saddle \
         totem_of_undying enchanted_book writable_book knowledge_book debug_stick goat_horn cake",
        1,
    ),
];

/// What a jukebox reads with each disc.
const DISCS: &[(&str, u8)] = &[
    ("13", 1),
    ("cat", 2),
    ("blocks", 3),
    ("chirp", 4),
    ("far", 5),
    ("mall", 6),
    ("mellohi", 7),
    ("stal", 8),
    ("strad lava_chicken", 9),
    ("ward tears", 10),
    ("11 creator_music_box", 11),
    ("wait creator", 12),
    ("pigstep precipice", 13),
    ("otherside relic", 14),
    ("5", 15),
];

/// How full a container is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Inventory {
    /// In full stacks. The game sums these in 32 bits, which decides levels at their very edges.
    stacks: f32,
    slots: u8,
}

impl Inventory {
    pub(super) fn read(
        java: &NamedState,
        data: &Compound,
        concerns: &mut Vec<Concern>,
    ) -> Option<Self> {
        let slots = look_up(java.name(), SLOTS)?;
        if data.field("LootTable").is_some() {
            let effect = "its loot is not generated, so it reads as empty";
            concerns.push(Concern::new(WarningKind::NotSimulated, java.name(), effect));
        }
        let mut stacks = 0.0;
        for item in data.compounds("Items").chain(data.get("item")) {
            let name = item_name(item);
            let own_limit = item
                .get::<&Compound>("components")
                .and_then(|components| components.get::<i32>("minecraft:max_stack_size"));
            if own_limit.is_none() && name.contains(':') {
                let effect = "this item is unknown, and is taken to stack to 64";
                concerns.push(Concern::new(WarningKind::Unknown, name, effect));
            }
            let limit = own_limit.or_else(|| look_up(name, STACK_LIMITS));
            stacks += item_count(item).max(0) as f32 / limit.unwrap_or(64).max(1) as f32;
        }
        Some(Self { stacks, slots })
    }

    /// Both halves of a double chest.
    pub(crate) fn joined(self, other: Self) -> Self {
        Self {
            stacks: self.stacks + other.stacks,
            slots: self.slots + other.slots,
        }
    }

    pub(crate) fn level(self) -> u8 {
        if self.stacks == 0.0 {
            return 0;
        }
        let fullness = (self.stacks / f32::from(self.slots)).min(1.0);
        1 + (fullness * 14.0) as u8
    }
}

pub(super) fn item_name(item: &Compound) -> &str {
    plain(item.get("id").or(item.get("Name")).unwrap_or("air"))
}

pub(super) fn item_count(item: &Compound) -> i32 {
    item.get("count").or(item.get("Count")).unwrap_or(1)
}

/// The level of a block that a comparator reads by something other than its fullness.
pub(super) fn gauge(java: &NamedState, data: &Compound) -> Option<u8> {
    let number = |key| java.number(key).unwrap_or(0).clamp(0, 15);
    let level = match java.name() {
        "cake" => 14 - 2 * number("bites"),
        name if name.ends_with("candle_cake") => 14,
        "composter" | "cauldron" | "water_cauldron" | "powder_snow_cauldron" => number("level"),
        "lava_cauldron" => 3,
        "beehive" | "bee_nest" => number("honey_level"),
        "respawn_anchor" => number("charges") * 15 / 4,
        "end_portal_frame" => 15 * number("eye"),
        "jukebox" => {
            let disc = data.get("RecordItem").map_or("", item_name);
            let title = disc
                .strip_prefix("music_disc_")
                .or(disc.strip_prefix("record_"));
            title
                .and_then(|title| look_up(title, DISCS))
                .unwrap_or(0)
                .into()
        }
        "item_frame" | "glow_item_frame" if data.field("Item").is_none() => 0,
        "item_frame" | "glow_item_frame" => match data.field("ItemRotation") {
            Some(Nbt::Float(degrees)) => ((degrees / 45.0) as i32).rem_euclid(8) + 1,
            turns => turns.and_then(Nbt::get::<i32>).unwrap_or(0).rem_euclid(8) + 1,
        },
        "chiseled_bookshelf" => data
            .get::<i32>("last_interacted_slot")
            .map(|slot| slot.saturating_add(1))
            .or(data.get("LastInteractedSlot"))
            .unwrap_or(0),
        "lectern" => lectern_level(data),
        _ => return None,
    };
    Some(level.clamp(0, 15) as u8)
}

fn lectern_level(data: &Compound) -> i32 {
    let Some(book) = data.get::<&Compound>("Book").or(data.get("book")) else {
        return 0;
    };
    let components: Option<&Compound> = book.get("components");
    let contents = components
        .into_iter()
        .flat_map(Compound::iter)
        .filter_map(|(_, component)| component.get::<&Compound>())
        .chain(book.get("tag"));
    let pages = contents.filter_map(|content| content.get::<&[Nbt]>("pages"));
    let last = pages.map(<[Nbt]>::len).max().unwrap_or(0).saturating_sub(1);
    let page: i32 = data.get("Page").or(data.get("page")).unwrap_or(0);
    let progress = match last {
        0 => 1.0,
        _ => (page as f32 / last as f32).min(1.0),
    };
    1 + (progress * 14.0) as i32
}

/// The side on which the other half of a double chest is.
pub(super) fn other_half(java: &NamedState) -> Option<Heading> {
    let front = heading_of(java)?;
    match java.word("type")? {
        "left" => Some(front.clockwise()),
        "right" => Some(front.clockwise().opposite()),
        _ => None,
    }
}

/// The least redstone that makes a barrel or a chest read `level`.
pub(super) fn filled_to(level: u8) -> Compound {
    let level = u32::from(level.min(15));
    let total = (level.saturating_sub(1) * 27 * 64).div_ceil(14).max(level) as i32;
    let counts = (0..27).map(|slot| (slot, (total - 64 * i32::from(slot)).min(64)));
    let items = counts.filter(|&(_, count)| count > 0).map(|(slot, count)| {
        Nbt::from([
            ("id", "redstone".into()),
            ("count", Nbt::Int(count)),
            ("Slot", Nbt::Byte(slot)),
        ])
    });
    Compound::from([("Items", Nbt::List(items.collect()))])
}
