//! Bringing a table up to date with its script.

use std::iter;

use bevy::platform::collections::HashSet;

use super::{
    NEEDS_UPDATE, Row, StringTable,
    lock::{is_lock_of, lock},
};
use crate::program::{Program, TextId};

/// What follows this in a comment is ours, and is replaced by each update.
const NOTE: &str = "[tickwork] ";

/// The note on a row whose line has been cut.
const GONE: &str = "no longer in the script";

impl StringTable {
    /// The table with a row for each line of `program`, in order. No translation is lost:
    ///
    /// - A new line gets its source text, to be written over.
    /// - The translation of a changed line gets `(NEEDS UPDATE)` before it. So does one that may
    ///   be for another line with the same words.
    /// - The translation of a line that is gone is kept at the end.
    #[must_use]
    pub fn updated(&self, program: &Program) -> Self {
        let mut is_carried = vec![false; self.0.rows.len()];
        let rows = program.translatable_texts().map(|text| {
            let mut row = fresh_row(program, text);
            if let Some(old) = self.row_of(program, text) {
                row.carry_over(&self.0.rows[old.index], old.is_certain);
                is_carried[old.index] = true;
            }
            row
        });
        let mut rows: Vec<_> = rows.collect();

        let mut ids: HashSet<_> = rows.iter().map(|row| row.id.clone()).collect();
        for (row, is_carried) in self.0.rows.iter().zip(is_carried) {
            if !is_carried && row.has_work() {
                // A duplicate may have inherited its id.
                let others = (1_u32..).map(|number| format!("{}-gone{number}", row.id));
                let mut choices = iter::once(row.id.clone()).chain(others);
                let id = choices.find(|id| ids.insert(id.clone()));
                rows.push(Row {
                    id: id.expect("only so many ids are taken"),
                    line: String::new(),
                    comment: with_note(row.own_comment(), GONE),
                    ..row.clone()
                });
            }
        }
        Self::of(self.0.language.clone(), self.0.extra_cells.clone(), rows)
    }
}

fn fresh_row(program: &Program, text: TextId) -> Row {
    let place = program.place_of(program.text(text).statement);
    Row {
        id: program.line_id(text).to_owned(),
        text: program.template(text).to_owned(),
        file: place.file.to_string(),
        node: place.section.to_string(),
        line: place.line.to_string(),
        lock: lock(program.template(text)),
        ..Row::default()
    }
}

impl Row {
    fn is_translated(&self) -> bool {
        !self.text.is_empty() && !is_lock_of(&self.lock, &self.text)
    }

    /// Whether an update found no line for it.
    pub(super) fn is_gone(&self) -> bool {
        self.line.is_empty() && self.comment.contains(GONE)
    }

    fn has_work(&self) -> bool {
        self.is_translated()
            || !self.own_comment().is_empty()
            || self.others.iter().any(|cell| !cell.is_empty())
    }

    fn own_comment(&self) -> &str {
        self.comment
            .split(NOTE)
            .next()
            .unwrap_or_default()
            .trim_end()
    }

    /// Takes the work in `old` into this row, which is fresh.
    fn carry_over(&mut self, old: &Self, is_certain: bool) {
        self.others.clone_from(&old.others);
        self.comment = old.own_comment().to_owned();
        if !old.is_translated() {
            return;
        }
        let unmarked = old
            .text
            .strip_prefix(NEEDS_UPDATE.trim_end())
            .map(str::trim_start);
        if is_certain && unmarked.is_none() && old.is_from(&self.text) {
            self.text.clone_from(&old.text);
        } else {
            self.comment = with_note(&self.comment, &format!("the source is now: {}", self.text));
            self.text = format!("{NEEDS_UPDATE}{}", unmarked.unwrap_or(&old.text));
        }
    }
}

fn with_note(comment: &str, note: &str) -> String {
    format!("{comment} {NOTE}{note}").trim_start().to_owned()
}
