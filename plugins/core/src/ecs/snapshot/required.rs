//! Components that no snapshot holds, and that a member has only because a state required them.

use bevy::{
    ecs::{archetype::ArchetypeId, component::ComponentId, entity::EntityHashMap},
    prelude::*,
};

use super::members::Instant;
use crate::ecs::membership::{roles::ComponentRoles, selector};

/// For each member, those that came after it was spawned, and when.
#[derive(Default)]
pub(super) struct Required(EntityHashMap<Vec<(ComponentId, Instant)>>);

impl Required {
    /// For when an insertion has moved `entity` from one archetype to another.
    pub fn note(&mut self, world: &World, entity: Entity, moved: [ArchetypeId; 2], now: Instant) {
        let [old, new] = moved.map(|id| &world.archetypes()[id]);
        let restored = &world.resource::<ComponentRoles>().restored;
        let states = new.iter_components();
        let states = states.filter(|id| restored.contains(id) && !old.contains(*id));
        for id in selector::required_by(world, states) {
            if !old.contains(id) && !restored.contains(&id) {
                let noted = self.0.entry(entity).or_default();
                noted.retain(|&(other, _)| other != id);
                noted.push((id, now));
            }
        }
    }

    pub fn forget(&mut self, entity: Entity) {
        self.0.remove(&entity);
    }

    /// Takes off `entity` those that came after `instant`, unless what it keeps requires them.
    pub fn remove_since(&self, world: &mut World, entity: Entity, instant: Instant) {
        let (Some(noted), Ok(present)) = (self.0.get(&entity), world.get_entity(entity)) else {
            return;
        };
        let later = noted.iter().filter(|&&(_, came)| came > instant);
        let mut later: Vec<_> = later.map(|&(id, _)| id).collect();
        let kept = present.archetype().iter_components();
        let kept: Vec<_> = kept.filter(|id| !later.contains(id)).collect();
        for needed in selector::required_by(world, kept) {
            later.retain(|&id| id != needed);
        }
        world.entity_mut(entity).remove_by_ids(&later);
    }
}
