//! Telling `Old Man: text` from a command.

use super::{KEYWORDS, command_names, name};
use crate::source::{Cursor, Span, closest_name};

/// The colon of Chinese and Japanese keyboards.
const WIDE_COLON: char = '：';

/// A line that is laid out as `name: text`.
pub(super) struct Speech<'a> {
    /// With its quotes, if it has any.
    pub name: Span,
    /// The line after the colon.
    pub text: Cursor<'a>,
    has_wide_colon: bool,
}

impl<'a> Speech<'a> {
    pub fn find(mut line: Cursor<'a>) -> Option<Self> {
        let start = line.skip_blanks();
        if line.clone().eat_keyword("say") {
            return None;
        }
        let (offset, colon) = first_colon(line.rest())?;
        line.at += offset;
        let name = line.since(start);
        line.at += colon.len_utf8();
        let speech = Self {
            name,
            text: line,
            has_wide_colon: colon == WIDE_COLON,
        };
        speech.is_plausible().then_some(speech)
    }

    pub fn name(&self) -> &'a str {
        self.text.slice(self.name)
    }

    /// The name without the quotes around it.
    pub fn unquoted_name(&self) -> Span {
        let mut name = self.text.over(self.name);
        match name.quoted() {
            Ok(Some(_)) if name.peek().is_none() => {
                Span::new(self.name.range().start + 1, self.name.range().end - 1)
            }
            _ => self.name,
        }
    }

    /// The command that this line is more likely to be, or to be a typo for. Commands are mostly
    /// written in lower case and names are not, which tells `sya Note:` from `Music Teacher:`.
    pub fn command(&self) -> Option<&'static str> {
        let (first, others) = self.name().split_once(char::is_whitespace)?;
        let is_lower = |word: &str| word.starts_with(char::is_lowercase);
        if let Some(command) = command_names().find(|name| name.eq_ignore_ascii_case(first)) {
            // A label or a file may have a wide colon in its name.
            let is_name = !is_lower(first)
                && others.trim_start().starts_with(char::is_uppercase)
                && !self.has_wide_colon;
            return (!is_name).then_some(command);
        }
        let lower_words = others.split_whitespace().filter(|word| is_lower(word));
        if is_lower(first) || lower_words.count() > 1 {
            closest_name(first, command_names())
        } else {
            None
        }
    }

    /// Not if the colon belongs to an address, a time or a line id, or heads a block as in Python.
    fn is_plausible(&self) -> bool {
        let written = self.name();
        let text = self.text.rest();
        let is_silent = text.trim().is_empty();
        if written.is_empty() || text.starts_with("//") || written.ends_with("#line") {
            return false;
        }
        let mut simple = self.text.over(self.name);
        if name(&mut simple, "a name").is_ok() && simple.peek().is_none() {
            return !(is_silent && KEYWORDS.contains(&written));
        }
        let is_digit = |c: char| c.is_ascii_digit();
        !(is_silent || (written.ends_with(is_digit) && text.starts_with(is_digit)))
    }
}

/// The first colon outside quotes, values and markup, unless what no name has comes before it.
fn first_colon(line: &str) -> Option<(usize, char)> {
    let mut is_quoted = false;
    let mut depth = 0_usize;
    for (offset, c) in line.char_indices() {
        match c {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            ':' | WIDE_COLON => return Some((offset, c)),
            ';' | '=' | '<' | '>' | '\\' => return None,
            _ => {}
        }
    }
    None
}
