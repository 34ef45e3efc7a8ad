//! Yarn's markup: `[name property=value]…[/name]`, and the speaker before the colon.
//!
//! Start at [`ParsedText::parse`], which runs the [`parser`]. The markers that stand for words, such
//! as `[plural]`, are in [`replacement`].

mod color;
mod parser;
mod replacement;

use std::{ops::Range, sync::Arc};

use thiserror::Error;

use self::parser::MarkupParser;
pub(crate) use self::replacement::{MissingCase, Replacer};
use super::template::TextStyle;
use crate::value::ScriptValue;

/// The most bytes that values and replacement markers can add to a line, or to a whole menu.
pub(crate) const MAX_GROWTH: usize = 1 << 20;

/// Why a line cannot be shown as its markup says.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
pub(crate) enum MarkupError {
    #[error("{0}")]
    Syntax(String),
    #[error("a marker has no case for its value")]
    MissingCase,
    #[error("a string has grown past {} MiB", MAX_GROWTH >> 20)]
    TooLong,
}

/// A marked part of a [`ScriptLine`](crate::ScriptLine), or a point in it.
#[derive(Debug, Clone, PartialEq)]
pub struct MarkupSpan {
    /// The word after the bracket.
    pub name: String,
    /// Bytes of [`ScriptLine::text`](crate::ScriptLine::text). Empty for a point, `[name/]`.
    pub range: Range<usize>,
    properties: Vec<(String, ScriptValue)>,
}

impl MarkupSpan {
    /// A property, whatever the case of its name. `[wave=2]` has the property `wave`.
    pub fn property(&self, name: &str) -> Option<&ScriptValue> {
        self.properties()
            .find_map(|(key, value)| key.eq_ignore_ascii_case(name).then_some(value))
    }

    /// All properties, as written.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &ScriptValue)> {
        self.properties
            .iter()
            .map(|(key, value)| (key.as_str(), value))
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ParsedText {
    pub text: String,
    pub speaker: Speaker,
    pub speech_start: usize,
    pub spans: Vec<MarkupSpan>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Speaker {
    #[default]
    Nobody,
    /// The text up to this offset.
    Prefix(usize),
    Named(Arc<str>),
}

impl ParsedText {
    pub fn plain(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    /// Reads markup and the speaker. With no `replacer`, replacement markers are kept as points.
    pub fn parse(
        text: &str,
        style: TextStyle,
        replacer: Option<Replacer>,
    ) -> Result<Self, MarkupError> {
        let (mut parsed, colon) = MarkupParser::read(text, replacer)?;
        if style != TextStyle::Narration {
            parsed.split_off_speaker(colon);
        }
        Ok(parsed)
    }

    /// Reads only the speaker.
    pub fn without_markup(text: String, style: TextStyle) -> Self {
        let colon = text.bytes().position(|byte| byte == b':');
        let mut parsed = Self::plain(text);
        if style != TextStyle::Narration {
            parsed.split_off_speaker(colon);
        }
        parsed
    }

    fn split_off_speaker(&mut self, colon: Option<usize>) {
        let explicit = self
            .spans
            .first()
            .filter(|span| span.name == "character" && span.range.start == 0)
            .and_then(|span| Some((span.property("name")?.to_text(), span.range.end)));
        let end = match (explicit, colon) {
            (Some((name, end)), _) => {
                self.spans.remove(0);
                self.speaker = Speaker::Named(name);
                end
            }
            (None, Some(colon)) if colon > 0 => {
                self.speaker = Speaker::Prefix(colon);
                colon + 1
            }
            _ => return,
        };
        let start = self.text.len() - self.text[end..].trim_start().len();
        self.speech_start = start;
        for MarkupSpan { range, .. } in &mut self.spans {
            *range = range.start.saturating_sub(start)..range.end.saturating_sub(start);
        }
    }
}
