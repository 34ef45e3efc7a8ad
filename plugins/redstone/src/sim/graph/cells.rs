//! The graph's storage: what is in each cell, or where its node is.

use std::mem;

use bevy::platform::collections::{HashMap, HashSet};

use super::lamps::Lamps;
use crate::{
    block::{Block, BlockCell, BlockPos, BlockState, ChunkPos},
    sim::{
        grid::{Grid, brick_corner},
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
    lamps: Lamps,
    /// The corners of the bricks in which a block may have changed, if checkpoints are taken.
    changed_bricks: Option<HashSet<BlockPos>>,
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
            lamps: Lamps::default(),
            changed_bricks: None,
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

    pub fn lamps(&self) -> &Lamps {
        &self.lamps
    }

    #[inline]
    pub fn block(&self, pos: BlockPos) -> Block {
        self.block_of(self.grid.get(pos))
    }

    #[inline(always)]
    pub fn block_of(&self, id: EntryId) -> Block {
        self.blocks[id.index()]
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
        self.note_change(pos);
        let id = self.plain_id(cell);
        let old = self.grid.replace(pos, id);
        match (self.block_of(old) == Block::Lamp, cell.block == Block::Lamp) {
            (false, true) => self.lamps.insert(pos),
            (true, false) => self.lamps.remove(pos),
            _ => {}
        }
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
        self.note_change(pos);
        self.blocks[self.grid.get(pos).index()] = block;
    }

    /// Takes every brick to have changed, and notes those that do from now on.
    pub fn start_noting_changes(&mut self) {
        self.changed_bricks = Some(self.grid.brick_corners().collect());
    }

    pub fn stop_noting_changes(&mut self) {
        self.changed_bricks = None;
    }

    /// The corners of the bricks that may have changed since the last call, in order of position.
    pub fn take_changed_bricks(&mut self) -> Vec<BlockPos> {
        let changed = self.changed_bricks.iter_mut().flat_map(mem::take);
        let mut corners: Vec<_> = changed.collect();
        corners.sort_unstable();
        corners
    }

    /// The cells of the brick at `corner` that are not empty, by their indices in it.
    pub fn entries_of_brick(&self, corner: BlockPos) -> impl Iterator<Item = (usize, Entry)> {
        let ids = self.grid.entries_of_brick(corner);
        ids.map(|(index, id)| (index, self.entries[id.index()]))
    }

    #[inline]
    fn note_change(&mut self, pos: BlockPos) {
        if let Some(changed) = &mut self.changed_bricks {
            changed.insert(brick_corner(pos));
        }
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
