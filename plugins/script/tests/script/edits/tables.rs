//! String tables after an edit, case by case.

use bevy_tickwork_script::StringTable;

use crate::reader::{END, Reader, node};

const DUPLICATES: &str = "say Left.\nsay Yes.\nsay Right.\nsay Yes.\n";

/// A table in which the lines of `reader` have these translations.
fn translated(reader: &Reader, translations: &[&str]) -> StringTable {
    let csv = StringTable::new("de").updated(reader.vm.program()).to_csv();
    let mut csv = csv::Reader::from_reader(&csv[..]);
    let headers: Vec<_> = csv.headers().unwrap().iter().collect();
    let mut text = headers.join(",");
    for (row, translation) in csv.records().zip(translations) {
        let row = row.unwrap();
        let mut cells: Vec<_> = row.iter().collect();
        cells[2] = translation;
        text += &format!("\n{}", cells.join(","));
    }
    StringTable::from_csv(text.as_bytes()).unwrap()
}

/// The table as `strings` leaves it, and its texts.
fn update(table: &StringTable, reader: &Reader) -> (StringTable, Vec<String>) {
    let csv = table.updated(reader.vm.program()).to_csv();
    let rows = csv::Reader::from_reader(&csv[..]).into_records();
    let texts = rows.map(|row| row.unwrap()[2].to_owned()).collect();
    (StringTable::from_csv(&csv).unwrap(), texts)
}

/// What `reader` shows with `table`, which must be the same before and after an update.
#[track_caller]
fn shown(table: &StringTable, reader: &Reader) -> Vec<String> {
    let [stale, mut updated] = [table.clone(), update(table, reader).0].map(|table| {
        let mut reader = reader.clone();
        reader.vm.set_translation(Some(table));
        reader.read(&[])
    });
    assert_eq!(stale, updated);
    updated.pop_if(|last| last == END);
    updated
}

fn duplicates_table() -> StringTable {
    translated(
        &Reader::adv(DUPLICATES),
        &["Links.", "Ja.", "Rechts.", "Doch."],
    )
}

#[test]
fn repeated_lines_keep_their_own_translations() {
    let table = duplicates_table();
    for (edited, lines) in [
        (
            format!("say Yes.\n{DUPLICATES}"),
            "Yes. Links. Ja. Rechts. Doch.",
        ),
        (
            DUPLICATES.replacen("say Yes.\n", "", 1),
            "Links. Rechts. Doch.",
        ),
        (
            DUPLICATES.replacen("Yes.", "Yes!", 1),
            "Links. Yes! Rechts. Doch.",
        ),
        (
            DUPLICATES.replacen("Yes.", "Yes. #line:a", 1),
            "Links. Ja. Rechts. Doch.",
        ),
        (
            DUPLICATES.replace("say Right.", "*more\nsay Right."),
            "Links. Ja. Rechts. Doch.",
        ),
        (
            format!("{DUPLICATES}say Yes."),
            "Links. Ja. Rechts. Yes. Yes.",
        ),
    ] {
        assert_eq!(shown(&table, &Reader::adv(&edited)).join(" "), lines);
    }
}

#[test]
fn a_copy_that_takes_the_line_numbers_of_the_last_lines_is_in_doubt() {
    let before = "say Left.\nsay Yes.\nsay Right.\n";
    let table = translated(&Reader::adv(before), &["Links.", "Ja.", "Rechts."]);
    let doubled = Reader::adv(&format!("{before}say Yes.\nsay Right.\n"));
    assert_eq!(
        shown(&table, &doubled).join(" "),
        "Links. Yes. Right. Yes. Right."
    );
}

#[test]
fn rows_that_were_sorted_are_put_back_in_order() {
    let csv = String::from_utf8(duplicates_table().to_csv()).unwrap();
    let mut rows: Vec<_> = csv.lines().collect();
    rows[1..].reverse();
    let table = StringTable::from_csv(rows.join("\n").as_bytes()).unwrap();
    let edited = Reader::adv(&format!("say Yes.\n{DUPLICATES}"));
    assert_eq!(
        shown(&table, &edited),
        ["Yes.", "Links.", "Ja.", "Rechts.", "Doch."]
    );
}

#[test]
fn the_row_of_a_duplicate_that_was_cut_is_kept_and_not_given_away() {
    let cut = Reader::adv(&DUPLICATES.replacen("say Yes.\n", "", 1));
    let (table, texts) = update(&duplicates_table(), &cut);
    assert_eq!(texts, ["Links.", "Rechts.", "Doch.", "Ja."]);
    assert_eq!(update(&table, &cut).0.to_csv(), table.to_csv());
    let texts = update(&table, &Reader::adv(DUPLICATES)).1;
    assert_eq!(texts, ["Links.", "(NEEDS UPDATE) Ja.", "Rechts.", "Doch."]);
}

#[test]
fn a_line_that_is_cut_and_put_back_has_its_translation_again() {
    let cut = Reader::adv(&DUPLICATES.replace("say Left.\n", ""));
    let table = update(&duplicates_table(), &cut).0;
    assert_eq!(shown(&table, &Reader::adv(DUPLICATES))[0], "Links.");
}

#[test]
fn a_new_line_does_not_take_the_translation_that_had_its_number() {
    let before = node("Oda: The gate is shut.\nOda: Come back tomorrow.");
    let table = translated(&Reader::yarn(&before), &["Zu.", "Morgen."]);
    let after = before.replace("tomorrow.", "tomorrow!");
    let texts = update(&table, &Reader::yarn(&after)).1;
    assert_eq!(texts, ["Zu.", "(NEEDS UPDATE) Morgen."]);

    let after = after.replace("shut.", "shut.\nOda: Mind the dog.");
    let texts = update(&table, &Reader::yarn(&after)).1;
    assert_eq!(
        texts,
        [
            "Zu.",
            "Oda: Mind the dog.",
            "Oda: Come back tomorrow!",
            "Morgen."
        ]
    );
}

#[test]
fn renamed_nodes_with_the_same_words_do_not_share_a_translation() {
    let before = node("Which way?\n<<detour Road>>\nIs that so?\n<<detour Answer>>")
        + "title: Road\n---\nRight.\n===\ntitle: Answer\n---\nRight.\n===\n";
    let translations = ["Wohin?", "Wirklich?", "Rechts.", "Stimmt."];
    let table = translated(&Reader::yarn(&before), &translations);
    let one = before.replace("Road", "Fork");
    assert_eq!(update(&table, &Reader::yarn(&one)).1, translations);
    let both = Reader::yarn(&one.replace("Answer", "Reply"));
    let texts = update(&table, &both).1;
    assert_eq!(
        texts[2..],
        ["(NEEDS UPDATE) Rechts.", "(NEEDS UPDATE) Stimmt."]
    );
}

#[test]
fn a_table_of_version_0_1_keeps_its_duplicates_apart() {
    let inn = include_str!("../fixtures/inn/inn.yarn");
    let table = StringTable::from_csv(include_bytes!("../fixtures/inn/de-v1.csv")).unwrap();
    let edited = inn
        .replace("<<declare $gold = 0>>", "<<declare $gold = 0>>\nWell.")
        .replace("Guest", "Visitor");
    for text in [inn, &edited] {
        let mut texts = update(&table, &Reader::yarn(text)).1;
        texts.retain(|text| text.contains("Nun") || text.contains("Klopfen"));
        let kept = [
            "Nun 11",
            "Klopfen 12",
            "Klopfen 14",
            "Nun 17",
            "Nun 23",
            "Nun 34",
        ];
        assert_eq!(texts, kept);
    }
}
