//! A user's components and resources, which are saved through reflection.

use bevy::{
    ecs::entity::{EntityHashMap, EntityMapper},
    prelude::*,
    reflect::{
        TypeRegistry,
        serde::{TypedReflectDeserializer, TypedReflectSerializer},
    },
};
use serde::de::DeserializeSeed;

use super::{entities::LoadedEntities, error::GameSaveError, selection::SavedEntities};
use crate::ecs::membership::map_entities::{EntityLister, Saveable, map_entities};

/// A component or resource without its type.
#[derive(Clone)]
pub(super) struct SavedType<Stored> {
    pub type_path: &'static str,
    pub capture: fn(&World, &mut SavedEntities) -> Result<Stored, GameSaveError>,
    pub parse: fn(&Stored, &World) -> Result<Box<dyn ParsedValues>, GameSaveError>,
}

/// The RON text of a component on each entity that has it.
pub(super) type StoredComponents = Vec<(Entity, String)>;
/// The RON text of a resource, if there is one.
pub(super) type StoredResource = Option<String>;

impl SavedType<StoredComponents> {
    pub fn component<C: Saveable>() -> Self {
        Self {
            type_path: C::type_path(),
            capture: capture_components::<C>,
            parse: parse_components::<C>,
        }
    }
}

impl SavedType<StoredResource> {
    pub fn resource<R: Saveable + Resource>() -> Self {
        Self {
            type_path: R::type_path(),
            capture: capture_resource::<R>,
            parse: parse_resource::<R>,
        }
    }
}

/// The values of one type, as they were read from a save.
pub(super) trait ParsedValues: Send + Sync {
    fn map_entities(&mut self, entities: &LoadedEntities);

    /// Touches only what differs, so that change detection and observers tell what a load changed.
    fn restore(&self, world: &mut World, entities: &LoadedEntities);
}

struct Components<C>(EntityHashMap<C>);

impl<C: Saveable> ParsedValues for Components<C> {
    fn map_entities(&mut self, mut entities: &LoadedEntities) {
        let mapped = self.0.drain().map(|(entity, mut value)| {
            map_entities(&mut value, &mut entities);
            (entities.get_mapped(entity), value)
        });
        self.0 = mapped.collect();
    }

    fn restore(&self, world: &mut World, entities: &LoadedEntities) {
        for id in entities.iter() {
            let Ok(mut entity) = world.get_entity_mut(id) else {
                continue;
            };
            match (self.0.get(&id), entity.get::<C>()) {
                (Some(saved), present) => {
                    if let Some(value) = replacement(saved, present) {
                        entity.insert(value);
                    }
                }
                (None, Some(_)) => _ = entity.remove::<C>(),
                (None, None) => {}
            }
        }
    }
}

struct SavedResource<R>(Option<R>);

impl<R: Saveable + Resource> ParsedValues for SavedResource<R> {
    fn map_entities(&mut self, mut entities: &LoadedEntities) {
        if let Some(value) = &mut self.0 {
            map_entities(value, &mut entities);
        }
    }

    fn restore(&self, world: &mut World, _: &LoadedEntities) {
        let Some(saved) = &self.0 else {
            world.remove_resource::<R>();
            return;
        };
        if let Some(value) = replacement(saved, world.get_resource()) {
            world.insert_resource(value);
        }
    }
}

/// A copy of `saved`, unless `present` is known to be the same.
pub(super) fn replacement<T: Saveable>(saved: &T, present: Option<&T>) -> Option<T> {
    if present.and_then(|present| present.reflect_partial_eq(saved)) == Some(true) {
        return None;
    }
    T::from_reflect(saved)
}

pub(super) fn capture_components<C: Saveable>(
    world: &World,
    entities: &mut SavedEntities,
) -> Result<StoredComponents, GameSaveError> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let mut referred = EntityLister::default();
    let mut values = Vec::new();
    for entity in entities.iter() {
        let Some(value) = world.get::<C>(entity) else {
            continue;
        };
        let text = write(value, &registry, &mut referred).map_err(|error| {
            let cause = format!(
                "its `{}` is not stored whole: {error}",
                C::short_type_path()
            );
            GameSaveError::refuse_entity(world, entity, cause)
        })?;
        values.push((entity, text));
    }
    for entity in referred.0 {
        entities.include(entity)?;
    }
    Ok(values)
}

fn capture_resource<R: Saveable + Resource>(
    world: &World,
    entities: &mut SavedEntities,
) -> Result<StoredResource, GameSaveError> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let mut referred = EntityLister::default();
    let value = world.get_resource::<R>();
    let text = value.map(|value| write(value, &registry, &mut referred));
    let text = text.transpose().map_err(refuse_type::<R>)?;
    for entity in referred.0 {
        entities.include(entity)?;
    }
    Ok(text)
}

fn parse_components<C: Saveable>(
    list: &StoredComponents,
    world: &World,
) -> Result<Box<dyn ParsedValues>, GameSaveError> {
    let values = read_all::<C>(list, world)?;
    Ok(Box::new(Components(values.into_iter().collect())))
}

pub(super) fn read_all<C: Saveable>(
    list: &StoredComponents,
    world: &World,
) -> Result<Vec<(Entity, C)>, GameSaveError> {
    let registry = world.resource::<AppTypeRegistry>().read();
    list.iter()
        .map(|(entity, text)| Ok((*entity, read(text, &registry).map_err(damaged::<C>)?)))
        .collect()
}

fn parse_resource<R: Saveable + Resource>(
    text: &StoredResource,
    world: &World,
) -> Result<Box<dyn ParsedValues>, GameSaveError> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let value = text.as_ref().map(|text| read::<R>(text, &registry));
    Ok(Box::new(SavedResource(
        value.transpose().map_err(damaged::<R>)?,
    )))
}

/// Also reads the text back, so that what is written is known to load.
fn write<T: Saveable>(
    value: &T,
    registry: &TypeRegistry,
    referred: &mut EntityLister,
) -> Result<String, String> {
    let text = ron::to_string(&TypedReflectSerializer::new(value, registry))
        .map_err(|error| error.to_string())?;
    map_entities(&mut read::<T>(&text, registry)?, referred);
    Ok(text)
}

fn read<T: Saveable>(text: &str, registry: &TypeRegistry) -> Result<T, String> {
    let mut input = ron::Deserializer::from_str(text).map_err(|it| it.to_string())?;
    let value = TypedReflectDeserializer::of::<T>(registry)
        .deserialize(&mut input)
        .map_err(|error| error.to_string())?;
    T::take_from_reflect(value).map_err(|_| "a field is missing, and has no default".to_owned())
}

fn refuse_type<T: TypePath>(cause: String) -> GameSaveError {
    GameSaveError::refuse(format!("`{}`", T::short_type_path()), cause)
}

fn damaged<T: TypePath>(cause: String) -> GameSaveError {
    GameSaveError::damaged(format!("`{}`: {cause}", T::short_type_path()))
}
