//! What follows from an item's name, as `items.txt` has it.

use std::sync::LazyLock;

use bevy::platform::collections::HashMap;

use crate::block::{Fluid, Row, Rules, named_state::NamedState, pattern::matches};

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let (mut table, mut property) = (Table::default(), (0, ""));
    for (number, line) in include_str!("items.txt").lines().enumerate() {
        let Some(names) = line.strip_prefix("  ") else {
            property = (number, line);
            continue;
        };
        for name in names.split_whitespace() {
            if name.contains('*') {
                table.patterns.push((name, property));
            } else {
                table.names.entry(name).or_default().push(property);
            }
        }
    }
    table
});

/// A line that gives a property, after its number.
type Property = (usize, &'static str);

#[derive(Default)]
struct Table {
    names: HashMap<&'static str, Vec<Property>>,
    patterns: Vec<(&'static str, Property)>,
}

/// The items that the table names in full.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.names.keys().copied()
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Traits {
    java_limit: u8,
    bedrock_limit: Option<u8>,
    /// A bit for each [`Trait`].
    bits: u8,
    pub dispensing: Dispensing,
    pub compost_chance: u8,
}

/// Which of the slots that take only certain items an item fits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trait {
    Fuel,
    Brews,
    Bottle,
    Book,
}

/// What a dispenser does with an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dispensing {
    /// It leaves: dropped, shot or spawned.
    Eject,
    /// It is applied to what is in front, and stays if there is nothing.
    Use,
    /// An empty bucket.
    Fill,
    /// A full bucket.
    Pour(Fluid),
    /// A bucket of water with a mob in it.
    Release,
    /// A shulker box.
    Place,
}

impl Traits {
    /// Those of an item that the table does not have.
    const PLAIN: Self = Self {
        java_limit: 64,
        bedrock_limit: None,
        bits: 0,
        dispensing: Dispensing::Eject,
        compost_chance: 0,
    };

    pub fn of(name: &str) -> Self {
        let mut traits = Self::PLAIN;
        // Another namespace's `*_sword` need not be a sword.
        if name.contains(':') {
            return traits;
        }
        if let Some(block) = Row::of(&NamedState::new(name)) {
            traits.java_limit = block.stack;
        }
        let mut properties = TABLE.names.get(name).cloned().unwrap_or_default();
        let patterns = TABLE.patterns.iter().filter(|it| matches(name, it.0));
        properties.extend(patterns.map(|it| it.1));
        // Backwards, so that the first paragraph has the last word.
        properties.sort_unstable();
        for (_, property) in properties.into_iter().rev() {
            traits
                .give(property)
                .expect("the table of items should be well formed");
        }
        traits
    }

    pub fn with_stack_limit(mut self, limit: Option<u8>) -> Self {
        if let Some(limit) = limit {
            (self.java_limit, self.bedrock_limit) = (limit.max(1), None);
        }
        self
    }

    #[inline]
    pub fn stack_limit(&self, rules: Rules) -> u8 {
        match rules {
            Rules::Java => self.java_limit,
            Rules::Bedrock => self.bedrock_limit.unwrap_or(self.java_limit),
        }
    }

    #[inline]
    pub fn has(&self, wanted: Trait) -> bool {
        self.bits >> wanted as u8 & 1 == 1
    }

    fn give(&mut self, property: &str) -> Option<()> {
        let (key, value) = property.split_once('=').unwrap_or((property, "true"));
        match key {
            "stack" => self.java_limit = value.parse().ok()?,
            "bedrock_stack" => self.bedrock_limit = Some(value.parse().ok()?),
            "compost" => self.compost_chance = value.parse().ok()?,
            "dispense" => self.dispensing = Dispensing::named(value)?,
            "fuel" => self.set(Trait::Fuel, value.parse().ok()?),
            "brews" => self.set(Trait::Brews, value.parse().ok()?),
            "bottle" => self.set(Trait::Bottle, value.parse().ok()?),
            "book" => self.set(Trait::Book, value.parse().ok()?),
            _ => return None,
        }
        Some(())
    }

    fn set(&mut self, which: Trait, has_it: bool) {
        self.bits = self.bits & !(1 << which as u8) | u8::from(has_it) << which as u8;
    }
}

impl Dispensing {
    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "use" => Self::Use,
            "fill" => Self::Fill,
            "water" => Self::Pour(Fluid::Water),
            "lava" => Self::Pour(Fluid::Lava),
            "powder_snow" => Self::Pour(Fluid::PowderSnow),
            "mob" => Self::Release,
            "place" => Self::Place,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_property_is_known() {
        let of_patterns = TABLE.patterns.iter().map(|it| &it.1);
        for (_, property) in TABLE.names.values().flatten().chain(of_patterns) {
            assert_eq!({ Traits::PLAIN }.give(property), Some(()), "{property}");
        }
    }

    #[test]
    fn the_first_paragraph_counts() {
        let limit = |name| Traits::of(name).stack_limit(Rules::Java);
        assert_eq!(["egg", "turtle_egg"].map(limit), [16, 64]);
        assert_eq!(
            ["oak_sign", "red_bed", "powder_snow_bucket"].map(limit),
            [16, 1, 1]
        );
        let burns = |name| Traits::of(name).has(Trait::Fuel);
        assert_eq!(["oak_planks", "warped_planks"].map(burns), [true, false]);
    }
}
