//! Sections and statements: the shape of the source, which the debugger shows and saves hold on to.

use std::{iter, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    Program,
    ids::{Address, FileId, Id, SectionId, StatementId, TextId, VariableId},
};
use crate::source::{SourceFile, SourcePlace, Span};

/// A named place to jump to: a node, a file or a label.
#[derive(Debug, Default)]
pub(crate) struct Section {
    pub name: Arc<str>,
    pub file: FileId,
    /// Where the name is written.
    pub span: Span,
    pub headers: Span,
    pub address: Address,
    pub first_statement: StatementId,
    /// The variable that counts visits.
    pub visits: Option<VariableId>,
    /// The section that picks among this one and others.
    pub group: Option<SectionId>,
    /// For a group, the formula that says whether any member could be picked.
    pub any_content: Option<Address>,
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
    pub section: SectionId,
    pub parent: Option<StatementId>,
    /// The first statement that is not inside this one.
    pub next: StatementId,
    pub line: u32,
    /// The words that identify it: for a line or item, only the text.
    pub span: Span,
    pub text: Option<TextId>,
    /// The address of its first instruction.
    pub start: Address,
    /// The address past its condition. For a menu, the one past the choice.
    pub body: Address,
    /// The address past its last instruction, and those of the statements inside it.
    pub end: Address,
}

/// What directly holds a run of statements.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Block {
    Section(SectionId),
    Statement(StatementId),
}

impl Program {
    pub(crate) fn section(&self, section: SectionId) -> &Section {
        &self.sections[section]
    }

    pub(crate) fn section_named(&self, name: &str) -> Option<&Section> {
        Some(self.section(*self.section_ids.get(name)?))
    }

    pub(crate) fn statement(&self, statement: StatementId) -> &Statement {
        &self.statements[statement]
    }

    pub(crate) fn section_at(&self, address: Address) -> SectionId {
        let after = self
            .sections
            .partition_point(|section| section.address <= address);
        SectionId::new(after.saturating_sub(1))
    }

    /// The innermost statement that the instruction at `address` belongs to.
    pub(crate) fn statement_at(&self, address: Address) -> Option<StatementId> {
        let after = self
            .statements
            .partition_point(|statement| statement.start <= address);
        let last_begun = StatementId::new(after.checked_sub(1)?);
        self.ancestors(last_begun)
            .find(|&statement| address < self.statement(statement).end)
    }

    /// The innermost statement that begins at `address`.
    pub(crate) fn statement_starting_at(&self, address: Address) -> Option<StatementId> {
        self.statement_at(address)
            .filter(|&statement| self.statement(statement).start == address)
    }

    /// The statement that running on from `statement` has to begin with: an alternative cannot run
    /// without those before it, so that is its whole menu or fork.
    pub(crate) fn whole_of(&self, statement: StatementId) -> StatementId {
        let inner = self.statement(statement);
        let whole = inner.parent.filter(|_| inner.kind.is_alternative());
        whole.unwrap_or(statement)
    }

    /// `statement`, then each statement around it.
    pub(crate) fn ancestors(&self, statement: StatementId) -> impl Iterator<Item = StatementId> {
        iter::successors(Some(statement), |&inner| self.statement(inner).parent)
    }

    pub(crate) fn block_of(&self, statement: StatementId) -> Block {
        let statement = self.statement(statement);
        statement
            .parent
            .map_or(Block::Section(statement.section), Block::Statement)
    }

    pub(crate) fn children(&self, block: Block) -> impl Iterator<Item = StatementId> {
        let (first, end) = match block {
            Block::Statement(parent) => (parent.next(), self.statement(parent).next),
            Block::Section(section) => {
                let end = match self.sections.get(section.index() + 1) {
                    Some(next) => next.first_statement,
                    None => self.statements.next_id(),
                };
                (self.section(section).first_statement, end)
            }
        };
        let within = move |statement: StatementId| (statement < end).then_some(statement);
        // A label may stand inside a block, so a section can begin with another's statements.
        iter::successors(within(first), move |&child| {
            within(self.statement(child).next)
        })
        .filter(move |&statement| self.block_of(statement) == block)
    }

    pub(crate) fn file_of(&self, statement: StatementId) -> &SourceFile {
        &self.files[self.section(self.statement(statement).section).file]
    }

    pub(crate) fn source_of(&self, statement: StatementId) -> &str {
        self.statement(statement)
            .span
            .of(&self.file_of(statement).text)
    }

    pub(crate) fn place_of(&self, statement: StatementId) -> SourcePlace {
        SourcePlace {
            file: self.file_of(statement).name.clone(),
            line: self.statement(statement).line,
            section: self.section(self.statement(statement).section).name.clone(),
        }
    }
}
