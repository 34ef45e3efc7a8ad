//! Small questions to an entity, and changes of one, that saves and snapshots share.

use std::iter;

use bevy::prelude::*;
use bevy_tickwork_core::Unsaved;

/// Gives `entity` the component, or takes it off.
pub(super) fn set_component<C: Component>(world: &mut World, entity: Entity, value: Option<C>) {
    let Ok(mut entity) = world.get_entity_mut(entity) else {
        return;
    };
    match value {
        Some(value) => _ = entity.insert(value),
        None if entity.contains::<C>() => _ = entity.remove::<C>(),
        None => {}
    }
}

/// Whether it is no part of the game, and so may be on one machine alone.
pub(super) fn is_unsaved(world: &World, entity: Entity) -> bool {
    let parent = |&child: &Entity| world.get(child).map(ChildOf::parent);
    iter::successors(Some(entity), parent).any(|it| world.get::<Unsaved>(it).is_some())
}
