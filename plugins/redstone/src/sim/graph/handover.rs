//! Gives blocks to Java's plain engine and takes them back, with all that they are waiting for.

use std::mem;

use bevy::platform::collections::HashSet;

use super::{Graph, cells::Entry};
use crate::{
    block::{Behavior, BlockCell, BlockPos},
    sim::{
        grid::{brick_corner, cell_of_brick},
        island::{Island, tick_queue::Priority},
        memory::Memories,
    },
};

/// A scheduled tick on its way from one engine to the other.
#[derive(Debug, Clone, Copy)]
pub(crate) struct WaitingTick {
    pub pos: BlockPos,
    pub cell: BlockCell,
    pub ticks_left: u8,
    /// How long it waits in all.
    pub delay: u8,
    pub priority: Priority,
}

/// Cells that agree with their neighbors, or have a tick in which they will.
#[derive(Debug)]
pub(crate) struct Handover {
    /// With what a comparator reads of each, if that is a hopper.
    pub cells: Vec<(BlockPos, BlockCell, Option<u8>)>,
    /// Those that are due together are in running order.
    pub ticks: Vec<WaitingTick>,
    pub memories: Memories,
}

impl Graph {
    /// The cells of a brick that are not empty: the index of each, and whether it has a tick.
    pub fn cells_of_brick(
        &self,
        corner: BlockPos,
    ) -> impl Iterator<Item = (usize, BlockCell, bool)> {
        let entries = self.cells.entries_of_brick(corner);
        entries.map(|(index, entry)| (index, self.read(entry), self.is_pending(entry)))
    }

    pub fn has_tick(&self, pos: BlockPos) -> bool {
        self.is_pending(self.cells.entry(pos))
    }

    /// The cells that wiring has found to be beyond the graph, since this was last called.
    pub fn take_unfit(&mut self) -> Vec<BlockPos> {
        mem::take(&mut self.pending.unfit)
    }

    /// Empties the bricks at these corners, to which nothing else may be wired.
    pub fn withdraw(&mut self, corners: &[BlockPos]) -> (Vec<WaitingTick>, Memories) {
        let leaving: HashSet<_> = corners.iter().copied().collect();
        let mut cells = Vec::new();
        for &corner in corners {
            let indices = self.cells.entries_of_brick(corner);
            cells.extend(indices.map(|(index, _)| cell_of_brick(corner, index)));
        }
        cells.sort_unstable();

        let (mut ticks, mut memories) = (Vec::new(), Memories::default());
        let mut seen = HashSet::new();
        for address in cells.iter().filter_map(|&pos| self.cells.node(pos)) {
            let island = &self.islands[address.island];
            island.recall(address.node, &mut memories);
            if seen.insert(address.island.index()) {
                let waiting = island.scheduler.ticks.entries(self.now()).into_iter();
                let waiting = waiting.map(|tick| WaitingTick {
                    pos: island.nodes.details(tick.node).pos,
                    cell: island.nodes.cell(tick.node),
                    ticks_left: tick.delay as u8,
                    delay: island.whole_delay(tick),
                    priority: tick.priority,
                });
                ticks.extend(waiting.filter(|it| leaving.contains(&brick_corner(it.pos))));
            }
        }

        let stale = self.pending.stale.len();
        for pos in cells {
            self.store(pos, BlockCell::default());
        }
        self.pending.stale.truncate(stale);
        (ticks, memories)
    }

    /// Takes in cells, and reacts to none of it. Those that were `replaced` lose their old ticks.
    pub fn adopt(&mut self, handover: Handover, replaced: &HashSet<BlockPos>) {
        let mut rebuilt = Vec::new();
        for (pos, cell, reading) in handover.cells {
            self.changed_chunks.mark_around(pos);
            let old = self.cell(pos);
            let is_refilled = reading.is_some_and(|it| it != self.reading(pos));
            if replaced.contains(&pos) || is_refilled || !self.update_in_place(pos, old, cell) {
                rebuilt.push(pos);
                rebuilt.extend(
                    [old, cell]
                        .iter()
                        .filter_map(|it| it.block.powered_through(pos)),
                );
                self.store(pos, cell);
                if let Some(reading) = reading {
                    self.set_reading(pos, reading);
                }
            }
        }
        if !rebuilt.is_empty() {
            let sources = self.sources_around(&rebuilt);
            self.rewire(&sources);
        }
        self.pending.created.clear();

        for pos in handover.memories.cells() {
            self.for_each_node(&[pos], |island, id| island.remind(id, &handover.memories));
        }
        for tick in handover.ticks {
            self.for_each_node(&[tick.pos], |island, id| {
                island.resume_tick(id, tick.ticks_left, tick.delay, tick.priority);
            });
        }
        let stale = mem::take(&mut self.pending.stale);
        self.for_each_node(&stale, Island::accept_edges);
    }

    /// Returns whether the cell now is `new`, with its node and its tick as they were.
    fn update_in_place(&mut self, pos: BlockPos, old: BlockCell, new: BlockCell) -> bool {
        if old.with_state(new.state) != new {
            return false;
        }
        match (new.block.behavior(), self.cells.node(pos)) {
            // Its strength, or its lock, follows from the wiring.
            (Behavior::Dust, _) => true,
            (Behavior::Repeater, _) => old.state.active == new.state.active,
            (_, Some(address)) if new.block.is_consumer() => {
                let island = self.islands.wake(address.island);
                island.set_consumer_state(address.node, new.state);
                true
            }
            _ => old.state == new.state,
        }
    }

    fn is_pending(&self, entry: Entry) -> bool {
        match entry {
            Entry::Plain(_) => false,
            Entry::Node(address) => self.islands[address.island].nodes[address.node].is_pending(),
        }
    }
}
