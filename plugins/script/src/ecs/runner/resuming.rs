//! Saving, loading and rolling back one script, apart from the rest of the game.

use bevy::prelude::*;

use super::{PendingRequest, RunnerState, ScriptRunner};
use crate::{
    ecs::{events::ResumeCause, host::Host},
    save::{CannotSave, ResumePlace, SavedWait, ScriptSave},
    vm::{CallId, HistoryEntry, HostCall, ScriptVariables, VmStatus},
};

/// What it takes to tell the world that a runner has resumed.
#[derive(Debug, Clone)]
pub(super) struct Resumption {
    pub place: ResumePlace,
    pub cause: ResumeCause,
    /// The commands that a rollback has passed, latest first.
    pub to_undo: Vec<HostCall>,
}

impl ScriptRunner {
    /// The lines and menus shown so far, oldest first, up to and including the current one.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = HistoryEntry<'_>> + ExactSizeIterator {
        self.state.vm.history()
    }

    /// Whether it [can roll back to](Self::can_roll_back_to) the previous line or menu.
    pub fn can_roll_back(&self) -> bool {
        self.previous_entry()
            .is_some_and(|index| self.can_roll_back_to(index))
    }

    /// Whether [`history`](Self::history) has an entry at `index`, and every host command since
    /// then [can be undone](crate::ScriptAppExt::add_script_command_undo).
    pub fn can_roll_back_to(&self, index: usize) -> bool {
        self.state.vm.can_roll_back_to(index)
    }

    /// Returns to the previous line or menu if it [can](Self::can_roll_back), and says so.
    pub fn roll_back(&mut self) -> bool {
        self.previous_entry()
            .is_some_and(|index| self.roll_back_to(index))
    }

    /// Returns to the entry of [`history`](Self::history) at `index` if it
    /// [can](Self::can_roll_back_to), and says so.
    ///
    /// The stage, the random numbers and the variables are as they were, but for any variable that
    /// the host or another runner has written since.
    pub fn roll_back_to(&mut self, index: usize) -> bool {
        let is_possible = self.can_roll_back_to(index);
        if is_possible {
            self.request(PendingRequest::RollBackTo(index));
        }
        is_possible
    }

    /// A save of where it is, with the `variables` that it uses. This works at every wait.
    ///
    /// If those are shared or global, [`RunnerVariables`](crate::RunnerVariables) finds them.
    pub fn save(&self, variables: &ScriptVariables) -> Result<ScriptSave, CannotSave> {
        let state = &self.state;
        match &state.request {
            _ if variables.is_passed_over => Err(CannotSave::WrongVariables),
            Some(PendingRequest::Load(save)) => Ok(state.unless_finished(save.clone())),
            Some(PendingRequest::RollBackTo(_)) => Err(CannotSave::Busy),
            None if !state.has_started => Err(CannotSave::NotStarted),
            None => Ok(state.with_wait(state.vm.save(variables)?)),
        }
    }

    /// Goes on from `save` once the script has loaded, replacing all of its variables.
    /// [`ScriptResumed`](crate::ScriptResumed) tells how well the place was found.
    ///
    /// A host command that was under way is waited for, and is not run again: see
    /// [`add_script_command_resume`](crate::ScriptAppExt::add_script_command_resume).
    pub fn load(&mut self, save: ScriptSave) {
        self.state.calls.load(running_call(&save));
        self.request(PendingRequest::Load(save));
    }

    fn request(&mut self, request: PendingRequest) {
        self.state.request = Some(request);
        self.state.timing.wake();
    }

    fn previous_entry(&self) -> Option<usize> {
        match self.state.request {
            Some(PendingRequest::Load(_)) => None,
            Some(PendingRequest::RollBackTo(index)) => index.checked_sub(1),
            None => self.state.vm.past_len().checked_sub(1),
        }
    }
}

impl RunnerState {
    pub(super) fn resumed(&mut self, place: ResumePlace, cause: ResumeCause) {
        self.resumption = Some(Resumption {
            place,
            cause,
            to_undo: Vec::new(),
        });
    }

    /// Adds to a save of the VM how far its wait has come.
    pub(super) fn with_wait(&self, mut save: ScriptSave) -> ScriptSave {
        match save.wait_mut() {
            Some(SavedWait::Time { elapsed, .. } | SavedWait::Transition { elapsed, .. }) => {
                *elapsed = self.timing.elapsed().unwrap_or_default();
            }
            // The command itself is saving, and nothing would end a wait for it.
            Some(SavedWait::Command { .. }) if self.calls.is_in_system() => save.end_wait(),
            Some(SavedWait::Command { id, .. }) => *id = self.calls.running(),
            Some(SavedWait::Sound(_)) | None => {}
        }
        save
    }

    /// Takes up the wait of `save`, which the VM has just loaded.
    pub(super) fn resume_wait(&mut self, save: &ScriptSave) {
        self.status_changed();
        let duration = match self.vm.status() {
            VmStatus::Time(duration) => *duration,
            VmStatus::Transition(transition) => transition.kind.duration(),
            VmStatus::Command(_) if running_call(save).is_some() => {
                return self.resume_command(running_call(save));
            }
            _ => return self.leave_lost_command(),
        };
        if let Some(SavedWait::Time { elapsed, .. } | SavedWait::Transition { elapsed, .. }) =
            save.wait()
        {
            self.timing.set_wait(duration, *elapsed);
            self.is_reported = true;
        }
    }

    pub(super) fn apply_request(&mut self, variables: &mut ScriptVariables, host: &Host) {
        match self.request.take_if(|_| self.has_started) {
            Some(PendingRequest::Load(save)) => {
                let place = self.vm.resume(&save, variables);
                self.resume_wait(&save);
                self.resumed(place, ResumeCause::Load);
            }
            Some(PendingRequest::RollBackTo(index)) => self.roll_back_to(index, variables, host),
            None => return,
        }
        self.render();
    }

    fn roll_back_to(&mut self, index: usize, variables: &mut ScriptVariables, host: &Host) {
        let to_undo: Vec<_> = self.vm.history.commands_since(index).cloned().collect();
        // A save may come from a version of the game that could undo more.
        if let Some(call) = to_undo
            .iter()
            .find(|it| !host.undos.contains_key(it.name()))
        {
            return warn!("not rolling back, as `{call}` can no longer be undone");
        }
        if self.vm.roll_back_to(index, variables) {
            self.calls.abandon();
            self.status_changed();
            self.resumption = Some(Resumption {
                place: ResumePlace::Exact,
                cause: ResumeCause::RollBack,
                to_undo,
            });
        }
    }

    /// The host may have finished the call while the save was waiting to be loaded.
    fn resume_command(&mut self, saved: Option<CallId>) {
        if self.calls.running() == saved {
            self.is_reported = true;
        } else {
            self.vm.advance();
        }
    }

    /// An edit may have taken away the command that the script was waiting for.
    pub(super) fn leave_lost_command(&mut self) {
        if !self.is_loading_save() {
            self.calls.abandon();
        }
    }

    /// `save` is waiting to be loaded, and its call may have been finished meanwhile.
    fn unless_finished(&self, mut save: ScriptSave) -> ScriptSave {
        if running_call(&save).is_some_and(|id| self.calls.running() != Some(id)) {
            save.end_wait();
        }
        save
    }
}

fn running_call(save: &ScriptSave) -> Option<CallId> {
    match save.wait()? {
        SavedWait::Command { id, .. } => *id,
        _ => None,
    }
}
