//! Values as text, the way that .NET writes them in its invariant culture, and so Yarn Spinner.
//!
//! Start at [`format_composite`]. A format such as `F2` is [`standard`] and one such as `#,##0.0` is
//! [`custom`]; both work on [`digits`].

mod custom;
mod digits;
mod standard;

use std::fmt;

use thiserror::Error;

use super::{MAX_TEXT_BYTES, Precision, ScriptValue};

/// Up to this, 32 bits hold every whole number.
const MAX_EXACT_SINGLE: f64 = (1 << f32::MANTISSA_DIGITS) as f64;

/// Why [`format_composite`] gives no text.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
pub(crate) enum FormatError {
    #[error("`format` does not understand `{0}`")]
    BadItem(String),
    #[error("`format` has only the value `{{0}}`, but is asked for `{0}`")]
    NoSuchValue(String),
    #[error("`format` found a `{0}` with no partner; write it twice for the brace itself")]
    LoneBrace(char),
    #[error("a string has grown past {} MiB", MAX_TEXT_BYTES >> 20)]
    TooLong,
}

/// Displays a value as a line shows it, in a language whose numbers have this precision.
pub(crate) struct DisplayValue<'a>(pub &'a ScriptValue, pub Precision);

impl DisplayValue<'_> {
    /// The text, unless it is just what the value displays as by itself.
    #[inline]
    pub fn special_text(&self) -> Option<String> {
        let Self(&ScriptValue::Number(number), Precision::Single) = *self else {
            return None;
        };
        let is_small_whole = number.abs() <= MAX_EXACT_SINGLE && f64::from(number as i32) == number;
        if is_small_whole {
            return None;
        }
        let text = format_number(number, Precision::Single, "G");
        Some(text.expect("`G` suits every number"))
    }
}

impl fmt::Display for DisplayValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.special_text() {
            Some(text) => f.write_str(&text),
            None => self.0.fmt(f),
        }
    }
}

/// Puts `value` in place of each `{0}`, `{0,WIDTH}` and `{0:FORMAT}`. `{{` and `}}` are braces.
pub(crate) fn format_composite(
    mut pattern: &str,
    value: &ScriptValue,
    precision: Precision,
) -> Result<String, FormatError> {
    let mut text = String::new();
    while !pattern.is_empty() {
        let used = match pattern.as_bytes() {
            [b'{', b'{', ..] | [b'}', b'}', ..] => {
                text += &pattern[..1];
                2
            }
            [b'{', ..] => {
                let end = pattern.find('}').ok_or(FormatError::LoneBrace('{'))?;
                text += &format_item(&pattern[..=end], value, precision)?;
                end + 1
            }
            [b'}', ..] => return Err(FormatError::LoneBrace('}')),
            _ => {
                let end = pattern.find(['{', '}']).unwrap_or(pattern.len());
                text += &pattern[..end];
                end
            }
        };
        if text.len() > MAX_TEXT_BYTES {
            return Err(FormatError::TooLong);
        }
        pattern = &pattern[used..];
    }
    Ok(text)
}

/// `item` has its braces.
fn format_item(
    item: &str,
    value: &ScriptValue,
    precision: Precision,
) -> Result<String, FormatError> {
    let bad_item = || FormatError::BadItem(item.to_owned());
    let inside = &item[1..item.len() - 1];
    let (head, format) = inside.split_once(':').unwrap_or((inside, ""));
    let (index, width) = head.split_once(',').unwrap_or((head, "0"));
    let index: usize = index.trim_end().parse().map_err(|_| bad_item())?;
    let width: isize = width.trim().parse().map_err(|_| bad_item())?;
    if format.contains('{') {
        return Err(bad_item());
    }
    if index != 0 {
        return Err(FormatError::NoSuchValue(item.to_owned()));
    }
    if width.unsigned_abs() > MAX_TEXT_BYTES {
        return Err(FormatError::TooLong);
    }
    let text = match *value {
        ScriptValue::Number(number) if !format.is_empty() => {
            format_number(number, precision, format)?
        }
        _ => DisplayValue(value, precision).to_string(),
    };
    let padding = " ".repeat(width.unsigned_abs().saturating_sub(text.chars().count()));
    Ok(if width < 0 {
        text + &padding
    } else {
        padding + &text
    })
}

fn format_number(number: f64, precision: Precision, format: &str) -> Result<String, FormatError> {
    let number = precision.round(number);
    if !number.is_finite() {
        return Ok(ScriptValue::Number(number).to_string());
    }
    match format.as_bytes() {
        [letter, count @ ..]
            if letter.is_ascii_alphabetic() && count.iter().all(u8::is_ascii_digit) =>
        {
            let count = match format[1..].parse() {
                _ if count.is_empty() => None,
                Ok(count @ ..=MAX_TEXT_BYTES) => Some(count),
                _ => return Err(FormatError::TooLong),
            };
            standard::format(number, precision, char::from(*letter), count)
                .ok_or_else(|| FormatError::BadItem(format!("{{0:{format}}}")))
        }
        _ => Ok(custom::format(number, precision, format)),
    }
}
