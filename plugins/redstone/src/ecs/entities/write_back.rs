//! Brings changes in a circuit back to its block entities.

use bevy::prelude::*;

use super::{BlockQuery, EntityIndex, TrackedBlocks, is_same_kind};
use crate::{Block, BlockCell, BlockPos, ChunkPos, Circuit, Facing};

/// Updates the entities of one dimension.
pub(crate) struct WriteBack<'a, 'w, 's> {
    pub blocks: &'a mut BlockQuery<'w, 's>,
    pub index: &'a mut EntityIndex,
    pub tracked: &'a mut TrackedBlocks,
}

impl WriteBack<'_, '_, '_> {
    /// Moves the entities of blocks that a piston has begun to move.
    pub fn move_blocks(&mut self, blocks: &[BlockPos], direction: Facing) {
        // All are taken out first, as each moves into the cell of the next.
        let moves: Vec<_> = blocks
            .iter()
            .filter_map(|&from| Some((self.index.remove(from)?, from.step(direction))))
            .collect();
        for (entity, to) in moves {
            if let Some(broken) = self.index.insert(to, entity) {
                self.write(broken, BlockCell::default());
            }
            if let Some(placed) = self.tracked.placed.get_mut(&entity) {
                placed.pos = to;
            }
            if let Ok((_, mut pos, _)) = self.blocks.get_mut(entity) {
                *pos = to;
            }
        }
    }

    /// Updates the entities in a chunk. One whose block is gone becomes air.
    pub fn update_chunk(&mut self, circuit: &Circuit, chunk: ChunkPos) {
        let Some(entities) = self.index.0.get(&chunk) else {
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
            } else if circuit.arriving_at(pos).is_none() {
                self.index.remove(pos);
                self.write(entity, BlockCell::default());
            }
        }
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
}
