//! Rebinds the game's keys.

use bevy::{input::keyboard::KeyboardInput, prelude::*};
use bevy_egui::egui::{Grid, Ui};
use bevy_tickwork_snake::{Heading, SnakeAction, SnakeControls, SnakeSystems};

const MENU_ACTIONS: [SnakeAction; 5] = [
    SnakeAction::Confirm,
    SnakeAction::Pause,
    SnakeAction::Restart,
    SnakeAction::Back,
    SnakeAction::Replay,
];

/// The action that the next key is for.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Rebinding(Option<SnakeAction>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Rebinding>().add_systems(
        RunFixedMainLoop,
        bind_pressed_key
            .before(SnakeSystems::Input)
            .run_if(|rebinding: Res<Rebinding>| rebinding.is_some()),
    );
}

/// Binds the key that was pressed, and keeps that press from the game.
fn bind_pressed_key(
    mut rebinding: ResMut<Rebinding>,
    mut controls: ResMut<SnakeControls>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mut messages: ResMut<Messages<KeyboardInput>>,
) {
    let pressed = keys.get_just_pressed().next().copied();
    if let Some((action, key)) = rebinding.zip(pressed) {
        controls.rebind(action, key);
        keys.clear_just_pressed(key);
        messages.clear();
        **rebinding = None;
    }
}

pub(super) fn rebind(
    InMut(ui): InMut<Ui>,
    mut controls: ResMut<SnakeControls>,
    mut rebinding: ResMut<Rebinding>,
) {
    let steering =
        [0, 1].map(|player| Heading::ALL.map(|heading| SnakeAction::Steer { player, heading }));
    Grid::new("keys").striped(true).show(ui, |ui| {
        for &action in steering.as_flattened().iter().chain(&MENU_ACTIONS) {
            ui.label(match action {
                SnakeAction::Steer { player, heading } => {
                    format!("Player {} {heading:?}", player + 1)
                }
                _ => format!("{action:?}"),
            });
            let is_rebinding = **rebinding == Some(action);
            let caption = match controls.key_for(action) {
                _ if is_rebinding => "press a key".into(),
                Some(key) => format!("{key:?}"),
                None => "none".into(),
            };
            if ui.selectable_label(is_rebinding, caption).clicked() {
                **rebinding = (!is_rebinding).then_some(action);
            }
            ui.end_row();
        }
    });
    if ui.button("Default keys").clicked() {
        controls.keys = SnakeControls::default().keys;
    }
}
