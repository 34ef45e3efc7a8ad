//! Whatever would lose unsaved work asks first.

use std::fs;

use bevy::prelude::*;
use bevy_tickwork_redstone::{
    Answer, Build, CustomFileDialogs, EditorFile, FileAction, FilePrompt, Rules, SignalAction,
};
use tempfile::tempdir;

use super::{blocks_in, lamp_file, spot};
use crate::app::Bench;

#[test]
fn each_way_to_another_build_asks_and_heeds_each_answer() {
    let folder = tempdir().unwrap();
    let other = lamp_file(folder.path(), "other.mcstructure");
    let (name, build) = ("Demo".to_owned(), Build::open(&other).unwrap());
    let mut bench = Bench::new();
    for (action, blocks) in [
        (FileAction::New(Rules::Java), 0),
        (FileAction::Open(other), 1),
        (FileAction::OpenBuild { name, build }, 1),
    ] {
        for answer in [Answer::Discard, Answer::Save] {
            let own = lamp_file(folder.path(), "lamp.schem");
            bench.file_action(FileAction::Open(own.clone()));
            bench.place(spot(1), "stone");
            bench.file_action(action.clone());
            assert_eq!(bench.file_question(), "Save the changes to lamp.schem?");
            bench.answer_file(Answer::Cancel);
            assert_eq!(
                (bench.work(), bench.file_question()),
                ((2, true), default())
            );

            bench.file_action(action.clone());
            bench.answer_file(answer);
            assert_eq!(bench.work(), (blocks, false));
            assert_eq!(blocks_in(own) == 2, answer == Answer::Save);
        }
    }
}

#[test]
fn revert_asks_and_cannot_be_answered_by_saving() {
    let folder = tempdir().unwrap();
    let path = lamp_file(folder.path(), "lamp.schem");
    let mut bench = Bench::with_file(&path);
    bench.place(spot(1), "stone");
    bench.file_action(FileAction::Revert);
    bench.answer_file(Answer::Save);
    assert_eq!(
        bench.file_question(),
        "Go back to lamp.schem as it was saved?"
    );
    bench.answer_file(Answer::Discard);
    assert_eq!((bench.work(), blocks_in(path)), ((1, false), 1));
}

#[test]
fn a_file_that_is_saved_while_it_opens_again_comes_back_with_the_changes() {
    let folder = tempdir().unwrap();
    let path = lamp_file(folder.path(), "lamp.schem");
    let mut bench = Bench::with_file(&path);
    bench.place(spot(1), "stone");
    bench.file_action(FileAction::Open(path.clone()));
    bench.answer_file(Answer::Save);
    assert_eq!(bench.work(), (2, false));

    bench.place(spot(2), "stone");
    bench.world_mut().trigger(FileAction::Save);
    bench.file_action(FileAction::Open(path));
    assert_eq!(
        (bench.work(), bench.file_question()),
        ((3, false), default())
    );
}

#[test]
fn a_file_that_cannot_be_opened_says_why_and_leaves_the_work() {
    let folder = tempdir().unwrap();
    let own = lamp_file(folder.path(), "lamp.schem");
    fs::write(folder.path().join("notes.schem"), "no build").unwrap();
    fs::copy(&own, folder.path().join("lamp.litematic")).unwrap();
    let mut bench = Bench::with_file(&own);
    bench.place(spot(1), "stone");
    for (name, cause) in [
        ("missing.schem", "os error"),
        ("notes.schem", "is not a"),
        ("lamp.litematic", "rename it"),
    ] {
        bench.file_action(FileAction::Open(folder.path().join(name)));
        let question = bench.get::<EditorFile>().question().unwrap();
        assert_eq!(question.title(), format!("Cannot open {name}"));
        assert!(question.details()[0].contains(cause), "{question:?}");
        bench.answer_file(Answer::Cancel);
        assert_eq!(bench.work(), (2, true));
    }
    bench.file_action(FileAction::Save);
    assert_eq!(blocks_in(own), 2);
}

#[test]
fn the_window_stays_until_the_work_is_really_saved() {
    let (folder, mut bench) = (tempdir().unwrap(), Bench::new());
    bench.place(spot(0), "stone");
    bench.close_window();
    bench.answer_file(Answer::Save);
    assert!(bench.get::<EditorFile>().wants_name());
    bench.answer_file(Answer::Cancel);
    assert!(!bench.get::<EditorFile>().is_asking());

    bench.close_window();
    bench.answer_file(Answer::Save);
    bench.file_action(FileAction::SaveAs(folder.path().join("export.schem")));
    assert_eq!(bench.file_question(), "Save the changes to New circuit?");
    bench.answer_file(Answer::Save);
    let inside_a_file = folder.path().join("export.schem/stone.mcstructure");
    bench.file_action(FileAction::SaveAs(inside_a_file));
    bench.answer_file(Answer::SaveAs);
    assert!(bench.main_window().is_some());

    let path = folder.path().join("stone.mcstructure");
    bench.file_action(FileAction::SaveAs(path.clone()));
    assert!(bench.main_window().is_none());
    assert_eq!(blocks_in(path), 1);
}

#[test]
fn only_an_editor_with_no_other_dialogs_shows_its_own_and_saves_a_copy() {
    for is_plain in [true, false] {
        let folder = tempdir().unwrap();
        let path = lamp_file(folder.path(), "lamp.schem");
        let mut bench = Bench::with_file(&path);
        if is_plain {
            let editor = bench.editor;
            let mut editor = bench.world_mut().entity_mut(editor);
            editor.remove::<CustomFileDialogs>();
        }
        bench.place(spot(1), "stone");
        bench.close_window();
        let world = bench.world_mut();
        let mut texts = world.query::<&Text>();
        let is_shown = texts
            .iter(world)
            .any(|it| it.starts_with("Save the changes"));
        assert_eq!(is_shown, is_plain);

        bench.answer_file(Answer::Cancel);
        bench.act(FilePrompt::Save);
        bench.finish_files();
        assert_eq!(path.with_file_name("lamp.edited.schem").exists(), is_plain);
        assert_eq!(blocks_in(path) == 1, is_plain);
    }
}

#[test]
fn closing_asks_about_a_recording_and_then_about_the_build() {
    let mut bench = Bench::new();
    bench.place(spot(0), "stone");
    bench.act(SignalAction::Record);
    for last in [Answer::Cancel, Answer::Discard] {
        bench.close_window();
        assert_eq!(bench.file_question(), "Close without saving the recording?");
        bench.answer_file(Answer::Discard);
        assert_eq!(bench.file_question(), "Save the changes to New circuit?");
        bench.answer_file(last);
    }
    assert!(bench.main_window().is_none());
}
