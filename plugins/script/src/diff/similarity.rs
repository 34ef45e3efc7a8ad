//! How alike the words of two entries are.

use std::cmp::Ordering;

use super::outline::{EntryId, EntryKind, Outline};

/// From this similarity up, one text is the other touched up.
pub(super) const CLOSE: f32 = 0.7;
/// From this up, one is the other reworded, if it stands in its place.
pub(super) const SIMILAR: f32 = 0.45;
/// Below this, two texts have no more in common than any two sentences.
pub(super) const RELATED: f32 = 0.3;

/// The similarity of texts that differ by one typo, however short they are.
const TYPO: f32 = 0.9;
const MAX_TYPO_LETTERS: usize = 2;

/// How many of the statements inside a block stand for it.
const SAMPLE: usize = 6;
const MAX_LETTERS: usize = 400;

/// The words of an entry, ready to be compared.
pub(super) struct Trigrams {
    letters: Vec<char>,
    /// Sorted.
    trigrams: Vec<[char; 3]>,
}

impl Trigrams {
    /// Of its own text or, if it is known by what it holds, of the first statements inside it.
    pub fn of(outline: &Outline, id: EntryId) -> Self {
        let kind = outline.entry(id).kind;
        let parts: Vec<_> = if kind.has_text() {
            vec![id]
        } else if kind == EntryKind::Menu {
            outline.children(id).iter().copied().take(SAMPLE).collect()
        } else {
            outline
                .descendants(id)
                .filter(|&inner| outline.entry(inner).kind.has_text())
                .take(SAMPLE)
                .collect()
        };
        let words = parts.iter().flat_map(|&part| {
            let entry = outline.entry(part);
            // All that one character says would look alike.
            let speech = entry.text.split_once(": ");
            let speech = speech.filter(|_| entry.kind == EntryKind::Line);
            speech
                .map_or(&*entry.text, |(_, speech)| speech)
                .split_whitespace()
        });
        let letters = words.flat_map(|word| word.chars().flat_map(char::to_lowercase).chain([' ']));
        let letters: Vec<_> = [' '].into_iter().chain(letters).take(MAX_LETTERS).collect();
        let mut trigrams: Vec<_> = letters.windows(3).map(|w| [w[0], w[1], w[2]]).collect();
        trigrams.sort_unstable();
        Self { letters, trigrams }
    }

    /// Whether the outline does not hold the words.
    pub fn is_unknown(&self) -> bool {
        self.trigrams.is_empty()
    }

    /// From 0 to 1: the Sørensen–Dice coefficient of their trigrams, but high for a typo.
    pub fn similarity(&self, other: &Self) -> f32 {
        if self.is_unknown() || other.is_unknown() {
            return 0.0;
        }
        let mut ours = 0;
        let mut theirs = 0;
        let mut shared = 0;
        while let (Some(a), Some(b)) = (self.trigrams.get(ours), other.trigrams.get(theirs)) {
            match a.cmp(b) {
                Ordering::Less => ours += 1,
                Ordering::Greater => theirs += 1,
                Ordering::Equal => {
                    ours += 1;
                    theirs += 1;
                    shared += 1;
                }
            }
        }
        let dice = 2.0 * shared as f32 / (self.trigrams.len() + other.trigrams.len()) as f32;
        if self.differs_by_typo(other) {
            dice.max(TYPO)
        } else {
            dice
        }
    }

    fn differs_by_typo(&self, other: &Self) -> bool {
        let a = &self.letters;
        let b = &other.letters;
        let head = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let ends = a[head..].iter().rev().zip(b[head..].iter().rev());
        let same = head + ends.take_while(|(a, b)| a == b).count();
        let differing = a.len().max(b.len()) - same;
        // Two of the same are the blanks at the ends.
        differing <= MAX_TYPO_LETTERS && same - 2 > differing
    }
}
