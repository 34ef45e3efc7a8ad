//! Blocks as entities. `edits` finds what the app has changed, and `write_back` brings the
//! circuit's own changes back. This file has the records that the two share.

pub(super) mod edits;
pub(super) mod write_back;

use std::mem::discriminant;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};

use crate::{Block, BlockPos, BlockState, ChunkPos};

/// Which cells of a dimension have an entity.
#[derive(Component, Debug, Default)]
pub(crate) struct EntityIndex(HashMap<ChunkPos, HashMap<BlockPos, Entity>>);

impl EntityIndex {
    pub fn get(&self, pos: BlockPos) -> Option<Entity> {
        self.0.get(&pos.chunk())?.get(&pos).copied()
    }

    fn insert(&mut self, pos: BlockPos, entity: Entity) -> Option<Entity> {
        self.0.entry(pos.chunk()).or_default().insert(pos, entity)
    }

    fn remove(&mut self, pos: BlockPos) -> Option<Entity> {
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
struct PlacedBlock {
    dimension: Entity,
    pos: BlockPos,
    block: Block,
    state: BlockState,
}

impl PlacedBlock {
    fn is_same_kind(&self, block: Block) -> bool {
        discriminant(&self.block) == discriminant(&block)
    }
}

/// The block entities of all dimensions, and what has happened to them since the last look.
#[derive(Resource, Debug, Default)]
pub(crate) struct TrackedBlocks {
    placed: EntityHashMap<PlacedBlock>,
    /// Entities that lost a component. Bevy's own list of those lasts only two frames.
    removed: Vec<Entity>,
    clicked: Vec<Entity>,
}

pub(crate) type BlockData = (
    &'static mut Block,
    &'static mut BlockPos,
    &'static mut BlockState,
);
