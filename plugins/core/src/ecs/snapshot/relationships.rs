//! Relationships in a snapshot: where each source leads, and the order of each target's sources.

use std::{any::TypeId, marker::PhantomData};

use bevy::{
    ecs::{entity::EntityHashSet, relationship::Relationship},
    prelude::*,
};

use super::{members::Restoration, state::EntityState, watch::Watch};
use crate::Checksummer;

/// The target of a relationship that holds nothing else.
pub(super) struct Link<R> {
    target: Entity,
    relationship: PhantomData<R>,
}

impl<R: Relationship + TypePath> EntityState for Link<R> {
    fn name() -> &'static str {
        R::type_path()
    }

    fn watch(watch: &mut Watch) {
        watch.insertions::<R>();
    }

    fn is_current(&self, world: &World, entity: Entity) -> bool {
        world.get::<R>(entity).map(R::get) == Some(self.target)
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        Some(Self {
            target: world.get::<R>(entity)?.get(),
            relationship: PhantomData,
        })
    }

    fn restore(&self, world: &mut World, entity: Entity, restoration: &Restoration) {
        let target = restoration.get(self.target);
        // A target that is not the game's may be gone for good.
        if world.get::<R>(entity).map(R::get) != Some(target) && world.get_entity(target).is_ok() {
            world.entity_mut(entity).insert(R::from(target));
        }
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<R>();
    }

    fn checksum(&self, _: &mut Checksummer) {}
}

/// The sources that lead to one target, whether or not they are the game's.
pub(super) struct Order<R> {
    sources: Box<[Entity]>,
    relationship: PhantomData<R>,
}

/// A hash set has none that could be restored.
pub(super) fn has_order<R: Relationship>() -> bool {
    TypeId::of::<<R::RelationshipTarget as RelationshipTarget>::Collection>()
        != TypeId::of::<EntityHashSet>()
}

pub(super) fn add_sources<R: Relationship>(target: EntityRef, sources: &mut Vec<Entity>) {
    let collection = target.get::<R::RelationshipTarget>();
    sources.extend(collection.into_iter().flat_map(RelationshipTarget::iter));
}

impl<R: Relationship + TypePath> EntityState for Order<R> {
    fn name() -> &'static str {
        R::type_path()
    }

    fn watch(watch: &mut Watch) {
        watch.changes::<R::RelationshipTarget>();
    }

    fn is_current(&self, world: &World, entity: Entity) -> bool {
        let collection = world.get::<R::RelationshipTarget>(entity);
        collection.is_some_and(|it| it.iter().eq(self.sources.iter().copied()))
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        Some(Self {
            sources: world.get::<R::RelationshipTarget>(entity)?.iter().collect(),
            relationship: PhantomData,
        })
    }

    fn restore(&self, world: &mut World, entity: Entity, restoration: &Restoration) {
        let sources = self.sources.iter().map(|&source| restoration.get(source));
        let wanted: Vec<_> = sources
            .filter(|&source| world.get::<R>(source).map(R::get) == Some(entity))
            .collect();
        let known: EntityHashSet = wanted.iter().copied().collect();
        let mut present = Vec::new();
        add_sources::<R>(world.entity(entity), &mut present);
        present.retain(|source| known.contains(source));

        // An insertion moves its source to the end, so those can stay that are in order already.
        let mut wanted = wanted.into_iter().peekable();
        for source in present {
            wanted.next_if_eq(&source);
        }
        for source in wanted {
            if let Ok(mut source) = world.get_entity_mut(source)
                && let Some(link) = source.take::<R>()
            {
                source.insert(link);
            }
        }
    }

    /// It goes with its last source.
    fn remove(_: &mut World, _: Entity) {}

    fn checksum(&self, _: &mut Checksummer) {}

    fn heap_size(&self) -> usize {
        size_of_val(&*self.sources)
    }
}
