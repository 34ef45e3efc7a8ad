//! Keys and clicks.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};

use super::EditorSystems;
use crate::{
    BlockClicked, CameraAction, CircuitView, DebugAction, EditAction, EditorCamera, EditorFile,
    FilePrompt, HandAction, RedstoneEditor, Tool, ViewAction,
};

const DIGITS: [KeyCode; 9] = [
    KeyCode::Digit1,
    KeyCode::Digit2,
    KeyCode::Digit3,
    KeyCode::Digit4,
    KeyCode::Digit5,
    KeyCode::Digit6,
    KeyCode::Digit7,
    KeyCode::Digit8,
    KeyCode::Digit9,
];

pub(super) fn plugin(app: &mut App) {
    app.add_observer(read_click)
        .add_systems(Update, read_keys.in_set(EditorSystems::Input));
}

/// In a slow frame a modifier can go down and up again around the key that it modifies.
pub(super) fn is_held(keys: &ButtonInput<Key>, modifier: Key) -> bool {
    keys.pressed(modifier.clone()) || keys.just_released(modifier)
}

fn read_click(
    click: On<BlockClicked>,
    mut commands: Commands,
    editors: Query<(&RedstoneEditor, &EditorFile)>,
    keys: Res<ButtonInput<Key>>,
) {
    let Some((editor, _)) = editors
        .get(click.entity)
        .ok()
        .filter(|(_, file)| !file.is_asking())
    else {
        return;
    };
    let pos = click.hit.pos;
    match (click.button, editor.tool) {
        (PointerButton::Middle, _) => commands.trigger(HandAction::Take(pos)),
        (PointerButton::Primary, Tool::Build) if !is_held(&keys, Key::Shift) => {
            commands.trigger(EditAction::Break(pos));
        }
        (PointerButton::Secondary, Tool::Build) => commands.trigger(HandAction::Place(click.hit)),
        (PointerButton::Primary, _) => commands.trigger(EditAction::Pick(pos)),
        (PointerButton::Secondary, _) => commands.trigger(EditAction::Use(pos)),
    }
}

fn read_keys(
    mut commands: Commands,
    mut presses: MessageReader<KeyboardInput>,
    keys: Res<ButtonInput<Key>>,
    editor: Query<(&RedstoneEditor, &EditorFile, &CircuitView)>,
    camera: Query<(), With<EditorCamera>>,
) {
    let Ok((editor, file, view)) = editor.single() else {
        return presses.clear();
    };
    if camera.is_empty() || file.is_asking() {
        return presses.clear();
    }
    let control = is_held(&keys, Key::Control) || is_held(&keys, Key::Super);
    let shift = is_held(&keys, Key::Shift);
    for press in presses.read().filter(|input| input.state.is_pressed()) {
        // Letters go by what is printed on the key, so that Ctrl+Z is right on any layout.
        let letter = match &press.logical_key {
            Key::Character(text) => text.to_lowercase(),
            _ => String::new(),
        };
        match (control, letter.as_str(), press.key_code) {
            (true, "z", _) if shift => commands.trigger(EditAction::Redo),
            (true, "z", _) => commands.trigger(EditAction::Undo),
            (true, "y", _) => commands.trigger(EditAction::Redo),
            (true, "s", _) if !press.repeat => commands.trigger(FilePrompt::Save),
            (true, ..) => {}
            (_, "r", _) => match (editor.tool, view.hovered) {
                (Tool::Point, Some(hit)) => commands.trigger(EditAction::Turn(hit.pos)),
                _ => commands.trigger(HandAction::Turn),
            },
            (_, "f", _) => commands.trigger(CameraAction::Fit),
            (_, ".", _) => commands.trigger(DebugAction::Step(1)),
            (.., KeyCode::Escape | KeyCode::Digit0) => commands.trigger(HandAction::Empty),
            (.., KeyCode::Space) if !press.repeat => commands.trigger(DebugAction::TogglePause),
            (.., KeyCode::PageUp | KeyCode::ArrowUp) => commands.trigger(ViewAction::MoveSlice(1)),
            (.., KeyCode::PageDown | KeyCode::ArrowDown) => {
                commands.trigger(ViewAction::MoveSlice(-1));
            }
            (.., code) => {
                if let Some(slot) = DIGITS.iter().position(|&digit| digit == code) {
                    commands.trigger(HandAction::Select(slot));
                }
            }
        }
    }
}
