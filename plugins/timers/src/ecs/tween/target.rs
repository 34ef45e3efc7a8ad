//! What a tween can reach while it plays.

use std::{
    any::{Any, type_name},
    mem,
};

use bevy::prelude::*;

use super::{
    OwnedTweens, Tween,
    angle::Winding,
    memory::{Ledgers, SharedTweenMemory, TweenMemory},
    place::{Edit, Field, FieldId, Missing, Place, TransformField},
    timeline::Timeline,
};

pub(super) struct Target<'w> {
    access: Access<'w>,
    memory: &'w mut TweenMemory,
    /// Set when a track that goes to a value reaches either of its ends.
    pub(super) has_ended_track: bool,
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
    pub(super) fn transform(transform: Mut<'w, Transform>, memory: &'w mut TweenMemory) -> Self {
        Self::new(Access::Transform(transform), memory)
    }

    /// Calls `play` with the whole world in reach of `tween`.
    pub(super) fn in_world<T>(
        world: &mut World,
        tween: Entity,
        target: Entity,
        play: impl FnOnce(&mut Target) -> T,
    ) -> T {
        let stored = world.get_mut::<TweenMemory>(target);
        let mut memory = stored.map_or_else(default, |mut stored| mem::take(&mut *stored));
        let access = Access::World {
            world: &mut *world,
            tween,
            target,
        };
        let result = play(&mut Target::new(access, &mut memory));
        if let Some(mut stored) = world.get_mut::<TweenMemory>(target) {
            *stored = memory;
        }
        result
    }

    fn new(access: Access<'w>, memory: &'w mut TweenMemory) -> Self {
        Self {
            access,
            memory,
            has_ended_track: false,
        }
    }

    /// Lends the whole field that `place` is in, with the ledgers of its holder.
    pub(super) fn edit(
        &mut self,
        place: &Place,
        mut edit: impl FnMut(&mut dyn Any, FieldId, &mut Ledgers),
    ) -> Result<(), Missing> {
        let TweenMemory { ledgers, winding } = &mut *self.memory;
        let (Some(holder), Access::World { world, tween, .. }) =
            (place.shared_holder(), &mut self.access)
        else {
            return self.access.lend(&place.field, winding, &mut |value, id| {
                edit(value, id, ledgers);
            });
        };

        let mut shared = world.resource_mut::<SharedTweenMemory>();
        let entry = shared.entry(holder);
        entry.tweens.insert(*tween);
        let mut ledgers = mem::take(&mut entry.ledgers);
        let result = self.access.lend(&place.field, winding, &mut |value, id| {
            edit(value, id, &mut ledgers);
        });
        if let Access::World { world, .. } = &mut self.access {
            let mut shared = world.resource_mut::<SharedTweenMemory>();
            shared.entry(holder).ledgers = ledgers;
        }
        result
    }

    /// Settles how many whole turns the angle has, before it goes to `end`.
    pub(super) fn aim_angle_at(&mut self, end: f32) -> Result<(), Missing> {
        let mut winding = Winding::of(self.access.transform()?.rotation, self.memory.winding);
        winding.aim_at(end);
        self.memory.winding = Some(winding);
        Ok(())
    }

    /// The timelines of the other tweens that can reach `place`.
    pub(super) fn rivals(&self, place: &Place) -> Vec<&Timeline> {
        let &Access::World {
            ref world,
            tween,
            target,
        } = &self.access
        else {
            return Vec::new();
        };
        let entities: Vec<Entity> = if let Some(holder) = place.shared_holder() {
            let entry = world.resource::<SharedTweenMemory>().get(holder);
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
            .filter_map(|entity| Some(&world.get::<Tween>(entity)?.timeline))
            .collect()
    }
}

impl Access<'_> {
    fn lend(
        &mut self,
        field: &Field,
        winding: &mut Option<Winding>,
        edit: Edit,
    ) -> Result<(), Missing> {
        match (field, self) {
            (Field::Transform(field), access) => {
                lend_transform(access.transform()?, *field, winding, edit);
                Ok(())
            }
            #[cfg(feature = "view")]
            (Field::View(field), Access::World { world, target, .. }) => {
                field.lend(world, *target, edit)
            }
            (Field::Custom(field), Access::World { world, target, .. }) => {
                (field.lend)(world, *target, edit)
            }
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
                .ok_or_else(type_name::<Transform>),
        }
    }
}

fn lend_transform(
    transform: &mut Transform,
    field: TransformField,
    winding: &mut Option<Winding>,
    edit: Edit,
) {
    match field {
        TransformField::Translation => edit(&mut transform.translation, field.id()),
        TransformField::Rotation => edit(&mut transform.rotation, field.id()),
        TransformField::Scale => edit(&mut transform.scale, field.id()),
        TransformField::Angle => {
            let current = Winding::of(transform.rotation, *winding);
            let winding = winding.insert(current);
            edit(&mut winding.angle, field.id());
            transform.rotation = winding.write();
        }
    }
}
