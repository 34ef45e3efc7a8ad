//! Redstone's part in the save of a whole game. This file has the dimensions, and [`blocks`] their
//! block entities.

mod blocks;

use bevy::prelude::*;
use bevy_tickwork_core::{
    GameSaveError, LoadedEntities, PartComponents, Readiness, SaveFile, SavePart, SavedEntities,
};
use serde::{Deserialize, Serialize};

use self::blocks::{Cast, SavedBlocks};
use super::{
    changes::{self, NextRank, Outbox, Report},
    edits,
    entities::EntityIndex,
    snapshot,
};
use crate::{
    Block, BlockCatalog, BlockInventory, BlockPos, BlockState, Circuit, CircuitEvent, InDimension,
    MainDimension, OpenBuild, RedstoneClock, sim::circuit::StoredCircuit,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedRedstone {
    /// In the order in which they tell their events.
    dimensions: Vec<SavedDimension>,
    clocks: Vec<(Entity, RedstoneClock)>,
    catalogs: Vec<(Entity, BlockCatalog)>,
    blocks: SavedBlocks,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedDimension {
    entity: Entity,
    is_main: bool,
    circuit: StoredCircuit,
    /// Those that have happened and are yet to be triggered, with the entities of their blocks.
    events: Vec<(Option<Entity>, CircuitEvent)>,
    events_wait_for_tick: bool,
}

impl SaveFile for SavedRedstone {
    const KIND: &str = "redstone";
    const VERSION: u32 = 1;
}

impl SavePart for SavedRedstone {
    const TRIGGERS_EVENTS: bool = true;

    fn add_states(app: &mut App) {
        snapshot::plugin(app);
    }

    fn declare(components: &mut PartComponents) {
        components
            .state::<Circuit>()
            .state::<RedstoneClock>()
            .state::<BlockCatalog>()
            .permanent::<MainDimension>()
            .restored::<OpenBuild>()
            .restored::<Block>()
            .restored::<BlockPos>()
            .restored::<BlockState>()
            .restored::<BlockInventory>()
            .owner::<InDimension>();
    }

    fn settle(world: &mut World) {
        edits::settle(world);
    }

    fn capture(world: &World, entities: &mut SavedEntities) -> Result<Self, GameSaveError> {
        let blocks = SavedBlocks::capture(world, entities)?;
        let rank = |entity| Some((world.get::<Outbox>(entity)?.rank, entity));
        let mut ranked: Vec<_> = entities.iter().filter_map(rank).collect();
        ranked.sort_unstable();
        Ok(Self {
            dimensions: ranked
                .into_iter()
                .map(|(_, entity)| SavedDimension::capture(world, entity))
                .filter_map(Result::transpose)
                .collect::<Result<_, _>>()?,
            clocks: capture_all(world, entities),
            catalogs: capture_all(world, entities),
            blocks,
        })
    }

    /// A level may be opening a build, and expect to hear of it.
    fn prepare(&mut self, world: &World) -> Result<Readiness, GameSaveError> {
        let builds = world.try_query::<&OpenBuild>();
        let is_busy = builds.is_some_and(|mut builds| builds.iter(world).any(OpenBuild::is_busy));
        Ok(if is_busy {
            Readiness::Loading
        } else {
            Readiness::Ready
        })
    }

    fn restore(self, world: &mut World, entities: &LoadedEntities) {
        let (cast, differences) = self.apply(world, entities);
        let is_quiet = differences.iter().all(|(_, reports)| reports.is_empty());
        for (dimension, reports) in differences {
            changes::trigger(&mut world.commands(), dimension, reports);
        }
        world.flush();
        let has_despawned = cast.despawn_leftovers(world, entities);

        // What observers have done to the circuits in answer is in the save already.
        if has_despawned || !is_quiet {
            let (cast, _) = self.apply(world, entities);
            cast.despawn_leftovers(world, entities);
        }
    }
}

impl SavedRedstone {
    /// Replaces everything, and returns what the sinks and watched cells of each dimension have to
    /// be told.
    fn apply(
        &self,
        world: &mut World,
        entities: &LoadedEntities,
    ) -> (Cast, Vec<(Entity, Vec<Report>)>) {
        // The level may have been spawned only just now.
        Self::settle(world);
        let dimensions = self.dimensions.iter();
        let circuits = dimensions.map(|it| (it.entity, it.circuit.to_circuit()));
        let mains = self.dimensions.iter().filter(|it| it.is_main);
        restore_all(world, entities, circuits);
        restore_all(world, entities, mains.map(|it| (it.entity, MainDimension)));
        restore_all(world, entities, self.clocks.iter().cloned());
        restore_all(world, entities, self.catalogs.iter().cloned());

        let cast = self.blocks.restore(world, entities);
        let dimensions = self.dimensions.iter();
        let differences = dimensions.filter_map(|it| it.take_over(world, entities, &cast));
        let differences = differences.collect();
        Self::settle(world);
        (cast, differences)
    }
}

impl SavedDimension {
    fn capture(world: &World, entity: Entity) -> Result<Option<Self>, GameSaveError> {
        let dimension = world.entity(entity);
        let (Some(circuit), Some(outbox)) = (dimension.get(), dimension.get::<Outbox>()) else {
            return Ok(None);
        };
        if dimension.get().is_some_and(OpenBuild::is_under_way) {
            let cause = "its `OpenBuild` is under way. Save after `BuildOpened` or `BuildFailed`";
            return Err(GameSaveError::refuse_entity(world, entity, cause));
        }
        let reports = outbox.reports.iter().cloned();
        Ok(Some(Self {
            entity,
            is_main: dimension.contains::<MainDimension>(),
            circuit: StoredCircuit::of(circuit),
            events: reports
                .map(|report| (report.entity, report.event))
                .collect(),
            events_wait_for_tick: outbox.waits_for_tick && !outbox.reports.is_empty(),
        }))
    }

    /// Has the dimension go on from its restored circuit, and returns how that differs from the old.
    fn take_over(
        &self,
        world: &mut World,
        entities: &LoadedEntities,
        cast: &Cast,
    ) -> Option<(Entity, Vec<Report>)> {
        let entity = entities.get(self.entity)?;
        let rank = world.resource_mut::<NextRank>().take();
        let mut dimension = world.get_entity_mut(entity).ok()?;
        if let Some(mut open) = dimension.get_mut::<OpenBuild>() {
            open.cancel();
        }
        let (mut circuit, index, mut outbox) = dimension
            .get_components_mut::<(&mut Circuit, &EntityIndex, &mut Outbox)>()
            .ok()?;
        let reports = self.events.iter().cloned().map(|(entity, event)| Report {
            entity: entity.and_then(|entity| cast.get(entity)),
            event,
        });
        outbox.mark_all_changed(&mut circuit);
        outbox.rank = rank;
        outbox.waits_for_tick = self.events_wait_for_tick;
        Some((
            entity,
            outbox.replace(&mut circuit, index, reports.collect()),
        ))
    }
}

fn capture_all<C: Component + Clone>(world: &World, entities: &SavedEntities) -> Vec<(Entity, C)> {
    let capture = |entity| Some((entity, world.get::<C>(entity)?.clone()));
    entities.iter().filter_map(capture).collect()
}

/// Inserts the `saved` components, and takes `C` off the other loaded entities.
fn restore_all<C: Component>(
    world: &mut World,
    entities: &LoadedEntities,
    saved: impl Iterator<Item = (Entity, C)>,
) {
    let mut others = blocks::loaded_with::<With<C>>(world, entities);
    for (entity, component) in saved {
        if let Some(entity) = entities.get(entity)
            && let Ok(mut entity) = world.get_entity_mut(entity)
        {
            others.remove(&entity.id());
            entity.insert(component);
        }
    }
    for entity in others {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<C>();
        }
    }
}
