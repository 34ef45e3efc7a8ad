//! The `.adv` front end. Start at [`AdvParser::line`], which tells the kinds of line apart.

mod blocks;
mod dialogue;
mod labels;
mod speaker;

use self::{blocks::AdvBlock, labels::Labels, speaker::Speech};
use super::{Language, builder::Builder, expression::compound_assignment};
use crate::{
    builtins::BuiltinCommand,
    program::{BinaryOp, Op, SectionId, StatementKind},
    source::{Cursor, Lines, Problem, Span, closest_name, is_word_char},
};

/// The commands that are syntax. Any other is a [`BuiltinCommand`].
const KEYWORDS: [&str; 17] = [
    "set",
    "calc",
    "goto",
    "if",
    "else",
    "endif",
    "text",
    "menu",
    "exec",
    "end",
    "say",
    "choose",
    "endchoose",
    "call",
    "return",
    "seed",
    "do",
];

pub(crate) fn compile(builder: &mut Builder, name: &str, text: &str) {
    let section = builder.enter_section(name, builder.location(Span::default()), "script");
    let mut file = AdvParser {
        builder,
        name,
        section,
        lines: Lines::new(text),
        labels: Labels::default(),
        blocks: Vec::new(),
    };
    while let Some((number, line)) = file.lines.next() {
        file.builder.line = number;
        if let Err(problem) = file.line(line) {
            file.builder.report(problem);
        }
    }
    file.close_blocks_left_open();
    file.leave_by(Op::Stop, Span::default());
    file.check_labels();
}

struct AdvParser<'f, 'a> {
    builder: &'f mut Builder,
    /// What other scripts call this one.
    name: &'f str,
    /// The latest label, or else the top of the file.
    section: SectionId,
    lines: Lines<'a>,
    labels: Labels<'a>,
    blocks: Vec<AdvBlock>,
}

impl<'a> AdvParser<'_, 'a> {
    fn line(&mut self, mut line: Cursor<'a>) -> Result<(), Problem> {
        let start = line.skip_invisible();
        if at_end(&mut line) {
            return Ok(());
        }
        if line.eat("->") {
            return self.choice(line, start);
        }
        if line.eat("*") {
            let label = name(&mut line, "the label's name")?;
            self.define_label(label);
            return expect_end(&mut line);
        }
        let Some(speech) = Speech::find(line) else {
            return self.statement(line);
        };
        let Some(command) = speech.command() else {
            return self.speech(&speech);
        };
        self.statement(line).map_err(|problem| {
            let name = speech.name();
            problem.help(format!(
                "this is taken for the command `{command}`; a speaker would be written `\"{name}\":`"
            ))
        })
    }

    fn statement(&mut self, mut line: Cursor<'a>) -> Result<(), Problem> {
        let (word, span) = name(&mut line, "a command")?;
        let keyword = word.to_ascii_lowercase();
        if is_assignment(&keyword, line) {
            return self.action(span, line, |file, line| file.assignment((word, span), line));
        }
        match keyword.as_str() {
            "if" => self.if_statement(span, line),
            "else" => self.else_branch(span, line),
            "endif" => self.end_if(span, line),
            "choose" => self.choose(span, line),
            "endchoose" => self.end_choose(span, line),
            "text" => self.text_block(span, line),
            "menu" => self.menu_block(span, line),
            "say" => self.narration(line),
            _ => self.action(span, line, |file, line| file.command(&keyword, span, line)),
        }
    }

    /// Compiles a statement of one line, which begins at `first_word`.
    fn action(
        &mut self,
        first_word: Span,
        mut line: Cursor<'a>,
        compile: impl FnOnce(&mut Self, &mut Cursor<'a>) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.begin_statement(StatementKind::Action, first_word);
        let compiled = compile(self, &mut line);
        self.builder.current_statement().span = line.since(first_word.start as usize);
        self.builder.end_statement();
        compiled.and_then(|()| expect_end(&mut line))
    }

    fn command(&mut self, keyword: &str, span: Span, line: &mut Cursor<'a>) -> Result<(), Problem> {
        match keyword {
            "set" | "calc" => {
                let variable = name(line, "a variable")?;
                self.assignment(variable, line)?;
            }
            "goto" => self.goto(line)?,
            "call" => self.jump(Op::Call, line)?,
            "exec" => self.exec(line)?,
            "return" => self.leave_by(Op::Return, span),
            "end" => self.leave_by(Op::Stop, span),
            "wait" => {
                if line.sees("-") {
                    return Err(line.expected("a number of seconds, 0 or more"));
                }
                self.builder.expression(Language::Adv, line)?;
                self.builder.emit(Op::Wait, span);
            }
            "seed" => {
                self.builder.expression(Language::Adv, line)?;
                self.builder.emit(Op::Seed, span);
            }
            "do" => {
                let (command, span) = name(line, "the name of a host command")?;
                self.builder.emit_constant(command, span);
                let arguments = if at_end(line) {
                    0
                } else {
                    self.builder.arguments(Language::Adv, line)?
                };
                self.builder.emit(Op::HostCommand { arguments }, span);
            }
            _ => self.builtin_command(span, keyword, line)?,
        }
        Ok(())
    }

    fn assignment(&mut self, variable: (&str, Span), line: &mut Cursor<'a>) -> Result<(), Problem> {
        let operator = match compound_assignment(line) {
            Some(operator) => Some(operator),
            None if line.eat("=") => None,
            None if line.eat("+") => Some(BinaryOp::Add),
            None if line.eat("-") => Some(BinaryOp::Subtract),
            None => return Err(line.expected("`=`, `+` or `-`")),
        };
        self.builder
            .assignment(Language::Adv, variable, operator, line)
    }

    fn builtin_command(
        &mut self,
        span: Span,
        keyword: &str,
        line: &mut Cursor<'a>,
    ) -> Result<(), Problem> {
        let Some(command) = BuiltinCommand::named(keyword) else {
            let message = format!("`{}` is not a command", line.slice(span));
            let problem = Problem::error(span, message)
                .help("text is written `say …` or `Name: …`, and a host command `do name …`")
                .suggest(closest_name(keyword, command_names()));
            return Err(problem);
        };

        let mut words = Vec::new();
        let mut spans = Vec::new();
        while !at_end(line) {
            let (word, span) = file_name(line)?;
            words.push(word);
            spans.push(span);
        }

        let effect = command.parse(&words).map_err(|bad| {
            let whole = line.since(span.start as usize);
            let span = spans.get(bad.index).copied().unwrap_or(whole);
            Problem::error(span, bad.message).suggest(bad.suggestion)
        })?;
        self.builder.emit_effect(effect, span);
        Ok(())
    }
}

/// Every word that begins a command.
fn command_names() -> impl Iterator<Item = &'static str> + Clone {
    KEYWORDS.into_iter().chain(BuiltinCommand::names())
}

/// Whether a line that begins with `word` sets a variable of that name. The first version of `.adv`
/// had fewer commands, so its scripts may have a variable called `say` or `seed`.
fn is_assignment(word: &str, mut rest: Cursor) -> bool {
    if rest.sees("=") || compound_assignment(&mut rest).is_some() {
        return true;
    }
    if !(rest.eat("+") || rest.eat("-")) {
        return false;
    }
    rest.eat("-");
    let starts_with_digit = rest.peek().is_some_and(|c| c.is_ascii_digit());
    let is_literal = starts_with_digit && rest.word().is_some() && at_end(&mut rest);
    match word {
        "say" | "choose" | "endchoose" | "call" | "return" | "seed" | "do" => is_literal,
        _ => !KEYWORDS.contains(&word) && BuiltinCommand::named(word).is_none(),
    }
}

fn at_end(line: &mut Cursor) -> bool {
    matches!(line.peek(), None | Some(';'))
}

fn expect_end(line: &mut Cursor) -> Result<(), Problem> {
    if at_end(line) {
        return Ok(());
    }
    Err(line.expected("the end of the line"))
}

/// A word, or anything in quotes.
fn name<'a>(line: &mut Cursor<'a>, what: &str) -> Result<(&'a str, Span), Problem> {
    match line.quoted()? {
        Some(quoted) => Ok(quoted),
        None => line.expect_word(what),
    }
}

/// As [`name`], but dots, dashes and slashes need no quotes.
fn file_name<'a>(line: &mut Cursor<'a>) -> Result<(&'a str, Span), Problem> {
    if let Some(quoted) = line.quoted()? {
        return Ok(quoted);
    }
    let start = line.skip_blanks();
    match line.take_while(|c| is_word_char(c) || "./-".contains(c)) {
        "" => Err(line.expected("a name")),
        word => Ok((word, line.since(start))),
    }
}
