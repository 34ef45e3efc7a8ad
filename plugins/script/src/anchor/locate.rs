//! Finding an anchor in a program.

use super::{Anchor, ResumePlace, level::Level};
use crate::{
    Program,
    program::{Block, StatementKind},
};

/// How alike two statements must be, from 0 to 1, for one to be the other reworded.
const MIN_LIKENESS: f64 = 0.5;

/// With more copies of a statement than this, it is not looked for outside its own block.
const MAX_COPIES: usize = 64;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Found {
    Same(u32, ResumePlace),
    /// The statement is gone, and the script should go on at this address.
    Near {
        address: u32,
        is_in_same_block: bool,
    },
    /// Its section is gone.
    Lost,
}

impl Anchor {
    /// `items_renumbered` warns that branches such as `if choice == 1` may have swapped bodies.
    pub fn locate(&self, program: &Program, items_renumbered: bool) -> Found {
        let (marks, last) = (program.marks(), self.last());
        let named = program.section_ids.get(&self.section).copied();
        let followed = (named.or_else(|| self.renamed_section(program)))
            .map_or(Found::Lost, |section| {
                self.follow(program, Block::Section(section), 0)
            });

        let by_id = self.id.as_ref().and_then(|id| marks.by_id.get(id).copied());
        let certain = (by_id.filter(|&line| program.statement(line).kind == last.kind))
            .or_else(|| marks.landmark(last.mark));
        let (statement, place) = match (certain, followed) {
            (Some(certain), Found::Same(same, _)) if same == certain => (same, ResumePlace::Exact),
            (Some(certain), _) if self.is_on_same_path(program, certain) => {
                (certain, ResumePlace::Exact)
            }
            (Some(certain), _) => (certain, ResumePlace::Moved),
            (None, Found::Same(same, ResumePlace::Exact)) => {
                let swapped = items_renumbered
                    .then(|| self.better_copy(program, same))
                    .flatten();
                swapped.map_or((same, ResumePlace::Exact), |copy| {
                    (copy, ResumePlace::Moved)
                })
            }
            (None, _) => match (self.moved_copy(program), followed) {
                (Some(copy), _) => (copy, ResumePlace::Moved),
                (None, Found::Same(same, place)) => (same, place),
                (None, gone) => return gone,
            },
        };
        let is_reworded = marks.get(statement) != last.mark.plain();
        let place = match (named, is_reworded) {
            (None, _) => ResumePlace::Moved,
            (_, true) => place.max(ResumePlace::Reworded),
            (_, false) => place,
        };
        Found::Same(statement, place)
    }

    /// Goes down through the steps from `depth`, the first of which was in `block`.
    fn follow(&self, program: &Program, block: Block, depth: usize) -> Found {
        let step = &self.steps[depth];
        let level = Level::new(program, block, step);
        let is_last = depth + 1 == self.steps.len();
        let inside = |statement| self.follow(program, Block::Statement(statement), depth + 1);
        let gone = || Found::Near {
            address: level.address_instead(),
            is_in_same_block: is_last,
        };

        let unchanged = level
            .unchanged()
            .filter(|&same| !is_last || !self.has_other_id(program, same));
        let by_contents = || self.holder_of_landmarks(program, &level, depth);
        match (unchanged, is_last) {
            (Some(same), true) => Found::Same(same, ResumePlace::Exact),
            (None, true) => (by_contents().or_else(|| self.reworded(program, &level, depth)))
                .map_or_else(gone, |same| Found::Same(same, ResumePlace::Reworded)),
            (Some(same), false) => inside(same),
            (None, false) => by_contents().map(inside).unwrap_or_else(|| {
                // Like words alone do not prove that it is the same branch. The statement must be in it.
                (self.reworded(program, &level, depth).map(inside))
                    .filter(|found| matches!(found, Found::Same(_, ResumePlace::Exact)))
                    .unwrap_or_else(gone)
            }),
        }
    }

    /// The sibling, not a known neighbour, that holds the most of what the step held.
    fn holder_of_landmarks(&self, program: &Program, level: &Level, depth: usize) -> Option<u32> {
        let (step, landmarks) = (&self.steps[depth], self.landmarks(program, depth + 1));
        let holders = landmarks.iter().filter_map(|&landmark| {
            let index = level
                .siblings
                .partition_point(|&s| s < landmark)
                .checked_sub(1)?;
            let holder = level.siblings[index];
            let is_twin = program.marks().get(holder) == step.mark.plain();
            (landmark < program.statement(holder).next && (is_twin || level.is_stranger(index)))
                .then_some(holder)
        });
        majority(holders.collect(), landmarks.len())
    }

    /// The sibling that is most likely the step with other words.
    fn reworded(&self, program: &Program, level: &Level, depth: usize) -> Option<u32> {
        let step = &self.steps[depth];
        let range = if step.kind.is_alternative() {
            0..level.siblings.len()
        } else {
            level.gap().range
        };
        let strangers: Vec<_> = range.filter(|&index| level.is_stranger(index)).collect();
        let is_last = depth + 1 == self.steps.len();
        let likeness = |index: usize| match step.kind {
            StatementKind::Menu | StatementKind::Fork => f64::from(strangers.len() == 1),
            _ if is_last && self.has_other_id(program, level.siblings[index]) => 0.0,
            // An item that was rewritten in its place keeps its number.
            StatementKind::Item if level.neighbours_in_place(index) + 1 == level.siblings.len() => {
                1.0
            }
            _ => strsim::sorensen_dice(&step.source, program.source_of(level.siblings[index])),
        };
        (strangers.iter().rev())
            .map(|&index| (likeness(index), level.siblings[index]))
            .filter(|&(likeness, _)| likeness >= MIN_LIKENESS)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, statement)| statement)
    }

    fn has_other_id(&self, program: &Program, statement: u32) -> bool {
        (self.id.as_deref().zip(program.written_id(statement)))
            .is_some_and(|(then, now)| then != now)
    }

    fn is_on_same_path(&self, program: &Program, statement: u32) -> bool {
        let branches_now = (program.lineage(statement).skip(1))
            .filter(|&outer| program.statement(outer).kind.is_alternative())
            .map(|outer| program.marks().get(outer));
        let branches_then = (self.steps.iter().rev().skip(1))
            .filter(|step| step.kind.is_alternative())
            .map(|step| step.mark.plain());
        program.section(program.statement(statement).section).name == self.section
            && branches_now.eq(branches_then)
    }

    fn renamed_section(&self, program: &Program) -> Option<u32> {
        let landmarks = self.landmarks(program, 0);
        let sections = landmarks
            .iter()
            .map(|&landmark| program.statement(landmark).section);
        // What was deleted counts against it: one line rescued from a section does not make another into it.
        let known = self
            .steps
            .iter()
            .flat_map(|step| step.neighbours().chain([step.mark]));
        majority(
            sections.collect(),
            known.filter(|mark| mark.is_landmark()).count(),
        )
    }

    /// The copies of the statement, unless there are fewer than there were, when it may be the one
    /// that was deleted.
    fn copies(&self, program: &Program) -> impl Iterator<Item = u32> {
        let copies = program.marks().copies(self.last().mark);
        let is_complete = (self.copies..=MAX_COPIES).contains(&copies.len());
        copies.filter(move |_| is_complete)
    }

    /// The only copy that is right beside a landmark which the statement was right beside.
    fn moved_copy(&self, program: &Program) -> Option<u32> {
        let (marks, last) = (program.marks(), self.last());
        let previous = last.before.last().and_then(|&mark| marks.landmark(mark));
        let next = last.after.first().and_then(|&mark| marks.landmark(mark));
        let follows = |first: u32, second: u32| {
            program.statement(first).next == second
                && program.block_of(first) == program.block_of(second)
        };
        let mut beside = self.copies(program).filter(|&copy| {
            previous.is_some_and(|previous| follows(previous, copy))
                || next.is_some_and(|next| follows(copy, next))
        });
        beside.next().filter(|_| beside.next().is_none())
    }

    /// The copy that has more of the statement's neighbours than `found` has, and than any other.
    fn better_copy(&self, program: &Program, found: u32) -> Option<u32> {
        let score = |copy: u32| {
            let level = Level::new(program, program.block_of(copy), self.last());
            level.neighbours_in_place(level.siblings.partition_point(|&sibling| sibling < copy))
        };
        let whole = |statement| program.lineage(statement).last();
        let best = self
            .copies(program)
            .filter(|&copy| whole(copy) == whole(found))
            .max_by_key(|&copy| score(copy))?;
        (score(best) > score(found)).then_some(best)
    }
}

/// The value that makes up more than half of `out_of` votes.
fn majority(mut votes: Vec<u32>, out_of: usize) -> Option<u32> {
    votes.sort_unstable();
    votes
        .chunk_by(PartialEq::eq)
        .find(|run| 2 * run.len() > out_of)
        .map(|run| run[0])
}
