//! Reading a circuit. Edits that are still queued are seen, though not yet their effects.

use bevy::{math::IVec3, platform::collections::HashSet, reflect::Reflect, utils::default};

use super::{Circuit, EditCounts};
use crate::{
    block::{Behavior, Block, BlockCell, BlockPos, BlockState, ChunkPos, dust::DustSides},
    sim::{
        cost::{Cost, TooCostly},
        wiring::{DustShape, Layout, Link, Port, Search, Surroundings, WiringRules},
    },
};

/// The size of a circuit's graph, and the edits that wait for it.
#[derive(Reflect, Debug, Default, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct CircuitStats {
    /// Cells that are not empty.
    pub blocks: usize,
    /// Components that are being run. Dust and unwired consumers need no node.
    pub nodes: usize,
    /// Links from a source to a component.
    pub edges: usize,
    /// Groups of nodes that have never been wired to each other, and so run apart.
    pub islands: usize,
    /// Cells that are not empty, and that Java's plain engine holds in place of the graph.
    pub plain_blocks: usize,
    /// The edits that wait for the next tick.
    pub pending: EditCounts,
    /// The last edits that did not have to wait any longer.
    pub last_applied: EditCounts,
}

/// One end of a path that power can take.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PowerLink {
    /// The block at that end.
    pub pos: BlockPos,
    /// How much strength is lost on the way.
    pub loss: u8,
    /// Whether the path ends at the side of a repeater or comparator.
    pub side: bool,
}

/// The blocks with queued edits laid over them.
pub(super) struct Edited<'a>(&'a Circuit);

impl Layout for Edited<'_> {
    fn wiring_rules(&self) -> &WiringRules {
        self.0.graph.wiring_rules()
    }

    fn block(&self, pos: BlockPos) -> Block {
        self.0.block(pos)
    }
}

/// The blocks of both engines, without the edits that are queued.
struct Stored<'a>(&'a Circuit);

impl Layout for Stored<'_> {
    fn wiring_rules(&self) -> &WiringRules {
        self.0.graph.wiring_rules()
    }

    #[inline]
    fn block(&self, pos: BlockPos) -> Block {
        let held = self.0.world.get(pos);
        held.map_or_else(|| self.0.graph.block(pos), |cell| cell.block)
    }
}

impl Circuit {
    /// What is at `pos` and what it is doing. An empty cell holds [`Block::Air`].
    ///
    /// The strength of dust is traced from its sources on each call. To read much of it,
    /// [`cells_in`](Self::cells_in) is faster.
    pub fn get(&self, pos: BlockPos) -> BlockCell {
        let mut cells = [(pos, self.cell(pos))];
        self.derive_states(&mut cells);
        cells[0].1
    }

    /// What is built at `pos`.
    #[inline]
    pub fn block(&self, pos: BlockPos) -> Block {
        match self.edits.get(pos) {
            None => Stored(self).block(pos),
            Some(_) => self.cell(pos).block,
        }
    }

    /// Every cell that is not empty, chunk by chunk.
    pub fn cells(&self) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        let mut placed: Vec<_> = self.edits.waiting.keys().copied().collect();
        placed.sort_unstable_by_key(|pos| pos.chunk().origin());
        self.chunks().into_iter().flat_map(move |chunk| {
            let first = placed.partition_point(|pos| pos.chunk().origin() < chunk.origin());
            let edited = placed[first..]
                .iter()
                .take_while(|pos| pos.chunk() == chunk);
            self.read_chunk(chunk, edited.copied())
        })
    }

    /// The cells of one chunk that are not empty, in order of position.
    pub fn cells_in(&self, chunk: ChunkPos) -> Vec<(BlockPos, BlockCell)> {
        let waiting = &self.edits.waiting;
        let volume = ChunkPos::SIZE.pow(3);
        if waiting.len() < volume as usize {
            return self.read_chunk(
                chunk,
                waiting.keys().copied().filter(|it| it.chunk() == chunk),
            );
        }
        let offset = |it| IVec3::new(it / ChunkPos::SIZE.pow(2), it / ChunkPos::SIZE, it);
        let all = (0..volume).map(|it| chunk.origin() + offset(it) % ChunkPos::SIZE);
        self.read_chunk(chunk, all.filter(|pos| waiting.contains_key(pos)))
    }

    /// The chunks that may hold blocks, in order of position.
    pub fn chunks(&self) -> Vec<ChunkPos> {
        let edited = self.edits.waiting.keys().map(|pos| pos.chunk());
        let stored = self.graph.grid().chunks().chain(self.world.chunks());
        sorted(stored.chain(edited).collect())
    }

    /// The lowest and highest corners of the box around all blocks, found by going through them.
    pub fn bounds(&self) -> Option<(BlockPos, BlockPos)> {
        let grid = self.graph.grid();
        let stored = grid.chunks().flat_map(|chunk| grid.entries_in(chunk));
        stored
            .map(|(pos, _)| pos)
            .chain(self.world.cells().map(|(pos, _)| pos))
            .chain(self.edits.waiting.keys().copied())
            .filter(|&pos| self.edits.get(pos).is_none() || self.block(pos) != Block::Air)
            .map(|pos| (IVec3::from(pos), IVec3::from(pos)))
            .reduce(|(low, high), (pos, _)| (low.min(pos), high.max(pos)))
            .map(|(low, high)| (low.into(), high.into()))
    }

    /// How many cells are not empty.
    pub fn len(&self) -> usize {
        let pending = self.pending_counts();
        self.graph.grid().len() + self.world.len() + pending.additions - pending.removals
    }

    /// Whether there are no blocks.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The chunks in which anything may look different from when this was last called.
    ///
    /// In an app the plugin calls it, and writes a [`ChunkChanged`](crate::ChunkChanged) for each.
    pub fn take_changed_chunks(&mut self) -> Vec<ChunkPos> {
        self.world
            .mark_changed_chunks(&mut self.graph.changed_chunks);
        self.mark_restocked();
        sorted(self.graph.take_changed_chunks())
    }

    /// How dust at `pos` lies, or would lie.
    pub fn dust_shape(&self, pos: BlockPos) -> DustShape {
        let shape = DustShape::at(&self.layout(), pos);
        if !self.has_plain_engine() {
            return shape;
        }
        shape.with_sides(self.dust_sides(pos))
    }

    /// The sides that Java would store for dust at `pos`.
    pub(crate) fn dust_sides(&self, pos: BlockPos) -> DustSides {
        match self.world.get(pos).filter(|it| it.block.is_dust()) {
            Some(dust) if self.edits.is_empty() && !self.has_unwired_paste() => dust.sides,
            _ => DustShape::at(&self.layout(), pos).sides(|side| self.cell(pos.step(side))),
        }
    }

    /// The size of the graph and of the queues.
    pub fn stats(&self) -> CircuitStats {
        let mut stats = CircuitStats {
            blocks: self.len(),
            plain_blocks: self.world.len(),
            pending: self.pending_counts(),
            last_applied: self.edits.last_applied,
            ..default()
        };
        for island in self.graph.islands() {
            stats.nodes += island.nodes.len();
            stats.edges += island.edges.len();
            stats.islands += 1;
        }
        stats
    }

    /// The components, dust and conductors that the source at `pos` can power, in order of
    /// position. Queued edits are not taken into account.
    pub fn targets(&self, pos: BlockPos) -> Vec<PowerLink> {
        let mut search = Search::default();
        search.run(&Stored(self), pos);
        let mut reached: Vec<_> = match self.world.get(pos) {
            Some(_) => search.components.clone(),
            None => self.graph.links(pos).collect(),
        };
        reached.extend(search.dust.iter().chain(&search.conductors));
        reached.sort_unstable();
        reached.dedup_by_key(|link| (link.pos, link.port));
        let link = |Link { pos, port, loss }| {
            let side = port == Port::Side;
            PowerLink { pos, loss, side }
        };
        reached.into_iter().map(link).collect()
    }

    /// The sources that can power the block at `pos`, in order of position. Queued edits are not
    /// taken into account.
    pub fn sources(&self, pos: BlockPos) -> Vec<PowerLink> {
        let mut cells = vec![pos];
        cells.extend(Stored(self).block(pos).powered_through(pos));
        let mut sources = Vec::new();
        for source in Surroundings::of(&Stored(self), &cells).nodes {
            let links = self.targets(source).into_iter().filter(|it| it.pos == pos);
            sources.extend(links.map(|link| PowerLink {
                pos: source,
                ..link
            }));
        }
        sources
    }

    /// Refuses blocks that would cost too much to wire, queued ones included.
    pub(crate) fn check_cost(&self) -> Result<(), TooCostly> {
        let grid = self.graph.grid();
        let stored = grid.chunks().flat_map(|chunk| self.graph.cells_in(chunk));
        let stored = stored.chain(self.world.cells());
        let queued = self.edits.waiting.iter();
        let queued = queued.filter_map(|(&pos, edit)| Some((pos, edit.placed?)));
        Cost::of_wiring(self.rules(), &self.layout(), stored.chain(queued)).map(drop)
    }

    /// The sinks that may have power, some of them twice. One that is being pushed is given at the
    /// cell that it is going to.
    pub(crate) fn sinks(&self) -> Vec<(BlockPos, BlockState)> {
        let mut cells: Vec<_> = if self.has_unwired_paste() {
            self.cells().collect()
        } else {
            let nodes = self.graph.islands().flat_map(|island| {
                let nodes = island.nodes.positions();
                nodes.filter(|&(id, _)| island.nodes.behavior(id) == Behavior::Sink)
            });
            let queued = self.edits.waiting.keys().copied();
            let held = self.world.cells().filter(|it| it.1.block == Block::Sink);
            let positions = nodes
                .map(|(_, pos)| pos)
                .chain(held.map(|it| it.0))
                .chain(queued);
            positions.map(|pos| (pos, self.cell(pos))).collect()
        };
        cells.extend(self.moving_blocks().map(|moving| (moving.to, moving.cell)));
        let sinks = cells.into_iter().filter(|it| it.1.block == Block::Sink);
        sinks.map(|(pos, cell)| (pos, cell.state)).collect()
    }

    /// Has the cell's chunk reported as changed.
    pub(crate) fn mark_changed(&mut self, pos: BlockPos) {
        self.graph.changed_chunks.mark_around(pos);
    }

    pub(crate) fn mark_chunks(&mut self, chunks: impl Iterator<Item = ChunkPos>) {
        let origins = chunks.map(ChunkPos::origin);
        self.graph.changed_chunks.mark_all(origins);
    }

    pub(super) fn layout(&self) -> Edited<'_> {
        Edited(self)
    }

    /// Like [`get`](Self::get), but without the strength of dust or whether a piston is extended.
    #[inline]
    pub(super) fn cell(&self, pos: BlockPos) -> BlockCell {
        let Some(edit) = self.edits.get(pos) else {
            return self.stored(pos);
        };
        let cell = edit.placed.unwrap_or_else(|| self.stored(pos));
        edit.action.map_or(cell, |action| action.preview(cell))
    }

    /// Like [`cell`](Self::cell), but without the edits that are queued.
    #[inline]
    pub(super) fn stored(&self, pos: BlockPos) -> BlockCell {
        let held = self.world.get(pos);
        held.map_or_else(|| self.graph.cell(pos), |cell| cell.inner)
    }

    fn read_chunk(
        &self,
        chunk: ChunkPos,
        edited: impl Iterator<Item = BlockPos>,
    ) -> Vec<(BlockPos, BlockCell)> {
        let mut cells: Vec<_> = self
            .graph
            .cells_in(chunk)
            .chain(self.world.cells_in(chunk))
            .collect();
        cells.retain(|&(pos, _)| self.edits.get(pos).is_none());
        cells.extend(edited.map(|pos| (pos, self.cell(pos))));
        cells.retain(|(_, cell)| cell.block != Block::Air);
        cells.sort_unstable_by_key(|&(pos, _)| pos);
        self.derive_states(&mut cells);
        cells
    }

    pub(super) fn derive_states(&self, cells: &mut [(BlockPos, BlockCell)]) {
        let (mut dust, mut states) = (Vec::new(), Vec::new());
        for (pos, cell) in cells {
            let is_derived = cell.block.is_dust() || matches!(cell.block, Block::Piston { .. });
            if !is_derived || self.edits.get(*pos).is_none() && self.world.get(*pos).is_some() {
                continue;
            }
            if let Block::Piston { facing, .. } = cell.block {
                cell.state.active = self.is_extended(*pos, facing);
            } else if self.edits.get(*pos).is_none() {
                dust.push(*pos);
                states.push(&mut cell.state);
            }
        }
        for (state, level) in states.into_iter().zip(self.graph.dust_levels(&dust)) {
            *state = BlockState::powered(level);
        }
    }
}

fn sorted(chunks: HashSet<ChunkPos>) -> Vec<ChunkPos> {
    let mut chunks: Vec<_> = chunks.into_iter().collect();
    chunks.sort_unstable_by_key(|chunk| chunk.origin());
    chunks
}
