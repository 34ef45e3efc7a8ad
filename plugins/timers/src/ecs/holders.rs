//! Finds the entities that have a component.

use bevy::{ecs::archetype::ArchetypeEntity, prelude::*};

/// Unlike a query, it needs no state and includes those that are disabled in any way.
pub(super) fn entities_with<C: Component>(world: &World) -> Vec<Entity> {
    let archetypes = world.archetypes();
    let id = world.component_id::<C>();
    let index = id.and_then(|id| archetypes.component_index().get(&id));
    let ids = index.into_iter().flat_map(|index| index.keys());
    ids.flat_map(|&id| archetypes[id].entities())
        .map(ArchetypeEntity::id)
        .collect()
}
