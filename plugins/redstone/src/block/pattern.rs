//! Matching the names of blocks and items against patterns such as `*_wool`.

/// Whether `name` matches a pattern, which may begin or end with `*`.
pub(crate) fn matches(name: &str, pattern: &str) -> bool {
    let core = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(core),
        (true, false) => name.ends_with(core),
        (false, true) => name.starts_with(core),
        (false, false) => name == core,
    }
}

/// Whether `name` [matches](matches()) any of `patterns`, which are separated by spaces.
pub(crate) fn matches_any(name: &str, patterns: &str) -> bool {
    patterns
        .split_ascii_whitespace()
        .any(|pattern| matches(name, pattern))
}

/// The value of the first row whose patterns match `name`.
pub(crate) fn look_up<T: Copy>(name: &str, table: &[(&str, T)]) -> Option<T> {
    let row = table
        .iter()
        .find(|(patterns, _)| matches_any(name, patterns));
    row.map(|&(_, value)| value)
}
