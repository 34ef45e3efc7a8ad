//! The table as CSV that a spreadsheet leaves intact.

use bevy::platform::collections::HashMap;
use csv::{ReaderBuilder, StringRecord, Trim, Writer};

use super::{Row, StringTable, StringTableError};
use crate::compile::decode;

const COLUMNS: [&str; 8] = [
    "language",
    "id",
    "text",
    "file",
    "node",
    "lineNumber",
    "lock",
    "comment",
];

/// The first three of [`COLUMNS`] have to be there.
const REQUIRED: usize = 3;

impl StringTable {
    /// Reads a table. Columns may be in any order, and those that it does not know are kept.
    pub fn from_csv(contents: &[u8]) -> Result<Self, StringTableError> {
        if contents.len() > Self::MAX_BYTES {
            let limit = Self::MAX_BYTES >> 20;
            return Err(StringTableError(format!(
                "a string table can be {limit} MiB at most"
            )));
        }
        decode(contents)
            .and_then(|text| read(text.trim_start()))
            .map_err(StringTableError)
    }

    /// The table as UTF-8 with a byte-order mark. A cell that a spreadsheet would take for a
    /// formula, number or date has an apostrophe before it, which reading takes away.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = Writer::from_writer("\u{feff}".as_bytes().to_vec());
        let mut write =
            |cells: Vec<String>| writer.write_record(cells).expect("rows are equally long");
        let others = self.0.other_columns.iter().map(String::as_str);
        write(COLUMNS.into_iter().chain(others).map(guard).collect());
        for row in &self.0.rows {
            let cells = [
                &self.0.language,
                &row.id,
                &row.text,
                &row.file,
                &row.node,
                &row.line,
                &row.lock,
                &row.comment,
            ];
            let mut cells: Vec<_> = cells
                .into_iter()
                .chain(&row.others)
                .map(|cell| guard(cell))
                .collect();
            if row.line.parse::<u32>().is_ok() {
                cells[5].clone_from(&row.line);
            }
            cells.resize(COLUMNS.len() + self.0.other_columns.len(), String::new());
            write(cells);
        }
        writer.into_inner().expect("a vector takes any bytes")
    }
}

fn read(text: &str) -> Result<StringTable, String> {
    // Where the comma is the decimal mark, spreadsheets write semicolons.
    let delimiter = text
        .bytes()
        .find(|byte| b",;\t".contains(byte))
        .unwrap_or(b',');
    let mut reader = (ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .trim(Trim::Headers))
    .from_reader(text.as_bytes());
    let header = reader.headers().map_err(|error| error.to_string())?.clone();
    let position = |column: &str| {
        (header.iter()).position(|name| name.replace('_', "").eq_ignore_ascii_case(column))
    };
    let known = COLUMNS.map(position);
    if let Some(missing) = known[..REQUIRED].iter().position(Option::is_none) {
        return Err(format!(
            "the first row names no `{}` column",
            COLUMNS[missing]
        ));
    }
    let others: Vec<_> = (0..header.len())
        .filter(|&index| !known.contains(&Some(index)))
        .collect();

    let (mut language, mut rows, mut lines) =
        (String::new(), Vec::new(), HashMap::<String, u64>::default());
    for record in reader.records() {
        let record = record.map_err(|error| error.to_string())?;
        let number = record.position().map_or(0, csv::Position::line);
        let fault = |cause: String| Err(format!("line {number}: {cause}"));
        if record
            .iter()
            .skip(header.len())
            .any(|cell| !cell.trim().is_empty())
        {
            return fault(
                "there are more cells than columns; put a text with commas in quotes".into(),
            );
        }
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        let [tag, id, text, file, node, line, lock, comment] =
            known.map(|index| cell(&record, index));
        let [tag, id, lock] = [tag, id, lock].map(|word| word.trim().to_owned());
        if id.is_empty() {
            return fault("the row has no id".into());
        }
        if let Some(first) = lines.insert(id.clone(), number) {
            return fault(format!("the id `{id}` is on line {first} too"));
        }
        if language.is_empty() {
            language = tag;
        } else if !tag.is_empty() && !tag.eq_ignore_ascii_case(&language) {
            return fault(format!(
                "the language is `{tag}` here, but `{language}` above"
            ));
        }
        let others = others
            .iter()
            .map(|&index| cell(&record, Some(index)))
            .collect();
        rows.push(Row {
            id,
            text,
            file,
            node,
            line,
            lock,
            comment,
            others,
        });
    }
    if (text.bytes().filter(|&byte| byte == b'"').count()) % 2 == 1 {
        return Err(
            "a quote is never closed; write a quote inside a cell twice, and the cell in quotes"
                .into(),
        );
    }
    let other_columns = others
        .iter()
        .map(|&index| cell(&header, Some(index)))
        .collect();
    Ok(StringTable::of(language, other_columns, rows))
}

fn cell(record: &StringRecord, index: Option<usize>) -> String {
    let cell = index
        .and_then(|index| record.get(index))
        .unwrap_or_default()
        .trim();
    cell.strip_prefix('\'')
        .filter(|rest| needs_guard(rest))
        .unwrap_or(cell)
        .to_owned()
}

fn guard(cell: &str) -> String {
    if needs_guard(cell) {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}

/// Whether a spreadsheet, or our own reading, might make something else of this text.
fn needs_guard(cell: &str) -> bool {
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
