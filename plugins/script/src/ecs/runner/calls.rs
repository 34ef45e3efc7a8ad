//! Which host command a runner is waiting for, and which ones it has left unfinished.

use std::collections::VecDeque;

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_tickwork_core::present_entity;
use serde::{Deserialize, Serialize};

use super::{PendingRequest, RunnerState, ScriptRunner};
use crate::{
    ecs::host::{CommandToken, FinishCommand},
    vm::{CallId, HostCall, VmStatus},
};

impl ScriptRunner {
    /// The host command that it is waiting for.
    pub fn command(&self) -> Option<&HostCall> {
        match self.state.vm.status() {
            VmStatus::Command(call) if !self.state.is_loading_save() => Some(call),
            _ => None,
        }
    }

    /// Says that a command which returned [`Running`](crate::CommandProgress::Running) is over.
    /// Call it once for each.
    ///
    /// If the script has left such a command unfinished, by a jump, a rollback, a load or a new runner in
    /// its place, the call is taken to be for that one, and ends no later command. A
    /// [`CommandToken`] needs no such counting.
    pub fn finish_command(&mut self) {
        if self.state.calls.finish_oldest() {
            self.state.leave_command();
        }
    }

    /// Goes on if it is waiting for the call that `token` names, and says whether it was.
    pub fn finish_call(&mut self, token: CommandToken) -> bool {
        let turn = self.state.timing.turn();
        let is_own = turn.is_none_or(|turn| turn.entity == token.runner());
        let is_finished = is_own && self.state.calls.finish(token.call());
        if is_finished {
            self.state.leave_command();
        }
        is_finished
    }

    /// Goes on without waiting for the command, and so leaves it unfinished.
    pub fn skip_command(&mut self) {
        if self.state.calls.abandon() {
            self.state.leave_command();
        }
    }

    /// Says that no [`finish_command`](Self::finish_command) will come for the commands that the
    /// script has left unfinished. Call it when you cancel their work.
    pub fn forget_unfinished_commands(&mut self) {
        self.state.calls.unfinished.clear();
    }
}

impl RunnerState {
    /// Whether the VM is about to be replaced with a saved one.
    pub(super) fn is_loading_save(&self) -> bool {
        self.saved.is_some() || matches!(self.request, Some(PendingRequest::Load(_)))
    }

    /// A save that is being loaded finds its call gone, and goes on by itself.
    pub(super) fn leave_command(&mut self) {
        if !self.is_loading_save() && matches!(self.vm.status(), VmStatus::Command(_)) {
            self.vm.advance();
            self.status_changed();
            self.timing.wake();
        }
    }
}

pub(super) fn finish_on_event(finish: On<FinishCommand>, mut world: DeferredWorld) {
    let FinishCommand(token) = *finish;
    // A closure may have kept the token while a snapshot spawned its runner anew.
    let entity = present_entity(&world, token.runner());
    if let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) {
        runner.finish_call(CommandToken::new(entity, token.call()));
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, Default)]
pub(super) struct Calls {
    /// The number of the latest.
    count: u64,
    current: Option<CurrentCall>,
    /// Those that the script has left, and for which a plain `finish_command` is still to come.
    unfinished: VecDeque<CallId>,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy)]
struct CurrentCall {
    id: CallId,
    /// Not until its system has returned `Running`.
    is_running: bool,
    /// Whether the host is known to be at work on it, and has no token to end it with.
    expects_plain_finish: bool,
}

impl Calls {
    /// Notes that the system of a command is about to run.
    pub fn begin(&mut self, call: &HostCall) -> CallId {
        self.abandon();
        self.count = self.count.wrapping_add(1);
        let id = CallId::new(self.count, call);
        self.current = Some(CurrentCall {
            id,
            is_running: false,
            expects_plain_finish: true,
        });
        id
    }

    /// Notes that a system has run for the call `id`, and says whether the script is still there.
    pub fn note_return(&mut self, id: CallId, expects_plain_finish: bool) -> bool {
        if !expects_plain_finish {
            self.forget(id);
        }
        let Some(current) = self.current.as_mut().filter(|current| current.id == id) else {
            return false;
        };
        current.is_running = true;
        current.expects_plain_finish = expects_plain_finish;
        true
    }

    /// The call that the script is waiting for.
    pub fn running(&self) -> Option<CallId> {
        let current = self.current.filter(|current| current.is_running);
        current.map(|current| current.id)
    }

    /// Whether the system of a command is running right now.
    pub fn is_in_system(&self) -> bool {
        self.current.is_some_and(|current| !current.is_running)
    }

    pub fn expects_plain_finish(&self) -> bool {
        self.current.is_some_and(|call| call.expects_plain_finish)
    }

    /// Says whether `id` was the current call.
    pub fn finish(&mut self, id: CallId) -> bool {
        self.forget(id);
        self.current.take_if(|current| current.id == id).is_some()
    }

    /// Leaves the current call, and says whether there was one.
    pub fn abandon(&mut self) -> bool {
        let Some(current) = self.current.take() else {
            return false;
        };
        if current.expects_plain_finish {
            self.unfinished.push_back(current.id);
        }
        true
    }

    /// Leaves the current call for the one in a save, on which the host may still be at work.
    pub fn load(&mut self, saved: Option<CallId>) {
        self.abandon();
        self.current = saved.map(|id| {
            self.count = self.count.max(id.number);
            CurrentCall {
                id,
                is_running: true,
                expects_plain_finish: self.forget(id),
            }
        });
    }

    /// Takes over what is left of the calls of the runner that this one replaces.
    pub fn follow(&mut self, mut earlier: Self) {
        earlier.load(self.running());
        earlier.count = earlier.count.max(self.count);
        *self = earlier;
    }

    /// What a save holds. A command whose own system saves counts as done.
    pub fn to_saved(&self) -> Self {
        Self {
            current: self.current.filter(|current| current.is_running),
            ..self.clone()
        }
    }

    /// Says whether it was the current call that ended.
    fn finish_oldest(&mut self) -> bool {
        self.unfinished.pop_front().is_none() && self.current.take().is_some()
    }

    /// Says whether `id` was among the unfinished.
    fn forget(&mut self, id: CallId) -> bool {
        let index = self.unfinished.iter().rposition(|&other| other == id);
        index.and_then(|it| self.unfinished.remove(it)).is_some()
    }
}
