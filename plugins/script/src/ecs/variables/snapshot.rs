//! Variables, and whose a runner uses, in a snapshot of the whole game.

use std::{hash::Hasher, sync::Arc};

use bevy::prelude::*;
use bevy_tickwork_core::{
    Checksummer, EntityState, GlobalState, Restoration, SnapshotAppExt, Watch,
};

use super::{GlobalVariables, SharedVariables, UsesGlobalVariables};
use crate::{
    ecs::components::set_component,
    vm::{ScriptVariables, VariablesImage},
};

pub(crate) fn snapshot_plugin(app: &mut App) {
    app.add_entity_state::<OwnVariables>()
        .add_entity_state::<Sharing>()
        .add_global_state::<GameVariables>();
}

struct OwnVariables(Arc<VariablesImage>);

impl EntityState for OwnVariables {
    fn name() -> &'static str {
        "script-variables"
    }

    fn watch(watch: &mut Watch) {
        watch.members::<ScriptVariables>();
    }

    fn is_current(&self, world: &World, entity: Entity) -> bool {
        let variables = world.get::<ScriptVariables>(entity);
        variables.is_some_and(|variables| variables.is_as(&self.0))
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        let mut variables = world.get_mut::<ScriptVariables>(entity)?;
        Some(Self(variables.bypass_change_detection().take_image()))
    }

    fn restore(&self, world: &mut World, entity: Entity, _: &Restoration) {
        if let Some(mut variables) = world.get_mut::<ScriptVariables>(entity) {
            variables.restore_image(&self.0);
        } else {
            let mut variables = ScriptVariables::default();
            variables.restore_image(&self.0);
            world.entity_mut(entity).insert(variables);
        }
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<ScriptVariables>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        sum.write_u64(self.0.checksum().0);
    }

    fn heap_size(&self) -> usize {
        self.0.heap_size()
    }
}

/// `None` if the app has removed the [`GlobalVariables`].
struct GameVariables(Option<Arc<VariablesImage>>);

impl GlobalState for GameVariables {
    fn name() -> &'static str {
        "script-global-variables"
    }

    fn is_current(&self, world: &World) -> bool {
        match (world.get_resource::<GlobalVariables>(), &self.0) {
            (Some(variables), Some(image)) => variables.is_as(image),
            (variables, image) => variables.is_none() && image.is_none(),
        }
    }

    fn capture(world: &mut World, _: Option<&Self>) -> Self {
        let variables = world.get_resource_mut::<GlobalVariables>();
        Self(variables.map(|mut it| it.bypass_change_detection().take_image()))
    }

    fn restore(&self, world: &mut World, _: &Restoration) {
        if let Some(image) = &self.0 {
            let mut variables = world.get_resource_or_init::<GlobalVariables>();
            variables.restore_image(image);
        } else {
            world.remove_resource::<GlobalVariables>();
        }
    }

    fn checksum(&self, sum: &mut Checksummer) {
        if let Some(image) = &self.0 {
            sum.write_u64(image.checksum().0);
        }
    }

    fn heap_size(&self) -> usize {
        self.0.as_ref().map_or(0, |image| image.heap_size())
    }
}

struct Sharing {
    holder: Option<Entity>,
    uses_global: bool,
}

impl EntityState for Sharing {
    fn name() -> &'static str {
        "script-sharing"
    }

    fn watch(watch: &mut Watch) {
        watch
            .changes::<SharedVariables>()
            .insertions::<UsesGlobalVariables>();
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        let entity = world.entity(entity);
        let holder = entity.get::<SharedVariables>().map(|shared| shared.0);
        let uses_global = entity.contains::<UsesGlobalVariables>();
        (holder.is_some() || uses_global).then_some(Self {
            holder,
            uses_global,
        })
    }

    fn restore(&self, world: &mut World, entity: Entity, restoration: &Restoration) {
        let holder = self.holder.map(|holder| restoration.get(holder));
        let global = self.uses_global.then_some(UsesGlobalVariables);
        set_component(world, entity, holder.map(SharedVariables));
        set_component(world, entity, global);
    }

    fn remove(world: &mut World, entity: Entity) {
        let mut entity = world.entity_mut(entity);
        entity.remove::<(SharedVariables, UsesGlobalVariables)>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        sum.write_u8(self.holder.is_some().into());
        sum.write_u8(self.uses_global.into());
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(self.holder);
    }
}
