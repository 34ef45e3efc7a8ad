//! Blocks as commands name them: one to place, or some to look for.

use std::{fmt, str::FromStr};

use crate::{
    BlockCatalog, BlockCell, LooseBlock, ParseBlockError,
    block::named_state::NamedState,
    files::{
        catalog::parse_typed,
        mapping::{allows_property, with_defaults},
    },
};

/// A block that exists, with any of its properties, such as `repeater[delay=2]`.
///
/// Blanks may stand for `_`, and as in `WorldEdit`, `0` is air.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BlockPattern(NamedState);

impl BlockPattern {
    /// Air.
    pub fn air() -> Self {
        Self(NamedState::new("air"))
    }

    /// The block, with the defaults for the properties that are left out.
    pub fn to_cell(&self, catalog: &mut BlockCatalog) -> BlockCell {
        let cell = catalog.parse(&self.to_string());
        cell.expect("a pattern should have been checked when it was read")
    }

    /// The block that replaces `old`. It keeps the properties that it leaves out, a sign's words, and
    /// the name or patterns of a block that only changes its state.
    pub(super) fn replacing(&self, old: BlockCell, catalog: &mut BlockCatalog) -> BlockCell {
        let state = catalog.java_state(old);
        let new = self.in_place_of(&state);
        if new.0.name() == state.name()
            && let origin = catalog.origin(old.tag).cloned()
            && let Ok(cell) = catalog.admit_state(new.0.clone(), origin.as_ref())
        {
            return cell;
        }
        let cell = new.to_cell(catalog);
        match catalog.sign(old).filter(|_| catalog.sign(cell).is_some()) {
            Some(words) => catalog.write_sign(cell, &words),
            None => cell,
        }
    }

    fn in_place_of(&self, old: &NamedState) -> Self {
        let kept = old
            .properties()
            .filter(|(key, _)| self.0.get(key).is_none());
        kept.fold(self.clone(), |pattern, (key, value)| {
            let state = pattern.0.clone().with(key, value.clone());
            let fits = allows_property(&state, key) && parse_typed(&state.to_string()).is_ok();
            if fits { Self(state) } else { pattern }
        })
    }

    fn matches(&self, state: &NamedState) -> bool {
        let mut wanted = self.0.properties();
        let has = |(key, value)| with_defaults(state).get(key) == Some(value);
        self.0.name() == state.name() && wanted.all(has)
    }
}

impl FromStr for BlockPattern {
    type Err = ParseBlockError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_lowercase();
        let (name, properties) = text.split_at(text.find('[').unwrap_or(text.len()));
        let text = match name.split_whitespace().collect::<Vec<_>>()[..] {
            ["0"] => "air".to_owned(),
            ref words => words.join("_") + properties.trim_end(),
        };
        text.parse::<LooseBlock>()?;
        let state = NamedState::from_file(&text);
        // That has dropped a namespace, and what is left has to be a block too.
        parse_typed(&state.to_string())?;
        Ok(Self(state))
    }
}

impl fmt::Display for BlockPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The blocks that match any of some patterns, which commas separate. With none, all but air.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct BlockFilter(Vec<BlockPattern>);

impl BlockFilter {
    pub(super) fn matches(&self, state: &NamedState) -> bool {
        match &self.0[..] {
            [] => !state.is_air(),
            patterns => patterns.iter().any(|it| it.matches(state)),
        }
    }

    pub(super) fn matches_air(&self) -> bool {
        self.0.iter().any(|it| it.0.is_air())
    }
}

impl FromIterator<BlockPattern> for BlockFilter {
    fn from_iter<T: IntoIterator<Item = BlockPattern>>(patterns: T) -> Self {
        Self(patterns.into_iter().collect())
    }
}

impl FromStr for BlockFilter {
    type Err = ParseBlockError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        split_outside_brackets(text, |c| c == ',')
            .map(str::parse)
            .collect()
    }
}

/// The parts between separators that are not blank. The properties of a block stay together.
pub(super) fn split_outside_brackets(
    text: &str,
    is_separator: fn(char) -> bool,
) -> impl Iterator<Item = &str> {
    let mut is_inside = false;
    let parts = text.split(move |c| {
        is_inside = c == '[' || is_inside && c != ']';
        !is_inside && is_separator(c)
    });
    parts.filter(|part| !part.trim().is_empty())
}
