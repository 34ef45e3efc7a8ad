//! Numbers in messages.

use std::fmt;

/// Shows as `1 block` or `1,204 blocks`.
pub(super) struct Count(u128, &'static str);

impl Count {
    pub fn of(count: impl TryInto<u128>, noun: &'static str) -> Self {
        Self(count.try_into().unwrap_or_default(), noun)
    }

    pub fn blocks(count: impl TryInto<u128>) -> Self {
        Self::of(count, "block")
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(count, noun) = *self;
        let mut digits = count.to_string();
        for gap in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert(gap, ',');
        }
        write!(f, "{digits} {noun}{}", if count == 1 { "" } else { "s" })
    }
}
