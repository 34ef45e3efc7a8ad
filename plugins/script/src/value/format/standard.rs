//! The formats that are one letter and perhaps a count, such as `F2`.

use super::digits::{Digits, Grouping};
use crate::value::Precision;

/// `None` if `letter` is not a format, or not one for this number.
pub(super) fn format(
    number: f64,
    precision: Precision,
    letter: char,
    count: Option<usize>,
) -> Option<String> {
    let sign = if number.is_sign_negative() { "-" } else { "" };
    let e = if letter.is_lowercase() { 'e' } else { 'E' };
    let decimals = count.unwrap_or(2);
    let fixed = |grouping| Digits::fixed(number, decimals).positional(decimals, grouping);
    let magnitude = match (letter.to_ascii_uppercase(), count) {
        ('C', _) if number.is_sign_negative() => {
            return Some(format!("(¤{})", fixed(Grouping::Thousands)));
        }
        ('C', _) => format!("¤{}", fixed(Grouping::Thousands)),
        ('F', _) => fixed(Grouping::None),
        ('N', _) => fixed(Grouping::Thousands),
        ('P', _) => {
            let percent = Digits::fixed(number, decimals + 2).shifted(2);
            percent.positional(decimals, Grouping::Thousands) + " %"
        }
        ('E', _) => {
            let decimals = count.unwrap_or(6);
            let digits = Digits::significant(number, decimals + 1);
            let exponent = digits.exponent();
            let mantissa = digits
                .shifted(-exponent)
                .positional(decimals, Grouping::None);
            format!("{mantissa}{e}{exponent:+04}")
        }
        ('G', Some(count @ 1..)) => general(Digits::significant(number, count), count, e),
        ('G' | 'R', _) => {
            let max_whole_len = match precision {
                Precision::Single => 9,
                Precision::Double => 17,
            };
            general(Digits::shortest(number, precision), max_whole_len, e)
        }
        _ => return integer(number.round_ties_even(), letter, count.unwrap_or(0)),
    };
    Some(format!("{sign}{magnitude}"))
}

/// Positional, unless that takes more than `max_whole_len` digits or begins with many zeros.
fn general(digits: Digits, max_whole_len: usize, e: char) -> String {
    let exponent = digits.exponent();
    if (-4..max_whole_len as isize).contains(&exponent) {
        return digits.positional(digits.decimals(), Grouping::None);
    }
    let digits = digits.shifted(-exponent);
    let mantissa = digits.positional(digits.decimals(), Grouping::None);
    format!("{mantissa}{e}{exponent:+03}")
}

/// .NET has these formats only for its integer types. Scripts have none, so any number will do.
fn integer(number: f64, letter: char, min_len: usize) -> Option<String> {
    let bits = || {
        let whole = i64::try_from(number as i128).ok()?;
        Some(i32::try_from(whole).map_or(whole as u64, |small| u64::from(small as u32)))
    };
    let (sign, digits) = match letter {
        'D' | 'd' if number < 0.0 => ("-", format!("{:.0}", number.abs())),
        'D' | 'd' => ("", format!("{:.0}", number.abs())),
        'B' | 'b' => ("", format!("{:b}", bits()?)),
        'X' => ("", format!("{:X}", bits()?)),
        'x' => ("", format!("{:x}", bits()?)),
        _ => return None,
    };
    let zeros = "0".repeat(min_len.saturating_sub(digits.len()));
    Some(format!("{sign}{zeros}{digits}"))
}
