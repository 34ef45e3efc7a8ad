//! Keys and the camera.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
};
use bevy_tickwork_redstone::{
    BlockPos, CameraAction, CircuitView, EditAction, EditorCamera, EditorSelection, EditorShortcut,
    Facing, Heading, RedstoneEditor, SelectionAction, Tool,
};

use crate::app::Bench;

const HERE: BlockPos = BlockPos::new(1, 2, 3);
const CONTROL: (KeyCode, Key) = (KeyCode::ControlLeft, Key::Control);
const ESCAPE: (KeyCode, Key) = (KeyCode::Escape, Key::Escape);

/// On a layout where no letter is in its usual place.
fn letter(letter: &str) -> (KeyCode, Key) {
    (KeyCode::Backquote, Key::Character(letter.into()))
}

/// Presses and releases each chord in turn, all within one frame.
fn press(bench: &mut Bench, chords: &[&[(KeyCode, Key)]]) {
    for chord in chords {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            for (key_code, logical_key) in chord.iter().cloned() {
                bench.world_mut().write_message(KeyboardInput {
                    key_code,
                    logical_key,
                    state,
                    text: None,
                    repeat: false,
                    window: Entity::PLACEHOLDER,
                });
            }
        }
    }
    bench.update();
}

fn camera(bench: &mut Bench) -> (&EditorCamera, &Transform) {
    let mut cameras = bench.world_mut().query::<(&EditorCamera, &Transform)>();
    cameras.single(bench.world()).unwrap()
}

fn settle(bench: &mut Bench) {
    for _ in 0..40 {
        bench.update();
    }
}

#[test]
fn several_chords_in_one_slow_frame_each_keep_their_modifiers() {
    let mut bench = Bench::new();
    bench.place(HERE, "red_wool");
    press(
        &mut bench,
        &[&[letter("x")], &[CONTROL, letter("z")], &[letter("h")]],
    );
    assert_eq!(bench.get::<RedstoneEditor>().tool(), Tool::Wand);
    assert_eq!(bench.describe(HERE), "air");
    assert!(bench.get::<CircuitView>().redstone_only);
}

#[test]
fn sprinting_on_a_french_keyboard_undoes_nothing_and_a_russian_one_can_undo() {
    let mut bench = Bench::new();
    bench.place(HERE, "stone");
    bench.act(CameraAction::Fly);
    press(
        &mut bench,
        &[&[CONTROL, (KeyCode::KeyW, Key::Character("z".into()))]],
    );
    assert_eq!(bench.describe(HERE), "stone");
    press(
        &mut bench,
        &[&[CONTROL, (KeyCode::KeyZ, Key::Character("я".into()))]],
    );
    assert_eq!(bench.describe(HERE), "air");
}

#[test]
fn escape_lets_go_of_one_thing_at_a_time() {
    let mut bench = Bench::new();
    bench.place(HERE, "stone");
    bench.act(EditAction::ChooseTool(Tool::Wand));
    bench.act(CameraAction::Fly);
    let chords = ["a", "c", "v"].map(|it| [CONTROL, letter(it)]);
    press(&mut bench, &[&chords[0], &chords[1], &chords[2]]);

    let mut held = Vec::new();
    for _ in 0..5 {
        let selection = bench.get::<EditorSelection>();
        let (is_pasting, is_selected) = (selection.is_pasting(), selection.region().is_some());
        let has_wand = bench.get::<RedstoneEditor>().tool() == Tool::Wand;
        let all = [
            is_pasting,
            camera(&mut bench).0.is_flying(),
            has_wand,
            is_selected,
        ];
        held.push(all.iter().filter(|&&it| it).count());
        press(&mut bench, &[&[ESCAPE]]);
    }
    assert_eq!(held, [4, 3, 2, 1, 0]);
}

#[test]
fn arrows_go_by_where_the_camera_looks() {
    let mut bench = Bench::new();
    bench.act(EditAction::ChooseTool(Tool::Wand));
    for heading in Heading::ALL {
        bench.act(CameraAction::Face(heading.into()));
        assert_eq!(camera(&mut bench).0.facing(), heading.into());
        bench.act(SelectionAction::Select(HERE.into()));
        press(&mut bench, &[&[(KeyCode::ArrowRight, Key::ArrowRight)]]);
        let moved = HERE.step(heading.clockwise());
        assert_eq!(bench.get::<EditorSelection>().region(), Some(moved.into()));
    }
    bench.act(CameraAction::Face(Facing::Down));
    let camera = camera(&mut bench).0;
    assert_eq!(
        (camera.facing(), camera.heading()),
        (Facing::Down, Heading::North)
    );
}

#[test]
fn taking_off_and_landing_leave_the_view_as_it_is() {
    let mut bench = Bench::new();
    settle(&mut bench);
    let before = *camera(&mut bench).1;
    for action in [CameraAction::Fly, CameraAction::Orbit] {
        bench.act(action);
        settle(&mut bench);
        let (state, now) = camera(&mut bench);
        assert_eq!(state.is_flying(), action == CameraAction::Fly);
        assert!(now.translation.abs_diff_eq(before.translation, 0.01));
        assert!(now.rotation.abs_diff_eq(before.rotation, 0.001));
    }
}

#[test]
fn the_manual_lists_every_key() {
    let manual = include_str!("../../../../docs/workbench.md");
    for shortcut in EditorShortcut::all() {
        for keys in shortcut.keys.split(", ") {
            assert!(manual.contains(&format!("`{keys}`")), "{keys} is missing");
        }
    }
}

#[test]
fn with_shift_a_selection_turns_the_other_way() {
    let mut bench = Bench::new();
    bench.place(HERE, "observer[facing=north]");
    bench.act(SelectionAction::SelectAll);
    let shift = (KeyCode::ShiftLeft, Key::Shift);
    press(&mut bench, &[&[letter("x")], &[shift, letter("R")]]);
    assert!(bench.describe(HERE).contains("facing=west"));
}
