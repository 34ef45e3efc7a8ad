//! Tweens that are left out of a save or a snapshot, though their target is in it.
//!
//! They play on through a load. So that a bob which is only for show does not move its boat for
//! good, the load takes out of each value what they had added then, and puts in what they have now.

use std::any::Any;

use bevy::prelude::*;

use super::{
    OwnedTweens, Tween,
    blend_state::{Accumulators, BlendState},
    lens::{Field, FieldId},
    target::Target,
    value::ValueType,
};
use crate::model::tween::{
    motion::Motion,
    offset::{Accumulator, Offset},
    timeline::Kind,
};

/// Those of `target`.
pub(super) fn tweens(
    world: &World,
    target: Entity,
    is_saved: impl Fn(Entity) -> bool,
) -> Vec<Entity> {
    let owned = world.get::<OwnedTweens>(target).into_iter();
    let owned = owned.flat_map(RelationshipTarget::iter);
    owned.filter(|&tween| !is_saved(tween)).collect()
}

/// What each relative track of `tweens` has added to its field.
pub(super) fn added(world: &World, tweens: &[Entity]) -> Vec<(FieldId, Offset)> {
    let playing = tweens.iter().filter_map(|&it| world.get::<Tween>(it));
    let mut to_visit: Vec<_> = playing.map(|tween| &tween.player.timeline).collect();
    let mut added = Vec::new();
    while let Some(part) = to_visit.pop() {
        to_visit.extend(part.parts());
        if let Kind::Track(track, _) = &part.kind
            && let Motion::By(by) = &track.motion
        {
            added.extend(track.lens.field.id().map(|id| (id, by.added)));
        }
    }
    added
}

/// Fits `tweens` to the state that has replaced `before` on `target`, and that holds `added_then`.
pub(super) fn fit_in(
    world: &mut World,
    target: Entity,
    tweens: &[Entity],
    before: &BlendState,
    added_then: &[(FieldId, Offset)],
) {
    if tweens.is_empty() && added_then.is_empty() {
        return;
    }
    let Some(state) = world.get_mut::<BlendState>(target).map(Mut::into_inner) else {
        return;
    };
    let mut steps = added_then.to_vec();
    for (_, offset) in &mut steps {
        *offset = Offset::ZERO - *offset;
    }

    let moved = before.originals.iter().chain(&state.originals);
    let moved: Vec<_> = moved.map(|(id, _)| *id).collect();
    let is_loaded = |id: &FieldId| id.is_transform() || moved.contains(id);
    for (id, running) in before.accumulators.iter().filter(|(id, _)| !is_loaded(id)) {
        let accumulators = &mut state.accumulators;
        *accumulators.get_or_insert_with(*id, || running.clone()) = running.clone();
    }
    steps.extend(added(world, tweens));
    for (id, step) in steps.into_iter().filter(|(id, _)| is_loaded(id)) {
        add(world, target, id, step);
    }

    let after = world.get::<BlendState>(target).cloned().unwrap_or_default();
    for &tween in tweens {
        if let Some(mut tween) = world.get_mut::<Tween>(tween) {
            shift_origins(&mut tween, &before.accumulators, &after.accumulators);
        }
    }
}

/// Moves a field of `target` as relative motion does.
pub(super) fn add(world: &mut World, target: Entity, id: FieldId, step: Offset) {
    let Some(field) = Field::from_id(id) else {
        return;
    };
    let add = |value: &mut dyn Any, id, accumulators: &mut Accumulators| {
        let value_type = ValueType::of((*value).type_id());
        if let Some(conversions) = value_type.and_then(ValueType::conversions) {
            let create = || Accumulator::new(conversions, value);
            accumulators.get_or_insert_with(id, create).add(value, step);
        }
    };
    // What is gone need not be moved.
    Target::in_world(world, target, target, |it| it.edit(&field.into(), add)).ok();
}

/// Keeps as much relative motion on top of each track that goes to a value as there was.
pub(super) fn shift_origins(tween: &mut Tween, before: &Accumulators, after: &Accumulators) {
    let total = |of: &Accumulators, id| of.get(id).map_or(Offset::ZERO, Accumulator::total);
    tween.player.timeline.visit_mut(&mut |part| {
        if let Kind::Track(track, _) = part
            && let Motion::To(to) = &mut track.motion
            && let (Some(origin), Some(id)) = (&mut to.origin, track.lens.field.id())
        {
            *origin = *origin + total(after, id) - total(before, id);
        }
    });
}
