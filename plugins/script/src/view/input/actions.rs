//! What each [`StageAction`] does.

use bevy::prelude::*;

use crate::{
    SaveSlots, ScriptRunner, StageAction, StageInput, StageLanguages,
    view::{
        dialogue::MessageWindow,
        reader::{AdvanceMode, ReaderState, Screen, has_text, is_enabled},
        ui::{Focus, FocusNavigation, StageFrame},
    },
};

pub(super) fn apply_action(
    input: On<StageInput>,
    mut stages: Query<(
        &mut ScriptRunner,
        &mut ReaderState,
        &mut MessageWindow,
        &mut Focus,
        &StageLanguages,
        &StageFrame,
    )>,
    mut navigation: FocusNavigation,
    slots: Option<Res<SaveSlots>>,
) {
    let StageInput { entity, action } = *input;
    let Ok((mut runner, mut reader, mut message, mut focus, languages, frame)) =
        stages.get_mut(entity)
    else {
        return;
    };
    if frame.is_passive {
        return;
    }
    reader.notice = None;
    if reader.is_text_hidden {
        reader.is_text_hidden = false;
        return;
    }
    if !is_enabled(action, &runner, slots.as_deref()) {
        return;
    }

    match action {
        StageAction::Confirm if let Some(button) = navigation.focused(&focus) => {
            navigation.activate(button);
        }
        StageAction::Pick(position) => {
            if let Some(button) = navigation.button_at(entity, position) {
                navigation.activate(button);
            }
        }
        StageAction::Move(direction) => navigation.move_focus(entity, &mut focus, direction),
        StageAction::Backlog => reader.toggle_screen(Screen::Backlog),
        StageAction::Save => reader.toggle_screen(Screen::Save),
        StageAction::Load => reader.toggle_screen(Screen::Load),
        StageAction::Cancel => match reader.screen {
            Some(screen) => reader.screen = screen.opened_from(),
            None => reader.is_text_hidden = has_text(&runner),
        },
        // The rest act on the story, which an open screen covers.
        _ if reader.screen.is_some() => {}
        StageAction::Advance | StageAction::Confirm => {
            if reader.advance_mode == AdvanceMode::Skip {
                reader.advance_mode = AdvanceMode::Manual;
            } else if message.is_typing() {
                message.finish_typing();
            } else {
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
        StageAction::Auto => reader.toggle_advance_mode(AdvanceMode::Auto),
        StageAction::Skip => reader.toggle_advance_mode(AdvanceMode::Skip),
    }
}
