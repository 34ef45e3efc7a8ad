//! Where a tweened value lives, with the type of its holder erased.

use std::{any::type_name, sync::Arc};

use bevy::{ecs::component::Mutable, prelude::*};

/// What a tween can reach while it plays.
pub(crate) enum Stage<'w> {
    /// Only its own transform: the common case, which needs no look-up.
    Transform(Mut<'w, Transform>),
    /// Everything, and its target.
    World(&'w mut World, Entity),
}

/// Finds the value and lends it out, or names the type that is missing.
type Lend<V> =
    dyn Fn(&mut World, Entity, &mut dyn FnMut(&mut V)) -> Result<(), &'static str> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Place<V> {
    Transform(fn(&mut Transform) -> &mut V),
    World(Arc<Lend<V>>),
}

impl<V> Place<V> {
    pub(crate) fn component<C: Component<Mutability = Mutable>>(
        lend: impl Fn(&mut C, &mut dyn FnMut(&mut V)) + Send + Sync + 'static,
    ) -> Self {
        Self::World(Arc::new(move |world, target, edit| {
            lend(
                &mut *world.get_mut::<C>(target).ok_or_else(type_name::<C>)?,
                edit,
            );
            Ok(())
        }))
    }

    pub(crate) fn resource<R: Resource<Mutability = Mutable>>(
        field: impl Fn(&mut R) -> &mut V + Send + Sync + 'static,
    ) -> Self {
        Self::World(Arc::new(move |world, _, edit| {
            edit(field(
                &mut *world.get_resource_mut::<R>().ok_or_else(type_name::<R>)?,
            ));
            Ok(())
        }))
    }

    pub(crate) fn asset<A: Asset>(
        handle: Handle<A>,
        field: impl Fn(&mut A) -> &mut V + Send + Sync + 'static,
    ) -> Self {
        Self::World(Arc::new(move |world, _, edit| {
            let mut assets = world
                .get_resource_mut::<Assets<A>>()
                .ok_or_else(type_name::<A>)?;
            edit(field(
                &mut *assets.get_mut(&handle).ok_or_else(type_name::<A>)?,
            ));
            Ok(())
        }))
    }

    pub(crate) fn needs_world(&self) -> bool {
        matches!(self, Self::World(_))
    }

    #[inline]
    pub(crate) fn edit(
        &self,
        stage: &mut Stage,
        mut edit: impl FnMut(&mut V),
    ) -> Result<(), &'static str> {
        match (self, stage) {
            (Self::Transform(field), Stage::Transform(transform)) => edit(field(transform)),
            (Self::Transform(field), Stage::World(world, target)) => {
                let transform = world.get_mut::<Transform>(*target);
                edit(field(&mut *transform.ok_or_else(type_name::<Transform>)?));
            }
            (Self::World(lend), Stage::World(world, target)) => lend(world, *target, &mut edit)?,
            (Self::World(_), Stage::Transform(_)) => {
                unreachable!("a tween that needs the world should be given it")
            }
        }
        Ok(())
    }
}
