//! Patches an island in place: nodes and edges come and go, and islands merge.

use super::{
    Island,
    edge::Edge,
    node::Node,
    scheduler::MergeOrder,
    tick_queue::TickDelay,
    truth_table::{ContainerReading, TruthTable},
};
use crate::{
    block::{Behavior, Block, BlockCell, BlockPos, MAX_POWER},
    sim::{ids::NodeId, wiring::Link},
};

/// What a node's behavior depends on besides its own block.
#[derive(Debug, Clone)]
pub(crate) struct NodeConfig {
    /// The observers that watch it, and the comparators that read it.
    pub listeners: Vec<NodeId>,
    pub faces_diode: bool,
    pub lock_updates_lamp: bool,
    pub reading: ContainerReading,
    pub burnout: bool,
}

impl Island {
    pub fn add(&mut self, pos: BlockPos, cell: BlockCell) -> NodeId {
        let id = self.nodes.insert(pos, cell);
        self.adopt(id);
        id
    }

    /// Takes in a node that has just been given its slot.
    pub(super) fn adopt(&mut self, id: NodeId) {
        self.make_room();
        self.changes.mark(id);
        let observed = self.observed_state(id);
        let visible = self.nodes.visible_state(id, self.shown_output(id));
        let details = self.nodes.details_mut(id);
        details.last_observed = observed;
        details.last_drawn = visible;
    }

    /// Targets whose inputs this may have changed are added to `stale`.
    pub fn remove(&mut self, id: NodeId, stale: &mut Vec<BlockPos>) {
        self.set_edges(id, &[], stale);
        self.nodes.remove(id);
        self.changes.mark(id);
    }

    /// Sets the tables and delays that a node runs by.
    pub fn configure(&mut self, id: NodeId, config: NodeConfig) {
        self.routes.forget(id);
        let (node, details) = self.nodes.with_details_mut(id);
        details.set_listeners(config.listeners);
        let (table, delay) = match details.block {
            Block::Repeater { delay, .. } => (TruthTable::REPEATER, 2 * delay),
            Block::Comparator { mode, .. } => (TruthTable::comparator(mode, config.reading), 2),
            Block::Torch { .. } => (TruthTable::TORCH, 2),
            _ => return,
        };
        let behavior = details.block.behavior();
        let old = *node;
        node.table = table;
        node.next_output = node.evaluate();
        if behavior == Behavior::Repeater {
            node.repeater_mask = MAX_POWER;
        }

        let priorities = self.engine.priorities(behavior, config.faces_diode);
        let [rising, falling] = priorities.map(|priority| TickDelay::new(delay, priority));
        node.next_tick = if node.output() > 0 { falling } else { rising };
        node.next_tick_flip = rising ^ falling;

        details.device.can_burn_out = config.burnout
            && behavior == Behavior::Torch
            && self.engine.can_burn_out(id, &self.edges[node.edges()]);
        details.lock_updates_lamp = config.lock_updates_lamp;
        node.takes_slow_path = details.need_slow_path();

        // Routes that lead here were planned for what the gate was like.
        let traits = |node: &Node| (node.next_tick, node.next_tick_flip, node.takes_slow_path);
        if old.next_tick != TickDelay::default() && traits(&old) != traits(node) {
            self.routes.forget_all();
        }
    }

    /// Replaces a source's edges, which come in order of position. Targets whose inputs this may
    /// have changed are added to `stale`.
    pub fn set_edges(
        &mut self,
        source: NodeId,
        links: &[(NodeId, Link)],
        stale: &mut Vec<BlockPos>,
    ) {
        self.routes.forget(source);
        let nodes = &mut self.nodes;
        let edges = links.iter().map(|&(target, link)| {
            let is_digital = matches!(nodes.behavior(target), Behavior::Torch | Behavior::Repeater);
            Edge::new(target, link.port, link.loss, !is_digital)
        });
        let old = nodes[source].edges();
        let Some(new) = self.edges.replace(old, edges) else {
            return;
        };
        let behavior = nodes.behavior(source);
        for &edge in &self.edges[old] {
            nodes.disconnect(edge, behavior, self.engine.signal(nodes, source, edge));
            nodes.mark_stale(edge.target, stale);
        }
        for &edge in &self.edges[new] {
            let was_slow = nodes[edge.target].takes_slow_path;
            nodes.connect(edge, behavior, self.engine.signal(nodes, source, edge));
            if nodes[edge.target].takes_slow_path != was_slow {
                self.routes.forget_all();
            }
            nodes.mark_stale(edge.target, stale);
        }
        nodes[source].set_edges(new);
        nodes.compact_edges(&mut self.edges);
    }

    /// Takes in all of `other`, and returns how many nodes come before its own.
    pub fn merge(&mut self, other: Self, order: MergeOrder) -> usize {
        let nodes = self.nodes.as_slice().len();
        self.nodes.append(other.nodes, self.edges.as_slice().len());
        self.edges.append(other.edges, nodes);
        self.make_room();
        self.scheduler.append(&other.scheduler, nodes, order);
        self.changes.mark_all(nodes..self.nodes.as_slice().len());
        nodes
    }

    pub(super) fn make_room(&mut self) {
        let nodes = self.nodes.as_slice().len();
        self.scheduler.ticks.resize(nodes);
        self.changes.grow(nodes);
    }
}
