//! A save writes what was asked for, and loses nothing unasked.

use std::fs;

use bevy::prelude::*;
use bevy_tickwork_redstone::{
    Answer, BlockPos, Build, Circuit, DebugAction, EditAction, EditorFile, FileAction,
    RedstoneClock, Rules, Signal, SignalAction, Signals,
};
use tempfile::tempdir;

use super::{EXTENSIONS, blocks_in, lamp_file, spot};
use crate::app::Bench;

const WITH_ENTITY: &[u8] =
    include_bytes!("../../../../redstone/tests/redstone/fixtures/files/save_entities.schem");

#[test]
fn a_build_opens_paused_and_is_saved_to_its_own_file() {
    for extension in EXTENSIONS {
        let folder = tempdir().unwrap();
        let path = lamp_file(folder.path(), &format!("a \"lamp\" №1.{extension}"));
        let mut bench = Bench::with_file(&path);
        assert!(bench.get::<RedstoneClock>().is_paused());
        assert_eq!(bench.work(), (1, false));
        for blocks in [2, 3] {
            bench.place(spot(blocks), "stone");
            let title = &bench.main_window().unwrap().1.title;
            assert!(title.starts_with(&format!("a \"lamp\" №1.{extension} * - ")));
            bench.file_action(FileAction::Save);
            assert_eq!(bench.work(), (blocks as usize, false));
            assert_eq!(blocks_in(&path), blocks as usize);
        }
        assert!(!bench.main_window().unwrap().1.title.contains('*'));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_new_circuit_wants_a_name_once() {
    for (rules, name) in [
        (Rules::Java, "new.litematic"),
        (Rules::Bedrock, "new.MCSTRUCTURE"),
    ] {
        let (folder, mut bench) = (tempdir().unwrap(), Bench::new());
        let path = folder.path().join(name);
        bench.world_mut().trigger(FileAction::New(rules));
        bench.world_mut().flush();
        bench.place(spot(3), "stone");
        bench.file_action(FileAction::Save);
        assert!(bench.get::<EditorFile>().wants_name());
        bench.file_action(FileAction::SaveAs(path.clone()));
        bench.place(spot(4), "stone");
        bench.file_action(FileAction::Save);

        assert_eq!(bench.work(), (2, false));
        let saved = Build::open(path).unwrap();
        assert_eq!((saved.rules(), saved.size()), (rules, UVec3::new(5, 1, 1)));
    }
}

#[test]
fn a_new_circuit_far_from_the_origin_is_saved_without_the_space_between() {
    let (folder, mut bench) = (tempdir().unwrap(), Bench::new());
    let path = folder.path().join("far.mcstructure");
    bench.place(BlockPos::new(900_000, 2, -900_000), "stone");
    bench.file_action(FileAction::SaveAs(path.clone()));
    assert_eq!(Build::open(path).unwrap().size(), UVec3::new(1, 3, 1));
}

#[test]
fn a_build_that_has_grown_below_the_origin_shifts_once() {
    for extension in EXTENSIONS {
        let folder = tempdir().unwrap();
        let path = lamp_file(folder.path(), &format!("lamp.{extension}"));
        let mut bench = Bench::with_file(&path);
        bench.act(SignalAction::Add(Signal::new("out", [spot(0)]).unwrap()));
        bench.place(spot(-3), "red_wool");
        bench.file_action(FileAction::Save);
        assert_eq!(bench.describe(spot(-3)), "red_wool");
        bench.place(spot(-1), "blue_wool");
        bench.file_action(FileAction::Save);

        for _ in 0..2 {
            bench.file_action(FileAction::Revert);
            let row = [0, 1, 2, 3].map(|x| bench.describe(spot(x)));
            assert_eq!(row[..3], ["red_wool", "air", "blue_wool"], "{extension}");
            assert!(row[3].starts_with("redstone_lamp"));
            assert_eq!(
                bench.get::<Signals>().get("out").unwrap().cells(),
                [spot(3)]
            );
            bench.file_action(FileAction::Save);
            assert_eq!(
                (bench.work(), bench.file_question()),
                ((3, false), default())
            );
        }
    }
}

#[test]
fn a_file_that_has_changed_on_disk_is_replaced_only_if_the_user_says_so() {
    let folder = tempdir().unwrap();
    let path = lamp_file(folder.path(), "lamp.schem");
    let mut bench = Bench::with_file(&path);
    bench.place(spot(1), "stone");
    fs::write(&path, WITH_ENTITY).unwrap();
    for save in [FileAction::Save, FileAction::SaveOver(path.clone())] {
        bench.file_action(save);
        assert_eq!(bench.file_question(), "lamp.schem has changed on disk");
        bench.answer_file(Answer::Cancel);
        assert_eq!(fs::read(&path).unwrap(), WITH_ENTITY);
        assert_eq!(bench.work(), (2, true));
    }
    bench.file_action(FileAction::Save);
    bench.answer_file(Answer::Save);
    assert_eq!((bench.work(), blocks_in(&path)), ((2, false), 2));

    fs::remove_file(&path).unwrap();
    bench.file_action(FileAction::Save);
    assert_eq!(blocks_in(&path), 2);
}

#[test]
fn another_file_is_replaced_only_if_the_user_says_so() {
    let folder = tempdir().unwrap();
    let (own, other) = (
        lamp_file(folder.path(), "a.schem"),
        folder.path().join("b.schem"),
    );
    fs::write(&other, "precious").unwrap();
    let mut bench = Bench::with_file(&own);
    bench.file_action(FileAction::SaveAs(other.clone()));
    assert_eq!(bench.file_question(), "Replace b.schem?");
    bench.answer_file(Answer::Cancel);
    assert_eq!(fs::read(&other).unwrap(), b"precious");
    assert_eq!(bench.work(), (1, false));

    bench.file_action(FileAction::SaveAs(other.clone()));
    bench.answer_file(Answer::Save);
    assert_eq!(bench.get::<EditorFile>().path(), Some(&*other));
    assert_eq!(blocks_in(other), 1);
}

#[test]
fn the_other_editions_format_is_an_export_that_says_what_it_lacks() {
    let folder = tempdir().unwrap();
    let [own, export] = ["stand.schem", "stand.mcstructure"].map(|it| folder.path().join(it));
    fs::write(&own, WITH_ENTITY).unwrap();
    let mut bench = Bench::with_file(&own);
    bench.place(spot(9), "stone");
    bench.file_action(FileAction::SaveAs(export.clone()));
    let question = bench.get::<EditorFile>().question().unwrap();
    assert!(
        question
            .details()
            .iter()
            .any(|it| it.contains("armor_stand"))
    );
    assert!(!export.exists());

    bench.answer_file(Answer::Save);
    assert_eq!(bench.work(), (blocks_in(export), true));
    assert!(bench.file_notice().starts_with("Exported"));
    assert_eq!(bench.get::<EditorFile>().path(), Some(&*own));
    bench.act(EditAction::Undo);
    assert!(!bench.work().1);
}

#[test]
fn what_a_format_lacks_is_asked_about_once() {
    let folder = tempdir().unwrap();
    let mut bench = Bench::with_file(&lamp_file(folder.path(), "lamp.litematic"));
    let path = folder.path().join("lamp.nbt");
    bench.file_action(FileAction::SaveAs(path.clone()));
    assert_eq!(
        bench.file_question(),
        "lamp.nbt cannot hold all of this build"
    );
    bench.answer_file(Answer::Save);
    bench.place(spot(1), "stone");
    bench.file_action(FileAction::Save);
    assert_eq!((bench.work(), blocks_in(path)), ((2, false), 2));
}

#[test]
fn a_save_that_fails_says_why_and_changes_nothing() {
    let folder = tempdir().unwrap();
    let own = lamp_file(folder.path(), "lamp.schem");
    let mut bench = Bench::with_file(&own);
    bench.place(spot(1), "stone");
    let mut permissions = fs::metadata(&own).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&own, permissions).unwrap();
    fs::create_dir(folder.path().join("folder.schem")).unwrap();

    for (name, cause) in [
        ("lamp.schem", "read-only"),
        ("folder.schem", "not an ordinary file"),
        ("lamp.schem/inside.schem", "inside.schem: "),
    ] {
        bench.file_action(FileAction::SaveOver(folder.path().join(name)));
        assert!(bench.file_question().starts_with("Cannot save"), "{name}");
        assert!(bench.file_notice().contains(cause), "{name}");
        bench.answer_file(Answer::Cancel);
        assert_eq!(bench.work(), (2, true));
        assert_eq!(bench.get::<EditorFile>().path(), Some(&*own));
    }
    assert_eq!(blocks_in(own), 1);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn quick_saves_are_all_made_in_order_and_a_later_edit_stays_unsaved() {
    let folder = tempdir().unwrap();
    let (first, second) = (
        lamp_file(folder.path(), "a.schem"),
        folder.path().join("b.schem"),
    );
    let mut bench = Bench::with_file(&first);
    bench.place(spot(1), "stone");
    bench.act(FileAction::Save);
    bench.place(spot(2), "stone");
    bench
        .world_mut()
        .trigger(FileAction::SaveAs(second.clone()));
    bench.file_action(FileAction::Save);
    assert_eq!([&first, &second].map(blocks_in), [2, 3]);
    assert_eq!(
        (bench.work(), bench.file_question()),
        ((3, false), default())
    );

    bench.act(FileAction::Save);
    bench.place(spot(3), "stone");
    bench.finish_files();
    assert_eq!((bench.work(), blocks_in(second)), ((4, true), 3));
}

#[test]
fn a_save_in_mid_push_or_in_the_past_has_every_block() {
    for (rules, name) in [
        (Rules::Java, "push.schem"),
        (Rules::Bedrock, "push.mcstructure"),
    ] {
        let (folder, mut bench) = (tempdir().unwrap(), Bench::new());
        let path = folder.path().join(name);
        bench.file_action(FileAction::New(rules));
        bench.place(spot(1), "piston[facing=east]");
        bench.place(spot(2), "red_wool");
        bench.place(spot(0), "redstone_block");
        while bench.get::<Circuit>().moving_blocks().count() == 0 {
            bench.act(DebugAction::Step(1));
        }
        bench.file_action(FileAction::SaveAs(path.clone()));
        let saved = Build::open(&path).unwrap();
        assert_eq!(saved.catalog().describe(saved.get(spot(3))), "red_wool");

        bench.act(DebugAction::Step(8));
        bench.place(spot(9), "stone");
        bench.act(DebugAction::StepBack(2));
        bench.file_action(FileAction::Save);
        assert_eq!((bench.work(), blocks_in(path)), ((4, false), 5));
    }
}

#[test]
fn a_name_with_no_known_extension_is_given_that_of_the_build() {
    let folder = tempdir().unwrap();
    let [own, other] = ["adder 1.5.schem", "other.schem"].map(|it| folder.path().join(it));
    fs::write(&other, "theirs").unwrap();
    let mut bench = Bench::new();
    bench.file_action(FileAction::New(Rules::Java));
    bench.place(spot(0), "stone");
    bench.file_action(FileAction::SaveAs(folder.path().join("adder 1.5")));
    assert_eq!(bench.get::<EditorFile>().path(), Some(&*own));
    bench.file_action(FileAction::SaveOver(folder.path().join("other")));
    assert_eq!(bench.file_question(), "Replace other.schem?");
}
