//! Reading a file line by line, and a line piece by piece.

use super::{Span, diagnostic::Problem};

/// A position in one line. Offsets count from the start of the file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cursor<'a> {
    /// The file, up to the end of the line.
    text: &'a str,
    pub at: usize,
}

/// Each line of a file, with its number from 1.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    text: &'a str,
    at: usize,
    number: u32,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            number: 0,
        }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (u32, Cursor<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.text.get(self.at..).filter(|rest| !rest.is_empty())?;
        let span = Span::new(self.at, self.at + rest.find('\n').unwrap_or(rest.len()));
        self.at = span.end as usize + 1;
        self.number += 1;
        Some((self.number, Cursor::new(self.text, span)))
    }
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace())
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a str, span: Span) -> Self {
        Self {
            text: &file[..span.end as usize],
            at: span.start as usize,
        }
    }

    /// A cursor over an earlier part of the file.
    pub fn over(&self, span: Span) -> Self {
        Self::new(self.text, span)
    }

    pub fn slice(&self, span: Span) -> &'a str {
        span.of(self.text)
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The rest of the line, without blanks around it.
    pub fn rest_span(&self) -> Span {
        let start = self.text.len() - self.rest().trim_start().len();
        Span::new(start, start + self.rest().trim().len())
    }

    /// From `start` to here, without blanks at the end.
    pub fn since(&self, start: usize) -> Span {
        Span::new(start, start + self.text[start..self.at].trim_end().len())
    }

    /// Skips blanks, and returns the offset after them.
    pub fn skip_blanks(&mut self) -> usize {
        self.at = self.text.len() - self.rest().trim_start().len();
        self.at
    }

    /// Skips blanks, and the characters of no width that come with text pasted from elsewhere.
    pub fn skip_invisible(&mut self) -> usize {
        self.take_while(|c| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}'));
        self.at
    }

    pub fn peek(&mut self) -> Option<char> {
        self.skip_blanks();
        self.rest().chars().next()
    }

    pub fn sees(&mut self, symbol: &str) -> bool {
        self.skip_blanks();
        self.rest().starts_with(symbol)
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let seen = self.sees(symbol);
        if seen {
            self.at += symbol.len();
        }
        seen
    }

    pub fn expect(&mut self, symbol: &str) -> Result<(), Problem> {
        if self.eat(symbol) {
            return Ok(());
        }
        Err(self.expected(&format!("`{symbol}`")))
    }

    /// Gives up on the rest of the line.
    pub fn skip_rest(&mut self) {
        self.at = self.text.len();
    }

    /// Takes characters from right here for as long as they pass `test`.
    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !test(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub fn word(&mut self) -> Option<(&'a str, Span)> {
        let start = self.skip_blanks();
        let word = self.take_while(is_word_char);
        (!word.is_empty()).then(|| (word, Span::new(start, self.at)))
    }

    pub fn expect_word(&mut self, what: &str) -> Result<(&'a str, Span), Problem> {
        self.word().ok_or_else(|| self.expected(what))
    }

    /// Takes the next word if it is `keyword`, in any case.
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let seen = ahead
            .word()
            .is_some_and(|(word, _)| word.eq_ignore_ascii_case(keyword));
        if seen {
            *self = ahead;
        }
        seen
    }

    /// Text between double quotes, which has no escapes.
    pub fn quoted(&mut self) -> Result<Option<(&'a str, Span)>, Problem> {
        let start = self.skip_blanks();
        if !self.eat("\"") {
            return Ok(None);
        }
        let text = self.take_while(|c| c != '"');
        if !self.eat("\"") {
            return Err(Problem::error(
                self.since(start),
                "this quote is never closed",
            ));
        }
        Ok(Some((text, self.since(start))))
    }

    /// An error about whatever comes next.
    pub fn expected(&self, what: &str) -> Problem {
        let mut ahead = *self;
        let start = ahead.skip_blanks();
        if ahead.word().is_none() {
            ahead.take_while(|c| !c.is_whitespace() && !is_word_char(c));
        }
        let span = ahead.since(start);
        match self.slice(span) {
            "" => Problem::error(span, format!("expected {what}, but there is no more")),
            found => Problem::error(span, format!("expected {what}, found `{found}`")),
        }
    }
}
