//! A dimension's catalog in a snapshot.

use bevy::prelude::*;
use bevy_tickwork_core::{Checksummer, EntityState, Restoration, Watch};

use crate::{BlockCatalog, ecs::clock::Debugged};

pub(super) struct Catalog {
    catalog: BlockCatalog,
    /// A debugger keeps its catalog through a restore, so that is no part of the game then.
    is_debugged: bool,
}

impl EntityState for Catalog {
    fn name() -> &'static str {
        "redstone catalog"
    }

    fn watch(watch: &mut Watch) {
        watch.changes::<BlockCatalog>();
    }

    fn is_current(&self, world: &World, entity: Entity) -> bool {
        world
            .get(entity)
            .is_some_and(|it| self.catalog.is_copy_of(it))
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        Some(Self {
            catalog: world.get(entity).cloned()?,
            is_debugged: world.entity(entity).contains::<Debugged>(),
        })
    }

    fn restore(&self, world: &mut World, entity: Entity, _: &Restoration) {
        if !self.is_current(world, entity) && !world.entity(entity).contains::<Debugged>() {
            world.entity_mut(entity).insert(self.catalog.clone());
        }
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<BlockCatalog>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        if !self.is_debugged {
            self.catalog.checksum(sum);
        }
    }

    fn heap_size(&self) -> usize {
        self.catalog.size_of_clone()
    }
}
