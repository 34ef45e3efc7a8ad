//! The keys that open the command line, the palette and the list of keys, quitting, and saving from a
//! text field.

use bevy::{
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested},
};
use bevy_egui::{
    EguiContext, EguiInput, EguiPreUpdateSet, PrimaryEguiContext,
    egui::{Event, Key},
};
use bevy_tickwork_redstone::{CameraAction, EditorCamera, EditorFile, FilePrompt};

use super::{
    Workbench,
    tabs::{LeftTab, RightTab},
};
use crate::{
    footprint::Footprint,
    input::block_keyboard,
    workbench::{FocusCommandLine, FocusPalette},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (quit, read_shortcuts)
            .chain()
            .after(EguiPreUpdateSet::ProcessInput)
            .before(block_keyboard),
    );
}

/// Not in flight, where a French keyboard has these keys for sprinting to the left.
fn quit(
    mut commands: Commands,
    input: Single<&EguiInput, With<PrimaryEguiContext>>,
    file: Single<&EditorFile, With<Workbench>>,
    camera: Single<&EditorCamera>,
    window: Single<Entity, With<PrimaryWindow>>,
) {
    let is_chord = |event: &Event| matches!(event, Event::Key { key: Key::Q, pressed: true, modifiers, .. } if modifiers.command);
    if input.events.iter().any(is_chord) && !camera.is_flying() && !file.is_asking() {
        commands.write_message(WindowCloseRequested { window: *window });
    }
}

/// Runs before the editor reads its keys, as what is typed next may come in the same frame.
fn read_shortcuts(
    mut commands: Commands,
    egui: Single<(&mut EguiContext, &mut EguiInput), With<PrimaryEguiContext>>,
    editor: Single<(&mut Workbench, &EditorFile)>,
    mut footprint: ResMut<Footprint>,
) {
    let (mut context, mut input) = egui.into_inner();
    let (mut workbench, file) = editor.into_inner();
    let context = context.get_mut();
    let is_taken = footprint.takes_keys || footprint.has_modal(context);
    if is_taken || file.is_asking() {
        return;
    }
    // The editor hears no keys then.
    if context.text_edit_focused() {
        if let Some(prompt) = input.events.iter().find_map(save_prompt) {
            commands.trigger(prompt);
        }
        return;
    }
    for index in 0..input.events.len() {
        if input.events.get(index + 1).is_some_and(steers) {
            continue;
        }
        let typed_so_far = match &input.events[index] {
            Event::Text(text) if text == "/" => {
                commands.trigger(FocusCommandLine);
                index
            }
            Event::Text(text) if text.eq_ignore_ascii_case("t") => {
                commands.trigger(FocusCommandLine);
                index + 1
            }
            Event::Text(text) if text.eq_ignore_ascii_case("e") => {
                (workbench.left, workbench.shows_left) = (LeftTab::Blocks, true);
                commands.trigger(FocusPalette);
                commands.trigger(CameraAction::Orbit);
                index + 1
            }
            Event::Key {
                key: Key::F1,
                pressed: true,
                ..
            } => {
                (workbench.right, workbench.shows_right) = (RightTab::Keys, true);
                continue;
            }
            _ => continue,
        };
        let mut place = 0..;
        input.events.retain(|event| {
            let is_earlier = place.next() < Some(typed_so_far);
            !(is_earlier && matches!(event, Event::Text(_) | Event::Key { pressed: true, .. }))
        });
        footprint.takes_keys = true;
        return;
    }
}

/// Whether the text just before it is from a key that moves the camera, on whatever layout.
fn steers(event: &Event) -> bool {
    let &Event::Key { physical_key, .. } = event else {
        return false;
    };
    matches!(physical_key, Some(Key::W | Key::A | Key::S | Key::D))
}

fn save_prompt(event: &Event) -> Option<FilePrompt> {
    match *event {
        Event::Key {
            key: Key::S,
            pressed: true,
            modifiers,
            ..
        } if modifiers.command => Some(if modifiers.shift {
            FilePrompt::SaveAs
        } else {
            FilePrompt::Save
        }),
        _ => None,
    }
}
