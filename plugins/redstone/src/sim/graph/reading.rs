//! What comparators read of a block, which may change with every item and needs no new wiring.

use super::{Graph, cells::Entry};
use crate::{
    block::{Behavior, Block, BlockCell, BlockPos, BlockState, Heading},
    sim::wiring::Layout,
};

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

    /// The comparators whose rear is towards `pos`, one or two cells from it.
    pub fn comparators_before(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> {
        let cells = move |way| [pos.step(way), pos.step(way).step(way)].map(|it| (it, way));
        let cells = Heading::ALL.into_iter().flat_map(cells);
        cells.filter_map(|(pos, way)| {
            matches!(self.block(pos), Block::Comparator { output, .. } if output == way)
                .then_some(pos)
        })
    }

    /// The level that a comparator at `pos` has in place of its rear signal, if any.
    pub fn reading_of_comparator(&self, pos: BlockPos) -> Option<u8> {
        let Block::Comparator { output, .. } = self.block(pos) else {
            return None;
        };
        Some(self.reading(self.container_behind(pos, output)?))
    }

    /// Has a comparator at `pos` go by this level, whatever is behind it. Neither a checkpoint nor
    /// a snapshot keeps that, so its own must be given back first.
    pub fn override_reading(&mut self, pos: BlockPos, reading: Option<u8>) {
        self.for_each_node(&[pos], |island, id| island.override_reading(id, reading));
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
