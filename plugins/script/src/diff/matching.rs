//! Pairing the entries of an old outline with those of a new, whole one.
//!
//! The strongest evidence is used first:
//!
//! 1. What identifies an entry wherever it is: its id, its name, or words that nothing else has.
//! 2. What is inside it. A block is where most of its statements are.
//! 3. Its neighbours, which tell duplicates apart and point to what was reworded: see [`gaps`].
//!
//! Then [`confidence`] says how far each pair can be trusted. Each pass takes linear time.

mod confidence;
mod gaps;

use bevy::platform::collections::HashMap;

use super::outline::{Entry, EntryId, EntryKind, Outline};

/// How far a pair can be trusted, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Confidence {
    /// The new entry only stands where the old one stood.
    Replaced,
    /// It may well be the same, but there are other ways to read the edit.
    Guessed,
    /// It has changed a good deal, but nothing else can be it.
    Likely,
    Sure,
}

/// What an old entry has become.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pair {
    pub to: EntryId,
    pub confidence: Confidence,
    /// Whether it has another parent, or has changed places with a statement beside it.
    pub is_displaced: bool,
    evidence: Evidence,
}

/// Why two entries were paired.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Evidence {
    /// An id, a name, or words that nothing else has.
    Unique,
    Children,
    /// Its parent and its neighbours.
    Place,
    /// It was the best of several that are about as good.
    Tie,
}

/// How much of a block has to be in another for the two to be paired.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Threshold {
    /// Most of both.
    Majority,
    /// More than is anywhere else.
    Plurality,
}

/// Which entry of an old outline is which of a new one.
pub(crate) struct Matching<'a> {
    pub old: &'a Outline,
    pub new: &'a Outline,
    pairs: Vec<Option<Pair>>,
    /// From the new entries back to the old.
    origins: HashMap<EntryId, EntryId>,
}

impl<'a> Matching<'a> {
    /// `new` has to be a whole outline.
    pub fn new(old: &'a Outline, new: &'a Outline) -> Self {
        let mut matching = Self {
            old,
            new,
            pairs: vec![None; old.entries().len()],
            origins: HashMap::default(),
        };
        matching.link(EntryId::ROOT, EntryId::ROOT, Evidence::Unique);
        if matching.has_same_contents(EntryId::ROOT, EntryId::ROOT) {
            matching.link_descendants(EntryId::ROOT);
            return matching;
        }
        matching.link_each(Evidence::Unique, Self::by_id);
        matching.link_each(Evidence::Unique, Self::by_written_name);
        matching.link_each(Evidence::Unique, Self::by_unique_whole);
        matching.link_each(Evidence::Unique, Self::by_unique_words);
        matching.link_by_children(Threshold::Majority);
        matching.link_each(Evidence::Unique, Self::by_name);
        matching.fill_gaps(gaps::Effort::Confident);
        matching.link_by_children(Threshold::Plurality);
        matching.fill_gaps(gaps::Effort::Exhaustive);
        matching.link_last_copies();
        matching.assign_confidence();
        matching
    }

    pub fn pair(&self, old: EntryId) -> Option<Pair> {
        self.pairs[old.index()]
    }

    /// What `old` has become, if that is at least as certain as `least`.
    pub fn find(&self, old: EntryId, least: Confidence) -> Option<EntryId> {
        let pair = self.pair(old)?;
        (pair.confidence >= least).then_some(pair.to)
    }

    /// What `new` used to be, if that is at least as certain as `least`.
    pub fn origin(&self, new: EntryId, least: Confidence) -> Option<EntryId> {
        let old = *self.origins.get(&new)?;
        self.find(old, least).map(|_| old)
    }

    /// Whether so much is the same that the two are versions of one story.
    pub fn is_same_story(&self) -> bool {
        let worded = || {
            let all = self.old.ids();
            all.filter(|&old| self.old.entry(old).kind.has_text())
        };
        let found = worded().filter_map(|old| self.find(old, Confidence::Likely));
        2 * found.count() >= worded().count()
    }

    /// Whether anything that the old outline lists has changed or moved.
    pub fn shows_edit(&self) -> bool {
        self.old.ids().any(|old| {
            self.find(old, Confidence::Sure).is_none_or(|new| {
                let then = self.old.entry(old);
                let now = self.new.entry(new);
                then.words != now.words
                    || (then.kind != EntryKind::Section && then.index != now.index)
                    || then
                        .child_count
                        .is_some_and(|count| Some(count) != now.child_count)
            })
        })
    }

    fn counterpart(&self, old: EntryId) -> Option<EntryId> {
        self.pair(old).map(|pair| pair.to)
    }

    fn is_free(&self, new: EntryId) -> bool {
        !self.origins.contains_key(&new)
    }

    fn has_same_contents(&self, old: EntryId, new: EntryId) -> bool {
        self.old.entry(old).contents == self.new.entry(new).contents
    }

    /// Pairs the two, unless either is taken or they are of different kinds.
    fn link(&mut self, old: EntryId, new: EntryId, evidence: Evidence) -> bool {
        let can_link = self.pair(old).is_none()
            && self.is_free(new)
            && self.old.entry(old).kind == self.new.entry(new).kind;
        if can_link {
            self.origins.insert(new, old);
            self.pairs[old.index()] = Some(Pair {
                to: new,
                confidence: Confidence::Sure,
                is_displaced: false,
                evidence,
            });
        }
        can_link
    }

    /// Pairs each child of `old` with the one at its index in the counterpart of `old`.
    fn link_children(&mut self, old: EntryId) {
        let Some(new) = self.counterpart(old) else {
            return;
        };
        let candidates = self.new.children(new);
        for &child in self.old.children(old) {
            if let Some(&same) = candidates.get(self.old.entry(child).index as usize) {
                self.link(child, same, Evidence::Place);
            }
        }
    }

    fn link_descendants(&mut self, old: EntryId) {
        self.link_children(old);
        for inner in self.old.descendants(old) {
            self.link_children(inner);
        }
    }

    fn link_each(&mut self, evidence: Evidence, find: fn(&Self, &Entry) -> Option<EntryId>) {
        for old in self.old.ids() {
            if self.pair(old).is_none()
                && let Some(new) = find(self, self.old.entry(old))
            {
                self.link(old, new, evidence);
            }
        }
    }

    fn by_id(&self, entry: &Entry) -> Option<EntryId> {
        self.new.with_id(entry.id?)
    }

    fn by_written_name(&self, entry: &Entry) -> Option<EntryId> {
        self.by_name(entry).filter(|_| !entry.has_generated_name())
    }

    fn by_name(&self, entry: &Entry) -> Option<EntryId> {
        only(self.new.with_words(entry.words_key())).filter(|_| entry.kind == EntryKind::Section)
    }

    fn by_unique_whole(&self, entry: &Entry) -> Option<EntryId> {
        only(self.new.with_whole(entry.whole_key()?)).filter(|_| entry.is_unique)
    }

    fn by_unique_words(&self, entry: &Entry) -> Option<EntryId> {
        only(self.new.with_words(entry.words_key()))
            .filter(|_| entry.kind.has_text() && entry.copies == 1)
    }

    /// Works from the inside out, so that a block that was just paired votes for its own parent.
    fn link_by_children(&mut self, threshold: Threshold) {
        for old in self.old.ids().rev() {
            if self.pair(old).is_none()
                && let Some(new) = self.vote_by_children(old, threshold)
            {
                self.link(old, new, Evidence::Children);
            }
        }
    }

    fn vote_by_children(&self, old: EntryId, threshold: Threshold) -> Option<EntryId> {
        let children = self.old.children(old);
        let mut votes: Vec<_> = children
            .iter()
            .filter_map(|&child| self.new.parent(self.counterpart(child)?))
            .collect();
        votes.sort_unstable();
        let most = votes.chunk_by(PartialEq::eq).max_by_key(|run| run.len())?;
        let winner = most[0];
        let shared = most.len();
        if !self.is_free(winner) || self.new.entry(winner).kind != self.old.entry(old).kind {
            return None;
        }
        let new_children = self.new.children(winner);
        let total = match threshold {
            Threshold::Majority => children.len().max(new_children.len()),
            Threshold::Plurality => {
                // Counting further could not change the outcome much, and would not be linear.
                let counted = new_children.iter().take(64 * shared);
                let taken = counted.filter(|&&child| !self.is_free(child)).count();
                votes.len().max(taken)
            }
        };
        (2 * shared > total).then_some(winner)
    }

    /// Guesses that a duplicate which is gone from its place is the one that has appeared
    /// elsewhere.
    fn link_last_copies(&mut self) {
        let mut unpaired_copies = HashMap::new();
        for old in self.old.ids() {
            let entry = self.old.entry(old);
            let Some(key) = entry.whole_key().filter(|_| self.pair(old).is_none()) else {
                continue;
            };
            let unpaired = *unpaired_copies.entry(key).or_insert_with(|| {
                let copies = self.new.with_whole(key).iter().copied();
                only(&copies.filter(|&new| self.is_free(new)).collect::<Vec<_>>())
            });
            // With fewer copies than there were, the spare one is only missing from the pruned
            // outline.
            let unpaired = unpaired.filter(|&new| self.new.entry(new).copies >= entry.copies);
            if unpaired.is_some_and(|new| self.link(old, new, Evidence::Tie)) {
                self.link_descendants(old);
            }
        }
    }
}

fn only(ids: &[EntryId]) -> Option<EntryId> {
    match ids {
        &[only] => Some(only),
        _ => None,
    }
}
