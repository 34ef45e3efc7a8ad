//! The stage's buttons, which are Bevy's widget with an action attached.

use bevy::{
    picking::hover::Hovered,
    prelude::*,
    ui_widgets::{Activate, ActivateOnPress, Button},
};

use crate::{StageAction, StageInput, view::reader::Screen};

/// What pressing a button does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ButtonAction {
    Input(StageAction),
    Open(Screen),
    Choose {
        menu_index: usize,
    },
    RollBackTo {
        history_index: usize,
    },
    /// Asks first if the slot is in use.
    Save {
        slot: u32,
    },
    Overwrite {
        slot: u32,
    },
    Load {
        slot: u32,
    },
    Restart,
    Quit,
}

/// A button other than an [`Input`](ButtonAction::Input) was pressed on the stage `entity`.
#[derive(EntityEvent)]
pub(crate) struct ButtonPressed {
    pub entity: Entity,
    pub action: ButtonAction,
}

#[derive(Component)]
#[require(Button, ActivateOnPress, Hovered)]
pub(crate) struct StageButton {
    pub stage: Entity,
    action: ButtonAction,
    /// The pointer's button, from its press until the [`Activate`] that follows.
    pressed_with: Option<PointerButton>,
}

impl StageButton {
    pub fn new(stage: Entity, action: ButtonAction) -> Self {
        Self {
            stage,
            action,
            pressed_with: None,
        }
    }

    /// Does what the button is for.
    pub(super) fn press(&self, commands: &mut Commands) {
        let entity = self.stage;
        match self.action {
            ButtonAction::Input(action) => commands.trigger(StageInput::new(entity, action)),
            action => commands.trigger(ButtonPressed { entity, action }),
        }
    }
}

/// Bevy's widget activates on any button of the pointer, and does not say which.
pub(super) fn record_pointer_button(
    press: On<Pointer<Press>>,
    mut buttons: Query<&mut StageButton>,
) {
    if let Ok(mut button) = buttons.get_mut(press.entity) {
        button.pressed_with = Some(press.button);
    }
}

pub(super) fn activate_button(
    activate: On<Activate>,
    mut commands: Commands,
    mut buttons: Query<&mut StageButton>,
) {
    let Ok(mut button) = buttons.get_mut(activate.entity) else {
        return;
    };
    match button.pressed_with.take() {
        None | Some(PointerButton::Primary) => button.press(&mut commands),
        // Any other click does what it would do beside the button.
        Some(other) => {
            if let Some(action) = StageAction::for_click(other) {
                commands.trigger(StageInput::new(button.stage, action));
            }
        }
    }
}
