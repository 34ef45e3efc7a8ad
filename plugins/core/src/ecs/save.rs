//! One save for a whole game.
//!
//! Start at [`SavedGame`]. [`selection`] decides which entities it holds, and [`entities`] finds
//! them again. A user's types are stored by [`reflected`], and each plugin's as a [`SavePart`].

mod entities;
mod error;
mod part;
mod plugin;
mod reflected;
mod relationships;
mod requests;
mod selection;

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use self::{
    entities::EntityRecord,
    part::{ParsedPart, PartRecord, RegisteredPart},
    reflected::{ParsedValues, SavedType, StoredComponents, StoredResource},
};
pub use self::{
    entities::LoadedEntities,
    error::GameSaveError,
    part::{Readiness, SavePart},
    plugin::{SaveAppExt, SavePlugin, SaveSystems},
    requests::{GameLoadFailed, GameLoaded, GameSaveFailed, GameSaved, SaveCommandsExt},
    selection::SavedEntities,
};
use super::{
    effects,
    membership::components::{GameRestored, WorldStamp},
    tick::GameTick,
    timeline::Timeline,
};
use crate::SaveFile;

/// A whole game between two ticks: what every plugin is doing, and the types that you registered.
///
/// Most games need only [`SaveCommandsExt`]. Use this type to keep a save in memory, or as a field
/// of a file of your own.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_core::prelude::*;
/// #[derive(Component, Reflect)]
/// struct Health(u32);
///
/// let mut app = App::new();
/// app.save_component::<Health>();
/// let world = app.world_mut();
/// let hero = world.spawn((SaveId::new("hero"), Health(10))).id();
///
/// let saved = SavedGame::capture(world)?;
/// world.entity_mut(hero).insert(Health(0));
/// saved.restore(world)?;
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 10);
/// # Ok::<(), BevyError>(())
/// ```
///
/// # Which entities are saved
///
/// | An entity with | Is | And a load |
/// |---|---|---|
/// | [`SaveId`](crate::SaveId) | Saved. | Updates the entity with that id, which your own code has spawned. |
/// | [`Respawnable`](crate::Respawnable) | Saved. | Spawns it from its saved components, for you to add the rest. |
/// | [`Unsaved`](crate::Unsaved) | Left out, with its descendants, timers and tweens. | Leaves it alone. |
/// | None, but a timer or another saved component | Saved if nothing of it would be lost, and refused by name otherwise. | Spawns it. |
///
/// A saved entity's [`Name`], [`Transform`], saved children and whether it is disabled are saved
/// with it. A load despawns the entities that would be saved now but are not in the save.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub struct SavedGame {
    tick: u64,
    world: WorldStamp,
    entities: Vec<EntityRecord>,
    /// By type path.
    components: BTreeMap<String, StoredComponents>,
    /// By type path.
    resources: BTreeMap<String, StoredResource>,
    /// By [`SaveFile::KIND`].
    parts: BTreeMap<String, PartRecord>,
}

/// What an app saves.
#[derive(Resource, Default, Clone)]
struct SaveRegistry {
    components: Vec<SavedType<StoredComponents>>,
    resources: Vec<SavedType<StoredResource>>,
    parts: Vec<RegisteredPart>,
}

impl SaveFile for SavedGame {
    const KIND: &str = "game";
    const VERSION: u32 = 1;
}

impl SavedGame {
    /// Records the game. It must be between two ticks, as it is in [`Update`].
    ///
    /// Whatever could not be restored is refused now, by name.
    pub fn capture(world: &mut World) -> Result<Self, GameSaveError> {
        let registry = registry_between_ticks(world)?;
        world.flush();
        for part in &registry.parts {
            (part.settle)(world);
        }
        let saved = Self::capture_settled(world, &registry);
        for part in &registry.parts {
            (part.resume)(world);
        }
        saved
    }

    fn capture_settled(world: &World, registry: &SaveRegistry) -> Result<Self, GameSaveError> {
        let mut entities = SavedEntities::select(world)?;
        let mut parts = BTreeMap::new();
        for part in &registry.parts {
            parts.insert(part.kind.to_owned(), (part.capture)(world, &mut entities)?);
        }
        let mut resources = BTreeMap::new();
        for resource in &registry.resources {
            let value = (resource.capture)(world, &mut entities)?;
            resources.insert(resource.type_path.to_owned(), value);
        }
        // A component may refer to an entity that is not saved yet, whose own components then are.
        let mut components = BTreeMap::new();
        loop {
            let count = entities.iter().len();
            for component in &registry.components {
                let values = (component.capture)(world, &mut entities)?;
                components.insert(component.type_path.to_owned(), values);
            }
            if entities.iter().len() == count {
                break;
            }
        }

        Ok(Self {
            tick: world.resource::<GameTick>().get(),
            world: *world.resource::<WorldStamp>(),
            entities: entities::capture(world, &entities)?,
            components,
            resources,
            parts,
        })
    }

    /// Replaces the game with the saved one, and triggers [`GameLoaded`]. It must be between two
    /// ticks. If it fails, nothing has changed.
    ///
    /// This does not wait for assets, as [`SaveCommandsExt::restore_game`] does. A story whose
    /// script is still loading goes on when that arrives.
    pub fn restore(&self, world: &mut World) -> Result<(), GameSaveError> {
        let mut load = Load::parse(self, world)?;
        load.prepare(world)?;
        load.apply(world);
        Ok(())
    }

    /// The [`GameTick`] after which it was captured.
    pub fn tick(&self) -> u64 {
        self.tick
    }
}

/// A save that has been read and checked to the end, so that applying it cannot fail.
struct Load {
    tick: u64,
    world: WorldStamp,
    entities: Vec<EntityRecord>,
    values: Vec<Box<dyn ParsedValues>>,
    parts: Vec<Box<dyn ParsedPart>>,
}

impl Load {
    fn parse(saved: &SavedGame, world: &World) -> Result<Self, GameSaveError> {
        let registry = registry_between_ticks(world)?;
        entities::check(&saved.entities)?;

        let mut values = parse_types(&registry.resources, &saved.resources, world)?;
        values.extend(parse_types(&registry.components, &saved.components, world)?);

        let mut parts = Vec::new();
        for (kind, record) in &saved.parts {
            let part = registry.parts.iter().find(|part| part.kind == kind);
            let part = part.ok_or_else(|| GameSaveError::UnknownPart(kind.clone()))?;
            parts.push((part.parse)(record)?);
        }

        Ok(Self {
            tick: saved.tick,
            world: saved.world,
            entities: saved.entities.clone(),
            values,
            parts,
        })
    }

    fn prepare(&mut self, world: &World) -> Result<Readiness, GameSaveError> {
        let mut readiness = Readiness::Ready;
        for part in &mut self.parts {
            readiness = readiness.max(part.prepare(world)?);
        }
        Ok(readiness)
    }

    /// Observers run while this does, and may start timers or change saved values. They do so
    /// before the last step, so the save has the last word.
    fn apply(mut self, world: &mut World) {
        world.flush();
        world.resource_mut::<GameTick>().set(self.tick);
        effects::go_back(world);
        if let Some(mut timeline) = world.get_resource_mut::<Timeline>() {
            timeline.clear();
        }
        let entities = entities::find_or_spawn(world, &self.entities, self.world);
        let registered = world.resource::<SaveRegistry>().parts.clone();
        for part in &registered {
            (part.clear)(world, &entities);
        }
        for values in &mut self.values {
            values.map_entities(&entities);
        }
        let restore_values = |world: &mut World, entities: &LoadedEntities| {
            entities::restore(world, &self.entities, entities);
            for values in &self.values {
                values.restore(world, entities);
            }
            world.flush();
        };

        restore_values(world, &entities);
        let (early, late): (Vec<_>, Vec<_>) = self
            .parts
            .into_iter()
            .partition(|part| part.triggers_events());
        for part in early {
            part.restore(world, &entities);
            world.flush();
        }

        entities.despawn_others(world);
        restore_values(world, &entities);
        for part in late {
            part.restore(world, &entities);
            world.flush();
        }
        let spawned = entities.into_spawned();
        GameRestored::announce(world, spawned.clone());
        world.trigger(GameLoaded { spawned });
        world.flush();
        for part in &registered {
            (part.resume)(world);
        }
    }
}

fn parse_types<Stored>(
    types: &[SavedType<Stored>],
    stored: &BTreeMap<String, Stored>,
    world: &World,
) -> Result<Vec<Box<dyn ParsedValues>>, GameSaveError> {
    let mut values = Vec::new();
    for (type_path, stored) in stored {
        let known = types.iter().find(|known| known.type_path == type_path);
        let known = known.ok_or_else(|| GameSaveError::UnknownType(type_path.clone()))?;
        values.push((known.parse)(stored, world)?);
    }
    Ok(values)
}

fn registry_between_ticks(world: &World) -> Result<SaveRegistry, GameSaveError> {
    let registry = world.get_resource::<SaveRegistry>();
    let registry = registry.ok_or(GameSaveError::NoPlugin)?;
    if world.resource::<GameTick>().is_under_way() {
        return Err(GameSaveError::DuringTick);
    }
    Ok(registry.clone())
}
