//! Keys and clicks.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};

use super::{Action, EditorCamera, EditorSystems, PALETTE, RedstoneEditor, unsaved::Answer};
use crate::BlockClicked;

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
    editors: Query<&RedstoneEditor>,
    keys: Res<ButtonInput<Key>>,
) {
    if editors
        .get(click.entity)
        .is_ok_and(|editor| editor.question.is_none())
    {
        commands.trigger(match click.button {
            PointerButton::Primary if is_held(&keys, Key::Shift) => Action::Select(click.hit.pos),
            PointerButton::Primary => Action::Apply(click.hit),
            PointerButton::Secondary => Action::Break(click.hit.pos),
            PointerButton::Middle => Action::Copy(click.hit.pos),
        });
    }
}

fn read_keys(
    mut commands: Commands,
    mut presses: MessageReader<KeyboardInput>,
    keys: Res<ButtonInput<Key>>,
    editor: Query<&RedstoneEditor>,
    camera: Query<(), With<EditorCamera>>,
) {
    let Ok(editor) = editor.single() else {
        return presses.clear();
    };
    if editor.question.is_some() {
        for answer in presses.read().filter_map(answer_for) {
            commands.trigger(Action::Answer(answer));
        }
        return;
    }
    if camera.is_empty() {
        return presses.clear();
    }
    let control = is_held(&keys, Key::Control) || is_held(&keys, Key::Super);
    let shift = is_held(&keys, Key::Shift);
    let slots = PALETTE.len();
    for press in presses.read().filter(|input| input.state.is_pressed()) {
        // Letters go by what is printed on the key, so that Ctrl+Z is right on any layout.
        let letter = match &press.logical_key {
            Key::Character(text) => text.to_lowercase(),
            _ => String::new(),
        };
        let action = match (control, letter.as_str(), press.key_code) {
            (true, "z", _) if shift => Action::Redo,
            (true, "z", _) => Action::Undo,
            (true, "y", _) => Action::Redo,
            (true, "s", _) if !press.repeat => Action::Save,
            (true, ..) => continue,
            (_, "r", _) => Action::Turn,
            (_, "f", _) => Action::Frame,
            (_, ".", _) => Action::Step,
            (_, "q", _) => Action::Hold(editor.slot.unwrap_or(slots).checked_sub(1)),
            (_, "e", _) => Action::Hold(Some(editor.slot.map_or(0, |slot| (slot + 1) % slots))),
            (.., KeyCode::Escape | KeyCode::Digit0) => Action::Hold(None),
            (.., KeyCode::Space) if !press.repeat => Action::Pause,
            (.., KeyCode::PageUp | KeyCode::ArrowUp) => Action::Layer(1),
            (.., KeyCode::PageDown | KeyCode::ArrowDown) => Action::Layer(-1),
            (.., code) => match DIGITS.iter().position(|&digit| digit == code) {
                Some(slot) => Action::Hold(Some(slot)),
                None => continue,
            },
        };
        commands.trigger(action);
    }
}

/// A key that was already held when the question came up does not answer it.
fn answer_for(input: &KeyboardInput) -> Option<Answer> {
    match &input.logical_key {
        _ if !input.state.is_pressed() || input.repeat => None,
        Key::Enter => Some(Answer::Save),
        Key::Escape => Some(Answer::Cancel),
        Key::Character(letter) if letter.eq_ignore_ascii_case("d") => Some(Answer::Discard),
        _ => None,
    }
}
