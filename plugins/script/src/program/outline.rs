//! The outline of a compiled program, and the internal variables that belong to its entries.

use std::sync::Arc;

use super::{
    Program,
    counters::{Counter, CounterKind},
    ids::{Address, Id, IdVec, SectionId, StatementId, VariableId},
    op::Op,
    statements::{Block, StatementKind},
};
use crate::{
    diff::{Entry, EntryId, EntryKind, Fingerprint, Outline},
    source::hash_words,
};

/// The whole outline of a program, with the ways between the two.
#[derive(Debug)]
pub(crate) struct ProgramOutline {
    pub outline: Arc<Outline>,
    /// Each counter, and the program's variable for it.
    pub counters: Vec<(Counter, VariableId)>,
    of_statement: IdVec<StatementId, EntryId>,
    of_section: IdVec<SectionId, EntryId>,
}

impl ProgramOutline {
    pub fn new(program: &Program) -> Self {
        let mut entries = vec![Entry::root()];
        let mut of_statement =
            IdVec::<StatementId, EntryId>::from(Vec::with_capacity(program.statements.len()));
        let mut of_section =
            IdVec::<SectionId, EntryId>::from(Vec::with_capacity(program.sections.len()));
        let mut begin_sections = |entries: &mut Vec<Entry>, count: usize| {
            for section in program.sections.iter().take(count).skip(of_section.len()) {
                of_section.push(EntryId(entries.len() as u32));
                entries.push(Entry::section(&section.name));
            }
        };
        for (id, statement) in program.statements.iter_with_ids() {
            let depth = if let Some(parent) = statement.parent {
                entries[of_statement[parent].index()].depth + 1
            } else {
                begin_sections(&mut entries, statement.section.index() + 1);
                2
            };
            of_statement.push(EntryId(entries.len() as u32));
            entries.push(entry(program, id, depth));
        }
        begin_sections(&mut entries, program.sections.len());

        // A node group has no statements of its own, so it is known by those of its members.
        for (statement, id) in program.statements.iter().zip(&of_statement) {
            if let Some(group) = program.section(statement.section).group {
                let words = entries[id.index()].words;
                let contents = &mut entries[of_section[group].index()].contents;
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

    pub fn entry_of(&self, statement: StatementId) -> EntryId {
        self.of_statement[statement]
    }

    pub fn entry_of_section(&self, section: SectionId) -> EntryId {
        self.of_section[section]
    }

    /// The statement or section that `id` is. `None` for the root.
    pub fn block_of(&self, id: EntryId) -> Option<Block> {
        if let Ok(index) = self.of_statement.binary_search(&id) {
            return Some(Block::Statement(StatementId::new(index)));
        }
        let index = self.of_section.binary_search(&id).ok()?;
        Some(Block::Section(SectionId::new(index)))
    }

    fn find_counters(&self, program: &Program) -> Vec<(Counter, VariableId)> {
        // Those of a node group's members are used outside any statement.
        let owner = |address: Address, in_section: Address| match program.statement_at(address) {
            Some(statement) => self.entry_of(statement),
            None => self.of_section[program.section_at(in_section)],
        };
        let is_once = |variable: VariableId| {
            CounterKind::of(&program.variables[variable].name) == Some(CounterKind::Once)
        };
        let in_code = program
            .code
            .iter_with_ids()
            .filter_map(|(address, op)| match *op {
                Op::Store(flag) if is_once(flag) => {
                    Some((Counter(CounterKind::Once, owner(address, address)), flag))
                }
                Op::AddCandidate(candidate) => {
                    let candidate = &program.candidates[candidate];
                    let entry = owner(address, candidate.address);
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

fn entry(program: &Program, id: StatementId, depth: u16) -> Entry {
    let statement = program.statement(id);
    let source = program.source_of(id);
    let hash = |statement| hash_words(0, program.source_of(statement));
    let mut parts = program.children(Block::Statement(id)).map(hash);
    let words = match statement.kind {
        StatementKind::Menu => parts.fold(0, u64::wrapping_add),
        StatementKind::Fork => parts.next().unwrap_or(0),
        _ => hash(id),
    };
    let contents = match statement.kind {
        StatementKind::Line | StatementKind::Item => {
            let rest = &program.file_of(id).text[statement.span.end as usize..];
            Fingerprint::of(rest.split('\n').next().unwrap_or_default())
        }
        // In `.adv`, this names the variable that takes the answer.
        StatementKind::Menu => Fingerprint::of(source),
        _ => Fingerprint::EMPTY,
    };
    Entry {
        contents: Some(contents),
        id: program.written_id(id).map(Fingerprint::of),
        text: source.into(),
        ..Entry::new(statement.kind.into(), depth, Fingerprint::of_hash(words))
    }
}

impl From<StatementKind> for EntryKind {
    fn from(kind: StatementKind) -> Self {
        match kind {
            StatementKind::Line => Self::Line,
            StatementKind::Menu => Self::Menu,
            StatementKind::Item => Self::Item,
            StatementKind::Fork => Self::Fork,
            StatementKind::Branch => Self::Branch,
            StatementKind::Action => Self::Action,
        }
    }
}
