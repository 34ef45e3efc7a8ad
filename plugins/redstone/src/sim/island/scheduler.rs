//! An island's time, and the work that waits for it.

use super::{
    claims::Claims,
    edge::{Edge, PowerChange},
    nodes::Nodes,
    tick_queue::{Priority, ScheduledTick, TickQueue},
};
use crate::sim::ids::NodeId;

#[derive(Debug, Default, Clone)]
pub(crate) struct Scheduler {
    pub now: u64,
    pub ticks: TickQueue,
    pub steps: Worklists,
    pub claims: Claims,
    /// How many nodes have had a turn since the island last decided whether to prefetch.
    pub turns: usize,
}

/// Whose ticks run first when two islands merge, among those that are due together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MergeOrder {
    OwnFirst,
    OtherFirst,
}

impl Scheduler {
    pub fn is_empty(&self) -> bool {
        self.ticks.is_empty() && self.steps.is_empty()
    }

    /// Schedules a tick, unless the node has one.
    pub fn schedule(&mut self, nodes: &mut Nodes, node: NodeId, delay: u64, priority: Priority) {
        if !nodes[node].is_pending() {
            nodes[node].set_pending(true);
            nodes.details_mut(node).due = (self.now + delay) as u8;
            let tick = ScheduledTick {
                node,
                delay,
                priority,
            };
            self.ticks.push(self.now, tick);
        }
    }

    /// Drops all work.
    pub fn clear(&mut self, nodes: &mut Nodes) {
        for tick in self.ticks.entries(self.now) {
            nodes[tick.node].set_pending(false);
        }
        self.ticks.clear();
        let steps = &mut self.steps;
        for id in steps.readers.drain(..).chain(steps.consumers.drain(..)) {
            nodes[id].is_due = false;
        }
        steps.writers.clear();
    }

    /// Skips to just before the next timer, or to `end`, if nothing else waits.
    #[inline]
    pub fn skip_idle_ticks(&mut self, end: u64) {
        if self.steps.is_empty() && self.ticks.is_ring_empty() {
            self.now = self.ticks.next_timer().map_or(end, |due| end.min(due - 1));
        }
    }

    /// Takes in the work of an island whose nodes are appended to `nodes` others.
    pub(super) fn append(&mut self, other: &Self, nodes: usize, order: MergeOrder) {
        self.steps.append(&other.steps, nodes);
        if other.ticks.is_empty() {
            return;
        }
        let mut ticks = other.ticks.entries(self.now);
        for tick in &mut ticks {
            tick.node = tick.node.after(nodes);
        }
        if order == MergeOrder::OtherFirst {
            ticks.extend(self.ticks.entries(self.now));
            self.ticks.clear();
        }
        for tick in ticks {
            self.ticks.push(self.now, tick);
        }
    }
}

/// For an engine that steps: the nodes that the next step has to look at. It would leave all others
/// as they are.
#[derive(Debug, Default, Clone)]
pub(crate) struct Worklists {
    /// Sources, and dust that is watched.
    pub readers: Vec<NodeId>,
    pub consumers: Vec<NodeId>,
    /// Those whose output changed in the latest step, which their dust has yet to show.
    pub writers: Vec<NodeId>,
    pub buffers: StepBuffers,
}

/// Empty between steps, and kept so that a step need not allocate.
#[derive(Debug, Default, Clone)]
pub(crate) struct StepBuffers {
    pub running: Vec<NodeId>,
    pub slow_readers: Vec<NodeId>,
    pub slow_deliveries: Vec<(Edge, PowerChange)>,
}

impl Worklists {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.readers.is_empty() && self.consumers.is_empty() && self.writers.is_empty()
    }

    /// Has the node take part in the next step.
    #[inline]
    pub fn insert(&mut self, nodes: &mut Nodes, id: NodeId) {
        if nodes[id].is_due {
            return;
        }
        nodes[id].is_due = true;
        if nodes.details(id).block.is_consumer() {
            self.consumers.push(id);
        } else {
            self.readers.push(id);
        }
    }

    fn append(&mut self, other: &Self, nodes: usize) {
        let moved = |id: &NodeId| id.after(nodes);
        self.readers.extend(other.readers.iter().map(moved));
        self.consumers.extend(other.consumers.iter().map(moved));
        self.writers.extend(other.writers.iter().map(moved));
    }
}
