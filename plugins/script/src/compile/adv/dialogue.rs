//! What the reader sees: text and menus.

use super::{AdvParser, expect_end, name, speaker::Speech};
use crate::{
    compile::{
        Language,
        alternatives::Alternatives,
        builder::{Builder, PatchList},
        template::{Template, read_tags},
    },
    program::{Op, StatementKind},
    source::{Cursor, Problem, Span},
    text::TextStyle,
};

impl<'a> AdvParser<'_, 'a> {
    pub(super) fn narration(&mut self, mut line: Cursor<'a>) -> Result<(), Problem> {
        let template = self
            .builder
            .begin_template(TextStyle::Narration, line.skip_blanks());
        self.show(template, line)
    }

    pub(super) fn speech(&mut self, speech: &Speech<'a>) -> Result<(), Problem> {
        let mut template = self
            .builder
            .begin_template(TextStyle::Speech, speech.name.range().start);
        let mut name = speech.text.over(speech.unquoted_name());
        self.builder
            .read_template(Language::Adv, &mut template, &mut name)?;
        let speaker = template.text.template.of(&self.builder.program.templates);
        if speaker.contains(':') {
            return Err(Problem::error(
                speech.name,
                "a speaker's name cannot have a colon in it",
            ));
        }
        self.builder.push_literal(&mut template, ": ");
        self.show(template, speech.text)
    }

    fn show(&mut self, mut template: Template, mut line: Cursor<'a>) -> Result<(), Problem> {
        self.builder
            .read_template(Language::Adv, &mut template, &mut line)?;
        let statement = self.begin_statement(StatementKind::Line, template.span);
        let mut skip = PatchList::default();
        if condition(self.builder, &mut line) {
            self.builder
                .emit_forward(Op::JumpIfFalse, &mut skip, template.span);
        }
        let tags = read_tags(&mut template.text, &mut line);
        self.builder.begin_body();
        self.builder.emit_values(Language::Adv, &template, &line);
        self.builder.emit_text(Op::ShowLine, template, statement);
        self.builder.patch(&mut skip);
        self.builder.end_statement();
        tags.and_then(|()| expect_end(&mut line))
    }

    pub(super) fn text_block(
        &mut self,
        keyword: Span,
        mut line: Cursor<'a>,
    ) -> Result<(), Problem> {
        let rows = self.verbatim_lines(keyword, "text", ".");
        let mut template = self
            .builder
            .begin_template(TextStyle::Verbatim, keyword.start as usize);
        for (index, (_, row)) in rows.iter().enumerate() {
            if index > 0 {
                self.builder.push_literal(&mut template, "\n");
            }
            self.builder
                .push_literal(&mut template, row.rest().trim_end());
        }
        if let (Some((_, first)), Some((_, last))) = (rows.first(), rows.last()) {
            template.span = Span::new(first.at, last.at + last.rest().len());
        }
        let tags = read_tags(&mut template.text, &mut line);
        let statement = self.begin_statement(StatementKind::Line, template.span);
        self.builder.emit_text(Op::ShowLine, template, statement);
        self.builder.end_statement();
        tags.and_then(|()| expect_end(&mut line))
    }

    pub(super) fn menu_block(
        &mut self,
        keyword: Span,
        mut line: Cursor<'a>,
    ) -> Result<(), Problem> {
        let mut rows = self.verbatim_lines(keyword, "menu", "end");
        rows.retain(|(_, row)| !row.rest().trim().is_empty());
        let (variable, _) = name(&mut line, "a variable for the choice")?;
        if rows.is_empty() {
            return Err(Problem::error(keyword, "this menu has no items"));
        }
        let variable = self.builder.variable(variable);
        self.begin_statement(StatementKind::Menu, line.since(keyword.start as usize));
        let mut items = Alternatives::default();
        for (number, (line_number, mut row)) in (1_u32..).zip(rows) {
            self.builder.line = line_number;
            let mut template = self.builder.begin_template(TextStyle::Verbatim, row.at);
            let text = row.rest();
            let length = ["<<if ", "#line:"]
                .iter()
                .filter_map(|end| text.find(end))
                .min();
            row.at += length.unwrap_or(text.len());
            template.span = row.since(template.span.start as usize);
            let text = row.slice(template.span);
            self.builder.push_literal(&mut template, text);
            if let Err(problem) = begin_item(self.builder, &mut items, template, row) {
                self.builder.report(problem);
            }
            self.builder.emit_constant(number, keyword);
            self.builder.emit(Op::StoreChoice(variable), keyword);
        }
        items.decide(self.builder, Op::ShowOptions);
        self.builder.emit_constant(0, keyword);
        self.builder.emit(Op::Store(variable), keyword);
        items.end(self.builder);
        expect_end(&mut line)
    }

    /// The lines up to the one that has only `closer`, with no blank before it.
    fn verbatim_lines(
        &mut self,
        keyword: Span,
        block: &str,
        closer: &str,
    ) -> Vec<(u32, Cursor<'a>)> {
        let mut rows = Vec::new();
        for (number, row) in self.lines.by_ref() {
            let text = row.rest().trim_end();
            if text.eq_ignore_ascii_case(closer) {
                return rows;
            }
            if text.trim_start().eq_ignore_ascii_case(closer) {
                let message =
                    format!("this `{closer}` is indented, so it does not close the `{block}`");
                self.builder
                    .report(Problem::warning(row.rest_span(), message));
            }
            rows.push((number, row));
        }
        let help = format!("close it with a line that has only `{closer}`, not indented");
        let problem = Problem::error(keyword, format!("this `{block}` is never closed")).help(help);
        self.builder.report(problem);
        rows
    }
}

/// Begins a menu item whose text has been read from `line`.
pub(super) fn begin_item(
    builder: &mut Builder,
    items: &mut Alternatives,
    mut template: Template,
    mut line: Cursor,
) -> Result<(), Problem> {
    let span = template.span;
    let statement = items.begin(builder, StatementKind::Item, span);
    builder.emit_values(Language::Adv, &template, &line);
    if !condition(builder, &mut line) {
        builder.emit_constant(true, span);
    }
    let tags = read_tags(&mut template.text, &mut line);
    builder.emit_text(Op::AddOption, template, statement);
    items.begin_body(builder, Op::Jump, span);
    tags.and_then(|()| expect_end(&mut line))
}

/// Compiles `<<if condition>>` if that comes next, and says whether it did.
fn condition(builder: &mut Builder, line: &mut Cursor) -> bool {
    if !line.eat("<<") {
        return false;
    }
    let compiled = if line.eat_keyword("if") {
        builder
            .expression(Language::Adv, line)
            .and_then(|()| line.expect(">>"))
    } else {
        Err(line
            .expected("`if`")
            .help("write `\\<<` for the brackets themselves"))
    };
    if compiled.is_err() {
        line.skip_rest();
    }
    builder.recover(compiled);
    true
}
