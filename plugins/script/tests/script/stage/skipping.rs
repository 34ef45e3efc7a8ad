//! The list of lines that have been read, between runs and after edits.

use std::{fs, path::Path};

use bevy::prelude::KeyCode::*;
use bevy_tickwork_script::SaveSlots;

use super::theatre::{FRAME, Theatre};

const STORY: &str = "say Left.\nsay Yes.\nsay Right.\nsay Yes.\nsay Last.\n";

/// A stage that keeps its list in `saves`, at the start of `story`.
fn open(saves: &Path, story: &str) -> Theatre {
    let mut theatre = Theatre::new(&format!("wait 600\n{story}"));
    theatre.app.insert_resource(SaveSlots::new(saves));
    theatre.settle();
    theatre
}

/// Turns the pages with Skip, and gives the next `count` lines that it stops at, numbered.
fn stops(theatre: &mut Theatre, count: usize) -> Vec<String> {
    let stop = |_| {
        theatre.press([KeyK]);
        theatre.run_for(40 * FRAME);
        let runner = theatre.runner();
        let (number, line) = (runner.history().len(), runner.line().unwrap());
        let stop = format!("{number} {}", line.text());
        theatre.press([Space]);
        stop
    };
    (0..count).map(stop).collect()
}

/// A folder whose list has the first three lines of [`STORY`].
fn three_read() -> tempfile::TempDir {
    let saves = tempfile::tempdir().unwrap();
    let mut theatre = open(saves.path(), STORY);
    assert_eq!(stops(&mut theatre, 2), ["1 Left.", "2 Yes."]);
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
        let saves = three_read();
        let mut theatre = open(saves.path(), &edited);
        assert_eq!(stops(&mut theatre, unread.len()), unread, "{edited}");
    }
}

#[test]
fn two_copies_of_a_game_keep_each_others_marks() {
    let saves = tempfile::tempdir().unwrap();
    let patched = format!("say Yes.\nsay Patched.\n{STORY}");
    let [mut one, mut other] = [STORY, &patched].map(|story| open(saves.path(), story));
    stops(&mut one, 2);
    stops(&mut other, 1);
    drop((other, one));
    assert_eq!(stops(&mut open(saves.path(), &patched), 1), ["6 Yes."]);
}

#[test]
fn lists_of_both_versions_open() {
    for list in [
        include_str!("../fixtures/read-lines-v1.ron"),
        include_str!("../fixtures/read-lines-v2.ron"),
    ] {
        let saves = tempfile::tempdir().unwrap();
        fs::write(saves.path().join("read-lines.ron"), list).unwrap();
        let mut theatre = open(saves.path(), STORY);
        theatre.press([KeyK]);
        theatre.run_for(40 * FRAME);
        assert_eq!(theatre.runner().history().len(), 4);
        drop(theatre);
        let mut edited = open(saves.path(), &format!("say Yes.\n{STORY}"));
        assert_eq!(stops(&mut edited, 1), ["1 Yes."]);
    }
}

#[test]
fn a_damaged_list_is_left_alone() {
    let saves = three_read();
    let path = saves.path().join("read-lines.ron");
    let damaged = &fs::read(&path).unwrap()[..50];
    fs::write(&path, damaged).unwrap();
    assert_eq!(stops(&mut open(saves.path(), STORY), 1), ["1 Left."]);
    assert_eq!(fs::read(&path).unwrap(), damaged);
}
