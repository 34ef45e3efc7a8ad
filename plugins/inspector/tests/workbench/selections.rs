//! The selection through its actions, its handles and its panel.

use std::path::Path;

use bevy::{
    camera::NormalizedRenderTarget,
    picking::pointer::{Location, PointerAction, PointerId, PointerInput},
    prelude::*,
    window::{PrimaryWindow, WindowRef},
};
use bevy_tickwork_inspector::{
    egui::{Key, Modifiers},
    workbench::{edit_menu, selection_panel},
};
use bevy_tickwork_redstone::{
    BlockBox, BlockChange, BlockPos, CameraAction, Circuit, DebugAction, EditAction, EditorCamera,
    EditorFile, EditorSelection, Facing, FileAction, ItemStack, Notice, RedstoneEditor, Rules,
    SelectionAction,
};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};

use crate::app::Bench;

fn at(x: i32, y: i32, z: i32) -> BlockPos {
    BlockPos::new(x, y, z)
}

/// Runs commands, which `;` separates, and returns what the last one said.
fn run(bench: &mut Bench, lines: &str) -> String {
    for line in lines.split(';') {
        bench.act(SelectionAction::Run(line.parse().unwrap()));
    }
    said(bench)
}

fn said(bench: &Bench) -> String {
    match bench.get::<RedstoneEditor>().notice().unwrap() {
        Notice::Done(text) => text.clone(),
        Notice::Problem(text) => format!("! {text}"),
    }
}

fn region(bench: &Bench) -> Option<(BlockPos, BlockPos)> {
    let region = bench.get::<EditorSelection>().region()?;
    Some((region.low(), region.high()))
}

/// A row of three is selected: wool, a gap, and an observer that faces east.
fn sample() -> Bench {
    let mut bench = Bench::new();
    run(
        &mut bench,
        "/setblock 0 0 0 red_wool; /setblock 2 0 0 observer[facing=east]",
    );
    run(&mut bench, "//pos1 0,0,0; //pos2 2,0,0");
    bench
}

/// Does something with the mouse where that point of the scene is shown.
fn point(bench: &mut Bench, at: Vec3, action: PointerAction) {
    let world = bench.world_mut();
    let mut cameras = world.query_filtered::<(&Camera, &GlobalTransform), With<EditorCamera>>();
    let (camera, eye) = cameras.iter(world).next().unwrap();
    let position = camera.world_to_viewport(eye, at).unwrap();
    let window = world
        .query_filtered::<Entity, With<PrimaryWindow>>()
        .single(world);
    let target = NormalizedRenderTarget::Window(WindowRef::Primary.normalize(window.ok()).unwrap());
    let location = Location { target, position };
    world.write_message(PointerInput::new(PointerId::Mouse, location, action));
    bench.update();
    bench.update();
}

fn hover(bench: &mut Bench, at: Vec3) {
    point(bench, at, PointerAction::Move { delta: Vec2::ONE });
}

#[test]
fn each_command_says_what_it_did() {
    let mut bench = sample();
    for (line, reply) in [
        ("//stack 602 up", "1,204 blocks changed."),
        ("//undo", "1 edit undone: 1,204 blocks changed."),
        ("//undo 9", "2 edits undone."),
        ("//undo", "! There is nothing to undo."),
        ("//copy", "! There are no blocks there."),
        ("//redo 2; //copy", "2 blocks copied."),
        ("//replace ice stone", "0 blocks changed."),
    ] {
        assert_eq!(run(&mut bench, line), reply);
    }
}

#[test]
fn a_turn_in_place_takes_the_box_along_and_undo_brings_it_back() {
    let mut bench = sample();
    bench.act(SelectionAction::Rotate(1));
    assert_eq!(region(&bench), Some((at(1, 0, -1), at(1, 0, 1))));
    assert_eq!(
        bench.describe(at(1, 0, 1)),
        "observer[facing=south,powered=false]"
    );
    bench.act(EditAction::Undo);
    assert_eq!(region(&bench), Some((at(0, 0, 0), at(2, 0, 0))));
    assert_eq!(bench.describe(at(0, 0, 0)), "red_wool");
}

#[test]
fn the_preview_stands_on_the_face_that_is_pointed_at_and_is_turned_and_nudged() {
    let mut bench = sample();
    bench.act(CameraAction::Fit);
    bench.act(SelectionAction::Copy);
    bench.act(SelectionAction::StartPaste);
    let target = |bench: &Bench| {
        bench
            .get::<EditorSelection>()
            .paste_target()
            .map(BlockBox::low)
    };
    hover(&mut bench, Vec3::new(2.5, 1.0, 0.5));
    assert_eq!(target(&bench), Some(at(1, 1, 0)));
    hover(&mut bench, Vec3::new(3.0, 0.5, 0.5));
    assert_eq!(target(&bench), Some(at(3, 0, 0)));
    bench.act(SelectionAction::Rotate(1));
    bench.act(SelectionAction::Nudge(Facing::Up));
    assert_eq!(bench.get::<Circuit>().len(), 2);

    bench.act(SelectionAction::ConfirmPaste);
    assert_eq!(target(&bench), None);
    assert_eq!(region(&bench), Some((at(3, 1, -1), at(3, 1, 1))));
    assert_eq!(bench.describe(at(3, 1, -1)), "red_wool");
}

#[test]
fn a_handle_is_dragged_to_resize_the_box_but_not_through_it() {
    let mut bench = sample();
    bench.act(CameraAction::Frame(BlockBox::between(
        at(-4, 0, -4),
        at(8, 0, 4),
    )));
    (0..40).for_each(|_| bench.update());
    let along = |x| Vec3::new(x, 0.5, 0.5);
    hover(&mut bench, along(3.6));
    point(
        &mut bench,
        along(3.6),
        PointerAction::Press(PointerButton::Primary),
    );
    for (x, high) in [(6.7, 5), (2.5, 1), (-3.0, 0)] {
        hover(&mut bench, along(x));
        assert_eq!(region(&bench), Some((at(0, 0, 0), at(high, 0, 0))));
    }
    point(
        &mut bench,
        along(-3.0),
        PointerAction::Release(PointerButton::Primary),
    );
    hover(&mut bench, along(5.0));
    assert_eq!(region(&bench), Some((at(0, 0, 0), at(0, 0, 0))));
}

#[test]
fn a_file_is_read_into_the_clipboard_which_outlives_the_build() {
    let mut bench = Bench::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/circuits");
    let mut read = |name| {
        bench.act(SelectionAction::PasteFile(folder.join(name)));
        while bench.get::<EditorSelection>().is_reading() {
            bench.update();
        }
        (said(&bench), bench.get::<EditorSelection>().is_pasting())
    };
    assert!(read("door.mcstructure").1);
    let (complaint, is_pasting) = read("door.scenario");
    assert!(complaint.starts_with("! Cannot paste door.scenario: ") && !is_pasting);

    run(&mut bench, "//pos1 1,2,3");
    bench.act(FileAction::New(Rules::Java));
    assert_eq!(region(&bench), None);
    run(&mut bench, "//paste 0,0,0");
    assert_eq!(bench.describe(at(4, 2, 1)), "iron_block");
}

#[test]
fn cutting_a_full_chest_is_unsaved_work_until_it_is_undone() {
    let mut bench = Bench::new();
    let has_edits = |bench: &Bench| bench.get::<EditorFile>().has_unsaved_edits();
    run(&mut bench, "/setblock 0 0 0 chest; //pos1 0,0,0");
    let eggs = ItemStack::new("egg", 3);
    let stacks = BlockChange::stacks(at(0, 0, 0), [(0, eggs)].into_iter().collect());
    bench.act(EditAction::Apply(vec![stacks]));
    run(&mut bench, "//stack 2 up; //move 1 up; //cut");
    assert!(has_edits(&bench));
    run(&mut bench, "//undo 5");
    assert!(!has_edits(&bench));
}

#[test]
fn a_move_in_the_past_takes_later_edits_along_and_outlasts_a_reset() {
    let mut bench = sample();
    bench.act(DebugAction::Step(4));
    run(&mut bench, "/setblock 1 0 0 glass");
    bench.act(DebugAction::StepBack(2));
    assert_eq!(bench.describe(at(1, 0, 0)), "air");
    run(&mut bench, "//move 1 up");
    for action in [DebugAction::Pause, DebugAction::Reset] {
        bench.act(action);
        assert_eq!(bench.describe(at(1, 1, 0)), "glass");
        assert_eq!(bench.get::<Circuit>().len(), 3);
    }
}

fn click(harness: &mut Harness<Bench>, label: &str) {
    harness.get_by_label(label).click();
    harness.run();
    harness.state_mut().update();
    harness.run();
}

fn retype(harness: &mut Harness<Bench>, label: &str, text: &str) {
    harness.get_by_label(label).focus();
    harness.run();
    harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    harness.get_by_label(label).type_text(text);
    harness.key_press(Key::Enter);
    harness.run();
    harness.state_mut().update();
    harness.run();
}

#[test]
fn the_panel_edits_corners_stacks_and_replaces() {
    let mut harness = sample().showing(selection_panel);
    retype(&mut harness, "Second X", "1");
    harness.get_by_label("2 × 1 × 1, 1 block");
    retype(&mut harness, "Amount", "3");
    click(&mut harness, "S");
    click(&mut harness, "Stack");
    assert_eq!(harness.state().describe(at(0, 0, 3)), "red_wool");

    click(&mut harness, "Select all");
    retype(&mut harness, "Blocks to replace", "Red Wool, dirt");
    retype(&mut harness, "Block", "blue wol");
    click(&mut harness, "Replace");
    harness.get_by_label("Not done: there is no block called `blue_wol`.");
    retype(&mut harness, "Block", "blue wool");
    click(&mut harness, "Replace");
    assert_eq!(said(harness.state()), "4 blocks changed.");
    assert_eq!(harness.state().describe(at(0, 0, 3)), "blue_wool");
}

#[test]
fn the_menu_offers_only_what_can_be_done() {
    let mut harness = sample().showing(edit_menu);
    let enabled = |harness: &Harness<Bench>| {
        ["Redo", "Cut", "Paste"].map(|it| {
            !harness
                .get_by_label_contains(it)
                .accesskit_node()
                .is_disabled()
        })
    };
    assert_eq!(enabled(&harness), [false, true, false]);
    for label in ["Cut Ctrl+X", "Undo Ctrl+Z", "Deselect Esc"] {
        click(&mut harness, label);
    }
    assert_eq!(enabled(&harness), [true, false, true]);
}
