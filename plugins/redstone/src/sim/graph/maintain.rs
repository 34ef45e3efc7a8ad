//! Brings the graph up to date with edits, at a cost that depends only on what they touch.

use std::mem;

use bevy::{platform::collections::HashSet, prelude::*};

use super::{Graph, Home};
use crate::{
    Block, BlockCell, BlockClass, BlockPos, BlockState, ChunkPos, Facing, Heading, MAX_POWER,
    Rules,
    sim::engine::{Action, Context, Island, Reading},
    sim::wiring::{Layout, Reach, Surroundings},
};

/// How many chunks away from a block a source that powers it can be.
const REACH_IN_CHUNKS: i32 = 2;

/// A block, or air, to put in place of what is there.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Placement {
    pub pos: BlockPos,
    pub cell: BlockCell,
    /// A piston brought it, which sets off an observer.
    pub was_pushed: bool,
}

impl Graph {
    /// Stores a cell at once. Wiring waits for [`Self::wire_pasted`].
    pub fn paste(&mut self, pos: BlockPos, cell: BlockCell) {
        self.store(pos, cell);
        if self.pasted.insert(pos.chunk()) {
            self.mark_changed(pos);
        }
        if let Block::Piston { .. } = cell.block {
            self.stirred_pistons.push(pos);
        }
    }

    #[inline]
    pub fn has_unwired_paste(&self) -> bool {
        !self.pasted.is_empty()
    }

    pub fn wire_pasted(&mut self) {
        if self.has_unwired_paste() {
            let nodes = self.take_nodes_near_paste();
            self.rewire(&nodes);
            let fresh = mem::take(&mut self.fresh);
            self.for_each_node(&fresh, Island::assume_input);
            self.settle(fresh, &[]);
            self.stale.shrink_to_fit();
        }
    }

    /// Applies placements, which are in order of position, all at the same moment.
    pub fn place(&mut self, placements: &[Placement]) {
        let mut cells = Vec::with_capacity(placements.len());
        for &Placement { pos, cell, .. } in placements {
            cells.push(pos);
            cells.extend(cell.block.powered_through(pos));
            cells.extend(self.block(pos).powered_through(pos));
        }
        let is_bedrock = self.rules == Rules::Bedrock;
        if is_bedrock {
            let dust = Surroundings::of(self, &cells).dust;
            let levels = self.dust_levels(&dust);
            self.held_dust.extend(dust.into_iter().zip(levels));
        }
        for &Placement { pos, cell, .. } in placements {
            self.store(pos, cell);
            if is_bedrock && cell.block.is_dust() {
                self.held_dust.insert(pos, cell.state.power);
            }
        }
        let Surroundings { nodes, dust } = Surroundings::of(self, &cells);
        self.changed_chunks
            .extend(dust.iter().map(|pos| pos.chunk()));
        self.rewire(&nodes);
        let fresh = mem::take(&mut self.fresh);
        self.settle(fresh, placements);
    }

    /// Does something to the block at `pos`, which must be of a kind that it can be done to.
    #[inline]
    pub fn act(&mut self, pos: BlockPos, action: Action) {
        let home = self.home(pos).unwrap_or_else(|| self.add_lone_node(pos));
        self.wake(home.island).act(home.index, action);
        if let Action::Retune(block) = action {
            self.blocks[self.grid.get(pos) as usize] = block;
            self.mark_changed(pos);
            self.alert_neighbours(pos);
            self.configure(pos);
            self.for_each_node(&[pos], Island::refresh);
            self.for_each_node(&[pos], |island, _| island.tell_listeners());
        }
        self.collect_reports(home.island);
    }

    pub fn set_burnout(&mut self, burnout: bool) {
        self.wire_pasted();
        self.burnout = burnout;
        let members = self.islands().flat_map(Island::members);
        let mut torches = Vec::from_iter(members.map(|(_, pos)| pos));
        torches.retain(|&pos| matches!(self.block(pos), Block::Torch { .. }));
        torches.iter().for_each(|&pos| self.configure(pos));
        self.for_each_node(&torches, Island::refresh);
    }

    pub(super) fn take_nodes_near_paste(&mut self) -> Vec<BlockPos> {
        let mut chunks = mem::take(&mut self.pasted);
        for axis in [IVec3::X, IVec3::Y, IVec3::Z] {
            let along_axis = |chunk: &ChunkPos| {
                let (origin, step) = (chunk.origin(), axis * ChunkPos::SIZE);
                (-REACH_IN_CHUNKS..=REACH_IN_CHUNKS).map(move |it| (origin + step * it).chunk())
            };
            chunks = HashSet::from_iter(chunks.iter().flat_map(along_axis));
        }
        chunks.retain(|&chunk| self.grid.has_chunk(chunk));

        let mut nodes = Vec::new();
        for (pos, cell) in chunks.iter().flat_map(|&chunk| self.cells_in(chunk)) {
            match cell.block.class() {
                None | Some(BlockClass::Conductor) => {}
                Some(BlockClass::Transporter) if self.watched_dust == 0 => {}
                Some(_) => nodes.push(pos),
            }
            if let Block::Observer { watches } = cell.block {
                nodes.push(pos.step(watches));
            }
        }
        self.changed_chunks.extend(chunks);
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// Searches again from each of these cells, which are in order of position.
    pub(super) fn rewire(&mut self, cells: &[BlockPos]) {
        // Searches tell watched dust by its node, so that comes first.
        for &pos in cells {
            if self.block(pos).is_dust() {
                let is_watched = self.observers_of(pos).next().is_some();
                match self.home(pos) {
                    None if is_watched => _ = self.add_lone_node(pos),
                    Some(_) if !is_watched => self.store(pos, self.cell(pos)),
                    _ => {}
                }
            }
        }
        let mut search = mem::take(&mut self.search);
        let mut links = Vec::new();
        for &pos in cells {
            if self.home(pos).is_none() {
                if !self.needs_node(pos) {
                    continue;
                }
                self.add_lone_node(pos);
                self.fresh.push(pos);
            }
            search.run(self, pos);
            if self.watched_dust > 0 {
                let watched = search.dust.iter().filter(|it| self.home(it.pos).is_some());
                search.components.extend(watched);
                search.components.sort_unstable();
            }
            self.link(pos, &search.components, &mut links);
            self.configure(pos);
        }
        self.search = search;
    }

    /// An idle consumer gets a node only once something is wired to it, as builders use lamps and
    /// trapdoors by the thousand for decoration.
    fn needs_node(&self, pos: BlockPos) -> bool {
        let BlockCell { block, state, .. } = self.cell(pos);
        let is_busy = || {
            state != BlockState::OFF
                || block == Block::CopperBulb
                || self.observers_of(pos).next().is_some()
        };
        block.is_source() || block.is_consumer() && is_busy()
    }

    fn add_lone_node(&mut self, pos: BlockPos) -> Home {
        let island = self.new_island();
        self.add_node(pos, island)
    }

    fn link(&mut self, source: BlockPos, targets: &[Reach], links: &mut Vec<(u32, Reach)>) {
        targets
            .iter()
            .for_each(|target| self.join(source, target.pos));
        links.clear();
        links.extend(
            targets
                .iter()
                .filter_map(|&it| Some((self.home(it.pos)?.index, it))),
        );
        let mut stale = mem::take(&mut self.stale);
        self.for_each_node(&[source], |island, index| {
            island.set_edges(index, links, &mut stale);
            island.mark_stale(index, &mut stale);
        });
        self.stale = stale;
    }

    fn configure(&mut self, pos: BlockPos) {
        let block = self.block(pos);
        let mut listeners = Vec::from_iter(self.observers_of(pos));
        if block == Block::CopperBulb {
            listeners.extend(self.comparators_reading(pos));
            listeners.sort_unstable();
        }
        listeners
            .iter()
            .for_each(|&listener| self.join(pos, listener));
        let listeners = listeners
            .iter()
            .filter_map(|&it| Some(self.home(it)?.index));
        let listeners = listeners.collect();

        let mut context = Context {
            faces_diode: false,
            reading: Reading::None,
            burnout: self.burnout,
        };
        if let Block::Repeater { output, .. } | Block::Comparator { output, .. } = block {
            context.faces_diode = self.block(pos.step(output)).is_diode();
        }
        if let Block::Comparator { output, .. } = block {
            context.reading = self.reading(pos, output);
        }
        if let Some(home) = self.home(pos) {
            (self.wake(home.island)).configure(home.index, context, listeners);
        }
    }

    fn reading(&self, comparator: BlockPos, output: Heading) -> Reading {
        let Some((pos, is_far)) = self.read_by(comparator, output) else {
            return Reading::None;
        };
        let cell = self.cell(pos);
        let level = match cell.block {
            Block::Container { level, .. } => level,
            _ => u8::from(cell.state.active) * MAX_POWER,
        };
        match is_far && self.rules == Rules::Java {
            true => Reading::ReplacesUnlessFull(level),
            false => Reading::Replaces(level),
        }
    }

    fn comparators_reading(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> {
        (Heading::ALL.into_iter())
            .flat_map(move |way| [pos.step(way), pos.step(way).step(way)])
            .filter(move |&reader| match self.block(reader) {
                Block::Comparator { output, .. } => {
                    self.read_by(reader, output).is_some_and(|it| it.0 == pos)
                }
                _ => false,
            })
    }

    /// Lets the components react to their new wiring.
    fn settle(&mut self, mut fresh: Vec<BlockPos>, placements: &[Placement]) {
        fresh.sort_unstable();
        self.for_each_node(&fresh, Island::blindfold);
        for placement in placements {
            self.alert_neighbours(placement.pos);
        }

        let mut stale = mem::take(&mut self.stale);
        stale.sort_unstable();
        stale.dedup();
        self.changed_chunks
            .extend(stale.iter().map(|pos| pos.chunk()));
        self.for_each_node(&stale, Island::refresh);
        self.for_each_node(&stale, |island, _| island.tell_listeners());

        self.for_each_node(&fresh, Island::start);
        for &Placement {
            pos,
            cell,
            was_pushed,
        } in placements
        {
            if was_pushed && matches!(cell.block, Block::Observer { .. }) {
                self.for_each_node(&[pos], Island::alert_observer);
            }
        }
        for pos in stale {
            if let Some(home) = self.home(pos) {
                self.collect_reports(home.island);
            }
        }
    }

    /// Tells those who care that the block at `pos` is another one.
    fn alert_neighbours(&mut self, pos: BlockPos) {
        let observers = Vec::from_iter(self.observers_of(pos));
        self.for_each_node(&observers, Island::alert_observer);
        if self.rules == Rules::Bedrock {
            self.for_each_node(&Facing::ALL.map(|side| pos.step(side)), Island::rekindle);
        }
    }

    pub(super) fn for_each_node(
        &mut self,
        cells: &[BlockPos],
        mut visit: impl FnMut(&mut Island, u32),
    ) {
        for &pos in cells {
            if let Some(home) = self.home(pos) {
                visit(self.wake(home.island), home.index);
            }
        }
    }
}
