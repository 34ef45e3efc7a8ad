//! Which row of a table belongs to which line.
//!
//! A written id settles that. The ids that we make do not, once the script has been edited:
//! duplicates are numbered, and an id changes with its line's words and node. But the rows also
//! tell how the script once ran, which is an outline to match with the script as it is now.

use std::{
    ptr,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use bevy::platform::collections::{HashMap, HashSet};

use super::{Row, lock::lock};
use crate::{
    diff::{Confidence, Entry, EntryId, EntryKind, Fingerprint, Matching, Outline},
    program::{IdVec, Program, TextId},
    source::is_generated_name,
};

/// The row of a line.
#[derive(Debug, Clone, Copy)]
pub(super) struct RowMatch {
    pub index: usize,
    /// If not, it is only a hint for the translator.
    pub is_certain: bool,
}

/// The row of each text of a program.
type Pairing = Arc<IdVec<TextId, Option<RowMatch>>>;

/// A table's pairings with the programs that use it, each known by its line ids.
#[derive(Debug, Default)]
pub(super) struct Pairings(Mutex<Vec<(Weak<IdVec<TextId, Box<str>>>, Pairing)>>);

impl Pairings {
    pub fn row_of(&self, rows: &[Row], program: &Program, text: TextId) -> Option<RowMatch> {
        let ids = program.line_ids();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, pairing)) = known
            .iter()
            .find(|(known_ids, _)| known_ids.as_ptr() == Arc::as_ptr(ids))
        {
            return pairing[text];
        }
        let pairing = Pairer::new(rows, program).pair();
        known.retain(|(ids, _)| ids.strong_count() > 0);
        known.push((Arc::downgrade(ids), pairing.clone()));
        pairing[text]
    }
}

struct Pairer<'a> {
    rows: &'a [Row],
    program: &'a Program,
    texts_by_id: HashMap<&'a str, TextId>,
    found: IdVec<TextId, Option<RowMatch>>,
}

impl<'a> Pairer<'a> {
    fn new(rows: &'a [Row], program: &'a Program) -> Self {
        let texts = program.translatable_texts();
        Self {
            rows,
            program,
            texts_by_id: texts.map(|text| (program.line_id(text), text)).collect(),
            found: program.texts.map(|_| None),
        }
    }

    fn pair(mut self) -> Pairing {
        let (placed, unplaced): (Vec<_>, Vec<_>) =
            (0..self.rows.len()).partition(|&index| self.rows[index].line_number().is_some());
        if placed.iter().all(|&index| self.is_up_to_date(index)) {
            for index in placed {
                self.assign(index, self.texts_by_id[&*self.rows[index].id], true);
            }
            self.flag_duplicate_endings();
        } else {
            self.pair_by_outline(placed);
        }
        self.pair_unplaced_rows(unplaced);
        for (text, shadow) in self.program.texts.iter_with_ids() {
            if shadow.is_shadow {
                let source = self.texts_by_id.get(self.program.line_id(text));
                self.found[text] = source.and_then(|&source| self.found[source]);
            }
        }
        Arc::new(self.found)
    }

    fn assign(&mut self, index: usize, text: TextId, is_certain: bool) {
        self.found[text] = Some(RowMatch { index, is_certain });
    }

    /// Line numbers do not vouch for the last rows of a file. If those lines have duplicates with
    /// no rows, copies may have been written above them as well as below.
    fn flag_duplicate_endings(&mut self) {
        let program = self.program;
        let texts: Vec<_> = program.translatable_texts().collect();
        let stem_of = |text| stem(program.line_id(text));
        let file_of = |text| program.file_of(program.text(text).statement);
        for file in texts.chunk_by(|&a, &b| ptr::eq(file_of(a), file_of(b))) {
            let mut without_rows = HashSet::<&str>::default();
            for &text in file.iter().rev() {
                let Some(stem) = stem_of(text).filter(|_| program.text(text).id.is_empty()) else {
                    continue;
                };
                match &mut self.found[text] {
                    None => {
                        without_rows.insert(stem);
                    }
                    Some(row) if without_rows.contains(stem) => row.is_certain = false,
                    Some(_) => break,
                }
            }
        }
    }

    /// The text that the writer has given the row's id.
    fn with_written_id(&self, row: &Row) -> Option<TextId> {
        let text = self.texts_by_id.get(&*row.id).copied();
        text.filter(|&text| !self.program.text(text).id.is_empty())
    }

    fn is_up_to_date(&self, index: usize) -> bool {
        let row = &self.rows[index];
        let line_of = |&text| {
            self.program
                .statement(self.program.text(text).statement)
                .line
        };
        self.with_written_id(row).is_some()
            || self.texts_by_id.get(&*row.id).map(line_of) == row.line_number()
    }

    fn section_of(&self, text: TextId) -> &'a str {
        let statement = self.program.statement(self.program.text(text).statement);
        &self.program.section(statement.section).name
    }

    /// A row does not hold its source text, so words are compared by their locks.
    fn words_of_text(&self, text: TextId) -> Fingerprint {
        Fingerprint::of(&lock(self.program.template(text)))
    }

    fn words_of_row(&self, row: &Row) -> Fingerprint {
        let duplicate = self.texts_by_id.get(row.stem().unwrap_or(&row.id));
        match duplicate {
            Some(&text) if row.is_from(self.program.template(text)) => self.words_of_text(text),
            _ if row.lock.is_empty() => Fingerprint::of(&lock(&row.text)),
            _ => Fingerprint::of(&row.lock.to_ascii_lowercase()),
        }
    }

    fn has_written_id(&self, row: &Row) -> bool {
        row.stem().is_none() || self.with_written_id(row).is_some()
    }

    fn pair_by_outline(&mut self, mut placed: Vec<usize>) {
        let rows = self.rows;
        let program = self.program;
        // The translator may have sorted the rows.
        let mut first_rows = HashMap::<&str, usize>::default();
        for &index in &placed {
            first_rows.entry(&rows[index].node).or_insert(index);
        }
        placed.sort_by_cached_key(|&index| {
            let row = &rows[index];
            (first_rows[&*row.node], row.line_number())
        });
        let (old, row_entries) = outline(placed.iter().map(|&index| {
            let row = &rows[index];
            let id = self.has_written_id(row).then_some(&*row.id);
            (&*row.node, self.words_of_row(row), id)
        }));
        let texts: Vec<_> = program.translatable_texts().collect();
        let (new, text_entries) = outline(texts.iter().map(|&text| {
            let id = (!program.text(text).id.is_empty()).then(|| program.line_id(text));
            (self.section_of(text), self.words_of_text(text), id)
        }));

        let matching = Matching::new(&old, &new);
        for (index, entry) in placed.into_iter().zip(row_entries) {
            if let Some(pair) = matching.pair(entry)
                && let Ok(position) = text_entries.binary_search(&pair.to)
            {
                self.assign(index, texts[position], pair.confidence == Confidence::Sure);
            }
        }
    }

    /// Those that name no place: rows of a table made by hand, and rows of lines that were gone.
    fn pair_unplaced_rows(&mut self, unplaced: Vec<usize>) {
        if unplaced.is_empty() {
            return;
        }
        let rows = self.rows;
        let mut surplus = HashMap::<&str, isize>::default();
        for stem in rows
            .iter()
            .filter(|row| !row.is_gone())
            .filter_map(Row::stem)
        {
            *surplus.entry(stem).or_default() += 1;
        }
        for stem in self.texts_by_id.keys().filter_map(|id| stem(id)) {
            *surplus.entry(stem).or_default() -= 1;
        }

        let mut unmatched = Vec::new();
        for index in unplaced {
            let row = &rows[index];
            if let Some(text) = self.with_written_id(row) {
                self.assign(index, text, true);
            } else if let Some(&text) = self.texts_by_id.get(&*row.id)
                && !row.is_gone()
                && self.found[text].is_none()
            {
                // The numbers of duplicates hold only while there are as many.
                let is_certain = row.stem().is_some_and(|stem| surplus[stem] == 0);
                self.assign(index, text, is_certain);
            } else {
                unmatched.push(index);
            }
        }
        self.pair_by_words(unmatched);
    }

    fn pair_by_words(&mut self, unplaced: Vec<usize>) {
        if unplaced.is_empty() {
            return;
        }
        let mut by_words = HashMap::<Fingerprint, (Vec<usize>, Vec<TextId>)>::default();
        for index in unplaced {
            let words = self.words_of_row(&self.rows[index]);
            by_words.entry(words).or_default().0.push(index);
        }
        for text in self.program.translatable_texts() {
            if let Some((_, texts)) = by_words.get_mut(&self.words_of_text(text)) {
                texts.push(text);
            }
        }
        for (indices, texts) in by_words.into_values() {
            let mut unassigned = texts.iter().filter(|&&text| self.found[text].is_none());
            if let (&[index], Some(&text), None) =
                (&indices[..], unassigned.next(), unassigned.next())
            {
                let row = &self.rows[index];
                let is_certain = texts.len() == 1
                    && !self.has_written_id(row)
                    && row.node == self.section_of(text);
                self.assign(index, text, is_certain);
            }
        }
    }
}

/// The outline of lines that are given by their sections, words and written ids, and the entry of
/// each line.
fn outline<'a>(
    lines: impl Iterator<Item = (&'a str, Fingerprint, Option<&'a str>)>,
) -> (Outline, Vec<EntryId>) {
    let mut entries = vec![Entry::root()];
    let mut ids = Vec::new();
    let mut open = None;
    for (section, words, id) in lines {
        if open.replace(section) != Some(section) {
            entries.push(Entry::section(section));
        }
        ids.push(EntryId(entries.len() as u32));
        entries.push(Entry {
            id: id.map(Fingerprint::of),
            ..Entry::new(EntryKind::Line, 2, words)
        });
    }
    (Outline::whole(entries), ids)
}

/// If `id` is one of those that we make, what it has in common with those of its duplicates.
fn stem(id: &str) -> Option<&str> {
    let stem = id.split('-').next()?;
    is_generated_name(stem.strip_prefix("line:")?).then_some(stem)
}

impl Row {
    fn stem(&self) -> Option<&str> {
        stem(&self.id)
    }

    fn line_number(&self) -> Option<u32> {
        // A spreadsheet may write `12.0`.
        let whole = self.line.split('.').next()?.trim();
        whole.parse().ok().filter(|_| !self.node.is_empty())
    }
}
