//! Lines, options and the items of line groups, with their conditions.

use super::{
    YarnParser,
    blocks::GroupKind,
    condition::{Clause, Condition},
    expect_end,
    lost_text::HASH_HELP,
};
use crate::{
    compile::{
        Language,
        builder::PatchList,
        template::{Template, read_tags},
    },
    program::{CounterKind, Op, SaliencyCandidate, StatementKind},
    source::{Cursor, Problem},
    text::TextStyle,
};

impl<'a> YarnParser<'_, 'a> {
    pub(super) fn dialogue(&mut self, line: &mut Cursor<'a>) -> Result<(), Problem> {
        let mut template = self.text(line)?;
        let span = template.span;
        let mut skip = PatchList::default();
        let statement = self.builder.begin_statement(StatementKind::Line, span);
        let mut condition = self.ending(&mut template, line);
        if condition.has_test || condition.is_once {
            let key = self.once_key(&template, &condition, line);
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
        let key = self.once_key(&template, &condition, line);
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
        let key = self.counter_key(&template, line);
        let flag = condition.finish(self.builder, &key, span);
        self.builder.emit(
            Op::AddCandidate(self.builder.program.candidates.next_id()),
            span,
        );
        self.begin_item_body(span);
        let candidate = SaliencyCandidate {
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
        let mut condition = Condition::default();
        let outcome = self
            .inline_condition(&mut condition, line)
            .and_then(|()| tags_to_end(template, line));
        self.report(outcome);
        line.skip_rest();
        condition
    }

    fn inline_condition(
        &mut self,
        condition: &mut Condition,
        line: &mut Cursor<'a>,
    ) -> Result<(), Problem> {
        if !line.eat("<<") {
            return Ok(());
        }
        let clause = if line.eat_keyword("once") {
            Clause::after_once(line)
        } else if line.eat_keyword("if") {
            Clause::If
        } else {
            return Err(line
                .expected("`if` or `once`")
                .help("a command goes on a line of its own"));
        };
        condition.add(self.builder, clause, line, |line| line.expect(">>"));
        Ok(())
    }

    /// What names the counters of a text: its id, or else its words.
    fn counter_key(&mut self, template: &Template, line: &Cursor<'a>) -> String {
        if template.text.id.is_empty() || template.text.is_shadow {
            self.name_in_node(line.slice(template.span))
        } else {
            format!("line:{}", line.slice(template.text.id))
        }
    }

    /// As [`counter_key`](Self::counter_key), but uses up no name unless the text has a `once`.
    fn once_key(
        &mut self,
        template: &Template,
        condition: &Condition,
        line: &Cursor<'a>,
    ) -> String {
        if condition.is_once {
            self.counter_key(template, line)
        } else {
            String::new()
        }
    }
}

fn tags_to_end(template: &mut Template, line: &mut Cursor) -> Result<(), Problem> {
    read_tags(&mut template.text, line)?;
    expect_end(line).map_err(|problem| {
        if template.text.tags.is_empty() {
            return problem;
        }
        problem.help(format!("a `#` ends the text and starts a tag; {HASH_HELP}"))
    })
}
