//! Keeps an idle app awake while assets load.

use std::time::Duration;

use bevy::{
    asset::{RecursiveDependencyLoadState, UntypedAssetId},
    diagnostic::DiagnosticsStore,
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

/// Bevy counts the loads that start but not those that end, so each is given this long.
const UNWATCHED_LOAD_TIME: Duration = Duration::from_secs(1);

pub(crate) fn watch_loads(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() {
        app.add_systems(Last, stay_awake_while_loading.in_set(WakeSystems::Request));
    }
}

/// Assets that keep an idle app awake until they and their dependencies have loaded or failed.
///
/// Any load keeps the app awake for a second. Add here those that may take longer. The tickwork
/// plugins look after their own.
#[derive(Resource, Debug, Default)]
pub struct AwaitedAssets {
    ids: Vec<UntypedAssetId>,
    loads_started: f64,
    awake_until: Duration,
}

impl AwaitedAssets {
    /// Keeps the app awake while this asset is loading.
    pub fn add(&mut self, id: impl Into<UntypedAssetId>) {
        self.ids.push(id.into());
    }
}

fn stay_awake_while_loading(
    mut awaited: ResMut<AwaitedAssets>,
    server: Res<AssetServer>,
    diagnostics: Res<DiagnosticsStore>,
    time: Res<Time<Real>>,
    requests: Res<WakeRequests>,
) {
    awaited.ids.retain(|&id| {
        let state = server.get_recursive_dependency_load_state(id);
        matches!(state, Some(RecursiveDependencyLoadState::Loading))
    });
    if let Some(started) = diagnostics.get_measurement(&AssetServer::STARTED_LOAD_COUNT)
        && started.value > awaited.loads_started
    {
        awaited.loads_started = started.value;
        awaited.awake_until = time.elapsed() + UNWATCHED_LOAD_TIME;
    }
    if !awaited.ids.is_empty() || time.elapsed() < awaited.awake_until {
        requests.request("loading assets", Wake::NextFrame);
    }
}
