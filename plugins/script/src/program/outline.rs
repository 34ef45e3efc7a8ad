//! The outline of a compiled program, and the hidden variables that belong to its entries.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Program,
    op::Op,
    statements::{Block, StatementKind},
};
use crate::{
    diff::{Entry, EntryId, Fingerprint, Outline},
    source::hash_words,
    vm::INTERNAL_PREFIX,
};

/// What a hidden variable keeps track of.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum CounterKind {
    /// Whether a `once` is spent.
    Once,
    /// How often a member of a group was picked.
    Picks,
    Visits,
}

impl CounterKind {
    /// The kind of the variable called `name`, if it is a counter.
    pub fn of(name: &str) -> Option<Self> {
        match name.strip_prefix(INTERNAL_PREFIX)?.split_once(':')?.0 {
            "once" => Some(Self::Once),
            "picks" => Some(Self::Picks),
            "visits" => Some(Self::Visits),
            _ => None,
        }
    }
}

/// A hidden variable, known by the entry that it is about.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Counter(pub CounterKind, pub EntryId);

/// The whole outline of a program, with the ways between the two.
#[derive(Debug)]
pub(crate) struct ProgramOutline {
    pub outline: Arc<Outline>,
    /// Each counter, and the program's variable for it.
    pub counters: Vec<(Counter, u32)>,
    of_statement: Vec<EntryId>,
    of_section: Vec<EntryId>,
}

impl ProgramOutline {
    pub fn new(program: &Program) -> Self {
        let mut entries = vec![Entry::root()];
        let mut of_statement = Vec::<EntryId>::with_capacity(program.statements.len());
        let mut of_section = Vec::with_capacity(program.sections.len());
        let mut begin_sections = |entries: &mut Vec<Entry>, count: usize| {
            for section in program.sections.iter().take(count).skip(of_section.len()) {
                of_section.push(EntryId(entries.len() as u32));
                entries.push(Entry::section(&section.name));
            }
        };
        for (index, statement) in (0..).zip(&program.statements) {
            let depth = if let Some(parent) = statement.parent {
                entries[of_statement[parent as usize].index()].depth + 1
            } else {
                begin_sections(&mut entries, statement.section as usize + 1);
                2
            };
            of_statement.push(EntryId(entries.len() as u32));
            entries.push(entry(program, index, depth));
        }
        begin_sections(&mut entries, program.sections.len());

        // A node group has no statements of its own, so it is known by those of its members.
        for (statement, id) in program.statements.iter().zip(&of_statement) {
            if let Some(group) = program.section(statement.section).group {
                let words = entries[id.index()].words;
                let contents = &mut entries[of_section[group as usize].index()].contents;
                *contents = Some(contents.unwrap_or_default().then(words));
            }
        }
        let mut outline = Self {
            outline: Arc::new(Outline::whole(entries)),
            counters: Vec::new(),
            of_statement,
            of_section,
        };
        outline.counters = outline.find_counters(program);
        outline
    }

    pub fn entry_of(&self, statement: u32) -> EntryId {
        self.of_statement[statement as usize]
    }

    /// The statement or section that `id` is. `None` for the root.
    pub fn block_of(&self, id: EntryId) -> Option<Block> {
        let position = |ids: &[EntryId]| ids.binary_search(&id).ok().map(|index| index as u32);
        let statement = position(&self.of_statement).map(Block::Statement);
        statement.or_else(|| position(&self.of_section).map(Block::Section))
    }

    fn find_counters(&self, program: &Program) -> Vec<(Counter, u32)> {
        // Those of a node group's members are used outside any statement.
        let owner = |address: u32, in_section: u32| match program.statement_at(address) {
            Some(statement) => self.entry_of(statement),
            None => self.of_section[program.section_at(in_section) as usize],
        };
        let is_once = |variable: u32| {
            CounterKind::of(&program.variables[variable as usize].name) == Some(CounterKind::Once)
        };
        let in_code = (0..).zip(&program.code).filter_map(|(at, op)| match *op {
            Op::Store(flag) if is_once(flag) => {
                Some((Counter(CounterKind::Once, owner(at, at)), flag))
            }
            Op::AddCandidate(candidate) => {
                let candidate = &program.candidates[candidate as usize];
                let entry = owner(at, candidate.address);
                Some((Counter(CounterKind::Picks, entry), candidate.picks))
            }
            _ => None,
        });
        let sections = program.sections.iter().zip(&self.of_section);
        let visits = sections.filter_map(|(section, &entry)| {
            Some((Counter(CounterKind::Visits, entry), section.visits?))
        });
        in_code.chain(visits).collect()
    }
}

fn entry(program: &Program, index: u32, depth: u16) -> Entry {
    let (statement, source) = (program.statement(index), program.source_of(index));
    let hash = |statement| hash_words(0, program.source_of(statement));
    let mut parts = program.children(Block::Statement(index)).map(hash);
    let words = match statement.kind {
        StatementKind::Menu => parts.fold(0, u64::wrapping_add),
        StatementKind::Fork => parts.next().unwrap_or(0),
        _ => hash(index),
    };
    let contents = match statement.kind {
        StatementKind::Line | StatementKind::Item => {
            let rest = &program.file_of(index).text[statement.span.end as usize..];
            Fingerprint::of(rest.split('\n').next().unwrap_or_default())
        }
        // In `.adv`, this names the variable that takes the answer.
        StatementKind::Menu => Fingerprint::of(source),
        _ => Fingerprint::EMPTY,
    };
    Entry {
        contents: Some(contents),
        id: program.written_id(index).map(Fingerprint::of),
        text: source.into(),
        ..Entry::new(statement.kind.into(), depth, Fingerprint::of_hash(words))
    }
}
