//! What the reader can ask of the stage, whatever the device.

use bevy::{math::CompassQuadrant, prelude::*};

use crate::view::{
    StageLanguages,
    dialogue::advance::Pace,
    dialogue::message::Message,
    screens::navigation::Screen,
    ui::button::{Buttons, Focus},
};
use crate::{SaveSlots, ScriptRunner, ScriptWait};

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(act);
}

/// Something that a key, a click or a gamepad button does on a stage.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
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
    /// Switches to the next of the [`StageLanguages`], and after the last to the script's own.
    NextLanguage,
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

/// The state of the reader's controls.
#[derive(Component, Default)]
pub(crate) struct Reader {
    pub pace: Pace,
    pub screen: Option<Screen>,
    /// The text has been put away, to see the picture.
    pub text_hidden: bool,
    /// News that stays up until the reader next acts, so that it needs no timer.
    pub notice: Option<String>,
}

impl Reader {
    pub fn sees_text(&self) -> bool {
        !self.text_hidden && self.screen.is_none()
    }

    fn toggle_screen(&mut self, screen: Screen) {
        self.screen = (self.screen != Some(screen)).then_some(screen);
    }
}

/// The actions that a toolbar could offer just now.
pub(crate) fn is_offered(action: StageAction, runner: &ScriptRunner, has_slots: bool) -> bool {
    let in_story = runner.stage().allows_saving();
    let is_running = !matches!(runner.wait(), ScriptWait::Loading | ScriptWait::Failed);
    match action {
        StageAction::Save => has_slots && in_story && is_running,
        StageAction::Load => has_slots && in_story,
        StageAction::RollBack => in_story && runner.can_roll_back(),
        StageAction::Backlog | StageAction::Auto | StageAction::Skip => in_story,
        _ => true,
    }
}

fn act(
    input: On<StageInput>,
    mut stages: Query<(
        &mut ScriptRunner,
        &mut Reader,
        &mut Message,
        &mut Focus,
        &StageLanguages,
    )>,
    mut buttons: Buttons,
    slots: Option<Res<SaveSlots>>,
) {
    let StageInput { entity, action } = *input;
    let Ok((mut runner, mut reader, mut message, mut focus, languages)) = stages.get_mut(entity)
    else {
        return;
    };
    reader.notice = None;
    if std::mem::take(&mut reader.text_hidden) || !is_offered(action, &runner, slots.is_some()) {
        return;
    }
    match action {
        StageAction::Confirm if buttons.press_focused(&focus) => {}
        StageAction::Pick(position) => buttons.press_at(entity, position),
        StageAction::Move(direction) => buttons.move_focus(entity, &mut focus, direction),
        StageAction::Backlog => reader.toggle_screen(Screen::Backlog),
        StageAction::Save => reader.toggle_screen(Screen::Save),
        StageAction::Load => reader.toggle_screen(Screen::Load),
        StageAction::Cancel => match reader.screen {
            Some(screen) => reader.screen = screen.opened_from(),
            None => reader.text_hidden = runner.line().is_some() || !runner.menu().is_empty(),
        },
        _ if reader.screen.is_some() => {}
        StageAction::Advance | StageAction::Confirm => {
            if reader.pace.is_skip() {
                reader.pace = Pace::Manual;
            } else if !message.finish_typing() {
                runner.advance();
            }
        }
        StageAction::NextLanguage if languages.is_empty() => {}
        StageAction::NextLanguage => {
            languages.switch(&mut runner);
            message.expect_repeat();
        }
        StageAction::RollBack => {
            runner.roll_back();
        }
        StageAction::Auto => reader.pace.toggle_auto(),
        StageAction::Skip => reader.pace.toggle_skip(),
    }
}
