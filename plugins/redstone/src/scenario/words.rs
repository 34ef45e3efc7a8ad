//! The words of a line: splitting them, and reading positions and numbers.

use std::borrow::Cow;

use crate::BlockPos;

/// In characters.
const MAX_QUOTED: usize = 60;

/// A `#` starts a comment, unless it is between quotes.
pub(super) fn without_comment(line: &str) -> &str {
    let mut start = 0;
    while let Some(index) = line[start..].find(['#', '"']).map(|it| start + it) {
        if line[index..].starts_with('#') {
            return &line[..index];
        }
        start = index + 1 + line[index + 1..].find('"').map_or(0, |closing| closing + 1);
    }
    line
}

/// The position that `text` begins with, which may have spaces beside its commas, and the rest.
pub(super) fn split_position(text: &str) -> (&str, &str) {
    let mut rest = text;
    loop {
        let word;
        (word, rest) = first_word(rest);
        if !word.ends_with(',') && !rest.starts_with(',') {
            return (&text[..text.len() - rest.len()], rest);
        }
    }
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

/// The text between the quotes that `text` begins with, in which `""` stands for one, and the rest.
pub(super) fn split_quoted(text: &str) -> Option<(String, &str)> {
    let (mut inner, mut rest) = (String::new(), text.strip_prefix('"')?);
    loop {
        let part;
        (part, rest) = rest.split_once('"')?;
        inner.push_str(part);
        match rest.strip_prefix('"') {
            Some(more) => rest = more,
            None => return Some((inner, rest)),
        }
        inner.push('"');
    }
}

/// Any text as one word: in quotes, unless it is plain.
pub(super) fn as_word(text: &str) -> Cow<'_, str> {
    let is_plain = |it: char| it.is_alphanumeric() || "_-.".contains(it);
    if text.chars().all(is_plain) {
        return text.into();
    }
    format!("\"{}\"", text.replace('"', "\"\"")).into()
}

/// Removes the spaces that people leave inside positions and block states.
pub(super) fn remove_inner_spaces(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        let is_inner = joined.ends_with([',', '[', '=']) || word.starts_with([',', '[', ']', '=']);
        if !is_inner && !joined.is_empty() {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined
}

pub(super) fn parse_position(word: &str) -> Result<BlockPos, String> {
    let coordinates: Vec<_> = word.splitn(4, ',').map(str::parse).collect();
    match coordinates[..] {
        [Ok(x), Ok(y), Ok(z)] => Ok(BlockPos::new(x, y, z)),
        _ => Err(format!(
            "{} is not a position such as `3,1,-2`",
            quoted(word)
        )),
    }
}

pub(super) fn parse_number(word: &str) -> Result<u64, String> {
    let lower_case = word.to_ascii_lowercase();
    let number = match lower_case.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16),
        Some(("0b", digits)) => u64::from_str_radix(digits, 2),
        _ => word.parse(),
    };
    number.map_err(|_| format!("{} is not a whole number from 0 to 2^64 - 1", quoted(word)))
}

/// A word of the file, made short and printable for a message.
pub(super) fn quoted(word: &str) -> String {
    let start: String = word.chars().take(MAX_QUOTED).collect();
    format!("`{}`", start.escape_debug())
}
