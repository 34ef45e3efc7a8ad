//! What the reader can ask of the stage, whatever the device.

use bevy::{math::CompassQuadrant, prelude::*};

/// Something that a key, a click or a gamepad button does on a stage.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[type_path = "bevy_tickwork_script::view::action"]
#[non_exhaustive]
pub enum StageAction {
    /// Finishes typing the line, or else goes on to the next.
    Advance,
    /// Presses the highlighted button. With none, does as [`Advance`](Self::Advance).
    Confirm,
    /// Closes the open screen. With none, hides the text until the next action.
    Cancel,
    /// Moves the highlight, wrapping round at the ends.
    Move(CompassQuadrant),
    /// Presses the menu item or slot in that position, counting from 0.
    Pick(usize),
    /// Returns to the previous line or menu.
    RollBack,
    /// Turns on or off going from line to line at reading pace.
    Auto,
    /// Turns on or off racing through text that has been read.
    Skip,
    /// Opens or closes the list of past lines.
    Backlog,
    /// Opens or closes the save screen.
    Save,
    /// Opens or closes the load screen.
    Load,
    /// Switches to the next of the [`StageLanguages`](crate::StageLanguages), and after the last to the script's own.
    NextLanguage,
}

impl StageAction {
    /// What a click does when it presses no button on the stage.
    pub(crate) fn for_click(button: PointerButton) -> Option<Self> {
        match button {
            PointerButton::Primary => Some(Self::Advance),
            PointerButton::Secondary => Some(Self::Cancel),
            PointerButton::Middle => None,
        }
    }
}

/// Trigger this to control a stage from a device or a button of your own.
#[derive(EntityEvent, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageInput {
    /// The entity with the [`ScriptStage`](crate::ScriptStage).
    pub entity: Entity,
    /// What to do.
    pub action: StageAction,
}

impl StageInput {
    /// Asks the stage on `entity` to do `action`.
    pub fn new(entity: Entity, action: StageAction) -> Self {
        Self { entity, action }
    }
}
