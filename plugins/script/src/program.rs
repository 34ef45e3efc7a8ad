//! The bytecode that both languages compile to, and the tables beside it.
//!
//! Read [`op`] first, for the instructions, then [`Program`]. Each table takes an id of its own,
//! from [`ids`]. A new instruction needs an arm in the interpreter and in [`disassemble`].

mod counters;
mod disassemble;
mod ids;
mod op;
mod outline;
mod statements;
mod strings;

use std::{
    hash::Hash,
    sync::{Arc, OnceLock},
};

use bevy::platform::collections::HashMap;
use bevy_tickwork_core::{Checksum, Checksummer};

pub(crate) use self::{
    counters::{Counter, CounterKind, INTERNAL_PREFIX},
    ids::{
        Address, CandidateId, ConstantId, FileId, FunctionId, Id, IdVec, SectionId, SlotId,
        StatementId, TextId, VariableId,
    },
    op::{BinaryOp, Op},
    statements::{Block, Section, Statement, StatementKind},
    strings::Text,
};
use self::{ids::EffectId, outline::ProgramOutline, strings::LineIds};
use crate::{
    builtins::{BuiltinCommand, CommandEffect, split_command},
    source::SourceFile,
    stage::MediaKind,
    value::{ScriptValue, ValueType},
};

/// A compiled and linked project. [`Script`](crate::Script) holds one.
#[derive(Debug, Default)]
pub struct Program {
    pub(crate) files: IdVec<FileId, SourceFile>,
    pub(crate) code: IdVec<Address, Op>,
    pub(crate) constants: IdVec<ConstantId, ScriptValue>,
    pub(crate) variables: IdVec<VariableId, Variable>,
    pub(crate) functions: IdVec<FunctionId, Function>,
    pub(crate) effects: IdVec<EffectId, CommandEffect>,
    pub(crate) candidates: IdVec<CandidateId, SaliencyCandidate>,
    pub(crate) texts: IdVec<TextId, Text>,
    /// The templates of all `texts`, end to end.
    pub(crate) templates: String,
    /// In order of address.
    pub(crate) sections: IdVec<SectionId, Section>,
    pub(crate) section_ids: HashMap<Arc<str>, SectionId>,
    /// In source order, each before those that it contains.
    pub(crate) statements: IdVec<StatementId, Statement>,
    pub(crate) starts_at_first_file: bool,
    // Only saves, translations and snapshots need these, so compiling does not pay for them.
    line_ids: OnceLock<LineIds>,
    outline: OnceLock<ProgramOutline>,
    checksum: OnceLock<Checksum>,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub name: Arc<str>,
    pub initial: ScriptValue,
    pub is_declared: bool,
}

/// A function that the host has to provide.
#[derive(Debug)]
pub(crate) struct Function {
    pub name: Arc<str>,
    pub result: Option<ValueType>,
}

/// One of several pieces of content, of which the VM picks one.
#[derive(Debug)]
pub(crate) struct SaliencyCandidate {
    pub complexity: u32,
    /// The variable that counts how often it was picked.
    pub picks: VariableId,
    pub address: Address,
}

impl Program {
    /// The name and text of each file.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (&*file.name, &*file.text))
    }

    /// The names that a runner can start at or jump to: Yarn nodes, `.adv` files, and labels as
    /// `file.label`.
    pub fn sections(&self) -> impl Iterator<Item = &str> {
        self.sections
            .iter()
            .filter(|section| section.group.is_none())
            .map(|section| &*section.name)
    }

    /// The text of a Yarn node's header, such as `tags`.
    pub fn header(&self, node: &str, key: &str) -> Option<&str> {
        let section = self.section_named(node)?;
        let headers = section.headers.of(&self.files[section.file].text);
        headers.lines().find_map(|line| {
            let (name, text) = line.split("//").next()?.split_once(':')?;
            (name.trim() == key).then(|| text.trim())
        })
    }

    /// The pictures and sounds that the scripts name outright, with repeats.
    pub fn media(&self) -> impl Iterator<Item = (MediaKind, Arc<str>)> {
        self.media_uses().map(|(_, kind, name)| (kind, name))
    }

    /// The number of instructions.
    pub fn code_len(&self) -> usize {
        self.code.len()
    }

    pub(crate) fn media_uses(&self) -> impl Iterator<Item = (Address, MediaKind, Arc<str>)> {
        self.code.iter_with_ids().filter_map(|(address, op)| {
            let (kind, name) = match *op {
                Op::BuiltinCommand(effect) => self.effects[effect].media(),
                Op::TextCommand(text) if self.text(text).values == 0 => {
                    let words = split_command(self.template(text));

                    let (name, arguments) = words.split_first()?;
                    BuiltinCommand::named(name)?.parse(arguments).ok()?.media()
                }
                _ => None,
            }?;
            Some((address, kind, name))
        })
    }

    /// The section called `name`, or else the first label of that name in any file.
    pub(crate) fn find_section(&self, name: &str) -> Option<SectionId> {
        let exact = self.section_ids.get(name);
        if let Some(&section) = exact.or_else(|| self.section_ids.get(&*name.to_lowercase())) {
            return Some(section);
        }

        self.first_section_named(|full_name| {
            let file = full_name.strip_suffix(name);
            file.is_some_and(|file| file.ends_with('.'))
        })
    }

    /// Where a runner starts unless told otherwise. `None` if there are no sections.
    pub(crate) fn default_section(&self) -> Option<SectionId> {
        let (first_id, first) = self.sections.iter_with_ids().next()?;
        if self.starts_at_first_file && first.is_file() {
            return Some(first_id);
        }

        let start = ["Start", "main"]
            .iter()
            .find_map(|&name| self.section_ids.get(name).copied())
            .or_else(|| self.first_section_named(|name| name.ends_with("/main")))
            .or(first.group);
        Some(start.unwrap_or(first_id))
    }

    fn first_section_named(&self, is_wanted: impl Fn(&str) -> bool) -> Option<SectionId> {
        self.sections
            .iter_with_ids()
            .find_map(|(id, section)| is_wanted(&section.name).then_some(id))
    }

    /// Of the text of its files, wherever those are kept.
    pub(crate) fn checksum(&self) -> Checksum {
        *self.checksum.get_or_init(|| {
            let mut sum = Checksummer::default();
            self.files().for_each(|(_, text)| text.hash(&mut sum));
            sum.checksum()
        })
    }

    pub(crate) fn outline(&self) -> &ProgramOutline {
        self.outline.get_or_init(|| ProgramOutline::new(self))
    }
}
