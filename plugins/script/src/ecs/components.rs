//! Putting back a component that an entity may or may not have had.

use bevy::prelude::*;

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
