//! All of a runner, as it is stored in a scene or in the save of a whole game.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::Error as _};
use thiserror::Error;

use super::{PendingRequest, RunnerState, ScriptRunner, calls::Calls};
use crate::{
    ecs::{
        events::ResumeCause,
        script::Script,
        source::{ScriptSource, StoredTable, TableSource},
        variables::note_sharing,
    },
    save::{CannotSave, ResumePlace, ScriptSave},
    translation::StringTable,
    vm::{Crossing, Saliency, ScriptFault, ScriptVariables, VmStatus},
};

/// A runner without its assets and its variables.
#[derive(Serialize, Deserialize, Debug, Clone)]
pub(super) struct RunnerRecord {
    start: Option<String>,
    source_language: Option<String>,
    budget: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    line_duration: Option<Duration>,
    history_limit: usize,
    saliency: Saliency,
    stand: Stand,
    request: Option<PendingRequest>,
    calls: Calls,
    /// The ends of nodes that the host has taken it out of since its last update.
    crossings: Vec<(Crossing, Arc<str>)>,
}

#[derive(Serialize, Deserialize, Debug, Clone)]
enum Stand {
    NotStarted {
        random: Xoshiro256PlusPlus,
        fault: Option<ScriptFault>,
        is_reported: bool,
    },
    Started(Box<SavedProgress>),
}

/// How far a runner has come.
#[derive(Serialize, Deserialize, Debug, Clone)]
pub(super) struct SavedProgress {
    pub save: ScriptSave,
    /// For how long a line that has a duration has been shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    line_elapsed: Option<Duration>,
    fault: Option<ScriptFault>,
    is_reported: bool,
    work_since_wait: u32,
}

/// What a runner knows of its assets, as reflection cannot ask the world.
#[derive(Debug, Clone, Default)]
pub(super) struct AssetSources {
    pub script: Option<ScriptSource>,
    pub table: Option<TableSource>,
    /// Whether the runner was read from a scene, and has no handles yet.
    pub lacks_handles: bool,
}

/// Why a runner cannot be stored.
#[derive(Error, Debug)]
pub(super) enum Unstorable {
    #[error(transparent)]
    Progress(#[from] CannotSave),
    #[error("its script has no asset path, and has not loaded")]
    Script,
    #[error("its string table has no asset path, and has not loaded")]
    Table,
}

impl RunnerRecord {
    pub fn has_started(&self) -> bool {
        matches!(self.stand, Stand::Started(_))
    }

    pub fn into_runner(
        self,
        script: Handle<Script>,
        translation: Option<Handle<StringTable>>,
    ) -> ScriptRunner {
        let mut state = RunnerState {
            request: self.request,
            calls: self.calls,
            ..default()
        };
        state.vm.set_history_limit(self.history_limit);
        state.vm.set_saliency(self.saliency);
        state.vm.interpreter.crossings.untold = self.crossings;
        match self.stand {
            Stand::NotStarted {
                random,
                fault,
                is_reported,
            } => {
                state.vm.interpreter.state.random = random;
                state.vm.status = fault.map_or(VmStatus::Finished, VmStatus::Failed);
                state.is_reported = is_reported;
            }
            Stand::Started(progress) => state.saved = Some(progress),
        }
        ScriptRunner {
            script,
            translation,
            start: self.start,
            source_language: self.source_language,
            budget: self.budget.max(1),
            line_duration: self.line_duration,
            is_seeded: true,
            state,
        }
    }
}

impl ScriptRunner {
    /// Its `variables` tell which changes in its history other runners have overwritten.
    pub(super) fn record(
        &self,
        variables: Option<&ScriptVariables>,
    ) -> Result<RunnerRecord, Unstorable> {
        let state = &self.state;
        let vm = &state.vm;
        let stand = match &state.saved {
            Some(progress) => Stand::Started(progress.clone()),
            None if state.has_started => Stand::Started(Box::new(SavedProgress {
                save: state.with_wait(vm.save_progress(variables)?),
                line_elapsed: state
                    .timing
                    .elapsed()
                    .filter(|_| vm.status() == &VmStatus::Line),
                fault: self.fault().cloned(),
                is_reported: state.is_reported,
                work_since_wait: vm.work_since_wait,
            })),
            None => Stand::NotStarted {
                random: vm.interpreter.state.random.clone(),
                fault: self.fault().cloned(),
                is_reported: state.is_reported,
            },
        };
        Ok(RunnerRecord {
            start: self.start.clone(),
            source_language: self.source_language.clone(),
            budget: self.budget,
            line_duration: self.line_duration,
            history_limit: vm.history.limit,
            saliency: vm.interpreter.saliency,
            stand,
            request: state.request.clone(),
            calls: state.calls.to_saved(),
            crossings: vm.interpreter.crossings.untold.clone(),
        })
    }

    /// Goes on from a record, now that the VM has its program and its translation.
    pub(super) fn apply_saved(&mut self, variables: &mut ScriptVariables) {
        let state = &mut self.state;
        let Some(saved) = state.saved.take_if(|_| state.has_started) else {
            return;
        };
        let place = state.vm.resume_progress(&saved.save, variables);
        state.vm.work_since_wait = saved.work_since_wait;
        state.resume_wait(&saved.save);
        match saved.fault {
            Some(fault) if saved.save.is_of(state.vm.program()) => {
                state.vm.status = VmStatus::Failed(fault);
            }
            // An edit sets it going again, as it would have in the running game.
            Some(fault) if fault.place().is_none() => self.go_to_start(),
            _ => {}
        }

        let state = &mut self.state;
        if state.is_at_news() && place < ResumePlace::Earlier {
            state.is_reported = saved.is_reported;
            if let Some((duration, elapsed)) = self.line_duration.zip(saved.line_elapsed)
                && state.vm.status() == &VmStatus::Line
            {
                state.timing.set_wait(duration, elapsed);
            }
        }
        state.render();
        state.resumed(place, ResumeCause::Restore);
    }

    /// What it knows of its assets, and what the world adds.
    pub(super) fn sources(&self, world: &World) -> AssetSources {
        let mut sources = self.state.sources.clone();
        if sources.script.is_none()
            && let Some(scripts) = world.get_resource::<Assets<Script>>()
        {
            sources.script = scripts.get(&self.script).map(ScriptSource::of);
        }
        if let Some(handle) = &self.translation
            && let Some(tables) = world.get_resource::<Assets<StringTable>>()
            && let Some(table) = tables.get(handle)
        {
            sources.table = Some(TableSource::Text(StoredTable(table.clone())));
        }
        sources
    }

    /// How to find its script and its translation again: by their paths, or else by `known`.
    pub(super) fn stored_sources(
        &self,
        known: AssetSources,
    ) -> Result<(ScriptSource, Option<TableSource>), Unstorable> {
        let path = self.script.path().cloned().map(ScriptSource::Path);
        let script = path.or(known.script).ok_or(Unstorable::Script)?;
        let table = match &self.translation {
            Some(handle) => {
                let path = handle.path().cloned().map(TableSource::Path);
                Some(path.or(known.table).ok_or(Unstorable::Table)?)
            }
            None => known.table,
        };
        Ok((script, table))
    }
}

/// Gives a runner from a scene file the handles that it lacks.
pub(super) fn find_assets(world: &mut World, entity: Entity) {
    let runner = world.get::<ScriptRunner>(entity);
    let sources = runner.map(|runner| &runner.state.sources);
    let Some(sources) = sources.filter(|sources| sources.lacks_handles).cloned() else {
        return;
    };
    let script = sources.script.map(|it| it.find(world).into_handle(world));
    let table = sources.table.map(|it| it.find(world).into_handle(world));
    if let Some(mut runner) = world.get_mut::<ScriptRunner>(entity) {
        runner.script = script.unwrap_or_default();
        runner.translation = table.or(runner.translation.take());
        runner.state.sources.lacks_handles = false;
    }
    // The scene may have assigned its variables over the default ones, which runs no hook.
    note_sharing(&mut world.into(), entity);
}

#[derive(Serialize, Deserialize)]
struct SceneRecord {
    script: ScriptSource,
    translation: Option<TableSource>,
    runner: RunnerRecord,
}

/// Without its variables, which are a component of their own.
impl Serialize for ScriptRunner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let refuse = |cause| S::Error::custom(format!("a `ScriptRunner` cannot be saved: {cause}"));
        let known = self.state.sources.clone();
        let (script, translation) = self.stored_sources(known).map_err(refuse)?;
        let record = SceneRecord {
            script,
            translation,
            runner: self.record(None).map_err(refuse)?,
        };
        record.serialize(serializer)
    }
}

/// It finds its assets at its first update, and goes on once they have loaded.
impl<'de> Deserialize<'de> for ScriptRunner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let record = SceneRecord::deserialize(deserializer)?;
        let mut runner = record.runner.into_runner(Handle::default(), None);
        runner.state.sources = AssetSources {
            script: Some(record.script),
            table: record.translation,
            lacks_handles: true,
        };
        Ok(runner)
    }
}
