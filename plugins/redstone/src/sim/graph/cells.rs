//! The graph's storage: what is in each cell, or where its node is.

use bevy::platform::collections::HashMap;

use crate::{
    block::{Block, BlockCell, BlockPos, BlockState, ChunkPos},
    sim::{
        grid::Grid,
        ids::{EntryId, IslandId, NodeId},
    },
};

/// Where a node is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct NodeAddress {
    pub island: IslandId,
    pub node: NodeId,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Entry {
    /// Shared by all cells that hold just this and have no node: building blocks, dust, and
    /// consumers that nothing has been wired to.
    Plain(BlockCell),
    Node(NodeAddress),
}

#[derive(Debug, Clone)]
pub(super) struct Cells {
    grid: Grid,
    entries: Vec<Entry>,
    /// The block of each entry, where searches find it without a branch.
    blocks: Vec<Block>,
    plain_ids: HashMap<BlockCell, EntryId>,
    free_ids: Vec<EntryId>,
    /// How many pieces of dust have a node, because an observer watches them.
    dust_nodes: usize,
}

impl Default for Cells {
    fn default() -> Self {
        let air = BlockCell::default();
        Self {
            grid: Grid::default(),
            entries: vec![Entry::Plain(air)],
            blocks: vec![air.block],
            plain_ids: [(air, EntryId::EMPTY)].into(),
            free_ids: Vec::new(),
            dust_nodes: 0,
        }
    }
}

impl Cells {
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn has_dust_nodes(&self) -> bool {
        self.dust_nodes > 0
    }

    #[inline]
    pub fn block(&self, pos: BlockPos) -> Block {
        self.blocks[self.grid.get(pos).index()]
    }

    #[inline]
    pub fn entry(&self, pos: BlockPos) -> Entry {
        self.entries[self.grid.get(pos).index()]
    }

    #[inline]
    pub fn node(&self, pos: BlockPos) -> Option<NodeAddress> {
        match self.entry(pos) {
            Entry::Plain(_) => None,
            Entry::Node(address) => Some(address),
        }
    }

    /// The cells of a chunk that are not empty.
    pub fn entries_in(&self, chunk: ChunkPos) -> impl Iterator<Item = (BlockPos, Entry)> {
        self.grid
            .entries_in(chunk)
            .map(|(pos, id)| (pos, self.entries[id.index()]))
    }

    /// Stores a cell with no node, and returns the node that was there.
    pub fn set_plain(&mut self, pos: BlockPos, cell: BlockCell) -> Option<NodeAddress> {
        let id = self.plain_id(cell);
        let old = self.grid.replace(pos, id);
        let Entry::Node(address) = self.entries[old.index()] else {
            return None;
        };
        self.dust_nodes -= usize::from(self.blocks[old.index()].is_dust());
        self.free_ids.push(old);
        Some(address)
    }

    /// Gives a plain cell, which holds `block`, a node.
    pub fn attach_node(&mut self, pos: BlockPos, block: Block, address: NodeAddress) {
        self.dust_nodes += usize::from(block.is_dust());
        let id = self.new_id(Entry::Node(address), block);
        self.grid.replace(pos, id);
    }

    /// Notes that the node at `pos` is now kept elsewhere.
    pub fn move_node(&mut self, pos: BlockPos, address: NodeAddress) {
        self.entries[self.grid.get(pos).index()] = Entry::Node(address);
    }

    /// Notes that the block of the node at `pos` has another setting.
    pub fn set_node_block(&mut self, pos: BlockPos, block: Block) {
        self.blocks[self.grid.get(pos).index()] = block;
    }

    fn plain_id(&mut self, mut cell: BlockCell) -> EntryId {
        if cell.block.is_dust() {
            cell.state = BlockState::OFF;
        }
        if let Some(&id) = self.plain_ids.get(&cell) {
            return id;
        }
        let id = self.new_id(Entry::Plain(cell), cell.block);
        self.plain_ids.insert(cell, id);
        id
    }

    fn new_id(&mut self, entry: Entry, block: Block) -> EntryId {
        if let Some(id) = self.free_ids.pop() {
            self.entries[id.index()] = entry;
            self.blocks[id.index()] = block;
            return id;
        }
        self.entries.push(entry);
        self.blocks.push(block);
        EntryId::new(self.entries.len() - 1)
    }
}
