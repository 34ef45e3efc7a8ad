//! A runner that is inserted, replaced, disabled or enabled.

use std::mem;

use bevy::{
    ecs::{entity_disabling::Disabled, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use bevy_tickwork_core::is_unsaved;

use super::{
    ScriptRunner,
    calls::Calls,
    scheduler::{Scheduler, random_seed},
};
use crate::ecs::events::are_nodes_observed;

/// The calls of a runner that is being replaced. The host may still finish them, and must not end
/// those of the new runner by that.
#[derive(Resource, Default)]
pub(super) struct ReplacedCalls(Option<Calls>);

pub(super) fn keep_calls(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let runner = world.get::<ScriptRunner>(entity);
    let calls = runner.map(|runner| runner.state.calls.clone());
    swap_replaced_calls(&mut world, calls);
}

/// No runner takes the place of one that is removed.
pub(super) fn drop_calls(mut world: DeferredWorld, _: HookContext) {
    swap_replaced_calls(&mut world, None);
}

fn swap_replaced_calls(world: &mut DeferredWorld, calls: Option<Calls>) -> Option<Calls> {
    let mut replaced = world.get_resource_mut::<ReplacedCalls>()?;
    mem::replace(&mut replaced.0, calls)
}

pub(super) fn schedule_new_runner(
    mut world: DeferredWorld,
    HookContext { entity, .. }: HookContext,
) {
    let Some(mut scheduler) = world.get_resource_mut::<Scheduler>() else {
        warn!("the `ScriptRunner` on {entity} will not run without `ScriptPlugin`");
        return;
    };
    let turn = scheduler.new_turn(entity);
    let agenda = scheduler.agenda().clone();
    let replaced = swap_replaced_calls(&mut world, None);
    let tells_nodes = are_nodes_observed(&world);
    let sources = world
        .get::<ScriptRunner>(entity)
        .map(|it| it.sources(&world));
    if let Some((mut runner, sources)) = world.get_mut::<ScriptRunner>(entity).zip(sources) {
        // One that is restored brings its own, with the rest of its game.
        let is_restored = runner.state.saved.is_some() || runner.state.resumption.is_some();
        if let Some(replaced) = replaced.filter(|_| !is_restored) {
            runner.state.calls.follow(replaced);
        }
        runner.state.sources = sources;
        runner.state.vm.interpreter.crossings.is_wanted = tells_nodes;
        runner.state.timing.attach(&agenda, turn);
        runner.state.timing.wake();
    }
    give_seed(&mut world, entity);
}

/// Seeds a runner that has no seed. One that is spawned again after a rewind gets the same.
pub(super) fn give_seed(world: &mut DeferredWorld, entity: Entity) {
    let runner = world.get::<ScriptRunner>(entity);
    if runner.is_none_or(|runner| runner.is_seeded) {
        return;
    }
    let seed = if is_unsaved(world, entity) {
        random_seed()
    } else {
        world.resource_mut::<Scheduler>().next_seed()
    };
    if let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) {
        runner.state.vm.seed(seed);
        runner.is_seeded = true;
    }
}

pub(super) fn hold_disabled_runner(
    add: On<Add, Disabled>,
    mut runners: Query<&mut ScriptRunner, Allow<Disabled>>,
) {
    if let Ok(mut runner) = runners.get_mut(add.entity) {
        runner.state.timing.hold();
    }
}

/// Any update that it asked for meanwhile was passed over, so it gets one now.
pub(super) fn release_enabled_runner(
    remove: On<Remove, Disabled>,
    mut runners: Query<&mut ScriptRunner, Allow<Disabled>>,
) {
    if let Ok(mut runner) = runners.get_mut(remove.entity) {
        runner.state.timing.release();
        runner.state.timing.wake();
    }
}
