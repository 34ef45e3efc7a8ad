//! Auto and skip: going on without the reader.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork_core::{Wake, WakeRequests};

use crate::view::{
    StageSettings, dialogue::message::Message, input::actions::Reader, stage::theme::Look,
};
use crate::{ScriptRunner, ScriptWait};

/// Just long enough to see where the story has got to.
const SKIP_DELAY: Duration = Duration::from_millis(40);

/// Who turns the page. The time is when the present line will go, once that is known.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    #[default]
    Manual,
    Auto(Option<Duration>),
    Skip(Option<Duration>),
}

impl Pace {
    pub fn is_auto(self) -> bool {
        matches!(self, Self::Auto(_))
    }

    pub fn is_skip(self) -> bool {
        matches!(self, Self::Skip(_))
    }

    pub fn toggle_auto(&mut self) {
        *self = match self {
            Self::Auto(_) => Self::Manual,
            _ => Self::Auto(None),
        };
    }

    pub fn toggle_skip(&mut self) {
        *self = match self {
            Self::Skip(_) => Self::Manual,
            _ => Self::Skip(None),
        };
    }

    /// Forgets when the line was to go.
    pub fn restart(&mut self) {
        if let Self::Auto(due) | Self::Skip(due) = self {
            *due = None;
        }
    }
}

pub(crate) fn turn_pages(
    mut stages: Query<(
        &mut ScriptRunner,
        &mut Reader,
        &mut Message,
        &StageSettings,
        &Look,
    )>,
    time: Res<Time<Real>>,
    requests: Res<WakeRequests>,
) {
    for (mut runner, mut reader, mut message, settings, look) in &mut stages {
        if reader.pace.is_skip() && reader.sees_text() {
            match runner.wait() {
                ScriptWait::Line if message.was_read || settings.skip_unread => {
                    message.finish_typing();
                }
                ScriptWait::Line => {
                    reader.pace = Pace::Manual;
                    reader.notice = Some(look.labels.nothing_to_skip.clone());
                }
                ScriptWait::Menu | ScriptWait::Finished | ScriptWait::Failed => {
                    reader.pace = Pace::Manual;
                }
                ScriptWait::Time | ScriptWait::Transition | ScriptWait::Sound => runner.skip_wait(),
                _ => {}
            }
        }

        if runner.wait() != ScriptWait::Line || message.is_typing() || !reader.sees_text() {
            reader.pace.restart();
            continue;
        }
        let (due, delay) = match &mut reader.pace {
            Pace::Manual => continue,
            Pace::Skip(due) => (due, SKIP_DELAY),
            Pace::Auto(due) => {
                let characters = u32::try_from(message.characters()).unwrap_or(u32::MAX);
                let reading = settings.auto_delay_per_character.saturating_mul(characters);
                (due, settings.auto_delay.saturating_add(reading))
            }
        };
        let now = time.elapsed();
        let left = (due.get_or_insert(now.saturating_add(delay))).saturating_sub(now);
        if left.is_zero() {
            runner.advance();
        }
        requests.request("turning the page", Wake::AfterRealTime(left));
    }
}
