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

use crate::{Block, BlockInventory, BlockPos, BlockState, ChunkPos, Inventory};

/// Which cells of a dimension have an entity.
#[derive(Component, Debug, Default)]
pub(crate) struct EntityIndex {
    cells: HashMap<ChunkPos, HashMap<BlockPos, Entity>>,
    /// Those of falling blocks, with when and where they started.
    airborne: Vec<(u64, BlockPos, Entity)>,
}

impl EntityIndex {
    pub fn get(&self, pos: BlockPos) -> Option<Entity> {
        self.cells.get(&pos.chunk())?.get(&pos).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        let in_cells = self.cells.values().flat_map(HashMap::values).copied();
        in_cells.chain(self.airborne.iter().map(|it| it.2))
    }

    pub fn insert(&mut self, pos: BlockPos, entity: Entity) -> Option<Entity> {
        self.cells
            .entry(pos.chunk())
            .or_default()
            .insert(pos, entity)
    }

    pub fn remove(&mut self, pos: BlockPos) -> Option<Entity> {
        let cells = self.cells.get_mut(&pos.chunk())?;
        let entity = cells.remove(&pos);
        if cells.is_empty() {
            self.cells.remove(&pos.chunk());
        }
        entity
    }

    /// Returns whether `entity` had the cell that it is `placed` in, and was not in the air.
    pub fn forget(&mut self, entity: Entity, placed: PlacedBlock) -> bool {
        if placed.fell_at.is_some() {
            self.airborne.retain(|it| it.2 != entity);
            return false;
        }
        self.get(placed.pos) == Some(entity) && self.remove(placed.pos).is_some()
    }
}

/// An entity as its circuit knows it. Comparing with this tells edits from our own writes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct PlacedBlock {
    pub dimension: Entity,
    pub pos: BlockPos,
    pub block: Block,
    pub state: BlockState,
    /// The game tick in which it left `pos`, while it is falling.
    pub fell_at: Option<u64>,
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
    /// Each [`BlockInventory`] as its circuit knows it.
    pub stacks: EntityHashMap<Inventory>,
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

pub(crate) type InventoryQuery<'w, 's> =
    Query<'w, 's, &'static mut BlockInventory, Allow<Disabled>>;

pub(crate) fn is_same_kind(one: Block, other: Block) -> bool {
    discriminant(&one) == discriminant(&other)
}

/// Records that `entity` stands for a cell, without editing the circuit.
pub(crate) fn place(world: &mut World, entity: Entity, placed: PlacedBlock) {
    if let Some(mut index) = world.get_mut::<EntityIndex>(placed.dimension) {
        match placed.fell_at {
            Some(tick) => index.airborne.push((tick, placed.pos, entity)),
            None => _ = index.insert(placed.pos, entity),
        }
        let mut tracked = world.resource_mut::<TrackedBlocks>();
        tracked.placed.insert(entity, placed);
    }
}

/// Undoes [`place`], if `applies` to the entity's dimension.
pub(crate) fn unplace_if(world: &mut World, entity: Entity, applies: impl Fn(Entity) -> bool) {
    let placed = &mut world.resource_mut::<TrackedBlocks>().into_inner().placed;
    if let Some(&block) = placed.get(&entity)
        && applies(block.dimension)
    {
        placed.remove(&entity);
        if let Some(mut index) = world.get_mut::<EntityIndex>(block.dimension) {
            index.forget(entity, block);
        }
    }
}

pub(crate) fn set_adrift(world: &mut World, entity: Entity) {
    unplace_if(world, entity, |_| true);
    world.resource_mut::<TrackedBlocks>().adrift.push(entity);
}

/// Sets the block and its items together, so that an observer of the block's `Add` finds both. The
/// circuit is taken to have those items already.
pub(crate) fn set_block(
    world: &mut World,
    entity: Entity,
    block: Option<Block>,
    stacks: Option<Inventory>,
) {
    if let (Some(block), Some(stacks)) = (block, &stacks)
        && let Ok(mut entity) = world.get_entity_mut(entity)
        && !entity.contains::<Block>()
    {
        entity.insert((block, BlockInventory(stacks.clone())));
    }
    set_component(world, entity, stacks.clone().map(BlockInventory));
    set_component(world, entity, block);
    let known = &mut world.resource_mut::<TrackedBlocks>().into_inner().stacks;
    known.extend(stacks.map(|stacks| (entity, stacks)));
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
