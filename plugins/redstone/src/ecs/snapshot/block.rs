//! Block entities in a snapshot. They are restored after their circuits, and edit nothing.

use std::{hash::Hash, mem};

use bevy::prelude::*;
use bevy_tickwork_core::{Checksummer, EntityState, Restoration, Watch};

use crate::{
    Block, BlockInventory, BlockPos, BlockState, Inventory, ItemStack,
    ecs::entities::{
        self, EntityIndex, Home, PlacedBlock, TrackedBlocks, set_block, set_component,
    },
};

#[derive(PartialEq)]
pub(super) struct BlockEntity {
    block: Block,
    pos: Option<BlockPos>,
    state: Option<BlockState>,
    stacks: Option<Inventory>,
    /// The dimension in which it has a cell, unless it is broken or pooled.
    placed_in: Option<Entity>,
    fell_at: Option<u64>,
    home: Option<(u64, Home)>,
}

impl BlockEntity {
    fn of(world: &World, entity: Entity) -> Option<Self> {
        let (tracked, found) = (world.resource::<TrackedBlocks>(), world.entity(entity));
        Some(Self {
            block: *found.get()?,
            pos: found.get().copied(),
            state: found.get().copied(),
            stacks: found.get::<BlockInventory>().map(|it| it.0.clone()),
            placed_in: tracked.placed.get(&entity).map(|it| it.dimension),
            fell_at: tracked.placed.get(&entity).and_then(|it| it.fell_at),
            home: tracked.homes.get(&entity).copied(),
        })
    }

    fn placement(&self, restoration: &Restoration) -> Option<PlacedBlock> {
        Some(PlacedBlock {
            dimension: restoration.get(self.placed_in?),
            pos: self.pos?,
            block: self.block,
            state: self.state?,
            fell_at: self.fell_at,
        })
    }
}

impl EntityState for BlockEntity {
    fn name() -> &'static str {
        "redstone entity"
    }

    fn watch(watch: &mut Watch) {
        watch
            .bare_members::<Block>()
            .changes::<BlockPos>()
            .changes::<BlockState>()
            .changes::<BlockInventory>();
    }

    fn set_tracking(world: &mut World, is_tracking: bool) {
        world.resource_mut::<TrackedBlocks>().reviewed = is_tracking.then(default);
    }

    fn drain_changes(world: &mut World, changed: &mut Vec<Entity>) {
        let reviewed = &mut world.resource_mut::<TrackedBlocks>().into_inner().reviewed;
        changed.extend(reviewed.iter_mut().flat_map(mem::take));
    }

    fn is_current(&self, world: &World, entity: Entity) -> bool {
        Self::of(world, entity).as_ref() == Some(self)
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        Self::of(world, entity)
    }

    fn restore(&self, world: &mut World, entity: Entity, restoration: &Restoration) {
        // For a dimension that is `Unsaved`, what follows is an edit like any other.
        let is_restored = |dimension| restoration.contains(dimension);
        entities::unplace_if(world, entity, is_restored);
        if let Some(placed) = self.placement(restoration)
            && is_restored(placed.dimension)
        {
            let index = world
                .get::<EntityIndex>(placed.dimension)
                .filter(|_| placed.fell_at.is_none());
            match index.and_then(|index| index.get(placed.pos)) {
                Some(other) if restoration.contains(other) || world.get_entity(other).is_err() => {
                    entities::unplace_if(world, other, is_restored);
                }
                Some(outsider) => entities::set_adrift(world, outsider),
                None => {}
            }
            entities::place(world, entity, placed);
        }
        let homes = &mut world.resource_mut::<TrackedBlocks>().into_inner().homes;
        if let Some((number, home)) = self.home {
            let dimension = restoration.get(home.dimension);
            homes.insert(entity, (number, Home { dimension, ..home }));
        } else {
            homes.remove(&entity);
        }

        // The block comes last, so that an observer of its `Add` finds the rest.
        set_component(world, entity, self.pos);
        set_component(world, entity, self.state);
        set_block(world, entity, Some(self.block), self.stacks.clone());
    }

    fn remove(world: &mut World, entity: Entity) {
        world
            .entity_mut(entity)
            .remove::<(Block, BlockState, BlockInventory)>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        (self.block, self.pos, self.state, self.placed_in.is_some()).hash(sum);
        if self.stacks.is_some() || self.fell_at.is_some() {
            (&self.stacks, self.fell_at).hash(sum);
        }
    }

    fn heap_size(&self) -> usize {
        self.stacks.as_ref().map_or(0, Inventory::extent) * size_of::<ItemStack>()
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(self.placed_in);
    }
}

/// An entity may have this before it is a block, and so a part of the game.
pub(super) struct Position(BlockPos);

impl EntityState for Position {
    fn name() -> &'static str {
        "redstone position"
    }

    fn watch(watch: &mut Watch) {
        watch.changes::<BlockPos>();
    }

    fn is_current(&self, world: &World, entity: Entity) -> bool {
        world.get(entity) == Some(&self.0)
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        world.get(entity).copied().map(Self)
    }

    fn restore(&self, world: &mut World, entity: Entity, _: &Restoration) {
        set_component(world, entity, Some(self.0));
    }

    fn remove(world: &mut World, entity: Entity) {
        world.entity_mut(entity).remove::<BlockPos>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        self.0.hash(sum);
    }
}
