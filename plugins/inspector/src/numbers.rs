//! Numbers as panels show them.

/// A count with its thousands set apart.
pub(crate) fn with_commas(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), count % 1000),
    }
}
