//! Runners and variables in the save of a whole game.

use std::mem;

use bevy::{
    asset::UntypedAssetId, ecs::entity::EntityHashSet, platform::collections::HashMap, prelude::*,
};
use bevy_tickwork_core::{
    GameLoaded, GameSaveError, LoadedEntities, PartComponents, Readiness, SaveFile, SavePart,
    SavedEntities,
};
use serde::{Deserialize, Serialize};

use super::{
    AwaitsSounds, ScriptRunner,
    handlers::announce_resumption,
    record::{RunnerRecord, Unstorable},
    scheduler::Scheduler,
    snapshot,
    update::{adopt_turns, apply_assets_now},
};
use crate::{
    diff::Matching,
    ecs::{
        components::set_component,
        events::ResumeCause,
        host::Host,
        script::Script,
        source::{FoundAsset, ScriptSource, TableSource},
        variables::{GlobalVariables, SharedVariables, UsesGlobalVariables, variables_of},
    },
    save::ResumePlace,
    translation::StringTable,
    vm::ScriptVariables,
};

#[derive(Serialize, Deserialize, Default)]
pub(super) struct SavedScripts {
    /// To runners that had none.
    #[serde(default)]
    seeds_given: u64,
    global: Option<ScriptVariables>,
    entities: Vec<EntityRecord>,
    scripts: Vec<ScriptSource>,
    tables: Vec<TableSource>,
    /// In the order of their turns.
    runners: Vec<SavedRunner>,
    /// One for each of `scripts` and `tables`, once a load has begun.
    #[serde(skip)]
    found: Option<(Vec<FoundAsset<Script>>, Vec<FoundAsset<StringTable>>)>,
}

/// The components of an entity, other than a runner.
#[derive(Serialize, Deserialize)]
struct EntityRecord {
    entity: Entity,
    variables: Option<ScriptVariables>,
    shares: Option<Entity>,
    uses_global: bool,
    awaits_sounds: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedRunner {
    entity: Entity,
    /// An index of [`SavedScripts::scripts`].
    script: usize,
    /// An index of [`SavedScripts::tables`].
    translation: Option<usize>,
    runner: RunnerRecord,
}

impl SaveFile for SavedScripts {
    const KIND: &str = "script-runners";
    const VERSION: u32 = 1;
}

impl SavePart for SavedScripts {
    fn add_states(app: &mut App) {
        snapshot::snapshot_plugin(app);
    }

    fn declare(components: &mut PartComponents) {
        components
            .state::<ScriptRunner>()
            .state::<ScriptVariables>()
            .restored::<SharedVariables>()
            .restored::<UsesGlobalVariables>()
            .restored::<AwaitsSounds>();
    }

    fn settle(world: &mut World) {
        adopt_turns(world);
    }

    fn capture(world: &World, entities: &mut SavedEntities) -> Result<Self, GameSaveError> {
        let mut saved = Self {
            seeds_given: world.resource::<Scheduler>().seeds_given,
            global: world
                .get_resource::<GlobalVariables>()
                .map(|it| it.0.clone()),
            ..default()
        };
        let shared = entities.iter().filter_map(|it| world.get(it).copied());
        for SharedVariables(holder) in shared.collect::<Vec<_>>() {
            entities.include(holder)?;
        }

        let mut runners = Vec::new();
        for entity in entities.iter().map(|entity| world.entity(entity)) {
            saved.entities.extend(EntityRecord::of(entity));
            runners.extend(entity.get::<ScriptRunner>().map(|it| (entity.id(), it)));
        }
        runners.sort_by_key(|(_, runner)| runner.state.timing.turn());
        let mut indices = HashMap::new();
        for (entity, runner) in runners {
            let added = saved.add_runner(world, entity, runner, &mut indices);
            added.map_err(|it| GameSaveError::refuse_entity(world, entity, it.to_string()))?;
        }
        Ok(saved)
    }

    fn prepare(&mut self, world: &World) -> Result<Readiness, GameSaveError> {
        let (scripts, tables) = self.found.get_or_insert_with(|| {
            let scripts = self.scripts.iter().map(|source| source.find(world));
            let tables = self.tables.iter().map(|source| source.find(world));
            (scripts.collect(), tables.collect())
        });
        let mut is_needed = vec![false; scripts.len()];
        for saved in &self.runners {
            let has_table = saved.translation.is_none_or(|index| index < tables.len());
            let Some(is_needed) = is_needed.get_mut(saved.script).filter(|_| has_table) else {
                return Err(GameSaveError::damaged(
                    "a runner names an asset that is not listed",
                ));
            };
            *is_needed |= saved.runner.has_started();
        }

        // A runner does without a table that fails, and may have failed for want of its script.
        let tables = tables
            .iter()
            .filter_map(|table| table.readiness(world).ok());
        let mut readiness = tables.max().unwrap_or(Readiness::Ready);
        for ((script, source), is_needed) in scripts.iter().zip(&self.scripts).zip(is_needed) {
            match check_script(script, world) {
                Ok(of_script) => readiness = readiness.max(of_script),
                Err(cause) if is_needed => {
                    return Err(GameSaveError::Missing(format!(
                        "the script {source}: {cause}"
                    )));
                }
                Err(_) => {}
            }
        }
        Ok(readiness)
    }

    fn restore(mut self, world: &mut World, entities: &LoadedEntities) {
        world.resource_mut::<Scheduler>().seeds_given = self.seeds_given;
        match self.global.take() {
            Some(variables) => world.insert_resource(GlobalVariables(variables)),
            None => _ = world.remove_resource::<GlobalVariables>(),
        }
        let records = mem::take(&mut self.entities).into_iter();
        let mut records: HashMap<_, _> = records
            .filter_map(|record| Some((entities.get(record.entity)?, record)))
            .collect();
        for entity in entities.iter() {
            restore_components(world, entity, records.remove(&entity), entities);
        }
        self.restore_runners(world, entities);
    }
}

impl SavedScripts {
    /// `indices` leads from each asset so far to its place in `scripts` or `tables`.
    fn add_runner(
        &mut self,
        world: &World,
        entity: Entity,
        runner: &ScriptRunner,
        indices: &mut HashMap<UntypedAssetId, usize>,
    ) -> Result<(), Unstorable> {
        let (script, table) = runner.stored_sources(runner.sources(world))?;
        let has_handles = !runner.state.sources.lacks_handles;
        let script_id = has_handles.then(|| runner.script.id().untyped());
        let table_id = runner.translation.as_ref().map(|it| it.id().untyped());
        self.runners.push(SavedRunner {
            entity,
            script: add_once(&mut self.scripts, script, script_id, indices),
            translation: table.map(|table| add_once(&mut self.tables, table, table_id, indices)),
            runner: runner.record(variables_of(world, entity))?,
        });
        Ok(())
    }

    fn restore_runners(self, world: &mut World, entities: &LoadedEntities) {
        let (scripts, tables) = self.found.unwrap_or_default();
        let scripts: Vec<_> = scripts
            .into_iter()
            .map(|it| ChosenScript::new(it, world))
            .collect();
        let tables: Vec<_> = tables.into_iter().map(|it| it.into_handle(world)).collect();

        let mut others: EntityHashSet = entities.iter().collect();
        for saved in self.runners {
            let Some(entity) = entities.get(saved.entity) else {
                continue;
            };
            others.remove(&entity);
            let present = world.get::<ScriptRunner>(entity);
            let script = scripts[saved.script].for_runner(present, world);
            let translation = saved.translation.map(|index| tables[index].clone());
            let has_started = saved.runner.has_started();
            let mut runner = saved.runner.into_runner(script, translation);
            // Such a script has no path to be saved by while it loads.
            if let source @ ScriptSource::Paths(_) = &self.scripts[saved.script] {
                runner.state.sources.script = Some(source.clone());
            }
            if let Some(present) = present {
                runner
                    .state
                    .vm
                    .debugger_mut()
                    .take_settings(present.state.vm.debugger());
            }
            if !has_started {
                runner
                    .state
                    .resumed(ResumePlace::Exact, ResumeCause::Restore);
            }
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.insert(runner);
            }
            if has_started {
                apply_assets_now(world, entity);
            }
        }
        for entity in entities.iter().filter(|entity| others.contains(entity)) {
            set_component::<ScriptRunner>(world, entity, None);
        }
    }
}

impl EntityRecord {
    fn of(entity: EntityRef) -> Option<Self> {
        let record = Self {
            entity: entity.id(),
            variables: entity.get::<ScriptVariables>().cloned(),
            shares: entity.get::<SharedVariables>().map(|shared| shared.0),
            uses_global: entity.contains::<UsesGlobalVariables>(),
            awaits_sounds: entity.contains::<AwaitsSounds>(),
        };
        let has_any = record.variables.is_some() || record.shares.is_some();
        (has_any || record.uses_global || record.awaits_sounds).then_some(record)
    }
}

/// The script that a save names, as the world has it now.
struct ChosenScript {
    handle: Handle<Script>,
    /// Whether it was compiled from the text in the save, as the world has no such script.
    is_from_save: bool,
}

impl ChosenScript {
    fn new(found: FoundAsset<Script>, world: &mut World) -> Self {
        Self {
            is_from_save: matches!(found, FoundAsset::InMemory(None, _)),
            handle: found.into_handle(world),
        }
    }

    /// The text in a save gives way to an edit of it that the entity's `present` runner has.
    fn for_runner(&self, present: Option<&ScriptRunner>, world: &World) -> Handle<Script> {
        let scripts = world.resource::<Assets<Script>>();
        let edited = present.map(ScriptRunner::script).filter(|&handle| {
            let pair = scripts.get(&self.handle).zip(scripts.get(handle));
            self.is_from_save && pair.is_some_and(|(old, new)| is_edit(old, new))
        });
        edited.unwrap_or(&self.handle).clone()
    }
}

fn is_edit(old: &Script, new: &Script) -> bool {
    let (Some(old), Some(new)) = (old.program(), new.program()) else {
        return false;
    };
    let has_same_names = old.files().map(|it| it.0).eq(new.files().map(|it| it.0));
    has_same_names
        && old.translatable_texts().next().is_some()
        && Matching::new(&old.outline().outline, &new.outline().outline).is_same_story()
}

/// Or else why no runner can go on in it.
fn check_script(found: &FoundAsset<Script>, world: &World) -> Result<Readiness, String> {
    let Some(script) = found.get(world) else {
        return found.readiness(world);
    };
    let signatures = &world.resource::<Host>().signatures;
    let checked = script.compiled().with_signatures(signatures);
    let compiled = checked.as_ref().unwrap_or(script.compiled());
    match compiled.diagnostics.iter().find(|found| found.is_error()) {
        Some(error) => Err(error.to_string()),
        None => Ok(Readiness::Ready),
    }
}

/// The index of `source` in `list`, to which it is added unless its asset is there.
fn add_once<T>(
    list: &mut Vec<T>,
    source: T,
    asset: Option<UntypedAssetId>,
    indices: &mut HashMap<UntypedAssetId, usize>,
) -> usize {
    let next = list.len();
    let index = asset.map_or(next, |asset| *indices.entry(asset).or_insert(next));
    if index == next {
        list.push(source);
    }
    index
}

fn restore_components(
    world: &mut World,
    entity: Entity,
    record: Option<EntityRecord>,
    entities: &LoadedEntities,
) {
    let has = |flag: fn(&EntityRecord) -> bool| record.as_ref().is_some_and(flag);
    let shared = record.as_ref().and_then(|record| record.shares);
    let holder = shared.map(|holder| entities.get(holder).unwrap_or(Entity::PLACEHOLDER));
    set_component(world, entity, holder.map(SharedVariables));
    set_component(
        world,
        entity,
        has(|it| it.uses_global).then_some(UsesGlobalVariables),
    );
    set_component(
        world,
        entity,
        has(|it| it.awaits_sounds).then_some(AwaitsSounds),
    );
    set_component(world, entity, record.and_then(|record| record.variables));
}

/// Tells of the runners once the whole game is in place, and without waiting for a tick, which a
/// paused game has none of.
pub(super) fn announce_restored(_: On<GameLoaded>, mut commands: Commands) {
    commands.queue(|world: &mut World| {
        for turn in world.resource::<Scheduler>().ready() {
            announce_resumption(world, turn.entity);
        }
    });
}
