//! `.yarnproject` files.

use std::fs;

use bevy_tickwork_script::ScriptCompiler;
use tempfile::TempDir;

use super::{folder, run};

const SCRIPTS: [&str; 6] = [
    "game/start.yarn",
    "game/Act[1]/inn.yarn",
    "game/drafts/new.yarn",
    "game/drafts/old/first.yarn",
    "game/extra.adv",
    "shared/common.yarn",
];

fn game(fields: &str) -> TempDir {
    let project = format!("{{ \"projectFileVersion\": 3, {fields} }}");
    let folder = folder(&[("game/Game.yarnproject", &project)]);
    for (index, name) in SCRIPTS.iter().enumerate() {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let text = format!("title: Node{index}\n---\n===");
        fs::write(path, if name.ends_with(".adv") { "end" } else { &text }).unwrap();
    }
    folder
}

/// The names of the files that `path` stands for, without their folders and extensions.
fn sources(folder: &TempDir, path: &str) -> String {
    let script = ScriptCompiler::default()
        .read([folder.path().join(path)])
        .unwrap();
    let files = script.program().unwrap().files();
    let mut names: Vec<_> = files
        .map(|(name, _)| name.rsplit(['/', '\\', '.']).nth(1).unwrap())
        .collect();
    names.sort();
    names.join(" ")
}

#[test]
fn patterns_choose_files_as_in_yarn_spinner() {
    for (fields, expected) in [
        ("", "first inn new start"),
        (r#""excludeFiles": ["drafts/*.yarn"]"#, "first inn start"),
        (r#""excludeFiles": ["drafts"]"#, "inn start"),
        (r#""excludeFiles": ["./Drafts/**", "**/INN.yarn"]"#, "start"),
        (
            r#""ExcludeFiles": ["**/old/",], /* Not yet. */"#,
            "inn new start",
        ),
        (
            r#""sourceFiles": ["*.yarn", "gone.yarn", "lost/*.yarn"]"#,
            "start",
        ),
        (
            r#""sourceFiles": ["START.yarn", "act[1]\\*.yarn"]"#,
            "inn start",
        ),
        (r#""sourceFiles": ["drafts/**.yarn"]"#, "first new"),
        (
            r#""sourceFiles": ["*.yarn", "../shared/*.yarn"], "excludeFiles": ["**/common.yarn"]"#,
            "common start",
        ),
    ] {
        assert_eq!(
            sources(&game(fields), "game/Game.yarnproject"),
            expected,
            "{fields}"
        );
    }
}

#[test]
fn a_project_decides_for_the_folder_that_it_is_in() {
    let folder = game(r#""excludeFiles": ["drafts"]"#);
    fs::write(folder.path().join("game/drafts/Drafts.yarnproject"), "{}").unwrap();
    assert_eq!(sources(&folder, "game"), "extra inn start");
    assert_eq!(sources(&folder, "."), "common extra inn start");
}

#[test]
fn a_bad_project_is_refused_with_the_cause() {
    for (fields, cause) in [
        ("oops", "not a Yarn project in JSON"),
        (r#""sourceFiles": "*.yarn""#, "`sourceFiles` is wrong"),
        (r#""sourceFiles": ["*.txt"]"#, "leave no script"),
        (
            r#""sourceFiles": ["C:\\game\\a.yarn"]"#,
            "has to be relative",
        ),
        (r#""projectFileVersion": 5"#, "of version 5"),
    ] {
        let (code, printed) = run(game(fields).path(), &["check", "game"]);
        assert!(
            code == 2 && printed.contains("Game.yarnproject") && printed.contains(cause),
            "{printed}"
        );
    }
}

#[test]
fn the_tools_take_a_project_and_its_language() {
    let project = r#"{ "excludeFiles": ["draft.yarn"], "baseLanguage": "pl" }"#;
    let story = "title: Start\n---\n[plural value=3 one=\"kot\" few=\"koty\" many=\"kotów\" other=\"kota\"/]\n===";
    let folder = folder(&[
        ("cats.yarnproject", project),
        ("cats.testplan", "line: `koty`\nstop"),
        ("cats.yarn", story),
        ("draft.yarn", story),
    ]);
    for path in ["cats.yarnproject", "."] {
        assert_eq!(run(folder.path(), &["play", path]), (0, "koty\n".into()));
    }
    assert_eq!(run(folder.path(), &["test", "cats.yarnproject"]).0, 0);
}
