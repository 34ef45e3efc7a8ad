//! A translation stays with its line, or is marked or set aside.

use bevy_tickwork_script::{ScriptDiagnostic, StringTable};
use csv::StringRecord;
use rand::RngExt;

use super::{
    Tally, cases,
    mutation::{Change, Edit},
    story::{Printed, Story},
};
use crate::reader::program;

const TEXT: usize = 2;
const LINE_NUMBER: usize = 5;

/// The rows of `table` after an update, each with the part that it is for. Gone rows are left out.
fn updated_rows(table: &StringTable, printed: &Printed) -> Vec<(u32, StringRecord)> {
    let csv = table.updated(&program(&printed.compile())).to_csv();
    let mut reader = csv::Reader::from_reader(&csv[..]);
    let rows = reader.records().map(Result::unwrap);
    rows.filter_map(|row| Some((printed.parts[&row[LINE_NUMBER].parse().ok()?], row)))
        .collect()
}

fn translation(part: u32) -> String {
    format!("Teil {part}")
}

fn translated(printed: &Printed) -> StringTable {
    let mut csv = String::from("language,id,text,file,node,lineNumber,lock,comment\n");
    for (part, row) in updated_rows(&StringTable::new("de"), printed) {
        let mut cells: Vec<_> = row.iter().map(str::to_owned).collect();
        cells[TEXT] = translation(part);
        csv += &(cells[..8].join(",") + "\n");
    }
    StringTable::from_csv(csv.as_bytes()).unwrap()
}

fn run(repetition: f64, most: usize) -> Tally {
    let mut tally = Tally::default();
    for (seed, style) in cases(repetition) {
        let before = Story::new(seed, style);
        let mut after = before.clone();
        let count = after.rng.random_range(1..=most);
        let changes: Vec<_> = (0..count).map(|_| after.edit(&Edit::ALL, 0)).collect();
        // A table knows the order of the lines, but not the blocks that they are in.
        let lines = |story: &Story| {
            let parts = story.root.all().into_iter().filter(|part| part.has_text());
            parts.map(|part| part.words.clone()).collect::<Vec<_>>()
        };
        let is_moved = changes.iter().any(|change| change.edit == Edit::Move);
        if Change::are_ambiguous(&changes, &before, &after)
            || (is_moved && lines(&before) == lines(&after))
        {
            continue;
        }
        let table = translated(&before.print());
        let printed = after.print();
        let untranslated = table.check(&program(&printed.compile()));
        let mut is_whole = true;
        for (part, row) in updated_rows(&table, &printed) {
            let is_shown = row[TEXT].starts_with("Teil");
            // The stale table shows just what an update would leave unmarked.
            let is_gap = |gap: &ScriptDiagnostic| row[LINE_NUMBER] == gap.line().to_string();
            assert_eq!(is_shown, !untranslated.iter().any(is_gap), "{row:?}");
            if is_shown && row[TEXT] != translation(part) {
                let case = format!("seed {seed}, {style:?}: part {part} has {row:?}");
                tally.fail(Change::explain(case, &changes, &before, &after, part));
                break;
            }
            let words = |story: &Story| story.root.find(part).map(|part| part.words.clone());
            is_whole &= is_shown || words(&before) != words(&after);
        }
        tally.count(&changes, is_whole);
    }
    tally
}

#[test]
fn after_one_edit_no_translation_is_shown_for_another_line() {
    run(0.3, 1).expect_certain(0.75, 0.3);
}

#[test]
fn after_several_edits_no_translation_is_shown_for_another_line() {
    run(0.3, 4).expect_certain(0.7, 0.4);
}
