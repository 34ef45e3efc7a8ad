//! Saying how far each pair can be trusted, once all are made.

use super::{Confidence, Evidence, Matching, Pair};
use crate::diff::{
    outline::{EntryId, EntryKind},
    similarity::{CLOSE, RELATED, SIMILAR, Trigrams},
};

/// How many statements above a menu its question is looked for.
const QUESTION_REACH: usize = 2;

/// How many entries are searched for a sign that a menu is the same.
const SEARCH_LIMIT: usize = 64;

impl Matching<'_> {
    pub(super) fn assign_confidence(&mut self) {
        for parent in self.old.ids() {
            self.note_displaced_children(parent);
        }
        // A block is as certain as what it holds.
        for old in self.old.ids().filter(|&old| old != EntryId::ROOT).rev() {
            if let Some(pair) = self.pair(old) {
                self.limit(old, self.own_certainty(old, pair));
            }
        }
        // What was found by its place is no more certain than that place.
        for old in self.old.ids().filter(|&old| old != EntryId::ROOT) {
            if let Some(pair) = self.pair(old) {
                self.limit(old, self.certainty_of_place(old, pair));
            }
        }
    }

    fn limit(&mut self, old: EntryId, most: Confidence) {
        if let Some(pair) = &mut self.pairs[old.index()] {
            pair.confidence = pair.confidence.min(most);
        }
    }

    fn note_displaced_children(&mut self, parent: EntryId) {
        let block = self.counterpart(parent);
        let mut stayed = Vec::new();
        for &child in self.old.children(parent) {
            if let Some(pair) = &mut self.pairs[child.index()] {
                pair.is_displaced = self.new.parent(pair.to) != block;
                if !pair.is_displaced {
                    stayed.push((child, *pair));
                }
            }
        }
        if !self.old.entry(parent).kind.is_sequence() {
            return;
        }

        // A child has changed places if one before it now comes after it, or the other way round.
        let mut crossed = Vec::new();
        let mut latest = EntryId::ROOT;
        let mut earliest = EntryId(u32::MAX);
        for &(child, pair) in &stayed {
            if pair.to < latest {
                crossed.push(child);
            }
            if pair.evidence != Evidence::Tie {
                latest = latest.max(pair.to);
            }
        }
        for &(child, pair) in stayed.iter().rev() {
            if pair.to > earliest {
                crossed.push(child);
            }
            if pair.evidence != Evidence::Tie {
                earliest = earliest.min(pair.to);
            }
        }
        for child in crossed {
            if let Some(pair) = &mut self.pairs[child.index()] {
                pair.is_displaced = true;
            }
        }
    }

    fn own_certainty(&self, old: EntryId, pair: Pair) -> Confidence {
        let entry = self.old.entry(old);
        if entry.id.is_some() && entry.id == self.new.entry(pair.to).id {
            return Confidence::Sure;
        }
        let confidence = match entry.kind {
            EntryKind::Line | EntryKind::Action => self.by_words(old, pair.to),
            EntryKind::Item => self.of_item(old, pair.to),
            EntryKind::Section => self.of_section(old, pair),
            _ => self.by_children(old, pair.to),
        };
        let most = match (pair.evidence, self.have_other_ids(old, pair.to)) {
            (Evidence::Unique, true) => Confidence::Likely,
            (Evidence::Tie, _) | (_, true) => Confidence::Guessed,
            _ => Confidence::Sure,
        };
        confidence.min(most)
    }

    fn has_same_words(&self, old: EntryId, new: EntryId) -> bool {
        self.old.entry(old).words == self.new.entry(new).words
    }

    fn by_words(&self, old: EntryId, new: EntryId) -> Confidence {
        if self.has_same_words(old, new) {
            return Confidence::Sure;
        }
        match Trigrams::of(self.old, old).similarity(&Trigrams::of(self.new, new)) {
            CLOSE.. => Confidence::Sure,
            SIMILAR.. => Confidence::Likely,
            RELATED.. => Confidence::Guessed,
            _ => Confidence::Replaced,
        }
    }

    /// The children of `old` that are children of `new` now.
    fn kept(&self, old: EntryId, new: EntryId) -> impl Iterator<Item = (EntryId, Pair)> {
        self.old.children(old).iter().filter_map(move |&child| {
            let pair = self.pair(child)?;
            (self.new.parent(pair.to) == Some(new)).then_some((child, pair))
        })
    }

    /// Whether a line or a menu was kept. Many blocks have the same commands.
    fn keeps_text(&self, old: EntryId, new: EntryId) -> bool {
        self.kept(old, new).any(|(child, pair)| {
            self.old.entry(child).kind != EntryKind::Action
                && pair.confidence > Confidence::Replaced
        })
    }

    fn by_children(&self, old: EntryId, new: EntryId) -> Confidence {
        let then = self.old.children(old);
        let now = self.new.children(new);
        if self.has_same_contents(old, new) || (then.is_empty() && self.has_same_words(old, new)) {
            return Confidence::Sure;
        }
        let is_fork = self.old.entry(old).kind == EntryKind::Fork;
        let kept = |least| {
            let is_kept = |&(child, pair): &(EntryId, Pair)| {
                pair.confidence >= least || (is_fork && self.has_same_words(child, pair.to))
            };
            self.kept(old, new).filter(is_kept).count()
        };
        // Statements that went to another such block, or came from one, hint at a split or a merge.
        let kind = self.old.entry(old).kind;
        let moved_out = then
            .iter()
            .filter_map(|&child| self.new.parent(self.find(child, Confidence::Likely)?))
            .filter(|&block| block != new && self.new.entry(block).kind == kind);
        let moved_in = now
            .iter()
            .filter_map(|child| self.old.parent(*self.origins.get(child)?))
            .filter(|&block| block != old && self.old.entry(block).kind == kind);
        let exchanged = moved_out.count().max(moved_in.count());
        let is_enough = |kept: usize| kept > exchanged && 2 * kept > then.len().min(now.len());

        if is_enough(kept(Confidence::Sure)) {
            Confidence::Sure
        } else if is_enough(kept(Confidence::Likely)) {
            Confidence::Likely
        } else if kept(Confidence::Guessed) > 0 {
            Confidence::Guessed
        } else {
            Confidence::Replaced
        }
    }

    fn of_item(&self, old: EntryId, new: EntryId) -> Confidence {
        let by_words = self.by_words(old, new);
        if by_words == Confidence::Sure || self.old.children(old).is_empty() {
            return by_words;
        }
        let most = if self.keeps_text(old, new) {
            Confidence::Sure
        } else {
            Confidence::Likely
        };
        by_words.max(self.by_children(old, new).min(most))
    }

    fn of_section(&self, old: EntryId, pair: Pair) -> Confidence {
        let entry = self.old.entry(old);
        let new = pair.to;
        let has_same_name = self.has_same_words(old, new);
        if has_same_name && !entry.has_generated_name() {
            // Its name may have been given to another, while it took a new one.
            let is_elsewhere = |&child: &EntryId| {
                self.old.entry(child).kind != EntryKind::Action
                    && self.find(child, Confidence::Likely).is_some()
            };
            let has_left =
                !self.keeps_text(old, new) && self.old.children(old).iter().any(is_elsewhere);
            return if has_left {
                Confidence::Guessed
            } else {
                Confidence::Sure
            };
        }
        let by_children = self.by_children(old, new);
        let is_unique = |(_, pair): (_, Pair)| pair.evidence == Evidence::Unique;
        if has_same_name {
            by_children.max(Confidence::Guessed)
        } else if self.has_same_contents(old, new) {
            Confidence::Sure
        } else if !self.keeps_text(old, new) && by_children == Confidence::Guessed {
            Confidence::Replaced
        } else if self.keeps_text(old, new) && self.kept(old, new).any(is_unique) {
            by_children
        } else {
            by_children.min(Confidence::Likely)
        }
    }

    fn certainty_of_place(&self, old: EntryId, pair: Pair) -> Confidence {
        let entry = self.old.entry(old);
        if entry.kind == EntryKind::Menu && self.asks_another_question(old, pair) {
            return Confidence::Replaced;
        }
        let parent = self.old.parent(old).and_then(|parent| self.pair(parent));
        match parent {
            Some(parent)
                if pair.evidence == Evidence::Place
                    && self.new.parent(pair.to) == Some(parent.to) =>
            {
                parent.confidence.max(Confidence::Guessed)
            }
            _ => Confidence::Sure,
        }
    }

    /// "Yes" and "No" do not make two menus the same. Their answers, or the line before them, do.
    fn asks_another_question(&self, old: EntryId, pair: Pair) -> bool {
        if self.keeps_an_answer(old, pair.to) {
            return false;
        }
        let before = self.old.siblings(old).0;
        let before_now = self.new.siblings(pair.to).0;
        let question = before
            .iter()
            .rev()
            .take(QUESTION_REACH)
            .find(|&&line| self.old.entry(line).kind == EntryKind::Line);
        let is_duplicate = self.old.entry(old).copies > 1 || self.new.entry(pair.to).copies > 1;
        let Some(&question) = question else {
            return is_duplicate && pair.is_displaced && pair.evidence == Evidence::Place;
        };
        let mut lines_now = before_now
            .iter()
            .rev()
            .take(SEARCH_LIMIT)
            .take_while(|&&above| self.new.entry(above).kind != EntryKind::Menu)
            .filter(|&&above| self.new.entry(above).kind == EntryKind::Line);
        let question_now = lines_now.clone().next();
        let asked = self.find(question, Confidence::Guessed);
        if lines_now.any(|&line| Some(line) == asked) {
            return false;
        }
        let is_new = |&line: &EntryId| self.origin(line, Confidence::Guessed).is_none();
        is_duplicate || pair.is_displaced || question_now.is_some_and(is_new)
    }

    /// Whether an item's id, or something under an item that is found nowhere else, is still there.
    fn keeps_an_answer(&self, old: EntryId, new: EntryId) -> bool {
        self.old.descendants(old).take(SEARCH_LIMIT).any(|inner| {
            let is_distinctive =
                self.old.parent(inner) != Some(old) || self.old.entry(inner).id.is_some();
            is_distinctive
                && self.pair(inner).is_some_and(|pair| {
                    pair.evidence == Evidence::Unique
                        && self.new.ancestors(pair.to).any(|outer| outer == new)
                })
        })
    }
}
