//! An island's storage: its nodes, with what is rarely needed kept apart from the rest.

use std::{
    collections::VecDeque,
    mem,
    ops::{Index, IndexMut},
};

use super::{
    details::Details,
    edge::{Edge, Edges, PowerChange},
    node::Node,
    signal_counts::WideCounts,
};
use crate::{
    block::{Behavior, Block, BlockCell, BlockPos, BlockState},
    sim::{
        ids::{EdgeId, NodeId},
        wiring::Port,
    },
};

/// A slot stays for as long as an edge or a queue names it.
#[derive(Debug, Default, Clone)]
pub(crate) struct Nodes {
    packed: Vec<Node>,
    details: Vec<Details>,
    /// The slots of removed nodes, oldest first.
    vacant: VecDeque<NodeId>,
    machines: usize,
}

impl Nodes {
    /// How many have not been removed.
    pub fn len(&self) -> usize {
        self.packed.len() - self.vacant.len()
    }

    pub fn has_machines(&self) -> bool {
        self.machines > 0
    }

    /// The id and position of every node that has not been removed.
    pub fn positions(&self) -> impl Iterator<Item = (NodeId, BlockPos)> {
        self.details
            .iter()
            .enumerate()
            .filter(|(_, details)| details.block != Block::Air)
            .map(|(index, details)| (NodeId::new(index), details.pos))
    }

    /// Every slot, whether it is vacant or not.
    #[inline(always)]
    pub fn as_slice(&self) -> &[Node] {
        &self.packed
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [Node] {
        &mut self.packed
    }

    #[inline]
    pub fn details(&self, id: NodeId) -> &Details {
        &self.details[id.index()]
    }

    #[inline]
    pub fn details_mut(&mut self, id: NodeId) -> &mut Details {
        &mut self.details[id.index()]
    }

    #[inline]
    pub fn with_details_mut(&mut self, id: NodeId) -> (&mut Node, &mut Details) {
        (&mut self.packed[id.index()], &mut self.details[id.index()])
    }

    /// Whether that id, which may be another island's, is that of the node at `pos`.
    pub fn is_at(&self, id: NodeId, pos: BlockPos) -> bool {
        let details = self.details.get(id.index());
        details.is_some_and(|it| it.pos == pos && it.block != Block::Air)
    }

    #[inline]
    pub fn behavior(&self, id: NodeId) -> Behavior {
        self.details(id).block.behavior()
    }

    pub fn cell(&self, id: NodeId) -> BlockCell {
        let details = self.details(id);
        BlockCell {
            block: details.block,
            state: self.state(id),
            tag: details.tag,
            traits: details.traits,
        }
    }

    pub fn state(&self, id: NodeId) -> BlockState {
        let (node, Details { block, device, .. }) = (&self[id], self.details(id));
        match block.behavior() {
            Behavior::Repeater => BlockState {
                locked: node.input(Port::Side) > 0,
                ..BlockState::powered(node.output())
            },
            Behavior::Observer => BlockState::on_if(device.is_active),
            _ if block.is_consumer() => {
                BlockState::powered(device.level).with_active(device.is_active)
            }
            _ => BlockState::powered(node.output()),
        }
    }

    /// All that a view shows of a node and of its dust, packed to be compared.
    pub(super) fn visible_state(&self, id: NodeId, shown_output: u8) -> u16 {
        let state = self.state(id);
        let flags = u8::from(state.active) << 4 | u8::from(state.locked) << 5;
        u16::from_le_bytes([state.power | flags, shown_output])
    }

    /// Changes what an edge carries, whatever its target is.
    #[inline]
    pub fn deliver(&mut self, edge: Edge, change: PowerChange) {
        let (node, details) = self.with_details_mut(edge.target);
        let port = edge.port as usize;
        let extra = details.extra.as_mut();
        match extra.and_then(|extra| extra.wide_counts.as_mut()) {
            Some(wide) => wide[port].receive(edge, change, &mut node.inputs[port]),
            None => node.receive(&edge, change),
        }
    }

    /// How far below full strength a comparator's inputs would be, by port, without edges that
    /// deliver these strengths.
    #[inline]
    pub fn weakness_without(&self, id: NodeId, mut strengths: [u8; 2]) -> [usize; 2] {
        let node = &self[id];
        if node.takes_slow_path
            && let Some(extra) = &self.details(id).extra
            && let Some(wide) = &extra.wide_counts
        {
            for (strength, counts) in strengths.iter_mut().zip(wide) {
                *strength *= u8::from(!counts.has_several(*strength));
            }
        }
        let weakness = |port: usize| node.inputs[port].without(strengths[port]).weakness();
        [weakness(0), weakness(1)]
    }

    /// Adds the node to `stale`, unless it is there already.
    pub fn mark_stale(&mut self, id: NodeId, stale: &mut Vec<BlockPos>) {
        let details = self.details_mut(id);
        if !mem::replace(&mut details.is_stale, true) {
            stale.push(details.pos);
        }
    }

    pub(super) fn insert(&mut self, pos: BlockPos, cell: BlockCell) -> NodeId {
        // A removed node stays in its queue until its turn passes, and keeps the edges into it
        // until their sources are searched again.
        let is_unused = |id: &mut NodeId| {
            let node = &self.packed[id.index()];
            !node.is_pending() && !node.is_due && self.details[id.index()].fan_in == [0; 2]
        };
        let unused = self.vacant.pop_front_if(is_unused);
        let id = unused.unwrap_or_else(|| self.add_slot());
        self.fill(id, pos, cell);
        id
    }

    /// Puts a node in a slot that nothing names. It counts as vacant until [`tidy`](Self::tidy).
    pub(super) fn insert_at(&mut self, id: NodeId, pos: BlockPos, cell: BlockCell) {
        while self.packed.len() <= id.index() {
            let added = self.add_slot();
            self.vacant.push_back(added);
        }
        debug_assert_eq!(self.details(id).fan_in, [0; 2]);
        self.fill(id, pos, cell);
    }

    /// Finds out which slots are still vacant, and drops those at the end. No queue may name any.
    pub(super) fn tidy(&mut self) {
        let is_vacant = |details: &Details| details.block == Block::Air;
        let is_unused = |details: &mut Details| is_vacant(details) && details.fan_in == [0; 2];
        while self.details.pop_if(is_unused).is_some() {
            self.packed.pop();
        }
        self.vacant
            .retain(|id| self.details.get(id.index()).is_some_and(is_vacant));
    }

    fn fill(&mut self, id: NodeId, pos: BlockPos, cell: BlockCell) {
        let is_source = !cell.block.is_consumer();
        self[id] = Node::new(if is_source { cell.state.power } else { 0 });
        *self.details_mut(id) = Details::new(pos, cell);
        self.machines += usize::from(cell.block.is_machine());
    }

    fn add_slot(&mut self) -> NodeId {
        // Many islands never have a second node, and a first push would make room for four.
        if self.packed.is_empty() {
            self.packed.reserve_exact(1);
            self.details.reserve_exact(1);
        }
        self.packed.push(Node::new(0));
        self.details
            .push(Details::new(BlockPos::default(), BlockCell::default()));
        NodeId::new(self.packed.len() - 1)
    }

    /// Silences a node that has no edges out of it. Its slot is used again once no edge or queue
    /// points at it.
    pub(super) fn remove(&mut self, id: NodeId) {
        self.machines -= usize::from(self.details(id).block.is_machine());
        let (node, details) = self.with_details_mut(id);
        node.takes_slow_path = true;
        details.block = Block::Air;
        details.extra = None;
        details.is_stale = true;
        self.vacant.push_back(id);
    }

    /// Gives the target of a new edge the `signal` that it carries.
    pub(super) fn connect(&mut self, edge: Edge, source: Behavior, signal: u8) {
        let (node, details) = self.with_details_mut(edge.target);
        let port = edge.port as usize;
        details.fan_in[port] += 1;
        if edge.is_analog() && !details.max_counts[port].add(edge, source) {
            let wide_counts = &mut details.extra.get_or_insert_default().wide_counts;
            wide_counts.get_or_insert_with(|| node.inputs.each_mut().map(WideCounts::take_over));
            node.takes_slow_path = true;
        }
        self.deliver_by_edit(edge, PowerChange::new(0, signal));
    }

    /// Undoes [`connect`](Self::connect).
    pub(super) fn disconnect(&mut self, edge: Edge, source: Behavior, signal: u8) {
        let details = self.details_mut(edge.target);
        let port = edge.port as usize;
        details.fan_in[port] -= 1;
        if edge.is_analog() {
            details.max_counts[port].remove(edge, source);
        }
        self.deliver_by_edit(edge, PowerChange::new(signal, 0));
    }

    fn deliver_by_edit(&mut self, edge: Edge, change: PowerChange) {
        self.deliver(edge, change);
        let node = &mut self[edge.target];
        node.next_output = node.evaluate();
    }

    /// Drops the edges that no node uses, if that pays.
    pub(super) fn compact_edges(&mut self, edges: &mut Edges) {
        if edges.is_worth_compacting(self.packed.len()) {
            let starts = edges.compact(self.packed.iter().map(Node::edges));
            for (node, first) in self.packed.iter_mut().zip(starts) {
                node.first_edge = first;
            }
        }
    }

    /// Takes in the nodes of an island whose edges are appended to `edges` others.
    pub(super) fn append(&mut self, mut other: Self, edges: usize) {
        let nodes = self.packed.len();
        for node in &mut other.packed {
            node.first_edge = EdgeId::new(node.first_edge.index() + edges);
        }
        for details in &mut other.details {
            if let Some(extra) = &mut details.extra {
                for listener in &mut extra.listeners {
                    *listener = listener.after(nodes);
                }
            }
        }
        self.packed.append(&mut other.packed);
        self.details.append(&mut other.details);
        self.vacant
            .extend(other.vacant.iter().map(|id| id.after(nodes)));
        self.machines += other.machines;
    }
}

impl Index<NodeId> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.packed[id.index()]
    }
}

impl IndexMut<NodeId> for Nodes {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.packed[id.index()]
    }
}
