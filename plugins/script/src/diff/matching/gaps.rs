//! Pairing what is left between the siblings that are paired already.

use std::{hash::Hash, ops::Range};

use bevy::platform::collections::{HashMap, HashSet};

use super::{Evidence, Matching};
use crate::diff::{
    outline::{Entry, EntryId, EntryKind},
    similarity::{RELATED, SIMILAR, Trigrams},
};

/// How many more entries than it had a gap is searched for, if it has a neighbour on both sides.
const CLOSED_SLACK: usize = 256;
/// The same where a pruned outline ends, beyond which most entries are old ones that it does not
/// list.
const OPEN_SLACK: usize = 8;

/// How often the gaps that new pairs leave are looked into again.
const ROUNDS: usize = 4;

/// In a gap with more possible pairs than this, only those within [`BAND`] places are compared.
const MAX_COMPARISONS: usize = 4096;
const BAND: usize = 4;

/// How much more alike than any rivals two entries have to be, for their pairing to be no tie.
const MARGIN: f32 = 0.15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Pairs only entries whose words are the same or alike.
    Confident,
    /// Goes on to count blocks, and then to guess.
    Exhaustive,
}

/// Old siblings in a row that have no pair yet, and the free new entries that may be them.
struct Gap<'a> {
    old: &'a [EntryId],
    new: Vec<EntryId>,
    bounds: Bounds,
}

/// What is known of the two ends of a [`Gap`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bounds {
    /// The neighbours on both sides still have nothing but the new entries between them.
    Closed,
    /// Both neighbours were found, but they have parted.
    Split,
    /// The pruned outline ends on one side.
    Open,
    /// It ends on both, so the new entries are just those at the same indices.
    Unknown,
}

type Proposals = Vec<(EntryId, EntryId)>;

impl<'a> Matching<'a> {
    /// Works from the outside in, so that a block that was just paired bounds its own children.
    pub(super) fn fill_gaps(&mut self, effort: Effort) {
        for parent in self.old.ids() {
            if self.has_children_in_place(parent) {
                self.link_children(parent);
            }
            for _ in 0..ROUNDS {
                let progressed = self.step(parent, Evidence::Place, Self::same_wholes)
                    || self.step(parent, Evidence::Place, Self::same_words)
                    || self.step(parent, Evidence::Place, Self::same_rank)
                    || self.step(parent, Evidence::Place, Self::clearly_similar);
                if !progressed {
                    break;
                }
            }
            if effort == Effort::Exhaustive {
                self.step(parent, Evidence::Place, Self::same_heads);
                self.step(parent, Evidence::Place, Self::same_words);
                self.step(parent, Evidence::Tie, Self::first_duplicates);
                self.step(parent, Evidence::Tie, Self::most_similar);
                self.step(parent, Evidence::Tie, Self::same_position);
            }
        }
    }

    /// Whether all that is known of the children of `old` says that they have not changed.
    fn has_children_in_place(&self, old: EntryId) -> bool {
        let Some(new) = self.counterpart(old) else {
            return false;
        };
        let then = self.old.entry(old);
        let now = self.new.entry(new);
        if then.contents.is_some() {
            return then.contents == now.contents;
        }
        let is_in_place = |&child: &EntryId| {
            let then = self.old.entry(child);
            let same = self.new.children(new).get(then.index as usize);
            same.is_some_and(|&same| {
                let now = self.new.entry(same);
                then.words_key() == now.words_key()
                    && (then.copies == 0 || then.copies == now.copies)
                    && self.counterpart(child).is_none_or(|paired| paired == same)
            })
        };
        then.child_count
            .is_none_or(|count| Some(count) == now.child_count)
            && self.old.children(old).iter().all(is_in_place)
    }

    /// Makes the pairs that `propose` finds among the children of `parent`, and says whether there
    /// were any. An entry that two gaps lay claim to goes to neither, unless this is guesswork.
    fn step(
        &mut self,
        parent: EntryId,
        evidence: Evidence,
        propose: fn(&Self, &Gap) -> Proposals,
    ) -> bool {
        let gaps = self.gaps(parent);
        let proposals: Vec<_> = gaps.iter().flat_map(|gap| propose(self, gap)).collect();
        let mut claims = HashMap::<EntryId, u32>::default();
        for &(_, new) in &proposals {
            *claims.entry(new).or_default() += 1;
        }
        let mut progressed = false;
        for (old, new) in proposals {
            if claims[&new] == 1 || evidence == Evidence::Tie {
                progressed |= self.link(old, new, evidence);
            }
        }
        progressed
    }

    fn gaps(&self, parent: EntryId) -> Vec<Gap<'a>> {
        let children = self.old.children(parent);
        let runs = children.chunk_by(|&a, &b| {
            self.pair(a).is_none() && self.pair(b).is_none() && self.are_adjacent(a, b)
        });
        runs.filter(|run| self.pair(run[0]).is_none())
            .map(|run| self.gap(parent, run))
            .collect()
    }

    fn are_adjacent(&self, first: EntryId, second: EntryId) -> bool {
        self.old.entry(second).index - self.old.entry(first).index == 1
    }

    fn gap(&self, parent: EntryId, old: &'a [EntryId]) -> Gap<'a> {
        let first = old[0];
        let last = old[old.len() - 1];
        let block = self.counterpart(parent).map(|new| self.new.children(new));
        let following = match self.old.siblings(first).0.last() {
            Some(&previous) if self.are_adjacent(previous, first) => {
                let previous = self.counterpart(previous);
                previous.map(|previous| self.new.siblings(previous).1)
            }
            _ => block.filter(|_| self.old.entry(first).index == 0),
        };
        let child_count = self.old.entry(parent).child_count;
        let preceding = match self.old.siblings(last).1.first() {
            Some(&next) if self.are_adjacent(last, next) => {
                let next = self.counterpart(next);
                next.map(|next| self.new.siblings(next).0)
            }
            _ => block.filter(|_| child_count == self.old.entry(last).index.checked_add(1)),
        };

        let has_both_ends = following.is_some() && preceding.is_some();
        let slack = if has_both_ends {
            CLOSED_SLACK
        } else {
            OPEN_SLACK
        };
        let limit = 2 * old.len() + slack;
        let is_free = |new: &&EntryId| self.is_free(**new);
        let after = following.unwrap_or(&[]);
        let before = preceding.unwrap_or(&[]);
        let after = &after[..after.iter().take(limit).take_while(is_free).count()];
        let free = before.iter().rev().take(limit).take_while(is_free).count();
        let before = &before[before.len() - free..];

        let mut new = after.to_vec();
        new.extend(before.iter().filter(|id| after.binary_search(id).is_err()));
        let bounds = if has_both_ends && after == before {
            Bounds::Closed
        } else if has_both_ends {
            Bounds::Split
        } else if following.is_some() || preceding.is_some() {
            Bounds::Open
        } else {
            let same_indices = block.unwrap_or(&[]).iter();
            let same_indices = same_indices.skip(self.old.entry(first).index as usize);
            new.extend(same_indices.take(old.len()).filter(is_free));
            Bounds::Unknown
        };

        // The order of alternatives means little, so one may have gone anywhere among the others.
        let is_all_listed = child_count == Some(self.old.children(parent).len() as u32);
        if is_all_listed && !self.old.entry(parent).kind.is_sequence() {
            let near: HashSet<_> = new.iter().copied().collect();
            let all = block.unwrap_or(&[]).iter().take(limit).filter(is_free);
            new.extend(all.filter(|id| !near.contains(*id)));
        }
        Gap { old, new, bounds }
    }

    /// Pairs in order the entries with one key, where there are as many as there were.
    fn by_count<K: Hash + Eq>(&self, gap: &Gap, key: impl Fn(&Entry) -> Option<K>) -> Proposals {
        if gap.bounds == Bounds::Unknown {
            return Vec::new();
        }
        let groups = self.groups(gap, key).into_iter();
        groups
            .filter(|(old, new)| old.len() == new.len())
            // Nothing tells which of two sections with the same contents has which new name.
            .filter(|(old, _)| old.len() == 1 || self.old.entry(old[0]).kind != EntryKind::Section)
            .flat_map(|(old, new)| old.into_iter().zip(new))
            .collect()
    }

    /// The old and the new entries of each key, in order of first appearance.
    fn groups<K: Hash + Eq>(
        &self,
        gap: &Gap,
        key: impl Fn(&Entry) -> Option<K>,
    ) -> Vec<(Vec<EntryId>, Vec<EntryId>)> {
        let mut groups = Vec::<(Vec<_>, Vec<_>)>::new();
        let mut indices = HashMap::<K, usize>::default();
        for &old in gap.old {
            if let Some(key) = key(self.old.entry(old)) {
                let index = *indices.entry(key).or_insert_with(|| {
                    groups.push(Default::default());
                    groups.len() - 1
                });
                groups[index].0.push(old);
            }
        }
        for &new in &gap.new {
            if let Some(&index) = key(self.new.entry(new)).and_then(|key| indices.get(&key)) {
                groups[index].1.push(new);
            }
        }
        groups
    }

    fn same_wholes(&self, gap: &Gap) -> Proposals {
        self.by_count(gap, Entry::whole_key)
    }

    fn same_words(&self, gap: &Gap) -> Proposals {
        self.by_count(gap, |entry| {
            entry.kind.has_text().then(|| entry.words_key())
        })
    }

    /// Blocks that begin alike. That says little, so it comes after all that looks inside them.
    fn same_heads(&self, gap: &Gap) -> Proposals {
        self.by_count(gap, |entry| Some(entry.words_key()))
    }

    /// Amid more duplicates than a pruned outline lists, the tenth of a thousand is still the
    /// tenth.
    fn same_rank(&self, gap: &Gap) -> Proposals {
        let block = self
            .old
            .parent(gap.old[0])
            .and_then(|parent| self.counterpart(parent));
        let ranked = gap.old.iter().map(|&old| {
            let entry = self.old.entry(old);
            let copies = self.new.with_words(entry.words_key());
            let new = *copies.get(entry.nth as usize)?;
            let is_same = entry.contents.is_some()
                && entry.kind.has_text()
                && copies.len() == entry.copies as usize
                && self.new.parent(new) == block;
            is_same.then_some((old, new))
        });
        let proposals: Proposals = ranked.flatten().collect();
        let is_together = proposals.is_sorted_by(|&(_, a), &(_, b)| {
            a < b && self.new.entry(b).index - self.new.entry(a).index <= OPEN_SLACK as u32
        });
        let is_open = matches!(gap.bounds, Bounds::Open | Bounds::Unknown);
        if is_open && is_together && 2 * proposals.len() > gap.old.len() {
            proposals
        } else {
            Vec::new()
        }
    }

    fn first_duplicates(&self, gap: &Gap) -> Proposals {
        let key = |entry: &Entry| Some((entry.whole_key(), entry.words_key()));
        let groups = self.groups(gap, key).into_iter();
        groups
            .flat_map(|(old, new)| old.into_iter().zip(new))
            .collect()
    }

    fn clearly_similar(&self, gap: &Gap) -> Proposals {
        if gap.bounds == Bounds::Unknown {
            return Vec::new();
        }
        // Duplicates that could not be counted off would tie with each other.
        let duplicates: HashSet<_> = self
            .groups(gap, Entry::whole_key)
            .into_iter()
            .filter(|(_, new)| !new.is_empty())
            .flat_map(|(old, _)| old)
            .collect();
        let mut rest = gap.old.to_vec();
        rest.retain(|old| !duplicates.contains(old));
        let scores = self.scores(&rest, &gap.new);

        let mut of_old = TopTwo::default();
        let mut of_new = TopTwo::default();
        for &(score, old, new) in &scores {
            of_old.add(old, score);
            of_new.add(new, score);
        }
        let duplicate_keys: HashSet<_> = duplicates
            .iter()
            .map(|&duplicate| self.old.entry(duplicate).whole_key())
            .collect();
        scores
            .into_iter()
            .filter(|&(score, old, new)| {
                score >= SIMILAR
                    && score - of_old.second(old).max(of_new.second(new)) >= MARGIN
                    && !duplicate_keys.contains(&self.new.entry(new).whole_key())
            })
            .map(|(_, old, new)| (old, new))
            .collect()
    }

    /// The most alike come first, and so have the first pick.
    fn most_similar(&self, gap: &Gap) -> Proposals {
        let mut scores = self.scores(gap.old, &gap.new);
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        scores.into_iter().map(|(_, old, new)| (old, new)).collect()
    }

    /// The similarity of each possible pair that is related at all.
    fn scores(&self, old: &[EntryId], new: &[EntryId]) -> Vec<(f32, EntryId, EntryId)> {
        let candidates = |position: usize| -> Range<usize> {
            if old.len() * new.len() <= MAX_COMPARISONS {
                0..new.len()
            } else {
                position.saturating_sub(BAND)..new.len().min(position + BAND + 1)
            }
        };
        let mut trigrams_of_new = HashMap::<EntryId, Trigrams>::default();
        let mut scores = Vec::new();
        for (position, &old) in old.iter().enumerate() {
            let trigrams = Trigrams::of(self.old, old);
            if trigrams.is_unknown() {
                continue;
            }
            for new in candidates(position).map(|position| new[position]) {
                if self.old.entry(old).kind == self.new.entry(new).kind {
                    let other = trigrams_of_new
                        .entry(new)
                        .or_insert_with(|| Trigrams::of(self.new, new));
                    let score = trigrams.similarity(other);
                    if score >= RELATED {
                        scores.push((score, old, new));
                    }
                }
            }
        }
        scores
    }

    fn same_position(&self, gap: &Gap) -> Proposals {
        if gap.bounds != Bounds::Closed || gap.old.len() != gap.new.len() {
            return Vec::new();
        }
        let pairs = gap.old.iter().copied().zip(gap.new.iter().copied());
        pairs
            .filter(|&(old, new)| !self.have_other_ids(old, new))
            .collect()
    }

    pub(super) fn have_other_ids(&self, old: EntryId, new: EntryId) -> bool {
        let ids = self.old.entry(old).id.zip(self.new.entry(new).id);
        ids.is_some_and(|(then, now)| then != now)
    }
}

/// The best and the second best score of each entry.
#[derive(Default)]
struct TopTwo(HashMap<EntryId, [f32; 2]>);

impl TopTwo {
    fn add(&mut self, id: EntryId, score: f32) {
        let [best, second] = self.0.entry(id).or_default();
        *second = second.max(score.min(*best));
        *best = best.max(score);
    }

    fn second(&self, id: EntryId) -> f32 {
        self.0[&id][1]
    }
}
