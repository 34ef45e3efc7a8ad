//! What both front ends write their output with.

use std::{mem, sync::Arc};

use bevy::platform::collections::HashMap;

use super::MAX_NESTING;
use crate::{
    builtins::Effect,
    program::{Function, Op, Program, Section, Statement, StatementKind, Variable},
    source::{Problem, ScriptDiagnostic, SourceFile, Span, Suggester},
    value::ScriptValue,
};

const END_OF_CHAIN: u32 = u32::MAX;

/// Jumps that wait for one address. Each holds the address of the one before, in place of its own
/// target.
#[derive(Debug)]
pub(super) struct PatchList(u32);

impl Default for PatchList {
    fn default() -> Self {
        Self(END_OF_CHAIN)
    }
}

/// A place in some file.
#[derive(Debug, Clone, Copy)]
pub(super) struct Location {
    pub file: u32,
    pub span: Span,
}

/// A jump or call to a section that any file may define.
#[derive(Debug)]
pub(super) struct Reference {
    pub address: u32,
    pub name: String,
    /// What is missing if the name is, for the message.
    pub noun: &'static str,
}

/// `Enum.Case` or `.Case`, which is a constant once the enums of all files are known.
#[derive(Debug)]
pub(super) struct EnumCaseUse {
    pub constant: u32,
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
    pub locations: Vec<Location>,
    pub references: Vec<Reference>,
    pub case_uses: Vec<EnumCaseUse>,
    pub wanted_files: Vec<String>,
    pub suggester: Suggester,
    pub variable_ids: HashMap<Arc<str>, u32>,
    function_ids: HashMap<Arc<str>, u32>,
    open_statement: Option<u32>,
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
        (
            (!self.has_errors()).then_some(self.program),
            self.diagnostics,
        )
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(ScriptDiagnostic::is_error)
    }

    /// `span` in the file being compiled.
    pub fn location(&self, span: Span) -> Location {
        let file = self.program.files.len() as u32 - 1;
        Location { file, span }
    }

    pub fn report(&mut self, problem: Problem) {
        self.report_in(self.location(Span::default()).file, problem);
    }

    pub fn report_in(&mut self, file: u32, problem: Problem) {
        let file = &self.program.files[file as usize];
        self.diagnostics.push(ScriptDiagnostic::new(file, problem));
    }

    /// Reports an error at whatever the instruction at `address` was made from.
    pub fn report_at(&mut self, address: u32, message: String) {
        let Location { file, span } = self.locations[address as usize];
        self.report_in(file, Problem::error(span, message));
    }

    /// Reports an expression that could not be compiled, and stands in for its value, so that the
    /// block which it heads can still be.
    pub fn recover(&mut self, expression: Result<(), Problem>) {
        if let Err(problem) = expression {
            self.report(problem);
            self.emit(Op::MissingSection(0), Span::default());
        }
    }

    /// `file:line`, to point from one message to another place.
    pub fn describe(&self, location: Location) -> String {
        let file = &self.program.files[location.file as usize];
        format!("{}:{}", file.name, file.line_at(location.span.start).0)
    }

    pub fn next_address(&self) -> u32 {
        self.program.code.len() as u32
    }

    pub fn emit(&mut self, op: Op, span: Span) {
        self.program.code.push(op);
        self.locations.push(self.location(span));
    }

    /// Removes the instructions from `address` on.
    pub fn truncate_code(&mut self, address: u32) {
        self.program.code.truncate(address as usize);
        self.locations.truncate(address as usize);
    }

    pub fn add_constant(&mut self, value: impl Into<ScriptValue>) -> u32 {
        self.program.constants.push(value.into());
        self.program.constants.len() as u32 - 1
    }

    pub fn emit_constant(&mut self, value: impl Into<ScriptValue>, span: Span) {
        let constant = self.add_constant(value);
        self.emit(Op::Constant(constant), span);
    }

    pub fn emit_effect(&mut self, direction: Effect, span: Span) {
        self.emit(Op::BuiltinCommand(self.program.effects.len() as u32), span);
        self.program.effects.push(direction);
    }

    /// Emits a jump whose target is not known yet.
    pub fn emit_forward(&mut self, jump: fn(u32) -> Op, jumps: &mut PatchList, span: Span) {
        let previous = mem::replace(&mut jumps.0, self.next_address());
        self.emit(jump(previous), span);
    }

    /// Emits a jump for the linker to aim.
    pub fn emit_reference(
        &mut self,
        jump: fn(u32) -> Op,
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
        self.emit(jump(END_OF_CHAIN), span);
    }

    /// Aims the `waiting` jumps at the next instruction.
    pub fn patch(&mut self, jumps: &mut PatchList) {
        let (here, mut next) = (self.next_address(), mem::take(jumps).0);
        while next != END_OF_CHAIN {
            let target = self.program.code[next as usize].target_mut();
            next = mem::replace(target.expect("only jumps wait"), here);
        }
    }

    pub fn variable(&mut self, name: &str) -> u32 {
        if let Some(&variable) = self.variable_ids.get(name) {
            return variable;
        }
        let (name, variable) = (Arc::<str>::from(name), self.program.variables.len() as u32);
        self.variable_ids.insert(name.clone(), variable);
        self.program.variables.push(Variable {
            name,
            initial: ScriptValue::Number(0.0),
            is_declared: false,
        });
        variable
    }

    pub fn declare(&mut self, variable: u32, initial: ScriptValue) {
        let variable = &mut self.program.variables[variable as usize];
        (variable.initial, variable.is_declared) = (initial, true);
    }

    pub fn function(&mut self, name: &str) -> u32 {
        let functions = &mut self.program.functions;
        *self
            .function_ids
            .entry(name.into())
            .or_insert_with_key(|name| {
                functions.push(Function {
                    name: name.clone(),
                    result: None,
                });
                functions.len() as u32 - 1
            })
    }

    /// Begins a section here. Its name must not be taken.
    pub fn begin_section(&mut self, name: &str, location: Location, noun: &str) -> u32 {
        let (name, section) = (Arc::<str>::from(name), self.program.sections.len() as u32);
        let first = *self
            .program
            .section_ids
            .entry(name.clone())
            .or_insert(section);
        if first != section {
            let Section { file, span, .. } = *self.program.section(first);
            let problem = Problem::error(
                location.span,
                format!("the {noun} `{name}` is defined twice"),
            )
            .help(format!(
                "the other is at {}",
                self.describe(Location { file, span })
            ));
            self.report_in(location.file, problem);
        }
        self.program.sections.push(Section {
            name,
            file: location.file,
            span: location.span,
            address: self.next_address(),
            first_statement: self.program.statements.len() as u32,
            ..Section::default()
        });
        section
    }

    /// Begins a statement inside the one that is open.
    pub fn begin_statement(&mut self, kind: StatementKind, span: Span) -> u32 {
        let (statement, here) = (self.program.statements.len() as u32, self.next_address());
        self.program.statements.push(Statement {
            kind,
            section: self.program.sections.len() as u32 - 1,
            parent: self.open_statement.replace(statement),
            next: statement + 1,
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
        &mut self.program.statements[self.open_statement.expect("a statement is open") as usize]
    }

    /// Notes that the open statement's condition ends here.
    pub fn begin_body(&mut self) {
        self.current_statement().body = self.next_address();
    }

    pub fn end_statement(&mut self) {
        let (end, next) = (self.next_address(), self.program.statements.len() as u32);
        let statement = self.current_statement();
        (statement.end, statement.next) = (end, next);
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

/// The jumps of a construct whose alternatives follow one another: `if`, a menu, a group.
#[derive(Debug, Default)]
pub(super) struct Alternatives {
    /// To the next alternative's condition.
    pub to_next: PatchList,
    /// From the end of each alternative, past them all.
    to_end: PatchList,
    is_open: bool,
}

impl Alternatives {
    /// Ends the alternative before, if any, and begins another.
    pub fn begin(&mut self, builder: &mut Builder, kind: StatementKind, span: Span) -> u32 {
        self.end_alternative(builder);
        self.is_open = true;
        builder.begin_statement(kind, span)
    }

    /// Ends the head of an alternative. `skip` is the jump that takes the VM past its body.
    pub fn begin_body(&mut self, builder: &mut Builder, skip: fn(u32) -> Op, span: Span) {
        builder.emit_forward(skip, &mut self.to_next, span);
        builder.begin_body();
    }

    /// Ends the last alternative. Code that follows runs if none was taken.
    pub fn end_alternative(&mut self, builder: &mut Builder) {
        if mem::take(&mut self.is_open) {
            builder.emit_forward(Op::Jump, &mut self.to_end, Span::default());
            builder.end_statement();
            builder.patch(&mut self.to_next);
        }
    }

    /// Ends the last alternative and lets the VM or the player choose among them all.
    pub fn decide(&mut self, builder: &mut Builder, decision: Op) {
        self.end_alternative(builder);
        builder.emit(decision, Span::default());
        builder.begin_body();
    }

    /// Ends the whole construct.
    pub fn end(mut self, builder: &mut Builder) {
        self.end_alternative(builder);
        builder.patch(&mut self.to_end);
        builder.end_statement();
    }
}
