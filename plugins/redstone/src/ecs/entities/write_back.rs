//! Brings changes in a circuit back to its block entities.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{BlockQuery, EntityIndex, InventoryQuery, TrackedBlocks, is_same_kind};
use crate::{
    Block, BlockCell, BlockPos, ChunkPos, Circuit, CircuitEvent, CircuitEventKind, Facing,
    Inventory,
};

/// Updates the entities of one dimension.
pub(crate) struct WriteBack<'a, 'w, 's, 'v, 't> {
    pub blocks: &'a mut BlockQuery<'w, 's>,
    pub inventories: &'a mut InventoryQuery<'v, 't>,
    pub index: &'a mut EntityIndex,
    pub tracked: &'a mut TrackedBlocks,
    pub wreckage: Wreckage,
}

/// The blocks that the events so far have broken, of which later ones may still tell.
#[derive(Default)]
pub(crate) struct Wreckage {
    by_cell: HashMap<BlockPos, Option<Entity>>,
    /// The next block to break is one that fell, and not the one whose cell that is.
    has_crashed: bool,
}

impl WriteBack<'_, '_, '_, '_, '_> {
    /// Does to the entities what happened to their blocks, and returns the one that it happened to.
    pub fn follow(&mut self, event: &CircuitEvent) -> Option<Entity> {
        let pos = event.pos;
        let (present, broken) = (
            self.index.get(pos),
            self.wreckage.by_cell.get(&pos).copied(),
        );
        match event.kind {
            CircuitEventKind::PistonMoved {
                direction,
                ref blocks,
                ..
            } => {
                self.move_blocks(blocks, direction);
                present
            }
            CircuitEventKind::BlockBroken { .. } if self.wreckage.has_crashed => {
                self.wreckage.has_crashed = false;
                broken.flatten()
            }
            CircuitEventKind::BlockBroken { .. } => {
                self.index.remove(pos);
                self.wreck(present, pos)
            }
            // A piston may have moved another block there already.
            CircuitEventKind::ContainerBroken { .. } => broken.unwrap_or(present),
            CircuitEventKind::BlockFell { .. } => {
                let entity = self.index.remove(pos)?;
                self.index.airborne.push((event.tick, pos, entity));
                self.set_fell_at(entity, Some(event.tick));
                present
            }
            CircuitEventKind::BlockLanded { from, breaks } => self.land(from, pos, breaks),
            _ => present.or(broken.flatten()),
        }
    }

    /// Updates the entities in a chunk. One whose block is gone becomes air.
    pub fn update_chunk(&mut self, circuit: &Circuit, chunk: ChunkPos) {
        let Some(entities) = self.index.cells.get(&chunk) else {
            return;
        };
        let entities: Vec<_> = entities
            .iter()
            .map(|(&pos, &entity)| (pos, entity))
            .collect();
        let cells = circuit.cells_in(chunk);

        for (pos, entity) in entities {
            let cell = match cells.binary_search_by_key(&pos, |&(pos, _)| pos) {
                Ok(found) => cells[found].1,
                Err(_) => BlockCell::default(),
            };
            let placed = self.tracked.placed.get(&entity);
            if placed.is_some_and(|placed| is_same_kind(placed.block, cell.block)) {
                self.write(entity, cell);
                self.write_stacks(entity, || circuit.inventory(pos));
            } else if circuit.arriving_at(pos).is_none() {
                self.index.remove(pos);
                self.clear(entity);
            }
        }
    }

    /// Makes air of the entities in the air that a new circuit has no falling block for.
    pub fn update_airborne(&mut self, circuit: &Circuit) {
        let is_gone =
            |&mut (_, from, _): &mut _| circuit.falling_blocks().all(|it| it.from != from);
        let gone: Vec<_> = self.index.airborne.extract_if(.., is_gone).collect();
        for (.., entity) in gone {
            self.clear(entity);
        }
    }

    fn move_blocks(&mut self, blocks: &[BlockPos], direction: Facing) {
        // All are taken out first, as each moves into the cell of the next.
        let moves: Vec<_> = blocks
            .iter()
            .map(|&from| (self.index.remove(from), from.step(direction)))
            .collect();
        for (entity, to) in moves {
            self.arrive(entity, to);
        }
    }

    fn land(&mut self, from: BlockPos, pos: BlockPos, breaks: bool) -> Option<Entity> {
        let airborne = self.index.airborne.iter().enumerate();
        let oldest = airborne
            .filter(|(_, it)| it.1 == from)
            .min_by_key(|(_, it)| it.0);
        let entity = oldest
            .map(|it| it.0)
            .map(|it| self.index.airborne.swap_remove(it).2);
        if let Some(entity) = entity {
            self.set_fell_at(entity, None);
            self.set_pos(entity, pos);
        }
        self.wreckage.has_crashed = breaks;
        if breaks {
            return self.wreck(entity, pos);
        }
        self.arrive(entity, pos);
        entity
    }

    /// A block comes to `pos`, with its entity if it has one, and ends whatever was there.
    fn arrive(&mut self, entity: Option<Entity>, pos: BlockPos) {
        if let Some(displaced) = self.index.remove(pos) {
            self.clear(displaced);
        }
        if let Some(entity) = entity {
            self.index.insert(pos, entity);
            self.set_pos(entity, pos);
        }
    }

    fn wreck(&mut self, entity: Option<Entity>, pos: BlockPos) -> Option<Entity> {
        self.wreckage.by_cell.insert(pos, entity);
        self.clear(entity?);
        entity
    }

    fn set_pos(&mut self, entity: Entity, to: BlockPos) {
        if let Some(placed) = self.tracked.placed.get_mut(&entity) {
            placed.pos = to;
        }
        if let Ok((_, mut pos, _)) = self.blocks.get_mut(entity) {
            pos.set_if_neq(to);
        }
    }

    fn set_fell_at(&mut self, entity: Entity, tick: Option<u64>) {
        if let Some(placed) = self.tracked.placed.get_mut(&entity) {
            placed.fell_at = tick;
        }
        self.tracked.note_review(entity);
    }

    fn clear(&mut self, entity: Entity) {
        self.write(entity, BlockCell::default());
        self.write_stacks(entity, || None);
    }

    fn write(&mut self, entity: Entity, cell: BlockCell) {
        if cell.block == Block::Air {
            self.tracked.placed.remove(&entity);
        } else if let Some(placed) = self.tracked.placed.get_mut(&entity) {
            placed.block = cell.block;
            placed.state = cell.state;
        }
        if let Ok((mut block, _, mut state)) = self.blocks.get_mut(entity) {
            block.set_if_neq(cell.block);
            state.set_if_neq(cell.state);
        }
    }

    fn write_stacks<'c>(&mut self, entity: Entity, stacks: impl FnOnce() -> Option<&'c Inventory>) {
        if let Ok(mut inventory) = self.inventories.get_mut(entity)
            && let stacks = stacks().unwrap_or(Inventory::empty())
            && inventory.0 != *stacks
        {
            inventory.0.clone_from(stacks);
            self.tracked.stacks.insert(entity, stacks.clone());
        }
    }
}
