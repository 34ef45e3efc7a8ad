//! How a save of timers alone finds its entities again. The records' names are the file format.

use std::{fmt, hash::Hash};

use bevy::{
    ecs::{
        archetype::{Archetype, ArchetypeEntity},
        entity::{EntityHashMap, EntityHashSet, EntityMapper},
        entity_disabling::Disabled,
    },
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use bevy_tickwork_core::{SaveId, WorldStamp};
use serde::{Deserialize, Serialize};

use crate::{TimedEvent, TimerOf, TimerSaveError, model::is_default};

/// Where the ids of some entities are from.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    World(WorldStamp),
    /// A file of version 1, by its hash. It finds entities by name.
    OldFile(u64),
}

/// The entity that this one was spawned to stand for. Restoring again finds it by that.
#[derive(Component, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Origin(Source, Entity);

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct Entities {
    pub(super) source: Source,
    pub(super) list: Vec<EntityRecord>,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct EntityRecord {
    pub(super) id: Entity,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    save_id: Option<SaveId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    /// Whether it held nothing but a timer, so that a new one will do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) alone: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    disabled: bool,
}

impl fmt::Display for EntityRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let save_id = self.save_id.as_ref().map(SaveId::as_str);
        match save_id.or(self.name.as_deref()) {
            Some(name) => write!(f, "`{name}` ({})", self.id),
            None => write!(f, "{}", self.id),
        }
    }
}

impl EntityRecord {
    fn new(world: &World, entity: EntityRef) -> Self {
        let restored = [
            world.component_id::<TimedEvent>(),
            world.component_id::<TimerOf>(),
            world.component_id::<Name>(),
            world.component_id::<SaveId>(),
            world.component_id::<Origin>(),
            world.component_id::<Disabled>(),
        ];
        let mut components = entity.archetype().iter_components();
        Self {
            id: entity.id(),
            name: entity.get::<Name>().map(ToString::to_string),
            save_id: entity.get().cloned(),
            origin: entity.get().copied(),
            alone: components.all(|id| restored.contains(&Some(id))),
            disabled: entity.contains::<Disabled>(),
        }
    }
}

/// The best name that an entity has, and its id.
pub(super) fn describe(world: &World, entity: Entity) -> String {
    EntityRecord::new(world, world.entity(entity)).to_string()
}

pub(super) fn refuse(world: &World, entity: Entity, cause: String) -> TimerSaveError {
    TimerSaveError::Refused {
        entity,
        subject: describe(world, entity),
        cause,
    }
}

impl Entities {
    /// Records each once, and passes over those that have been despawned.
    pub(super) fn capture(
        world: &World,
        entities: impl Iterator<Item = Entity>,
    ) -> Result<Self, TimerSaveError> {
        let by_id = index(world, Option::<&SaveId>::Some);
        let mut seen = EntityHashSet::new();
        let mut list = Vec::new();
        let entities = entities.filter(|&entity| seen.insert(entity));
        for entity in entities.filter_map(|entity| world.get_entity(entity).ok()) {
            if entity
                .get::<SaveId>()
                .is_some_and(|id| by_id[&id].is_none())
            {
                let cause = "another entity has the same `SaveId`".to_owned();
                return Err(refuse(world, entity.id(), cause));
            }
            list.push(EntityRecord::new(world, entity));
        }
        let source = Source::World(*world.resource());
        Ok(Self { source, list })
    }

    /// Refuses a list that no world could have given, or that lacks one of the `needed`.
    pub(super) fn check(&self, mut needed: impl Iterator<Item = Entity>) -> Result<(), String> {
        let (mut ids, mut save_ids) = (EntityHashSet::new(), HashSet::new());
        for record in &self.list {
            let is_new = record.save_id.as_ref().is_none_or(|id| save_ids.insert(id));
            if !ids.insert(record.id) || !is_new {
                return Err(format!("the entity {record} is listed twice"));
            }
        }
        match needed.find(|entity| !ids.contains(entity)) {
            Some(entity) => Err(format!("the entity {entity} is not listed")),
            None => Ok(()),
        }
    }

    /// Gives each record an entity, and enters it in `map`. If it fails, nothing has changed.
    pub(super) fn find_or_spawn(
        &self,
        world: &mut World,
        map: &mut EntityHashMap<Entity>,
    ) -> Result<Mapper, TimerSaveError> {
        let found = self.find(world, map)?;
        let mut lost = self.list.iter().zip(&found);
        if let Some((record, _)) = lost.find(|(record, found)| found.is_none() && !record.alone) {
            warn!(
                "the entity {record} is not there, so its timers are restored on an empty one: give \
                 it a `SaveId` and spawn it first, or save the whole game with `save_game`"
            );
        }

        let mut mapper = EntityHashMap::new();
        for (record, found) in self.list.iter().zip(found) {
            let entity = found.unwrap_or_else(|| self.spawn(record, world));
            mapper.insert(record.id, entity);
            map.insert(record.id, entity);
        }
        Ok(Mapper(mapper))
    }

    fn origin(&self, record: &EntityRecord) -> Origin {
        record.origin.unwrap_or(Origin(self.source, record.id))
    }

    /// For each record, its entity, or `None` if one is to be spawned.
    fn find(
        &self,
        world: &World,
        map: &EntityHashMap<Entity>,
    ) -> Result<Vec<Option<Entity>>, TimerSaveError> {
        let is_old = matches!(self.source, Source::OldFile(_));
        let this_world = Source::World(*world.resource());
        let by_id = index(world, Option::<&SaveId>::Some);
        let by_origin = index(world, |origin: &Origin| Some(*origin));
        let by_name = index(world, |name: &Name| is_old.then_some(name.as_str()));
        let alive = |entity: Entity| world.get_entity(entity).is_ok().then_some(entity);

        let find = |record: &EntityRecord| {
            let ambiguous = || TimerSaveError::AmbiguousEntity(record.to_string());
            let origin = self.origin(record);
            if let Some(entity) = map.get(&record.id).copied().and_then(alive) {
                Ok(Some(entity))
            } else if let Some(entity) = record.save_id.as_ref().and_then(|id| by_id.get(&id)) {
                entity.ok_or_else(ambiguous).map(Some)
            } else if is_old && !record.alone {
                let entity = record.name.as_deref().and_then(|name| by_name.get(name));
                let missing = || TimerSaveError::MissingEntity(record.to_string());
                entity.ok_or_else(missing)?.ok_or_else(ambiguous).map(Some)
            } else {
                let itself = alive(origin.1).filter(|_| origin.0 == this_world);
                Ok(itself.or_else(|| *by_origin.get(&origin)?))
            }
        };

        let mut claimed = EntityHashSet::new();
        let claim = |record| match find(record)? {
            Some(entity) if !claimed.insert(entity) => {
                Err(TimerSaveError::AmbiguousEntity(record.to_string()))
            }
            found => Ok(found),
        };
        self.list.iter().map(claim).collect()
    }

    fn spawn(&self, record: &EntityRecord, world: &mut World) -> Entity {
        let id = world.spawn(self.origin(record)).id();
        // Through commands, since an observer of the app's may despawn the entity at any step.
        let mut commands = world.commands();
        let mut entity = commands.entity(id);
        if let Some(name) = &record.name {
            entity.try_insert(Name::new(name.clone()));
        }
        if let Some(save_id) = &record.save_id {
            entity.try_insert(save_id.clone());
        }
        if record.disabled {
            entity.try_insert(Disabled);
        }
        world.flush();
        id
    }
}

/// The entities with `C`, disabled ones too, by a key. One that several share leads to `None`.
fn index<'w, C: Component, K: Hash + Eq>(
    world: &'w World,
    key: impl Fn(&'w C) -> Option<K>,
) -> HashMap<K, Option<Entity>> {
    let mut index = HashMap::new();
    let Some(id) = world.component_id::<C>() else {
        return index;
    };
    let archetypes = world.archetypes().iter().filter(|it| it.contains(id));
    for entity in archetypes
        .flat_map(Archetype::entities)
        .map(ArchetypeEntity::id)
    {
        if let Some(key) = world.get(entity).and_then(&key) {
            let entry = index.entry(key).and_modify(|shared| *shared = None);
            entry.or_insert(Some(entity));
        }
    }
    index
}

/// Leads from an entity that had been despawned to [`Entity::PLACEHOLDER`].
pub(super) struct Mapper(EntityHashMap<Entity>);

impl EntityMapper for Mapper {
    fn get_mapped(&mut self, saved: Entity) -> Entity {
        self.0.get(&saved).copied().unwrap_or(Entity::PLACEHOLDER)
    }

    fn set_mapped(&mut self, saved: Entity, present: Entity) {
        self.0.insert(saved, present);
    }
}
