//! Finding a block's row.

use std::sync::LazyLock;

use super::{ROWS, Row};
use crate::block::{named_state::NamedState, pattern::matches};

/// What may stand for a `$` word in a name.
const FAMILIES: &[(&str, &str)] = &[
    (
        "$wood",
        "oak spruce birch jungle acacia dark_oak mangrove cherry pale_oak poplar bamboo \
         bamboo_mosaic crimson warped",
    ),
    ("$coral", "tube brain bubble fire horn"),
];

/// One of the names of a row.
struct Selector {
    pattern: String,
    property: Option<(&'static str, &'static str)>,
    row: &'static Row,
}

static SELECTORS: LazyLock<Vec<Selector>> = LazyLock::new(|| {
    let mut selectors = Vec::new();
    for row in ROWS {
        for name in row.names.split_ascii_whitespace() {
            let (name, property) = name.split_once('[').unwrap_or((name, ""));
            let property = property.trim_end_matches(']').split_once('=');
            let family = FAMILIES.iter().find(|(word, _)| name.contains(word));
            let (word, members) = family.copied().unwrap_or((name, name));
            selectors.extend(members.split(' ').map(|member| Selector {
                pattern: name.replace(word, member),
                property,
                row,
            }));
        }
    }
    selectors
});

impl Row {
    /// The row of a block, if its name is known.
    pub(crate) fn of(java: &NamedState) -> Option<&'static Self> {
        let name = java.name();
        // A mod's `gears:iron_door` need not work as a door does.
        let is_modded = name.contains(':');
        let has = |(key, value)| java.get(key).is_some_and(|it| it.to_string() == value);
        let selector = SELECTORS.iter().find(|it| {
            matches(name, &it.pattern)
                && (!is_modded || name == it.pattern)
                && it.property.is_none_or(has)
        });
        selector.map(|it| it.row)
    }

    /// The row that lists `name`, spelt just so. It is for constants, which then fail to compile if
    /// there is none.
    pub(in crate::block) const fn listing(name: &str) -> &'static Self {
        let mut index = 0;
        while !has_word(ROWS[index].names.as_bytes(), name.as_bytes()) {
            index += 1;
        }
        &ROWS[index]
    }
}

const fn has_word(text: &[u8], word: &[u8]) -> bool {
    let (mut index, mut start, mut agrees) = (0, 0, true);
    while index <= text.len() {
        let length = index - start;
        if index < text.len() && text[index] != b' ' {
            agrees &= length < word.len() && text[index] == word[length];
        } else if agrees && length == word.len() {
            return true;
        } else {
            (start, agrees) = (index + 1, true);
        }
        index += 1;
    }
    false
}
