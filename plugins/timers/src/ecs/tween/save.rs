//! The tweens' part of a saved game.
//!
//! A tween is saved just as it stands, even if a frame has carried it past the latest tick: the
//! values that are saved beside it have come as far. The next tick then goes on from there as it
//! does after any frame. Only shakes are taken off first.
//!
//! [`targets`] puts back what the tweens have moved, and [`unsaved`](super::unsaved) fits in those
//! that play on.

mod targets;

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet, MapEntities},
    platform::collections::HashSet,
    prelude::*,
};
use bevy_tickwork_core::{
    GameSaveError, LoadedEntities, PartComponents, Readiness, SaveFile, SavePart, SavedEntities,
};
use serde::{Deserialize, Serialize};

use super::{
    Tween, TweenOf,
    blend_state::BlendState,
    is_enabled,
    playback::PassState,
    record::{
        RecordError, TweenRecord,
        blend::{BlendRecord, LoadedBlend},
    },
    shake::{self, Shakes},
    snapshot,
};
use crate::{
    Timers,
    ecs::{
        action::{despawn_if_alive, record::ActionRecord},
        timers::clock_record::MAX_CLOCKS,
    },
    model::{clock::ClockSet, is_default, span::Unit, tween::player::Start},
};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTweens {
    /// In the order that they were started.
    tweens: Vec<SavedTween>,
    targets: Vec<(Entity, BlendRecord)>,
    #[serde(skip)]
    prepared: Prepared,
}

#[derive(Serialize, Deserialize)]
struct SavedTween(
    Entity,
    TweenRecord,
    #[serde(default, skip_serializing_if = "is_default")] Ties,
);

/// What ties a tween to the rest of its world.
#[derive(Serialize, Deserialize, Default, PartialEq)]
struct Ties {
    /// Its [`TweenOf`].
    #[serde(default, skip_serializing_if = "is_default")]
    of: Option<Entity>,
    /// The nanoseconds from its clock's reading to the one that it has counted up to.
    #[serde(default, skip_serializing_if = "is_default")]
    lead: i64,
}

/// One for each of the records.
#[derive(Default)]
struct Prepared {
    tweens: Vec<Tween>,
    targets: Vec<LoadedBlend>,
}

impl SaveFile for SavedTweens {
    const KIND: &str = "tweens";
    const VERSION: u32 = 1;
}

impl SavePart for SavedTweens {
    fn add_states(app: &mut App) {
        snapshot::plugin(app);
    }

    fn declare(components: &mut PartComponents) {
        components
            .state::<Tween>()
            .owner::<TweenOf>()
            .restored::<BlendState>();
    }

    fn settle(world: &mut World) {
        shake::suspend(world);
    }

    fn capture(world: &World, entities: &mut SavedEntities) -> Result<Self, GameSaveError> {
        // A tween on a real clock is amid its events, which a load would skip or repeat.
        let at_events = world.resource::<PassState>().at_events;
        if at_events.is_some_and(|tween| entities.contains(tween)) {
            return Err(GameSaveError::DuringTick);
        }

        let mut playing: Vec<_> = entities
            .iter()
            .filter_map(|entity| Some((entity, world.get::<Tween>(entity)?)))
            .collect();
        // One that has been assigned over another is started by the next pass, and so comes last.
        playing.sort_by_cached_key(|(_, tween)| {
            let order = tween.player.start.map(|start| start.order);
            (order.is_none(), order)
        });

        let mut referred = Vec::new();
        let tweens = playing.into_iter().map(|(entity, tween)| {
            SavedTween::new(world, entity, tween, &mut referred).map_err(|error| {
                GameSaveError::refuse_entity(world, entity, format!("of its tween, {error}"))
            })
        });
        let tweens = tweens.collect::<Result<_, _>>()?;
        for entity in referred {
            entities.include(entity)?;
        }
        Ok(Self {
            tweens,
            targets: targets::capture(world, entities),
            prepared: default(),
        })
    }

    fn prepare(&mut self, world: &World) -> Result<Readiness, GameSaveError> {
        self.prepared = self.load(world).map_err(RecordError::into_load_error)?;

        // The timers' part comes first, and may add as many clocks as a save can hold.
        let used: HashSet<_> = self.prepared.tweens.iter().map(Tween::clock).collect();
        if world.resource::<Timers>().clocks.len() + MAX_CLOCKS + used.len() > ClockSet::MAX_LEN {
            return Err(GameSaveError::damaged("its tweens have too many clocks"));
        }
        Ok(Readiness::Ready)
    }

    fn clear(world: &mut World, entities: &LoadedEntities) {
        shake::suspend(world);
        targets::clear(world, entities);
    }

    fn restore(self, world: &mut World, entities: &LoadedEntities) {
        let playing = self.tweens.iter().filter_map(|it| entities.get(it.0));
        let playing: EntityHashSet = playing.collect();
        for entity in entities.iter().filter(|entity| !playing.contains(entity)) {
            if let Ok(mut entity) = world.get_entity_mut(entity)
                && entity.contains::<Tween>()
            {
                entity.remove::<(Tween, TweenOf)>();
            }
        }
        let shaking = &mut world.resource_mut::<Shakes>().into_inner().tweens;
        shaking.retain(|_, entity| !entities.contains(*entity));

        let blends = self.targets.iter().zip(self.prepared.targets);
        let blends: EntityHashMap<_> = blends
            .filter_map(|((target, _), blend)| Some((entities.get(*target)?, blend)))
            .collect();
        targets::restore(world, entities, blends);
        for (saved, tween) in self.tweens.iter().zip(self.prepared.tweens) {
            saved.restore(tween, world, entities);
        }
    }

    fn resume(world: &mut World) {
        targets::write_late_values(world);
        shake::resume(world);
    }
}

impl SavedTweens {
    fn load(&self, world: &World) -> Result<Prepared, RecordError> {
        let registry = world.resource::<AppTypeRegistry>().read();
        let tweens = self.tweens.iter().map(|SavedTween(_, record, _)| {
            record.to_tween(&registry, |action| action.load(world))
        });
        let targets = self.targets.iter().map(|(_, record)| record.load());
        Ok(Prepared {
            tweens: tweens.collect::<Result<_, _>>()?,
            targets: targets.collect::<Result<_, _>>()?,
        })
    }
}

impl SavedTween {
    /// Lists the entities that its events refer to.
    fn new(
        world: &World,
        entity: Entity,
        tween: &Tween,
        referred: &mut Vec<Entity>,
    ) -> Result<Self, RecordError> {
        let of = world.get::<TweenOf>(entity).map(|owner| owner.0);
        let clocks = &world.resource::<Timers>().clocks;
        let lead = |start: Start| start.counted - clocks[start.clock].now(Unit::Nanos);
        let registry = world.resource::<AppTypeRegistry>().read();
        let record = TweenRecord::new(tween, &registry, |action| {
            ActionRecord::in_world(action, of.unwrap_or(entity), world, referred)
        })?;
        let lead = tween.player.start.map_or(0, lead);
        Ok(Self(entity, record, Ties { of, lead }))
    }

    fn restore(&self, mut tween: Tween, world: &mut World, mut entities: &LoadedEntities) {
        let Self(entity, _, ties) = self;
        let Some(entity) = entities.get(*entity) else {
            return;
        };
        let target = ties.of.map_or(Some(entity), |target| entities.get(target));
        let Some(target) = target.filter(|&target| world.get_entity(target).is_ok()) else {
            return despawn_if_alive(world, entity);
        };
        let Ok(mut holder) = world.get_entity_mut(entity) else {
            return;
        };

        tween.map_entities(&mut entities);
        let has_shakes = tween.player.timeline.contents().has_shakes;
        let owner = (target != entity).then_some(TweenOf(target));
        match owner {
            _ if holder.get::<TweenOf>() == owner.as_ref() => holder.insert(tween),
            Some(owner) => holder.insert((tween, owner)),
            None => holder.remove::<TweenOf>().insert(tween),
        };

        // Its hook has started it afresh, and so behind those that were saved before it.
        let Some(start) = world.get::<Tween>(entity).and_then(|it| it.player.start) else {
            return;
        };
        let now = world.resource::<Timers>().clocks[start.clock].now(Unit::Nanos);
        if let Some(mut tween) = world.get_mut::<Tween>(entity) {
            let counted = now.saturating_add(ties.lead);
            tween.player.start = Some(Start { counted, ..start });
        }
        if has_shakes && is_enabled(world, entity, target) {
            let mut shakes = world.resource_mut::<Shakes>();
            shakes.tweens.insert(start.order, entity);
        }
    }
}
