//! Saving timers, and resuming them.

mod record;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Deserializer, Serialize, de};
use thiserror::Error;

use self::record::{ActionRecord, ClockRecord, EntityRecord, Records, TimerRecord};
use super::action::NamedActions;
use crate::{TimedEvent, TimerOf, Timers};

/// Timers and clocks at one moment, with their remaining time and their order.
///
/// Write it as a [`SaveFile`] of its own, or keep it as a field of your game's save.
///
/// Closures cannot be saved, and neither can the events, messages, systems and bundles that
/// they hold: a timer with one makes [`capture`](Self::capture) fail. Timers that are to be saved
/// use [`TimerFired`](crate::TimerFired), [`TimedEvent::run_named`] or
/// [`despawn_after`](crate::TimerEntityCommandsExt::despawn_after). Tweens are not saved.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_timers::prelude::*;
/// # let new_game = || {
/// #     let mut app = App::new();
/// #     app.add_plugins((MinimalPlugins, TimersPlugin::default()));
/// #     app
/// # };
/// let mut before = new_game();
/// before.world_mut().spawn(TimedEvent::after(90.0));
/// let saved = SavedTimers::capture(before.world())?;
///
/// let mut after = new_game();
/// saved.restore(after.world_mut())?;
/// assert_eq!(after.world().resource::<Timers>().len(), 1);
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Serialize, Debug, Clone, PartialEq)]
#[serde(transparent)]
pub struct SavedTimers(Records);

impl<'de> Deserialize<'de> for SavedTimers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let records = Records::deserialize(deserializer)?;
        records.check().map_err(de::Error::custom)?;
        Ok(Self(records))
    }
}

impl SaveFile for SavedTimers {
    const KIND: &str = "timers";
    const VERSION: u32 = 1;
}

/// Why timers could not be captured or restored. The world is left as it was.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimerSaveError {
    /// The app has no [`TimersPlugin`](crate::TimersPlugin).
    #[error("the app has no `TimersPlugin`")]
    NoPlugin,
    /// Some timers hold closures.
    #[error(
        "closures cannot be saved, and {} timer(s) hold one, such as {example}: use `run_named`, or leave them out with `capture_where`",
        timers.len()
    )]
    #[non_exhaustive]
    Closures {
        /// The entities of all such timers.
        timers: Vec<Entity>,
        /// The name and id of the first.
        example: String,
    },
    /// A saved timer runs an action that this app does not have.
    #[error("a saved timer runs the action `{0}`, which was not added with `add_timer_action`")]
    UnknownAction(String),
    /// An entity that a saved timer was on, or belonged to, has no counterpart.
    #[error(
        "a saved timer needs the entity {0}: spawn one with the same unique `Name`, or map it in `restore_mapped`"
    )]
    MissingEntity(String),
    /// Two saved entities lead to the same one, so that a timer would be lost.
    #[error(
        "the saved entity {0} cannot be told from another: give each a unique `Name`, or map them in `restore_mapped`"
    )]
    AmbiguousEntity(String),
}

impl SavedTimers {
    /// Records every timer and every clock.
    pub fn capture(world: &World) -> Result<Self, TimerSaveError> {
        Self::capture_where(world, |_| true)
    }

    /// Records every clock, and the timers whose entities pass `filter`.
    pub fn capture_where(
        world: &World,
        mut filter: impl FnMut(EntityRef) -> bool,
    ) -> Result<Self, TimerSaveError> {
        let timers = world
            .get_resource::<Timers>()
            .ok_or(TimerSaveError::NoPlugin)?;
        let mut chosen: Vec<_> = timers
            .iter()
            .filter(|timer| !timer.is_done() && filter(world.entity(timer.entity())))
            .collect();
        chosen.sort_unstable_by_key(|status| status.timer.order);

        let saved_components = [
            world.component_id::<TimedEvent>(),
            world.component_id::<TimerOf>(),
            world.component_id::<Name>(),
        ];
        let mut records = Vec::with_capacity(chosen.len());
        let mut closures = Vec::new();
        for timer in chosen {
            let entity = world.entity(timer.entity());
            let alone = entity
                .archetype()
                .iter_components()
                .all(|component| saved_components.contains(&Some(component)));
            let owner = entity
                .get::<TimerOf>()
                .map(|owner| EntityRecord::new(world, owner.0));
            match TimerRecord::new(timer, EntityRecord::new(world, entity.id()), owner, alone) {
                Some(record) => records.push(record),
                None => closures.push(entity.id()),
            }
        }
        if let Some(&first) = closures.first() {
            return Err(TimerSaveError::Closures {
                example: EntityRecord::new(world, first).to_string(),
                timers: closures,
            });
        }
        Ok(Self(Records {
            clocks: timers.clocks().map(ClockRecord::new).collect(),
            timers: records,
        }))
    }

    /// Starts the saved timers where they left off, and sets the clocks' speeds and pauses. Timers
    /// that are already running on other entities carry on.
    ///
    /// A timer that had an entity to itself gets a new one. An owner, and an entity that also had
    /// other components or observers, must be there already, and is found by its [`Name`].
    pub fn restore(&self, world: &mut World) -> Result<(), TimerSaveError> {
        self.restore_mapped(world, &mut default())
    }

    /// Like [`restore`](Self::restore), but first looks for entities in `map`, which leads from
    /// the ids at the time of saving to the present ones, as when loading a scene. Entities that
    /// are found by name or spawned are added to it.
    pub fn restore_mapped(
        &self,
        world: &mut World,
        map: &mut EntityHashMap<Entity>,
    ) -> Result<(), TimerSaveError> {
        if !world.contains_resource::<Timers>() {
            return Err(TimerSaveError::NoPlugin);
        }
        self.check_actions(world)?;
        let found = self.find_entities(world, map)?;
        map.extend(found);

        let clocks: Vec<_> = self.0.clocks.iter().map(ClockRecord::clock).collect();
        for (record, &clock) in self.0.clocks.iter().zip(&clocks) {
            record.apply(world.resource_mut::<Timers>().clock_mut(clock));
        }
        for record in &self.0.timers {
            let entity = *map.entry(record.entity.id).or_insert_with(|| {
                let mut entity = world.spawn_empty();
                if let Some(name) = &record.entity.name {
                    entity.insert(Name::new(name.clone()));
                }
                entity.id()
            });
            // Through commands, since an observer of the app's may despawn the entity at any step.
            let mut commands = world.commands();
            if let Some(owner) = &record.owner {
                commands.entity(entity).try_insert(TimerOf(map[&owner.id]));
            }
            commands
                .entity(entity)
                .try_insert(record.event(clocks[usize::from(record.clock)]));
            world.flush();
            world
                .resource_mut::<Timers>()
                .restore(entity, record.progress());
        }
        Ok(())
    }

    fn check_actions(&self, world: &World) -> Result<(), TimerSaveError> {
        for action in self.0.timers.iter().flat_map(|timer| &timer.actions) {
            if let ActionRecord::Named(name) = action
                && NamedActions::find(world, name).is_none()
            {
                return Err(TimerSaveError::UnknownAction(name.clone()));
            }
        }
        Ok(())
    }

    /// The counterpart of each saved entity that is mapped, or that must already exist.
    fn find_entities(
        &self,
        world: &mut World,
        map: &EntityHashMap<Entity>,
    ) -> Result<EntityHashMap<Entity>, TimerSaveError> {
        let mut names = world.query::<(Entity, &Name)>();
        // A name that several entities share leads to `None`.
        let mut by_name = HashMap::<&str, Option<Entity>>::new();
        for (entity, name) in names.iter(world) {
            by_name
                .entry(name.as_str())
                .and_modify(|shared| *shared = None)
                .or_insert(Some(entity));
        }

        let mut needed = Vec::new();
        for timer in &self.0.timers {
            if !timer.alone || map.contains_key(&timer.entity.id) {
                needed.push(&timer.entity);
            }
            needed.extend(&timer.owner);
        }

        let mut found = EntityHashMap::new();
        let mut claimed_by = EntityHashMap::new();
        for saved in needed {
            let ambiguous = || TimerSaveError::AmbiguousEntity(saved.to_string());
            let named = saved.name.as_deref().and_then(|name| by_name.get(name));
            let entity = match (map.get(&saved.id), named) {
                (Some(&mapped), _) if world.get_entity(mapped).is_ok() => mapped,
                (None, Some(named)) => named.ok_or_else(ambiguous)?,
                _ => return Err(TimerSaveError::MissingEntity(saved.to_string())),
            };
            if *claimed_by.entry(entity).or_insert(saved.id) != saved.id {
                return Err(ambiguous());
            }
            found.insert(saved.id, entity);
        }
        Ok(found)
    }
}
