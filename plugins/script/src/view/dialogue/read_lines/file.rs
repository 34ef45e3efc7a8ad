//! The read-line list as it is stored: marks on the outlines of the scripts that were read.

use std::{collections::BTreeSet, mem, sync::Arc};

use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Serialize};

use crate::{
    Program,
    diff::{Confidence, Detail, EntryId, Matching, Outline, Pruner},
    program::StatementId,
};

/// How many statements on each side of a read line are kept, to tell it from identical lines.
const CONTEXT: usize = 4;

#[derive(Serialize, Deserialize, Default, Debug)]
pub(super) struct ReadLinesFile {
    /// All that version 1 had. An id stays here until a script that has it is read.
    ids: BTreeSet<String>,
    #[serde(default)]
    readings: Vec<Reading>,
}

impl SaveFile for ReadLinesFile {
    const KIND: &str = "script-read-lines";
    const VERSION: u32 = 2;
    const COMPATIBLE_SINCE: u32 = 1;
}

/// The lines that were read in one version of one script.
#[derive(Serialize, Deserialize, Debug)]
struct Reading {
    lines: Vec<EntryId>,
    outline: Outline,
}

/// The lines of a program that have been read.
pub(super) struct ReadMarks {
    program: Arc<Program>,
    lines: BTreeSet<EntryId>,
}

impl ReadMarks {
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Returns whether it is read for the first time.
    pub fn mark(&mut self, statement: StatementId) -> bool {
        let entry = self.program.outline().entry_of(statement);
        self.lines.insert(entry)
    }

    /// Marks the lines that `reading` has, and returns those that it alone must go on holding.
    fn merge_reading(&mut self, reading: &Reading) -> Vec<EntryId> {
        let old = &reading.outline;
        let new = &*self.program.outline().outline;
        let matching = Matching::new(old, new);
        let is_same_story = matching.is_same_story();
        let mut unmatched = reading.lines.clone();
        unmatched.retain(|&line| {
            if !old.contains(line) {
                return false;
            }
            let found = matching.find(line, Confidence::Likely).filter(|&new_line| {
                is_same_story || old.section_name(line) == new.section_name(new_line)
            });
            self.lines.extend(found);
            found.is_none() || !is_same_story
        });
        unmatched
    }

    /// Marks the lines that have one of `ids`, and returns those ids.
    fn merge_ids(&mut self, ids: &BTreeSet<String>) -> BTreeSet<&str> {
        let mut found = BTreeSet::new();
        for (id, statement) in lines_among(ids, &self.program) {
            self.lines
                .insert(self.program.outline().entry_of(statement));
            found.insert(id);
        }
        found
    }
}

impl ReadLinesFile {
    pub fn marks_in(&self, program: &Arc<Program>) -> ReadMarks {
        let mut marks = ReadMarks {
            program: program.clone(),
            lines: BTreeSet::new(),
        };
        marks.merge_ids(&self.ids);
        for reading in &self.readings {
            marks.merge_reading(reading);
        }
        marks
    }

    /// Whether it still has bare ids for lines of `program`, which the next edit could move to other lines.
    pub fn has_ids_of(&self, program: &Program) -> bool {
        lines_among(&self.ids, program).next().is_some()
    }

    /// Gives each the marks of the other. Marks on lines that the program lacks are kept, as they
    /// may be those of another script, or of another copy of the game.
    pub fn merge(&mut self, marks: &mut ReadMarks) {
        for id in marks.merge_ids(&self.ids) {
            self.ids.remove(id);
        }
        for reading in mem::take(&mut self.readings) {
            let unmatched = marks.merge_reading(&reading);
            if unmatched.is_empty() {
                continue;
            }
            if unmatched.len() == reading.lines.len() {
                self.readings.push(reading);
            } else {
                self.readings
                    .push(Reading::new(&reading.outline, unmatched));
            }
        }
        let lines = marks.lines.iter().copied().collect();
        let outline = &marks.program.outline().outline;
        self.readings.push(Reading::new(outline, lines));
    }
}

impl Reading {
    fn new(outline: &Outline, lines: Vec<EntryId>) -> Self {
        let mut pruner = Pruner::new(outline);
        for &line in &lines {
            pruner.add(line, CONTEXT, Detail::Fingerprints);
        }
        let (outline, renumber) = pruner.finish();
        Self {
            lines: lines.into_iter().map(renumber).collect(),
            outline,
        }
    }
}

/// The id and the statement of each line of `program` that has one of `ids`.
fn lines_among<'p>(
    ids: &BTreeSet<String>,
    program: &'p Program,
) -> impl Iterator<Item = (&'p str, StatementId)> {
    // Line ids are made on demand, and most files have none to compare.
    let count = if ids.is_empty() { 0 } else { usize::MAX };
    program
        .texts
        .iter_with_ids()
        .take(count)
        .map(|(id, text)| (program.line_id(id), text.statement))
        .filter(|(id, _)| ids.contains(*id))
}
