//! Bringing a table up to date with its script.

use bevy::platform::collections::{HashMap, HashSet};

use super::{NEEDS_UPDATE, Row, StringTable, is_lock_of, lock};
use crate::Program;

/// What follows this in a comment is ours, and is replaced by each update.
const NOTE: &str = "[tickwork] ";

impl StringTable {
    /// The table with a row for each line of `program`, in order. No translation is lost:
    ///
    /// - A new line gets its source text, to be written over.
    /// - The translation of a changed line gets `(NEEDS UPDATE)` before it.
    /// - The translation of a line that is gone is kept at the end.
    #[must_use]
    pub fn updated(&self, program: &Program) -> Self {
        let mut rows: Vec<_> = program
            .translatable_texts()
            .map(|text| fresh_row(program, text))
            .collect();
        let ids: HashSet<_> = rows.iter().map(|row| row.id.clone()).collect();
        let is_orphan = |row: &&Row| !ids.contains(&row.id) && row.has_work();
        let orphans: Vec<_> = self.0.rows.iter().filter(is_orphan).collect();

        // A line with no written id gets another when it is moved or reworded.
        let by_words: HashMap<_, _> = orphans.iter().map(|&row| (&row.lock, row)).collect();
        let by_place: HashMap<_, _> = (orphans.iter())
            .filter(|row| !row.line.is_empty())
            .map(|&row| ((&row.node, &row.line), row))
            .collect();
        let mut carried = HashSet::<&String>::default();
        for row in &mut rows {
            let own = self.0.by_id.get(&row.id).map(|&index| &self.0.rows[index]);
            let inherited = || {
                by_words
                    .get(&row.lock)
                    .or(by_place.get(&(&row.node, &row.line)))
                    .copied()
            };
            if let Some(old) = own.or_else(inherited) {
                row.take_over(old);
                carried.insert(&old.id);
            }
        }

        let gone = orphans
            .into_iter()
            .filter(|row| !carried.contains(&row.id))
            .map(|row| Row {
                line: String::new(),
                comment: noted(row.own_comment(), "no longer in the script"),
                ..row.clone()
            });
        rows.extend(gone);
        Self::of(self.0.language.clone(), self.0.layout.clone(), rows)
    }
}

fn fresh_row(program: &Program, text: u32) -> Row {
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
    fn take_over(&mut self, old: &Self) {
        self.others.clone_from(&old.others);
        self.comment = old.own_comment().to_owned();
        if !old.is_translated() {
            return;
        }
        let unmarked = old
            .text
            .strip_prefix(NEEDS_UPDATE.trim_end())
            .map(str::trim_start);
        if unmarked.is_none() && old.is_from(&self.text) {
            self.text.clone_from(&old.text);
        } else {
            self.comment = noted(&self.comment, &format!("the source is now: {}", self.text));
            self.text = format!("{NEEDS_UPDATE}{}", unmarked.unwrap_or(&old.text));
        }
    }
}

fn noted(comment: &str, note: &str) -> String {
    format!("{comment} {NOTE}{note}").trim_start().to_owned()
}
