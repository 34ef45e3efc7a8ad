//! The blocks as searches and running islands read them.

use super::cells::Cells;
use crate::{
    block::{Block, BlockPos},
    sim::{
        edition::Edition,
        grid::GridReader,
        ids::NodeId,
        island::Terrain,
        wiring::{Layout, Net, WiringRules},
    },
};

/// The part of a graph that stays as it is while its islands run.
#[derive(Clone, Copy)]
pub(super) struct Blocks<'a> {
    cells: &'a Cells,
    rules: &'a WiringRules,
}

impl<'a> Blocks<'a> {
    pub fn new(cells: &'a Cells, edition: &'a Edition) -> Self {
        let rules = &edition.wiring;
        Self { cells, rules }
    }

    /// For many reads that are close together.
    pub fn nearby(self) -> impl Layout + 'a {
        Nearby {
            blocks: self,
            reader: self.cells.grid().reader(),
        }
    }
}

impl Terrain for Blocks<'_> {
    fn net_of(&self, source: BlockPos) -> Net {
        Net::of(&self.nearby(), source)
    }

    fn node_at(&self, pos: BlockPos) -> Option<NodeId> {
        Some(self.cells.node(pos)?.node)
    }
}

struct Nearby<'a> {
    blocks: Blocks<'a>,
    reader: GridReader<'a>,
}

impl Layout for Nearby<'_> {
    #[inline]
    fn wiring_rules(&self) -> &WiringRules {
        self.blocks.rules
    }

    #[inline(always)]
    fn block(&self, pos: BlockPos) -> Block {
        self.blocks.cells.block_of(self.reader.get(pos))
    }
}
