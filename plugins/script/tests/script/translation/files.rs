//! Tables as other tools and spreadsheets save them.

use bevy_tickwork_script::StringTable;

use super::{Translated, export, table};
use crate::reader::node;

const HELLO: &str = "Oda: Good morning. #line:a";

fn locked(lock: &str) -> String {
    format!("language,id,text,lock\nde,line:a,Oda: Hallo.,{lock}\n")
}

fn refusal(csv: impl AsRef<[u8]>) -> String {
    StringTable::from_csv(csv.as_ref()).unwrap_err().to_string()
}

#[test]
fn locks_are_yarn_spinners_and_those_of_version_0_1_hold() {
    let line = r"Oda: Write \{name\} or a \\ here. #line:a";
    assert!(export(&StringTable::new("de"), line).contains(",efbb109e,"));
    for (lock, shown) in [
        ("efbb109e", "Oda: Hallo."),
        ("0caab9a1", "Oda: Hallo."),
        ("0caab9a2", r"Oda: Write {name} or a \ here."),
    ] {
        assert_eq!(
            Translated::new("a.yarn", &node(line), &locked(lock)).shown,
            shown
        );
    }
}

#[test]
fn a_lock_of_digits_is_written_bare_and_read_either_way() {
    let line = "Oda: I counted 108 gulls. #line:a";
    assert!(export(&StringTable::new("de"), line).contains(",20015386,"));
    for lock in ["20015386", "'20015386", "20015386.0", "2.00E+07"] {
        assert_eq!(Translated::adv(line, &locked(lock)).warnings, "", "{lock}");
    }
}

#[test]
fn no_translation_is_outdated_by_a_spreadsheet_that_reads_its_lock_as_a_number() {
    let story: String = (0..2000)
        .map(|n| format!("say Line {n}. #line:{n}\n"))
        .collect();
    let fresh = export(&StringTable::new("de"), &story).replace("Line ", "Zeile ");
    let mut changed = 0;
    let rows = fresh.lines().map(|row| {
        let mut cells: Vec<_> = row.split(',').map(String::from).collect();
        if let Ok(number) = cells[6].parse::<f64>() {
            let saved = if number < 1e11 {
                number.to_string()
            } else {
                format!("{number:.2E}").replace('E', "E+")
            };
            changed += usize::from(saved != cells[6]);
            cells[6] = saved;
        }
        cells.join(",") + "\n"
    });
    let saved: String = rows.collect();
    assert!(changed > 10, "{changed}");
    assert_eq!(Translated::adv(&story, &saved).warnings, "");
    assert_eq!(export(&table(&saved), &story), fresh);
}

#[test]
fn every_way_of_saving_a_table_reads_alike() {
    let plain = "language,id,text\nde,line:a,\"Oda: Grüß dich; ja, du.\"\n";
    let marked = format!(
        "\u{feff}{}",
        plain.replacen(',', "\t", 4).replace('\n', "\r\n")
    );
    let semicolons = plain.replacen(',', ";", 4);
    let files = [
        plain.replace('\n', "\r").into_bytes(),
        format!("sep=,\n{plain}").into_bytes(),
        format!("sep=;\r\n{semicolons}").into_bytes(),
        format!("\"sep=|\"\n{}", plain.replacen(',', "|", 4)).into_bytes(),
        format!("German lines,,\n\n,,\n{plain}").into_bytes(),
        format!("Harbour, in German;;\n{semicolons}").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for file in files {
        let csv = String::from_utf8(StringTable::from_csv(&file).unwrap().to_csv()).unwrap();
        assert_eq!(
            Translated::adv(HELLO, &csv).shown,
            "Oda: Grüß dich; ja, du."
        );
        assert!(!csv.contains("sep="), "{csv}");
    }
}

#[test]
fn an_update_keeps_titles_and_cells_under_no_name() {
    let updated = export(
        &table("German lines\nlanguage,id,text,,\nde,line:a,Hallo.,,ask"),
        HELLO,
    );
    assert!(
        updated.starts_with("\u{feff}German lines,,,,,,,,,\nlanguage,"),
        "{updated}"
    );
    assert!(updated.ends_with(",,ask\n"), "{updated}");
    assert_eq!(export(&table(&updated), HELLO), updated);
}

#[cfg(feature = "cli")]
#[test]
fn the_table_of_yarns_compiler_is_given_a_language_and_keeps_its_translations() {
    use std::fs;

    let folder = tempfile::tempdir().unwrap();
    let csv = "id,text,file,node,lineNumber\nline:a,Oda: Guten Morgen.,a.yarn,Start,3\n";
    fs::write(folder.path().join("a.yarn"), node(HELLO)).unwrap();
    fs::write(folder.path().join("de.csv"), csv).unwrap();
    let run = |command, more: &[&str]| {
        let arguments = [&[command, "a.yarn", "--table", "de.csv"], more].concat();
        crate::cli::run(folder.path(), &arguments)
    };
    assert!(
        run("play", &["--choose"])
            .1
            .starts_with("Oda: Guten Morgen.\n")
    );
    assert!(run("strings", &[]).1.contains("--language"));
    assert_eq!(run("strings", &["--language", "de"]).0, 0);
    let written = fs::read_to_string(folder.path().join("de.csv")).unwrap();
    assert!(
        written.contains("\nde,line:a,Oda: Guten Morgen.,"),
        "{written}"
    );
}

#[test]
fn short_rows_under_a_wide_header_stay_short() {
    let rows: String = (0..10_000).map(|n| format!("de,{n},x\n")).collect();
    let names: String = (0..16_381).map(|n| format!(",c{n}")).collect();
    for columns in [",".repeat(16_381), names] {
        let csv = format!("language,id,text{columns}\n{rows}");
        let written = table(&csv).to_csv();
        assert!(written.len() < 20 * csv.len(), "{} bytes", written.len());
        assert_eq!(StringTable::from_csv(&written).unwrap().to_csv(), written);
    }
}

#[test]
fn what_is_no_table_is_refused_with_the_cause() {
    assert!(refusal("id,node,tags\nline:a,Start,").contains("the columns `id` and `text`"));
    assert!(refusal(b"id,text\nline:a,Gr\xfc\xdf").starts_with("line 2 is not UTF-8"));
    assert!(refusal("i\0d\0,\0t\0e\0x\0t\0").contains("UTF-8"));
    assert_eq!(
        refusal("Title\n\nid,text\n\n,Hallo"),
        "line 5: the row has no id"
    );
    let endless = format!("id,text\n{}", "x".repeat(17 << 20));
    assert_eq!(refusal(endless), "line 2: a row can be 16 MiB at most");
}
