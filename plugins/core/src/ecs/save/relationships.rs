//! A user's relationships. Only the sources are stored, in their order, and Bevy rebuilds the
//! collection on each target.

use bevy::{
    ecs::{entity::EntityHashMap, relationship::Relationship},
    prelude::*,
};

use super::{
    entities::LoadedEntities,
    error::GameSaveError,
    reflected::{self, ParsedValues, SavedType, StoredComponents},
    selection::SavedEntities,
};
use crate::ecs::membership::map_entities::{Saveable, map_entities};

pub(super) fn saved_type<R: Relationship + Saveable>() -> SavedType<StoredComponents> {
    SavedType {
        type_path: R::type_path(),
        capture: capture::<R>,
        parse: |list, world| Ok(Box::new(Links::<R>(reflected::read_all(list, world)?))),
    }
}

fn sources<R: Relationship>(world: &World, target: Entity) -> impl Iterator<Item = Entity> {
    let collection = world.get::<R::RelationshipTarget>(target);
    collection.into_iter().flat_map(RelationshipTarget::iter)
}

fn capture<R: Relationship + Saveable>(
    world: &World,
    entities: &mut SavedEntities,
) -> Result<StoredComponents, GameSaveError> {
    let mut values = reflected::capture_components::<R>(world, entities)?;
    let in_order = entities.iter().flat_map(|it| sources::<R>(world, it));
    let ranks: EntityHashMap<usize> = in_order.zip(0..).collect();
    values.sort_by_key(|(source, _)| ranks.get(source));
    Ok(values)
}

/// Those that share a target are next to each other.
struct Links<R>(Vec<(Entity, R)>);

impl<R: Relationship + Saveable> ParsedValues for Links<R> {
    fn map_entities(&mut self, mut entities: &LoadedEntities) {
        for (source, link) in &mut self.0 {
            *source = entities.get_mapped(*source);
            map_entities(link, &mut entities);
        }
    }

    fn restore(&self, world: &mut World, entities: &LoadedEntities) {
        let targets: EntityHashMap<_> = self.0.iter().map(|(it, link)| (*it, link.get())).collect();
        for source in entities.iter() {
            let present = world.get::<R>(source).map(R::get);
            if present.is_some() && present != targets.get(&source).copied() {
                world.entity_mut(source).remove::<R>();
            }
        }

        for links in self.0.chunk_by(|a, b| a.1.get() == b.1.get()) {
            let is_in_order = sources::<R>(world, links[0].1.get())
                .filter(|&source| entities.contains(source))
                .eq(links.iter().map(|&(source, _)| source));
            // An insertion moves its source to the end of the collection.
            let mut has_moved = !is_in_order;
            for (source, link) in links {
                let present = world.get::<R>(*source).filter(|_| !has_moved);
                if let Some(link) = reflected::replacement(link, present)
                    && let Ok(mut source) = world.get_entity_mut(*source)
                {
                    source.insert(link);
                    has_moved = true;
                }
            }
        }
    }
}
