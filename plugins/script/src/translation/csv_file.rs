//! The table as CSV that a spreadsheet leaves intact.
//!
//! Start at [`StringTable::from_csv`]. [`escaping`] protects the cells that a spreadsheet would change.

mod escaping;

use std::io::{self, Read};

use bevy::platform::collections::HashMap;
use bevy_tickwork_core::decode_text;
use csv::{Reader, ReaderBuilder, StringRecord, WriterBuilder};

use self::escaping::{escape, escape_unless_hex, needs_escape};
use super::{Row, StringTable, StringTableError};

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

/// Where the comma is the decimal mark, spreadsheets write semicolons.
const DELIMITERS: [u8; 4] = *b",;\t|";

/// How far down the names of the columns are looked for.
const MAX_TITLE_ROWS: usize = 100;

// A cell takes far more memory than the comma that makes it, so the file's size is no bound.
const MAX_ROW_BYTES: u64 = 16 << 20;
const MAX_CELLS: usize = 20_000_000;

/// Strict readers want rows of one length, but padding has to stay in proportion to the table.
const MAX_PADDED_WIDTH: usize = 256;

/// What people have added around our columns. It is written back as it was.
#[derive(Debug, Clone, Default)]
pub(super) struct ExtraCells {
    /// The rows above the names of the columns.
    title_rows: Vec<Vec<String>>,
    other_columns: Vec<String>,
}

impl StringTable {
    /// Reads a table that has at least the columns `id` and `text`, in any order. Columns that it
    /// does not know are kept, and so are rows above their names.
    pub fn from_csv(contents: &[u8]) -> Result<Self, StringTableError> {
        if contents.len() > Self::MAX_BYTES {
            let limit = Self::MAX_BYTES >> 20;
            return Err(StringTableError(format!(
                "a string table can be {limit} MiB at most"
            )));
        }
        let text = decode_text(contents).map_err(|error| StringTableError(error.to_string()))?;
        read(&text).map_err(StringTableError)
    }

    /// The table as UTF-8 with a byte-order mark. A text that a spreadsheet would take for a
    /// formula, number or date has an apostrophe before it, which reading takes away.
    pub fn to_csv(&self) -> Vec<u8> {
        let extra_cells = &self.0.extra_cells;
        let width = MAX_PADDED_WIDTH.min(COLUMNS.len() + extra_cells.other_columns.len());
        let mut writer = WriterBuilder::new()
            .flexible(true)
            .from_writer("\u{feff}".as_bytes().to_vec());
        let mut write = |mut cells: Vec<String>, others: &[String]| {
            cells.extend(others.iter().map(|cell| escape(cell)));
            cells.resize(width.max(cells.len()), String::new());
            writer
                .write_record(cells)
                .expect("a vector takes any bytes");
        };
        for title in &extra_cells.title_rows {
            write(Vec::new(), title);
        }
        write(COLUMNS.map(String::from).into(), &extra_cells.other_columns);
        for row in &self.0.rows {
            let cells = vec![
                escape(&self.0.language),
                escape(&row.id),
                escape(&row.text),
                escape(&row.file),
                escape(&row.node),
                escape_unless_hex(&row.line),
                escape_unless_hex(&row.lock),
                escape(&row.comment),
            ];
            write(cells, &row.others);
        }
        writer.into_inner().expect("a vector takes any bytes")
    }
}

/// The records of a text, none of them longer than [`MAX_ROW_BYTES`].
struct Records<'a> {
    text: &'a str,
    reader: Reader<io::Take<&'a [u8]>>,
    record: StringRecord,
    /// The line that `record` starts on.
    line: u64,
    cells: usize,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        let reader = ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes().take(0));
        Self {
            text,
            reader,
            record: StringRecord::new(),
            line: 0,
            cells: 0,
        }
    }

    /// Reads the next record, and says whether there was one.
    fn advance(&mut self) -> Result<bool, String> {
        let start = self.reader.position().clone();
        let rest = &self.text[start.byte() as usize..];
        self.line = start.line() + rest.bytes().take_while(|&byte| byte == b'\n').count() as u64;

        self.reader.get_mut().set_limit(MAX_ROW_BYTES);
        let outcome = self.reader.read_record(&mut self.record);
        if self.reader.get_ref().limit() == 0 {
            let limit = MAX_ROW_BYTES >> 20;
            return Err(self.error_at_line(format!("a row can be {limit} MiB at most")));
        }
        let has_record = outcome.map_err(|error| error.to_string())?;

        // The library lets an open quote swallow the rows below it.
        let written = &rest[..(self.reader.position().byte() - start.byte()) as usize];
        if self.record.as_slice().contains('\n') && written.matches('"').count() % 2 == 1 {
            return Err(self.error_at_line(
                "a quote is never closed; write a quote inside a cell twice, and the cell in quotes",
            ));
        }

        let filled = self.filled_width();
        if filled > 0 {
            self.cells += filled.max(COLUMNS.len());
        }
        if self.cells > MAX_CELLS {
            let limit = MAX_CELLS / 1_000_000;
            return Err(format!(
                "a string table can have {limit} million cells at most"
            ));
        }
        Ok(has_record)
    }

    /// The number of cells up to the last that is not empty.
    fn filled_width(&self) -> usize {
        let from_the_end = self.record.iter().rev();
        self.record.len()
            - from_the_end
                .take_while(|cell| cell.trim().is_empty())
                .count()
    }

    fn cell(&self, index: usize) -> String {
        let cell = self.record.get(index).unwrap_or_default().trim();
        cell.strip_prefix('\'')
            .filter(|rest| needs_escape(rest))
            .unwrap_or(cell)
            .to_owned()
    }

    /// Where the record has the name `column`.
    fn position_of(&self, column: &str) -> Option<usize> {
        self.record.iter().position(|name| {
            let letters = name.trim().chars().filter(|c| !matches!(c, '_' | ' '));
            letters
                .map(|c| c.to_ascii_lowercase())
                .eq(column.chars().map(|c| c.to_ascii_lowercase()))
        })
    }

    fn error_at_line(&self, cause: impl AsRef<str>) -> String {
        format!("line {}: {}", self.line, cause.as_ref())
    }

    /// Stops at the record that names the columns, and returns the rows above it.
    fn find_header(&mut self) -> Result<Option<Vec<Vec<String>>>, String> {
        let mut title_rows = Vec::new();
        while title_rows.len() <= MAX_TITLE_ROWS && self.advance()? {
            if self.position_of("id").is_some() && self.position_of("text").is_some() {
                return Ok(Some(title_rows));
            }
            // Excel's note of the delimiter would be untrue of what we write.
            let is_note = self.record[0].to_ascii_lowercase().starts_with("sep=");
            let width = self.filled_width();
            if width > 0 && !is_note {
                title_rows.push((0..width).map(|index| self.cell(index)).collect());
            }
        }
        Ok(None)
    }
}

fn read(text: &str) -> Result<StringTable, String> {
    let mut first_error = None;
    for delimiter in DELIMITERS {
        let mut records = Records::new(text, delimiter);
        match records.find_header() {
            Ok(Some(title_rows)) => return read_rows(records, title_rows),
            Ok(None) => {}
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    if text.contains('\0') {
        return Err("the file is not text; save it as CSV, in UTF-8".into());
    }
    Err(first_error.unwrap_or_else(|| {
        "no row names the columns `id` and `text`, with commas, semicolons or tabs between them"
            .into()
    }))
}

/// `records` is at the names of the columns.
fn read_rows(mut records: Records, title_rows: Vec<Vec<String>>) -> Result<StringTable, String> {
    let width = records.record.len();
    let named_width = records.filled_width();
    let known = COLUMNS.map(|column| records.position_of(column));
    let is_other = |index: &usize| !known.contains(&Some(*index));
    let other_cells = |records: &Records, width| -> Vec<String> {
        let indices = (0..width).filter(is_other);
        indices.map(|index| records.cell(index)).collect()
    };
    let mut other_columns = other_cells(&records, named_width);

    let mut language = String::new();
    let mut rows = Vec::new();
    let mut lines = HashMap::<String, u64>::default();
    while records.advance()? {
        let filled_width = records.filled_width();
        if filled_width == 0 {
            continue;
        }
        if filled_width > width {
            return Err(records.error_at_line(
                "there are more cells than columns; put a text with commas in quotes",
            ));
        }
        let [tag, id, text, file, node, line, lock, comment] =
            known.map(|index| index.map(|index| records.cell(index)).unwrap_or_default());
        let [tag, id, lock] = [tag, id, lock].map(|word| word.trim().to_owned());
        if id.is_empty() {
            return Err(records.error_at_line("the row has no id"));
        }
        if let Some(first) = lines.insert(id.clone(), records.line) {
            return Err(records.error_at_line(format!("the id `{id}` is on line {first} too")));
        }
        if language.is_empty() {
            language = tag;
        } else if !tag.is_empty() && !tag.eq_ignore_ascii_case(&language) {
            let cause = format!("the language is `{tag}` here, but `{language}` above");
            return Err(records.error_at_line(cause));
        }
        let others = other_cells(&records, filled_width);
        if others.len() > other_columns.len() {
            other_columns.resize(others.len(), String::new());
        }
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
    let extra_cells = ExtraCells {
        title_rows,
        other_columns,
    };
    Ok(StringTable::of(language, extra_cells, rows))
}
