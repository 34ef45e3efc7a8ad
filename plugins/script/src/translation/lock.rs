//! Locks: the hash that a row keeps of the source text that it was translated from.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

const LOCK_LEN: usize = 8;

/// The lock of a template, as Yarn Spinner has it.
pub(super) fn lock(template: &str) -> String {
    hash(&yarn_text(template))
}

/// Whether `cell` is the lock of `template`, or what a spreadsheet has made of it.
pub(super) fn is_lock_of(cell: &str, template: &str) -> bool {
    let text = yarn_text(template);
    // Version 0.1 hashed the escapes too.
    is_same_lock(cell, &hash(&text)) || (text != template && is_same_lock(cell, &hash(template)))
}

/// A template as Yarn Spinner's tables hold it: of its escapes, only those of markup are left.
pub(super) fn yarn_text(template: &str) -> Cow<'_, str> {
    if !template.contains('\\') {
        return template.into();
    }
    let mut text = String::with_capacity(template.len());
    let mut chars = template.chars().peekable();
    while let Some(c) = chars.next() {
        let escaped = chars.next_if(|next| c == '\\' && matches!(next, '\\' | '{' | '}'));
        text.push(escaped.unwrap_or(c));
    }
    text.into()
}

/// The start of the text's SHA-256.
fn hash(text: &str) -> String {
    Sha256::digest(text)[..LOCK_LEN / 2]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// One lock in 25 looks like a number to a spreadsheet, which saves `00123456` as `123456` and
/// `12345e67` as `1.23E+71`.
fn is_same_lock(cell: &str, lock: &str) -> bool {
    if cell.eq_ignore_ascii_case(lock) {
        return true;
    }
    let is_intact = cell.len() == LOCK_LEN && cell.bytes().all(|byte| byte.is_ascii_hexdigit());
    let Some(lock) = WrittenNumber::read(lock) else {
        return false;
    };
    match WrittenNumber::read(cell) {
        // `123456e2` comes back as eight digits, but nothing comes back with a bare `e`.
        Some(cell) if is_intact && cell.exponent.is_some() => false,
        Some(cell) => cell.is_rounding_of(&lock) || cell.is_nearest_float_to(&lock),
        None => {
            let overflows = ["inf", "infinity", "#num!"];
            lock.value().is_infinite() && overflows.contains(&&*cell.to_ascii_lowercase())
        }
    }
}

/// A number as it is written. The exponent is apart, for a lock's can be far beyond an `f64`.
struct WrittenNumber {
    significand: f64,
    decimals: i32,
    exponent: Option<i32>,
}

impl WrittenNumber {
    fn read(text: &str) -> Option<Self> {
        let (digits, exponent) = match text.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, Some(exponent.parse().ok()?)),
            None => (text, None),
        };
        let groups: Vec<_> = digits
            .split(['.', ',', ' ', '\u{a0}', '\u{202f}'])
            .collect();
        // Three digits after a mark are thousands, unless there is an exponent.
        let (whole, fraction) = match &groups[..] {
            [whole @ .., last] if !whole.is_empty() && (exponent.is_some() || last.len() != 3) => {
                (whole.concat(), *last)
            }
            whole => (whole.concat(), ""),
        };
        Some(Self {
            significand: format!("{whole}.{fraction}").parse().ok()?,
            decimals: fraction.len().try_into().ok()?,
            exponent,
        })
    }

    fn value(&self) -> f64 {
        self.scaled_down_by(0)
    }

    /// The number divided by ten to the power of `exponent`.
    fn scaled_down_by(&self, exponent: i32) -> f64 {
        if self.significand == 0.0 {
            return 0.0;
        }
        self.significand * power_of_ten(self.exponent.unwrap_or(0).saturating_sub(exponent))
    }

    /// Whether `exact` would be written so, to as many decimals.
    fn is_rounding_of(&self, exact: &Self) -> bool {
        let error = exact.scaled_down_by(self.exponent.unwrap_or(0)) - self.significand;
        error.abs() <= 0.501 * power_of_ten(-self.decimals)
    }

    /// For a program that prints all the digits of an `f64`, or the largest that there is.
    fn is_nearest_float_to(&self, exact: &Self) -> bool {
        let value = self.value().min(f64::MAX);
        let exact = exact.value().min(f64::MAX);
        let tolerance = if exact == f64::MAX { 0.01 } else { 1e-14 };
        (value - exact).abs() <= exact * tolerance
    }
}

/// Parsing gives the nearest number on every platform, which `powi` does not promise.
fn power_of_ten(exponent: i32) -> f64 {
    let power = format!("1e{exponent}").parse();
    power.expect("any exponent should give a number, if only zero or infinity")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_is_known_again_as_a_number() {
        for (lock, cells) in [
            (
                "00123456",
                &["123456", "123456.0", "123,456", "123 456"][..],
            ),
            ("20015386", &["20015386.00", "20.015.386", "2.0015386E7"]),
            (
                "12345e67",
                &["1.2345E+71", "1.23E+71", "1,23E+71", "1.235E+071"],
            ),
            ("123456e2", &["12345600", "1.23E+07"]),
            ("0e123456", &["0", "0.00E+00"]),
            ("1234e567", &["1.234E+570", "1.80E+308", "inf", "#NUM!"]),
        ] {
            for cell in cells {
                assert!(is_same_lock(cell, lock), "{cell} is {lock}");
            }
        }
    }

    #[test]
    fn another_number_is_another_lock() {
        for (lock, cell) in [
            ("00123456", "123457"),
            ("12345e67", "1.24E+71"),
            ("12345e67", "1.23E+72"),
            ("1234e567", "1235e567"),
            ("1234e567", "0"),
            ("20015386", "inf"),
            ("efbb109e", "0"),
            ("efbb109e", ""),
        ] {
            assert!(!is_same_lock(cell, lock), "{cell} is not {lock}");
        }
    }
}
