//! The editor's buttons, which are Bevy's widget with an action attached.

use bevy::{
    picking::hover::Hovered,
    prelude::*,
    ui_widgets::{Activate, ActivateOnPress, Button},
};

use crate::editor::Action;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(record_pointer_button)
        .add_observer(trigger_action);
}

#[derive(Component)]
#[require(Button, ActivateOnPress, Hovered)]
pub(super) struct ActionButton {
    pub action: Action,
    /// The pointer's button, from its press until the [`Activate`] that follows.
    pressed_with: Option<PointerButton>,
}

impl ActionButton {
    pub fn new(action: Action) -> Self {
        Self {
            action,
            pressed_with: None,
        }
    }
}

/// Bevy's widget activates on any button of the pointer, and does not say which.
fn record_pointer_button(press: On<Pointer<Press>>, mut buttons: Query<&mut ActionButton>) {
    if let Ok(mut button) = buttons.get_mut(press.entity) {
        button.pressed_with = Some(press.button);
    }
}

fn trigger_action(
    activate: On<Activate>,
    mut commands: Commands,
    mut buttons: Query<&mut ActionButton>,
) {
    if let Ok(mut button) = buttons.get_mut(activate.entity)
        && let None | Some(PointerButton::Primary) = button.pressed_with.take()
    {
        commands.trigger(button.action);
    }
}
