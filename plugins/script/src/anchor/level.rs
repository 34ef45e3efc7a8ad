//! Finding one step of an anchor among the statements of one block.

use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::{Mark, Step};
use crate::{
    Program,
    program::{Block, StatementKind},
};

/// How far to each side of its likely place a step's neighbours are looked for.
const WINDOW: usize = 40;

/// A block as it is now, beside a step that was in it.
pub(super) struct Level<'a> {
    program: &'a Program,
    block: Block,
    step: &'a Step,
    pub siblings: Vec<u32>,
    marks: Vec<Mark>,
}

/// Where a step would stand.
pub(super) struct Gap {
    /// The siblings between its nearest neighbours that are left.
    pub range: Range<usize>,
    /// How many of its predecessors, counting from the nearest, are gone.
    lost_before: usize,
}

impl<'a> Level<'a> {
    pub fn new(program: &'a Program, block: Block, step: &'a Step) -> Self {
        let siblings: Vec<_> = program.children(block).collect();
        Self {
            marks: siblings
                .iter()
                .map(|&sibling| program.marks().get(sibling))
                .collect(),
            program,
            block,
            step,
            siblings,
        }
    }

    /// The sibling with the step's own words, if it is clear which.
    pub fn unchanged(&self) -> Option<u32> {
        let twins: Vec<_> = (0..self.marks.len())
            .filter(|&i| self.marks[i] == self.step.mark.plain())
            .collect();
        let counted = twins
            .get(self.step.nth)
            .copied()
            .filter(|_| twins.len() == self.step.twins);
        let neighbours = self.step.before.len() + self.step.after.len();
        if let Some(index) =
            counted.filter(|&i| twins.len() == 1 || self.neighbours_in_place(i) == neighbours)
        {
            return Some(self.siblings[index]);
        }
        let gap = self.gap().range;
        let in_gap: Vec<_> = twins
            .into_iter()
            .filter(|index| gap.contains(index))
            .collect();
        let index = match in_gap[..] {
            [only] => Some(only),
            _ => counted,
        };
        Some(self.siblings[index?])
    }

    /// How many of the step's neighbours stand just where they did, if the step is at `index`.
    pub fn neighbours_in_place(&self, index: usize) -> usize {
        let before = self.marks[..index]
            .iter()
            .rev()
            .zip(self.step.before.iter().rev());
        let after = self.marks[index + 1..].iter().zip(&self.step.after);
        before
            .chain(after)
            .filter(|&(&now, then)| now == then.plain())
            .count()
    }

    /// Whether the sibling at `index` could be the step with other words.
    pub fn is_stranger(&self, index: usize) -> bool {
        let mark = self.marks[index];
        mark.is_a(self.step.kind)
            && mark != self.step.mark.plain()
            && !self
                .step
                .neighbours()
                .any(|neighbour| neighbour.plain() == mark)
    }

    pub fn gap(&self) -> Gap {
        let (step, len) = (self.step, self.marks.len());
        let centre = self.likely_index();
        let window = centre.saturating_sub(WINDOW)..(centre + WINDOW).min(len);
        let then: Vec<_> = step.neighbours().map(Mark::plain).collect();
        let pairs = capture_diff_slices(Algorithm::Patience, &then, &self.marks[window.clone()]);
        let pairs = pairs.iter().filter(|op| matches!(op, DiffOp::Equal { .. }));
        let (before, after): (Vec<_>, Vec<_>) = pairs
            .flat_map(|op| op.old_range().zip(op.new_range()))
            .map(|(then, now)| (then, now + window.start))
            .partition(|&(then, _)| then < step.before.len());

        let next = after.first().map(|&(_, now)| now);
        let (start, lost_before) = match before.last() {
            Some(&(then, now)) => (now + 1, step.before.len() - 1 - then),
            None if step.index == step.before.len() => (0, step.before.len()),
            // All that is known to have come before is gone. Running unknown statements again
            // could do harm, so stay close to what follows.
            None => (next.unwrap_or(centre), 0),
        };
        Gap {
            range: start..next.unwrap_or(len).max(start),
            lost_before,
        }
    }

    /// The middle one of the step's landmarks, which is not misled if a few of them were moved.
    fn likely_index(&self) -> usize {
        let landmarks = self
            .step
            .neighbours()
            .filter_map(|mark| self.program.marks().landmark(mark));
        let mut found: Vec<_> = landmarks
            .filter_map(|s| self.siblings.binary_search(&s).ok())
            .collect();
        found.sort_unstable();
        found
            .get(found.len() / 2)
            .copied()
            .unwrap_or(self.step.index.min(self.siblings.len()))
    }

    /// Where to go on if the step is gone.
    pub fn address_instead(&self) -> u32 {
        let statement = |index| self.program.statement(index);
        if let Block::Statement(whole) = self.block
            && matches!(
                statement(whole).kind,
                StatementKind::Menu | StatementKind::Fork
            )
        {
            return statement(whole).start;
        }
        let Gap {
            mut range,
            lost_before,
        } = self.gap();
        // What stands where a lost predecessor stood is that one reworded, and has run already.
        for lost in &self.step.before[self.step.before.len() - lost_before..] {
            let is_alike = |index: &usize| lost.is_a(statement(self.siblings[*index]).kind);
            let skips = range.len() > 1 || !lost.is_a(StatementKind::Line);
            if skips && range.clone().next().as_ref().is_some_and(is_alike) {
                range.start += 1;
            }
        }
        match (
            self.siblings.get(range.start),
            self.siblings.last(),
            self.block,
        ) {
            (Some(&next), ..) => statement(next).start,
            (None, Some(&last), _) => statement(last).end,
            (None, None, Block::Statement(parent)) => statement(parent).body,
            (None, None, Block::Section(section)) => self.program.section(section).address,
        }
    }
}
