//! Keeps an idle app awake while a view is moving or out of date.

use bevy::{
    ecs::{change_detection::Tick, system::SystemChangeTick},
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{
    effects::Effects,
    layout::{ViewLayout, logical_size},
};
use crate::{SnakeSession, SnakeSettings, SnakeState, SnakeView, ecs::state::PendingState};

/// When the views were last brought up to date.
#[derive(Resource, Default)]
pub(super) struct LastDrawn(Tick);

pub(super) fn mark_drawn(ticks: SystemChangeTick, mut drawn: ResMut<LastDrawn>) {
    drawn.0 = ticks.this_run();
}

pub(super) fn request_wake(
    ticks: SystemChangeTick,
    drawn: Res<LastDrawn>,
    state: PendingState,
    session: Option<Res<SnakeSession>>,
    settings: Res<SnakeSettings>,
    effects: Res<Effects>,
    time: Res<Time<Virtual>>,
    views: Query<Ref<SnakeView>>,
    layouts: Query<(&ViewLayout, &ComputedNode)>,
    requests: Res<WakeRequests>,
) {
    let Some(session) = session else {
        return;
    };
    if views.is_empty() {
        return;
    }

    let is_gliding = state.get() == SnakeState::Playing
        && settings.speed_percent > 0
        && !time.is_paused()
        && views.iter().any(|view| view.theme.animated);
    let is_undrawn = |change: Tick| change.is_newer_than(drawn.0, ticks.this_run());
    let is_stale = is_undrawn(session.last_changed())
        || views.iter().any(|view| is_undrawn(view.last_changed()))
        || layouts
            .iter()
            .any(|(layout, node)| layout.size != logical_size(node));
    if is_gliding || is_stale || effects.are_running() {
        requests.request("snake drawing", Wake::NextFrame);
    }
}
