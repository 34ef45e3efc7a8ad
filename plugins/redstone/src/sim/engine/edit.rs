//! Patches an island in place: nodes and edges come and go, and islands join.

use std::mem;

use super::{
    Extra, Island, Part, Priority, Reading,
    agenda::lane,
    changes::NODES_PER_FLAG,
    device::Memory,
    edge::{Edge, Swing, WideCounts},
    node::{Node, Response},
    samples::steady_samples,
};
use crate::{Block, BlockCell, BlockPos, MAX_POWER, Rules, sim::wiring::Reach};

/// What a node's behaviour depends on besides its own block.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Context {
    pub faces_diode: bool,
    pub reading: Reading,
    pub burnout: bool,
}

impl Island {
    pub fn add(&mut self, pos: BlockPos, cell: BlockCell) -> u32 {
        let output = if cell.block.is_consumer() {
            0
        } else {
            cell.state.power
        };
        let node = Node {
            state: output,
            previous: output,
            samples: steady_samples(output > 0),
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
            // Many islands never have a second node, and a first push would make room for four.
            if self.nodes.is_empty() {
                self.nodes.reserve_exact(1);
                self.parts.reserve_exact(1);
            }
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

    fn compact_edges(&mut self) {
        let mut edges = Vec::with_capacity(self.edge_count());
        for node in &mut self.nodes {
            let old = node.edges();
            node.first_edge = edges.len() as u32;
            edges.extend_from_slice(&self.edges[old]);
        }
        (self.edges, self.stray_edges) = (edges, 0);
    }
}
