//! The entity that the user has chosen in a panel.

use std::marker::PhantomData;

use bevy::{ecs::world::DeferredWorld, prelude::*};
use bevy_tickwork_core::{GameRestored, present_entity};

pub(super) fn plugin<C: Component>(app: &mut App) {
    app.insert_resource(Chosen::<C>(None, PhantomData))
        .add_observer(follow_respawn::<C>);
}

/// One of the entities with `C`. It stays chosen while it is gone, as a seek may bring it back.
#[derive(Resource, Deref, DerefMut)]
pub(super) struct Chosen<C: Component>(#[deref] Option<Entity>, PhantomData<C>);

fn follow_respawn<C: Component>(_: On<GameRestored>, mut world: DeferredWorld) {
    let chosen = **world.resource::<Chosen<C>>();
    let present = chosen.map(|entity| present_entity(&world, entity));
    **world.resource_mut::<Chosen<C>>() = present;
}
