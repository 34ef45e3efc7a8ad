//! A user's components and resources in a snapshot.

use std::hash::Hasher;

use bevy::{ecs::change_detection::Tick, prelude::*};

use super::{
    members::Restoration,
    state::{EntityState, GlobalState},
    survey::Survey,
    watch::Watch,
};
use crate::{
    Checksummer,
    ecs::membership::map_entities::{EntityLister, Saveable, map_entities},
};

/// A copy of a value, and what reflection has found out about it.
pub(super) struct Reflected<T> {
    value: T,
    survey: Survey,
}

impl<T: Saveable> Reflected<T> {
    fn new(value: &T, world: &World) -> Option<Self> {
        let mut value = copy(value)?;
        let mut survey = Survey::of(&value, &world.resource::<AppTypeRegistry>().read());
        if survey.entities.is_empty() {
            // An opaque type can still say where its entities are.
            let mut lister = EntityLister::default();
            T::map_entities(&mut value, &mut lister);
            survey.entities = lister.0;
        }
        Some(Self { value, survey })
    }

    fn to_value(&self, mut restoration: &Restoration) -> Option<T> {
        let mut value = copy(&self.value)?;
        if !self.survey.entities.is_empty() {
            map_entities(&mut value, &mut restoration);
        }
        Some(value)
    }
}

/// Fields that reflection ignores get their defaults, unless the type reflects `Clone`.
fn copy<T: Saveable>(value: &T) -> Option<T> {
    let clone = value.reflect_clone().ok().and_then(|it| it.take().ok());
    clone.or_else(|| T::from_reflect(value))
}

impl<C: Saveable> EntityState for Reflected<C> {
    fn name() -> &'static str {
        C::type_path()
    }

    fn watch(watch: &mut Watch) {
        watch.changes::<C>();
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        Self::new(world.get(entity)?, world)
    }

    fn restore(&self, world: &mut World, entity: Entity, restoration: &Restoration) {
        if let Some(value) = self.to_value(restoration) {
            world.entity_mut(entity).insert(value);
        }
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<C>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        sum.write_u64(self.survey.checksum.0);
    }

    fn heap_size(&self) -> usize {
        self.survey.heap_size
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(&self.survey.entities);
    }
}

/// A component that says how one machine shows the game. Its value is only for an entity that has
/// lost it.
pub(super) struct ReflectedView<C>(Reflected<C>);

impl<C: Saveable> EntityState for ReflectedView<C> {
    fn name() -> &'static str {
        C::type_path()
    }

    fn watch(watch: &mut Watch) {
        watch.changes::<C>();
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        Reflected::new(world.get(entity)?, world).map(Self)
    }

    fn restore(&self, world: &mut World, entity: Entity, restoration: &Restoration) {
        if !world.entity(entity).contains::<C>() {
            self.0.restore(world, entity, restoration);
        }
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<C>();
    }

    fn checksum(&self, _: &mut Checksummer) {}

    fn heap_size(&self) -> usize {
        self.0.survey.heap_size
    }
}

/// A resource, or that there is none.
pub(super) struct ReflectedResource<R> {
    value: Option<Reflected<R>>,
    last_changed: Option<Tick>,
}

fn last_changed<R: Resource>(world: &World) -> Option<Tick> {
    Some(world.get_resource_change_ticks::<R>()?.changed)
}

impl<R: Saveable + Resource> GlobalState for ReflectedResource<R> {
    fn name() -> &'static str {
        R::type_path()
    }

    fn is_current(&self, world: &World) -> bool {
        self.last_changed == last_changed::<R>(world)
    }

    fn capture(world: &mut World, _: Option<&Self>) -> Self {
        let value = world.get_resource::<R>();
        Self {
            value: value.and_then(|value| Reflected::new(value, world)),
            last_changed: last_changed::<R>(world),
        }
    }

    fn restore(&self, world: &mut World, restoration: &Restoration) {
        match self.value.as_ref().and_then(|it| it.to_value(restoration)) {
            Some(value) => world.insert_resource(value),
            None => drop(world.remove_resource::<R>()),
        }
    }

    fn checksum(&self, sum: &mut Checksummer) {
        if let Some(value) = &self.value {
            value.checksum(sum);
        }
    }

    fn heap_size(&self) -> usize {
        self.value.as_ref().map_or(0, Reflected::heap_size)
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        if let Some(value) = &self.value {
            value.entities(entities);
        }
    }
}
