//! Source text: files and spans in them, reading a line piece by piece, and reporting what is
//! wrong.
//!
//! Both front ends read with a [`Cursor`], and report a [`Problem`], which becomes a
//! [`ScriptDiagnostic`] once its file is known.

mod cursor;
mod diagnostic;
mod hash;
mod suggest;

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};

pub use self::diagnostic::{DiagnosticSeverity, ScriptDiagnostic};
pub(crate) use self::{
    cursor::{Cursor, Lines, is_word_char},
    diagnostic::Problem,
    hash::{GeneratedNames, hash_words, is_generated_name},
    suggest::{Suggester, closest_name},
};

/// The most text in one project. It keeps every offset and address within 32 bits.
pub(crate) const MAX_PROJECT_BYTES: usize = 64 << 20;

/// A range of bytes in a file or in a program's pool of strings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.range()]
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    /// As messages show it.
    pub name: Arc<str>,
    /// With LF line ends and no byte-order mark.
    pub text: Arc<str>,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn new(name: &str, text: Arc<str>) -> Self {
        Self {
            name: name.into(),
            text,
            line_starts: OnceLock::new(),
        }
    }

    /// The number, from 1, of the line that holds the byte at `offset`, and where that line starts.
    pub fn line_at(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            [0].into_iter().chain(breaks).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, starts[line - 1])
    }
}

/// A line of a script.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourcePlace {
    /// The file's name.
    pub file: Arc<str>,
    /// The line's number, from 1.
    pub line: u32,
    /// The node, or the file and label, that the line is under.
    pub section: Arc<str>,
}
