//! Runners in a snapshot of the whole game.
//!
//! A snapshot holds a copy of the runner itself, with the program that it ran then. An edit since is
//! followed at its next update, as any edit is.

use std::{
    hash::{Hash, Hasher},
    iter, mem,
    time::Duration,
};

use bevy::{ecs::entity::EntityIndexSet, prelude::*};
use bevy_tickwork_core::{
    Checksummer, ClockReading, EntityState, GameRestored, GlobalState, Restoration, RestoreKind,
    SnapshotAppExt, Watch,
};

use super::{
    AwaitsSounds, PendingRequest, ScriptRunner,
    scheduler::Scheduler,
    timing::{CapturedTiming, Timing},
    update::adopt_turns,
};
use crate::{
    ecs::events::{ResumeCause, ScriptResumed},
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
        world.resource_mut::<RestoredRunners>().0.insert(entity);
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
        self.timing.checksum(sum);
    }

    fn deadline(&self) -> Option<ClockReading> {
        self.timing.due().map(reading)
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
struct RestoredRunners(EntityIndexSet);

fn announce_restored(
    _: On<GameRestored>,
    mut restored: ResMut<RestoredRunners>,
    mut commands: Commands,
) {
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
    now: Duration,
    is_held: bool,
    seeds_given: u64,
}

impl CapturedClock {
    fn of(world: &World) -> Self {
        let scheduler = world.resource::<Scheduler>();
        let agenda = scheduler.agenda().lock();
        Self {
            now: agenda.now,
            is_held: agenda.is_held,
            seeds_given: scheduler.seeds_given,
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
        // Runners that are no part of the game keep the time that they have left. After a rollback
        // the clock soon catches up with them.
        let mut others = Vec::new();
        if restoration.kind() == RestoreKind::Rewind {
            let agenda = world.resource::<Scheduler>().agenda().lock();
            let waiting = agenda.alarms.iter().map(|(_, turn)| turn.entity);
            others.extend(waiting.filter(|&entity| !restoration.contains(entity)));
        }
        let for_others = |world: &mut World, act: fn(&mut Timing)| {
            for &entity in &others {
                if let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) {
                    act(&mut runner.state.timing);
                }
            }
        };

        for_others(world, Timing::hold);
        let mut scheduler = world.resource_mut::<Scheduler>();
        scheduler.seeds_given = self.seeds_given;
        let mut agenda = scheduler.agenda().lock();
        (agenda.now, agenda.is_held) = (self.now, self.is_held);
        drop(agenda);
        for_others(world, Timing::release);
    }

    fn checksum(&self, sum: &mut Checksummer) {
        sum.write_u64(self.seeds_given);
    }

    fn readings(&self) -> impl Iterator<Item = ClockReading> {
        iter::once(reading(self.now))
    }
}

fn reading(time: Duration) -> ClockReading {
    ClockReading {
        // The timers number their clocks from zero.
        clock: u32::MAX,
        value: time.as_nanos() as i64,
    }
}
