//! Which runners need an update, and when. The others are never visited.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::{
    asset::UntypedAssetId,
    ecs::{entity::EntityIndexSet, lifecycle::HookContext, world::DeferredWorld},
    platform::collections::HashSet,
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::ScriptRunner;
use crate::{ecs::script::Script, translation::StringTable};

#[derive(Resource, Debug, Default)]
pub(crate) struct Scheduler {
    ready: ReadyQueue,
    /// By game time. An entry whose wait was cut short costs one needless update.
    timers: BinaryHeap<Reverse<(Duration, Entity)>>,
}

/// Shared with the runners, whose methods cannot reach the world.
#[derive(Debug, Clone, Default)]
struct ReadyQueue(Arc<Mutex<EntityIndexSet>>);

impl ReadyQueue {
    fn lock(&self) -> MutexGuard<'_, EntityIndexSet> {
        // A panic cannot leave a set of plain values half written.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Scheduler {
    pub(super) fn waker(&self, entity: Entity) -> Waker {
        Waker {
            ready: self.ready.clone(),
            entity,
        }
    }

    pub(super) fn wake_at(&mut self, time: Duration, entity: Entity) {
        self.timers.push(Reverse((time, entity)));
    }

    /// The runners that asked for an update, in order of asking, then those whose time has come.
    pub(super) fn take_due(&mut self, now: Duration) -> EntityIndexSet {
        let mut due = mem::take(&mut *self.ready.lock());
        while let Some(&Reverse((time, entity))) = self.timers.peek()
            && time <= now
        {
            self.timers.pop();
            due.insert(entity);
        }
        due
    }
}

/// Asks for an update for one entity.
#[derive(Debug)]
pub(super) struct Waker {
    ready: ReadyQueue,
    entity: Entity,
}

impl Waker {
    pub fn wake(&self) {
        self.ready.lock().insert(self.entity);
    }
}

/// A runner that is assigned over another runs no hook, so this is how it gets its first update.
impl Drop for Waker {
    fn drop(&mut self) {
        self.wake();
    }
}

pub(super) fn schedule_new_runner(
    mut world: DeferredWorld,
    HookContext { entity, .. }: HookContext,
) {
    let Some(scheduler) = world.get_resource::<Scheduler>() else {
        warn!("the `ScriptRunner` on {entity} will not run without `ScriptPlugin`");
        return;
    };
    let waker = scheduler.waker(entity);
    waker.wake();
    if let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) {
        runner.state.waker = Some(waker);
    }
}

/// Wakes the runners whose script or string table has changed, and logs a script's diagnostics.
pub(crate) fn wake_for_assets(
    mut script_events: MessageReader<AssetEvent<Script>>,
    mut table_events: MessageReader<AssetEvent<StringTable>>,
    scripts: Res<Assets<Script>>,
    runners: Query<&ScriptRunner>,
) {
    let mut changed: HashSet<_> = table_events.read().filter_map(changed_asset).collect();
    for id in script_events.read().filter_map(changed_asset) {
        if changed.insert(id)
            && let Some(script) = scripts.get(id.typed())
        {
            log_diagnostics(script);
        }
    }
    if changed.is_empty() {
        return;
    }
    for runner in &runners {
        let has_changed = |id: UntypedAssetId| changed.contains(&id);
        let table = runner.translation.as_ref();
        if has_changed(runner.script.id().untyped())
            || table.is_some_and(|table| has_changed(table.id().untyped()))
        {
            runner.state.wake();
        }
    }
}

fn log_diagnostics(script: &Script) {
    for diagnostic in script.diagnostics() {
        if diagnostic.is_error() {
            error!("{diagnostic}");
        } else {
            warn!("{diagnostic}");
        }
    }
}

fn changed_asset<A: Asset>(event: &AssetEvent<A>) -> Option<UntypedAssetId> {
    match event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id.untyped()),
        _ => None,
    }
}

pub(crate) fn request_wake(
    scheduler: Res<Scheduler>,
    time: Res<Time<Virtual>>,
    requests: Res<WakeRequests>,
) {
    if !scheduler.ready.lock().is_empty() {
        requests.request("running a script", Wake::NextFrame);
    }
    if let Some(Reverse((due, _))) = scheduler.timers.peek() {
        let delay = due.saturating_sub(time.elapsed());
        requests.request("a script's wait", Wake::AfterGameTime(delay));
    }
}
