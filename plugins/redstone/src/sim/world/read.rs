//! Reading the plain engine's blocks from outside.

use bevy::math::IVec3;

use super::{Engine, World, cell::Cell};
use crate::{
    MovingBlock,
    block::{Block, BlockCell, BlockPos, ChunkPos, Rules},
    sim::{
        edition::Edition,
        falling::FallingBlock,
        graph::{ChangedChunks, Graph},
        ids::BrickId,
        marks::Reader,
        wiring::{Layout, WiringRules},
    },
};

impl World {
    /// What is at `pos`, if that is the plain engine's.
    #[inline]
    pub fn get(&self, pos: BlockPos) -> Option<&Cell> {
        Some(self.bricks.cell(self.bricks.owned_site(pos)?))
    }

    /// What is at `pos` in either engine, without the strength of the graph's dust.
    #[inline]
    pub(super) fn peek(&self, graph: &Graph, pos: BlockPos) -> BlockCell {
        match self.bricks.site(pos) {
            Some(site) => self.bricks.cell(site).inner,
            None => graph.cell(pos),
        }
    }

    /// How many of its cells are not empty.
    pub fn len(&self) -> usize {
        self.bricks.owned_blocks()
    }

    pub fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.bricks.owned_chunks()
    }

    /// Its cells in a chunk that are not empty.
    pub fn cells_in(&self, chunk: ChunkPos) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        let bricks = &self.bricks;
        let sites = bricks.owned_in(chunk).iter();
        let sites = sites.flat_map(|&id| bricks.blocks_in(id));
        sites.map(|site| (bricks.pos(site), bricks.cell(site).inner))
    }

    pub fn cells(&self) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        self.chunks().flat_map(|chunk| self.cells_in(chunk))
    }

    pub fn moving_blocks(&self) -> impl Iterator<Item = MovingBlock> {
        let movers = self.movers.iter();
        movers.flat_map(|(site, mover)| mover.parts(self.bricks.pos(*site)))
    }

    pub fn falling_blocks(&self) -> impl Iterator<Item = FallingBlock> {
        self.falls.blocks()
    }

    /// Marks the chunks that may look different from when this was last called.
    pub fn mark_changed_chunks(&mut self, chunks: &mut ChangedChunks) {
        for id in self.bricks.take_changed(Reader::View) {
            self.mark_chunks_around(id, chunks);
        }
    }

    pub(super) fn mark_chunks_around(&self, id: BrickId, chunks: &mut ChangedChunks) {
        let corner = self.bricks[id].corner;
        let offset = |it: i32| IVec3::new(it & 1, it >> 1 & 1, it >> 2) * 5 - 1;
        chunks.mark_all((0..8).map(|it| corner + offset(it)));
    }
}

impl Layout for Engine<'_> {
    fn wiring_rules(&self) -> &WiringRules {
        &Edition::of(Rules::Java).wiring
    }

    fn block(&self, pos: BlockPos) -> Block {
        self.world.peek(self.graph, pos).block
    }
}
