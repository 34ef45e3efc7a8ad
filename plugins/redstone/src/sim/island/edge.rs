//! An island's wiring: the edges from each source to the inputs that it powers.

use std::ops::{Index, Range};

use crate::{
    block::MAX_POWER,
    sim::{
        ids::{EdgeId, NodeId},
        wiring::Port,
    },
};

/// In [`Edge::defers_update`]. It is a bit above a node's output, so that testing it is free.
const DEFERRED: u8 = 0x40;

// Where each kind of edge starts in the table of weights.
pub(super) const PLAIN: u8 = 0;
pub(super) const DIGITAL: u8 = 32;
pub(super) const ANALOG: u8 = 64;

/// A link from a source to one input of a node in the same island.
///
/// One that loses all fifteen strengths stands for updates that bring no power.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Edge {
    pub target: NodeId,
    pub port: Port,
    /// Where this edge's sixteen entries start in the table of weights.
    pub(super) weights: u8,
    /// Not 0 if the next edge has the same target, which is updated then.
    pub defers_update: u8,
}

impl Edge {
    /// An edge that is not analog only tells its target whether anything arrives.
    pub fn new(target: NodeId, port: Port, loss: u8, is_analog: bool) -> Self {
        let kind = match port {
            _ if is_analog => ANALOG,
            Port::Main => PLAIN,
            Port::Side => DIGITAL,
        };
        Self {
            target,
            port,
            weights: kind + MAX_POWER - loss,
            defers_update: 0,
        }
    }

    pub fn loss(self) -> u8 {
        MAX_POWER - self.weights % DIGITAL
    }

    /// Whether it leads to the main port of a torch or repeater, and is not one of a pair.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.weights < DIGITAL
    }

    pub fn is_analog(self) -> bool {
        self.weights >= ANALOG
    }

    /// If these are a pair, has each update their target, starting with the one to that port.
    pub fn split_pair(edges: &mut [Self], first: Port) {
        edges.sort_unstable_by_key(|edge| edge.port != first);
        for edge in edges {
            edge.defers_update = 0;
        }
    }

    /// Makes two edges between the same nodes update their target once, after both have changed.
    fn pair_with(&mut self, next: &mut Self) {
        self.defers_update = DEFERRED;
        for edge in [self, next] {
            if edge.is_plain() {
                edge.weights += DIGITAL;
            }
        }
    }
}

/// A change of a source's output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PowerChange {
    pub old: u8,
    pub new: u8,
}

impl PowerChange {
    #[inline]
    pub fn new(old: u8, new: u8) -> Self {
        Self { old, new }
    }

    /// The bits of both outputs, which come to no less than the stronger.
    #[inline(always)]
    pub fn bits(self) -> u8 {
        self.old | self.new
    }

    #[inline(always)]
    pub fn is_fall(self) -> bool {
        self.new < self.old
    }
}

/// The edges out of one node, which lie side by side.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct EdgeSpan {
    pub first: EdgeId,
    /// A search covers a box of fewer than 2¹⁵ cells.
    pub len: u16,
}

impl EdgeSpan {
    #[inline(always)]
    pub fn indices(self) -> Range<usize> {
        self.first.index()..self.first.index() + usize::from(self.len)
    }
}

/// All edges of an island. Those that are replaced stay behind until the list is compacted.
#[derive(Debug, Default, Clone)]
pub(crate) struct Edges {
    list: Vec<Edge>,
    unused: usize,
}

impl Edges {
    /// How many are in use.
    pub fn len(&self) -> usize {
        self.list.len() - self.unused
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Edge] {
        &self.list
    }

    /// Stores a node's edges in place of `old`, unless they are the same. Those to one target must
    /// come together. `old` can be read until the list is compacted.
    pub fn replace(
        &mut self,
        old: EdgeSpan,
        edges: impl Iterator<Item = Edge>,
    ) -> Option<EdgeSpan> {
        let first = self.list.len();
        for mut edge in edges {
            if let Some(last) = self.list[first..].last_mut()
                && last.target == edge.target
            {
                last.pair_with(&mut edge);
            }
            self.list.push(edge);
        }
        if self[old] == self.list[first..] {
            self.list.truncate(first);
            return None;
        }
        self.unused += usize::from(old.len);
        Some(EdgeSpan {
            first: EdgeId::new(first),
            len: (self.list.len() - first) as u16,
        })
    }

    /// Whether [`compact`](Self::compact) would free more than it costs for so many `nodes`.
    pub fn is_worth_compacting(&self, nodes: usize) -> bool {
        self.unused > self.list.len() / 2 + nodes
    }

    /// Keeps only the edges in `spans`, and gives where each of those now starts.
    pub fn compact(&mut self, spans: impl Iterator<Item = EdgeSpan>) -> Vec<EdgeId> {
        let mut list = Vec::with_capacity(self.len());
        let mut starts = Vec::new();
        for span in spans {
            starts.push(EdgeId::new(list.len()));
            list.extend_from_slice(&self[span]);
        }
        *self = Self { list, unused: 0 };
        starts
    }

    /// Takes in the edges of an island whose nodes are appended to `nodes` others.
    pub fn append(&mut self, other: Self, nodes: usize) {
        self.unused += other.unused;
        self.list.extend(other.list.into_iter().map(|edge| Edge {
            target: edge.target.after(nodes),
            ..edge
        }));
    }
}

impl Index<EdgeSpan> for Edges {
    type Output = [Edge];

    #[inline]
    fn index(&self, span: EdgeSpan) -> &[Edge] {
        &self.list[span.indices()]
    }
}
