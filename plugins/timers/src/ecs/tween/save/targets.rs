//! Saving and putting back what tweens have moved.
//!
//! Every saved entity has its `Transform` saved. Of its other fields, those that a tween has ever
//! moved are saved here, and a load takes back what tweens have done to the rest.

use std::mem;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_tickwork_core::{LoadedEntities, SavedEntities};

use crate::ecs::tween::{
    blend_state::BlendState,
    lens::{Field, FieldId},
    record::blend::{BlendRecord, LoadedBlend},
    target::Target,
    unsaved,
    value::Value,
};

/// Saved values for components that the game has yet to add, as it may on hearing of the load.
#[derive(Resource, Default)]
struct LateValues(Vec<(Entity, FieldId, Value)>);

pub(super) fn capture(world: &World, entities: &SavedEntities) -> Vec<(Entity, BlendRecord)> {
    let record = |target| {
        let state = world.get::<BlendState>(target)?;
        let moved = state.originals.iter();
        let values = moved.filter_map(|&(id, _)| Some((id, read(world, target, id)?)));
        let for_show = unsaved::tweens(world, target, |tween| entities.contains(tween));
        let record = BlendRecord::new(state, values, unsaved::added(world, &for_show));
        (!record.is_empty()).then_some((target, record))
    };
    entities.iter().filter_map(record).collect()
}

/// Makes each field what it was before any tween moved it.
pub(super) fn clear(world: &mut World, entities: &LoadedEntities) {
    for target in entities.iter() {
        let Some(state) = world.get::<BlendState>(target) else {
            continue;
        };
        // Backwards, as a colour and its opacity are two fields.
        for (id, original) in state.originals.clone().into_iter().rev() {
            write(world, target, id, original);
        }
    }
}

pub(super) fn restore(
    world: &mut World,
    entities: &LoadedEntities,
    mut blends: EntityHashMap<LoadedBlend>,
) {
    let mut late = LateValues::default();
    for target in entities.iter() {
        let Ok(mut entity) = world.get_entity_mut(target) else {
            continue;
        };
        let (running, saved) = match (entity.get_mut::<BlendState>(), blends.remove(&target)) {
            (None, None) => continue,
            (None, Some(mut saved)) => {
                entity.insert(mem::take(&mut saved.state));
                (default(), saved)
            }
            (Some(mut running), saved) => {
                let mut saved = saved.unwrap_or_default();
                let state = mem::take(&mut saved.state);
                (mem::replace(&mut *running, state), saved)
            }
        };
        for &(id, value) in &saved.values {
            if !write(world, target, id, value) {
                late.0.push((target, id, value));
            }
        }
        let for_show = unsaved::tweens(world, target, |tween| entities.contains(tween));
        unsaved::fit_in(world, target, &for_show, &running, &saved.unsaved);
    }
    if !late.0.is_empty() {
        world.insert_resource(late);
    }
}

pub(super) fn write_late_values(world: &mut World) {
    for (target, id, value) in world.remove_resource::<LateValues>().unwrap_or_default().0 {
        write(world, target, id, value);
    }
}

fn read(world: &World, target: Entity, id: FieldId) -> Option<Value> {
    Field::from_id(id)?.read(world, target)
}

/// Writes as a tween does, so that the original is noted. Returns whether the field is there.
fn write(world: &mut World, target: Entity, id: FieldId, value: Value) -> bool {
    let Some(field) = Field::from_id(id) else {
        return false;
    };
    Target::in_world(world, target, target, |target| {
        target.note_original(&field);
        let written = target.edit(&field.into(), |field, _, _| value.write(field));
        written.is_ok()
    })
}
