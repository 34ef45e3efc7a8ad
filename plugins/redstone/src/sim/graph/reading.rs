//! What comparators read of a block, which may change with every item and needs no new wiring.

use super::{Graph, cells::Entry};
use crate::block::{Behavior, Block, BlockCell, BlockPos, BlockState};

impl Graph {
    /// The level that comparators have been given for the block at `pos`.
    pub fn reading(&self, pos: BlockPos) -> u8 {
        match self.cells.entry(pos) {
            Entry::Node(address) => {
                let nodes = &self.islands[address.island].nodes;
                nodes.details(address.node).reading()
            }
            Entry::Plain(BlockCell { block, state, .. }) => match block {
                Block::Container { level, .. } => level,
                _ => BlockState::on_if(block.behavior() == Behavior::Bulb && state.active).power,
            },
        }
    }

    /// Gives comparators a new level for the block at `pos`, if that holds items.
    pub fn set_reading(&mut self, pos: BlockPos, reading: u8) {
        let mut cell = self.cell(pos);
        if let Block::Container { level, .. } = &mut cell.block {
            *level = reading;
            self.cells.set_plain(pos, cell);
            self.changed_chunks.mark(pos);
            let comparators: Vec<_> = self.comparators_reading(pos).collect();
            self.for_each_node(&comparators, |island, id| island.show_reading(id, reading));
        } else if cell.block.moves_items() {
            // It has been pasted, and has yet to be wired.
            if self.cells.node(pos).is_none() {
                self.add_lone_node(pos);
            }
            self.for_each_node(&[pos], |island, id| island.set_reading(id, reading));
        }
    }
}
