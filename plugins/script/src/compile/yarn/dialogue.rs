//! Lines, options and the items of line groups, with their conditions.

use super::{
    YarnParser, blocks::GroupKind, condition::Condition, expect_end, lost_text::HASH_HELP,
};
use crate::{
    compile::{
        Language,
        builder::PatchList,
        template::{Template, read_tags},
    },
    program::{Candidate, CounterKind, Op, StatementKind},
    source::{Cursor, Problem},
    text::TextStyle,
};

impl<'a> YarnParser<'_, 'a> {
    pub(super) fn dialogue(&mut self, line: &mut Cursor<'a>) -> Result<(), Problem> {
        let mut template = self.text(line)?;
        let (span, mut skip) = (template.span, PatchList::default());
        let statement = self.builder.begin_statement(StatementKind::Line, span);
        let mut condition = self.ending(&mut template, line);
        if condition.has_test || condition.is_once {
            let key = self.key(&template, condition.is_once, line);
            let flag = condition.finish(self.builder, &key, span);
            self.builder.emit_forward(Op::JumpIfFalse, &mut skip, span);
            Condition::mark_used(self.builder, flag, span);
        }
        self.builder.begin_body();
        self.builder.emit_values(Language::Yarn, &template, line);
        self.last_line = Some(self.builder.program.texts.next_id());
        self.builder.emit_text(Op::ShowLine, template, statement);
        self.builder.patch(&mut skip);
        self.builder.end_statement();
        Ok(())
    }

    pub(super) fn option(&mut self, line: &mut Cursor<'a>, width: usize) -> Result<(), Problem> {
        if let Some(text) = self.last_line.take() {
            self.builder.program.texts[text].leads_to_menu = true;
        }
        let mut template = self.text(line)?;
        let span = template.span;
        let statement = self.begin_item(GroupKind::Options, span, width)?;
        self.builder.emit_values(Language::Yarn, &template, line);
        let mut condition = self.ending(&mut template, line);
        let key = self.key(&template, condition.is_once, line);
        let flag = condition.finish(self.builder, &key, span);
        self.builder.emit_text(Op::AddOption, template, statement);
        self.begin_item_body(span);
        Condition::mark_used(self.builder, flag, span);
        Ok(())
    }

    pub(super) fn group_item(
        &mut self,
        line: &mut Cursor<'a>,
        width: usize,
    ) -> Result<(), Problem> {
        self.last_line = None;
        let mut template = self.text(line)?;
        let span = template.span;
        self.begin_item(GroupKind::Lines, span, width)?;
        let mut condition = self.ending(&mut template, line);
        let key = self.key(&template, true, line);
        let flag = condition.finish(self.builder, &key, span);
        self.builder.emit(
            Op::AddCandidate(self.builder.program.candidates.next_id()),
            span,
        );
        self.begin_item_body(span);
        let candidate = Candidate {
            complexity: condition.complexity,
            picks: self.builder.counter(CounterKind::Picks, &key),
            address: self.builder.next_address(),
        };
        self.builder.program.candidates.push(candidate);
        Condition::mark_used(self.builder, flag, span);

        let statement = self.builder.begin_statement(StatementKind::Line, span);
        self.builder.emit_values(Language::Yarn, &template, line);
        self.builder.emit_text(Op::ShowLine, template, statement);
        self.builder.end_statement();
        Ok(())
    }

    fn text(&mut self, line: &mut Cursor<'a>) -> Result<Template, Problem> {
        let mut template = self
            .builder
            .begin_template(TextStyle::Yarn, line.skip_blanks());
        self.builder
            .read_template(Language::Yarn, &mut template, line)?;
        if template.span.is_empty() {
            return Err(line.expected("some text"));
        }
        self.check_truncation(&template, line);
        Ok(template)
    }

    /// Compiles what follows the text: a condition, tags and a comment.
    fn ending(&mut self, template: &mut Template, line: &mut Cursor<'a>) -> Condition {
        let (mut condition, mut outcome) = (Condition::default(), Ok(()));
        if line.eat("<<") {
            let is_once = line.eat_keyword("once");
            let has_test = line.eat_keyword("if");
            if is_once || has_test {
                condition.add(self.builder, is_once, has_test, line, |line| {
                    line.expect(">>")
                });
            } else {
                outcome = Err(line
                    .expected("`if` or `once`")
                    .help("a command goes on a line of its own"));
            }
        }
        let outcome = outcome.and_then(|()| read_tags(&mut template.text, line));
        self.report(outcome.and_then(|()| {
            expect_end(line).map_err(|problem| {
                if template.text.tags.is_empty() {
                    problem
                } else {
                    problem.help(format!("a `#` ends the text and starts a tag; {HASH_HELP}"))
                }
            })
        }));
        line.take_while(|_| true);
        condition
    }

    /// What names the hidden variables of a text, if it `is_needed`: its id, or else its words.
    fn key(&mut self, template: &Template, is_needed: bool, line: &Cursor<'a>) -> String {
        if !is_needed {
            String::new()
        } else if template.text.id.is_empty() || template.text.is_shadow {
            self.name_in_node(line.slice(template.span))
        } else {
            format!("line:{}", line.slice(template.text.id))
        }
    }
}
