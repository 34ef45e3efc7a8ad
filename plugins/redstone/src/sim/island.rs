//! Components that are wired together, packed to be run.
//!
//! Nothing outside an island affects it between edits, so it can run many ticks on its own and on
//! any thread. Torches, repeaters and comparators are its *gates*, which an [`Engine`] drives by
//! tables in tight loops. All else takes a slower, plainer path, through [`device`].

pub(super) mod cascade;
pub(super) mod changes;
pub(super) mod claims;
pub(super) mod details;
mod device;
pub(super) mod edge;
mod edit;
mod engine;
mod handover;
pub(super) mod image;
pub(super) mod memo;
pub(super) mod node;
pub(super) mod nodes;
pub(super) mod plan;
pub(super) mod record;
pub(super) mod routes;
pub(super) mod saved;
pub(super) mod scheduler;
pub(super) mod signal_counts;
pub(super) mod tick_queue;
pub(super) mod truth_table;
pub(super) mod unchecked;

use std::{hint::black_box, mem};

use self::{
    changes::{Changes, nodes_on},
    edge::Edges,
    nodes::Nodes,
    routes::Routes,
    scheduler::Scheduler,
};
pub(super) use self::{
    edit::NodeConfig,
    engine::{Engine, Terrain},
};
use super::{
    event::Reports,
    ids::NodeId,
    marks::Reader,
    wiring::{Link, Reach},
};
use crate::block::{BlockPos, MAX_POWER};

/// A larger island would not stay in a core's own cache.
const MAX_PREFETCHED_NODES: usize = 16_384;

#[derive(Debug, Clone)]
pub(crate) struct Island {
    engine: &'static dyn Engine,
    pub nodes: Nodes,
    pub edges: Edges,
    pub routes: Routes,
    pub scheduler: Scheduler,
    pub changes: Changes,
    pub reports: Reports,
}

impl Island {
    pub fn new(engine: &'static dyn Engine) -> Self {
        Self {
            engine,
            nodes: Nodes::default(),
            edges: Edges::default(),
            routes: Routes::default(),
            scheduler: Scheduler::default(),
            changes: Changes::default(),
            reports: Reports::default(),
        }
    }

    pub fn run(&mut self, ticks: u64, terrain: &dyn Terrain) {
        let end = self.scheduler.now + ticks;
        self.engine.run_until(self, end, terrain);
    }

    /// Reads the nodes and edges in order, which fills the cache faster than their turns would.
    pub fn prefetch_if_busy(&mut self) {
        let nodes = self.nodes.as_slice();
        let turns = mem::take(&mut self.scheduler.turns);
        if turns > nodes.len() / 8 && nodes.len() <= MAX_PREFETCHED_NODES {
            prefetch(nodes, |node| node.state);
            prefetch(self.edges.as_slice(), |edge| edge.defers_update);
            if self.engine.schedules_gates() {
                prefetch(self.scheduler.ticks.links(), |link| link.index() as u8);
                self.routes.prefetch();
            }
        }
    }

    /// The strength that dust beside this node shows.
    pub fn shown_output(&self, id: NodeId) -> u8 {
        self.engine.shown_output(&self.nodes[id])
    }

    /// Where the node's power leads.
    pub fn links(&self, id: NodeId) -> impl Iterator<Item = Link> {
        let edges = self.edges[self.nodes[id].edges()].iter();
        edges
            .filter(|edge| edge.loss() < MAX_POWER)
            .map(|edge| Link {
                pos: self.nodes.details(edge.target).pos,
                port: edge.port,
                loss: edge.loss(),
            })
    }

    /// Visits the nodes that look different from when this was last called, to themselves or to
    /// their dust.
    pub fn take_changes(&mut self, mut visit: impl FnMut(BlockPos, Reach)) {
        let nodes = &mut self.nodes;
        self.changes.pages.take(Reader::View, |page| {
            for id in nodes_on(page, nodes.as_slice().len()) {
                let visible = nodes.visible_state(id, self.engine.shown_output(&nodes[id]));
                let details = nodes.details_mut(id);
                if mem::replace(&mut details.last_drawn, visible) != visible {
                    visit(details.pos, details.reach);
                }
            }
        });
        self.mark_writers();
    }

    /// For when marks have been taken. The dust of these nodes follows in the next step, which
    /// spares itself the marks.
    fn mark_writers(&mut self) {
        for &id in &self.scheduler.steps.writers {
            self.changes.mark(id);
        }
    }
}

/// Reads a byte from each cache line.
fn prefetch<T>(items: &[T], byte: impl Fn(&T) -> u8) {
    let lines = items.chunks_exact(64 / size_of::<T>());
    black_box(lines.fold(0, |all, line| all ^ byte(&line[0])));
}
