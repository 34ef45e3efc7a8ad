//! Auto and skip: going on without the reader.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork_core::{GameRestored, GameTick, Wake, WakeRequests};

use super::message::MessageWindow;
use crate::{
    ResumeCause, ScriptResumed, ScriptRunner, ScriptWait, StageSettings,
    view::{
        reader::{AdvanceMode, ReaderState},
        ui::ScaledTheme,
    },
};

/// Just long enough to see where the story has got to.
const SKIP_DELAY: Duration = Duration::from_millis(40);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(stop_on_resume)
        .add_observer(stop_on_restore);
}

/// Otherwise auto or skip would undo a rollback at once.
fn stop_on_resume(resumed: On<ScriptResumed>, mut stages: Query<&mut ReaderState>) {
    if resumed.cause != ResumeCause::Snapshot
        && let Ok(mut reader) = stages.get_mut(resumed.entity)
    {
        reader.advance_mode = AdvanceMode::Manual;
    }
}

/// Also where a rewind has left the runner as it was, since real time would move it on from there.
fn stop_on_restore(_: On<GameRestored>, mut stages: Query<&mut ReaderState>, tick: Res<GameTick>) {
    if !tick.is_replay() {
        for mut reader in &mut stages {
            reader.advance_mode = AdvanceMode::Manual;
        }
    }
}

pub(crate) fn auto_advance(
    mut stages: Query<(
        &mut ScriptRunner,
        &mut ReaderState,
        &mut MessageWindow,
        &StageSettings,
        &ScaledTheme,
    )>,
    time: Res<Time<Real>>,
    requests: Res<WakeRequests>,
) {
    for (mut runner, mut reader, mut message, settings, theme) in &mut stages {
        if reader.advance_mode == AdvanceMode::Skip && reader.sees_text() {
            match runner.wait() {
                ScriptWait::Line if message.was_read || settings.skip_unread => {
                    message.finish_typing();
                }
                ScriptWait::Line => {
                    reader.advance_mode = AdvanceMode::Manual;
                    reader.notice = Some(theme.labels.nothing_to_skip.clone());
                }
                ScriptWait::Menu | ScriptWait::Finished | ScriptWait::Failed => {
                    reader.advance_mode = AdvanceMode::Manual;
                }
                ScriptWait::Time | ScriptWait::Transition | ScriptWait::Sound => runner.skip_wait(),
                _ => {}
            }
        }

        if runner.wait() != ScriptWait::Line || message.is_typing() || !reader.sees_text() {
            reader.advance_at = None;
            continue;
        }
        let delay = match reader.advance_mode {
            AdvanceMode::Manual => continue,
            AdvanceMode::Skip => SKIP_DELAY,
            AdvanceMode::Auto => reading_time(&message, settings),
        };

        let now = time.elapsed();
        let due = reader.advance_at.get_or_insert(now.saturating_add(delay));
        let remaining = due.saturating_sub(now);
        if remaining.is_zero() {
            runner.advance();
        }
        requests.request("turning the page", Wake::AfterRealTime(remaining));
    }
}

fn reading_time(message: &MessageWindow, settings: &StageSettings) -> Duration {
    let characters = u32::try_from(message.character_count()).unwrap_or(u32::MAX);
    let for_characters = settings.auto_delay_per_character.saturating_mul(characters);
    settings.auto_delay.saturating_add(for_characters)
}
