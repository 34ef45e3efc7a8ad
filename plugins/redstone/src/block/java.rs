//! Reading and writing the properties of Java's block states, for the definitions in `kinds/`.

use std::ops::RangeInclusive;

use thiserror::Error;

use super::{
    BlockState, Facing, Heading, MAX_POWER,
    named_state::{NamedState, Property},
};

/// The words for one property's values. The first is its default.
pub(super) type Words<T> = &'static [(&'static str, T)];

pub(super) const HEADINGS: Words<Heading> = &[
    ("north", Heading::North),
    ("east", Heading::East),
    ("south", Heading::South),
    ("west", Heading::West),
];
pub(super) const FACINGS: Words<Facing> = &[
    ("north", Facing::North),
    ("east", Facing::East),
    ("south", Facing::South),
    ("west", Facing::West),
    ("up", Facing::Up),
    ("down", Facing::Down),
];
/// Whether the piston of a head, or of a moving block, is sticky.
pub(super) const HEAD_TYPES: Words<bool> = &[("normal", false), ("sticky", true)];
/// Where the support is, unless `facing` says so.
const FACES: Words<Option<Facing>> = &[
    ("wall", None),
    ("floor", Some(Facing::Down)),
    ("ceiling", Some(Facing::Up)),
];

/// Why a block state is not one that the game has.
#[derive(Error, Debug, Clone, PartialEq)]
pub(crate) enum PropertyError {
    #[error("`{key}` of `{block}` should be {allowed}, not `{found}`")]
    Value {
        block: String,
        key: String,
        allowed: String,
        found: String,
    },
    #[error("`{block}` has no property `{key}`")]
    Name { block: String, key: String },
}

/// Checked access to the properties of a state, with the game's defaults for those left out.
#[derive(Clone, Copy)]
pub(super) struct JavaState<'a>(pub &'a NamedState);

impl<'a> JavaState<'a> {
    pub(super) fn name(self) -> &'a str {
        self.0.name()
    }

    fn get<T>(
        self,
        key: &'static str,
        default: T,
        read: impl Fn(&Property) -> Option<T>,
        allowed: impl Fn() -> String,
    ) -> Result<T, PropertyError> {
        let Some(found) = self.0.get(key) else {
            return Ok(default);
        };
        read(found).ok_or_else(|| PropertyError::Value {
            block: self.0.name().to_owned(),
            key: key.to_owned(),
            allowed: allowed(),
            found: found.to_string(),
        })
    }

    pub(super) fn choice<T: Copy>(
        self,
        key: &'static str,
        words: Words<T>,
    ) -> Result<T, PropertyError> {
        let allowed = || {
            let words: Vec<_> = words.iter().map(|(word, _)| *word).collect();
            format!("one of {}", words.join(", "))
        };
        let read = |_: &Property| value_of(self.0.word(key)?, words);
        self.get(key, words[0].1, read, allowed)
    }

    pub(super) fn number(
        self,
        key: &'static str,
        range: RangeInclusive<u8>,
    ) -> Result<u8, PropertyError> {
        let read = |found: &Property| match found {
            Property::Number(number) => u8::try_from(*number).ok().filter(|n| range.contains(n)),
            _ => None,
        };
        let allowed = || format!("{} to {}", range.start(), range.end());
        self.get(key, *range.start(), read, allowed)
    }

    pub(super) fn flag(self, key: &'static str, default: bool) -> Result<bool, PropertyError> {
        let read = |found: &Property| match found {
            Property::Flag(flag) => Some(*flag),
            _ => None,
        };
        self.get(key, default, read, || "true or false".to_owned())
    }

    pub(super) fn heading(self) -> Result<Heading, PropertyError> {
        self.choice("facing", HEADINGS)
    }

    /// The side on which the block that holds a lever or a button is.
    pub(super) fn support(self) -> Result<Facing, PropertyError> {
        let wall = self.heading()?.opposite().into();
        Ok(self.choice("face", FACES)?.unwrap_or(wall))
    }

    pub(super) fn power(self) -> Result<BlockState, PropertyError> {
        self.number("power", 0..=MAX_POWER).map(BlockState::powered)
    }

    pub(super) fn powered(self) -> Result<BlockState, PropertyError> {
        self.flag("powered", false).map(BlockState::on_if)
    }

    pub(super) fn triggered(self) -> Result<BlockState, PropertyError> {
        self.flag("triggered", false).map(BlockState::on_if)
    }

    /// The state of a consumer that is active if the flag `key` is set.
    pub(super) fn consumer_state(self, key: &'static str) -> Result<BlockState, PropertyError> {
        Ok(self.powered()?.with_active(self.flag(key, false)?))
    }
}

impl Facing {
    /// Java's word for it.
    pub(crate) fn word(self) -> &'static str {
        word_for(self, FACINGS)
    }
}

/// The state's `facing`, if that is horizontal.
pub(crate) fn heading_of(named: &NamedState) -> Option<Heading> {
    value_of(named.word("facing")?, HEADINGS)
}

pub(super) fn value_of<T: Copy>(word: &str, words: Words<T>) -> Option<T> {
    let (_, value) = words.iter().find(|(candidate, _)| *candidate == word)?;
    Some(*value)
}

pub(super) fn word_for<T: PartialEq>(value: T, words: Words<T>) -> &'static str {
    let row = words.iter().find(|(_, candidate)| *candidate == value);
    row.expect("every value should have a word").0
}

/// Sets the `facing` of a block that faces one of four ways.
pub(super) fn with_heading(java: NamedState, heading: Heading) -> NamedState {
    java.with("facing", word_for(heading, HEADINGS))
}

/// Sets the `facing` of a block that faces one of six ways.
pub(super) fn with_facing(java: NamedState, facing: Facing) -> NamedState {
    java.with("facing", word_for(facing, FACINGS))
}

/// Mounts a lever or a button. On a floor or a ceiling it keeps the `facing` that it has.
pub(super) fn with_support(java: NamedState, support: Facing) -> NamedState {
    if let Some(wall) = support.heading() {
        return with_heading(java, wall.opposite()).with("face", "wall");
    }
    let heading = heading_of(&java).unwrap_or(Heading::North);
    with_heading(java, heading).with("face", word_for(Some(support), FACES))
}

/// Sets `powered`, and the flag `key` that says whether a consumer is active.
pub(super) fn with_consumer_state(java: NamedState, key: &str, state: BlockState) -> NamedState {
    java.with(key, state.active)
        .with("powered", state.power > 0)
}
