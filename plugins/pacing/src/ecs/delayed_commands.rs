//! Wakes an idle app for Bevy's delayed commands.

use bevy::{prelude::*, time::DelayedCommandQueue};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Last, wake_when_due.in_set(WakeSystems::Request));
}

fn wake_when_due(
    queues: Query<&DelayedCommandQueue>,
    time: Res<Time>,
    requests: Res<WakeRequests>,
) {
    let Some(due) = queues.iter().map(|queue| queue.submit_at).min() else {
        return;
    };
    // Bevy runs one that is due even while the game is paused.
    let wake = if due <= time.elapsed() {
        Wake::NextFrame
    } else {
        Wake::AfterGameTime(due - time.elapsed())
    };
    requests.request("delayed commands", wake);
}
