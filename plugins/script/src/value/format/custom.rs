//! The formats that are a picture of the number, such as `#,##0.0 kg` or `+0;-0;none`.

use std::{fmt::Write, mem};

use super::digits::{Digits, Grouping};
use crate::value::Precision;

/// The most digits that an exponent is padded to.
const MAX_EXPONENT_LEN: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    /// `0`.
    Digit,
    /// `#`.
    OptionalDigit,
    Point,
    Comma,
    /// `%` or `‰`, and the power of ten that it multiplies by.
    Scale(&'a str, isize),
    /// Such as `E+00`.
    Exponent(&'a str),
    Literal(&'a str),
    /// `;`, between the pictures for positive numbers, negative ones and zero.
    Separator,
}

pub(super) fn format(number: f64, precision: Precision, pattern: &str) -> String {
    const NEGATIVE: usize = 1;
    const ZERO: usize = 2;
    let tokens = tokenize(pattern);
    let sections: Vec<_> = tokens
        .splitn(4, |&token| token == Token::Separator)
        .collect();
    // The first section stands in for any that is missing.
    let section = |index: usize| match sections.get(index) {
        Some(tokens) if !tokens.is_empty() => index,
        _ => 0,
    };
    let significant_digits = match precision {
        Precision::Single => 7,
        Precision::Double => 15,
    };
    let digits = Digits::significant(number, significant_digits);

    let mut index = if number < 0.0 { section(NEGATIVE) } else { 0 };
    let (digits, exponent) = FormatSection::new(sections[index]).fit(digits);
    if digits.is_zero() {
        index = section(ZERO);
    }
    let text = FormatSection::new(sections[index]).write(&digits, exponent);
    if number.is_sign_negative() && index == 0 && !text.is_empty() {
        format!("-{text}")
    } else {
        text
    }
}

fn tokenize(mut rest: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (symbol, mut after) = rest.split_at(first.len_utf8());
        tokens.push(match first {
            '0' => Token::Digit,
            '#' => Token::OptionalDigit,
            '.' => Token::Point,
            ',' => Token::Comma,
            ';' => Token::Separator,
            '%' => Token::Scale(symbol, 2),
            '‰' => Token::Scale(symbol, 3),
            '\'' | '"' => {
                let quoted;
                (quoted, after) = after.split_once(first).unwrap_or((after, ""));
                Token::Literal(quoted)
            }
            '\\' => {
                let escaped;
                (escaped, after) = after.split_at(after.ceil_char_boundary(1));
                Token::Literal(escaped)
            }
            'E' | 'e'
                if let zeros = after.strip_prefix(['+', '-']).unwrap_or(after)
                    && zeros.starts_with('0') =>
            {
                after = zeros.trim_start_matches('0');
                Token::Exponent(&rest[..rest.len() - after.len()])
            }
            _ => Token::Literal(symbol),
        });
        rest = after;
    }
    tokens
}

/// One section of a pattern, and what its tokens ask for together.
#[derive(Default)]
struct FormatSection<'a> {
    tokens: &'a [Token<'a>],
    /// The placeholders before the point, and how many of them are filled even by zeros.
    whole_len: usize,
    min_whole_len: usize,
    /// The same after the point.
    decimals: usize,
    min_decimals: usize,
    /// The power of ten that the number is multiplied by.
    scale: isize,
    grouping: Grouping,
    is_scientific: bool,
}

impl<'a> FormatSection<'a> {
    fn new(tokens: &'a [Token<'a>]) -> Self {
        let mut section = Self {
            tokens,
            ..Self::default()
        };
        let mut is_past_point = false;
        let mut commas = 0;
        for &token in tokens {
            match token {
                Token::Digit | Token::OptionalDigit if is_past_point => {
                    section.decimals += 1;
                    if token == Token::Digit {
                        section.min_decimals = section.decimals;
                    }
                }
                Token::Digit | Token::OptionalDigit => {
                    section.whole_len += 1;
                    if token == Token::Digit || section.min_whole_len > 0 {
                        section.min_whole_len += 1;
                    }
                    if mem::take(&mut commas) > 0 {
                        section.grouping = Grouping::Thousands;
                    }
                }
                Token::Point => is_past_point = true,
                Token::Comma if section.whole_len > 0 && !is_past_point => commas += 1,
                Token::Scale(_, power) => section.scale += power,
                Token::Exponent(_) => section.is_scientific = true,
                Token::Comma | Token::Literal(_) | Token::Separator => {}
            }
        }
        if section.is_scientific {
            section.min_whole_len = section.whole_len;
        }
        // Each comma after the last whole digit divides by a thousand.
        section.scale -= 3 * commas;
        section
    }

    /// Scales and rounds a number. Returns its digits, and the exponent to show beside them.
    fn fit(&self, digits: Digits) -> (Digits, isize) {
        let digits = digits.shifted(self.scale);
        if !self.is_scientific {
            return (digits.rounded(self.decimals), 0);
        }
        let excess = |digits: &Digits| digits.exponent() + 1 - self.whole_len as isize;
        let exponent = excess(&digits);
        let digits = digits.shifted(-exponent).rounded(self.decimals);
        if digits.is_zero() {
            return (digits, 0);
        }
        let carry = excess(&digits);
        (digits.shifted(-carry), exponent + carry)
    }

    fn write(&self, digits: &Digits, exponent: isize) -> String {
        let highest = digits.whole_len().max(self.min_whole_len) as isize - 1;
        let lowest = -(digits.decimals().max(self.min_decimals) as isize);
        // The next placeholder's place, and the next digit's. The first takes all that overflow.
        let mut place = self.whole_len as isize - 1;
        let mut next = highest;
        let mut exponent = Some(exponent);
        let mut needs_point = lowest < 0;
        let mut text = String::new();
        for &token in self.tokens {
            match token {
                Token::Digit | Token::OptionalDigit => {
                    digits.write(&mut text, place.max(lowest)..=next, self.grouping);
                    next = next.min(place - 1);
                    place -= 1;
                }
                Token::Point => {
                    digits.write(&mut text, 0..=next, self.grouping);
                    next = next.min(-1);
                    if mem::take(&mut needs_point) {
                        text.push('.');
                    }
                }
                Token::Exponent(pattern) if let Some(exponent) = exponent.take() => {
                    write_exponent(&mut text, pattern, exponent);
                }
                Token::Exponent(literal) | Token::Scale(literal, _) | Token::Literal(literal) => {
                    text += literal;
                }
                Token::Comma | Token::Separator => {}
            }
        }
        text
    }
}

fn write_exponent(text: &mut String, pattern: &str, exponent: isize) {
    let letter = &pattern[..1];
    let sign = match exponent {
        ..0 => "-",
        _ if pattern.contains('+') => "+",
        _ => "",
    };
    let len = pattern.matches('0').count().min(MAX_EXPONENT_LEN);
    write!(text, "{letter}{sign}{:0len$}", exponent.abs()).expect("a string takes any text");
}
