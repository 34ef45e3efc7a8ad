//! Lines as the reader gets them: translated, with values filled in and markup read.

mod color;
mod markup;
mod plural;
mod replacement;
mod shape;

use std::{fmt, fmt::Write, sync::Arc};

use smallvec::SmallVec;

pub use self::markup::MarkupSpan;
pub(crate) use self::{markup::MarkupError, plural::Plurals, shape::ParsedTemplate};
use self::{
    markup::{ParsedText, Speaker},
    replacement::{MissingCase, Replacer},
};
use crate::{
    program::{Program, StatementId, TextId, TextStyle},
    translation::StringTable,
    value::ScriptValue,
};

/// The most bytes that values and replacement markers can add to a line, or to a whole menu.
const MAX_GROWTH: usize = 1 << 20;

/// More than any number or boolean takes to show.
const MAX_NUMBER_LEN: usize = 64;

/// A line this short stays far within [`MAX_GROWTH`] even if it is all `%`, so none are counted.
const SHORT_LINE_LEN: usize = 256;

/// The characters that a backslash takes the meaning from when a line is shown.
const ESCAPABLE: [char; 7] = ['\\', '[', ']', ':', '{', '}', '"'];

/// A text with its values computed, in no language yet.
#[derive(Debug, Clone)]
pub(crate) struct RawLine {
    pub text: TextId,
    pub values: SmallVec<[ScriptValue; 1]>,
}

impl RawLine {
    /// Checks that a line, or the items of a menu, stay within [`MAX_GROWTH`] in the source language.
    pub fn check_growth<'a>(
        lines: impl Iterator<Item = &'a Self> + Clone,
        program: &Program,
        language: &str,
    ) -> Result<(), MarkupError> {
        let most = lines.clone().map(|line| line.most_growth(program));
        if most.fold(0, usize::saturating_add) <= MAX_GROWTH {
            return Ok(());
        }
        let mut growth = 0;
        for line in lines {
            let shown = line.in_source_language(program, language)?.text.len();
            growth += shown.saturating_sub(program.template(line.text).len());
            if growth > MAX_GROWTH {
                return Err(MarkupError::TooLong);
            }
        }
        Ok(())
    }

    /// A bound that is found without reading markup: each `%` may stand for the whole line.
    fn most_growth(&self, program: &Program) -> usize {
        let template = program.template(self.text);
        let texts = self.values.iter().filter_map(ScriptValue::as_text);
        let numbers = self.values.len() * MAX_NUMBER_LEN;
        let added = texts
            .clone()
            .map(str::len)
            .fold(numbers, usize::saturating_add);
        let filled = added.saturating_add(template.len());
        let percents = if filled <= SHORT_LINE_LEN {
            filled
        } else {
            texts
                .chain([template])
                .map(|text| text.matches('%').count())
                .sum()
        };
        added.saturating_add(percents.saturating_mul(filled))
    }

    /// Text with bad markup is shown as it is. Lint reports it.
    fn in_source_language(
        &self,
        program: &Program,
        language: &str,
    ) -> Result<ParsedText, MarkupError> {
        let (template, style) = (program.template(self.text), program.text(self.text).style);
        match self.render(template, style, language, MissingCase::UseNearest) {
            Err(MarkupError::Syntax(_)) => {
                let filled = fill(template, &self.values, style);
                Ok(ParsedText::without_markup(filled, style))
            }
            rendered => rendered,
        }
    }

    /// `None` unless the table has a translation that works with these values.
    fn translated(&self, program: &Program, table: &StringTable) -> Option<ParsedText> {
        let template = table.translate(program, self.text)?;
        let style = program.text(self.text).style;
        self.render(&template, style, table.language(), MissingCase::Fail)
            .ok()
    }

    fn render(
        &self,
        template: &str,
        style: TextStyle,
        language: &str,
        missing_case: MissingCase,
    ) -> Result<ParsedText, MarkupError> {
        if style == TextStyle::Verbatim {
            return Ok(ParsedText::plain(template.to_owned()));
        }
        let has_text = self.values.iter().any(|value| value.as_text().is_some());
        if has_text && self.text_added_to(template, style) > MAX_GROWTH {
            return Err(MarkupError::TooLong);
        }
        let filled = fill(template, &self.values, style);
        if !filled.bytes().any(|byte| matches!(byte, b'[' | b'\\')) {
            return Ok(ParsedText::without_markup(filled, style));
        }
        let replacer = Replacer {
            language,
            missing_case,
            max_len: template.len() + MAX_GROWTH,
        };
        ParsedText::parse(&filled, style, Some(replacer))
    }

    /// The bytes of the strings that filling `template` would put into it.
    fn text_added_to(&self, template: &str, style: TextStyle) -> usize {
        let lengths = pieces(template, style).filter_map(|piece| match piece {
            Piece::Value(index) => Some(self.values.get(index)?.as_text()?.len()),
            Piece::Literal(_) => None,
        });
        lengths.fold(0, usize::saturating_add)
    }
}

/// The languages that phrases are shown in.
#[derive(Debug, Clone)]
pub(crate) struct Languages {
    pub source: Box<str>,
    pub translation: Option<StringTable>,
}

impl Default for Languages {
    fn default() -> Self {
        Self {
            source: "en".into(),
            translation: None,
        }
    }
}

/// A line of dialogue, or the text of a menu item.
#[derive(Clone)]
pub struct ScriptLine {
    program: Arc<Program>,
    text: TextId,
    parsed: ParsedText,
}

impl ScriptLine {
    pub(crate) fn new(program: &Arc<Program>, line: &RawLine, languages: &Languages) -> Self {
        let parsed = languages
            .translation
            .as_ref()
            .and_then(|table| line.translated(program, table))
            .or_else(|| line.in_source_language(program, &languages.source).ok())
            // It is too long, and the VM has stopped with that error.
            .unwrap_or_default();
        Self {
            program: program.clone(),
            text: line.text,
            parsed,
        }
    }

    /// The program and the statement that it comes from.
    #[cfg(feature = "view")]
    pub(crate) fn statement(&self) -> (&Arc<Program>, StatementId) {
        (&self.program, self.program.text(self.text).statement)
    }

    /// `line:` and the id that the writer gave it, or else one made of its node or label and its
    /// words. It is the same in every language, and after edits to other lines, but for lines with
    /// the same words in one node or label: those are numbered in order.
    pub fn id(&self) -> &str {
        self.program.line_id(self.text)
    }

    /// Who says it.
    pub fn speaker(&self) -> Option<&str> {
        match &self.parsed.speaker {
            Speaker::Nobody => None,
            Speaker::Prefix(end) => Some(self.parsed.text[..*end].trim()),
            Speaker::Named(name) => Some(name),
        }
    }

    /// What is said, without the speaker and without markup.
    pub fn text(&self) -> &str {
        &self.parsed.text[self.parsed.speech_start..]
    }

    /// As [`text`](Self::text), with the speaker before it as it was written.
    pub fn full_text(&self) -> &str {
        &self.parsed.text
    }

    /// The markup of [`text`](Self::text), in order of opening.
    pub fn markup(&self) -> &[MarkupSpan] {
        &self.parsed.spans
    }

    /// Its hashtags without their `#`, and `lastline` if Yarn options follow it directly.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.program.tags(self.text)
    }
}

impl PartialEq for ScriptLine {
    fn eq(&self, other: &Self) -> bool {
        self.parsed == other.parsed && self.id() == other.id()
    }
}

impl fmt::Debug for ScriptLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ScriptLine")
            .field(&self.full_text())
            .finish()
    }
}

/// One of the things that a menu offers.
#[derive(Debug, Clone, PartialEq)]
pub struct MenuItem {
    pub(crate) line: ScriptLine,
    pub(crate) is_available: bool,
}

impl MenuItem {
    /// Its text.
    pub fn line(&self) -> &ScriptLine {
        &self.line
    }

    /// Whether its condition holds. If not, it keeps its index but cannot be chosen.
    pub fn is_available(&self) -> bool {
        self.is_available
    }
}

/// A piece of a template.
pub(crate) enum Piece<'a> {
    /// Escapes are left in it.
    Literal(&'a str),
    Value(usize),
}

pub(crate) fn pieces(mut template: &str, style: TextStyle) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let placeholder = template.strip_prefix('{').and_then(|rest| {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            Some((
                rest[..digits].parse().ok()?,
                rest[digits..].strip_prefix('}')?,
            ))
        });
        if let Some((index, rest)) = placeholder {
            template = rest;
            return Some(Piece::Value(index));
        }
        let (bytes, mut end) = (template.as_bytes(), 0);
        while end < bytes.len() && (end == 0 || bytes[end] != b'{') {
            end += if bytes[end] == b'\\' && style != TextStyle::Command {
                2
            } else {
                1
            };
        }
        let literal;
        (literal, template) = template.split_at(end.min(bytes.len()));
        (!literal.is_empty()).then_some(Piece::Literal(literal))
    })
}

/// Puts `values` into `template`.
pub(crate) fn fill(template: &str, values: &[ScriptValue], style: TextStyle) -> String {
    if values.is_empty() {
        return template.to_owned();
    }
    let stays_plain = matches!(style, TextStyle::Narration | TextStyle::Speech);
    let mut filled = String::with_capacity(template.len() + 8 * values.len());
    for piece in pieces(template, style) {
        match piece {
            Piece::Literal(literal) => filled += literal,
            Piece::Value(index) => match values.get(index) {
                Some(ScriptValue::Text(text)) if stays_plain => {
                    for c in text.chars() {
                        filled.extend(ESCAPABLE.contains(&c).then_some('\\'));
                        filled.push(c);
                    }
                }
                Some(value) => write!(filled, "{value}").expect("a string takes any text"),
                None => write!(filled, "{{{index}}}").expect("a string takes any text"),
            },
        }
    }
    filled
}
