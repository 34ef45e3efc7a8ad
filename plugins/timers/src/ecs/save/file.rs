//! Timers in a save of their own.

pub(crate) mod entities;
mod v1;

use std::iter;

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        observer::ObservedBy,
    },
    prelude::*,
};
use bevy_tickwork_core::{SaveFile, SaveId, Unsaved};
use serde::{Deserialize, Deserializer, Serialize};

use self::entities::{Entities, describe, refuse};
use super::{
    error::TimerSaveError,
    state::{State, TimerRecord},
};
use crate::{
    TimerOf, TimerStatus, Timers,
    ecs::{
        action::record::ActionError,
        timers::clock_record::{ClockRecords, MAX_CLOCKS},
    },
};

/// How far up a timer's owners and their parents are followed, should they form a ring.
const MAX_DEPTH: usize = 1024;

/// Timers and clocks at one moment, with their remaining time and their order.
///
/// A [`SavedGame`](bevy_tickwork_core::SavedGame) holds all of this, with tweens and the entities
/// themselves. Use this type to save timers alone, or only some: write it as a [`SaveFile`] of its
/// own, or keep it as a field of another.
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
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(try_from = "AnyVersion")]
pub struct SavedTimers {
    entities: Entities,
    state: State,
}

impl SaveFile for SavedTimers {
    const KIND: &str = "timers";
    const VERSION: u32 = 2;
    const COMPATIBLE_SINCE: u32 = 1;
}

/// As a field of another file it has no version of its own, so its fields must tell.
#[derive(Deserialize, Default)]
#[serde(rename = "SavedTimers", default, deny_unknown_fields)]
struct AnyVersion {
    #[serde(deserialize_with = "present")]
    entities: Option<Entities>,
    #[serde(deserialize_with = "present")]
    state: Option<State>,
    #[serde(deserialize_with = "present")]
    clocks: Option<ClockRecords>,
    #[serde(deserialize_with = "present")]
    timers: Option<Vec<v1::Timer>>,
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl TryFrom<AnyVersion> for SavedTimers {
    type Error = String;

    fn try_from(file: AnyVersion) -> Result<Self, String> {
        let (entities, state) = match (file.entities, file.state, file.clocks, file.timers) {
            (Some(entities), Some(state), None, None) => (entities, state),
            (None, None, Some(clocks), Some(timers)) => v1::upgrade(clocks, timers)?,
            _ => return Err("expected the fields `entities` and `state`".to_owned()),
        };
        state.check()?;
        entities.check(needed_by(&state))?;
        Ok(Self { entities, state })
    }
}

impl SavedTimers {
    /// Records every clock, and every timer that is not [`Unsaved`].
    ///
    /// It refuses by name a timer that it could not restore: one that holds a closure or a type
    /// that is not [registered](crate::TimersAppExt), or has an observer of its own and no
    /// [`SaveId`].
    pub fn capture(world: &World) -> Result<Self, TimerSaveError> {
        Self::capture_where(world, |_| true)
    }

    /// Like [`capture`](Self::capture), for the timers whose entities pass `filter`.
    pub fn capture_where(
        world: &World,
        mut filter: impl FnMut(EntityRef) -> bool,
    ) -> Result<Self, TimerSaveError> {
        let timers = world.get_resource::<Timers>();
        let timers = timers.ok_or(TimerSaveError::NoPlugin)?;
        let clocks = ClockRecords::new(timers);
        if clocks.iter().len() > MAX_CLOCKS {
            return Err(TimerSaveError::TooManyClocks);
        }
        let chosen = timers.in_start_order(|timer| {
            let entity = world.entity(timer.entity());
            !timer.is_done() && !is_unsaved(world, entity) && filter(entity)
        });

        let (mut records, mut closures, mut referred) = (Vec::new(), Vec::new(), Vec::new());
        for &timer in &chosen {
            match TimerRecord::capture(timer, world, &mut referred) {
                Ok(record) => records.push(record),
                Err(ActionError::Closure) => closures.push(timer.entity()),
                Err(error) => return Err(refuse(world, timer.entity(), error.to_string())),
            }
        }
        if let Some(&first) = closures.first() {
            return Err(TimerSaveError::Closures {
                example: describe(world, first),
                timers: closures,
            });
        }
        let timed = || chosen.iter().map(TimerStatus::entity);
        if let Some(entity) = timed().find(|&entity| would_lose_observer(world.entity(entity))) {
            let cause = "its observer would be lost. Use a global observer, or give the entity a \
                         `SaveId` and spawn it before a restore";
            return Err(refuse(world, entity, cause.to_owned()));
        }

        let saved: EntityHashSet = timed().collect();
        let mut seen = EntityHashSet::new();
        let owners = timed()
            .filter_map(|timer| Some(world.get::<TimerOf>(timer)?.0))
            .filter(|&owner| seen.insert(owner));
        let state = State {
            clocks,
            timers: records,
            owners: State::capture_owners(world, owners, |timer| saved.contains(&timer)),
        };
        let entities = Entities::capture(world, needed_by(&state).chain(referred))?;
        Ok(Self { entities, state })
    }

    /// Starts the saved timers where they left off, in place of any that they have become since,
    /// and sets the clocks. Other timers carry on.
    ///
    /// An entity is found by its [`SaveId`], or as itself in the world that it was captured in. One
    /// that is not found is spawned, with only its name and id. Files of version 1 find theirs by
    /// [`Name`].
    pub fn restore(&self, world: &mut World) -> Result<(), TimerSaveError> {
        self.restore_mapped(world, &mut default())
    }

    /// Like [`restore`](Self::restore), but first looks for entities in `map`, which leads from
    /// the ids at the time of saving to the present ones, as when loading a scene. Entities that
    /// are found otherwise or spawned are added to it.
    pub fn restore_mapped(
        &self,
        world: &mut World,
        map: &mut EntityHashMap<Entity>,
    ) -> Result<(), TimerSaveError> {
        let timers = world.get_resource::<Timers>();
        if !self
            .state
            .clocks
            .fit_in(timers.ok_or(TimerSaveError::NoPlugin)?)
        {
            return Err(TimerSaveError::TooManyClocks);
        }
        let events = self.state.load_events(world).map_err(|error| match error {
            ActionError::UnknownName(name) => TimerSaveError::UnknownAction(name),
            other => TimerSaveError::UnreadableValue(other.to_string()),
        })?;
        let mut mapper = self.entities.find_or_spawn(world, map)?;

        self.state.clocks.apply(&mut world.resource_mut());
        self.state.restore_timers(events, world, &mut mapper);
        Ok(())
    }
}

/// The entities that have or own a timer. Some come twice.
fn needed_by(state: &State) -> impl Iterator<Item = Entity> {
    let timers = state.timers.iter().map(|TimerRecord(entity, ..)| *entity);
    let owners = state.owners.iter();
    timers.chain(owners.flat_map(|(owner, owned)| owned.iter().chain([owner]).copied()))
}

fn is_unsaved(world: &World, timer: EntityRef) -> bool {
    let holders = iter::successors(Some(timer), |entity| {
        let owner = entity.get::<TimerOf>().map(|owner| owner.0);
        let holder = owner.or_else(|| entity.get().map(ChildOf::parent))?;
        world.get_entity(holder).ok()
    });
    holders
        .take(MAX_DEPTH)
        .any(|entity| entity.contains::<Unsaved>())
}

fn would_lose_observer(timer: EntityRef) -> bool {
    let observers = timer.get::<ObservedBy>();
    observers.is_some_and(|it| !it.get().is_empty()) && !timer.contains::<SaveId>()
}
