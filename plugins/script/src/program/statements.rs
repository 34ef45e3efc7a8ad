//! The shape of the source, kept beside the code: what the debugger shows, and what saves hold on to.

use std::{iter, sync::Arc};

use serde::{Deserialize, Serialize};

use super::Program;
use crate::source::{SourceFile, SourcePlace, Span};

/// A named place to jump to: a node, a file or a label.
#[derive(Debug, Default)]
pub(crate) struct Section {
    pub name: Arc<str>,
    pub file: u32,
    /// Where the name is written.
    pub span: Span,
    pub headers: Span,
    pub address: u32,
    pub first_statement: u32,
    /// The variable that counts visits.
    pub visits: Option<u32>,
    /// The section that picks among this one and others.
    pub group: Option<u32>,
    /// For a group, the formula that says whether any member could be picked.
    pub any_content: Option<u32>,
    /// A label that nothing refers to.
    pub is_unused: bool,
}

impl Section {
    /// Whether it is the top of an `.adv` file, whose name is written nowhere.
    pub fn is_file(&self) -> bool {
        self.span.is_empty()
    }
}

/// Saves of version 1 store these names and numbers.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StatementKind {
    Line = 1,
    /// Holds [`Self::Item`]s.
    Menu = 2,
    Item = 3,
    /// Holds [`Self::Branch`]es, of which at most one runs.
    Fork = 4,
    Branch = 5,
    /// Anything else.
    Action = 6,
}

impl StatementKind {
    /// Whether its siblings are alternatives to it, rather than what runs before and after.
    pub fn is_alternative(self) -> bool {
        matches!(self, Self::Item | Self::Branch)
    }
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub section: u32,
    pub parent: Option<u32>,
    /// The first statement that is not inside this one.
    pub next: u32,
    pub line: u32,
    /// The words that identify it: for a line or item, only the text.
    pub span: Span,
    pub text: Option<u32>,
    /// The address of its first instruction.
    pub start: u32,
    /// The address past its condition. For a menu, the one past the choice.
    pub body: u32,
    /// The address past its last instruction, and those of the statements inside it.
    pub end: u32,
}

/// What directly holds a run of statements.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Block {
    Section(u32),
    Statement(u32),
}

impl Program {
    pub(crate) fn section(&self, section: u32) -> &Section {
        &self.sections[section as usize]
    }

    pub(crate) fn statement(&self, statement: u32) -> &Statement {
        &self.statements[statement as usize]
    }

    pub(crate) fn section_at(&self, address: u32) -> u32 {
        let after = self
            .sections
            .partition_point(|section| section.address <= address);
        after.saturating_sub(1) as u32
    }

    /// The innermost statement that the instruction at `address` belongs to.
    pub(crate) fn statement_at(&self, address: u32) -> Option<u32> {
        let after = self
            .statements
            .partition_point(|statement| statement.start <= address);
        (self.ancestors(after.checked_sub(1)? as u32)).find(|&s| address < self.statement(s).end)
    }

    /// The innermost statement that begins at `address`.
    pub(crate) fn statement_starting_at(&self, address: u32) -> Option<u32> {
        (self.statement_at(address)).filter(|&statement| self.statement(statement).start == address)
    }

    /// `statement`, then each statement around it.
    pub(crate) fn ancestors(&self, statement: u32) -> impl Iterator<Item = u32> {
        iter::successors(Some(statement), |&inner| self.statement(inner).parent)
    }

    pub(crate) fn block_of(&self, statement: u32) -> Block {
        let statement = self.statement(statement);
        (statement.parent).map_or(Block::Section(statement.section), Block::Statement)
    }

    pub(crate) fn children(&self, block: Block) -> impl Iterator<Item = u32> {
        let (first, end) = match block {
            Block::Statement(parent) => (parent + 1, self.statement(parent).next),
            Block::Section(section) => (
                self.section(section).first_statement,
                (self.sections.get(section as usize + 1))
                    .map_or(self.statements.len() as u32, |next| next.first_statement),
            ),
        };
        let within = move |statement: u32| (statement < end).then_some(statement);
        // A label may stand inside a block, so a section can begin with another's statements.
        iter::successors(within(first), move |&s| within(self.statement(s).next))
            .filter(move |&statement| self.block_of(statement) == block)
    }

    pub(crate) fn file_of(&self, statement: u32) -> &SourceFile {
        &self.files[self.section(self.statement(statement).section).file as usize]
    }

    pub(crate) fn source_of(&self, statement: u32) -> &str {
        self.statement(statement)
            .span
            .of(&self.file_of(statement).text)
    }

    pub(crate) fn place_of(&self, statement: u32) -> SourcePlace {
        SourcePlace {
            file: self.file_of(statement).name.clone(),
            line: self.statement(statement).line,
            section: self.section(self.statement(statement).section).name.clone(),
        }
    }
}
