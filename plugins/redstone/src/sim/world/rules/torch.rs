//! The redstone torch.

use crate::{
    block::{Behavior, Block, BlockState, Facing},
    sim::{
        island::tick_queue::Priority,
        java_delays::{BURNOUT_TICKS, GATE_DELAY},
        world::{Engine, cell::Cell, schedule::TickKind, signal::Dust, site::Site, updates::Write},
    },
};

impl Engine<'_> {
    pub(super) fn update_torch(&mut self, site: Site, support: Facing) {
        let cell = self.cell(site);
        if cell.state.active == self.is_put_out(site, support)
            && let Some(kind) = TickKind::of(&cell)
            && !self.is_due(site, kind)
        {
            self.schedule(site, kind, GATE_DELAY, Priority::Normal);
        }
    }

    pub(super) fn tick_torch(&mut self, site: Site, cell: Cell, support: Facing) {
        if cell.state.active != self.is_put_out(site, support) {
            return;
        }
        let (pos, now) = (self.pos(site), self.now);
        if !cell.state.active {
            let turn_offs = self.world.memories.turn_offs.get(&pos);
            if !self.graph.burnout() || !turn_offs.is_some_and(|it| it.are_too_many(now)) {
                self.write(site, cell.with_state(BlockState::ON), Write::Loud);
            }
            return;
        }
        self.write(site, cell.with_state(BlockState::OFF), Write::Loud);
        if self.graph.burnout() {
            let turn_offs = self.world.memories.turn_offs.entry(pos).or_default();
            turn_offs.record(now);
            if turn_offs.are_too_many(now)
                && let Some(kind) = TickKind::of(&cell)
            {
                self.schedule(site, kind, BURNOUT_TICKS, Priority::Normal);
            }
        }
    }

    pub(in crate::sim::world) fn is_put_out(&mut self, site: Site, support: Facing) -> bool {
        // Only a program can put a torch on dust or on a switch, and that has never put it out.
        let holder = self.step(site, support);
        let block = self.block(holder);
        let can_put_out = block.is_conductor()
            || matches!(block, Block::Observer { .. })
            || matches!(block.behavior(), Behavior::Constant | Behavior::Source);
        can_put_out && self.signal(site, support, Dust::Counts) > 0
    }
}
