//! The fields that the game's tweens have moved, where no snapshot holds the whole component,
//! resource or asset. They are noted only while there are snapshots.

use std::fmt;

use bevy::prelude::*;

use super::lens::{Field, FieldId};
use crate::model::tween::value::{CopiedValue, Copier};

#[derive(Clone)]
struct MovedField {
    field: Field,
    id: FieldId,
    copy: Copier,
    /// From before it was first moved, for the snapshots that do not know of it.
    original: CopiedValue,
    /// As of the latest snapshot.
    latest: CopiedValue,
}

/// Those of one entity, resource or asset, in the order in which they were first moved.
#[derive(Clone, Default)]
pub(super) struct MovedFields(Vec<MovedField>);

/// Values for components that the game has yet to add, as it may on hearing of a restore.
#[derive(Resource, Default)]
struct LateFields(Vec<(Entity, MovedField)>);

impl MovedFields {
    pub(super) fn contains(&self, id: FieldId) -> bool {
        self.0.iter().any(|moved| moved.id == id)
    }

    /// Adds a field that it does not have yet.
    pub(super) fn add(&mut self, field: &Field, id: FieldId, copy: Copier, original: CopiedValue) {
        self.0.reserve_exact(1);
        self.0.push(MovedField {
            field: field.without_handle(),
            id,
            copy,
            latest: original.clone(),
            original,
        });
    }

    /// Takes the values as they are now. Returns whether any of the fields is there.
    pub(super) fn read(&mut self, world: &mut World, target: Entity) -> bool {
        let mut has_any = false;
        for moved in &mut self.0 {
            let read = moved.field.edit(world, target, &mut |value, _| {
                moved.latest = (moved.copy)(value);
            });
            has_any |= read.is_ok();
        }
        has_any
    }

    /// Makes the fields what they are in `wanted`, and those that it lacks what they were at first.
    pub(super) fn change_to(&self, wanted: &Self, world: &mut World, target: Entity) {
        // Backwards, as a colour and its opacity are two fields.
        for moved in self.0.iter().rev().filter(|it| !wanted.contains(it.id)) {
            moved.write(&moved.original, world, target);
        }
        for moved in &wanted.0 {
            if !moved.write(&moved.latest, world, target) {
                let mut late = world.get_resource_or_init::<LateFields>();
                late.0.push((target, moved.clone()));
            }
        }
    }

    pub(super) fn heap_size(&self) -> usize {
        let sizes = self.0.iter();
        sizes.map(|it| size_of_val(it) + it.latest.size()).sum()
    }
}

impl MovedField {
    /// Returns whether the field is there.
    fn write(&self, value: &CopiedValue, world: &mut World, target: Entity) -> bool {
        let written = self
            .field
            .edit(world, target, &mut |field, _| value.write(field));
        written.is_ok()
    }
}

impl fmt::Debug for MovedFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.0.iter().map(|moved| moved.id))
            .finish()
    }
}

/// Tries once more to write what the latest restore could not.
pub(super) fn write_late(world: &mut World) {
    if world.contains_resource::<LateFields>() {
        for (target, moved) in world.remove_resource::<LateFields>().unwrap_or_default().0 {
            moved.write(&moved.latest, world, target);
        }
    }
}
