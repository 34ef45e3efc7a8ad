//! Numbers as people read and type them.

use std::{fmt, num::IntErrorKind};

use thiserror::Error;

/// The base in which a [`Signal`](crate::Signal)'s value is shown.
///
/// ```
/// # use bevy_tickwork_redstone::Radix;
/// assert_eq!(Radix::Binary.format(9, 6), "0b001001");
/// assert_eq!(Radix::Hex.parse("FF"), Ok(255));
/// assert_eq!(Radix::Decimal.parse("0b1111_0000"), Ok(240));
/// ```
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Radix {
    /// Base 2, after `0b`.
    Binary,
    /// Base 10.
    #[default]
    Decimal,
    /// Base 16, after `0x`.
    Hex,
}

/// Why some text is not a number.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[error("{0}")]
pub struct ParseNumberError(String);

impl Radix {
    /// All three, from the lowest base.
    pub const ALL: [Self; 3] = [Self::Binary, Self::Decimal, Self::Hex];

    /// The value of a signal that is `width` bits wide. Binary and hex have their prefix, and a
    /// digit for every bit.
    pub fn format(self, value: u64, width: usize) -> String {
        match self {
            Self::Binary => format!("0b{value:0width$b}"),
            Self::Decimal => value.to_string(),
            Self::Hex => format!("0x{value:0digits$X}", digits = width.div_ceil(4)),
        }
    }

    /// Reads a number in this radix, or in the one that its prefix names. It may have a sign, and
    /// blanks or `_` between its digits.
    pub fn parse(self, text: &str) -> Result<i128, ParseNumberError> {
        let kept = text.chars().filter(|&it| !it.is_whitespace() && it != '_');
        let number = kept.collect::<String>().to_ascii_lowercase();
        let (sign, number) = match number.strip_prefix(['-', '−']) {
            Some(rest) => (-1, rest),
            None => (1, number.as_str()),
        };
        let (radix, digits) = match number.split_at_checked(2) {
            Some(("0x", digits)) => (Self::Hex, digits),
            // In hex, `0b` and `0bad` are numbers as they stand.
            Some(("0b", digits)) if self != Self::Hex || is_binary(digits) => {
                (Self::Binary, digits)
            }
            _ => (self, number),
        };
        let text = text.trim();
        match u64::from_str_radix(digits, radix.base()) {
            Ok(size) => Ok(sign * i128::from(size)),
            Err(error) => Err(ParseNumberError(match error.kind() {
                _ if text.is_empty() => "the number is missing".to_owned(),
                IntErrorKind::PosOverflow => format!("`{text}` has more than 64 bits"),
                _ => format!("`{text}` is not a {radix} number"),
            })),
        }
    }

    pub(crate) const fn base(self) -> u32 {
        match self {
            Self::Binary => 2,
            Self::Decimal => 10,
            Self::Hex => 16,
        }
    }
}

fn is_binary(digits: &str) -> bool {
    !digits.is_empty() && digits.chars().all(|it| it.is_digit(2))
}

/// `binary`, `decimal` or `hex`.
impl fmt::Display for Radix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Binary => "binary",
            Self::Decimal => "decimal",
            Self::Hex => "hex",
        })
    }
}
