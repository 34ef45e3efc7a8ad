//! The `tickwork-script` command.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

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
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn check_tells_sound_scripts_from_faulty_and_unreadable_ones() {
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
