//! Timers and clocks in a saved game.

use bevy::{ecs::entity::EntityHashSet, platform::collections::HashSet, prelude::*};
use bevy_tickwork_core::{
    GameSaveError, LoadedEntities, PartComponents, Readiness, SaveFile, SavePart, SavedEntities,
};
use serde::{Deserialize, Serialize};

use super::{
    error::TimerSaveError,
    file::entities::Origin,
    state::{State, TimerRecord},
};
use crate::{
    ClockState, TimedEvent, TimerOf, Timers,
    ecs::{
        action::record::ActionError,
        snapshot,
        timers::clock_record::{ClockRecords, MAX_CLOCKS},
    },
};

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct TimersPart {
    state: State,
    /// One for each timer, once it has been prepared.
    #[serde(skip)]
    events: Vec<TimedEvent>,
}

impl SaveFile for TimersPart {
    /// Sorts before the tweens' part, which counts from the clocks that this one restores.
    const KIND: &str = "timer-state";
    const VERSION: u32 = 1;
}

impl SavePart for TimersPart {
    fn add_states(app: &mut App) {
        snapshot::plugin(app);
    }

    fn declare(components: &mut PartComponents) {
        components
            .state::<TimedEvent>()
            .state::<TimerOf>()
            .owner::<TimerOf>()
            .restored::<Origin>();
    }

    fn capture(world: &World, entities: &mut SavedEntities) -> Result<Self, GameSaveError> {
        let timers = world.resource::<Timers>();
        let clocks = ClockRecords::new(timers);
        if clocks.iter().len() > MAX_CLOCKS {
            let cause = TimerSaveError::TooManyClocks.to_string();
            return Err(GameSaveError::refuse("`Timers`", cause));
        }

        let mut referred = Vec::new();
        let mut records = Vec::new();
        for timer in timers.in_start_order(|timer| entities.contains(timer.entity())) {
            // A timer on a real clock is in its last firing, whose rest a load would skip.
            if timer.is_done() {
                return Err(GameSaveError::DuringTick);
            }
            records.push(
                TimerRecord::capture(timer, world, &mut referred).map_err(|error| {
                    GameSaveError::refuse_entity(world, timer.entity(), error.to_string())
                })?,
            );
        }
        for entity in referred {
            entities.include(entity)?;
        }

        let state = State {
            clocks,
            timers: records,
            owners: State::capture_owners(world, entities.iter(), |it| entities.contains(it)),
        };
        let events = Vec::new();
        Ok(Self { state, events })
    }

    fn prepare(&mut self, world: &World) -> Result<Readiness, GameSaveError> {
        self.state.check().map_err(GameSaveError::damaged)?;
        if !self.state.clocks.fit_in(world.resource()) {
            let cause = TimerSaveError::TooManyClocks.to_string();
            return Err(GameSaveError::Missing(cause));
        }
        let events = self.state.load_events(world);
        self.events = events.map_err(ActionError::into_load_error)?;
        Ok(Readiness::Ready)
    }

    fn restore(self, world: &mut World, mut entities: &LoadedEntities) {
        let Self { state, events } = self;
        let timed = state.timers.iter().map(|TimerRecord(entity, ..)| entity);
        keep_only_on::<TimedEvent>(timed, world, entities);
        let owned = state.owners.iter().flat_map(|(_, owned)| owned);
        keep_only_on::<TimerOf>(owned, world, entities);

        state.clocks.replace(&mut world.resource_mut());
        state.restore_timers(events, world, &mut entities);
        keep_clocks_in_use(&mut world.resource_mut());
    }
}

/// Takes `C` off every loaded entity but those that were `saved` with it.
fn keep_only_on<'a, C: Component>(
    saved: impl Iterator<Item = &'a Entity>,
    world: &mut World,
    entities: &LoadedEntities,
) {
    let kept: EntityHashSet = saved.filter_map(|&it| entities.get(it)).collect();
    for entity in entities.iter().filter(|entity| !kept.contains(entity)) {
        if world.get::<C>(entity).is_some() {
            world.entity_mut(entity).remove::<C>();
        }
    }
}

/// Timers that are not saved may be on clocks that the save does not know.
fn keep_clocks_in_use(timers: &mut Timers) {
    let used: HashSet<_> = timers.clocks().map(ClockState::clock).collect();
    if used.len() == timers.clocks.len() {
        return;
    }
    let others = timers.in_start_order(|timer| !used.contains(&timer.clock()));
    let clocks: Vec<_> = others.iter().map(|status| status.timer.clock).collect();
    for clock in clocks {
        timers.clocks.mark_used(clock);
    }
}
