//! String tables: a script's lines in another language.
//!
//! Start at [`StringTable::look_up`]. [`pairing`] finds a line's row, [`lock`](mod@lock) tells
//! whether the row is up to date, and [`validate`] whether it is safe to show. [`csv_file`] reads
//! and writes the file.

mod csv_file;
mod lock;
mod pairing;
mod update;
mod validate;

use std::{borrow::Cow, fmt, sync::Arc};

use bevy::{log::warn, reflect::TypePath};
use thiserror::Error;

use self::{
    csv_file::ExtraCells,
    lock::{is_lock_of, yarn_text},
    pairing::{Pairings, RowMatch},
    validate::Validator,
};
use crate::{
    program::{Program, TextId},
    source::{MAX_PROJECT_BYTES, Problem, ScriptDiagnostic, SourcePlace},
};

/// Begins a translation whose source has changed, until the translator takes it away.
const NEEDS_UPDATE: &str = "(NEEDS UPDATE) ";

/// The lines of a script in one language, stored as CSV in Yarn Spinner's columns.
///
/// Make one with `tickwork-script strings`, load it as an asset, and give it to
/// [`ScriptRunner::set_translation`](crate::ScriptRunner::set_translation). A line whose entry is
/// missing, outdated or broken is shown in the source language.
#[derive(TypePath, Debug, Clone)]
pub struct StringTable(Arc<TableData>);

#[derive(Debug)]
struct TableData {
    language: String,
    extra_cells: ExtraCells,
    rows: Vec<Row>,
    pairings: Pairings,
}

#[derive(Debug, Clone, Default)]
struct Row {
    id: String,
    text: String,
    file: String,
    node: String,
    line: String,
    /// The [`lock()`] of the source text that `text` was made from.
    lock: String,
    comment: String,
    /// Its cells in [`ExtraCells::other_columns`], up to the last that is not empty.
    others: Vec<String>,
}

/// Why a file is not a [`StringTable`].
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[error("{0}")]
pub struct StringTableError(String);

/// Why a line is not shown from a table.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Untranslated {
    Missing,
    Outdated,
    Broken(String),
}

impl fmt::Display for Untranslated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("is missing"),
            Self::Outdated => f.write_str("is outdated"),
            Self::Broken(cause) => write!(f, "is broken: {cause}"),
        }
    }
}

impl StringTable {
    /// The largest file that is read. It holds more than the script's text: ids, places and
    /// comments.
    pub const MAX_BYTES: usize = 4 * MAX_PROJECT_BYTES;

    /// An empty table for `language`, a tag such as `de` or `pt-BR`.
    pub fn new(language: &str) -> Self {
        Self::of(language.to_owned(), ExtraCells::default(), Vec::new())
    }

    /// The tag of its language, which decides the plural rules. Empty if the file names none.
    pub fn language(&self) -> &str {
        &self.0.language
    }

    /// The same table in `language`, for a file that names none, as those of `ysc compile`.
    #[must_use]
    pub fn with_language(&self, language: &str) -> Self {
        let extra_cells = self.0.extra_cells.clone();
        let rows = self.0.rows.clone();
        Self::of(language.to_owned(), extra_cells, rows)
    }

    /// A warning for each line of `program` whose entry is missing, outdated or broken, is still
    /// the source text, or would not read as the source does.
    pub fn check(&self, program: &Program) -> Vec<ScriptDiagnostic> {
        let warnings = program.translatable_texts().filter_map(|text| {
            let source = program.template(text);
            let reason = match self.look_up(program, text) {
                Ok(same) if same == source || same == yarn_text(source) => {
                    "is the source text still".into()
                }
                Ok(translation) => {
                    Validator::new(program, text, self.language()).warning(&translation)?
                }
                Err(reason) => reason.to_string(),
            };
            let statement = program.text(text).statement;
            let message = format!("{} {reason}", self.subject());
            let problem = Problem::warning(program.statement(statement).span, message)
                .help(format!("its id is `{}`", program.line_id(text)));
            Some(ScriptDiagnostic::new(program.file_of(statement), problem))
        });
        warnings.collect()
    }

    pub(crate) fn log_untranslated(&self, program: &Program) {
        let mut untranslated = program
            .translatable_texts()
            .filter_map(|text| Some((text, self.look_up(program, text).err()?)));
        let Some((first, reason)) = untranslated.next() else {
            return;
        };
        let SourcePlace { file, line, .. } = program.place_of(program.text(first).statement);
        let subject = self.subject();
        let others = untranslated.count();
        warn!("{file}:{line}: {subject} {reason}; this line and {others} more stay untranslated");
    }

    pub(crate) fn translate(&self, program: &Program, text: TextId) -> Option<Cow<'_, str>> {
        let translation = self.look_up(program, text).ok()?;
        // A row that is still the source text has the plural forms of the source language.
        (translation != program.template(text)).then_some(translation)
    }

    /// The same for clones of one table, and for no other while they live.
    pub(crate) fn identity(&self) -> *const () {
        Arc::as_ptr(&self.0).cast()
    }

    /// What messages call a line of it.
    fn subject(&self) -> String {
        match self.language() {
            "" => "the translation".into(),
            language => format!("the `{language}` translation"),
        }
    }

    fn of(language: String, extra_cells: ExtraCells, rows: Vec<Row>) -> Self {
        Self(Arc::new(TableData {
            language,
            extra_cells,
            rows,
            pairings: Pairings::default(),
        }))
    }

    fn row_of(&self, program: &Program, text: TextId) -> Option<RowMatch> {
        self.0.pairings.row_of(&self.0.rows, program, text)
    }

    fn look_up(&self, program: &Program, text: TextId) -> Result<Cow<'_, str>, Untranslated> {
        let RowMatch { index, is_certain } =
            self.row_of(program, text).ok_or(Untranslated::Missing)?;
        let row = &self.0.rows[index];
        if row.text.is_empty() {
            return Err(Untranslated::Missing);
        }
        if !is_certain
            || row.text.starts_with(NEEDS_UPDATE.trim_end())
            || !row.is_from(program.template(text))
        {
            return Err(Untranslated::Outdated);
        }
        Validator::new(program, text, self.language())
            .accept(&row.text)
            .map_err(Untranslated::Broken)
    }
}

impl Row {
    /// A row with no lock is taken on trust.
    fn is_from(&self, source: &str) -> bool {
        self.lock.is_empty() || is_lock_of(&self.lock, source)
    }
}
