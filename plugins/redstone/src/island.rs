//! Components that are wired together, packed to be run.
//!
//! Nothing outside an island affects it between edits, so it can run many ticks on its own and on
//! any thread. Torches, repeaters and comparators are driven by tables and without branches. All
//! else is marked special and takes a slower, plainer path.

mod agenda;
mod bedrock;
mod device;
mod edge;
mod gates;
mod java;
mod node;
mod samples;
mod saved;

use std::{collections::VecDeque, hint::black_box, mem};

pub(crate) use agenda::Priority;
use agenda::{Agenda, lane};
pub(crate) use device::Action;
use device::Memory;
use edge::{Ceiling, Edge, Swing, WideCounts};
pub(crate) use node::Reading;
use node::{Node, Response};
pub(crate) use saved::SavedIsland;

use crate::{
    Block, BlockCell, BlockPos, CircuitEvent, MAX_POWER, Rules,
    wiring::{Port, Reach},
};

/// How many nodes share a flag that says that one of them may look different.
const NODES_PER_FLAG: usize = 32;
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

/// What a node's behaviour depends on besides its own block.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Context {
    pub faces_diode: bool,
    pub reading: Reading,
    pub burnout: bool,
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
    /// See [`NODES_PER_FLAG`].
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

    pub fn add(&mut self, pos: BlockPos, cell: BlockCell) -> u32 {
        let output = if cell.block.is_consumer() {
            0
        } else {
            cell.state.power
        };
        let node = Node {
            state: output,
            previous: output,
            samples: samples::steady_samples(output > 0),
            is_special: true,
            ..Node::default()
        };
        let part = Part {
            pos,
            block: cell.block,
            tag: cell.tag,
            memory: Memory::from(cell.state),
            fan_in: [0; 2],
            ceilings: Default::default(),
            noticed: 0,
            reported: 0,
            is_stale: false,
            extra: None,
        };
        // A removed node stays in its queue until its turn passes, and keeps the edges into it
        // until their sources are searched again.
        let is_idle = |index: &mut u32| {
            let node = &self.nodes[*index as usize];
            !node.is_pending() && !node.is_due && self.parts[*index as usize].fan_in == [0; 2]
        };
        let index = if let Some(index) = self.vacant.pop_front_if(is_idle) {
            self.nodes[index as usize] = node;
            self.parts[index as usize] = part;
            index
        } else {
            self.nodes.push(node);
            self.parts.push(part);
            self.make_room();
            self.nodes.len() as u32 - 1
        };
        self.pistons += usize::from(matches!(cell.block, Block::Piston { .. }));
        self.parts[index as usize].noticed = self.appearance(index);
        self.parts[index as usize].reported = self.looks(index);
        index
    }

    /// Silences a node. Its slot is used again once no edge or queue points at it.
    pub fn remove(&mut self, index: u32, stale: &mut Vec<BlockPos>) {
        self.set_edges(index, &[], stale);
        let part = &mut self.parts[index as usize];
        self.pistons -= usize::from(matches!(part.block, Block::Piston { .. }));
        (part.block, part.extra, part.is_stale) = (Block::Air, None, true);
        self.nodes[index as usize].is_special = true;
        self.vacant.push_back(index);
    }

    /// Sets the tables and delays that a node runs by.
    pub fn configure(&mut self, index: u32, context: Context, listeners: Vec<u32>) {
        let (node, part) = (
            &mut self.nodes[index as usize],
            &mut self.parts[index as usize],
        );
        if part.extra.is_some() || !listeners.is_empty() {
            part.extra.get_or_insert_default().listeners = listeners;
        }
        let (delay, rising, falling) = match part.block {
            Block::Repeater { delay, .. } => {
                (node.response, node.repeater_mask) = (Response::REPEATER, MAX_POWER);
                match context.faces_diode {
                    true => (2 * delay, Priority::Highest, Priority::Highest),
                    false => (2 * delay, Priority::High, Priority::Higher),
                }
            }
            Block::Comparator { mode, .. } => {
                node.response = Response::comparator(mode, context.reading);
                match context.faces_diode {
                    true => (2, Priority::High, Priority::High),
                    false => (2, Priority::Normal, Priority::Normal),
                }
            }
            Block::Torch { .. } => {
                node.response = Response::TORCH;
                (2, Priority::Normal, Priority::Normal)
            }
            _ => return,
        };
        node.aim = node.wanted();
        node.lane = lane(delay, if node.output() > 0 { falling } else { rising });
        node.lane_flip = lane(delay, rising) ^ lane(delay, falling);

        let feeds_itself = || self.edges[node.edges()].iter().any(|it| it.target == index);
        part.memory.can_burn_out = context.burnout
            && matches!(part.block, Block::Torch { .. })
            && (self.rules == Rules::Java || feeds_itself());
        let needs_extra =
            |extra: &Extra| !extra.listeners.is_empty() || extra.wide_counts.is_some();
        node.is_special = part.memory.can_burn_out
            || part.memory.count > 0
            || part.extra.as_deref().is_some_and(needs_extra);
    }

    /// Replaces a source's edges, which come in order of position. Targets whose inputs this may
    /// have changed are added to `stale`.
    pub fn set_edges(&mut self, source: u32, links: &[(u32, Reach)], stale: &mut Vec<BlockPos>) {
        let (old, first) = (self.nodes[source as usize].edges(), self.edges.len());
        for &(target, reach) in links {
            let block = self.parts[target as usize].block;
            let is_analogue = !matches!(block, Block::Torch { .. } | Block::Repeater { .. });
            let mut edge = Edge::new(target, reach.port, reach.loss, is_analogue);
            if let Some(last) = self.edges[first..].last_mut()
                && last.target == target
            {
                last.pair_with(&mut edge);
            }
            self.edges.push(edge);
        }
        let new = first..self.edges.len();
        if self.edges[old.clone()] == self.edges[new.clone()] {
            self.edges.truncate(first);
            return;
        }
        for (slot, is_new) in (old.clone().map(|it| (it, false))).chain(new.map(|it| (it, true))) {
            let edge = self.edges[slot];
            self.plug(source, edge, is_new);
            self.mark_stale(edge.target, stale);
        }
        let node = &mut self.nodes[source as usize];
        // A search covers a box of fewer than 2¹⁵ cells.
        (node.first_edge, node.edge_count) = (first as u32, links.len() as u16);
        self.stray_edges += old.len();
        if self.stray_edges > self.edges.len() / 2 + self.nodes.len() {
            self.compact_edges();
        }
    }

    pub fn mark_stale(&mut self, index: u32, stale: &mut Vec<BlockPos>) {
        let part = &mut self.parts[index as usize];
        if !mem::replace(&mut part.is_stale, true) {
            stale.push(part.pos);
        }
    }

    /// Takes in all of `other`, and returns what was added to the indices of its nodes.
    pub fn absorb(&mut self, mut other: Self, its_ticks_run_first: bool) -> u32 {
        let (base, edge_base) = (self.nodes.len() as u32, self.edges.len() as u32);
        other
            .nodes
            .iter_mut()
            .for_each(|it| it.first_edge += edge_base);
        other.edges.iter_mut().for_each(|it| it.target += base);
        for extra in other.parts.iter_mut().filter_map(|it| it.extra.as_mut()) {
            extra.listeners.iter_mut().for_each(|it| *it += base);
        }
        self.nodes.append(&mut other.nodes);
        self.parts.append(&mut other.parts);
        self.edges.append(&mut other.edges);
        self.vacant.extend(other.vacant.iter().map(|it| it + base));
        self.steps.absorb(&other.steps, base);
        self.stray_edges += other.stray_edges;
        self.pistons += other.pistons;
        self.make_room();
        self.changed[base as usize / NODES_PER_FLAG..].fill(true);

        if !other.agenda.is_empty() {
            let mut entries = other.agenda.entries(self.now);
            entries.iter_mut().for_each(|it| it.0 += base);
            if its_ticks_run_first {
                entries.extend(self.agenda.entries(self.now));
                self.agenda.clear();
            }
            for (node, delay, priority) in entries {
                self.agenda.push(node, self.now, delay, priority);
            }
        }
        base
    }

    /// Visits the nodes that look different from when this was last called, to themselves or to
    /// their dust.
    pub fn take_changes(&mut self, mut visit: impl FnMut(BlockPos)) {
        for flag in 0..self.changed.len() {
            if !mem::take(&mut self.changed[flag]) {
                continue;
            }
            let first = flag * NODES_PER_FLAG;
            for index in first..self.nodes.len().min(first + NODES_PER_FLAG) {
                let looks = self.looks(index as u32);
                let part = &mut self.parts[index];
                if mem::replace(&mut part.reported, looks) != looks {
                    visit(part.pos);
                }
            }
        }
        // Their dust follows in the next step, which spares itself the flags.
        for &index in &self.steps.writers {
            self.changed[index as usize / NODES_PER_FLAG] = true;
        }
    }

    fn looks(&self, index: u32) -> u16 {
        let state = self.state(index);
        let flags = u8::from(state.active) << 4 | u8::from(state.locked) << 5;
        u16::from_le_bytes([state.power | flags, self.shown_output(index)])
    }

    #[inline]
    fn mark_changed(&mut self, index: u32) {
        self.changed[index as usize / NODES_PER_FLAG] = true;
    }

    fn make_room(&mut self) {
        self.agenda.make_room(self.nodes.len());
        self.changed
            .resize(self.nodes.len().div_ceil(NODES_PER_FLAG), false);
    }

    /// Adds an edge's signal to its target, or takes it away.
    fn plug(&mut self, source: u32, edge: Edge, is_new: bool) {
        let (signal, target) = (self.signal(source, edge), edge.target as usize);
        let source = self.parts[source as usize].block;
        let (part, port) = (&mut self.parts[target], edge.port as usize);
        let fan_in = &mut part.fan_in[port];
        *fan_in = if is_new { *fan_in + 1 } else { *fan_in - 1 };
        if edge.is_analogue() && !is_new {
            part.ceilings[port].lower(edge, source);
        } else if edge.is_analogue() && !part.ceilings[port].raise(edge, source) {
            let node = &mut self.nodes[target];
            (part.extra.get_or_insert_default().wide_counts)
                .get_or_insert_with(|| node.inputs.each_mut().map(WideCounts::take_over));
            node.is_special = true;
        }
        match is_new {
            true => self.deliver(edge, Swing::new(0, signal)),
            false => self.deliver(edge, Swing::new(signal, 0)),
        }
        let node = &mut self.nodes[target];
        node.aim = node.wanted();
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

    fn compact_edges(&mut self) {
        let mut edges = Vec::with_capacity(self.edge_count());
        for node in &mut self.nodes {
            let old = node.edges();
            node.first_edge = edges.len() as u32;
            edges.extend_from_slice(&self.edges[old]);
        }
        (self.edges, self.stray_edges) = (edges, 0);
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
