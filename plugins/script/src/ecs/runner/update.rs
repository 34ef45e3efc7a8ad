//! Updating a runner: it applies what has changed, then runs until it has to wait.

use std::time::Duration;

use bevy::{asset::LoadState, ecs::system::SystemParam, prelude::*};

use super::{AwaitsSounds, ScriptRunner, scheduler::Scheduler};
use crate::{
    ecs::{
        events::{
            CommandUnhandled, LineShown, MenuShown, ScriptFailed, ScriptFinished, ScriptResumed,
            SoundRequested, SystemRequested,
        },
        host::{CommandProgress, Host},
        script::Script,
        variables::SharedVariables,
    },
    source::closest_name,
    translation::StringTable,
    vm::{HostCall, ScriptVariables, VmStatus},
};

/// Host commands need the whole world, so each update is a command.
pub(crate) fn run_scripts(
    mut commands: Commands,
    mut scheduler: ResMut<Scheduler>,
    time: Res<Time<Virtual>>,
) {
    for entity in scheduler.take_due(time.elapsed()) {
        commands.queue(move |world: &mut World| update_runner(world, entity));
    }
}

fn update_runner(world: &mut World, entity: Entity) {
    let Ok(Some(mut budget)) = world.run_system_cached_with(sync_runner, entity) else {
        return;
    };
    while let Ok(Some(call)) = world.run_system_cached_with(run_until_wait, (entity, &mut budget)) {
        match call {
            PendingCall::Command(call) => call_command(world, entity, call),
            PendingCall::Function(call) => call_function(world, entity, &call),
        }
    }
}

enum PendingCall {
    Command(HostCall),
    Function(HostCall),
}

#[derive(SystemParam)]
struct Runners<'w, 's> {
    runners: Query<'w, 's, (&'static mut ScriptRunner, Option<&'static SharedVariables>)>,
    variables: Query<'w, 's, &'static mut ScriptVariables>,
}

impl Runners<'_, '_> {
    /// A runner whose variables are gone fails, and has none.
    fn get(&mut self, entity: Entity) -> Option<(&mut ScriptRunner, Option<&mut ScriptVariables>)> {
        let (runner, shared) = self.runners.get_mut(entity).ok()?;
        let runner = runner.into_inner();
        let holder = shared.map_or(entity, |shared| shared.0);
        let variables = self.variables.get_mut(holder).ok().map(Mut::into_inner);
        if variables.is_none() {
            runner.fail_once(format!("{holder} has no `ScriptVariables`"));
        }
        Some((runner, variables))
    }
}

/// Applies new assets, a load or rollback, and the end of a wait. Returns the update's budget.
fn sync_runner(
    In(entity): In<Entity>,
    mut commands: Commands,
    mut runners: Runners,
    mut scripts: ResMut<Assets<Script>>,
    host: Res<Host>,
    tables: Res<Assets<StringTable>>,
    server: Res<AssetServer>,
    scheduler: Res<Scheduler>,
    time: Res<Time<Virtual>>,
) -> Option<u32> {
    let (runner, variables) = runners.get(entity)?;
    runner
        .state
        .waker
        .get_or_insert_with(|| scheduler.waker(entity));
    let Some(variables) = variables else {
        return Some(0);
    };
    let mut resumed = None;
    if let Some(script) = scripts.get(&runner.script)
        && !runner.has_seen(script)
        && let Some(script) = scripts.get_mut_untracked(&runner.script)
    {
        // A runner can get its update before `apply_host_signatures` has heard of the script.
        script.apply_signatures(&host.signatures);
        resumed = runner.apply_script(script, variables);
    }
    resumed = runner.state.apply_request(variables).or(resumed);
    if let Some(place) = resumed {
        commands.trigger(ScriptResumed { entity, place });
    }
    runner.apply_translation(&tables);

    let table = runner
        .translation
        .as_ref()
        .map(|table| server.load_state(table));
    match server.load_state(&runner.script) {
        LoadState::Failed(error) if !runner.state.has_started => {
            runner.fail_once(error.to_string());
        }
        script if script.is_loading() || table.is_some_and(|table| table.is_loading()) => {
            runner.state.wake();
        }
        _ => {}
    }

    let state = &mut runner.state;
    let is_over = match state.vm.status() {
        VmStatus::Frame | VmStatus::System(_) => state.is_reported,
        _ => state
            .timer
            .as_ref()
            .is_some_and(|timer| timer.end <= time.elapsed()),
    };
    if is_over {
        state.vm.advance();
        state.status_changed();
    }
    Some(runner.budget)
}

/// Runs until the script waits, which is reported, or needs the host.
fn run_until_wait(
    (In(entity), InMut(budget)): (In<Entity>, InMut<u32>),
    mut commands: Commands,
    mut runners: Runners,
    awaits_sounds: Query<(), With<AwaitsSounds>>,
    host: Res<Host>,
    mut scheduler: ResMut<Scheduler>,
    time: Res<Time<Virtual>>,
) -> Option<PendingCall> {
    let (ScriptRunner { state, .. }, mut variables) = runners.get(entity)?;
    loop {
        if let Some(variables) = &mut variables
            && state.vm.status() == &VmStatus::Ready
            && state.request.is_none()
        {
            state.vm.run(variables, budget);
            state.status_changed();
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
        state.is_reported = true;
        state.render();
        let mut wait_for = |duration: Duration| {
            let timer = time.elapsed()..time.elapsed().saturating_add(duration);
            scheduler.wake_at(timer.end, entity);
            Some(timer)
        };
        match state.vm.status().clone() {
            VmStatus::Command(call) => return Some(PendingCall::Command(call)),
            VmStatus::Function(call) => return Some(PendingCall::Function(call)),
            VmStatus::Ready | VmStatus::Frame => state.wake(),
            VmStatus::Time(duration) => state.timer = wait_for(duration),
            VmStatus::Transition(transition) => state.timer = wait_for(transition.kind.duration()),
            VmStatus::Line => {
                let line = state.line.clone()?;
                commands.trigger(LineShown { entity, line });
            }
            VmStatus::Menu => {
                let items = state.menu.clone();
                commands.trigger(MenuShown { entity, items });
            }
            VmStatus::Sound(name) => {
                commands.trigger(SoundRequested { entity, name });
                if !awaits_sounds.contains(entity) {
                    state.vm.advance();
                    continue;
                }
            }
            VmStatus::System(request) => {
                commands.trigger(SystemRequested { entity, request });
                state.wake();
            }
            VmStatus::Paused => {}
            VmStatus::Finished => commands.trigger(ScriptFinished { entity }),
            VmStatus::Failed(fault) => {
                error!("{fault}");
                commands.trigger(ScriptFailed { entity, fault });
            }
        }
        return None;
    }
}

fn call_command(world: &mut World, entity: Entity, call: HostCall) {
    let mut host = world.resource_mut::<Host>();
    let outcome = if let Some(command) = host.commands.get(call.name()).cloned() {
        command(world, entity, &call)
    } else {
        if host.reported.insert(call.name().into()) {
            warn!(
                "passing over `{call}`, as {}",
                unknown_name_error("command", &call, host.commands.keys())
            );
        }
        world.trigger(CommandUnhandled { entity, call });
        Ok(CommandProgress::Done)
    };
    let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) else {
        return;
    };
    // The command may have sent the script elsewhere.
    if matches!(runner.state.vm.status(), VmStatus::Command(_)) {
        match outcome {
            Ok(CommandProgress::Done) => runner.state.vm.advance(),
            Ok(CommandProgress::Running) => runner.state.vm.reset_loop_guard(),
            Err(message) => runner.fail(message),
        }
    }
}

fn call_function(world: &mut World, entity: Entity, call: &HostCall) {
    let functions = &world.resource::<Host>().functions;
    let function = functions
        .get(call.name())
        .cloned()
        .ok_or_else(|| unknown_name_error("function", call, functions.keys()));
    let outcome = function.and_then(|function| function(world, entity, call));
    if let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) {
        match outcome {
            Ok(result) => runner.state.vm.answer(result),
            Err(message) => runner.state.vm.fail(message),
        }
        runner.state.status_changed();
    }
}

fn unknown_name_error<'a>(
    noun: &str,
    call: &HostCall,
    known: impl Iterator<Item = &'a Box<str>>,
) -> String {
    let name = call.name();
    match closest_name(name, known.map(|known| &**known)) {
        Some(meant) => format!("there is no {noun} `{name}`; did you mean `{meant}`?"),
        None => format!("there is no {noun} `{name}`"),
    }
}
