//! What a comparator reads from a block that has no slots.

use super::{heading_of, look_up, stacks::item_name};
use crate::{
    Heading,
    block::named_state::NamedState,
    files::nbt::{Compound, Nbt},
};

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

/// The level of a block that a comparator reads by something other than its slots.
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
