//! The graph's wiring: gives components their nodes and edges, and merges their islands.

use std::mem;

use bevy::{math::IVec3, platform::collections::HashSet};

use super::{Graph, cells::NodeAddress, terrain::Blocks};
use crate::{
    block::{
        Behavior, Block, BlockCell, BlockClass, BlockPos, BlockState, ChunkPos, Facing, Heading,
        MAX_POWER, Rules,
    },
    sim::{
        grid::Grid,
        ids::{EntryId, IslandId, NodeId},
        island::{NodeConfig, scheduler::MergeOrder, truth_table::ContainerReading},
        wiring::{Layout, Link, Port, Reach, Search},
    },
};

/// How many chunks away from a block a source that powers it can be.
const REACH_IN_CHUNKS: i32 = 2;

/// What the edits in hand have left to do.
#[derive(Debug, Default, Clone)]
pub(super) struct PendingWiring {
    /// Chunks that were pasted into and have yet to be wired.
    pub pasted_chunks: HashSet<ChunkPos>,
    /// Nodes whose inputs have been touched.
    pub stale: Vec<BlockPos>,
    /// Nodes that have been created.
    pub created: Vec<BlockPos>,
    /// Cells that only the plain engine can run.
    pub unfit: Vec<BlockPos>,
    /// Kept for its buffers.
    search: Search,
}

impl Graph {
    /// Writes a cell, removing the node that was there.
    pub(super) fn store(&mut self, pos: BlockPos, cell: BlockCell) {
        let Some(address) = self.cells.set_plain(pos, cell) else {
            return;
        };
        let island = self.islands.wake(address.island);
        island.remove(address.node, &mut self.pending.stale);
        if island.nodes.len() == 0 {
            self.islands.remove(address.island);
        }
    }

    /// Gives the plain cell at `pos` a node in that island.
    pub(super) fn add_node(&mut self, pos: BlockPos, island: IslandId) -> NodeAddress {
        let mut cell = self.cell(pos);
        if cell.block.is_dust() {
            cell.state = BlockState::powered(self.dust_levels(&[pos])[0]);
        }
        let node = self.islands.wake(island).add(pos, cell);
        let address = NodeAddress { island, node };
        self.cells.attach_node(pos, cell.block, address);
        address
    }

    pub(super) fn add_lone_node(&mut self, pos: BlockPos) -> NodeAddress {
        let island = self.islands.add();
        self.add_node(pos, island)
    }

    /// Searches again from all that could reach the chunks that were pasted into.
    pub(super) fn rewire_near_paste(&mut self) {
        let mut chunks = mem::take(&mut self.pending.pasted_chunks);
        for axis in [IVec3::X, IVec3::Y, IVec3::Z] {
            let along_axis = |chunk: &ChunkPos| {
                let (origin, step) = (chunk.origin(), axis * ChunkPos::SIZE);
                (-REACH_IN_CHUNKS..=REACH_IN_CHUNKS).map(move |it| (origin + step * it).chunk())
            };
            chunks = chunks.iter().flat_map(along_axis).collect();
        }
        chunks.retain(|&chunk| self.grid().has_chunk(chunk));
        let cells = self.components_in(chunks);
        self.rewire(&cells);
    }

    /// All in these chunks that may have or need a node, in order of position. As they are about to
    /// be wired, the chunks count as changed.
    pub(super) fn components_in(&mut self, chunks: HashSet<ChunkPos>) -> Vec<BlockPos> {
        let mut cells = Vec::new();
        for (pos, cell) in chunks.iter().flat_map(|&chunk| self.cells_in(chunk)) {
            match cell.block.class() {
                None | Some(BlockClass::Conductor) => {}
                Some(BlockClass::Transporter) if !self.cells.has_dust_nodes() => {}
                Some(_) => cells.push(pos),
            }
            if let Block::Observer { watches } = cell.block {
                cells.push(pos.step(watches));
            }
        }
        self.changed_chunks
            .mark_all(chunks.into_iter().map(ChunkPos::origin));
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Searches again from each of these cells, which are in order of position.
    pub(super) fn rewire(&mut self, cells: &[BlockPos]) {
        // Searches tell watched dust by its node, so that comes first.
        for &pos in cells {
            if self.block(pos).is_dust() {
                self.update_dust_node(pos);
            }
        }
        let mut search = mem::take(&mut self.pending.search);
        let mut buffer = Vec::new();
        let mut searchers = Grid::default();
        for (index, &pos) in cells.iter().enumerate() {
            if self.cells.node(pos).is_none() {
                if !self.needs_node(pos) {
                    continue;
                }
                self.add_lone_node(pos);
                self.pending.created.push(pos);
            }
            search.run(&Blocks::new(&self.cells, self.edition).nearby(), pos);
            if self.wiring_rules().dust_sends_updates {
                self.join_sharers(cells, index, &search, &mut searchers);
                self.link_updated_lamps(pos, &mut search);
            }
            if self.cells.has_dust_nodes() {
                let has_node = |dust: &&Link| self.cells.node(dust.pos).is_some();
                search
                    .components
                    .extend(search.dust.iter().filter(has_node));
                search.components.sort_unstable();
            }
            self.set_links(pos, &search, &mut buffer);
            self.configure(pos);
        }
        self.pending.search = search;
    }

    /// Puts the source at that `index` of `cells` in one island with the earlier ones that reach the
    /// same dust. For each piece, `searchers` has the latest of them, counting from 1.
    fn join_sharers(
        &mut self,
        cells: &[BlockPos],
        index: usize,
        search: &Search,
        searchers: &mut Grid,
    ) {
        let mut joined = EntryId::EMPTY;
        for dust in &search.dust {
            let sharer = searchers.replace(dust.pos, EntryId::new(index + 1));
            if sharer != EntryId::EMPTY && sharer != mem::replace(&mut joined, sharer) {
                self.join(cells[sharer.index() - 1], cells[index]);
            }
        }
    }

    /// Adds a link that carries nothing to each lamp that a tick of `source` may update.
    fn link_updated_lamps(&self, source: BlockPos, search: &mut Search) {
        let block = self.block(source);
        let has_ticks = !matches!(
            block.behavior(),
            Behavior::Lever | Behavior::Source | Behavior::Constant
        );
        if !block.is_source() || !has_ticks {
            return;
        }
        let (links, port, loss) = (&mut search.components, Port::Main, MAX_POWER);
        let (known, dust) = (links.len(), search.dust.iter().map(|link| link.pos));
        let lamps = self.cells.lamps();
        lamps.for_each_near(source, dust, |pos| links.push(Link { pos, port, loss }));
        if links.len() > known {
            links.sort_unstable();
            links.dedup_by_key(|link| (link.pos, link.port));
        }
    }

    /// Dust has a node only while an observer watches it.
    fn update_dust_node(&mut self, pos: BlockPos) {
        let is_watched = self.observers_of(pos).next().is_some();
        let has_node = self.cells.node(pos).is_some();
        if is_watched && !has_node {
            self.add_lone_node(pos);
        } else if has_node && !is_watched {
            self.store(pos, self.cell(pos));
        }
    }

    /// An idle consumer gets a node only once something is wired to it, as builders use lamps and
    /// trapdoors by the thousand for decoration.
    fn needs_node(&self, pos: BlockPos) -> bool {
        let BlockCell { block, state, .. } = self.cell(pos);
        let is_busy = || {
            state != BlockState::OFF
                || block.is_readable_component()
                || self.observers_of(pos).next().is_some()
        };
        block.is_source() || block.is_consumer() && is_busy()
    }

    fn set_links(&mut self, source: BlockPos, search: &Search, buffer: &mut Vec<(NodeId, Link)>) {
        let links = &search.components;
        for link in links {
            self.join(source, link.pos);
        }
        let Some(address) = self.cells.node(source) else {
            return;
        };
        let with_target = |&link: &Link| Some((self.cells.node(link.pos)?.node, link));
        buffer.clear();
        buffer.extend(links.iter().filter_map(with_target));

        let island = self.islands.wake(address.island);
        let stale = &mut self.pending.stale;
        island.set_edges(address.node, buffer, stale);
        island.nodes.mark_stale(address.node, stale);
        island.nodes.details_mut(address.node).reach = Reach::of(source, search);
    }

    /// Puts the nodes at `first` and `second` in one island, creating the second if need be.
    fn join(&mut self, first: BlockPos, second: BlockPos) {
        let Some(NodeAddress { island: own, .. }) = self.cells.node(first) else {
            return;
        };
        let Some(NodeAddress { island: other, .. }) = self.cells.node(second) else {
            self.add_node(second, own);
            self.pending.created.push(second);
            return;
        };
        if own == other {
            return;
        }
        // Moving the smaller bounds how often any node is moved. The first one's ticks run first.
        if self.islands[own].nodes.len() < self.islands[other].nodes.len() {
            self.move_island(own, other, MergeOrder::OtherFirst);
        } else {
            self.move_island(other, own, MergeOrder::OwnFirst);
        }
    }

    fn move_island(&mut self, from: IslandId, island: IslandId, order: MergeOrder) {
        let moved = self.islands.remove(from);
        let positions: Vec<_> = moved.nodes.positions().collect();
        let earlier_nodes = self.islands.wake(island).merge(moved, order);
        for (node, pos) in positions {
            let node = node.after(earlier_nodes);
            self.cells.move_node(pos, NodeAddress { island, node });
        }
    }

    /// Tells the node at `pos` what it needs to know of its surroundings.
    pub(super) fn configure(&mut self, pos: BlockPos) {
        let block = self.block(pos);
        let mut listeners: Vec<_> = self.observers_of(pos).collect();
        if block.is_readable_component() {
            listeners.extend(self.comparators_reading(pos));
            listeners.sort_unstable();
        }
        for &listener in &listeners {
            self.join(pos, listener);
        }

        let addresses = listeners.iter().filter_map(|&pos| self.cells.node(pos));
        let mut config = NodeConfig {
            listeners: addresses.map(|address| address.node).collect(),
            faces_diode: false,
            lock_updates_lamp: self.lock_updates_lamp(pos, block),
            reading: ContainerReading::None,
            burnout: self.burnout,
        };
        if let Block::Repeater { output, .. } | Block::Comparator { output, .. } = block {
            let ahead = self.block(pos.step(output));
            config.faces_diode = ahead.is_diode() && !ahead.is_diode_towards(output.opposite());
        }
        if let Block::Comparator { output, .. } = block {
            config.reading = self.container_reading(pos, output);
        }
        if let Some(address) = self.cells.node(pos) {
            let island = self.islands.wake(address.island);
            island.configure(address.node, config);
            // Once burnt out, it waits for any update at all, and few of those have an edge.
            if self.edition.rules == Rules::Java
                && island.nodes.details(address.node).device.can_burn_out
                && island.links(address.node).any(|link| link.pos == pos)
            {
                self.pending.unfit.push(pos);
            }
        }
    }

    /// Whether `block` is a repeater that can be locked, and would then update a lamp ahead of it.
    fn lock_updates_lamp(&self, pos: BlockPos, block: Block) -> bool {
        let Block::Repeater { output, .. } = block else {
            return false;
        };
        let locks = |way: Heading| self.block(pos.step(way.opposite())).is_diode_towards(way);
        let is_lamp = |pos| self.block(pos) == Block::Lamp;
        let (across, ahead) = (output.clockwise(), pos.step(output));
        self.wiring_rules().dust_sends_updates
            && (locks(across) || locks(across.opposite()))
            && (is_lamp(ahead) || Facing::ALL.iter().any(|&side| is_lamp(ahead.step(side))))
    }

    fn container_reading(&self, comparator: BlockPos, output: Heading) -> ContainerReading {
        let Some(container) = self.container_behind(comparator, output) else {
            return ContainerReading::None;
        };
        let level = self.reading(container);
        let is_behind_conductor = container != comparator.step(output.opposite());
        if is_behind_conductor && self.wiring_rules().full_signal_hides_container {
            ContainerReading::ReplacesUnlessFull(level)
        } else {
            ContainerReading::Replaces(level)
        }
    }

    pub(super) fn comparators_reading(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> {
        self.comparators_before(pos)
            .filter(move |&reader| match self.block(reader) {
                Block::Comparator { output, .. } => {
                    self.container_behind(reader, output) == Some(pos)
                }
                _ => false,
            })
    }
}
