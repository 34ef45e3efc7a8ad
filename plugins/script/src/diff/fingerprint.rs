//! The hashes that statements are compared by.

use serde::{Deserialize, Serialize};

use crate::source::hash_words;

/// A hash of 44 bits. Files store these, so the way that they are made can never change.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[serde(transparent)]
pub(crate) struct Fingerprint(pub u64);

impl Fingerprint {
    /// The fingerprint of no words at all.
    pub const EMPTY: Self = Self(0);

    pub fn of(words: &str) -> Self {
        if words.trim().is_empty() {
            Self::EMPTY
        } else {
            Self::of_hash(hash_words(0, words))
        }
    }

    pub fn of_hash(hash: u64) -> Self {
        Self(hash >> 20)
    }

    /// The fingerprint of this followed by `next`.
    pub fn then(self, next: Self) -> Self {
        let mix = |hash: u64| (hash ^ (hash >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self::of_hash(mix(mix(!self.0) ^ next.0))
    }
}
