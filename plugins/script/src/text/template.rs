//! Templates: the text of a line, with `{0}`, `{1}`, … where its values go.

use std::{fmt::Write, iter};

use crate::value::ScriptValue;

/// The characters that a backslash takes the meaning from when a line is shown.
pub(super) const ESCAPABLE: [char; 7] = ['\\', '[', ']', ':', '{', '}', '"'];

/// How a template becomes a line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum TextStyle {
    /// Shown as it is.
    #[default]
    Verbatim,
    /// Has markup. Values are plain text.
    Narration,
    /// As narration, and what precedes the first colon is the speaker.
    Speech,
    /// As speech, but values may hold markup and the colon too.
    Yarn,
    /// A host command, which is never shown or translated.
    Command,
}

/// A piece of a template.
pub(crate) enum Piece<'a> {
    /// Escapes are left in it.
    Literal(&'a str),
    Value(usize),
}

/// Splits a template at its placeholders.
pub(crate) fn pieces(mut template: &str, style: TextStyle) -> impl Iterator<Item = Piece<'_>> {
    iter::from_fn(move || {
        if template.is_empty() {
            return None;
        }
        if let Some((index, rest)) = strip_placeholder(template) {
            template = rest;
            return Some(Piece::Value(index));
        }
        let (literal, rest) = template.split_at(literal_len(template, style));
        template = rest;
        Some(Piece::Literal(literal))
    })
}

/// The number of the `{0}` that `template` begins with, and what follows it.
fn strip_placeholder(template: &str) -> Option<(usize, &str)> {
    let rest = template.strip_prefix('{')?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let index = rest[..digits].parse().ok()?;
    Some((index, rest[digits..].strip_prefix('}')?))
}

/// The bytes up to the next `{` that is not the first character, and is not escaped.
fn literal_len(template: &str, style: TextStyle) -> usize {
    let bytes = template.as_bytes();
    let mut end = 0;
    while end < bytes.len() && (end == 0 || bytes[end] != b'{') {
        let is_escape = bytes[end] == b'\\' && style != TextStyle::Command;
        end += if is_escape { 2 } else { 1 };
    }
    end.min(bytes.len())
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
                        if ESCAPABLE.contains(&c) {
                            filled.push('\\');
                        }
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
