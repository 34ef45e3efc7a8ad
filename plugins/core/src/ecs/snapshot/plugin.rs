//! The ways to join the snapshots of a game.

use bevy::{
    ecs::{entity_disabling::Disabled, relationship::Relationship},
    prelude::*,
};

use super::{
    basics::Copied,
    reflected::{Reflected, ReflectedResource, ReflectedView},
    registry::{Registry, Stage},
    relationships::{self, Link, Order},
    state::{EntityState, GlobalState},
    tracking::{self, Tracking},
};
use crate::ecs::membership::{
    components::{Respawnable, SaveId, Unsaved},
    map_entities::Saveable,
};

/// Adds the state of a plugin to every [`Snapshot`](crate::Snapshot).
///
/// The types that you register with [`SaveAppExt`](crate::SaveAppExt) are in snapshots already.
pub trait SnapshotAppExt {
    /// Adds a state that entities may have.
    fn add_entity_state<S: EntityState>(&mut self) -> &mut Self;

    /// Adds a state that belongs to no entity.
    fn add_global_state<S: GlobalState>(&mut self) -> &mut Self;

    /// Adds a relationship that holds nothing but its target, and the order of its sources.
    fn add_relationship_state<R: Relationship + TypePath>(&mut self) -> &mut Self;
}

impl SnapshotAppExt for App {
    fn add_entity_state<S: EntityState>(&mut self) -> &mut Self {
        registry(self).add_entity_kind::<S>(Stage::Plugins);
        self
    }

    fn add_global_state<S: GlobalState>(&mut self) -> &mut Self {
        registry(self).add_global_kind::<S>(Stage::Plugins);
        self
    }

    fn add_relationship_state<R: Relationship + TypePath>(&mut self) -> &mut Self {
        add_links::<R, Link<R>>(registry(self));
        self
    }
}

pub(crate) fn init(app: &mut App) {
    if app.world().contains_resource::<Registry>() {
        return;
    }
    let mut registry = Registry::default();
    registry.add_entity_kind::<Copied<SaveId>>(Stage::Basics);
    registry.add_entity_kind::<Copied<Respawnable>>(Stage::Basics);
    registry.add_entity_kind::<Copied<Name>>(Stage::Basics);
    registry.add_entity_kind::<Copied<Transform>>(Stage::Basics);
    registry.add_entity_kind::<Copied<Disabled>>(Stage::Basics);
    registry.add_entity_kind::<Copied<Unsaved>>(Stage::Links);
    add_links::<ChildOf, Link<ChildOf>>(&mut registry);
    app.insert_resource(registry).init_resource::<Tracking>();
}

pub(crate) fn add_component<C: Saveable>(app: &mut App) {
    registry(app).add_entity_kind::<Reflected<C>>(Stage::User);
}

pub(crate) fn add_view_component<C: Saveable>(app: &mut App) {
    registry(app).add_entity_kind::<ReflectedView<C>>(Stage::User);
}

pub(crate) fn add_relationship<R: Saveable + Relationship>(app: &mut App) {
    add_links::<R, Reflected<R>>(registry(app));
}

pub(crate) fn add_resource<R: Saveable + Resource>(app: &mut App) {
    registry(app).add_global_kind::<ReflectedResource<R>>(Stage::User);
}

#[cfg(feature = "ggrs")]
pub(crate) fn add_rollback_despawns(app: &mut App) {
    registry(app).add_entity_kind::<Copied<bevy_ggrs::RollbackDespawned>>(Stage::Links);
}

fn add_links<R: Relationship + TypePath, Source: EntityState>(registry: &mut Registry) {
    if registry.add_entity_kind::<Source>(Stage::Links) {
        if relationships::has_order::<R>() {
            registry.add_entity_kind::<Order<R>>(Stage::Orders);
        }
        registry.sources.push(relationships::add_sources::<R>);
    }
}

/// The snapshots so far would lack what is added, so they are no longer restored.
fn registry(app: &mut App) -> &mut Registry {
    init(app);
    tracking::stop(app.world_mut());
    app.world_mut().resource_mut::<Registry>().into_inner()
}
