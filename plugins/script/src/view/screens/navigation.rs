//! Which screen is open, and what the buttons that lead between them do.

use bevy::prelude::*;
use bevy_tickwork_core::GameTick;

use super::{
    backlog,
    page::Page,
    slots::{self, SlotsMode},
};
use crate::{
    ResumeCause, SaveSlots, ScriptResumed, ScriptRunner, ScriptStage, ScriptVariables, ScriptWait,
    SystemRequest, SystemRequested,
    view::{
        reader::{ReaderState, Screen},
        stage::fill_label,
        ui::{ButtonAction, ButtonPressed, DialogueNodes, Drawn, ScaledTheme, StageFrame},
    },
};

pub(crate) type DrawnScreen = Drawn<Screen>;

pub(super) fn open_requested_screen(
    requested: On<SystemRequested>,
    mut stages: Query<(&mut ReaderState, &StageFrame)>,
    slots: Option<Res<SaveSlots>>,
) {
    let Ok((mut reader, frame)) = stages.get_mut(requested.entity) else {
        return;
    };
    if frame.is_passive {
        return;
    }
    match requested.request {
        SystemRequest::Exit => reader.screen = Some(Screen::ConfirmQuit),
        SystemRequest::Load if slots.is_some() => reader.screen = Some(Screen::Load),
        SystemRequest::Load => warn!("`system load` needs a `SaveSlots` resource to load from"),
    }
}

/// What was open was about the game that has been replaced.
pub(super) fn close_on_restore(
    resumed: On<ScriptResumed>,
    mut stages: Query<&mut ReaderState>,
    tick: Res<GameTick>,
) {
    if matches!(resumed.cause, ResumeCause::Restore | ResumeCause::Snapshot)
        && !tick.is_replay()
        && let Ok(mut reader) = stages.get_mut(resumed.entity)
    {
        reader.screen = None;
        reader.is_text_hidden = false;
    }
}

pub(super) fn apply_button(
    pressed: On<ButtonPressed>,
    mut stages: Query<(&mut ScriptRunner, &mut ScriptVariables, &mut ReaderState)>,
    mut exit: MessageWriter<AppExit>,
) {
    let Ok((mut runner, mut variables, mut reader)) = stages.get_mut(pressed.entity) else {
        return;
    };
    match pressed.action {
        ButtonAction::Open(screen) => reader.screen = Some(screen),
        ButtonAction::RollBackTo { history_index } => {
            runner.roll_back_to(history_index);
            reader.screen = None;
        }
        ButtonAction::Restart => {
            variables.reset();
            runner.restart();
        }
        ButtonAction::Quit => {
            exit.write(AppExit::Success);
        }
        _ => {}
    }
}

pub(crate) fn draw_screen(
    mut commands: Commands,
    mut stages: Query<(
        Entity,
        &ScriptStage,
        &ScriptRunner,
        &ReaderState,
        &StageFrame,
        &DialogueNodes,
        Ref<ScaledTheme>,
        &mut DrawnScreen,
    )>,
    slots: Option<Res<SaveSlots>>,
) {
    for (stage, kind, runner, reader, frame, nodes, theme, mut drawn) in &mut stages {
        let has_ended =
            kind.has_scenery() && !frame.is_passive && runner.wait() == ScriptWait::Finished;
        let wanted = reader.screen.or(has_ended.then_some(Screen::End));
        let Some(&screen) = drawn.refresh(&mut commands, nodes.screen, &theme, wanted) else {
            continue;
        };
        let mut page = Page::spawn(commands.reborrow(), stage, nodes.screen, &theme);
        let labels = &theme.labels;
        match (screen, &slots) {
            (Screen::Backlog, _) => backlog::draw(&mut page, runner),
            (Screen::Save, Some(slots)) => slots::draw(&mut page, slots, SlotsMode::Save),
            (Screen::Load, Some(slots)) => slots::draw(&mut page, slots, SlotsMode::Load),
            (Screen::Save | Screen::Load, None) => page.heading(""),
            (Screen::ConfirmRollBack { history_index }, _) => {
                page.confirm(
                    &labels.ask_roll_back,
                    ButtonAction::RollBackTo { history_index },
                );
            }
            (Screen::ConfirmOverwrite { slot }, _) => {
                let question = fill_label(&labels.ask_overwrite, slot);
                page.confirm(&question, ButtonAction::Overwrite { slot });
            }
            (Screen::ConfirmQuit, _) => page.confirm(&labels.ask_quit, ButtonAction::Quit),
            (Screen::End, slots) => {
                let mut answers = vec![(&*labels.restart, ButtonAction::Restart)];
                if slots.is_some() {
                    answers.push((&*labels.load, ButtonAction::Open(Screen::Load)));
                }
                page.prompt(&labels.the_end, &answers);
            }
        }
    }
}
