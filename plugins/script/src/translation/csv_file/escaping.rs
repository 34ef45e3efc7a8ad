//! Keeping a spreadsheet from taking a text for a formula, a number or a date.

/// Puts an apostrophe before a cell that needs it.
pub(super) fn escape(cell: &str) -> String {
    if needs_escape(cell) {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}

/// Other tools read line numbers and locks, and we know them again after a spreadsheet has.
pub(super) fn escape_unless_hex(cell: &str) -> String {
    if cell.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        cell.to_owned()
    } else {
        escape(cell)
    }
}

/// Whether a spreadsheet, or our own reading, might make something else of this text.
pub(super) fn needs_escape(cell: &str) -> bool {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let cell = cell.trim_start_matches('\'').to_lowercase();
    let is_part_of_number = |word: &str| {
        matches!(word, "" | "e" | "t" | "a" | "p" | "am" | "pm")
            || (word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word)))
    };
    cell.starts_with(|c: char| c.is_whitespace() || "=+-@#＝＋－＠".contains(c))
        || matches!(cell.as_str(), "true" | "false")
        || (cell.contains(|c: char| c.is_ascii_digit())
            && !cell.contains('{')
            && cell
                .split(|c: char| !c.is_alphabetic())
                .all(is_part_of_number))
}
