//! What has to be known of a field beyond its value, for as long as tweens share it.

use std::{collections::BTreeSet, mem};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Tween,
    lens::{FieldId, SharedHolder},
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
    /// Each field that [is saved by tweens](super::lens::Field::is_saved_by_tweens) and has been
    /// moved, with what it was before.
    pub(super) originals: Vec<(FieldId, Value)>,
}

/// The same for resources and assets, which the tweens of any entity can move.
#[derive(Resource, Debug, Default)]
pub(crate) struct SharedBlendState(HashMap<SharedHolder, SharedEntry>);

#[derive(Debug, Default)]
pub(super) struct SharedEntry {
    pub(super) tweens: BTreeSet<Entity>,
    pub(super) accumulators: Accumulators,
}

impl SharedBlendState {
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
        let mut entries = mem::take(&mut world.resource_mut::<Self>().0);
        entries.retain(|_, entry| {
            let tweens = &mut entry.tweens;
            tweens.retain(|&entity| world.get::<Tween>(entity).is_some());
            !tweens.is_empty()
        });
        world.resource_mut::<Self>().0 = entries;
    }
}
