//! The plugin, and the ways to join its save.

use std::any::TypeId;

use bevy::{
    ecs::{entity_disabling::Disabled, relationship::Relationship},
    prelude::*,
};

use super::{
    SaveRegistry,
    part::{RegisteredPart, SavePart},
    reflected::SavedType,
    relationships,
    requests::{self, Requests},
    selection::SpawnedByLoads,
};
use crate::ecs::{
    effects::EffectLog,
    membership::{
        components::{Respawnable, SaveId, Unsaved, WorldStamp},
        map_entities::Saveable,
        roles::{ComponentRoles, Link, PartComponents},
    },
    snapshot,
    tick::{TickPlugin, plugin::AfterTick},
    timeline::{self, recorder},
    wake::{WakePlugin, WakeSystems},
};

/// Saves, loads and rewinds the whole game: see [`SavedGame`](crate::SavedGame),
/// [`Snapshot`](crate::Snapshot) and [`Timeline`](crate::Timeline).
///
/// Every plugin that simulates adds it, and so does [`SaveAppExt`]. Adding it again is harmless.
#[derive(Debug, Default)]
pub struct SavePlugin;

impl Plugin for SavePlugin {
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<SaveRegistry>() {
            return;
        }
        app.add_plugins((WakePlugin, TickPlugin::default()))
            .register_type::<(SaveId, Respawnable, Unsaved)>()
            .init_resource::<SaveRegistry>()
            .init_resource::<ComponentRoles>()
            .init_resource::<SpawnedByLoads>()
            .init_resource::<WorldStamp>()
            .init_resource::<Requests>()
            .init_resource::<EffectLog>()
            .insert_resource(AfterTick(Some(end_tick)))
            .configure_sets(Last, SaveSystems::Requests.before(WakeSystems::Request))
            .add_systems(
                Last,
                end_frame.in_set(SaveSystems::Requests).ambiguous_with_all(),
            );
        snapshot::plugin::init(app);
        timeline::init(app);
        PartComponents(app.world_mut())
            .state::<SaveId>()
            .state::<Respawnable>()
            .restored::<Name>()
            .restored::<Transform>()
            .restored::<Disabled>()
            .restored::<ChildOf>()
            .restored::<Children>();
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn end_tick(world: &mut World) {
    recorder::end_tick(world);
    requests::run(world);
}

fn end_frame(world: &mut World) {
    requests::run(world);
    recorder::follow_requests(world);
    snapshot::tracking::end_frame(world);
}

/// The work of [`SavePlugin`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SaveSystems {
    /// Saves, loads and seeks as the frame has asked. Runs in [`Last`].
    Requests,
}

/// Adds your own types to the saves and the [snapshots](crate::Snapshot) of a game.
///
/// A save knows a type by its path. If you move or rename one, keep that path with
/// `#[type_path = "…"]` and `#[type_name = "…"]`. Give a new field `#[reflect(default)]`, so that
/// older saves still load. Every [`Entity`] in a value leads to the right one after a load.
pub trait SaveAppExt {
    /// Saves `C`, and every entity that has it.
    ///
    /// # Panics
    ///
    /// If it is either side of a relationship of your own: see
    /// [`save_relationship`](Self::save_relationship).
    fn save_component<C: Saveable>(&mut self) -> &mut Self;

    /// Saves `C` only on entities that are saved anyway. This suits a type that menus and scenery
    /// have too, such as `Visibility`.
    fn save_passive_component<C: Saveable>(&mut self) -> &mut Self;

    /// Like [`save_passive_component`](Self::save_passive_component), for what only says how the
    /// game is shown, such as a selection. No checksum covers it, and a rewind leaves its value.
    fn save_view_component<C: Saveable>(&mut self) -> &mut Self;

    /// Saves the relationship `R`, with the entities at both of its ends and their order in its
    /// [`RelationshipTarget`]. [`ChildOf`] is always saved.
    fn save_relationship<R: Saveable + Relationship>(&mut self) -> &mut Self;

    /// Saves the resource `R`, or that there is none.
    fn save_resource<R: Saveable + Resource>(&mut self) -> &mut Self;

    /// Saves the state of a plugin.
    fn add_save_part<P: SavePart>(&mut self) -> &mut Self;
}

impl SaveAppExt for App {
    fn save_component<C: Saveable>(&mut self) -> &mut Self {
        self.save_passive_component::<C>();
        if !is_built_in::<C>() {
            PartComponents(self.world_mut()).state::<C>();
        }
        self
    }

    fn save_passive_component<C: Saveable>(&mut self) -> &mut Self {
        add_component::<C>(self, snapshot::plugin::add_component::<C>)
    }

    fn save_view_component<C: Saveable>(&mut self) -> &mut Self {
        add_component::<C>(self, snapshot::plugin::add_view_component::<C>)
    }

    fn save_relationship<R: Saveable + Relationship>(&mut self) -> &mut Self {
        self.add_plugins(SavePlugin).register_type::<R>();
        if !is_built_in::<R>() {
            let world = self.world_mut();
            PartComponents(world)
                .state::<R>()
                .restored::<R::RelationshipTarget>();
            if R::RelationshipTarget::LINKED_SPAWN {
                let mut roles = world.resource_mut::<ComponentRoles>();
                roles.links.push(Link::of::<R>());
            }
            let mut registry = world.resource_mut::<SaveRegistry>();
            add_once(&mut registry.components, relationships::saved_type::<R>());
            snapshot::plugin::add_relationship::<R>(self);
        }
        self
    }

    fn save_resource<R: Saveable + Resource>(&mut self) -> &mut Self {
        self.add_plugins(SavePlugin).register_type::<R>();
        PartComponents(self.world_mut()).restored::<R>();
        let mut registry = self.world_mut().resource_mut::<SaveRegistry>();
        add_once(&mut registry.resources, SavedType::resource::<R>());
        snapshot::plugin::add_resource::<R>(self);
        self
    }

    fn add_save_part<P: SavePart>(&mut self) -> &mut Self {
        let world = self.add_plugins(SavePlugin).world_mut();
        let parts = &mut world.resource_mut::<SaveRegistry>().into_inner().parts;
        // By name, so that the order in which an app adds its plugins makes no difference.
        if let Err(index) = parts.binary_search_by_key(&P::KIND, |part| part.kind) {
            parts.insert(index, RegisteredPart::of::<P>());
            P::declare(&mut PartComponents(world));
            P::add_states(self);
        }
        self
    }
}

fn add_component<C: Saveable>(app: &mut App, add_to_snapshots: fn(&mut App)) -> &mut App {
    app.add_plugins(SavePlugin)
        .register_type::<C>()
        .register_type_data::<C, ReflectComponent>();
    if !is_built_in::<C>() {
        assert!(
            C::relationship_accessor().is_none(),
            "`{}` is one side of a relationship, which `save_relationship` should save",
            C::short_type_path()
        );
        PartComponents(app.world_mut()).restored::<C>();
        let mut registry = app.world_mut().resource_mut::<SaveRegistry>();
        add_once(&mut registry.components, SavedType::component::<C>());
        add_to_snapshots(app);
    }
    app
}

/// Whether every saved entity's record has it already.
fn is_built_in<C: 'static>() -> bool {
    let built_in = [
        TypeId::of::<Name>(),
        TypeId::of::<Transform>(),
        TypeId::of::<Disabled>(),
        TypeId::of::<ChildOf>(),
        TypeId::of::<Children>(),
    ];
    built_in.contains(&TypeId::of::<C>())
}

fn add_once<Stored>(types: &mut Vec<SavedType<Stored>>, new: SavedType<Stored>) {
    if types.iter().all(|known| known.type_path != new.type_path) {
        types.push(new);
    }
}
