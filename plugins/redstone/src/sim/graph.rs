//! The blocks as the simulation has them, and the islands of nodes that run them.
//!
//! [`Cells`] stores the blocks and [`Islands`] runs the nodes. [`edit`] changes both, and has
//! [`connect`] search again from the sources near the change. [`image`] records both for a
//! checkpoint, and goes back to that.

mod cells;
mod changed_chunks;
mod connect;
mod edit;
mod handover;
mod held_dust;
mod image;
mod islands;
mod lamps;
mod reading;
mod saved;
mod terrain;

use bevy::platform::collections::HashSet;

use self::{
    cells::{Cells, Entry},
    connect::PendingWiring,
    held_dust::HeldDust,
    image::Mirror,
    islands::Islands,
    terrain::Blocks,
};
pub(crate) use self::{
    changed_chunks::ChangedChunks,
    edit::Placement,
    handover::{Handover, WaitingTick},
    image::{GraphImage, checksum_of_brick},
    saved::SavedGraph,
};
use super::{
    edition::Edition,
    event::Reports,
    grid::Grid,
    ids::NodeId,
    island::Island,
    kept::Kept,
    marks::Reader,
    wiring::{Layout, Link, WiringRules, dust_levels},
};
use crate::block::{Block, BlockCell, BlockPos, ChunkPos, Rules};

#[derive(Debug, Clone)]
pub(crate) struct Graph {
    edition: &'static Edition,
    burnout: bool,
    cells: Cells,
    islands: Islands,
    pending: PendingWiring,
    held_dust: Kept<HeldDust>,
    mirror: Option<Box<Mirror>>,
    pub changed_chunks: ChangedChunks,
    pub reports: Reports,
}

impl Layout for Graph {
    #[inline]
    fn wiring_rules(&self) -> &WiringRules {
        &self.edition.wiring
    }

    #[inline]
    fn block(&self, pos: BlockPos) -> Block {
        self.cells.block(pos)
    }
}

impl Graph {
    pub fn new(rules: Rules) -> Self {
        let edition = Edition::of(rules);
        Self {
            edition,
            burnout: true,
            cells: Cells::default(),
            islands: Islands::new(edition.engine),
            pending: PendingWiring::default(),
            held_dust: Kept::default(),
            mirror: None,
            changed_chunks: ChangedChunks::default(),
            reports: Reports::default(),
        }
    }

    #[inline]
    pub fn edition(&self) -> &'static Edition {
        self.edition
    }

    #[inline]
    pub fn now(&self) -> u64 {
        self.islands.now()
    }

    pub fn burnout(&self) -> bool {
        self.burnout
    }

    pub fn grid(&self) -> &Grid {
        self.cells.grid()
    }

    /// The islands that are in use.
    pub fn islands(&self) -> impl Iterator<Item = &Island> {
        self.islands.iter()
    }

    /// What is at `pos`. The state of dust is not part of it: see [`Self::dust_levels`].
    #[inline]
    pub fn cell(&self, pos: BlockPos) -> BlockCell {
        self.read(self.cells.entry(pos))
    }

    pub fn cells_in(&self, chunk: ChunkPos) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        self.cells
            .entries_in(chunk)
            .map(|(pos, entry)| (pos, self.read(entry)))
    }

    /// The strengths that these distinct pieces of dust show.
    pub fn dust_levels(&self, dust: &[BlockPos]) -> Vec<u8> {
        let mut levels = dust_levels(self, dust, |source| match self.cells.entry(source) {
            Entry::Plain(cell) => cell.state.power,
            Entry::Node(address) => self.islands[address.island].shown_output(address.node),
        });
        for (level, &pos) in levels.iter_mut().zip(dust) {
            *level = self.held_dust.level(pos).unwrap_or(*level);
        }
        levels
    }

    /// Where the edges out of the node at `pos` lead.
    pub fn links(&self, pos: BlockPos) -> impl Iterator<Item = Link> {
        self.cells
            .node(pos)
            .into_iter()
            .flat_map(|address| self.islands[address.island].links(address.node))
    }

    pub fn is_settled(&self) -> bool {
        self.held_dust.is_empty() && self.islands.awake().all(|it| it.scheduler.is_empty())
    }

    /// Whether a piston or another machine could start to work, which no other island may run ahead of.
    pub fn may_work_machines(&self) -> bool {
        !self.reports.updated_machines.is_empty()
            || self.islands.awake().any(|it| it.nodes.has_machines())
    }

    pub fn run(&mut self, ticks: u64) {
        if !self.held_dust.is_empty()
            && let Some(period) = self.edition.dust_period
            && ticks + self.now() % period >= period
        {
            self.changed_chunks.mark_all(self.held_dust.let_go());
        }
        let first_event = self.reports.events.len();
        let blocks = Blocks::new(&self.cells, self.edition);
        self.islands.run(ticks, &blocks, &mut self.reports);
        self.reports.events[first_event..].sort_by_key(|event| (event.tick, event.pos));
    }

    pub fn take_changed_chunks(&mut self) -> HashSet<ChunkPos> {
        let mut chunks = self.changed_chunks.take();
        self.islands.take_changed(Reader::View, |_, island| {
            island.take_changes(|pos, reach| {
                chunks.insert(pos.chunk());
                // A source also decides how its dust glows, and whether its repeaters are locked.
                for chunk in reach.chunks(pos) {
                    chunks.insert(chunk);
                }
            });
        });
        chunks
    }

    #[inline]
    fn read(&self, entry: Entry) -> BlockCell {
        match entry {
            Entry::Plain(cell) => cell,
            Entry::Node(address) => self.islands[address.island].nodes.cell(address.node),
        }
    }

    /// Visits those of `cells` that have a node.
    fn for_each_node(&mut self, cells: &[BlockPos], mut visit: impl FnMut(&mut Island, NodeId)) {
        for &pos in cells {
            if let Some(address) = self.cells.node(pos) {
                visit(self.islands.wake(address.island), address.node);
            }
        }
    }
}
