//! Turning block states by their words, which works for blocks that no table lists as well.

use super::Orientation;
use crate::block::{
    Heading,
    java::{HEADINGS, value_of, word_for},
    named_state::{NamedState, Property},
};

/// How many ways a sign, a banner or a head can face.
const ROTATIONS: i32 = 16;

impl Orientation {
    /// What becomes of the properties that a state in Java's notation has.
    pub(crate) fn java_state(self, state: &NamedState) -> NamedState {
        let mut turned = self.words(state);
        if let Some(&Property::Number(rotation @ 0..ROTATIONS)) = state.get("rotation") {
            turned.set("rotation", self.angle(rotation, ROTATIONS));
        }
        turned
    }

    /// Turns the directions, hands and axes that the state spells out, in keys and in values.
    pub(crate) fn words(self, state: &NamedState) -> NamedState {
        let swaps_axes = self.turns % 2 == 1;
        let mut turned = NamedState::new(state.name());
        for (key, value) in state.properties() {
            let value = match value {
                Property::Word(word) => Property::Word(match word.as_str() {
                    "x" if swaps_axes => "z".to_owned(),
                    "z" if swaps_axes => "x".to_owned(),
                    word => self.phrase(word),
                }),
                _ => value.clone(),
            };
            turned.set(&self.phrase(key), value);
        }
        turned
    }

    /// Turns words that `_` joins, such as `inner_left` or `south_east`.
    fn phrase(self, phrase: &str) -> String {
        let turn = |word| match (word, value_of(word, HEADINGS)) {
            (_, Some(way)) => word_for(self.heading(way), HEADINGS),
            ("left", _) if self.is_mirrored => "right",
            ("right", _) if self.is_mirrored => "left",
            _ => word,
        };
        let mut words: Vec<_> = phrase.split('_').map(turn).collect();
        // The game names two ends in this order.
        let order = [Heading::North, Heading::South, Heading::East, Heading::West];
        let rank = |word| order.iter().position(|&it| word_for(it, HEADINGS) == word);
        if let [.., one, other] = &mut words[..]
            && rank(*one).zip(rank(*other)).is_some_and(|(a, b)| a > b)
        {
            std::mem::swap(one, other);
        }
        words.join("_")
    }
}
