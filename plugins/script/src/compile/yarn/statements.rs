//! Whatever stands in `<< >>` on its own: a keyword such as `if`, `set` or `jump`, or else a
//! command.
//!
//! A command is compiled as text, and is told from the host's only when it runs. To add one, see
//! [`builtins`](crate::builtins).

use super::{YarnParser, blocks::BlockKind, nodes::node_name};
use crate::{
    compile::{
        Language,
        expression::{compound_assignment, dollar_name},
        template::read_tags,
    },
    program::{Address, Op, StatementKind, Text},
    source::{Cursor, Problem, Span},
    text::TextStyle,
};

impl<'a> YarnParser<'_, 'a> {
    pub(super) fn command(&mut self, line: &mut Cursor<'a>) -> Result<(), Problem> {
        line.expect("<<")?;
        let start = *line;
        let (word, keyword) = keyword(line);
        match word {
            "if" => self.open_fork(BlockKind::If, keyword, line),
            "once" => self.open_fork(BlockKind::Once, keyword, line),
            "elseif" => self.else_if(keyword, line),
            "else" => self.else_branch(keyword, line),
            "endif" => self.close_fork(BlockKind::If, keyword, line),
            "endonce" => self.close_fork(BlockKind::Once, keyword, line),
            "declare" => self.declaration(line),
            "enum" => self.enumeration(line),
            "case" | "endenum" => Err(Problem::error(
                keyword,
                format!("this `{word}` belongs to no `enum`"),
            )),
            "local" => Err(Problem::error(keyword, "`local` is reserved")),
            _ => {
                self.builder.begin_statement(StatementKind::Action, keyword);
                let compiled = self.action(word, keyword, start, line);
                self.builder.current_statement().span =
                    line.since(start.rest_span().start as usize);
                self.builder.end_statement();
                compiled.and_then(|()| line.expect(">>"))
            }
        }?;
        read_tags(&mut Text::default(), line)
    }

    /// `start` is the line before `word` was taken from it.
    fn action(
        &mut self,
        word: &str,
        span: Span,
        start: Cursor<'a>,
        line: &mut Cursor<'a>,
    ) -> Result<(), Problem> {
        let leave = Op::Leave(self.section);
        match word {
            "set" => {
                let variable = dollar_name(line)?;
                let operator = compound_assignment(line);
                if operator.is_none() {
                    expect_assignment(line)?;
                }
                self.builder
                    .assignment(Language::Yarn, variable, operator, line)?;
            }
            "call" => {
                let call = line.rest_span();
                self.builder.expression(Language::Yarn, line)?;
                if !matches!(
                    self.builder.program.code.last(),
                    Some(Op::HostFunction { .. } | Op::BuiltinFunction(..))
                ) {
                    return Err(Problem::error(
                        call,
                        "expected a function call, such as `roll(6)`",
                    ));
                }
                self.builder.emit(Op::Pop, span);
            }
            "jump" => self.jump(&[leave, Op::Unwind], Op::Jump, Op::JumpNamed, line)?,
            "detour" => self.jump(&[], Op::Call, Op::CallNamed, line)?,
            "return" if !line.sees(">>") => {
                let help = "`return` is a keyword, so a host command needs another name";
                return Err(line.expected("`>>`").help(help));
            }
            "return" => self.emit_all(&[leave, Op::Return], span),
            // This is no keyword in Yarn, so `<<stop music>>` is the host's.
            "stop" if line.sees(">>") => self.emit_all(&[leave, Op::Unwind, Op::Stop], span),
            _ => {
                *line = start;
                let mut template = self
                    .builder
                    .begin_template(TextStyle::Command, line.skip_blanks());
                self.builder
                    .read_template(Language::Yarn, &mut template, line)?;
                if template.span.is_empty() {
                    return Err(line.expected("a command"));
                }
                self.builder.emit_values(Language::Yarn, &template, line);
                let statement = self
                    .builder
                    .program
                    .statements
                    .last_id()
                    .expect("the command is a statement");
                self.builder.emit_text(Op::TextCommand, template, statement);
            }
        }
        Ok(())
    }

    /// Compiles the target of `jump` or `detour`: a node's name, or `{expression}`.
    fn jump(
        &mut self,
        before: &[Op],
        direct: fn(Address) -> Op,
        computed: Op,
        line: &mut Cursor<'a>,
    ) -> Result<(), Problem> {
        let start = line.skip_blanks();
        if line.eat("{") {
            self.builder.expression(Language::Yarn, line)?;
            line.expect("}")?;
            self.emit_all(before, Span::default());
            self.builder.emit(computed, line.since(start));
        } else {
            let (name, span) = node_name(line)?;
            self.emit_all(before, span);
            self.builder
                .emit_reference(direct, name.to_owned(), "node", span);
        }
        Ok(())
    }

    fn emit_all(&mut self, ops: &[Op], span: Span) {
        for &op in ops {
            self.builder.emit(op, span);
        }
    }
}

/// Takes the word after `<<`. It is empty if it runs on into something, as a keyword cannot.
pub(super) fn keyword<'a>(line: &mut Cursor<'a>) -> (&'a str, Span) {
    let (word, span) = line.word().unwrap_or(("", line.rest_span()));
    let stands_alone = line
        .rest()
        .chars()
        .next()
        .is_none_or(|c| c.is_whitespace() || c == '>');
    (if stands_alone { word } else { "" }, span)
}

pub(super) fn expect_assignment(line: &mut Cursor) -> Result<(), Problem> {
    if line.eat("=") || line.eat_keyword("to") {
        return Ok(());
    }
    Err(line.expected("`=` and a value"))
}
