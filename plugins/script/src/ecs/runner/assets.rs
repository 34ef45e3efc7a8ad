//! Following a runner's assets as they load and are edited.

use std::sync::Arc;

use bevy::prelude::*;

use super::{PendingRequest, RunnerState, ScriptRunner};
use crate::{
    ecs::script::Script,
    program::Program,
    save::{CannotSave, ResumePlace},
    translation::StringTable,
    vm::{ScriptVariables, VmStatus},
};

impl ScriptRunner {
    /// Whether this version of the script has been applied, or refused for its errors.
    pub(super) fn has_seen(&self, script: &Script) -> bool {
        let known = self.state.compiled.as_ref();
        known.is_some_and(|known| Arc::ptr_eq(known, script.compiled()))
    }

    /// Starts `script`, or goes on in it if it is an edit. In that case, says how well the place
    /// was found.
    pub(super) fn apply_script(
        &mut self,
        script: &Script,
        variables: &mut ScriptVariables,
    ) -> Option<ResumePlace> {
        if let Some(language) = self.source_language.as_deref().or(script.source_language()) {
            self.state.vm.set_source_language(language);
        }

        let mut resumed = None;
        match script.program() {
            None if self.state.has_started => {}
            None => self.fail_once("the script has errors".into()),
            // One edit may be reported twice.
            Some(program) if self.has_same_source(program) => {}
            Some(program) if self.state.has_started && self.has_run() => {
                let Ok(place) = self.state.reload(program, variables) else {
                    // It is in the middle of a statement, so try again in the next frame.
                    self.state.wake();
                    return None;
                };
                resumed = Some(place);
            }
            Some(program) => {
                self.state.has_started = true;
                self.state.vm.replace_program(program.clone());
                self.go_to_start();
                self.state.status_changed();
            }
        }

        let errors = script.diagnostics().iter().filter(|found| found.is_error());
        self.state.errors = errors.cloned().collect();
        self.state.compiled = Some(script.compiled().clone());
        resumed
    }

    fn has_same_source(&self, program: &Program) -> bool {
        self.program()
            .is_some_and(|running| running.files().eq(program.files()))
    }

    /// Not if it failed for want of a place to start.
    fn has_run(&self) -> bool {
        self.fault().is_none_or(|fault| fault.place().is_some())
    }

    /// Until a table has loaded, the one before stays.
    pub(super) fn apply_translation(&mut self, tables: &Assets<StringTable>) {
        let state = &mut self.state;
        let wanted = match &self.translation {
            Some(handle) if !state.has_started || !tables.contains(handle) => return,
            handle => handle.as_ref().and_then(|handle| tables.get(handle)),
        };
        if wanted.map(StringTable::identity) == state.vm.translation().map(StringTable::identity) {
            return;
        }
        if let Some(table) = wanted {
            table.log_untranslated(state.vm.program());
        }
        state.vm.set_translation(wanted.cloned());
        state.render();
        if matches!(state.vm.status(), VmStatus::Line | VmStatus::Menu) {
            state.status_changed();
        }
    }
}

impl RunnerState {
    fn reload(
        &mut self,
        program: &Arc<Program>,
        variables: &mut ScriptVariables,
    ) -> Result<ResumePlace, CannotSave> {
        let before = self.vm.status().clone();
        let place = self.vm.reload(program.clone(), variables)?;
        if matches!(before, VmStatus::Line | VmStatus::Menu) || self.vm.status() != &before {
            self.status_changed();
        }
        // The index was one of the history before the edit.
        if let Some(PendingRequest::RollBackTo(_)) = self.request {
            self.request = None;
        }
        self.render();
        Ok(place)
    }
}
