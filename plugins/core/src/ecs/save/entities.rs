//! What a save says of every entity, and how a load finds or spawns each.

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet, EntityMapper},
        entity_disabling::Disabled,
    },
    platform::collections::HashSet,
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{
    error::GameSaveError,
    selection::{SavedEntities, SpawnedByLoads, entities_by_id, other_entities},
};
use crate::ecs::membership::{
    components::{Respawnable, SaveId, WorldStamp, has_same_bits, is_same_transform},
    roles::ComponentRoles,
};

/// How often a load despawns what observers have spawned in answer to its despawning.
const MAX_DESPAWN_ROUNDS: usize = 8;

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct EntityRecord {
    entity: Entity,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<SaveId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    transform: Option<TransformRecord>,
    #[serde(default, skip_serializing_if = "is_false")]
    respawnable: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    disabled: bool,
    /// Those that are saved, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    children: Vec<Entity>,
}

/// Most entities are neither turned nor scaled, which halves their size.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
struct TransformRecord {
    translation: Vec3,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rotation: Option<Quat>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scale: Option<Vec3>,
}

impl From<&Transform> for TransformRecord {
    fn from(transform: &Transform) -> Self {
        Self {
            translation: transform.translation,
            rotation: Some(transform.rotation)
                .filter(|it| !has_same_bits(it.to_array(), Quat::IDENTITY.to_array())),
            scale: Some(transform.scale).filter(|&scale| scale != Vec3::ONE),
        }
    }
}

impl From<TransformRecord> for Transform {
    fn from(record: TransformRecord) -> Self {
        Self {
            translation: record.translation,
            rotation: record.rotation.unwrap_or(Quat::IDENTITY),
            scale: record.scale.unwrap_or(Vec3::ONE),
        }
    }
}

fn is_false(flag: &bool) -> bool {
    !flag
}

/// The entities of a game that is being loaded. As an [`EntityMapper`] it leads from each entity of
/// the save to its present one, and from one that had been despawned to [`Entity::PLACEHOLDER`].
#[derive(Debug, Default)]
pub struct LoadedEntities {
    map: EntityHashMap<Entity>,
    /// In the order of the save.
    list: Vec<Entity>,
    set: EntityHashSet,
    spawned: Vec<Entity>,
}

impl LoadedEntities {
    /// The entity that `saved` has become.
    pub fn get(&self, saved: Entity) -> Option<Entity> {
        self.map.get(&saved).copied()
    }

    /// Whether `entity`, as it is now, is one of the save's.
    pub fn contains(&self, entity: Entity) -> bool {
        self.set.contains(&entity)
    }

    /// All of them, as they are now.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.list.iter().copied()
    }

    pub(super) fn into_spawned(self) -> Vec<Entity> {
        self.spawned
    }

    /// Despawns the entities that belong to the game and not to the save.
    pub(super) fn despawn_others(&self, world: &mut World) {
        for _ in 0..MAX_DESPAWN_ROUNDS {
            let mut others = other_entities(world, &self.set);
            let roles = world.resource::<ComponentRoles>();
            others.retain(|&it| !roles.is_permanent(world.entity(it)));
            if others.is_empty() {
                return;
            }
            self.rescue_linked(world);
            for entity in others {
                self.rescue_descendants(world, entity);
                if let Ok(entity) = world.get_entity_mut(entity) {
                    entity.despawn();
                }
            }
            world.flush();
        }
    }

    /// Unlinks the save's entities from targets that are not the save's, and may take them along.
    fn rescue_linked(&self, world: &mut World) {
        for link in world.resource::<ComponentRoles>().links.clone() {
            for &entity in &self.list {
                if let Ok(mut entity) = world.get_entity_mut(entity)
                    && (link.target_of)(entity.as_readonly()).is_some_and(|it| !self.contains(it))
                {
                    (link.remove)(&mut entity);
                }
            }
        }
    }

    /// Takes the save's entities out of a tree that is about to be despawned.
    fn rescue_descendants(&self, world: &mut World, root: Entity) {
        let children_of = |world: &World, entity| {
            let children = world.get::<Children>(entity);
            children.map(|list| list.to_vec()).unwrap_or_default()
        };
        let mut to_visit = children_of(world, root);
        while let Some(entity) = to_visit.pop() {
            if !self.contains(entity) {
                to_visit.extend(children_of(world, entity));
            } else if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.remove::<ChildOf>();
            }
        }
    }
}

impl EntityMapper for &LoadedEntities {
    fn get_mapped(&mut self, saved: Entity) -> Entity {
        self.get(saved).unwrap_or(Entity::PLACEHOLDER)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

pub(super) fn capture(
    world: &World,
    entities: &SavedEntities,
) -> Result<Vec<EntityRecord>, GameSaveError> {
    let mut ids = HashSet::new();
    let mut records = Vec::with_capacity(entities.iter().len());
    for entity in entities.iter().map(|entity| world.entity(entity)) {
        let id = entity.get::<SaveId>();
        if id.is_some_and(|id| !ids.insert(id)) {
            let cause = "another entity has the same `SaveId`";
            return Err(GameSaveError::refuse_entity(world, entity.id(), cause));
        }
        let children = entity.get::<Children>().into_iter().flatten().copied();
        records.push(EntityRecord {
            entity: entity.id(),
            id: id.cloned(),
            name: entity.get::<Name>().cloned(),
            transform: entity.get::<Transform>().map(TransformRecord::from),
            respawnable: entity.contains::<Respawnable>(),
            disabled: entity.contains::<Disabled>(),
            children: children.filter(|&child| entities.contains(child)).collect(),
        });
    }
    Ok(records)
}

/// Refuses records that no world could have given.
pub(super) fn check(records: &[EntityRecord]) -> Result<(), GameSaveError> {
    let damaged = |record: &EntityRecord, fault| {
        GameSaveError::damaged(format!("the entity {} {fault}", record.entity))
    };
    let (mut by_entity, mut ids) = (EntityHashMap::new(), HashSet::new());
    let mut children = EntityHashSet::new();
    for record in records {
        let is_new_id = record.id.as_ref().is_none_or(|id| ids.insert(id));
        if by_entity.insert(record.entity, record).is_some() || !is_new_id {
            return Err(damaged(record, "is there twice"));
        }
        if !record.children.iter().all(|&child| children.insert(child)) {
            return Err(damaged(record, "shares a child with another"));
        }
    }

    // Whatever cannot be reached from a root is in a ring.
    let entities = records.iter().map(|record| record.entity);
    let mut to_visit: Vec<_> = entities.filter(|it| !children.contains(it)).collect();
    while let Some(entity) = to_visit.pop() {
        if let Some(record) = by_entity.remove(&entity) {
            to_visit.extend(&record.children);
        }
    }
    match records.iter().find(|it| by_entity.contains_key(&it.entity)) {
        Some(record) => Err(damaged(record, "is its own ancestor")),
        None => Ok(()),
    }
}

/// Gives each record an entity, and despawns those that the save does not have.
pub(super) fn find_or_spawn(
    world: &mut World,
    records: &[EntityRecord],
    stamp: WorldStamp,
) -> LoadedEntities {
    let is_same_world = stamp == *world.resource::<WorldStamp>();
    let by_id = entities_by_id(world);
    let find = |record: &EntityRecord| match &record.id {
        Some(id) => by_id.get(id).copied(),
        None if is_same_world => {
            let entity = world.get_entity(record.entity).ok()?;
            (!entity.contains::<SaveId>()).then_some(record.entity)
        }
        None => None,
    };
    let found: Vec<_> = records.iter().map(find).collect();

    let kept = LoadedEntities {
        list: found.iter().flatten().copied().collect(),
        set: found.iter().flatten().copied().collect(),
        ..default()
    };
    kept.despawn_others(world);
    let mut entities = LoadedEntities {
        set: kept.set,
        ..default()
    };
    for (record, found) in records.iter().zip(found) {
        let survivor = found.filter(|&entity| world.get_entity(entity).is_ok());
        let entity = survivor.unwrap_or_else(|| {
            let entity = world.spawn_empty().id();
            entities.spawned.push(entity);
            entity
        });
        entities.map.insert(record.entity, entity);
        entities.list.push(entity);
        entities.set.insert(entity);
    }
    let spawned = &mut world.resource_mut::<SpawnedByLoads>().into_inner().0;
    spawned.retain(|&entity| entities.contains(entity));
    spawned.extend(&entities.spawned);
    entities
}

/// Gives the entities what their records say, where they differ.
pub(super) fn restore(world: &mut World, records: &[EntityRecord], entities: &LoadedEntities) {
    let mut children = EntityHashSet::new();
    for (record, entity) in records.iter().zip(entities.iter()) {
        children.extend(record.children.iter().filter_map(|&it| entities.get(it)));
        let transform = record.transform.map(Transform::from);
        insert_if_different(world, entity, transform.as_ref(), is_same_transform);
        insert_if_different(world, entity, record.name.as_ref(), Name::eq);
        insert_if_different(world, entity, record.id.as_ref(), SaveId::eq);
        set_marker::<Respawnable>(world, entity, record.respawnable);
        set_marker::<Disabled>(world, entity, record.disabled);
    }

    // First, so that a parent and a child that have swapped places form no ring.
    for entity in entities.iter().filter(|entity| !children.contains(entity)) {
        if let Some(child_of) = world.get::<ChildOf>(entity)
            && entities.contains(child_of.parent())
        {
            world.entity_mut(entity).remove::<ChildOf>();
        }
    }
    for (record, parent) in records.iter().zip(entities.iter()) {
        if !record.children.is_empty() {
            restore_children(world, parent, &record.children, entities);
        }
    }
}

fn restore_children(
    world: &mut World,
    parent: Entity,
    saved: &[Entity],
    entities: &LoadedEntities,
) {
    let wanted: Vec<_> = saved
        .iter()
        .filter_map(|&child| entities.get(child))
        .filter(|&child| world.get_entity(child).is_ok())
        .collect();
    let Ok(mut parent) = world.get_entity_mut(parent) else {
        return;
    };
    let present = parent.get::<Children>().into_iter().flatten();
    if !present.filter(|&&it| entities.contains(it)).eq(&wanted) {
        parent.add_children(&wanted);
    }
}

fn insert_if_different<C: Component + Clone>(
    world: &mut World,
    entity: Entity,
    value: Option<&C>,
    is_same: fn(&C, &C) -> bool,
) {
    if let Some(value) = value
        && let Ok(mut entity) = world.get_entity_mut(entity)
        && !entity.get().is_some_and(|present| is_same(present, value))
    {
        entity.insert(value.clone());
    }
}

fn set_marker<C: Component + Default>(world: &mut World, entity: Entity, is_wanted: bool) {
    let Ok(mut entity) = world.get_entity_mut(entity) else {
        return;
    };
    if is_wanted && !entity.contains::<C>() {
        entity.insert(C::default());
    } else if !is_wanted && entity.contains::<C>() {
        entity.remove::<C>();
    }
}
