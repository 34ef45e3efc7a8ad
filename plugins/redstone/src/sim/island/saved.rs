//! What an island remembers beyond its blocks and their states.

use serde::{Deserialize, Serialize};

use super::{
    Island,
    tick_queue::{MAX_RING_DELAY, Priority},
};
use crate::{
    block::{Behavior, Block, BlockPos, MAX_POWER},
    sim::ids::NodeId,
};

/// No timer runs for longer.
const LONGEST_TIMER: u64 = 160;

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
pub(crate) struct SavedIsland {
    pub nodes: Vec<SavedNode>,
    /// Position, delay and priority. Those that share the last two are in running order.
    pub ticks: Vec<(BlockPos, u64, Priority)>,
}

/// Fields that are 0 are left out of the file.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq)]
#[serde(default)]
pub(crate) struct SavedNode {
    pub pos: BlockPos,
    #[serde(skip_serializing_if = "is_default")]
    pub output: u8,
    #[serde(skip_serializing_if = "is_default")]
    shown: u8,
    #[serde(skip_serializing_if = "is_default")]
    samples: u8,
    #[serde(skip_serializing_if = "is_default")]
    level: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub count: u8,
    #[serde(skip_serializing_if = "is_default")]
    turn_offs: (u64, u64),
    #[serde(skip_serializing_if = "is_default")]
    pub due: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Island {
    pub fn save(&self) -> SavedIsland {
        let ids = self.nodes.positions().map(|(id, _)| id);
        let mut nodes: Vec<_> = ids.map(|id| self.save_node(id)).collect();
        nodes.sort_unstable_by_key(|node| node.pos);

        let mut ticks = Vec::new();
        for tick in self.scheduler.ticks.entries(self.scheduler.now) {
            let details = self.nodes.details(tick.node);
            if details.block != Block::Air {
                ticks.push((details.pos, tick.delay, tick.priority));
            }
        }
        SavedIsland { nodes, ticks }
    }

    fn save_node(&self, id: NodeId) -> SavedNode {
        let (node, details) = (&self.nodes[id], self.nodes.details(id));
        let is_repeater = node.repeater_mask != 0;
        let shown = self.shown_output(id);
        SavedNode {
            pos: details.pos,
            output: node.output(),
            shown,
            samples: if is_repeater { node.samples } else { 0 },
            level: details.device.level,
            count: details.device.count,
            turn_offs: details.turn_offs(),
            due: node.is_due || shown != node.output(),
        }
    }

    /// Gives a node that has no edges yet its state back, within the ranges that are possible.
    pub fn restore_node(&mut self, id: NodeId, saved: &SavedNode) {
        let (node, details) = self.nodes.with_details_mut(id);
        match details.block.behavior() {
            // The output of other blocks is in their state.
            Behavior::Dust => node.set_output(saved.output.min(MAX_POWER)),
            Behavior::Plate | Behavior::Target => details.device.count = saved.count,
            _ if details.block.moves_items() => details.device.count = saved.count.min(MAX_POWER),
            _ => {}
        }
        node.previous_output = saved.shown.min(MAX_POWER);
        node.samples = saved.samples;
        details.device.level = saved.level.min(MAX_POWER);
        details.set_turn_offs(saved.turn_offs);
        self.engine.restore_node(self, id, saved);
    }

    pub fn restore_tick(&mut self, id: NodeId, delay: u64, priority: Priority) {
        let longest = match priority {
            Priority::Timer => LONGEST_TIMER,
            _ => MAX_RING_DELAY.into(),
        };
        if self.engine.runs_tick(self.nodes.behavior(id), priority) {
            self.schedule(id, delay.clamp(1, longest), priority);
        }
    }

    /// Takes a node's new edges to have been there all along.
    pub fn accept_edges(&mut self, id: NodeId) {
        let observed = self.observed_state(id);
        let details = self.nodes.details_mut(id);
        details.is_stale = false;
        details.last_observed = observed;
    }

    /// Starts whatever a node's state calls for that is not under way. In a file that was not
    /// edited, that is nothing.
    pub fn catch_up(&mut self, id: NodeId) {
        let (node, details) = (&self.nodes[id], self.nodes.details(id));
        if details.block.behavior() == Behavior::Plate && node.output() != details.device.level {
            self.start_timer(id, 1);
        } else if !node.is_pending() {
            self.start(id);
        }
        if !self.engine.is_at_rest(self, id) {
            self.update(id);
            self.notify_listeners();
        }
    }
}
