//! The list of lines that have been read, between runs and after edits.

use std::{fs, path::Path};

use bevy::prelude::KeyCode::{KeyK, Space};
use bevy_tickwork_script::SaveSlots;

use super::test_app::{FRAME, StageApp};

const STORY: &str = "say Left.\nsay Yes.\nsay Right.\nsay Yes.\nsay Last.\n";

/// A stage that keeps its list in `saves`, at the start of `story`.
fn open(saves: &Path, story: &str) -> StageApp {
    let mut stage = StageApp::new(&format!("wait 600\n{story}"));
    stage.app.insert_resource(SaveSlots::new(saves));
    stage.settle();
    stage
}

/// Skips again and again, and gives the next `count` lines that it stops at, numbered.
fn skip_stops(stage: &mut StageApp, count: usize) -> Vec<String> {
    let stop = |_| {
        stage.press([KeyK]);
        stage.run_for(40 * FRAME);
        let runner = stage.runner();
        let number = runner.history().len();
        let line = runner.line().unwrap();
        let stop = format!("{number} {}", line.text());
        stage.press([Space]);
        stop
    };
    (0..count).map(stop).collect()
}

/// A folder whose list has the first three lines of [`STORY`].
fn saves_with_three_lines_read() -> tempfile::TempDir {
    let saves = tempfile::tempdir().unwrap();
    let mut stage = open(saves.path(), STORY);
    assert_eq!(skip_stops(&mut stage, 2), ["1 Left.", "2 Yes."]);
    saves
}

#[test]
fn marks_stay_on_their_lines_through_edits() {
    for (edited, unread) in [
        (STORY.into(), &["4 Yes."][..]),
        (format!("say Yes.\n{STORY}"), &["1 Yes.", "5 Yes."]),
        (STORY.replacen("say Yes.\n", "", 1), &["3 Yes."]),
        (format!("say New.\n*label\n{STORY}"), &["1 New.", "5 Yes."]),
        (STORY.replace("Left.", "Left. #line:left"), &["4 Yes."]),
    ] {
        let saves = saves_with_three_lines_read();
        let mut stage = open(saves.path(), &edited);
        assert_eq!(skip_stops(&mut stage, unread.len()), unread, "{edited}");
    }
}

#[test]
fn two_copies_of_a_game_keep_each_others_marks() {
    let saves = tempfile::tempdir().unwrap();
    let patched = format!("say Yes.\nsay Patched.\n{STORY}");
    let [mut one, mut other] = [STORY, &patched].map(|story| open(saves.path(), story));
    skip_stops(&mut one, 2);
    skip_stops(&mut other, 1);
    drop((other, one));
    assert_eq!(skip_stops(&mut open(saves.path(), &patched), 1), ["6 Yes."]);
}

#[test]
fn lists_of_both_versions_open() {
    for list in [
        include_str!("../fixtures/read-lines-v1.ron"),
        include_str!("../fixtures/read-lines-v2.ron"),
    ] {
        let saves = tempfile::tempdir().unwrap();
        fs::write(saves.path().join("read-lines.ron"), list).unwrap();
        let mut stage = open(saves.path(), STORY);
        stage.press([KeyK]);
        stage.run_for(40 * FRAME);
        assert_eq!(stage.runner().history().len(), 4);
        drop(stage);
        let mut edited = open(saves.path(), &format!("say Yes.\n{STORY}"));
        assert_eq!(skip_stops(&mut edited, 1), ["1 Yes."]);
    }
}

#[test]
fn a_damaged_list_is_left_alone() {
    let saves = saves_with_three_lines_read();
    let path = saves.path().join("read-lines.ron");
    let damaged = &fs::read(&path).unwrap()[..50];
    fs::write(&path, damaged).unwrap();
    assert_eq!(skip_stops(&mut open(saves.path(), STORY), 1), ["1 Left."]);
    assert_eq!(fs::read(&path).unwrap(), damaged);
}
