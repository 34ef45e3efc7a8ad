//! The editor's buttons, which are Bevy's widget with an action attached.

use bevy::{
    picking::hover::Hovered,
    prelude::*,
    ui_widgets::{Activate, ActivateOnPress, Button},
};

use crate::{
    Answer, CameraAction, DebugAction, EditAction, EditorHand, FileAction, HandAction, ViewAction,
    editor::PALETTE,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(record_pointer_button)
        .add_observer(trigger_action);
}

/// What a button asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// Takes a slot of the palette, or empties the hand.
    Hold(Option<usize>),
    Undo,
    Redo,
    /// Moves the layer cut up or down.
    Layer(i32),
    Pause,
    Step,
    Frame,
    Save,
    Answer(Answer),
}

impl Action {
    fn trigger(self, commands: &mut Commands) {
        match self {
            Self::Hold(None) => commands.trigger(HandAction::Empty),
            // The first blocks keep their number keys, and all others share the last.
            Self::Hold(Some(slot)) => {
                commands.trigger(HandAction::Select(slot.min(EditorHand::SLOTS - 1)));
                commands.trigger(HandAction::Hold(PALETTE[slot].block()));
            }
            Self::Undo => commands.trigger(EditAction::Undo),
            Self::Redo => commands.trigger(EditAction::Redo),
            Self::Layer(change) => commands.trigger(ViewAction::MoveSlice(change)),
            Self::Pause => commands.trigger(DebugAction::TogglePause),
            Self::Step => commands.trigger(DebugAction::Step(1)),
            Self::Frame => commands.trigger(CameraAction::Fit),
            Self::Save => commands.trigger(FileAction::SaveCopy),
            Self::Answer(answer) => commands.trigger(FileAction::Answer(answer)),
        }
    }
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
        button.action.trigger(&mut commands);
    }
}
