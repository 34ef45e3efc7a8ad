//! Finding a block or an item by what a person types.

use crate::block::pattern::look_up;

/// Spellings that stand for another word, in a name as in a search.
const SPELLINGS: &[(&str, &str)] = &[
    ("grey", "gray"),
    ("chiselled", "chiseled"),
    ("oxidised", "oxidized"),
    ("signal ss level", "strength"),
    ("upper", "top"),
];

/// What builders call a block, which finds it before any other. Commas separate two such names.
const NICKNAMES: &[(&str, &str)] = &[
    (
        "redstone_wire redstone",
        "dust, wire, redstone, redstone dust, redstone wire",
    ),
    ("redstone_torch", "torch, inverter"),
    ("repeater", "redstone repeater, diode"),
    ("comparator", "redstone comparator"),
    ("lever", "switch"),
    ("stone_button", "button"),
    ("redstone_lamp", "lamp"),
    ("redstone_block", "block of redstone"),
    ("waxed_copper_bulb", "bulb, copper bulb"),
    ("stone_pressure_plate", "plate, pressure plate"),
    ("heavy_weighted_pressure_plate", "iron pressure plate"),
    ("light_weighted_pressure_plate", "gold pressure plate"),
    ("target", "target block"),
    ("daylight_detector", "daylight sensor"),
    ("tripwire", "string"),
    ("slime_block", "slime"),
    ("honey_block", "honey"),
    ("smooth_stone_slab", "slab"),
    ("oak_sign", "sign, wall sign"),
    ("oak_door", "door"),
    ("oak_trapdoor", "trapdoor"),
    ("oak_fence_gate", "gate, fence gate"),
    ("white_wool", "wool"),
    ("white_concrete", "concrete"),
    ("totem_of_undying", "totem"),
];

/// How well something matches, from the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Nickname,
    Name,
    /// Each word of the search is one of its words.
    Words,
    /// Each begins one of them.
    Beginnings,
    /// Each is somewhere in its words run together, as in `noteblock`.
    Inside,
}

/// The words that something is found by.
#[derive(Debug, Clone)]
pub(super) struct Keywords {
    name: Vec<String>,
    nicknames: Vec<Vec<String>>,
}

impl Keywords {
    pub(super) fn new(name: &str, label: &str) -> Self {
        let nicknames = look_up(name, NICKNAMES).into_iter();
        Self {
            name: words(label),
            nicknames: nicknames.flat_map(|it| it.split(',')).map(words).collect(),
        }
    }

    fn fit(&self, search: &[String]) -> Option<Fit> {
        let is_same = |words: &Vec<String>| {
            let is_reordered =
                words.len() == search.len() && words.iter().all(|word| search.contains(word));
            is_reordered || words.concat() == search.concat()
        };
        let has_all = |fits: fn(&str, &str) -> bool| {
            let own = || self.nicknames.iter().flatten().chain(&self.name);
            search.iter().all(|part| own().any(|word| fits(word, part)))
        };
        if self.nicknames.iter().any(is_same) {
            Some(Fit::Nickname)
        } else if is_same(&self.name) {
            Some(Fit::Name)
        } else if has_all(|word, part| word == part) {
            Some(Fit::Words)
        } else if has_all(|word, part| word.starts_with(part) || is_plural(part, word)) {
            Some(Fit::Beginnings)
        } else {
            let joined = self.name.concat();
            let is_inside = search.iter().all(|part| joined.contains(part.as_str()));
            is_inside.then_some(Fit::Inside)
        }
    }
}

/// The entries that match, from the best. Equal ones stay in their order.
pub(super) fn find<'a, T: 'a>(
    entries: impl Iterator<Item = (T, &'a Keywords)>,
    text: &str,
) -> Vec<T> {
    let search = words(text);
    let fits = entries.filter_map(|(entry, keywords)| Some((keywords.fit(&search)?, entry)));
    let mut found: Vec<_> = fits.collect();
    found.sort_by_key(|&(fit, _)| fit);
    found.into_iter().map(|(_, entry)| entry).collect()
}

fn is_plural(part: &str, word: &str) -> bool {
    matches!(part.strip_prefix(word), Some("s" | "es"))
}

/// In lower case and one spelling. A number is a word of its own, as in `ss7`.
fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace("minecraft:", " ");
    let mut words = Vec::new();
    for piece in text.split(|it: char| !it.is_alphanumeric()) {
        let (word, number) = piece.split_at(piece.trim_end_matches(char::is_numeric).len());
        let word = look_up(word, SPELLINGS).unwrap_or(word);
        let parts = [word, number].into_iter().filter(|it| !it.is_empty());
        words.extend(parts.map(str::to_owned));
    }
    words
}
