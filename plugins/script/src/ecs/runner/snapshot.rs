//! Runners in a snapshot of the whole game.
//!
//! A snapshot holds a copy of the runner itself, with the program that it ran then. An edit since is
//! followed at its next update, as any edit is.

use std::{
    hash::{Hash, Hasher},
    mem,
};

use bevy::prelude::*;
use bevy_tickwork_core::{
    Checksummer, EntityState, GameRestored, GlobalState, Restoration, RestoreKind, SnapshotAppExt,
    Watch,
};

use super::{
    AwaitsSounds, PendingRequest, ScriptRunner,
    scheduler::{Clock, Scheduler},
    timing::CapturedTiming,
    update::{adopt_turns, set_clock},
};
use crate::{
    ecs::{
        events::{ResumeCause, ScriptResumed},
        pace::Pace,
    },
    save::ResumePlace,
    translation::StringTable,
    vm::{MenuItem, ScriptLine},
};

pub(super) fn snapshot_plugin(app: &mut App) {
    app.init_resource::<RestoredRunners>()
        .add_entity_state::<CapturedRunner>()
        .add_entity_state::<CapturedAwaitsSounds>()
        .add_global_state::<CapturedClock>()
        .add_observer(announce_restored);
}

struct CapturedRunner {
    runner: ScriptRunner,
    timing: CapturedTiming,
    pace: Pace,
    heap_size: usize,
}

impl EntityState for CapturedRunner {
    fn name() -> &'static str {
        "script-runners"
    }

    fn watch(watch: &mut Watch) {
        watch.members::<ScriptRunner>();
    }

    fn capture(world: &mut World, entity: Entity, earlier: Option<&Self>) -> Option<Self> {
        let pace = *world.resource();
        let mut runner = world.get_mut::<ScriptRunner>(entity)?;
        let runner = runner.bypass_change_detection();
        let state = &mut runner.state;
        let items = state.menu.iter().map(MenuItem::line);
        let texts = state.line.iter().chain(items);
        let heap_size = texts.map(ScriptLine::heap_size).sum::<usize>()
            + size_of_val(&*state.menu)
            + state.vm.share(earlier.map(|it| &it.runner.state.vm));
        Some(Self {
            timing: state.timing.capture(),
            runner: runner.copy(),
            pace,
            heap_size,
        })
    }

    fn restore(&self, world: &mut World, entity: Entity, _: &Restoration) {
        if world.get::<ScriptRunner>(entity).is_none() {
            world.entity_mut(entity).insert(self.runner.copy());
        }
        let agenda = world.resource::<Scheduler>().agenda().clone();
        let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) else {
            return;
        };
        let mut present = mem::replace(&mut *runner, self.runner.copy());
        runner.take_preferences(&present);
        // Its alarm may be the very one that is about to be set.
        present.state.timing.detach();
        runner.state.timing.restore(self.timing, &agenda, entity);
        world.resource_mut::<RestoredRunners>().0.push(entity);
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<ScriptRunner>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        let ScriptRunner {
            start,
            budget,
            line_duration,
            state,
            ..
        } = &self.runner;
        (start, budget, line_duration).hash(sum);
        (state.has_started, state.is_at_news() && !state.is_reported).hash(sum);
        state.vm.checksum(sum);
        sum.write_serde(&state.calls);
        match &state.request {
            Some(PendingRequest::Load(save)) => save.checksum(sum),
            Some(PendingRequest::RollBackTo(index)) => sum.write_usize(*index),
            None => {}
        }
        if let Some(saved) = &state.saved {
            saved.save.checksum(sum);
        }
        if self.pace != Pace::Frames {
            self.timing.checksum(sum);
        }
    }

    fn heap_size(&self) -> usize {
        self.heap_size
    }
}

impl ScriptRunner {
    /// Keeps the reader's language and the writer's breakpoints, which are no part of the game.
    fn take_preferences(&mut self, present: &Self) {
        if self.script != present.script {
            return;
        }
        let (state, present_state) = (&mut self.state, &present.state);
        let debugger = present_state.vm.debugger();
        state.vm.debugger_mut().take_settings(debugger);

        self.translation.clone_from(&present.translation);
        state.sources.table.clone_from(&present_state.sources.table);
        let table = present_state.vm.translation();
        if table.map(StringTable::identity) != state.vm.translation().map(StringTable::identity) {
            state.vm.set_translation(table.cloned());
            state.render();
        }
    }
}

/// Those that the restore under way has changed.
#[derive(Resource, Default)]
struct RestoredRunners(Vec<Entity>);

fn announce_restored(
    _: On<GameRestored>,
    mut restored: ResMut<RestoredRunners>,
    mut commands: Commands,
) {
    restored.0.sort_unstable();
    restored.0.dedup();
    for entity in restored.0.drain(..) {
        commands.trigger(ScriptResumed {
            entity,
            place: ResumePlace::Exact,
            cause: ResumeCause::Snapshot,
        });
    }
}

struct CapturedAwaitsSounds;

impl EntityState for CapturedAwaitsSounds {
    fn name() -> &'static str {
        "script-awaits-sounds"
    }

    fn watch(watch: &mut Watch) {
        watch.insertions::<AwaitsSounds>();
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        world.get::<AwaitsSounds>(entity).map(|_| Self)
    }

    fn restore(&self, world: &mut World, entity: Entity, _: &Restoration) {
        world.entity_mut(entity).insert(AwaitsSounds);
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<AwaitsSounds>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        sum.write_u8(1);
    }
}

/// A wait ends at a time on this clock, so a waiting runner does not change.
#[derive(PartialEq)]
struct CapturedClock {
    clock: Clock,
    is_held: bool,
    pace: Pace,
}

impl CapturedClock {
    fn of(world: &World) -> Self {
        let scheduler = world.resource::<Scheduler>();
        let is_held = scheduler.agenda().lock().is_held;
        Self {
            clock: scheduler.clock(),
            is_held,
            pace: *world.resource(),
        }
    }
}

impl GlobalState for CapturedClock {
    fn name() -> &'static str {
        "script-clock"
    }

    fn settle(world: &mut World) {
        adopt_turns(world);
    }

    fn is_current(&self, world: &World) -> bool {
        *self == Self::of(world)
    }

    fn capture(world: &mut World, _: Option<&Self>) -> Self {
        Self::of(world)
    }

    fn restore(&self, world: &mut World, restoration: &Restoration) {
        // The runners of the game go back with the clock. After a rollback, it soon catches up with
        // the others.
        let is_rewind = restoration.kind() == RestoreKind::Rewind;
        let is_apart = |entity| !restoration.contains(entity);
        set_clock(world, self.clock, is_rewind.then_some(&is_apart));
        world.resource::<Scheduler>().agenda().lock().is_held = self.is_held;
    }

    fn checksum(&self, sum: &mut Checksummer) {
        // Otherwise it would tell two frame rates apart, even in a game that runs no script.
        if self.pace != Pace::Frames {
            sum.write_serde(&self.clock);
        }
    }
}
