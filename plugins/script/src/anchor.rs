//! Places in a script, described so that they can be found again after it is edited.
//!
//! An anchor holds no address or line number. It holds the statement's words, those of the branches
//! and items around it, and at each of those levels the marks of its neighbours.

mod level;
mod locate;

use std::{fmt, sync::Arc};

use bevy::platform::collections::HashMap;
pub(crate) use locate::Found;
use serde::{Deserialize, Serialize};

use crate::{
    Program,
    program::{Block, StatementKind},
    source::hash_words,
};

/// How many neighbours a step remembers on each side.
const NEIGHBOURS: usize = 6;

/// As [`NEIGHBOURS`], for items and branches, where it matters more to know a new one from an old.
const ALTERNATIVES: usize = 32;

/// More than the steps of the deepest statement that compiles.
const MAX_STEPS: usize = 256;

/// Where a script goes on after a load or a hot reload, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ResumePlace {
    /// At the same line or menu.
    Exact,
    /// At the same line or menu, whose words have changed.
    Reworded,
    /// At the same line or menu, which is now in another branch, label or node.
    Moved,
    /// Close by, as something is gone: the line, a call that led to it, or an item that was chosen.
    /// If the line's whole branch is gone, the menu or condition is met again.
    Nearby,
    /// Rolled back to the last line that is left, as the whole label or node is gone.
    Earlier,
    /// At the start, with the variables kept, as no recent line is left.
    Restarted,
}

/// A sentence for the player or the writer.
impl fmt::Display for ResumePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exact => "Resumed at the same line.",
            Self::Reworded => "Resumed at the same line, which has been reworded.",
            Self::Moved => "Resumed at the same line, which has moved.",
            Self::Nearby => "The story has changed here; resumed nearby.",
            Self::Earlier => "That part of the story is gone; resumed at an earlier line.",
            Self::Restarted => "That part of the story is gone; started again.",
        })
    }
}

/// A hash of a statement's kind and words.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(transparent)]
struct Mark(u64);

impl Mark {
    const KIND: u64 = 0b111;
    /// Set in an anchor if no other statement of the project had the mark.
    const LANDMARK: u64 = 0b1000;

    fn new(kind: StatementKind, hash: u64) -> Self {
        Self((hash >> 20 << 4) | kind as u64)
    }

    fn is_a(self, kind: StatementKind) -> bool {
        self.0 & Self::KIND == kind as u64
    }

    fn is_landmark(self) -> bool {
        self.0 & Self::LANDMARK != 0
    }

    fn plain(self) -> Self {
        Self(self.0 & !Self::LANDMARK)
    }
}

/// The marks of a program's statements, and ways back from them.
#[derive(Debug)]
pub(crate) struct Marks {
    by_statement: Vec<Mark>,
    sorted: Vec<(Mark, u32)>,
    by_id: HashMap<Box<str>, u32>,
}

impl Marks {
    pub fn of(program: &Program) -> Self {
        let statements = 0..program.statements.len() as u32;
        let words = |statement| hash_words(0, program.source_of(statement));
        let mark = |statement| {
            let kind = program.statement(statement).kind;
            let mut parts = program.children(Block::Statement(statement)).map(words);
            let hash = match kind {
                StatementKind::Menu => parts.fold(0, u64::wrapping_add),
                StatementKind::Fork => parts.next().unwrap_or(0),
                _ => words(statement),
            };
            Mark::new(kind, hash)
        };
        let by_statement: Vec<_> = statements.clone().map(mark).collect();
        let mut sorted: Vec<_> = by_statement.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        let by_id = statements
            .filter_map(|s| Some((program.written_id(s)?.into(), s)))
            .collect();
        Self {
            by_statement,
            sorted,
            by_id,
        }
    }

    fn get(&self, statement: u32) -> Mark {
        self.by_statement[statement as usize]
    }

    /// Every statement that has `mark`.
    fn copies(&self, mark: Mark) -> impl ExactSizeIterator<Item = u32> {
        let from = self
            .sorted
            .partition_point(|&(other, _)| other < mark.plain());
        let to = self
            .sorted
            .partition_point(|&(other, _)| other <= mark.plain());
        self.sorted[from..to]
            .iter()
            .map(|&(_, statement)| statement)
    }

    /// The mark as an anchor stores it.
    fn stored(&self, statement: u32) -> Mark {
        let mark = self.get(statement);
        Mark(
            mark.0
                | if self.copies(mark).len() == 1 {
                    Mark::LANDMARK
                } else {
                    0
                },
        )
    }

    /// The statement that `mark` was, and still is, the only one to have.
    fn landmark(&self, mark: Mark) -> Option<u32> {
        let mut copies = self.copies(mark);
        copies
            .next()
            .filter(|_| mark.is_landmark() && copies.len() == 0)
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) struct Anchor {
    section: Arc<str>,
    /// The id that the writer gave the line.
    #[serde(default)]
    id: Option<Box<str>>,
    /// How many statements of the project had its mark.
    copies: usize,
    /// From the outermost statement around it down to itself.
    steps: Vec<Step>,
    /// If it is a menu, the marks of its items.
    items: Vec<Mark>,
}

/// A statement among those of its block.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
struct Step {
    kind: StatementKind,
    source: Box<str>,
    mark: Mark,
    index: usize,
    /// How many in the block had its mark, and which of them it was.
    twins: usize,
    nth: usize,
    /// Both in source order.
    before: Vec<Mark>,
    after: Vec<Mark>,
}

impl Anchor {
    pub fn of(program: &Program, statement: u32) -> Self {
        let marks = program.marks();
        let mut lineage: Vec<_> = program.lineage(statement).collect();
        lineage.reverse();
        let items = program
            .children(Block::Statement(statement))
            .take(ALTERNATIVES);
        let is_menu = program.statement(statement).kind == StatementKind::Menu;
        Self {
            section: program
                .section(program.statement(lineage[0]).section)
                .name
                .clone(),
            id: program.written_id(statement).map(Into::into),
            copies: marks.copies(marks.get(statement)).len(),
            steps: lineage
                .iter()
                .map(|&statement| Step::of(program, statement))
                .collect(),
            items: items
                .filter(|_| is_menu)
                .map(|item| marks.stored(item))
                .collect(),
        }
    }

    pub fn is_well_formed(&self) -> bool {
        let is_sound = |step: &Step| {
            step.mark.is_a(step.kind) && step.before.len().max(step.after.len()) <= ALTERNATIVES
        };
        (1..MAX_STEPS).contains(&self.steps.len())
            && self.steps.iter().all(is_sound)
            && self.items.len() <= ALTERNATIVES
    }

    pub fn section(&self) -> &str {
        &self.section
    }

    /// The statement's words when the anchor was made.
    pub fn source(&self) -> &str {
        &self.last().source
    }

    fn last(&self) -> &Step {
        self.steps.last().expect("an anchor has a step")
    }

    /// Where the landmarks at `depth` and below are now.
    fn landmarks(&self, program: &Program, depth: usize) -> Vec<u32> {
        let steps = self.steps[depth..].iter();
        let marks = steps.flat_map(|step| step.neighbours().chain([step.mark]));
        (marks.chain(self.items.iter().copied()))
            .filter_map(|mark| program.marks().landmark(mark))
            .collect()
    }
}

impl Step {
    fn of(program: &Program, statement: u32) -> Self {
        let (marks, kind) = (program.marks(), program.statement(statement).kind);
        let siblings: Vec<_> = program.children(program.block_of(statement)).collect();
        let index = siblings.partition_point(|&sibling| sibling < statement);
        let (before, after) = (&siblings[..index], &siblings[index + 1..]);
        let reach = if kind.is_alternative() {
            ALTERNATIVES
        } else {
            NEIGHBOURS
        };
        let twins = |among: &[u32]| {
            among
                .iter()
                .filter(|&&s| marks.get(s) == marks.get(statement))
                .count()
        };
        let stored = |among: &[u32]| among.iter().map(|&sibling| marks.stored(sibling)).collect();
        Self {
            kind,
            source: program.source_of(statement).into(),
            mark: marks.stored(statement),
            index,
            twins: twins(&siblings),
            nth: twins(before),
            before: stored(&before[index.saturating_sub(reach)..]),
            after: stored(&after[..reach.min(after.len())]),
        }
    }

    fn neighbours(&self) -> impl Iterator<Item = Mark> {
        self.before.iter().chain(&self.after).copied()
    }
}
