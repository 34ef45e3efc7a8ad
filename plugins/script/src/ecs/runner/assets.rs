//! Following a runner's assets as they load and are edited.

use std::sync::Arc;

use bevy::{
    asset::{LoadState, UntypedAssetId},
    ecs::system::SystemParam,
    platform::collections::HashSet,
    prelude::*,
};
use bevy_tickwork_core::is_unsaved;

use super::{PendingRequest, RunnerState, ScriptRunner, scheduler::Scheduler};
use crate::{
    ecs::{
        events::ResumeCause,
        host::Host,
        pace::Pace,
        script::Script,
        source::{ScriptSource, StoredTable, TableSource},
    },
    program::Program,
    save::{CannotSave, ResumePlace},
    translation::StringTable,
    vm::{ScriptVariables, VmStatus},
};

#[derive(SystemParam)]
pub(super) struct RunnerAssets<'w> {
    scripts: ResMut<'w, Assets<Script>>,
    tables: Res<'w, Assets<StringTable>>,
    server: Res<'w, AssetServer>,
    pub host: Res<'w, Host>,
    pace: Res<'w, Pace>,
}

impl ScriptRunner {
    /// Takes up whatever has loaded or been edited, and asks for an update if more is on its way.
    pub(super) fn apply_assets(
        &mut self,
        assets: &mut RunnerAssets,
        variables: &mut ScriptVariables,
    ) {
        let table = self.translation.as_ref();
        let is_table_loading =
            table.is_some_and(|table| assets.server.load_state(table).is_loading());
        // A table that came later would have a restored line announced again.
        let awaits_table = is_table_loading && self.state.saved.is_some();
        if let Some(script) = assets.scripts.get(&self.script)
            && !self.has_seen(script)
            && !awaits_table
            && let Some(script) = assets.scripts.get_mut_untracked(&self.script)
        {
            // A runner can get its update before `apply_host_signatures` has heard of the script.
            script.apply_signatures(&assets.host.signatures);
            // News of a restore that is still to be told matters more.
            if let Some(place) = self.apply_script(script, variables)
                && self.state.resumption.is_none()
            {
                self.state.resumed(place, ResumeCause::Edit);
            }
        }
        self.apply_translation(&assets.tables, *assets.pace);
        self.apply_saved(variables);

        match assets.server.load_state(&self.script) {
            LoadState::Failed(error) if !self.state.has_started => {
                self.fail_once(error.to_string());
            }
            script if script.is_loading() || is_table_loading => self.state.timing.wake(),
            _ => {}
        }
    }

    /// Whether this version of the script has been applied, or refused for its errors.
    fn has_seen(&self, script: &Script) -> bool {
        let known = self.state.compiled.as_ref();
        known.is_some_and(|known| Arc::ptr_eq(known, script.compiled()))
    }

    /// Starts `script`, or goes on in it if it is an edit. In that case, says how well the place
    /// was found.
    fn apply_script(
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
                    // It is in the middle of a statement, so try again in the next update.
                    self.state.timing.wake();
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

        if script.program().is_some() || !self.state.has_started {
            self.state.sources.script = Some(ScriptSource::of(script));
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
    fn apply_translation(&mut self, tables: &Assets<StringTable>, pace: Pace) {
        let state = &mut self.state;
        let wanted = match &self.translation {
            Some(handle) if !state.has_started || !tables.contains(handle) => return,
            handle => handle.as_ref().and_then(|handle| tables.get(handle)),
        };
        state.sources.table = wanted.cloned().map(StoredTable).map(TableSource::Text);
        if wanted.map(StringTable::identity) == state.vm.translation().map(StringTable::identity) {
            return;
        }
        if let Some(table) = wanted {
            table.log_untranslated(state.vm.program());
        }
        state.vm.set_translation(wanted.cloned());
        state.render();
        // The game may act on the news, and other players would not get it.
        if matches!(state.vm.status(), VmStatus::Line | VmStatus::Menu) && pace != Pace::Rollback {
            state.is_reported = false;
        }
    }

    /// Whether it would start, or go on from a record, but for an asset that is on its way.
    fn is_loading(&self, server: &AssetServer) -> bool {
        let table = self.translation.as_ref();
        let table = table.filter(|_| self.state.saved.is_some());
        !self.state.has_started
            && (server.load_state(&self.script).is_loading()
                || table.is_some_and(|table| server.load_state(table).is_loading()))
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
        if !matches!(self.vm.status(), VmStatus::Command(_)) {
            self.leave_lost_command();
        }
        // The index was one of the history before the edit.
        if let Some(PendingRequest::RollBackTo(_)) = self.request {
            self.request = None;
        }
        self.render();
        Ok(place)
    }
}

/// Whether `entity` has a runner that is part of the game, and waits for its files.
fn is_loading(world: &World, entity: Entity) -> bool {
    let runner = world.get::<ScriptRunner>(entity);
    runner.is_some_and(|runner| runner.is_loading(world.resource())) && !is_unsaved(world, entity)
}

/// The tick at which such a runner starts would depend on the machine's disk.
pub(crate) fn is_any_loading(world: &World) -> bool {
    let ready = world.resource::<Scheduler>().ready();
    ready.iter().any(|turn| is_loading(world, turn.entity))
}

/// No tick could be held for a runner that was spawned in this very frame.
pub(super) fn report_late_script(world: &World, entity: Entity) {
    if *world.resource::<Pace>() == Pace::Rollback && is_loading(world, entity) {
        error_once!(
            "the script of {entity} is still loading, so it may start at another tick for each \
             player; under rollback, load a script before the tick that spawns its runner"
        );
    }
}

/// Wakes the runners whose script or string table has changed, and logs a script's diagnostics.
pub(crate) fn wake_for_assets(
    mut script_events: MessageReader<AssetEvent<Script>>,
    mut table_events: MessageReader<AssetEvent<StringTable>>,
    scripts: Res<Assets<Script>>,
    runners: Query<&ScriptRunner>,
) {
    let mut changed: HashSet<_> = table_events.read().filter_map(changed_asset).collect();
    for id in script_events.read().filter_map(changed_asset) {
        if changed.insert(id)
            && let Some(script) = scripts.get(id.typed())
        {
            log_diagnostics(script);
        }
    }
    if changed.is_empty() {
        return;
    }
    for runner in &runners {
        let has_changed = |id: UntypedAssetId| changed.contains(&id);
        let table = runner.translation.as_ref();
        if has_changed(runner.script.id().untyped())
            || table.is_some_and(|table| has_changed(table.id().untyped()))
        {
            runner.state.timing.wake();
        }
    }
}

fn log_diagnostics(script: &Script) {
    for diagnostic in script.diagnostics() {
        if diagnostic.is_error() {
            error!("{diagnostic}");
        } else {
            warn!("{diagnostic}");
        }
    }
}

fn changed_asset<A: Asset>(event: &AssetEvent<A>) -> Option<UntypedAssetId> {
    match event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id.untyped()),
        _ => None,
    }
}
