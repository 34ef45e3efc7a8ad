//! The menu and the dialogs, by keys and clicks.

use std::fs;

use bevy_tickwork_inspector::{
    egui::{Event, Key, Modifiers},
    workbench::{DemoBuild, DemoBuilds, FilePicker, file_dialogs, file_menu},
};
use bevy_tickwork_redstone::{Circuit, EditorFile, EditorStorage, FileAction, FilePrompt, Rules};
use egui_kittest::{Harness, kittest::Queryable};
use tempfile::tempdir;

use super::{blocks_in, lamp_file, recovery::crash, spot};
use crate::{app::Bench, building::type_at_once};

type Window = Harness<'static, Bench>;

fn settle(window: &mut Window) {
    for _ in 0..3 {
        window.run_steps(3);
        window.state_mut().finish_files();
    }
}

fn click(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    settle(window);
}

fn press(window: &mut Window, key: Key) {
    window.key_press(key);
    settle(window);
}

/// In a slow frame, egui takes the letter of a shortcut for text.
fn prompt(window: &mut Window, prompt: FilePrompt) {
    window.state_mut().act(prompt);
    window.input_mut().events.push(Event::Text("o".into()));
    settle(window);
}

/// All of it in one frame, as on a slow machine.
fn enter(window: &mut Window, text: &str) {
    type_at_once(window, &format!("{text}\n"));
    settle(window);
}

fn is_picking(window: &Window) -> bool {
    window.state().world().resource::<FilePicker>().is_open()
}

#[test]
fn a_whole_path_is_typed_to_save_and_to_open() {
    let (folder, mut window) = (tempdir().unwrap(), Bench::new().showing(file_dialogs));
    let path = folder.path().join("my №1.litematic");
    prompt(&mut window, FilePrompt::New);
    press(&mut window, Key::J);
    window.state_mut().place(spot(0), "stone");
    prompt(&mut window, FilePrompt::Save);
    enter(&mut window, path.to_str().unwrap());
    assert_eq!((window.state().work(), blocks_in(&path)), ((1, false), 1));

    prompt(&mut window, FilePrompt::New);
    press(&mut window, Key::B);
    assert_eq!(window.state().get::<Circuit>().rules(), Rules::Bedrock);
    prompt(&mut window, FilePrompt::Open);
    enter(&mut window, path.to_str().unwrap());
    assert_eq!(window.state().get::<EditorFile>().path(), Some(&*path));
    assert!(!is_picking(&window));
}

#[test]
fn a_name_gets_its_extension_and_replaces_nothing_unasked() {
    let folder = tempdir().unwrap();
    let bench = Bench::with_file(&lamp_file(folder.path(), "lamp.schem"));
    let (mut window, other) = (
        bench.showing(file_dialogs),
        folder.path().join("v1.2.schem"),
    );
    fs::write(&other, "precious").unwrap();
    for typed in [" v1.2 ", "v1.2.schem"] {
        prompt(&mut window, FilePrompt::SaveAs);
        enter(&mut window, typed);
        assert!(is_picking(&window));
        press(&mut window, Key::Escape);
        assert!(!is_picking(&window) && !window.state().get::<EditorFile>().is_asking());
        assert_eq!(fs::read(&other).unwrap(), b"precious");
    }
    prompt(&mut window, FilePrompt::SaveAs);
    enter(&mut window, "v1.2");
    click(&mut window, "Replace");
    assert_eq!(blocks_in(other), 1);
}

#[test]
fn the_question_is_answered_by_keys() {
    let folder = tempdir().unwrap();
    let path = lamp_file(folder.path(), "lamp.schem");
    let mut window = Bench::new().showing(file_dialogs);
    for (key, left, saved) in [(Key::Enter, 0, 2), (Key::Escape, 3, 2)] {
        let bench = window.state_mut();
        bench.file_action(FileAction::Open(path.clone()));
        bench.place(spot(bench.work().0 as i32), "stone");
        bench.act(FileAction::New(Rules::Java));
        // As when it was a typed command.
        press(&mut window, Key::Enter);
        window.get_by_label("Starting a new circuit would lose them.");
        press(&mut window, key);
        assert_eq!((window.state().work().0, blocks_in(&path)), (left, saved));
    }
    window.state_mut().act(FileAction::New(Rules::Java));
    settle(&mut window);
    for (modifiers, left) in [(Modifiers::NONE, 3), (Modifiers::ALT, 0)] {
        window.key_press_modifiers(modifiers, Key::D);
        settle(&mut window);
        assert_eq!((window.state().work().0, blocks_in(&path)), (left, 2));
    }
}

#[test]
fn work_is_offered_until_it_is_recovered_or_deleted() {
    let data = tempdir().unwrap();
    crash(data.path(), "lamp.schem");
    for (button, blocks, left) in [("Not now", 0, 1), ("Recover", 2, 1), ("Delete", 0, 0)] {
        let mut window = Bench::with_storage(data.path()).showing(file_dialogs);
        window.get_by_label_contains("lamp.schem, ");
        click(&mut window, button);
        assert!(window.query_by_label("Recover unsaved work?").is_none());
        assert_eq!(window.state().work().0, blocks);
        drop(window);
        assert_eq!(EditorStorage::open(&data).recoverable().len(), left);
    }
}

#[test]
fn the_welcome_card_opens_a_demo_and_goes_at_the_first_action() {
    let vault = include_bytes!("../fixtures/storage-1/recovery/1/build.schem");
    let actions: [fn(&mut Window); 3] = [
        |window| {
            click(window, "Vault");
            let file = window.state().get::<EditorFile>();
            assert_eq!(
                file.suggested_path(Rules::Java).to_str(),
                Some("Vault.schem")
            );
        },
        |window| press(window, Key::Num1),
        |window| window.state_mut().place(spot(0), "stone"),
    ];
    for action in actions {
        let mut bench = Bench::new();
        bench.insert_resource(DemoBuilds(vec![DemoBuild::new("Vault", "A door", vault)]));
        let mut window = bench.showing(file_dialogs);
        window.get_by_label("Redstone workbench");
        action(&mut window);
        settle(&mut window);
        assert!(window.query_by_label("Redstone workbench").is_none());
    }
}

#[test]
fn the_menu_opens_a_recent_file_and_asks_before_it_quits() {
    let data = tempdir().unwrap();
    let mut bench = Bench::with_storage(data.path());
    bench.file_action(FileAction::Open(lamp_file(data.path(), "lamp.schem")));
    bench.file_action(FileAction::New(Rules::Java));
    let mut window = bench.showing(file_menu);
    window.get_by_label_contains("Open recent").click();
    settle(&mut window);
    click(&mut window, "lamp.schem");
    window.state_mut().place(spot(1), "stone");
    click(&mut window, "Quit Ctrl+Q");
    assert_eq!(
        window.state().file_question(),
        "Save the changes to lamp.schem?"
    );
}
