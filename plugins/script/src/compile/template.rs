//! The text of a line or item: `words {values} <<condition>> #tags`.

use std::fmt::Write;

use smallvec::SmallVec;

use super::{Language, builder::Builder};
use crate::{
    program::{Op, StatementId, Text, TextId},
    source::{Cursor, Problem, Span},
    text::TextStyle,
};

/// A text that has been read, but whose values are not compiled yet: its condition, which is
/// written after them, has to run before them.
#[derive(Debug, Default)]
pub(super) struct Template {
    /// In the file.
    pub span: Span,
    pub text: Text,
    values: SmallVec<[Span; 2]>,
}

impl Builder {
    /// Starts a template that has no text yet.
    pub fn begin_template(&self, style: TextStyle, at: usize) -> Template {
        let pool_end = self.program.templates.len();
        Template {
            span: Span::new(at, at),
            text: Text {
                template: Span::new(pool_end, pool_end),
                style,
                ..Text::default()
            },
            values: SmallVec::new(),
        }
    }

    /// Adds text as it stands.
    pub fn push_literal(&mut self, template: &mut Template, literal: &str) {
        self.program.templates += literal;
        template.text.template.end = self.program.templates.len() as u32;
    }

    /// Adds text with values and escapes, up to whatever ends it in this language and style.
    pub fn read_template(
        &mut self,
        language: Language,
        template: &mut Template,
        cursor: &mut Cursor,
    ) -> Result<(), Problem> {
        let is_command = template.text.style == TextStyle::Command;
        let pool = &mut self.program.templates;
        cursor.skip_blanks();
        loop {
            let rest = cursor.rest();
            let is_special = |byte| matches!(byte, b'{' | b'\\' | b'<' | b'>' | b'#' | b'/');
            let plain_len = rest.bytes().position(is_special).unwrap_or(rest.len());
            let (plain, rest) = rest.split_at(plain_len);
            *pool += plain;
            cursor.at += plain.len();
            match (language, rest.as_bytes()) {
                (_, []) => break,
                (_, [b'{', ..]) => {
                    write!(pool, "{{{}}}", template.values.len()).expect("a string takes any text");
                    template.values.push(skip_value(language, cursor)?);
                    continue;
                }
                (_, [b'>', ..]) if is_command => break,
                _ if is_command => {}
                (_, [b'\\', ..]) => {
                    *pool += escape(language, cursor)?;
                    continue;
                }
                (_, [b'<', b'<', ..]) | (Language::Yarn, [b'#', ..] | [b'/', b'/', ..]) => break,
                (Language::Adv, _) if rest.starts_with("#line:") => break,
                _ => {}
            }
            *pool += &rest[..1];
            cursor.at += 1;
        }
        let start = template.text.template.start as usize;
        pool.truncate(start + pool[start..].trim_end().len());
        template.text.template.end = pool.len() as u32;
        template.span = cursor.since(template.span.start as usize);
        template.text.values = u8::try_from(template.values.len())
            .map_err(|_| Problem::error(template.span, "there are more than 255 values here"))?;
        Ok(())
    }

    /// Compiles the values of a template from the line that `line` is in.
    pub fn emit_values(&mut self, language: Language, template: &Template, line: &Cursor) {
        for &span in &template.values {
            let mut value = line.over(span);
            let compiled = self.expression(language, &mut value);
            self.recover(compiled.and_then(|()| value.expect("}")));
        }
    }

    /// Emits the instruction that uses a template, for `statement`.
    pub fn emit_text(&mut self, op: fn(TextId) -> Op, template: Template, statement: StatementId) {
        let text = self.program.texts.push(Text {
            statement,
            ..template.text
        });
        self.program.statements[statement].text = Some(text);
        self.emit(op(text), template.span);
    }
}

/// Reads any `#tags`, among them the line's id.
pub(super) fn read_tags(text: &mut Text, cursor: &mut Cursor) -> Result<(), Problem> {
    let start = cursor.skip_blanks();
    while cursor.eat("#") {
        if cursor.sees("//") {
            break;
        }
        let tag_start = cursor.skip_blanks();
        let tag = cursor.take_while(|c| !c.is_whitespace() && !"#$<".contains(c));
        if let Some((kind @ ("line" | "shadow"), id)) = tag.split_once(':') {
            let span = cursor.since(tag_start);
            if id.is_empty() {
                return Err(Problem::error(
                    span,
                    format!("expected an id after `#{kind}:`"),
                ));
            }
            if !text.id.is_empty() {
                return Err(Problem::error(
                    span,
                    "a line can have only one `#line:` or `#shadow:` id",
                ));
            }
            text.id = Span::new(cursor.at - id.len(), cursor.at);
            text.is_shadow = kind == "shadow";
        }
    }
    text.tags = cursor.since(start);
    Ok(())
}

/// Passes `{…}`, and returns all of it but the opening brace.
fn skip_value(language: Language, cursor: &mut Cursor) -> Result<Span, Problem> {
    let start = cursor.at;
    let mut in_string = false;
    let mut bytes = cursor.rest().bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string && language == Language::Yarn => {
                bytes.next();
            }
            b'}' if !in_string => {
                cursor.at += offset + 1;
                return Ok(Span::new(start + 1, cursor.at));
            }
            _ => {}
        }
    }
    Err(
        Problem::error(Span::new(start, start + 1), "this `{` is never closed")
            .help("write `\\{` for the brace itself"),
    )
}

/// Passes an escape. Those that still mean something when the line is shown stay escaped.
fn escape<'a>(language: Language, cursor: &mut Cursor<'a>) -> Result<&'a str, Problem> {
    let rest = cursor.rest();
    let replacement = match rest.as_bytes().get(1) {
        Some(b'\\' | b'[' | b']' | b':' | b'{' | b'}') => &rest[..2],
        Some(b'<' | b'>' | b'#' | b'/') => &rest[1..2],
        Some(b'n') if language == Language::Adv => "\n",
        _ => {
            let written = &rest[..rest.ceil_char_boundary(2)];
            let span = Span::new(cursor.at, cursor.at + written.len());
            return Err(
                Problem::error(span, format!("`{written}` is not an escape"))
                    .help("write `\\\\` for the backslash itself"),
            );
        }
    };
    cursor.at += 2;
    Ok(replacement)
}
