//! Running, pausing and stepping the editor's circuit.

use bevy::prelude::*;

use super::RedstoneEditor;
use crate::RedstoneClock;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act);
}

/// Trigger it to run, pause or step the [`RedstoneEditor`]'s circuit.
#[derive(Event, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum DebugAction {
    /// Pauses it if it runs, and runs it if it is paused.
    TogglePause,
    /// Pauses, and runs that many game ticks.
    Step(u64),
}

fn act(action: On<DebugAction>, mut clock: Single<&mut RedstoneClock, With<RedstoneEditor>>) {
    match *action {
        DebugAction::TogglePause if clock.is_paused() => clock.resume(),
        DebugAction::TogglePause => clock.pause(),
        DebugAction::Step(ticks) => {
            clock.pause();
            clock.step(ticks);
        }
    }
}
