//! The records of which entity stands for which block. [`edits`](super::edits) finds by them what
//! the app has changed, and [`write_back`] brings the circuit's own changes back.

pub(super) mod write_back;

use std::mem::discriminant;

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
    },
    platform::collections::HashMap,
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::{Block, BlockPos, BlockState, ChunkPos};

/// Which cells of a dimension have an entity.
#[derive(Component, Debug, Default)]
pub(crate) struct EntityIndex(HashMap<ChunkPos, HashMap<BlockPos, Entity>>);

impl EntityIndex {
    pub fn get(&self, pos: BlockPos) -> Option<Entity> {
        self.0.get(&pos.chunk())?.get(&pos).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.0.values().flat_map(HashMap::values).copied()
    }

    pub fn insert(&mut self, pos: BlockPos, entity: Entity) -> Option<Entity> {
        self.0.entry(pos.chunk()).or_default().insert(pos, entity)
    }

    pub fn remove(&mut self, pos: BlockPos) -> Option<Entity> {
        let cells = self.0.get_mut(&pos.chunk())?;
        let entity = cells.remove(&pos);
        if cells.is_empty() {
            self.0.remove(&pos.chunk());
        }
        entity
    }
}

/// An entity as its circuit knows it. Comparing with this tells edits from our own writes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct PlacedBlock {
    pub dimension: Entity,
    pub pos: BlockPos,
    pub block: Block,
    pub state: BlockState,
}

/// Where and as what a block entity was spawned. A level that is spawned again gives the same
/// homes, whatever has become of its blocks in play, so a load finds them by these.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Home {
    pub dimension: Entity,
    pub pos: BlockPos,
    pub block: Block,
}

/// The block entities of all dimensions, and what has happened to them since the last look.
#[derive(Resource, Debug, Default)]
pub(crate) struct TrackedBlocks {
    pub placed: EntityHashMap<PlacedBlock>,
    /// For every block entity, broken ones included, with its number in order of spawning.
    pub homes: EntityHashMap<(u64, Home)>,
    spawned: u64,
    /// Entities that gained or lost a component, in that order. Bevy's own list of removals lasts
    /// only two frames.
    pub touched: Vec<Entity>,
    pub clicked: Vec<Entity>,
    /// While snapshots are taken, those whose records here may have changed since the latest.
    pub reviewed: Option<EntityHashSet>,
    /// `Unsaved` ones that a restore has left without a cell. They are placed anew when it is over.
    pub adrift: Vec<Entity>,
}

impl TrackedBlocks {
    pub fn set_home(&mut self, entity: Entity, home: Home) {
        self.spawned += 1;
        self.homes.insert(entity, (self.spawned, home));
        self.note_review(entity);
    }

    pub fn note_review(&mut self, entity: Entity) {
        if let Some(reviewed) = &mut self.reviewed {
            reviewed.insert(entity);
        }
    }

    /// Every block entity, in order of spawning.
    pub fn homes_in_order(&self) -> impl Iterator<Item = (Entity, Home)> + use<> {
        let mut homes: Vec<_> = self.homes.iter().map(|(&it, &home)| (it, home)).collect();
        homes.sort_unstable_by_key(|&(_, (number, _))| number);
        homes.into_iter().map(|(entity, (_, home))| (entity, home))
    }

    pub fn note_home(&mut self, entity: Entity, placed: PlacedBlock) {
        if !self.homes.contains_key(&entity) {
            let home = Home {
                dimension: placed.dimension,
                pos: placed.pos,
                block: placed.block,
            };
            self.set_home(entity, home);
        }
    }
}

pub(crate) type BlockData = (
    &'static mut Block,
    &'static mut BlockPos,
    &'static mut BlockState,
);

/// A block stays in its circuit while its entity is disabled.
pub(crate) type BlockQuery<'w, 's> = Query<'w, 's, BlockData, Allow<Disabled>>;

pub(crate) fn is_same_kind(one: Block, other: Block) -> bool {
    discriminant(&one) == discriminant(&other)
}

/// Records that `entity` stands for a cell, without editing the circuit.
pub(crate) fn place(world: &mut World, entity: Entity, placed: PlacedBlock) {
    if let Some(mut index) = world.get_mut::<EntityIndex>(placed.dimension) {
        index.insert(placed.pos, entity);
        let mut tracked = world.resource_mut::<TrackedBlocks>();
        tracked.placed.insert(entity, placed);
    }
}

/// Undoes [`place`], if `applies` to the entity's dimension.
pub(crate) fn unplace_if(world: &mut World, entity: Entity, applies: impl Fn(Entity) -> bool) {
    let placed = &mut world.resource_mut::<TrackedBlocks>().into_inner().placed;
    if let Some(&PlacedBlock { dimension, pos, .. }) = placed.get(&entity)
        && applies(dimension)
    {
        placed.remove(&entity);
        if let Some(mut index) = world.get_mut::<EntityIndex>(dimension)
            && index.get(pos) == Some(entity)
        {
            index.remove(pos);
        }
    }
}

pub(crate) fn set_adrift(world: &mut World, entity: Entity) {
    unplace_if(world, entity, |_| true);
    world.resource_mut::<TrackedBlocks>().adrift.push(entity);
}

/// Inserts or removes a component, unless it is already as it should be.
pub(crate) fn set_component<C: Component + PartialEq>(
    world: &mut World,
    entity: Entity,
    value: Option<C>,
) {
    if let Ok(mut entity) = world.get_entity_mut(entity)
        && entity.get::<C>() != value.as_ref()
    {
        match value {
            Some(value) => entity.insert(value),
            None => entity.remove::<C>(),
        };
    }
}
