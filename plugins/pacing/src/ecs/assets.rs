//! Keeps an idle app running while assets load. Only a frame can take in one that has finished.

use std::time::Duration;

use bevy::{
    asset::{RecursiveDependencyLoadState, UntypedAssetId, io::AssetSourceId},
    diagnostic::DiagnosticsStore,
    ecs::message::MessageUpdateSystems,
    prelude::*,
    time::TimeSystems,
};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use super::{file_changes::WatchedSources, settings::PacingSettings, waker::PacingWaker};

/// Any load keeps the app awake for this long. After that the app only looks in on it.
const QUICK_LOAD_TIME: Duration = Duration::from_secs(1);
/// It looks in again after this fraction of the time so far, so that a load that never ends costs
/// next to nothing.
const PATIENCE: u32 = 10;
/// An asset counts as loaded all through a reload, so each is taken to last this long.
const RELOAD_TIME: Duration = Duration::from_secs(30);

pub(crate) fn watch_loads(app: &mut App) {
    let Some(server) = app.world().get_resource::<AssetServer>().cloned() else {
        return;
    };
    app.init_resource::<Loads>()
        .add_systems(Last, stay_awake_while_loading.in_set(WakeSystems::Request));
    if server.watching_for_changes() && !cfg!(target_family = "wasm") {
        let sources = app.world().resource::<AwaitedAssets>().sources.clone();
        sources.wake_on_change(server, app.world().resource::<PacingWaker>().clone());
        app.add_systems(
            First,
            expect_reloads
                .after(TimeSystems)
                .ambiguous_with(MessageUpdateSystems),
        );
    }
}

/// What an idle app should know of your assets, beyond what it can find out.
///
/// It follows every load that a frame starts, and every change to a file of Bevy's own asset
/// sources.
#[derive(Resource, Debug, Default)]
pub struct AwaitedAssets {
    ids: Vec<UntypedAssetId>,
    sources: WatchedSources,
}

impl AwaitedAssets {
    /// Keeps the app awake until this asset and its dependencies have loaded or failed.
    ///
    /// Use it for [`AssetServer::add_async`], which Bevy does not count as a load, or to see a slow
    /// load in the very frame that it ends.
    pub fn add(&mut self, id: impl Into<UntypedAssetId>) {
        self.ids.push(id.into());
    }

    /// Wakes the app when a file changes in an asset source that you have registered.
    pub fn watch_source(&mut self, id: impl Into<AssetSourceId<'static>>) {
        self.sources.add(id.into());
    }
}

/// In [`Real`] time.
#[derive(Resource, Default)]
struct Loads {
    /// How many have ever started. Bevy does not count those that end.
    count: f64,
    /// When the latest started, as long as any may be under way.
    latest_start: Option<Duration>,
    next_check: Duration,
    reloading_until: Duration,
}

impl Loads {
    fn start(&mut self, now: Duration) {
        self.latest_start = Some(now);
        self.next_check = now + QUICK_LOAD_TIME;
    }

    fn next_wake(&mut self, now: Duration, server: &AssetServer) -> Option<Wake> {
        let waited = now.saturating_sub(self.latest_start?);
        if waited < QUICK_LOAD_TIME {
            return Some(Wake::NextFrame);
        }
        if now >= self.next_check {
            if now >= self.reloading_until && !is_any_loading(server) {
                self.latest_start = None;
                // What this very frame took in needs its frames to settle.
                return Some(Wake::NextFrame);
            }
            self.next_check = now + waited / PATIENCE;
        }
        Some(Wake::AfterRealTime(self.next_check - now))
    }
}

/// The server's debug output is the only place where it lists its assets. That is too slow to read
/// on every frame.
fn is_any_loading(server: &AssetServer) -> bool {
    format!("{server:?}").contains(" load_state: Loading")
}

fn expect_reloads(
    mut loads: ResMut<Loads>,
    awaited: Res<AwaitedAssets>,
    server: Res<AssetServer>,
    time: Res<Time<Real>>,
) {
    if awaited.sources.have_changed(&server) {
        loads.start(time.elapsed());
        loads.reloading_until = time.elapsed() + RELOAD_TIME;
    }
}

fn stay_awake_while_loading(
    mut awaited: ResMut<AwaitedAssets>,
    mut loads: ResMut<Loads>,
    server: Res<AssetServer>,
    diagnostics: Res<DiagnosticsStore>,
    settings: Res<PacingSettings>,
    time: Res<Time<Real>>,
    requests: Res<WakeRequests>,
) {
    awaited.ids.retain(|&id| {
        let state = server.get_recursive_dependency_load_state(id);
        matches!(state, Some(RecursiveDependencyLoadState::Loading))
    });
    if let Some(started) = diagnostics.get_measurement(&AssetServer::STARTED_LOAD_COUNT)
        && started.value > loads.count
    {
        loads.count = started.value;
        loads.start(time.elapsed());
    }
    if !awaited.ids.is_empty() {
        requests.request("loading assets", Wake::NextFrame);
    } else if settings.idle
        && let Some(wake) = loads.next_wake(time.elapsed(), &server)
    {
        requests.request("loading assets", wake);
    }
}
