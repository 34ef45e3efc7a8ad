//! Reading markup, a character at a time.

use super::{MarkupError, MarkupSpan, ParsedText, replacement::Replacer};
use crate::{text::template::ESCAPABLE, value::ScriptValue};

/// The most ranges that can be open at once.
const MAX_OPEN: usize = 100;

/// What word processors and keyboards put in place of `"`.
const OTHER_QUOTES: [char; 9] = ['“', '”', '„', '«', '»', '「', '＂', '‘', '\''];

pub(super) struct MarkupParser<'a> {
    rest: &'a str,
    /// `None` when only checking, as the values that choose a replacement are not known.
    replacer: Option<Replacer<'a>>,
    parsed: ParsedText,
    /// The spans that are not closed yet, by index.
    open: Vec<usize>,
}

impl<'a> MarkupParser<'a> {
    /// The result, and the offset in it of the first colon that was not escaped.
    pub fn read(
        text: &'a str,
        replacer: Option<Replacer<'a>>,
    ) -> Result<(ParsedText, Option<usize>), MarkupError> {
        let mut parser = Self {
            rest: text,
            replacer,
            parsed: ParsedText::plain(String::with_capacity(text.len())),
            open: Vec::new(),
        };
        let mut colon = None;
        while let Some((c, is_escaped)) = parser.next_char() {
            if c == '[' && !is_escaped {
                parser.marker()?;
                continue;
            }
            if c == ':' && !is_escaped {
                colon.get_or_insert(parser.parsed.text.len());
            }
            parser.parsed.text.push(c);
        }
        match parser.open.last() {
            Some(&span) => {
                let name = &parser.parsed.spans[span].name;
                Err(syntax_error(format!("`[{name}]` is never closed")))
            }
            None => Ok((parser.parsed, colon)),
        }
    }

    /// The next character, and whether it is escaped.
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
        let Some(rest) = self.rest.strip_prefix(symbol) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| c.is_whitespace() || "[]/=\"".contains(c));
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        word
    }

    fn end_of_marker(&mut self, name: &str) -> Result<(), MarkupError> {
        if self.eat(']') {
            return Ok(());
        }
        Err(syntax_error(format!("expected `]` to end `[{name}`")))
    }

    /// Reads what follows a `[`.
    fn marker(&mut self) -> Result<(), MarkupError> {
        if self.eat('/') {
            return self.closing_marker();
        }
        let name = self.word();
        let here = self.parsed.text.len();
        if name.is_empty() {
            return Err(syntax_error("expected a name after `[`"));
        }
        let mut span = MarkupSpan {
            name: name.to_owned(),
            range: here..here,
            properties: Vec::new(),
        };
        if self.eat('=') {
            let value = self.value(&span, name)?;
            span.properties.push((name.to_owned(), value));
        }
        while let key = self.word()
            && !key.is_empty()
        {
            if !self.eat('=') {
                return Err(syntax_error(format!(
                    "expected `=` after `{key}` in `[{name}`"
                )));
            }
            let value = self.value(&span, key)?;
            span.properties.push((key.to_owned(), value));
        }
        let is_point = self.eat('/');
        self.end_of_marker(name)?;
        match (name, is_point) {
            (_, true) if span.is_replacement() => return self.replace(span),
            ("br", _) => {
                self.parsed.text.push('\n');
                self.rest = self.rest.trim_start();
            }
            ("nomarkup", false) => {
                let (literal, rest) = self
                    .rest
                    .split_once("[/nomarkup]")
                    .ok_or_else(|| syntax_error("`[nomarkup]` is never closed"))?;
                self.rest = rest;
                self.parsed.text += literal;
                span.range.end = self.parsed.text.len();
            }
            (_, true) if span.property("trimwhitespace") == Some(&false.into()) => {}
            (_, true) => {
                self.rest = self
                    .rest
                    .strip_prefix(char::is_whitespace)
                    .unwrap_or(self.rest);
            }
            _ if self.open.len() == MAX_OPEN => {
                return Err(syntax_error(format!(
                    "more than {MAX_OPEN} ranges are open"
                )));
            }
            _ => self.open.push(self.parsed.spans.len()),
        }
        self.parsed.spans.push(span);
        Ok(())
    }

    fn closing_marker(&mut self) -> Result<(), MarkupError> {
        let name = self.word();
        self.end_of_marker(name)?;
        let closed = if name.is_empty() {
            0..self.open.len()
        } else {
            let index = self
                .open
                .iter()
                .rposition(|&span| self.parsed.spans[span].name == name)
                .ok_or_else(|| syntax_error(format!("`[/{name}]` closes nothing")))?;
            index..index + 1
        };
        for span in self.open.drain(closed) {
            self.parsed.spans[span].range.end = self.parsed.text.len();
        }
        Ok(())
    }

    /// Reads what follows `key=`.
    fn value(&mut self, marker: &MarkupSpan, key: &str) -> Result<ScriptValue, MarkupError> {
        if self.eat('"') {
            return self.quoted().map(Into::into);
        }
        if self.replacer.is_none() && marker.is_replacement() && self.rest.starts_with(OTHER_QUOTES)
        {
            return Err(syntax_error(format!(
                "`{key}` needs straight double quotes"
            )));
        }
        let word = ScriptValue::from(self.word());
        if word.as_text() == Some("") {
            return Err(syntax_error("expected a value after `=`"));
        }
        // As a number, `008000` would lose its zeros.
        if key == "color" {
            return Ok(word);
        }
        let typed = word
            .to_number()
            .map(Into::into)
            .or_else(|| word.to_bool().map(Into::into));
        Ok(typed.unwrap_or(word))
    }

    /// Reads what follows an opening quote.
    fn quoted(&mut self) -> Result<String, MarkupError> {
        let mut text = String::new();
        loop {
            // A script has to double the backslash of `\"`. So does a property that ends in one.
            if let Some(rest) = self.rest.strip_prefix(r#"\\""#)
                && !follows_a_property(rest)
            {
                self.rest = rest;
                text.push('"');
                continue;
            }
            match self.next_char() {
                Some(('"', false)) => return Ok(text),
                Some((c, _)) => text.push(c),
                None => return Err(syntax_error("a quote in markup is never closed")),
            }
        }
    }

    fn replace(&mut self, marker: MarkupSpan) -> Result<(), MarkupError> {
        let value = marker
            .property("value")
            .ok_or_else(|| syntax_error(format!("`[{}` needs a `value`", marker.name)))?;
        match self.replacer {
            Some(replacer) => replacer.append(&marker, &value.to_text(), &mut self.parsed.text)?,
            None => self.parsed.spans.push(marker),
        }
        Ok(())
    }
}

fn syntax_error(message: impl Into<String>) -> MarkupError {
    MarkupError::Syntax(message.into())
}

/// Whether `rest` begins with the end of a marker, or with its next property.
fn follows_a_property(rest: &str) -> bool {
    let rest = rest.trim_start();
    let after_key = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    rest.starts_with(']') || rest.starts_with("/]") || after_key.starts_with('=')
}
