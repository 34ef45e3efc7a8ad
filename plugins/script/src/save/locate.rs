//! Where to go on from a statement of an old script, even one that is gone.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::resume_place::ResumePlace;
use crate::{
    diff::{Confidence, EntryId, EntryKind, Matching},
    program::{Address, Block, Program, StatementId},
};

/// How many siblings on each side are asked where a lost statement stood.
const NEIGHBOURS: usize = 32;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Found {
    Same(StatementId, ResumePlace),
    /// The statement is gone, and the script should go on at this address.
    Near {
        address: Address,
        is_in_same_block: bool,
        /// The statement that was written in its place.
        replacement: Option<StatementId>,
    },
    /// Its section is gone.
    Lost,
}

/// Finds the entries of an old outline in the program that `matching` leads to.
pub(crate) struct Locator<'a> {
    pub program: &'a Program,
    pub matching: &'a Matching<'a>,
}

impl Locator<'_> {
    pub fn locate(&self, old: EntryId) -> Found {
        if let Some(statement) = self.trusted(old).and_then(|new| self.statement(new)) {
            return Found::Same(statement, self.place_of(old));
        }
        let outline = self.matching.old;
        let nearest = outline.ancestors(old).find_map(|lost| {
            let block = self.trusted(outline.parent(lost)?)?;
            Some((lost, self.address_instead(lost, block)?))
        });
        let Some((lost, address)) = nearest else {
            return Found::Lost;
        };
        let replacement = self.matching.pair(old).filter(|pair| !pair.is_displaced);
        Found::Near {
            address,
            is_in_same_block: lost == old,
            replacement: replacement
                .filter(|_| lost == old)
                .and_then(|pair| self.statement(pair.to)),
        }
    }

    /// The top of the section that `old` has become, if it is a section.
    pub fn section_top(&self, old: EntryId) -> Option<Address> {
        match self.program.outline().block_of(self.trusted(old)?)? {
            Block::Section(section) => Some(self.program.section(section).address),
            Block::Statement(_) => None,
        }
    }

    /// What `old` has become, if the script can go on there. A guess will do if it is in the same
    /// place, and would not put the reader in a branch that they did not take.
    fn trusted(&self, old: EntryId) -> Option<EntryId> {
        let pair = self.matching.pair(old)?;
        if pair.confidence >= Confidence::Likely {
            return Some(pair.to);
        }
        let entry = self.matching.old.entry(old);
        let has_same_words = entry.words == self.matching.new.entry(pair.to).words;
        let is_guessed = pair.confidence == Confidence::Guessed;
        let is_acceptable = match entry.kind {
            EntryKind::Item => is_guessed && has_same_words,
            EntryKind::Branch => has_same_words,
            EntryKind::Fork => is_guessed || has_same_words,
            _ => is_guessed,
        };
        let parent = self.matching.old.parent(old)?;
        (is_acceptable && !pair.is_displaced && self.trusted(parent).is_some()).then_some(pair.to)
    }

    fn place_of(&self, old: EntryId) -> ResumePlace {
        let matching = self.matching;
        let is_reworded = |old: EntryId, new: EntryId| {
            matching.old.entry(old).words != matching.new.entry(new).words
        };
        let Some(new) = matching.find(old, Confidence::Likely) else {
            return ResumePlace::Nearby;
        };
        let has_moved = |outer: EntryId| {
            matching.pair(outer).is_none_or(|pair| {
                let is_section = matching.old.entry(outer).kind == EntryKind::Section;
                pair.is_displaced || (is_section && is_reworded(outer, pair.to))
            })
        };
        if matching.old.ancestors(old).any(has_moved) {
            ResumePlace::Moved
        } else if is_reworded(old, new) {
            ResumePlace::Reworded
        } else {
            ResumePlace::Exact
        }
    }

    fn statement(&self, new: EntryId) -> Option<StatementId> {
        match self.program.outline().block_of(new)? {
            Block::Statement(statement) => Some(statement),
            Block::Section(_) => None,
        }
    }

    /// Where to go on in `block`, which `lost` was in. `None` for a section.
    fn address_instead(&self, lost: EntryId, block: EntryId) -> Option<Address> {
        let program = self.program;
        let new = self.matching.new;
        let statement = |id| self.statement(id).map(|index| program.statement(index));
        if !new.entry(block).kind.is_sequence() {
            return statement(block).map(|whole| whole.start);
        }
        let siblings = new.children(block);
        let next = siblings.get(self.index_instead(lost, block));
        match (next, siblings.last(), program.outline().block_of(block)?) {
            (Some(&next), ..) => statement(next).map(|next| next.start),
            (None, Some(&last), _) => statement(last).map(|last| last.end),
            (None, None, Block::Statement(parent)) => Some(program.statement(parent).body),
            (None, None, Block::Section(section)) => Some(program.section(section).address),
        }
    }

    /// The index in `block` of the first statement that had not run when `lost` was reached.
    fn index_instead(&self, lost: EntryId, block: EntryId) -> usize {
        let old = self.matching.old;
        let new = self.matching.new;
        let (before, after) = old.siblings(lost);
        let before = &before[before.len().saturating_sub(NEIGHBOURS)..];
        let neighbours = before.iter().chain(after.iter().take(NEIGHBOURS));
        let ordered = self.in_order(neighbours.copied(), block);
        let previous = ordered.iter().rfind(|&&(then, _)| then < lost);
        let next = ordered.iter().find(|&&(then, _)| then > lost);

        let siblings = new.children(block);
        let end = next.map_or(siblings.len(), |&(_, index)| index);
        let lost_index = old.entry(lost).index as usize;
        let (gone, mut index) = match (previous, next) {
            (Some(&(then, index)), _) => {
                (&before[before.partition_point(|&b| b <= then)..], index + 1)
            }
            (None, _) if lost_index == before.len() => (before, 0),
            // All that is known to have come before is gone. Running unknown statements again
            // could do harm, so stay close to what follows.
            (None, Some(_)) => return end,
            (None, None) => return lost_index,
        };
        // What stands where a lost command or block stood is that one rewritten, and has run.
        let last_run = gone
            .iter()
            .rposition(|&id| old.entry(id).kind != EntryKind::Line);
        for &id in &gone[..last_run.map_or(0, |last| last + 1)] {
            if index < end && new.entry(siblings[index]).kind == old.entry(id).kind {
                index += 1;
            }
        }
        index
    }

    /// The most of `neighbours` that are in `block` and still in order, with their indices there.
    fn in_order(
        &self,
        neighbours: impl Iterator<Item = EntryId>,
        block: EntryId,
    ) -> Vec<(EntryId, usize)> {
        let new = self.matching.new;
        let found: Vec<_> = neighbours
            .filter_map(|then| Some((then, self.matching.find(then, Confidence::Guessed)?)))
            .filter(|&(_, now)| new.parent(now) == Some(block))
            .map(|(then, now)| (then, new.entry(now).index as usize))
            .collect();
        let mut sorted = found.clone();
        sorted.sort_unstable_by_key(|&(_, index)| index);
        capture_diff_slices(Algorithm::Myers, &found, &sorted)
            .iter()
            .filter(|op| matches!(op, DiffOp::Equal { .. }))
            .flat_map(|op| found[op.old_range()].iter().copied())
            .collect()
    }
}
