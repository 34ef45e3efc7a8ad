//! What both front ends write their output with.

use std::{mem, sync::Arc};

use bevy::platform::collections::HashMap;

use super::MAX_NESTING;
use crate::{
    builtins::CommandEffect,
    program::{
        Address, ConstantId, CounterKind, FileId, Function, FunctionId, IdVec, Op, Program,
        Section, SectionId, Statement, StatementId, StatementKind, Variable, VariableId,
    },
    source::{Problem, ScriptDiagnostic, SourceFile, Span, Suggester},
    value::ScriptValue,
};

/// Jumps that wait for one address. Each holds the address of the one before, in place of its own
/// target.
#[derive(Debug)]
pub(super) struct PatchList(Address);

impl Default for PatchList {
    fn default() -> Self {
        Self(Address::UNRESOLVED)
    }
}

/// A place in some file.
#[derive(Debug, Clone, Copy)]
pub(super) struct Location {
    pub file: FileId,
    pub span: Span,
}

/// A jump or call to a section that any file may define.
#[derive(Debug)]
pub(super) struct Reference {
    pub address: Address,
    pub name: String,
    /// What is missing if the name is, for the message.
    pub noun: &'static str,
}

/// `Enum.Case` or `.Case`, which is a constant once the enums of all files are known.
#[derive(Debug)]
pub(super) struct EnumCaseUse {
    pub constant: ConstantId,
    pub enum_name: Option<String>,
    pub case: String,
    pub location: Location,
}

#[derive(Default)]
pub(super) struct Builder {
    pub program: Program,
    /// The line being compiled.
    pub line: u32,
    /// Where each instruction comes from.
    pub locations: IdVec<Address, Location>,
    pub references: Vec<Reference>,
    pub case_uses: Vec<EnumCaseUse>,
    pub wanted_files: Vec<String>,
    pub suggester: Suggester,
    pub variable_ids: HashMap<Arc<str>, VariableId>,
    function_ids: HashMap<Arc<str>, FunctionId>,
    open_statement: Option<StatementId>,
    diagnostics: Vec<ScriptDiagnostic>,
}

impl Builder {
    pub fn begin_file(&mut self, file: SourceFile) {
        self.program.files.push(file);
        self.open_statement = None;
    }

    pub fn finish(mut self) -> (Option<Program>, Vec<ScriptDiagnostic>) {
        ScriptDiagnostic::sort(&mut self.diagnostics);
        self.diagnostics.dedup_by(|a, b| {
            (a.line(), a.message(), a.file()) == (b.line(), b.message(), b.file())
        });
        if self.has_errors() {
            return (None, self.diagnostics);
        }
        (Some(self.program), self.diagnostics)
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(ScriptDiagnostic::is_error)
    }

    /// `span` in the file being compiled.
    pub fn location(&self, span: Span) -> Location {
        let file = self.program.files.last_id().expect("a file has been begun");
        Location { file, span }
    }

    pub fn report(&mut self, problem: Problem) {
        self.report_in(self.location(Span::default()).file, problem);
    }

    pub fn report_in(&mut self, file: FileId, problem: Problem) {
        let file = &self.program.files[file];
        self.diagnostics.push(ScriptDiagnostic::new(file, problem));
    }

    /// Reports an error at whatever the instruction at `address` was made from.
    pub fn report_at(&mut self, address: Address, message: String) {
        let Location { file, span } = self.locations[address];
        self.report_in(file, Problem::error(span, message));
    }

    /// Reports an expression that could not be compiled, and stands in for its value, so that the
    /// block which it heads can still be.
    pub fn recover(&mut self, expression: Result<(), Problem>) {
        if let Err(problem) = expression {
            self.report(problem);
            self.emit(Op::MissingSection(ConstantId::default()), Span::default());
        }
    }

    /// `file:line`, to point from one message to another place.
    pub fn describe(&self, location: Location) -> String {
        let file = &self.program.files[location.file];
        format!("{}:{}", file.name, file.line_at(location.span.start).0)
    }

    pub fn next_address(&self) -> Address {
        self.program.code.next_id()
    }

    pub fn emit(&mut self, op: Op, span: Span) {
        self.program.code.push(op);
        self.locations.push(self.location(span));
    }

    /// Removes the instructions from `address` on.
    pub fn truncate_code(&mut self, address: Address) {
        self.program.code.truncate(address);
        self.locations.truncate(address);
    }

    pub fn add_constant(&mut self, value: impl Into<ScriptValue>) -> ConstantId {
        self.program.constants.push(value.into())
    }

    pub fn emit_constant(&mut self, value: impl Into<ScriptValue>, span: Span) {
        let constant = self.add_constant(value);
        self.emit(Op::Constant(constant), span);
    }

    pub fn emit_effect(&mut self, effect: CommandEffect, span: Span) {
        let effect = self.program.effects.push(effect);
        self.emit(Op::BuiltinCommand(effect), span);
    }

    /// Emits a jump whose target is not known yet.
    pub fn emit_forward(&mut self, jump: fn(Address) -> Op, jumps: &mut PatchList, span: Span) {
        let previous = mem::replace(&mut jumps.0, self.next_address());
        self.emit(jump(previous), span);
    }

    /// Emits a jump for the linker to patch.
    pub fn emit_reference(
        &mut self,
        jump: fn(Address) -> Op,
        name: String,
        noun: &'static str,
        span: Span,
    ) {
        let address = self.next_address();
        self.references.push(Reference {
            address,
            name,
            noun,
        });
        self.emit(jump(Address::UNRESOLVED), span);
    }

    /// Points `jumps` at the next instruction.
    pub fn patch(&mut self, jumps: &mut PatchList) {
        let here = self.next_address();
        let PatchList(mut jump) = mem::take(jumps);
        while jump != Address::UNRESOLVED {
            let target = self.program.code[jump].target_mut();
            jump = mem::replace(target.expect("only jumps are patched"), here);
        }
    }

    pub fn variable(&mut self, name: &str) -> VariableId {
        if let Some(&variable) = self.variable_ids.get(name) {
            return variable;
        }
        let name = Arc::<str>::from(name);
        let variable = self.program.variables.push(Variable {
            name: name.clone(),
            initial: ScriptValue::Number(0.0),
            is_declared: false,
        });
        self.variable_ids.insert(name, variable);
        variable
    }

    /// The counter of this kind for whatever `key` names.
    pub fn counter(&mut self, kind: CounterKind, key: &str) -> VariableId {
        self.variable(&kind.variable_name(key))
    }

    pub fn declare(&mut self, variable: VariableId, initial: ScriptValue) {
        let variable = &mut self.program.variables[variable];
        variable.initial = initial;
        variable.is_declared = true;
    }

    pub fn function(&mut self, name: &str) -> FunctionId {
        let entry = self.function_ids.entry(name.into());
        *entry.or_insert_with_key(|name| {
            self.program.functions.push(Function {
                name: name.clone(),
                result: None,
            })
        })
    }

    /// Begins a section here. Its name must not be taken.
    pub fn begin_section(&mut self, name: &str, location: Location, noun: &str) -> SectionId {
        let name = Arc::<str>::from(name);
        let section = self.program.sections.next_id();
        let first = *self
            .program
            .section_ids
            .entry(name.clone())
            .or_insert(section);
        if first != section {
            let Section { file, span, .. } = *self.program.section(first);
            let message = format!("the {noun} `{name}` is defined twice");
            let help = format!("the other is at {}", self.describe(Location { file, span }));
            self.report_in(
                location.file,
                Problem::error(location.span, message).help(help),
            );
        }

        self.program.sections.push(Section {
            name,
            file: location.file,
            span: location.span,
            address: self.next_address(),
            first_statement: self.program.statements.next_id(),
            ..Section::default()
        })
    }

    /// Begins a section that the writer wrote, and so the host is told of.
    pub fn enter_section(&mut self, name: &str, location: Location, noun: &str) -> SectionId {
        let section = self.begin_section(name, location, noun);
        self.emit(Op::Enter(section), Span::default());
        section
    }

    /// Begins a statement inside the one that is open.
    pub fn begin_statement(&mut self, kind: StatementKind, span: Span) -> StatementId {
        let statement = self.program.statements.next_id();
        let here = self.next_address();
        self.program.statements.push(Statement {
            kind,
            section: self
                .program
                .sections
                .last_id()
                .expect("a section has been begun"),
            parent: self.open_statement.replace(statement),
            next: statement.next(),
            line: self.line,
            span,
            text: None,
            start: here,
            body: here,
            end: here,
        });
        statement
    }

    pub fn current_statement(&mut self) -> &mut Statement {
        let statement = self.open_statement.expect("a statement is open");
        &mut self.program.statements[statement]
    }

    /// Notes that the open statement's condition ends here.
    pub fn begin_body(&mut self) {
        self.current_statement().body = self.next_address();
    }

    pub fn end_statement(&mut self) {
        let end = self.next_address();
        let next = self.program.statements.next_id();
        let statement = self.current_statement();
        statement.end = end;
        statement.next = next;
        self.open_statement = statement.parent;
    }

    /// Refuses to open a block inside `depth` others if that is too many.
    pub fn check_nesting(depth: usize, span: Span) -> Result<(), Problem> {
        if depth < MAX_NESTING {
            return Ok(());
        }
        Err(Problem::error(
            span,
            format!("this is nested more than {MAX_NESTING} deep"),
        ))
    }
}
