//! The tables that pair Java's names and properties with Bedrock's.
//!
//! They are text, in paragraphs. The lines at the margin name blocks, and the indented lines after
//! them give the properties of all those blocks:
//!
//! ```text
//! oak_trapdoor <-> trapdoor
//! {spruce,iron}_trapdoor
//!   half={bottom,top} <-> upside_down_bit={false,true}; powered=false <-> -
//! ```
//!
//! | Notation | Meaning |
//! |---|---|
//! | `JAVA <-> BEDROCK` | These are the same. `->` and `<-` hold one way only, as for an old name. |
//! | `~>`, `<~` | The other edition has no such thing, and this stands in for it. |
//! | Names with no arrow | Both editions call these blocks so. |
//! | `{a,b}`, `{0..3}` | Expands as in a shell. The two sides pair up in order, and the shorter repeats. |
//! | `;` and `\|` | Separate two properties, and two cases of one property. |
//! | `-` | Nothing: only one edition has the property. |
//! | `data.KEY` | A field of Bedrock's block entity. |
//! | `$name = TEXT` | `$name` stands for the text from here on. |
//!
//! A line that ends in a separator or an arrow goes on in the next. Of the rows or cases that could
//! apply, the one that agrees best with the block is taken, and of equals the first. So exceptions
//! come before their families, and defaults before other values.

mod parse;

use std::{cmp::Reverse, sync::LazyLock};

use bevy::platform::collections::HashMap;

use crate::{
    Rules, block,
    block::named_state::{NamedState, Property},
};

/// The blocks of Java 1.13 to 26.3 and Bedrock 1.16 to 26.50.
pub(super) static BLOCKS: LazyLock<Table> = LazyLock::new(|| {
    let mut parts = vec![include_str!("name_table/common.txt")];
    parts.extend(block::bedrock_states());
    parts.extend([
        include_str!("name_table/redstone.txt"),
        include_str!("name_table/building.txt"),
        include_str!("name_table/nature.txt"),
    ]);
    parse::table(&parts)
});

/// Only the items whose names differ.
pub(super) static ITEMS: LazyLock<Table> = LazyLock::new(|| {
    parse::table(&[
        include_str!("name_table/common.txt"),
        include_str!("name_table/items.txt"),
    ])
});

#[derive(Debug, Default)]
pub(super) struct Table {
    to_bedrock: Dictionary,
    to_java: Dictionary,
}

/// One direction of a table.
#[derive(Debug, Default)]
struct Dictionary {
    /// By the name that is translated.
    rows: HashMap<String, Vec<Row>>,
    /// For each paragraph, the cases of each of its properties.
    paragraphs: Vec<Vec<Vec<Case>>>,
}

#[derive(Debug)]
struct Row {
    case: Case,
    paragraph: usize,
}

/// What some properties become. In a row, the two sides have names as well.
#[derive(Debug, Clone)]
struct Case {
    from: NamedState,
    to: NamedState,
    fit: Fit,
}

/// A block or an item in the other edition's words.
#[derive(Debug)]
pub(super) struct Translation {
    pub state: NamedState,
    pub fit: Fit,
    /// The first property whose value could not be carried over.
    pub misfit: Option<Misfit>,
    /// Whether the table has a place for water in this block.
    pub holds_water: bool,
}

/// How well the name of a [`Translation`] fits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Exact,
    /// The other edition has no such block.
    StandIn,
    /// The name is in no table, and has been kept.
    Unknown,
}

/// A value that the other edition cannot express, or that no edition has.
#[derive(Debug)]
pub(super) struct Misfit {
    pub key: String,
    pub found: Property,
    pub allowed: Vec<String>,
}

impl Table {
    /// The state as `edition` has it, with every property, if its name is in the table.
    pub(super) fn translate(&self, state: &NamedState, edition: Rules) -> Option<Translation> {
        let dictionary = self.dictionary(edition);
        let rows = dictionary.rows.get(state.name())?;
        let row = rows.iter().min_by_key(|row| row.case.distance(state))?;
        let mut translation = Translation {
            state: NamedState::new(row.case.to.name()),
            fit: row.case.fit,
            misfit: row.case.misfit(state, rows.iter().map(|row| &row.case)),
            holds_water: false,
        };
        for cases in &dictionary.paragraphs[row.paragraph] {
            let case = cases.iter().min_by_key(|case| case.distance(state))?;
            let misfit = case.misfit(state, cases.iter());
            translation.misfit = translation.misfit.or(misfit);
            translation.holds_water |= case.from.get(super::WATERLOGGED).is_some();
            translation.state = case.apply(translation.state);
        }
        translation.state = row.case.apply(translation.state);
        Some(translation)
    }

    /// Every name that can be translated to `edition`.
    #[cfg(test)]
    pub(super) fn names(&self, edition: Rules) -> impl Iterator<Item = &str> {
        self.dictionary(edition).rows.keys().map(String::as_str)
    }

    /// The names that Java has today, which are those that translate both ways. Some come twice.
    pub(super) fn java_names(&self) -> impl Iterator<Item = &str> {
        let rows = self.to_java.rows.values().flatten();
        let exact = rows.filter(|row| row.case.fit == Fit::Exact);
        exact.map(|row| row.case.to.name())
    }

    /// Each value of each property of Java's block, with the defaults first. Some come twice.
    pub(super) fn java_properties(&self, name: &str) -> impl Iterator<Item = (&str, &Property)> {
        let Dictionary { rows, paragraphs } = &self.to_bedrock;
        let rows = rows.get(name).into_iter().flatten();
        let shared = rows.clone().flat_map(|row| &paragraphs[row.paragraph]);
        let cases = shared.flatten().chain(rows.map(|row| &row.case));
        cases.flat_map(|case| case.from.properties())
    }

    fn dictionary(&self, edition: Rules) -> &Dictionary {
        match edition {
            Rules::Bedrock => &self.to_bedrock,
            Rules::Java => &self.to_java,
        }
    }
}

impl Case {
    /// How many of its properties the state contradicts, and how many it shares.
    fn distance(&self, state: &NamedState) -> (usize, Reverse<usize>) {
        let (mut contradicted, mut shared) = (0, 0);
        for (key, value) in self.from.properties() {
            match state.get(key) {
                Some(found) if are_equal(found, value) => shared += 1,
                Some(_) => contradicted += 1,
                None => {}
            }
        }
        (contradicted, Reverse(shared))
    }

    /// What keeps this case, the closest of `all`, from fitting the state exactly.
    fn misfit<'a>(
        &self,
        state: &NamedState,
        all: impl Iterator<Item = &'a Self> + Clone,
    ) -> Option<Misfit> {
        let (_, Reverse(shared)) = self.distance(state);
        state.properties().find_map(|(key, found)| {
            let fits = match self.from.get(key) {
                // A row's stand-in is for the whole block, and a property's for its value.
                Some(_) if self.fit == Fit::StandIn && self.from.name().is_empty() => false,
                Some(value) => are_equal(found, value),
                None => shared > 0,
            };
            if fits {
                return None;
            }
            let values = all.clone().filter_map(|case| case.from.get(key));
            let mut allowed: Vec<_> = values.map(ToString::to_string).collect();
            allowed.sort_unstable();
            allowed.dedup();
            // A property with one value in the table is only there as a default.
            (allowed.len() > 1).then(|| Misfit {
                key: key.to_owned(),
                found: found.clone(),
                allowed,
            })
        })
    }

    fn apply(&self, state: NamedState) -> NamedState {
        let properties = self.to.properties();
        properties.fold(state, |state, (key, value)| state.with(key, value.clone()))
    }
}

/// Some of Bedrock's files hold a flag as a number, or the reverse.
fn are_equal(a: &Property, b: &Property) -> bool {
    match (a, b) {
        (Property::Flag(flag), Property::Number(number))
        | (Property::Number(number), Property::Flag(flag)) => i32::from(*flag) == *number,
        _ => a == b,
    }
}
