//! Components that are wired together, packed to be run.
//!
//! Nothing outside an island affects it between edits, so it can run many ticks on its own and on
//! any thread. Torches, repeaters and comparators are driven by tables in tight loops. All else
//! is marked special and takes a slower, plainer path.

mod agenda;
mod bedrock;
mod changes;
mod device;
mod edge;
mod edit;
mod gates;
mod java;
mod node;
mod samples;
mod saved;

use std::{collections::VecDeque, hint::black_box, mem};

use agenda::Agenda;
pub(crate) use agenda::Priority;
pub(crate) use device::Action;
use device::Memory;
use edge::{Ceiling, Edge, Swing, WideCounts};
pub(crate) use edit::Context;
use node::Node;
pub(crate) use node::Reading;
pub(crate) use saved::SavedIsland;

use crate::{
    Block, BlockCell, BlockPos, CircuitEvent, Rules,
    sim::wiring::{Port, Reach},
};

/// A larger island would not stay in a core's own cache.
const MAX_PREFETCHED_NODES: usize = 16_384;

/// What the tick loops rarely need to know about a node.
#[derive(Debug, Clone)]
struct Part {
    pos: BlockPos,
    /// Air, once the node has been removed.
    block: Block,
    tag: u32,
    memory: Memory,
    /// The edges into each port.
    fan_in: [u16; 2],
    ceilings: [Ceiling; 2],
    /// How it looked when its listeners were last told.
    noticed: u8,
    /// How it looked when changes were last reported.
    reported: u16,
    /// An edit has touched it, and it has not been updated since.
    is_stale: bool,
    extra: Option<Box<Extra>>,
}

#[derive(Debug, Default, Clone)]
struct Extra {
    /// The observers that watch this node, and the comparators that read it.
    listeners: Vec<u32>,
    /// By [`Port`].
    wide_counts: Option<[WideCounts; 2]>,
    /// Java: when a torch last turned off, and a bit for each earlier game tick in which it did.
    turn_offs: (u64, u64),
}

#[derive(Debug, Default, Clone)]
pub(crate) struct Island {
    rules: Rules,
    now: u64,
    nodes: Vec<Node>,
    parts: Vec<Part>,
    edges: Vec<Edge>,
    /// Entries of `edges` that no node uses any more.
    stray_edges: usize,
    vacant: VecDeque<u32>,
    agenda: Agenda,
    steps: bedrock::Worklists,
    /// Nodes whose listeners are about to be told of a change.
    notices: Vec<u32>,
    /// See [`changes::NODES_PER_FLAG`].
    changed: Vec<bool>,
    pistons: usize,
    /// How many nodes have had a turn since [`Self::prefetch_if_busy`] last asked.
    turns: usize,
    pub events: Vec<CircuitEvent>,
    /// Pistons that have gained or lost power.
    pub stirred_pistons: Vec<BlockPos>,
}

impl Island {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            ..Self::default()
        }
    }

    /// Brings an island that was at rest up to the present.
    pub fn set_time(&mut self, now: u64) {
        self.now = now;
    }

    pub fn run(&mut self, ticks: u64) {
        let end = self.now + ticks;
        while self.now < end {
            let was_busy = match self.rules {
                Rules::Bedrock => self.tick_bedrock(end),
                Rules::Java => self.tick_java(),
            };
            if !was_busy && self.steps.is_empty() && self.agenda.is_ring_empty() {
                self.now = self.agenda.next_timer().map_or(end, |due| end.min(due - 1));
            }
        }
    }

    /// Reads the nodes and edges in order, which fills the cache faster than their turns would.
    pub fn prefetch_if_busy(&mut self) {
        let len = self.nodes.len();
        if mem::take(&mut self.turns) > len / 8 && len <= MAX_PREFETCHED_NODES {
            touch(&self.nodes, |node| node.state);
            touch(&self.edges, |edge| edge.mute);
            if self.rules == Rules::Java {
                touch(self.agenda.links(), |&link| link as u8);
            }
        }
    }

    pub fn is_settled(&self) -> bool {
        self.agenda.is_empty() && self.steps.is_empty()
    }

    pub fn len(&self) -> usize {
        self.nodes.len() - self.vacant.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len() - self.stray_edges
    }

    pub fn has_pistons(&self) -> bool {
        self.pistons > 0
    }

    pub fn cell(&self, index: u32) -> BlockCell {
        let part = &self.parts[index as usize];
        BlockCell {
            block: part.block,
            state: self.state(index),
            tag: part.tag,
        }
    }

    /// The strength that dust beside this node shows.
    pub fn shown_output(&self, index: u32) -> u8 {
        let node = &self.nodes[index as usize];
        match self.rules {
            Rules::Bedrock => node.previous,
            Rules::Java => node.output(),
        }
    }

    pub fn targets(&self, index: u32) -> impl Iterator<Item = Reach> {
        self.edges[self.nodes[index as usize].edges()]
            .iter()
            .map(|edge| Reach {
                pos: self.parts[edge.target as usize].pos,
                port: edge.port,
                loss: edge.loss(),
            })
    }

    /// The index and position of every node.
    pub fn members(&self) -> impl Iterator<Item = (u32, BlockPos)> {
        (0..)
            .zip(&self.parts)
            .filter(|(_, part)| part.block != Block::Air)
            .map(|(index, part)| (index, part.pos))
    }

    /// Changes what an edge carries, whatever its target is.
    #[inline]
    fn deliver(&mut self, edge: Edge, swing: Swing) {
        let (target, port) = (&mut self.nodes[edge.target as usize], edge.port as usize);
        let extra = self.parts[edge.target as usize].extra.as_mut();
        match extra.and_then(|it| it.wide_counts.as_mut()) {
            Some(wide) => wide[port].receive(edge, swing, &mut target.inputs[port]),
            None => target.receive(&edge, swing),
        }
    }

    #[inline]
    fn input(&self, index: u32) -> u8 {
        self.nodes[index as usize].input(Port::Main)
    }
}

/// Reads a byte from each cache line.
fn touch<T>(items: &[T], byte: impl Fn(&T) -> u8) {
    let per_line = 64 / size_of::<T>();
    black_box((items.chunks_exact(per_line)).fold(0, |all, line| all ^ byte(&line[0])));
}
