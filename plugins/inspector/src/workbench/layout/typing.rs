//! Spreads what was typed during one slow frame over as many frames as it needs.
//!
//! `bevy_egui` gives all keys of a frame the modifiers that were held at its end, and the focus moves
//! only between frames. A quick Ctrl+A would be the letter a, and what follows Enter would be lost.

use std::collections::VecDeque;

use bevy::{
    ecs::message::MessageCursor,
    input::{
        InputSystems,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::Workbench;
use crate::footprint::Footprint;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        spread_keys
            .before(InputSystems)
            .run_if(any_with_component::<Workbench>),
    );
}

fn spread_keys(
    mut messages: ResMut<Messages<KeyboardInput>>,
    mut cursor: Local<MessageCursor<KeyboardInput>>,
    mut waiting: Local<VecDeque<KeyboardInput>>,
    footprint: Res<Footprint>,
    requests: Res<WakeRequests>,
) {
    let was_waiting = !waiting.is_empty();
    waiting.extend(cursor.read(&messages).cloned());
    let count = fitting_one_frame(waiting.make_contiguous(), footprint.had_focus);
    if !was_waiting && count == waiting.len() {
        return waiting.clear();
    }
    messages.clear();
    messages.write_batch(waiting.drain(..count));
    cursor.clear(&messages);
    requests.request("typing ahead", Wake::NextFrame);
}

/// How many of the inputs, from the first, can be read together.
fn fitting_one_frame(inputs: &[KeyboardInput], is_in_field: bool) -> usize {
    let (mut has_typed, mut moves_focus) = (false, false);
    let fitting = inputs.iter().take_while(|input| match input.logical_key {
        Key::Control | Key::Alt | Key::Super => !has_typed,
        _ if !input.state.is_pressed() => true,
        _ if moves_focus => false,
        Key::Enter | Key::Escape | Key::Tab if has_typed => false,
        _ if input.repeat => true,
        // Any letter may be one that opens a field.
        _ if has_typed && !is_in_field => false,
        ref key => {
            (has_typed, moves_focus) = (true, matches!(key, Key::Enter | Key::Escape | Key::Tab));
            true
        }
    });
    fitting.count()
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState::{Pressed, Released};

    use super::*;

    #[test]
    fn a_chord_and_enter_each_get_a_frame() {
        let letter = |text: &str| Key::Character(text.into());
        let typed = [
            (Key::Control, Pressed),
            (letter("a"), Pressed),
            (Key::Control, Released),
            (letter("1"), Pressed),
            (letter("2"), Pressed),
            (Key::Enter, Pressed),
            (Key::Enter, Released),
            (letter("t"), Pressed),
        ];
        let mut footprint = Footprint::default();
        footprint.had_focus = true;
        let mut app = App::new();
        app.add_message::<KeyboardInput>()
            .init_resource::<WakeRequests>()
            .insert_resource(footprint)
            .add_systems(Update, spread_keys);
        app.world_mut()
            .write_message_batch(typed.map(|(logical_key, state)| KeyboardInput {
                key_code: KeyCode::Backquote,
                logical_key,
                state,
                text: None,
                repeat: false,
                window: Entity::PLACEHOLDER,
            }));
        let mut reader = MessageCursor::<KeyboardInput>::default();
        let frames = [(); 5].map(|()| {
            app.update();
            reader.read(app.world().resource()).count()
        });
        assert_eq!(frames, [2, 3, 2, 1, 0]);
    }
}
