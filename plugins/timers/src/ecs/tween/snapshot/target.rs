//! What tweens keep of their target, in a snapshot.

use std::{any::Any, mem};

use bevy::prelude::*;
use bevy_tickwork_core::{Checksummer, EntityState, Restoration, Watch};

use crate::{
    OwnedTweens, Tween,
    ecs::{
        holders::entities_with,
        tween::{blend_state::BlendState, is_of_game, lens::Field, unsaved, value::Value},
    },
    model::tween::value::CopiedValue,
};

pub(crate) struct TargetSnapshot(BlendState);

impl EntityState for TargetSnapshot {
    fn name() -> &'static str {
        "tween targets"
    }

    fn watch(watch: &mut Watch) {
        watch.changes::<BlendState>();
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        let mut state = world.get::<BlendState>(entity)?.clone();
        add_saved_fields(&mut state, world);
        state.moved.read(world, entity);
        let mut stored = world.get_mut::<BlendState>(entity)?;
        stored.bypass_change_detection().moved = state.moved.clone();
        Some(Self(state))
    }

    fn restore(&self, world: &mut World, entity: Entity, _: &Restoration) {
        let before = if let Some(mut present) = world.get_mut::<BlendState>(entity) {
            mem::replace(present.bypass_change_detection(), self.0.clone())
        } else {
            world.entity_mut(entity).insert(self.0.clone());
            default()
        };
        change(world, entity, &before, &self.0);
    }

    fn remove(world: &mut World, entity: Entity) {
        if let Some(before) = world.entity_mut(entity).take::<BlendState>() {
            change(world, entity, &before, &default());
        }
    }

    /// It holds traces of frames and of tweens that are only for show, and a machine that draws
    /// nothing lacks some of the fields. What it decides shows in the values that count.
    fn checksum(&self, _: &mut Checksummer) {}

    fn heap_size(&self) -> usize {
        let state = &self.0;
        state.accumulators.heap_size() + size_of_val(&*state.originals) + state.moved.heap_size()
    }
}

/// Adds the fields that a save would hold, though no tween has moved them since the first snapshot.
fn add_saved_fields(state: &mut BlendState, world: &World) {
    for &(id, original) in &state.originals {
        if !state.moved.contains(id)
            && let Some(field) = Field::from_id(id).filter(|it| !it.is_in_saved_type(world))
        {
            let read = |value: &mut dyn Any| copy(Value::read(value));
            state.moved.add(&field, id, read, copy(Some(original)));
        }
    }
}

fn copy(value: Option<Value>) -> CopiedValue {
    CopiedValue::new(move |field| {
        if let Some(value) = value {
            value.write(field);
        }
    })
}

fn change(world: &mut World, target: Entity, before: &BlendState, after: &BlendState) {
    before.moved.change_to(&after.moved, world, target);

    let owned = world.get::<OwnedTweens>(target).into_iter();
    let tweens = owned.flat_map(RelationshipTarget::iter).chain([target]);
    let is_for_show = |&tween: &Entity| !is_of_game(world, tween);
    for tween in tweens.filter(is_for_show).collect::<Vec<_>>() {
        if let Some(mut tween) = world.get_mut::<Tween>(tween) {
            unsaved::shift_origins(&mut tween, &before.accumulators, &after.accumulators);
        }
    }
}

pub(super) fn forget_moved_fields(world: &mut World) {
    for entity in entities_with::<BlendState>(world) {
        if let Some(mut state) = world.get_mut::<BlendState>(entity) {
            state.moved = default();
        }
    }
}
