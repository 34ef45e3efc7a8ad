//! Brings the graph up to date with edits, at a cost that depends only on what they touch.

use std::mem;

use super::{Graph, terrain::Blocks};
use crate::{
    block::{Behavior, BlockCell, BlockPos, Facing},
    sim::{
        action::Action,
        island::Island,
        wiring::{Layout, Surroundings},
    },
};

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
        if self.pending.pasted_chunks.insert(pos.chunk()) {
            self.changed_chunks.mark(pos);
        }
        if cell.block.behavior() == Behavior::Piston {
            self.reports.updated_machines.push(pos);
        }
    }

    #[inline]
    pub fn has_unwired_paste(&self) -> bool {
        !self.pending.pasted_chunks.is_empty()
    }

    pub fn wire_pasted(&mut self) {
        if self.has_unwired_paste() {
            self.rewire_near_paste();
            let created = mem::take(&mut self.pending.created);
            self.for_each_node(&created, Island::assume_input);
            // One that was there before may have got its first power from the paste.
            let is_piston =
                |pos: &&BlockPos| self.cells.block(**pos).behavior() == Behavior::Piston;
            let machines = &mut self.reports.updated_machines;
            machines.extend(created.iter().filter(is_piston));
            machines.sort_unstable();
            machines.dedup();
            self.update_nodes(created, &[], 0);
            self.pending.stale.shrink_to_fit();
        }
    }

    /// Applies placements, which are in order of position, all made `lag` game ticks ago.
    pub fn place(&mut self, placements: &[Placement], lag: u64) {
        let mut cells = Vec::with_capacity(placements.len());
        for &Placement { pos, cell, .. } in placements {
            cells.push(pos);
            cells.extend(cell.block.powered_through(pos));
            cells.extend(self.block(pos).powered_through(pos));
        }
        if self.edition.dust_period.is_some() {
            self.hold_dust(&cells, placements);
        }
        for placement in placements {
            self.store(placement.pos, placement.cell);
        }
        let Surroundings { nodes, dust } = Surroundings::of(self, &cells);
        self.changed_chunks.mark_all(dust);
        self.rewire(&nodes);
        let created = mem::take(&mut self.pending.created);
        self.update_nodes(created, placements, lag);
    }

    /// Does something to the block at `pos`, which must be of a kind that it can be done to.
    #[inline]
    pub fn act(&mut self, pos: BlockPos, action: Action) {
        let address = match self.cells.node(pos) {
            Some(address) => address,
            None => self.add_lone_node(pos),
        };
        let lag = self.edition.edit_timing.lag();
        let island = self.islands.wake(address.island);
        let blocks = Blocks::new(&self.cells, self.edition);
        island.act(address.node, action, lag, &blocks);
        if let Action::Retune(block) = action {
            self.cells.set_node_block(pos, block);
            self.changed_chunks.mark(pos);
            self.update_neighbors(pos, lag);
            self.configure(pos);
            self.for_each_node(&[pos], Island::update);
            self.for_each_node(&[pos], |island, _| island.notify_listeners());
        }
        self.islands
            .collect_reports(address.island, &mut self.reports);
    }

    /// Whether the tick that has just run showed the result of a step.
    #[inline]
    pub fn is_step_tick(&self) -> bool {
        let period = self.edition.dust_period;
        period.is_some_and(|period| self.now().is_multiple_of(period))
    }

    /// Shows the observers that face `pos` a change that was made there `lag` game ticks ago.
    pub fn trigger_observers_of(&mut self, pos: BlockPos, lag: u64) {
        let observers: Vec<_> = self.observers_of(pos).collect();
        self.for_each_node(&observers, |island, id| island.trigger_observer(id, lag));
    }

    /// Shows the observer at `pos` a change.
    pub fn trigger_observer(&mut self, pos: BlockPos) {
        self.for_each_node(&[pos], |island, id| island.trigger_observer(id, 0));
    }

    /// Turns on the observers that face `pos`, with no delay.
    pub fn fire_observers_of(&mut self, pos: BlockPos) {
        let observers: Vec<_> = self.observers_of(pos).collect();
        self.for_each_node(&observers, Island::fire_observer);
    }

    pub fn set_burnout(&mut self, burnout: bool) {
        self.wire_pasted();
        self.burnout = burnout;
        let torches: Vec<_> = self
            .islands()
            .flat_map(|island| island.nodes.positions())
            .map(|(_, pos)| pos)
            .filter(|&pos| self.block(pos).behavior() == Behavior::Torch)
            .collect();
        for &pos in &torches {
            self.configure(pos);
        }
        self.for_each_node(&torches, Island::update);
    }

    /// Has the dust near `cells` keep its strength, and placed dust the one that it comes with.
    fn hold_dust(&mut self, cells: &[BlockPos], placements: &[Placement]) {
        let dust = Surroundings::of(self, cells).dust;
        let levels = self.dust_levels(&dust);
        self.held_dust.hold(dust.into_iter().zip(levels));
        let placed = placements.iter().filter(|it| it.cell.block.is_dust());
        self.held_dust
            .hold(placed.map(|dust| (dust.pos, dust.cell.state.power)));
    }

    /// Lets the components react to their new wiring.
    fn update_nodes(&mut self, mut created: Vec<BlockPos>, placements: &[Placement], lag: u64) {
        created.sort_unstable();
        self.for_each_node(&created, Island::suspend_observer);
        for placement in placements {
            self.update_neighbors(placement.pos, lag);
        }

        let mut stale = mem::take(&mut self.pending.stale);
        stale.sort_unstable();
        stale.dedup();
        self.changed_chunks.mark_all(stale.iter().copied());
        self.for_each_node(&stale, Island::update);
        self.for_each_node(&stale, |island, _| island.notify_listeners());

        self.for_each_node(&created, Island::start);
        for placement in placements {
            if placement.was_pushed && placement.cell.block.behavior() == Behavior::Observer {
                self.for_each_node(&[placement.pos], |island, id| {
                    island.trigger_observer(id, lag);
                });
            }
        }
        for pos in stale {
            if let Some(address) = self.cells.node(pos) {
                self.islands
                    .collect_reports(address.island, &mut self.reports);
            }
        }
    }

    /// Tells the nodes around `pos` that the block there is another one.
    fn update_neighbors(&mut self, pos: BlockPos, lag: u64) {
        self.trigger_observers_of(pos, lag);
        let neighbors = Facing::ALL.map(|side| pos.step(side));
        self.for_each_node(&neighbors, Island::neighbor_changed);
    }
}
