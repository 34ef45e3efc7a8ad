//! String tables.

mod files;
mod plurals;
mod validation;

use bevy_tickwork_script::{ResumePlace, Script, ScriptDiagnostic, StringTable};

use crate::reader::{END, Reader, program};

const STORY: &str = "\
n = 5
Mira: I have {n} [plural value={n} one=\"cat\" other=\"cats\"/]. #line:cats
say Goodbye. #line:bye
";

const POLISH: &str = "\
language,id,text
pl,line:cats,\"Mira: Mam {0} [plural value={1} one=\"\"kota\"\" few=\"\"koty\"\" many=\"\"kotów\"\"/].\"
";

fn export(table: &StringTable, story: &str) -> String {
    let program = program(&Script::compile([("main.adv", story)]));
    String::from_utf8(table.updated(&program).to_csv()).unwrap()
}

fn table(csv: &str) -> StringTable {
    StringTable::from_csv(csv.as_bytes()).unwrap()
}

/// A table with one row, for `#line:a`.
fn row(language: &str, text: &str) -> String {
    let text = text.replace('"', "\"\"");
    format!("language,id,text\n{language},line:a,\"{text}\"\n")
}

/// A story with a table: its first line, and all that `check` says of the table.
#[derive(Debug)]
struct Translated {
    shown: String,
    warnings: String,
}

impl Translated {
    fn new(file: &str, story: &str, csv: &str) -> Self {
        let mut reader = Reader::of(&Script::compile([(file, story)]));
        let warnings = table(csv).check(reader.vm.program());
        reader.vm.set_translation(Some(table(csv)));
        Self {
            shown: reader.look(),
            warnings: warnings.iter().map(ScriptDiagnostic::message).collect(),
        }
    }

    fn adv(story: &str, csv: &str) -> Self {
        Self::new("main.adv", story, csv)
    }
}

#[test]
fn the_language_changes_in_mid_line_and_gaps_fall_back() {
    let mut reader = Reader::adv(STORY);
    assert_eq!(reader.look(), "Mira: I have 5 cats.");
    reader.vm.set_translation(Some(table(POLISH)));
    assert_eq!(reader.read(&[]), ["Mira: Mam 5 kotów.", "Goodbye.", END]);

    let gaps = table(POLISH).check(reader.vm.program());
    let gaps: Vec<_> = gaps.iter().map(|gap| (gap.line(), gap.message())).collect();
    assert_eq!(gaps, [(3, "the `pl` translation is missing")]);
}

#[test]
fn a_save_is_in_no_language() {
    let mut polish = Reader::adv(STORY);
    polish.vm.set_translation(Some(table(POLISH)));
    polish.look();
    let mut english = Reader::adv(STORY);
    assert_eq!(english.load(&polish.save()), ResumePlace::Exact);
    assert_eq!(english.look(), "Mira: I have 5 cats.");
}

#[test]
fn version_1_tables_still_match_their_lines() {
    let mut reader = Reader::adv("say Goodbye.");
    reader
        .vm
        .set_translation(Some(table(include_str!("fixtures/strings-v1.csv"))));
    assert_eq!(reader.look(), "Tschüss.");
}

#[test]
fn an_update_loses_no_work() {
    let fresh = export(
        &StringTable::new("de"),
        "say One. #line:1\nsay Two. #line:2\nsay Three.",
    );
    assert!(fresh.starts_with("\u{feff}language,id,text,file,node,lineNumber,lock,comment\n"));
    let translated = fresh
        .replace("One.", "Eins.")
        .replace("Two.", "Zwei.")
        .replace("Three.", "Drei.");

    let edited = "say New.\nsay One more. #line:1\n*moved\nsay Three.";
    let updated = export(&table(&translated), edited);
    assert!(
        updated.contains("(NEEDS UPDATE) Eins.") && updated.contains("Zwei."),
        "{updated}"
    );
    assert_eq!(export(&table(&updated), edited), updated);

    let mut reader = Reader::adv(edited);
    reader.vm.set_translation(Some(table(&updated)));
    assert_eq!(reader.read(&[]), ["New.", "One more.", "Drei.", END]);
}

#[test]
fn no_line_becomes_a_formula_number_or_date() {
    let lines = [
        "=1+1", "+ yes", "-no", "@you", "007", "3 May", "TRUE", "'=quoted",
    ];
    let story: String = lines
        .iter()
        .map(|line| format!("text\n{line}\n.\n"))
        .collect();
    let csv = export(&StringTable::new("en"), &story);
    for line in lines {
        assert!(csv.contains(&format!(",'{line},")), "{line} in {csv}");
    }
    let mut reader = Reader::adv(&story);
    reader.vm.set_translation(Some(table(&csv)));
    assert_eq!(reader.read(&[])[..lines.len()], lines);
}

#[test]
fn a_table_is_read_as_spreadsheets_write_it() {
    for csv in [
        "\u{feff}language,id,text\r\nde,line:bye,Tschüss.\r\n,,\r\n",
        "\nLanguage;ID;Text\nde ; line:bye ; Tschüss.",
        "text\tnotes\tid\tlanguage\nTschüss.\tcheck\tline:bye\tde\n",
    ] {
        let mut reader = Reader::adv(STORY);
        reader.vm.set_translation(Some(table(csv)));
        assert_eq!(reader.read(&[])[1], "Tschüss.", "{csv}");
    }
}

#[test]
fn a_broken_table_is_refused_with_the_cause() {
    for (rows, cause) in [
        (
            "de,line:a,Ja, gut",
            "line 2: there are more cells than columns",
        ),
        (
            "de,line:a,Ja\nde,line:a,Nein",
            "line 3: the id `line:a` is on line 2 too",
        ),
        (
            "de,line:a,\"Ja\nde,line:b,Nein",
            "line 2: a quote is never closed",
        ),
    ] {
        let error = StringTable::from_csv(format!("language,id,text\n{rows}").as_bytes());
        assert!(error.unwrap_err().to_string().starts_with(cause), "{rows}");
    }
}

#[test]
fn a_table_over_the_limit_is_refused_unread() {
    let error = StringTable::from_csv(&vec![0; (256 << 20) + 1]).unwrap_err();
    assert_eq!(error.to_string(), "a string table can be 256 MiB at most");
}
