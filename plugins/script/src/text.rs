//! Lines as the reader gets them: translated, with values filled in and markup read.

mod markup;
mod plural;

use std::{fmt, fmt::Write, sync::Arc};

pub use markup::MarkupSpan;
pub(crate) use markup::check_markup;
use markup::{Marked, Speaker};
use smallvec::SmallVec;

use crate::{Program, ScriptValue, StringTable, program::TextStyle};

/// The characters that a backslash takes the meaning from when a line is shown.
const ESCAPABLE: [char; 7] = ['\\', '[', ']', ':', '{', '}', '"'];

/// A text with its values computed, in no language yet.
#[derive(Debug, Clone)]
pub(crate) struct Phrase {
    pub text: u32,
    pub values: SmallVec<[ScriptValue; 1]>,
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
    text: u32,
    marked: Marked,
}

impl ScriptLine {
    pub(crate) fn new(program: &Arc<Program>, phrase: &Phrase, languages: &Languages) -> Self {
        let translated = (languages.translation.as_ref())
            .and_then(|table| Some((table.translate(program, phrase.text)?, table.language())));
        let (template, language) =
            translated.unwrap_or((program.template(phrase.text), &languages.source));
        let marked = match program.text(phrase.text).style {
            TextStyle::Verbatim => Marked::plain(template.to_owned()),
            style => Marked::read(fill(template, &phrase.values, style), style, language),
        };
        Self {
            program: program.clone(),
            text: phrase.text,
            marked,
        }
    }

    /// `line:` and the id that the writer gave it, or else one made of its node or label and its
    /// words. It is the same in every language, and after edits to other lines.
    pub fn id(&self) -> &str {
        self.program.line_id(self.text)
    }

    /// Who says it.
    pub fn speaker(&self) -> Option<&str> {
        match &self.marked.speaker {
            Speaker::Nobody => None,
            Speaker::Prefix(end) => Some(self.marked.text[..*end].trim()),
            Speaker::Named(name) => Some(name),
        }
    }

    /// What is said, without the speaker and without markup.
    pub fn text(&self) -> &str {
        &self.marked.text[self.marked.speech_start..]
    }

    /// As [`text`](Self::text), with the speaker before it as it was written.
    pub fn full_text(&self) -> &str {
        &self.marked.text
    }

    /// The markup of [`text`](Self::text), in order of opening.
    pub fn markup(&self) -> &[MarkupSpan] {
        &self.marked.spans
    }

    /// Its hashtags without their `#`, and `lastline` if Yarn options follow it directly.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.program.tags(self.text)
    }
}

impl PartialEq for ScriptLine {
    fn eq(&self, other: &Self) -> bool {
        self.marked == other.marked && self.id() == other.id()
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
