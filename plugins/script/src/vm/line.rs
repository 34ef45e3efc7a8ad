//! Lines as the reader gets them: translated, with values filled in and markup read.
//!
//! The VM holds a [`RawLine`], and makes a [`ScriptLine`] of it only when asked.

mod raw;

use std::{fmt, sync::Arc};

pub(crate) use self::raw::RawLine;
#[cfg(feature = "view")]
use crate::program::StatementId;
use crate::{
    program::{Program, TextId},
    text::{MarkupSpan, ParsedText, Speaker},
    translation::StringTable,
};

/// The languages that lines are shown in.
#[derive(Debug, Clone)]
pub(crate) struct Languages {
    pub source: Box<str>,
    pub translation: Option<StringTable>,
}

impl Default for Languages {
    fn default() -> Self {
        Self {
            source: "en".into(),
            translation: None,
        }
    }
}

/// A line of dialogue, or the text of a menu item.
#[derive(Clone)]
pub struct ScriptLine {
    program: Arc<Program>,
    text: TextId,
    parsed: ParsedText,
}

impl ScriptLine {
    pub(crate) fn new(program: &Arc<Program>, line: &RawLine, languages: &Languages) -> Self {
        let parsed = languages
            .translation
            .as_ref()
            .and_then(|table| line.translated(program, table))
            .or_else(|| line.in_source_language(program, &languages.source).ok())
            // It is too long, and the VM has stopped with that error.
            .unwrap_or_default();
        Self {
            program: program.clone(),
            text: line.text,
            parsed,
        }
    }

    /// The program and the statement that it comes from.
    #[cfg(feature = "view")]
    pub(crate) fn statement(&self) -> (&Arc<Program>, StatementId) {
        (&self.program, self.program.text(self.text).statement)
    }

    pub(crate) fn heap_size(&self) -> usize {
        self.parsed.text.len() + size_of_val(self.markup())
    }

    /// `line:` and the id that the writer gave it, or else one made of its node or label and its
    /// words. It is the same in every language, and after edits to other lines, but for lines with
    /// the same words in one node or label: those are numbered in order.
    pub fn id(&self) -> &str {
        self.program.line_id(self.text)
    }

    /// Who says it.
    pub fn speaker(&self) -> Option<&str> {
        match &self.parsed.speaker {
            Speaker::Nobody => None,
            Speaker::Prefix(end) => Some(self.parsed.text[..*end].trim()),
            Speaker::Named(name) => Some(name),
        }
    }

    /// What is said, without the speaker and without markup.
    pub fn text(&self) -> &str {
        &self.parsed.text[self.parsed.speech_start..]
    }

    /// As [`text`](Self::text), with the speaker before it as it was written.
    pub fn full_text(&self) -> &str {
        &self.parsed.text
    }

    /// The markup of [`text`](Self::text), in order of opening.
    pub fn markup(&self) -> &[MarkupSpan] {
        &self.parsed.spans
    }

    /// Its hashtags without their `#`, and `lastline` if Yarn options follow it directly.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.program.tags(self.text)
    }
}

impl PartialEq for ScriptLine {
    fn eq(&self, other: &Self) -> bool {
        self.parsed == other.parsed && self.id() == other.id()
    }
}

impl fmt::Debug for ScriptLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ScriptLine")
            .field(&self.full_text())
            .finish()
    }
}

/// One of the things that a menu offers.
#[derive(Debug, Clone, PartialEq)]
pub struct MenuItem {
    pub(crate) line: ScriptLine,
    pub(crate) is_available: bool,
}

impl MenuItem {
    /// Its text.
    pub fn line(&self) -> &ScriptLine {
        &self.line
    }

    /// Whether its condition holds. If not, it keeps its index but cannot be chosen.
    pub fn is_available(&self) -> bool {
        self.is_available
    }
}
