//! Updating a runner: it applies what has changed, then runs until it has to wait.

use std::time::Duration;

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};
use bevy_tickwork_core::TickTime;

use super::{
    AwaitsSounds, RunnerState, ScriptRunner,
    assets::{RunnerAssets, report_late_script},
    handlers::{announce_resumption, call_command, call_function},
    lifecycle::give_seed,
    record::find_assets,
    scheduler::{Scheduler, Turn},
};
use crate::{
    ecs::{
        events::{
            ItemChosen, LineShown, MenuShown, NodeEnded, NodeStarted, ScriptFailed, ScriptFinished,
            SoundRequested, SystemRequested, are_nodes_observed,
        },
        host::Host,
        variables::RunnerVariables,
    },
    vm::{Crossing, HostCall, ScriptVariables, VmStatus},
};

/// Host commands need the whole world, so the run is a command.
pub(crate) fn run_scripts(
    mut commands: Commands,
    mut scheduler: ResMut<Scheduler>,
    time: Res<Time>,
    tick_time: TickTime,
) {
    if let Some(run) = scheduler.begin_run(&time, &tick_time) {
        commands.queue(|world: &mut World| {
            for turn in run {
                update_runner(world, turn);
            }
        });
    }
}

/// Finds every runner that was assigned over another.
pub(super) fn adopt_turns(world: &mut World) {
    for turn in world.resource::<Scheduler>().ready() {
        adopt_turn(world, turn);
    }
}

/// Gives `turn` to a runner that was assigned over the one that had it.
fn adopt_turn(world: &mut World, turn: Turn) {
    let runner = world.get::<ScriptRunner>(turn.entity);
    if runner.is_some_and(|runner| runner.state.timing.turn().is_none()) {
        let agenda = world.resource::<Scheduler>().agenda().clone();
        if let Some(mut runner) = world.get_mut::<ScriptRunner>(turn.entity) {
            runner.state.timing.attach(&agenda, turn);
        }
        give_seed(&mut world.into(), turn.entity);
    }
}

/// Puts a runner from a record in its place without running it, if its assets are there.
pub(super) fn apply_assets_now(world: &mut World, entity: Entity) {
    let apply = |In(entity): In<Entity>, mut runners: Runners, mut assets: RunnerAssets| {
        if let Some((runner, variables)) = runners.get(entity) {
            // One that had failed for want of its variables is still to be put where it was.
            runner.apply_assets(&mut assets, variables.unwrap_or(&mut default()));
        }
    };
    world.run_system_cached_with(apply, entity).ok();
    if world.get::<Disabled>(entity).is_none()
        && let Some(mut runner) = world.get_mut::<ScriptRunner>(entity)
    {
        runner.state.timing.release();
    }
}

fn update_runner(world: &mut World, turn: Turn) {
    let entity = turn.entity;
    adopt_turn(world, turn);
    find_assets(world, entity);
    report_late_script(world, entity);
    let tells_nodes = are_nodes_observed(world);
    let Ok(Some(mut budget)) = world.run_system_cached_with(sync_runner, (turn, tells_nodes))
    else {
        return;
    };
    announce_resumption(world, entity);
    while let Ok(Some(next)) = world.run_system_cached_with(run_until_wait, (turn, &mut budget)) {
        match next {
            Interruption::Command(call) => call_command(world, entity, call),
            Interruption::Function(call) => call_function(world, entity, &call),
            Interruption::Events => {}
        }
    }
}

/// Why a runner has stopped in the middle of its update.
enum Interruption {
    Command(HostCall),
    Function(HostCall),
    /// Observers are to run before it goes on.
    Events,
}

#[derive(SystemParam)]
struct Runners<'w, 's> {
    runners: Query<'w, 's, (&'static mut ScriptRunner, Has<Disabled>), Allow<Disabled>>,
    variables: RunnerVariables<'w, 's>,
}

impl Runners<'_, '_> {
    fn get(&mut self, entity: Entity) -> Option<(&mut ScriptRunner, Option<&mut ScriptVariables>)> {
        let (runner, _) = self.runners.get_mut(entity).ok()?;
        let variables = self.variables.get_mut(entity).map(Mut::into_inner);
        Some((runner.into_inner(), variables))
    }

    /// The runner that has `turn`, unless it is disabled. One whose variables are gone fails.
    fn take_turn(
        &mut self,
        turn: Turn,
    ) -> Option<(&mut ScriptRunner, Option<&mut ScriptVariables>)> {
        let (runner, is_disabled) = self.runners.get(turn.entity).ok()?;
        if is_disabled || runner.state.timing.turn() != Some(turn) {
            return None;
        }
        let (runner, variables) = self.get(turn.entity)?;
        if variables.is_none() {
            runner.fail_once("the `ScriptVariables` that it uses are gone".into());
        }
        Some((runner, variables))
    }
}

/// Applies new assets, a load or rollback, and the end of a wait. Returns the update's budget.
fn sync_runner(
    In((turn, tells_nodes)): In<(Turn, bool)>,
    mut runners: Runners,
    mut assets: RunnerAssets,
) -> Option<u32> {
    let (runner, variables) = runners.take_turn(turn)?;
    let Some(variables) = variables else {
        return Some(0);
    };
    runner.apply_assets(&mut assets, variables);

    let state = &mut runner.state;
    state.vm.interpreter.crossings.is_wanted = tells_nodes;
    state.apply_request(variables, &assets.host);
    state.timing.release_before_run();
    let is_over = match state.vm.status() {
        VmStatus::Frame | VmStatus::System(_) => state.is_reported,
        _ => state.timing.remaining() == Some(Duration::ZERO),
    };
    if is_over {
        state.vm.advance();
        state.status_changed();
    }
    Some(runner.budget)
}

/// Runs until the script waits, which is reported, or needs the world.
fn run_until_wait(
    (In(turn), InMut(budget)): (In<Turn>, InMut<u32>),
    mut commands: Commands,
    mut runners: Runners,
    awaits_sounds: Query<(), With<AwaitsSounds>>,
    host: Res<Host>,
) -> Option<Interruption> {
    let entity = turn.entity;
    let (runner, mut variables) = runners.take_turn(turn)?;
    let state = &mut runner.state;
    if let Some(item) = state.chosen.take() {
        commands.trigger(ItemChosen(item));
    }
    if state.request.is_some() && state.has_started && variables.is_some() {
        return None;
    }
    loop {
        if let Some(variables) = &mut variables
            && state.vm.status() == &VmStatus::Ready
        {
            state.vm.run(variables, budget);
            state.status_changed();
        }
        if report_crossings(state, entity, &mut commands) {
            return Some(Interruption::Events);
        }
        if state.is_reported || (!state.has_started && state.vm.status() == &VmStatus::Finished) {
            return None;
        }
        if let VmStatus::Command(call) = state.vm.status()
            && !host.commands.contains_key(call.name())
            && let Some(variables) = &mut variables
            && state.vm.perform_command(variables)
        {
            continue;
        }
        return report_wait(
            runner,
            entity,
            &mut commands,
            awaits_sounds.contains(entity),
        );
    }
}

/// Says whether there were any.
fn report_crossings(state: &mut RunnerState, entity: Entity, commands: &mut Commands) -> bool {
    let untold = &mut state.vm.interpreter.crossings.untold;
    let has_any = !untold.is_empty();
    for (crossing, node) in untold.drain(..) {
        match crossing {
            Crossing::Start => commands.trigger(NodeStarted { entity, node }),
            Crossing::End => commands.trigger(NodeEnded { entity, node }),
        }
    }
    has_any
}

fn report_wait(
    runner: &mut ScriptRunner,
    entity: Entity,
    commands: &mut Commands,
    awaits_sounds: bool,
) -> Option<Interruption> {
    let state = &mut runner.state;
    state.is_reported = true;
    state.render();
    // A line that is announced again in another language keeps its time.
    let is_timed = state.timing.remaining().is_some();
    let mut wait_for = |duration| {
        state.timing.set_wait(duration, Duration::ZERO);
        state.timing.release();
    };
    match state.vm.status().clone() {
        VmStatus::Command(call) => return Some(Interruption::Command(call)),
        VmStatus::Function(call) => return Some(Interruption::Function(call)),
        VmStatus::Ready | VmStatus::Frame => state.timing.wake(),
        VmStatus::Time(duration) => wait_for(duration),
        VmStatus::Transition(transition) => wait_for(transition.kind.duration()),
        VmStatus::Line => {
            if let Some(duration) = runner.line_duration.filter(|_| !is_timed) {
                wait_for(duration);
            }
            let line = state.line.clone()?;
            commands.trigger(LineShown { entity, line });
        }
        VmStatus::Menu => {
            let items = state.menu.clone();
            commands.trigger(MenuShown { entity, items });
        }
        VmStatus::Sound(name) => {
            commands.trigger(SoundRequested { entity, name });
            if !awaits_sounds {
                state.vm.advance();
                return Some(Interruption::Events);
            }
        }
        VmStatus::System(request) => {
            commands.trigger(SystemRequested { entity, request });
            state.timing.wake();
        }
        VmStatus::Paused => {}
        VmStatus::Finished => commands.trigger(ScriptFinished { entity }),
        VmStatus::Failed(fault) => {
            error!("{fault}");
            commands.trigger(ScriptFailed { entity, fault });
        }
    }
    None
}
