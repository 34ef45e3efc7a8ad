//! What a tween can reach while it plays.

use std::{any::Any, mem, sync::Arc};

use bevy::prelude::*;
use bevy_tickwork_core::Unsaved;

use super::{
    OwnedTweens, Tween, TweenTimeline,
    blend_state::{Accumulators, BlendState, SharedBlendState},
    is_of_game,
    lens::{EditFn, Field, FieldId, Lens, Missing, TransformField},
};
use crate::model::tween::{angle::UnwrappedAngle, motion::Motion};

pub(super) struct Target<'w> {
    access: Access<'w>,
    blend_state: &'w mut BlendState,
    /// Set when a track that goes to a value reaches either of its ends.
    pub(super) has_ended_track: bool,
    /// Whether the tracks that go back to their start are to leave no trace.
    pub(super) is_undoing: bool,
}

enum Access<'w> {
    /// Only a transform that no other tween moves: the common case, which needs no look-up.
    Transform(Mut<'w, Transform>),
    World {
        world: &'w mut World,
        tween: Entity,
        target: Entity,
    },
}

impl<'w> Target<'w> {
    pub(super) fn transform(
        transform: Mut<'w, Transform>,
        blend_state: &'w mut BlendState,
    ) -> Self {
        Self::new(Access::Transform(transform), blend_state)
    }

    /// Calls `play` with the whole world in reach of `tween`.
    pub(super) fn in_world<T>(
        world: &mut World,
        tween: Entity,
        target: Entity,
        play: impl FnOnce(&mut Target) -> T,
    ) -> T {
        let mut blend_state = match world.get_mut::<BlendState>(target) {
            Some(mut stored) => mem::take(&mut *stored),
            None => default(),
        };
        let access = Access::World {
            world: &mut *world,
            tween,
            target,
        };
        let result = play(&mut Target::new(access, &mut blend_state));
        if let Some(mut stored) = world.get_mut::<BlendState>(target) {
            *stored = blend_state;
        }
        result
    }

    fn new(access: Access<'w>, blend_state: &'w mut BlendState) -> Self {
        Self {
            access,
            blend_state,
            has_ended_track: false,
            is_undoing: false,
        }
    }

    /// Calls `edit` with the whole field that `lens` is in, and the accumulators of its holder.
    pub(super) fn edit(
        &mut self,
        lens: &Lens,
        mut edit: impl FnMut(&mut dyn Any, FieldId, &mut Accumulators),
    ) -> Result<(), Missing> {
        let BlendState {
            accumulators,
            angle,
            ..
        } = &mut *self.blend_state;
        let (Some(holder), Access::World { world, tween, .. }) =
            (lens.shared_holder(), &mut self.access)
        else {
            return self.access.edit(&lens.field, angle, &mut |value, id| {
                edit(value, id, accumulators);
            });
        };

        let mut shared = world.resource_mut::<SharedBlendState>();
        let entry = shared.entry(holder);
        entry.tweens.insert(*tween);
        let mut accumulators = mem::take(&mut entry.accumulators);
        let result = self.access.edit(&lens.field, angle, &mut |value, id| {
            edit(value, id, &mut accumulators);
        });
        if let Access::World { world, .. } = &mut self.access {
            let mut shared = world.resource_mut::<SharedBlendState>();
            shared.entry(holder).accumulators = accumulators;
        }
        result
    }

    /// Keeps what `field` is before the first tween moves it, for a load to go back to.
    pub(super) fn note_original(&mut self, field: &Field) {
        let originals = &mut self.blend_state.originals;
        if let Access::World {
            world,
            tween,
            target,
        } = &self.access
            && let Some(id) = field.id()
            && originals.iter().all(|(known, _)| *known != id)
            && let Some(original) = field.read(world, *target)
            && world.get::<Unsaved>(*tween).is_none()
        {
            originals.reserve_exact(1);
            originals.push((id, original));
        }
    }

    /// Has snapshots hold the field that `motion` is about to move, unless they do already.
    pub(super) fn note_moved(&mut self, lens: &Lens, motion: &Motion) {
        let Access::World {
            world,
            tween,
            target,
        } = &mut self.access
        else {
            return;
        };
        if world.resource::<SharedBlendState>().moves.is_none()
            || lens.field.is_in_saved_type(world)
            || !is_of_game(world, *tween)
        {
            return;
        }

        let (copy, mut found) = (motion.copier(&lens.axes), None);
        let mut read = |value: &mut dyn Any, id| found = Some((id, copy(value)));
        // If the field is missing, playing says so.
        lens.field.edit(world, *target, &mut read).ok();
        let shared = world.resource_mut::<SharedBlendState>().into_inner();
        let moved = match lens.shared_holder().zip(shared.moves.as_mut()) {
            Some((holder, moves)) => {
                moves.touched.insert(holder);
                Arc::make_mut(moves.fields.entry(holder).or_default())
            }
            None => &mut self.blend_state.moved,
        };
        if let Some((id, original)) = found.filter(|&(id, _)| !moved.contains(id)) {
            moved.add(&lens.field, id, copy, original);
        }
    }

    /// Settles how many whole turns the angle has, before it goes to `end`.
    pub(super) fn aim_angle_at(&mut self, end: f32) -> Result<(), Missing> {
        let mut angle =
            UnwrappedAngle::of(self.access.transform()?.rotation, self.blend_state.angle);
        angle.aim_at(end);
        self.blend_state.angle = Some(angle);
        Ok(())
    }

    /// The timelines of the other tweens that can reach `lens`.
    pub(super) fn other_timelines(&self, lens: &Lens) -> Vec<&TweenTimeline> {
        let &Access::World {
            ref world,
            tween,
            target,
        } = &self.access
        else {
            return Vec::new();
        };
        let entities: Vec<Entity> = if let Some(holder) = lens.shared_holder() {
            let entry = world.resource::<SharedBlendState>().get(holder);
            entry
                .iter()
                .flat_map(|entry| &entry.tweens)
                .copied()
                .collect()
        } else {
            let owned = world.get::<OwnedTweens>(target);
            let owned = owned.into_iter().flat_map(RelationshipTarget::iter);
            owned.chain([target]).collect()
        };
        entities
            .into_iter()
            .filter(|&entity| entity != tween)
            .filter_map(|entity| Some(&world.get::<Tween>(entity)?.player.timeline))
            .collect()
    }
}

impl Access<'_> {
    fn edit(
        &mut self,
        field: &Field,
        angle: &mut Option<UnwrappedAngle>,
        edit: EditFn,
    ) -> Result<(), Missing> {
        match (field, self) {
            (Field::Transform(field), access) => {
                edit_transform(access.transform()?, *field, angle, edit);
                Ok(())
            }
            (_, Access::World { world, target, .. }) => field.edit(world, *target, edit),
            (_, Access::Transform(_)) => {
                unreachable!("a tween that needs the world should be given it")
            }
        }
    }

    fn transform(&mut self) -> Result<&mut Transform, Missing> {
        match self {
            Self::Transform(transform) => Ok(transform),
            Self::World { world, target, .. } => world
                .get_mut::<Transform>(*target)
                .map(Mut::into_inner)
                .ok_or_else(Missing::of::<Transform>),
        }
    }
}

fn edit_transform(
    transform: &mut Transform,
    field: TransformField,
    angle: &mut Option<UnwrappedAngle>,
    edit: EditFn,
) {
    match field {
        TransformField::Translation => edit(&mut transform.translation, field.id()),
        TransformField::Rotation => edit(&mut transform.rotation, field.id()),
        TransformField::Scale => edit(&mut transform.scale, field.id()),
        TransformField::Angle => {
            let current = UnwrappedAngle::of(transform.rotation, *angle);
            let angle = angle.insert(current);
            edit(&mut angle.angle, field.id());
            transform.rotation = angle.write();
        }
    }
}
