//! Yarn's markup: `[name property=value]…[/name]`, and the speaker before the colon.

use std::{ops::Range, sync::Arc};

use icu_plurals::PluralRuleType;

use super::{ESCAPABLE, plural};
use crate::{ScriptValue, program::TextStyle};

/// The most ranges that can be open at once.
const MAX_OPEN: usize = 100;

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
pub(super) struct Marked {
    pub text: String,
    pub speaker: Speaker,
    pub speech_start: usize,
    pub spans: Vec<MarkupSpan>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) enum Speaker {
    #[default]
    Nobody,
    /// The text up to this offset.
    Prefix(usize),
    Named(Arc<str>),
}

impl Marked {
    pub fn plain(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    /// Text with bad markup is shown as it is. Lint reports it.
    pub fn read(text: String, style: TextStyle, language: &str) -> Self {
        let has_markup = text.bytes().any(|byte| matches!(byte, b'[' | b'\\'));
        let read = has_markup
            .then(|| Reader::read(&text, Some(language)).ok())
            .flatten();
        let (mut marked, colon) = read.unwrap_or_else(|| {
            let colon = text.bytes().position(|byte| byte == b':');
            (Self::plain(text), colon)
        });
        if style != TextStyle::Narration {
            marked.split_off_speaker(colon);
        }
        marked
    }

    fn split_off_speaker(&mut self, colon: Option<usize>) {
        let explicit = (self.spans.first())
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

/// What is wrong with the markup of a template, whatever its values turn out to be.
pub(crate) fn check_markup(template: &str) -> Result<(), String> {
    Reader::read(template, None).map(drop)
}

struct Reader<'a> {
    rest: &'a str,
    /// `None` when only checking, as the values that choose a replacement are not known.
    language: Option<&'a str>,
    marked: Marked,
    open: Vec<usize>,
}

impl<'a> Reader<'a> {
    /// The result, and the offset in it of the first colon that was not escaped.
    fn read(text: &'a str, language: Option<&'a str>) -> Result<(Marked, Option<usize>), String> {
        let mut reader = Self {
            rest: text,
            language,
            marked: Marked::plain(String::with_capacity(text.len())),
            open: Vec::new(),
        };
        let mut colon = None;
        while let Some((c, is_escaped)) = reader.next_char() {
            if c == '[' && !is_escaped {
                reader.marker()?;
                continue;
            }
            if c == ':' && !is_escaped {
                colon.get_or_insert(reader.marked.text.len());
            }
            reader.marked.text.push(c);
        }
        match reader.open.last() {
            Some(&span) => Err(format!(
                "`[{}]` is never closed",
                reader.marked.spans[span].name
            )),
            None => Ok((reader.marked, colon)),
        }
    }

    fn next_char(&mut self) -> Option<(char, bool)> {
        let escaped = self
            .rest
            .strip_prefix('\\')
            .filter(|rest| rest.starts_with(ESCAPABLE));
        let mut chars = escaped.unwrap_or(self.rest).chars();
        let c = chars.next()?;
        self.rest = chars.as_str();
        Some((c, escaped.is_some()))
    }

    fn eat(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(symbol)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let end = rest.find(|c: char| c.is_whitespace() || "[]/=\"".contains(c));
        let word;
        (word, self.rest) = rest.split_at(end.unwrap_or(rest.len()));
        word
    }

    fn end_of_marker(&mut self, name: &str) -> Result<(), String> {
        self.eat(']')
            .then_some(())
            .ok_or_else(|| format!("expected `]` to end `[{name}`"))
    }

    /// Reads what follows a `[`.
    fn marker(&mut self) -> Result<(), String> {
        if self.eat('/') {
            return self.closer();
        }
        let (name, here) = (self.word(), self.marked.text.len());
        if name.is_empty() {
            return Err("expected a name after `[`".into());
        }
        let mut span = MarkupSpan {
            name: name.to_owned(),
            range: here..here,
            properties: Vec::new(),
        };
        if self.eat('=') {
            span.properties.push((name.to_owned(), self.value()?));
        }
        while let key = self.word()
            && !key.is_empty()
        {
            if !self.eat('=') {
                return Err(format!("expected `=` after `{key}` in `[{name}`"));
            }
            span.properties.push((key.to_owned(), self.value()?));
        }
        let is_point = self.eat('/');
        self.end_of_marker(name)?;
        match (name, is_point) {
            ("select" | "plural" | "ordinal", true) => return self.replace(&span),
            ("nomarkup", false) => {
                let literal;
                (literal, self.rest) = self
                    .rest
                    .split_once("[/nomarkup]")
                    .ok_or("`[nomarkup]` is never closed")?;
                self.marked.text += literal;
                span.range.end = self.marked.text.len();
            }
            (_, true) if span.property("trimwhitespace") == Some(&false.into()) => {}
            (_, true) => {
                self.rest = self
                    .rest
                    .strip_prefix(char::is_whitespace)
                    .unwrap_or(self.rest);
            }
            _ if self.open.len() == MAX_OPEN => {
                return Err(format!("more than {MAX_OPEN} ranges are open"));
            }
            _ => self.open.push(self.marked.spans.len()),
        }
        self.marked.spans.push(span);
        Ok(())
    }

    fn closer(&mut self) -> Result<(), String> {
        let name = self.word();
        self.end_of_marker(name)?;
        let closed = if name.is_empty() {
            0..self.open.len()
        } else {
            let index = (self.open.iter())
                .rposition(|&span| self.marked.spans[span].name == name)
                .ok_or_else(|| format!("`[/{name}]` closes nothing"))?;
            index..index + 1
        };
        for span in self.open.drain(closed) {
            self.marked.spans[span].range.end = self.marked.text.len();
        }
        Ok(())
    }

    fn value(&mut self) -> Result<ScriptValue, String> {
        if self.eat('"') {
            let mut text = String::new();
            loop {
                match self
                    .next_char()
                    .ok_or("a quote in markup is never closed")?
                {
                    ('"', false) => return Ok(text.into()),
                    (c, _) => text.push(c),
                }
            }
        }
        let word = ScriptValue::from(self.word());
        if word.as_text() == Some("") {
            return Err("expected a value after `=`".into());
        }
        let typed = word
            .to_number()
            .map(Into::into)
            .or_else(|| word.to_bool().map(Into::into));
        Ok(typed.unwrap_or(word))
    }

    fn replace(&mut self, span: &MarkupSpan) -> Result<(), String> {
        let name = span.name.as_str();
        let value = span
            .property("value")
            .ok_or_else(|| format!("`[{name}` needs a `value`"))?;
        let Some(language) = self.language else {
            return Ok(());
        };
        let value = value.to_string();
        let case = match name {
            "plural" => plural::category(language, PluralRuleType::Cardinal, &value),
            "ordinal" => plural::category(language, PluralRuleType::Ordinal, &value),
            _ => &value,
        };
        let chosen = span
            .property(case)
            .ok_or_else(|| format!("`[{name}` has no `{case}`"))?;
        self.marked.text += &chosen.to_string().replace('%', &value);
        Ok(())
    }
}
