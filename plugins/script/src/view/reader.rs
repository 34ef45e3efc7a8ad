//! What the reader has open or switched on. None of it is saved with the story.

use std::time::Duration;

use bevy::prelude::*;

use crate::{SaveSlots, ScriptRunner, ScriptWait, StageAction};

/// The state of the reader's controls.
#[derive(Component, Default)]
pub(super) struct ReaderState {
    pub advance_mode: AdvanceMode,
    /// The real time at which auto or skip will leave the present line, once that is known.
    pub advance_at: Option<Duration>,
    pub screen: Option<Screen>,
    /// The text has been put away, to see the picture.
    pub is_text_hidden: bool,
    /// A message that stays up until the reader next acts, so that it needs no timer.
    pub notice: Option<String>,
}

/// What moves the story on from a line.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) enum AdvanceMode {
    #[default]
    Manual,
    Auto,
    Skip,
}

/// A screen that covers the story.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Screen {
    Backlog,
    Save,
    Load,
    ConfirmRollBack {
        history_index: usize,
    },
    ConfirmOverwrite {
        slot: u32,
    },
    ConfirmQuit,
    /// Shown whenever the script has finished and nothing else is open.
    End,
}

impl ReaderState {
    pub fn sees_text(&self) -> bool {
        !self.is_text_hidden && self.screen.is_none()
    }

    pub fn toggle_advance_mode(&mut self, mode: AdvanceMode) {
        self.advance_mode = if self.advance_mode == mode {
            AdvanceMode::Manual
        } else {
            mode
        };
        self.advance_at = None;
    }

    pub fn toggle_screen(&mut self, screen: Screen) {
        self.screen = if self.screen == Some(screen) {
            None
        } else {
            Some(screen)
        };
    }
}

impl Screen {
    /// Where closing this screen leads.
    pub fn opened_from(self) -> Option<Self> {
        match self {
            Self::ConfirmRollBack { .. } => Some(Self::Backlog),
            Self::ConfirmOverwrite { .. } => Some(Self::Save),
            _ => None,
        }
    }
}

/// Whether the story is at a point where the reader may do `action`.
pub(super) fn is_enabled(
    action: StageAction,
    runner: &ScriptRunner,
    slots: Option<&SaveSlots>,
) -> bool {
    let in_story = runner.stage().allows_saving();
    let is_running = !matches!(runner.wait(), ScriptWait::Loading | ScriptWait::Failed);
    match action {
        StageAction::Save => slots.is_some() && in_story && is_running,
        StageAction::Load => slots.is_some() && in_story,
        StageAction::RollBack => in_story && runner.can_roll_back(),
        StageAction::Backlog | StageAction::Auto | StageAction::Skip => in_story,
        _ => true,
    }
}

/// Whether the runner is at a line or a menu.
pub(super) fn has_text(runner: &ScriptRunner) -> bool {
    runner.line().is_some() || !runner.menu().is_empty()
}
