//! Hashes of source text, and the names that are made of them.

use bevy::platform::collections::HashMap;

/// FNV-1a of the words of `text`, whatever the blanks between them.
///
/// Saves and string tables store the results, so this can never change.
pub(crate) fn hash_words(seed: u64, text: &str) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    text.split_whitespace()
        .fold(0xcbf2_9ce4_8422_2325 ^ seed, |hash, word| {
            step(word.bytes().fold(hash, step), b' ')
        })
}

/// Names things that the writer has not named, in a way that edits to other words leave alone.
#[derive(Default)]
pub(crate) struct GeneratedNames {
    /// How often each hash has been used.
    counts: HashMap<u64, u32>,
}

impl GeneratedNames {
    /// A hash of `words` within `scope`, with a number after it if it has been used before.
    pub fn generate(&mut self, scope: &str, words: &str) -> String {
        let hash = hash_words(hash_words(0, scope), words);
        let count = self.counts.entry(hash).or_default();
        *count += 1;
        match *count {
            1 => format!("{hash:016x}"),
            nth => format!("{hash:016x}-{nth}"),
        }
    }
}

/// Whether `name` looks like one of the [`GeneratedNames`].
pub(crate) fn is_generated_name(name: &str) -> bool {
    let hash = name.split('-').next().unwrap_or_default();
    hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
}
