//! A number's decimal digits, and where its point falls among them.

use std::ops::RangeInclusive;

use crate::value::Precision;

/// No `f64` has more digits than this after its point, or in all.
const MAX_DIGITS: usize = 1074;

/// The magnitude of a finite number.
///
/// A digit's *place* is its power of ten: 0 for the units, -1 for the tenths.
#[derive(Debug, Clone)]
pub(super) struct Digits {
    /// With no zero at either end, and so empty for zero.
    digits: Vec<u8>,
    /// The place of the first digit.
    exponent: isize,
}

impl Digits {
    /// The fewest digits that tell `number` from all others of its precision.
    pub fn shortest(number: f64, precision: Precision) -> Self {
        let number = number.abs();
        let shortest = Self::parse(&match precision {
            Precision::Single => format!("{:e}", number as f32),
            Precision::Double => format!("{number:e}"),
        });
        // Of two that are equally near, Rust has taken the greater. .NET takes the even one.
        let nearest = format!("{number:.*e}", shortest.digits.len().saturating_sub(1));
        if nearest
            .parse()
            .is_ok_and(|read| precision.round(read) == number)
        {
            Self::parse(&nearest)
        } else {
            shortest
        }
    }

    /// Rounded to `count` digits, which is at least 1. Halves go to even.
    pub fn significant(number: f64, count: usize) -> Self {
        Self::parse(&format!("{:.*e}", count.min(MAX_DIGITS) - 1, number.abs()))
    }

    /// Rounded to `decimals` digits after the point. Halves go to even.
    pub fn fixed(number: f64, decimals: usize) -> Self {
        Self::parse(&format!("{:.*}", decimals.min(MAX_DIGITS), number.abs()))
    }

    fn parse(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let exponent: isize = exponent.parse().expect("Rust writes a whole exponent");
        let whole_len = mantissa.find('.').unwrap_or(mantissa.len());
        let all = mantissa.replace('.', "");
        let zeros = all.len() - all.trim_start_matches('0').len();
        Self {
            digits: all.trim_matches('0').into(),
            exponent: exponent + whole_len as isize - zeros as isize - 1,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The place of the first digit, or 0 for zero.
    pub fn exponent(&self) -> isize {
        if self.is_zero() { 0 } else { self.exponent }
    }

    /// How many digits stand before the point. Zero has none.
    pub fn whole_len(&self) -> usize {
        if self.is_zero() {
            return 0;
        }
        usize::try_from(self.exponent + 1).unwrap_or(0)
    }

    /// How many digits stand after the point.
    pub fn decimals(&self) -> usize {
        usize::try_from(self.digits.len() as isize - self.exponent() - 1).unwrap_or(0)
    }

    /// Multiplies by ten to this power.
    pub fn shifted(mut self, power: isize) -> Self {
        self.exponent += power;
        self
    }

    /// Rounds to `decimals` digits after the point. Halves go away from zero.
    pub fn rounded(mut self, decimals: usize) -> Self {
        let Ok(kept) = usize::try_from(self.exponent + 1 + decimals as isize) else {
            self.digits.clear();
            return self;
        };
        let rounds_up = self.digits.get(kept).is_some_and(|&digit| digit >= b'5');
        self.digits.truncate(kept);
        let vanishing = if rounds_up { b'9' } else { b'0' };
        while self.digits.pop_if(|digit| *digit == vanishing).is_some() {}
        if rounds_up {
            if let Some(last) = self.digits.last_mut() {
                *last += 1;
            } else {
                self.digits.push(b'1');
                self.exponent += 1;
            }
        }
        self
    }

    /// Adds the digits at `places` to `text`, highest first.
    pub fn write(&self, text: &mut String, places: RangeInclusive<isize>, grouping: Grouping) {
        for place in places.rev() {
            let index = usize::try_from(self.exponent - place).ok();
            let digit = index.and_then(|index| self.digits.get(index));
            text.push(digit.map_or('0', |&digit| digit.into()));
            if grouping == Grouping::Thousands && place > 0 && place % 3 == 0 {
                text.push(',');
            }
        }
    }

    /// With at least one digit before the point, and just `decimals` after it.
    pub fn positional(&self, decimals: usize, grouping: Grouping) -> String {
        let mut text = String::new();
        self.write(&mut text, 0..=self.exponent().max(0), grouping);
        if decimals > 0 {
            text.push('.');
            self.write(&mut text, -(decimals as isize)..=-1, grouping);
        }
        text
    }
}

/// Whether commas divide the digits before the point.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Grouping {
    #[default]
    None,
    Thousands,
}
