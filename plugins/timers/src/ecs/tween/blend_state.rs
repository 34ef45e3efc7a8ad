//! What has to be known of a field beyond its value, for as long as tweens share it.

use std::{collections::BTreeSet, mem, sync::Arc};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    Tween,
    lens::{FieldId, SharedHolder},
    moved::MovedFields,
    value::Value,
};
use crate::model::tween::{angle::UnwrappedAngle, offset::Accumulator};

/// For one entity, resource or asset: the accumulator of each field that has had relative motion.
#[derive(Debug, Clone, Default)]
pub(crate) struct Accumulators(Vec<(FieldId, Accumulator)>);

impl From<Vec<(FieldId, Accumulator)>> for Accumulators {
    fn from(list: Vec<(FieldId, Accumulator)>) -> Self {
        Self(list)
    }
}

impl Accumulators {
    pub(super) fn iter(&self) -> impl Iterator<Item = &(FieldId, Accumulator)> {
        self.0.iter()
    }

    pub(super) fn get(&self, field: FieldId) -> Option<&Accumulator> {
        Some(&self.0[self.index_of(field)?].1)
    }

    pub(super) fn get_mut(&mut self, field: FieldId) -> Option<&mut Accumulator> {
        let index = self.index_of(field)?;
        Some(&mut self.0[index].1)
    }

    pub(super) fn get_or_insert_with(
        &mut self,
        field: FieldId,
        create: impl FnOnce() -> Accumulator,
    ) -> &mut Accumulator {
        let index = self.index_of(field).unwrap_or_else(|| {
            // Most entities only ever have one.
            self.0.reserve_exact(1);
            self.0.push((field, create()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    pub(super) fn heap_size(&self) -> usize {
        size_of_val(&*self.0)
    }

    fn index_of(&self, field: FieldId) -> Option<usize> {
        self.0.iter().position(|(id, _)| *id == field)
    }
}

/// Given to a target by its first tween that needs it. It outlasts that tween, as the next one goes
/// on from the same angle, and a save holds what both have moved.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(opaque, Component, Clone, Debug, Serialize, Deserialize)]
#[type_path = "bevy_tickwork_timers"]
pub(crate) struct BlendState {
    pub(super) accumulators: Accumulators,
    pub(super) angle: Option<UnwrappedAngle>,
    /// Each field that [a save holds](super::lens::Field::read) and that has been moved, with what it
    /// was before.
    pub(super) originals: Vec<(FieldId, Value)>,
    pub(super) moved: MovedFields,
}

/// The same for resources and assets, which the tweens of any entity can move.
#[derive(Resource, Debug, Default)]
pub(crate) struct SharedBlendState {
    pub(super) entries: HashMap<SharedHolder, SharedEntry>,
    /// It is there while there are snapshots.
    pub(super) moves: Option<SharedMoves>,
}

/// What snapshots need to know. Unlike an entry, it outlasts the tweens.
#[derive(Debug, Default)]
pub(super) struct SharedMoves {
    pub(super) fields: HashMap<SharedHolder, Arc<MovedFields>>,
    /// How many holders there were after the last pruning.
    pub(super) kept: usize,
    /// Those whose fields or entry may have changed since the latest snapshot.
    pub(super) touched: HashSet<SharedHolder>,
}

#[derive(Debug, Default, Clone)]
pub(super) struct SharedEntry {
    pub(super) tweens: BTreeSet<Entity>,
    pub(super) accumulators: Accumulators,
}

impl SharedBlendState {
    pub(super) fn get(&self, holder: SharedHolder) -> Option<&SharedEntry> {
        self.entries.get(&holder)
    }

    pub(super) fn entry(&mut self, holder: SharedHolder) -> &mut SharedEntry {
        self.touch(holder);
        self.entries.entry(holder).or_default()
    }

    fn touch(&mut self, holder: SharedHolder) {
        if let Some(moves) = &mut self.moves {
            moves.touched.insert(holder);
        }
    }

    /// Forgets the resources and assets whose tweens are all gone.
    pub(super) fn prune(world: &mut World) {
        if world.resource::<Self>().entries.is_empty() {
            return;
        }
        let mut entries = mem::take(&mut world.resource_mut::<Self>().entries);
        entries.retain(|&holder, entry| {
            let (count, tweens) = (entry.tweens.len(), &mut entry.tweens);
            tweens.retain(|&entity| world.get::<Tween>(entity).is_some());
            if tweens.len() < count {
                world.resource_mut::<Self>().touch(holder);
            }
            !tweens.is_empty()
        });
        world.resource_mut::<Self>().entries = entries;
    }
}
