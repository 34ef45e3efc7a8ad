//! The `tickwork-script` command.

mod projects;

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

use crate::reader::node;

const STORY: &str = "\
title: Start
---
Ada: Tea? {mood() + 1}
-> Yes
    <<pour 2>>
-> No
    Ada: As you like.
===
";

/// The exit code, and all that was printed.
pub fn run(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickwork-script"));
    let output = command
        .current_dir(folder)
        .args(arguments)
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed)
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn check_tells_valid_scripts_from_faulty_and_unreadable_ones() {
    let folder = folder(&[("tea.yarn", STORY), ("bad.adv", "fadien")]);
    let check = |path| run(folder.path(), &["check", path]);
    assert_eq!(check("tea.yarn"), (0, "0 errors, 0 warnings\n".into()));
    assert_eq!(check("bad.adv").0, 1);
    assert!(check(".").1.contains("did you mean `fadein`?"));
    assert_eq!(check("lost.adv").0, 2);
}

#[test]
fn play_needs_no_host_and_resumes_from_a_save() {
    let folder = folder(&[("tea.yarn", STORY)]);
    let play = |more: &[&str]| run(folder.path(), &[&["play", "tea.yarn"], more].concat());
    let menu = "  1. Yes\n  2. No\n";
    let first = play(&["--function", "mood=4", "--save", "s.ron", "--choose"]);
    assert_eq!(first, (0, format!("Ada: Tea? 5\n{menu}")));
    let (code, printed) = play(&["--load", "s.ron", "--choose", "1"]);
    assert!(
        code == 0 && printed.starts_with(&format!("{menu}> 1\n<<pour 2>>\n")),
        "{printed}"
    );
    assert_eq!(play(&["--choose", "3"]).0, 2);
}

#[test]
fn test_follows_a_plan_and_names_the_step_that_fails() {
    let story = "say Tea?\nchoose\n-> Yes\ndo pour 2\n-> No <<if false>>\nendchoose";
    let plan =
        "line: `Tea?`\noption: `Yes`\noption: `No` [disabled]\nselect: 1\ncommand: `pour 2`\nstop";
    let wrong = plan.replace("pour 2", "pour 3");
    let folder = folder(&[
        ("a.adv", story),
        ("a.testplan", plan),
        ("b.adv", story),
        ("b.testplan", &wrong),
    ]);
    assert_eq!(run(folder.path(), &["test", "a.adv"]).0, 0);
    let (code, printed) = run(folder.path(), &["test", "a.adv", "b.adv"]);
    assert!(
        code == 1 && printed.contains("b.testplan:5") && printed.contains("1 passed, 1 failed"),
        "{printed}"
    );
}

#[test]
fn strings_writes_a_table_and_keeps_one_that_it_cannot_read() {
    let folder = folder(&[("tea.yarn", STORY), ("odd.csv", "no,such,columns")]);
    let strings = |table| {
        run(
            folder.path(),
            &["strings", "tea.yarn", "--table", table, "--language", "de"],
        )
    };
    assert_eq!(
        strings("de.csv"),
        (0, "wrote de.csv: 4 lines to translate or update\n".into())
    );
    assert_eq!(strings("odd.csv").0, 2);
    assert_eq!(
        fs::read_to_string(folder.path().join("odd.csv")).unwrap(),
        "no,such,columns"
    );
}

#[test]
fn our_story_is_clean() {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets");
    assert_eq!(
        run(&assets, &["check", "story"]),
        (0, "0 errors, 0 warnings\n".into())
    );
}

#[test]
fn play_rolls_anew_unless_it_has_a_seed_or_a_save() {
    let story = "menu m\nRoll\nend\nsay {dice(1000000000000)}";
    let folder = folder(&[("a.adv", story)]);
    let play = |more: &[&str]| run(folder.path(), &[&["play", "a.adv"], more].concat());
    assert_ne!(play(&["--choose", "1"]), play(&["--choose", "1"]));
    assert_eq!(play(&["--save", "s.ron", "--choose"]).0, 0);
    for given in [["--seed", "3"], ["--load", "s.ron"]] {
        let arguments = [&given[..], &["--choose", "1"]].concat();
        assert_eq!(play(&arguments).0, 0);
        assert_eq!(play(&arguments), play(&arguments));
    }
}

#[test]
fn a_given_result_is_shown_as_it_was_given() {
    let folder = folder(&[
        ("a.yarn", &node("{f()}")),
        ("a.adv", "say {f()}"),
        ("sum.adv", "say {f() + 1}"),
        ("flag.adv", "say {not f()}"),
        ("sum.yarn", &node("{f() + 1}")),
    ]);
    let play = |file, value| {
        run(
            folder.path(),
            &["play", file, "--function", &format!("f={value}")],
        )
    };
    for value in ["007", "Nan", "inf", "1e3", "1.50", "+4", "5551234567", "12"] {
        for file in ["a.yarn", "a.adv"] {
            assert_eq!(play(file, value), (0, format!("{value}\n")));
        }
    }
    assert_eq!(play("a.yarn", "true").1, "true\n");
    assert_eq!(play("sum.adv", "2.5").1, "3.5\n");
    assert_eq!(play("flag.adv", "false").1, "True\n");
    assert_eq!(play("sum.yarn", "007").1, "8\n");
    assert_eq!(play("sum.yarn", "Nan").0, 2);
}

#[test]
fn unattended_play_stops_a_loop_but_not_a_long_story() {
    let long_line = format!("s = \"x\"\n{}*a\nsay {{s}}\ngoto a", "s += s\n".repeat(19));
    let folder = folder(&[
        ("loop.yarn", &node("Still here.\n<<jump Start>>")),
        ("count.adv", "*a\nn += 1\ndo tick n\ngoto a"),
        ("wait.adv", "*a\nwait 1\ngoto a"),
        ("wait.testplan", "stop"),
        ("wide.adv", &long_line),
        (
            "long.adv",
            &("call sub\n".repeat(30_000) + "end\n*sub\nsay On.\nreturn"),
        ),
    ]);
    for file in ["loop.yarn", "count.adv", "wait.adv", "wide.adv"] {
        let (code, printed) = run(folder.path(), &["play", file, "--choose"]);
        assert!(code == 1 && printed.contains("endless loop"), "{file}");
        assert!(
            printed.lines().count() < 30_000 && printed.len() < 64 << 20,
            "{file}"
        );
    }
    assert!(
        run(folder.path(), &["test", "wait.adv"])
            .1
            .contains("endless loop")
    );
    let (code, printed) = run(folder.path(), &["play", "long.adv", "--choose"]);
    assert_eq!((code, printed.lines().count()), (0, 30_000));
}

#[test]
fn scripts_and_plans_read_alike_however_they_are_saved() {
    let plan = "# A comment\nline: `Ada: Größe.`\nline: `猫`\nstop\n";
    let folder = folder(&[]);
    for (name, script) in [
        ("a.yarn", &*node("Ada: Größe.\n猫")),
        ("a.adv", "Ada: Größe.\nsay 猫"),
    ] {
        for line_end in ["\r", "\r\n"] {
            let encodings: [fn(&str) -> Vec<u8>; 3] = [
                |text| text.into(),
                |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ];
            for encode in encodings {
                for (name, text) in [(name, script), ("a.testplan", plan)] {
                    let text = format!("\u{feff}{}", text.replace('\n', line_end));
                    fs::write(folder.path().join(name), encode(&text)).unwrap();
                }
                let (code, printed) = run(folder.path(), &["test", name]);
                assert_eq!(code, 0, "{printed}");
            }
        }
    }
}

#[test]
fn a_plan_has_a_size_limit() {
    let folder = folder(&[("a.adv", "end")]);
    let plan = fs::File::create(folder.path().join("a.testplan")).unwrap();
    plan.set_len((32 << 20) + 1).unwrap();
    let (code, printed) = run(folder.path(), &["test", "a.adv"]);
    assert!(
        code == 2 && printed.contains("larger than 32 MiB"),
        "{printed}"
    );
}
