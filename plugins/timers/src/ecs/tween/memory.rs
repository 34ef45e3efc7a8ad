//! What has to be known of a field beyond its value, for as long as tweens share it.

use std::collections::BTreeSet;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Tween,
    angle::Winding,
    offset::Ledger,
    place::{FieldId, SharedHolder},
};

/// The ledger of each field, of one entity, resource or asset, that has had relative motion.
#[derive(Debug, Clone, Default)]
pub(super) struct Ledgers(Vec<(FieldId, Ledger)>);

impl Ledgers {
    pub(super) fn get(&self, field: FieldId) -> Option<&Ledger> {
        Some(&self.0[self.index_of(field)?].1)
    }

    pub(super) fn get_mut(&mut self, field: FieldId) -> Option<&mut Ledger> {
        let index = self.index_of(field)?;
        Some(&mut self.0[index].1)
    }

    pub(super) fn get_or_insert_with(
        &mut self,
        field: FieldId,
        ledger: impl FnOnce() -> Ledger,
    ) -> &mut Ledger {
        let index = self.index_of(field).unwrap_or_else(|| {
            // Most entities only ever have one.
            self.0.reserve_exact(1);
            self.0.push((field, ledger()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    fn index_of(&self, field: FieldId) -> Option<usize> {
        self.0.iter().position(|(id, _)| *id == field)
    }
}

/// Given to a target by its first tween that is relative or turns an angle. It outlasts that tween,
/// as the next one goes on from the same angle.
#[derive(Component, Debug, Clone, Default)]
pub(crate) struct TweenMemory {
    pub(super) ledgers: Ledgers,
    pub(super) winding: Option<Winding>,
}

/// The same for resources and assets, which the tweens of any entity can move.
#[derive(Resource, Debug, Default)]
pub(crate) struct SharedTweenMemory(HashMap<SharedHolder, SharedEntry>);

#[derive(Debug, Default)]
pub(super) struct SharedEntry {
    pub(super) tweens: BTreeSet<Entity>,
    pub(super) ledgers: Ledgers,
}

impl SharedTweenMemory {
    pub(super) fn get(&self, holder: SharedHolder) -> Option<&SharedEntry> {
        self.0.get(&holder)
    }

    pub(super) fn entry(&mut self, holder: SharedHolder) -> &mut SharedEntry {
        self.0.entry(holder).or_default()
    }

    /// Forgets the resources and assets whose tweens are all gone.
    pub(super) fn prune(world: &mut World) {
        if world.resource::<Self>().0.is_empty() {
            return;
        }
        let mut entries = std::mem::take(&mut world.resource_mut::<Self>().0);
        entries.retain(|_, entry| {
            let tweens = &mut entry.tweens;
            tweens.retain(|&entity| world.get::<Tween>(entity).is_some());
            !tweens.is_empty()
        });
        world.resource_mut::<Self>().0 = entries;
    }
}
