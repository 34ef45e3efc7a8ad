//! Going on from a save, or from the running script, in a program that may have been edited.
//!
//! Start at [`ScriptVm::load`]. The [`reader`] finds the place of each saved state.

mod reader;

use std::{mem, sync::Arc};

use self::reader::{RestoredState, StateReader};
use super::{
    CannotSave, ScriptSave,
    format::{Position, SaveData, SavedCheckpoint, SavedWait, item_fingerprint},
    resume_place::ResumePlace,
};
use crate::{
    diff::Matching,
    program::Program,
    vm::{Activity, Checkpoint, Deeds, MenuOption, ScriptVariables, ScriptVm, VmStatus},
};

impl ScriptVm {
    /// Goes on from `save`, replacing all of `variables`, and says how well its place was found.
    ///
    /// It waits for what it was waiting for. A [`VmStatus::Command`] straight after a load is the
    /// one that was under way, so do not carry it out again.
    pub fn load(&mut self, save: &ScriptSave, variables: &mut ScriptVariables) -> ResumePlace {
        let place = self.resume(save, variables);
        if let (VmStatus::Time(left), Some(SavedWait::Time { elapsed, .. })) =
            (&mut self.status, save.wait())
        {
            *left = left.saturating_sub(*elapsed);
        }
        place
    }

    /// As [`load`](Self::load), for a host that counts how much of a wait has passed.
    pub(crate) fn resume(
        &mut self,
        save: &ScriptSave,
        variables: &mut ScriptVariables,
    ) -> ResumePlace {
        let data = &save.0;
        let program = self.program.clone();
        let matching = Matching::new(data.outline(), &program.outline().outline);
        let is_guessed = variables.restore(&data.variables, &data.scripts, &matching, &program);
        let place = self.restore_states(data, &matching, variables);
        place.with_guess(is_guessed)
    }

    /// Goes on from what [`save_progress`](Self::save_progress) gave, with `variables` as they are.
    pub(crate) fn resume_progress(
        &mut self,
        save: &ScriptSave,
        variables: &mut ScriptVariables,
    ) -> ResumePlace {
        let program = self.program.clone();
        let matching = Matching::new(save.0.outline(), &program.outline().outline);
        let is_guessed = variables.is_guessed_for(&program);
        let place = self.restore_states(&save.0, &matching, variables);
        place.with_guess(is_guessed)
    }

    /// Goes on in an edited `program`, and says how well the place was found. A timed wait, a
    /// transition or a host command that is under way is not disturbed.
    ///
    /// In the middle of a statement it changes nothing: [`run`](Self::run) it and try again.
    pub fn reload(
        &mut self,
        program: Arc<Program>,
        variables: &mut ScriptVariables,
    ) -> Result<ResumePlace, CannotSave> {
        let data = self.capture(Some(variables), usize::MAX)?;
        let status = mem::replace(&mut self.status, VmStatus::Finished);
        let old = mem::replace(&mut self.program, program.clone());
        let matching = Matching::new(&old.outline().outline, &program.outline().outline);
        let is_guessed = variables.follow_edit(&old, &matching, &program);
        let place = self.restore_states(&data, &matching, variables);
        if matches!(data.current.position, Position::After(_)) && place < ResumePlace::Nearby {
            self.interpreter.is_past_instruction = true;
            self.status = status;
        }
        Ok(place.with_guess(is_guessed))
    }

    fn restore_states(
        &mut self,
        data: &SaveData,
        matching: &Matching,
        variables: &mut ScriptVariables,
    ) -> ResumePlace {
        let program = self.program.clone();
        let mut reader = StateReader::new(&program, matching, &data.places);
        let current = reader.state(&data.current);

        // A rollback gives no warning, so it may be approximate only if this resume is.
        let allows_approximate = current
            .as_ref()
            .is_none_or(|current| current.place.is_approximate());
        self.history.clear();
        for past in &data.history {
            let restored = reader.state(&past.state).filter(|restored| {
                restored.activity.is_checkpoint()
                    && (allows_approximate || !restored.place.is_approximate())
            });
            self.restore_checkpoint(past, restored, variables);
        }

        if let Some(current) = current {
            self.enter(current.state, current.activity, variables);
            if let Position::During(_, wait) = &data.current.position
                && current.place < ResumePlace::Nearby
                && self.interpreter.state.address.checked_previous().is_some()
            {
                self.interpreter.is_past_instruction = true;
                self.status = wait.status();
            }
            return current.place;
        }
        self.keep_deeds();
        let last = self.history.checkpoints.len().checked_sub(1);
        if last.is_some_and(|last| self.roll_back_to(last, variables)) {
            return ResumePlace::Earlier;
        }
        self.interpreter.state.random = data.current.random.clone();
        self.status = VmStatus::Finished;
        self.restart();
        ResumePlace::Restarted
    }

    /// Opens the way back to the last checkpoint. What host commands did since then stays done, so
    /// the variables stay too.
    fn keep_deeds(&mut self) {
        let checkpoints = &mut self.history.checkpoints;
        let Some(mut last) = checkpoints.pop_back() else {
            return;
        };
        if !last.deeds.is_empty() {
            last.changes.clear();
            last.deeds = Deeds::default();
            if let Some(earlier) = checkpoints.back_mut() {
                earlier.deeds = Deeds::Final;
            }
        }
        checkpoints.push_back(last);
    }

    /// Adds a checkpoint to the history. One that is lost leaves its changes to the one before.
    fn restore_checkpoint(
        &mut self,
        saved: &SavedCheckpoint,
        restored: Option<RestoredState>,
        variables: &mut ScriptVariables,
    ) {
        let author = self.history.author;
        let changes = saved.changes.iter();
        let changes = changes.filter_map(|change| variables.restore_change(author, change));
        if let Some(RestoredState {
            state, activity, ..
        }) = restored
        {
            let chosen = chosen_now(
                &self.program,
                &saved.state.position,
                saved.chosen,
                &activity,
            );
            self.history.push(|| Checkpoint {
                state,
                activity,
                chosen,
                changes: changes.collect(),
                deeds: saved.deeds.clone(),
            });
        } else if let Some(earlier) = self.history.checkpoints.back_mut() {
            earlier.changes.extend(changes);
            earlier.deeds.add(saved.deeds.clone());
        }
    }
}

/// The index that the chosen item has now.
fn chosen_now(
    program: &Program,
    then: &Position,
    chosen: Option<usize>,
    now: &Activity,
) -> Option<usize> {
    let (Position::Menu(_, saved), Activity::Menu(options)) = (then, now) else {
        return None;
    };
    let fingerprint = saved.get(chosen?)?.fingerprint;
    let item = |option: &MenuOption| program.text(option.line.text).statement;
    options
        .iter()
        .position(|option| item_fingerprint(program, item(option)) == fingerprint)
}
