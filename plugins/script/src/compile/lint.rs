//! Warnings about a program that compiles. They are found in the bytecode, for both languages.

use super::yarn::find_link;
use crate::{
    builtins::{BadArgument, BuiltinCommand, split_command},
    program::{Address, INTERNAL_PREFIX, IdVec, Op, Program, StatementId},
    source::{Problem, ScriptDiagnostic, Suggester, closest_name},
    text::{ParsedTemplate, TextStyle},
};

pub(crate) fn lint(program: &Program) -> Vec<ScriptDiagnostic> {
    let mut linter = Linter {
        program,
        found: Vec::new(),
    };
    linter.unreachable_statements();
    linter.unused_labels();
    linter.unset_variables();
    linter.bad_markup();
    linter.mistyped_builtin_commands();
    linter.found
}

struct Linter<'a> {
    program: &'a Program,
    found: Vec<ScriptDiagnostic>,
}

impl Linter<'_> {
    fn warning(&self, statement: StatementId, message: impl Into<String>) -> Problem {
        Problem::warning(self.program.statement(statement).span, message)
    }

    fn report(&mut self, statement: StatementId, problem: Problem) {
        let file = self.program.file_of(statement);
        self.found.push(ScriptDiagnostic::new(file, problem));
    }

    /// One warning for each run of them. The host may start at any section, so all are reachable.
    fn unreachable_statements(&mut self) {
        let reached = reachable_code(self.program);
        let mut is_in_run = false;
        for (id, statement) in self.program.statements.iter_with_ids() {
            if statement.start == statement.end {
                continue;
            }
            let is_dead = !reached[statement.start];
            if is_dead && !is_in_run {
                self.report(id, self.warning(id, "this can never be reached"));
            }
            is_in_run = is_dead;
        }
    }

    fn unused_labels(&mut self) {
        for section in &self.program.sections {
            if !section.is_unused {
                continue;
            }
            let file = &self.program.files[section.file];
            let label = section.span.of(&file.text);
            let problem =
                Problem::warning(section.span, format!("nothing goes to the label `{label}`"));
            self.found.push(ScriptDiagnostic::new(file, problem));
        }
    }

    /// A declaration says that the host may set it.
    fn unset_variables(&mut self) {
        let program = self.program;
        let mut is_set = program
            .variables
            .map(|variable| variable.is_declared || variable.name.starts_with(INTERNAL_PREFIX));
        for op in &program.code {
            if let Op::Store(variable) | Op::StoreChoice(variable) = *op {
                is_set[variable] = true;
            }
        }
        let mut is_reported = is_set.clone();
        let mut suggester = Suggester::default();
        for (address, op) in program.code.iter_with_ids() {
            if let Op::Load(variable) = *op
                && !is_reported[variable]
                && let Some(statement) = program.statement_at(address)
            {
                is_reported[variable] = true;
                let name = &program.variables[variable].name;
                let set = program
                    .variables
                    .iter()
                    .zip(&is_set)
                    .map(|(other, &is_set)| if is_set { &*other.name } else { "" });
                let suggestion = suggester.closest_name(name, set);
                let message = format!("`{name}` is read but never set");
                self.report(
                    statement,
                    self.warning(statement, message).suggest(suggestion),
                );
            }
        }
    }

    fn bad_markup(&mut self) {
        for (id, text) in self.program.texts.iter_with_ids() {
            if matches!(text.style, TextStyle::Verbatim | TextStyle::Command) {
                continue;
            }
            let template = self.program.template(id);
            let problem = match ParsedTemplate::of(template, text.style) {
                // The compiler has given better advice.
                Err(_) if text.style == TextStyle::Yarn && find_link(template).is_some() => {
                    continue;
                }
                Err(cause) => self
                    .warning(text.statement, format!("bad markup: {cause}"))
                    .help("it is shown as it stands; write `\\[` for the bracket itself"),
                Ok(parsed) => {
                    let Some(cause) = parsed.lint() else {
                        continue;
                    };
                    self.warning(text.statement, format!("bad markup: {cause}"))
                }
            };
            self.report(text.statement, problem);
        }
    }

    /// In `.adv` these are errors. Yarn hands any command to the game, which may own the name.
    fn mistyped_builtin_commands(&mut self) {
        for (id, text) in self.program.texts.iter_with_ids() {
            if text.style != TextStyle::Command {
                continue;
            }
            let words = split_command(self.program.template(id));
            let Some((name, arguments)) = words.split_first() else {
                continue;
            };

            if let Some(command) = BuiltinCommand::named(name) {
                if let Err(bad) = check_arguments(command, arguments) {
                    let message = format!("the stage cannot do this `{name}`: {}", bad.message);
                    let problem = self
                        .warning(text.statement, message)
                        .help("it does nothing, unless the game has a command of that name")
                        .suggest(bad.suggestion);
                    self.report(text.statement, problem);
                }
            } else if let Some(meant) = closest_name(name, BuiltinCommand::names())
     && let Some(command) = BuiltinCommand::named(meant)
     // `<<move Mae>>` is a letter away from `mode`, but no use of it.
     && check_arguments(command, arguments).is_ok()
            {
                let message = format!("`{name}` is not a stage command");
                let problem = self.warning(text.statement, message).suggest(Some(meant));
                self.report(text.statement, problem);
            }
        }
    }
}

/// As [`BuiltinCommand::parse`], but a `{value}` may turn out to be any words, or none.
fn check_arguments(command: &BuiltinCommand, arguments: &[String]) -> Result<(), BadArgument> {
    let first_value = arguments.iter().position(|word| word.contains('{'));
    match command.parse(arguments) {
        Err(bad) if first_value.is_none_or(|first| bad.index < first) => Err(bad),
        _ => Ok(()),
    }
}

fn reachable_code(program: &Program) -> IdVec<Address, bool> {
    let mut reached = program.code.map(|_| false);
    let mut pending: Vec<_> = program
        .sections
        .iter()
        .map(|section| section.address)
        .collect();
    while let Some(address) = pending.pop() {
        if address >= program.code.next_id() || reached[address] {
            continue;
        }
        reached[address] = true;

        match program.code[address] {
            Op::JumpNamed | Op::Return | Op::Stop | Op::EndFormula => {}
            Op::Jump(target) => pending.push(target),
            Op::JumpIfFalse(target) | Op::Formula(target) => {
                pending.extend([target, address.next()]);
            }
            Op::AddCandidate(candidate) => {
                pending.extend([program.candidates[candidate].address, address.next()]);
            }
            Op::AddOption(text) => {
                let item = program.statement(program.text(text).statement);
                pending.extend([item.body, address.next()]);
            }
            _ => pending.push(address.next()),
        }
    }
    reached
}
