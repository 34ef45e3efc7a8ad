//! Running the host's systems for a runner: its commands and functions, and what resumes and
//! undoes a command.

use bevy::prelude::*;

use super::{ScriptRunner, resuming::Resumption};
use crate::{
    ecs::{
        events::{CommandUnhandled, ResumeCause, ScriptResumed},
        host::{CallContext, CommandProgress, CommandToken, Handler, Host},
    },
    source::closest_name,
    vm::{CallId, Deeds, HostCall},
};

pub(super) fn call_command(world: &mut World, entity: Entity, call: HostCall) {
    let host = world.resource::<Host>();
    let command = host.commands.get(call.name()).cloned();
    let deeds = if host.undos.contains_key(call.name()) {
        Deeds::Undoable(vec![call.clone()])
    } else {
        Deeds::Final
    };
    let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) else {
        return;
    };
    runner.state.vm.history.record_deeds(deeds);
    let id = runner.state.calls.begin(&call);
    if let Some(command) = command {
        return run_command(world, entity, id, &command, &call, None);
    }

    let mut host = world.resource_mut::<Host>();
    if host.reported.insert(call.name().into()) {
        let cause = unknown_name_error("command", &call, host.commands.keys());
        warn!("passing over `{call}`, as {cause}");
    }
    world.trigger(CommandUnhandled { entity, call });
    apply_outcome(world, entity, id, Ok(CommandProgress::Done), false);
}

pub(super) fn call_function(world: &mut World, entity: Entity, call: &HostCall) {
    let functions = &world.resource::<Host>().functions;
    let function = functions
        .get(call.name())
        .cloned()
        .ok_or_else(|| unknown_name_error("function", call, functions.keys()));
    let mut context = CallContext::new(entity, None, None);
    let outcome = function.and_then(|function| function(world, &mut context, call));
    if let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) {
        match outcome {
            Ok(result) => runner.state.vm.answer(result),
            Err(message) => runner.state.vm.fail(message),
        }
        runner.state.status_changed();
    }
}

/// Tells the world if the runner has resumed, and has its commands undone or taken up.
pub(super) fn announce_resumption(world: &mut World, entity: Entity) {
    let runner = world.get_mut::<ScriptRunner>(entity);
    let runner = runner.filter(|runner| runner.state.resumption.is_some());
    let Some(Resumption {
        place,
        cause,
        to_undo,
    }) = runner.and_then(|mut it| it.state.resumption.take())
    else {
        return;
    };
    for call in &to_undo {
        undo_command(world, entity, call);
    }
    world.trigger(ScriptResumed {
        entity,
        place,
        cause,
    });
    world.flush();
    if let ResumeCause::Load | ResumeCause::Restore = cause {
        resume_command(world, entity, cause);
    }
}

fn undo_command(world: &mut World, entity: Entity, call: &HostCall) {
    let mut context = CallContext::new(entity, None, Some(ResumeCause::RollBack));
    if let Some(undo) = world.resource::<Host>().undos.get(call.name()).cloned()
        && let Err(message) = undo(world, &mut context, call)
        && let Some(mut runner) = world.get_mut::<ScriptRunner>(entity)
    {
        runner.fail(format!("`{call}` was not undone: {message}"));
    }
}

fn resume_command(world: &mut World, entity: Entity, cause: ResumeCause) {
    let Some(runner) = world.get::<ScriptRunner>(entity) else {
        return;
    };
    let Some((id, call)) = runner.state.calls.running().zip(runner.command().cloned()) else {
        return;
    };
    let may_hang = cause == ResumeCause::Load && !runner.state.calls.expects_plain_finish();
    let mut host = world.resource_mut::<Host>();
    if let Some(resume) = host.resumes.get(call.name()).cloned() {
        run_command(world, entity, id, &resume, &call, Some(cause));
    } else if may_hang && host.reported.insert(call.name().into()) {
        warn!(
            "a loaded script waits for `{call}`, which is not run again; unless the game still \
             finishes it, take it up with `add_script_command_resume`"
        );
    }
}

fn run_command(
    world: &mut World,
    entity: Entity,
    id: CallId,
    handler: &Handler<CommandProgress>,
    call: &HostCall,
    cause: Option<ResumeCause>,
) {
    let mut context = CallContext::new(entity, Some(CommandToken::new(entity, id)), cause);
    let outcome = handler(world, &mut context, call);
    apply_outcome(world, entity, id, outcome, context.is_token_taken);
}

fn apply_outcome(
    world: &mut World,
    entity: Entity,
    id: CallId,
    outcome: Result<CommandProgress, String>,
    has_token: bool,
) {
    let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) else {
        return;
    };
    let expects_plain_finish = outcome == Ok(CommandProgress::Running) && !has_token;
    // The command may have finished itself, or sent the script elsewhere.
    if !runner.state.calls.note_return(id, expects_plain_finish) {
        return;
    }
    match outcome {
        Ok(CommandProgress::Done) => {
            runner.state.calls.finish(id);
            runner.state.vm.advance();
        }
        Ok(CommandProgress::Running) => runner.state.vm.reset_loop_guard(),
        Err(message) => runner.fail(message),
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
