//! The states that any member may have: its id, name and transform, and its markers.

use std::hash::{Hash, Hasher};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{members::Restoration, state::EntityState, watch::Watch};
use crate::{
    Checksummer,
    ecs::membership::components::{Respawnable, SaveId, Unsaved, is_same_transform},
};

pub(super) trait Basic: Component + Clone {
    const NAME: &str;

    fn is_same(&self, _other: &Self) -> bool {
        true
    }

    fn checksum(&self, _sum: &mut Checksummer) {}
}

pub(super) struct Copied<C>(pub C);

impl<C: Basic> EntityState for Copied<C> {
    fn name() -> &'static str {
        C::NAME
    }

    fn watch(watch: &mut Watch) {
        // A marker has no value to change.
        if size_of::<C>() == 0 {
            watch.insertions::<C>();
        } else {
            watch.changes::<C>();
        }
    }

    fn is_current(&self, world: &World, entity: Entity) -> bool {
        world.get(entity).is_some_and(|it| self.0.is_same(it))
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        world.get(entity).cloned().map(Self)
    }

    fn restore(&self, world: &mut World, entity: Entity, _: &Restoration) {
        if !self.is_current(world, entity) {
            world.entity_mut(entity).insert(self.0.clone());
        }
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<C>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        self.0.checksum(sum);
    }
}

impl Basic for SaveId {
    const NAME: &str = "SaveId";

    fn is_same(&self, other: &Self) -> bool {
        self == other
    }

    fn checksum(&self, sum: &mut Checksummer) {
        self.hash(sum);
    }
}

/// It is only a label, and may differ between machines.
impl Basic for Name {
    const NAME: &str = "Name";

    fn is_same(&self, other: &Self) -> bool {
        self == other
    }
}

impl Basic for Transform {
    const NAME: &str = "Transform";

    fn is_same(&self, other: &Self) -> bool {
        is_same_transform(self, other)
    }

    fn checksum(&self, sum: &mut Checksummer) {
        // Whatever draws an entity gives it this one, which a machine without a window would lack.
        if self.is_same(&Self::IDENTITY) {
            return;
        }
        let vectors = [self.translation, self.scale].into_iter();
        let numbers = vectors.flat_map(|vector| vector.to_array());
        for number in numbers.chain(self.rotation.to_array()) {
            sum.write_float(number);
        }
    }
}

impl Basic for Disabled {
    const NAME: &str = "Disabled";

    fn checksum(&self, sum: &mut Checksummer) {
        sum.write_u8(1);
    }
}

impl Basic for Respawnable {
    const NAME: &str = "Respawnable";
}

/// No member has it. It is watched as a link is, since it takes entities out of the game.
impl Basic for Unsaved {
    const NAME: &str = "Unsaved";
}

/// It is watched as [`Unsaved`] is.
#[cfg(feature = "ggrs")]
impl Basic for bevy_ggrs::RollbackDespawned {
    const NAME: &str = "RollbackDespawned";
}
