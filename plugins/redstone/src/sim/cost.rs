//! What wiring some blocks would cost, found before it is spent.
//!
//! A few kilobytes of file can stand for millions of components, or for sheets of dust in which
//! every source reaches thousands of lamps.

use bevy::platform::collections::HashSet;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use thiserror::Error;

use super::{
    edition::Edition,
    grid::{Grid, brick_corner},
    ids::EntryId,
    wiring::{Layout, Search, Surroundings, WiringRules},
    world::{corners_around, is_live},
};
use crate::block::{Block, BlockCell, BlockPos, Rules};

const MAX_COMPONENTS: u64 = 2_000_000;
const MAX_EDGES: u64 = 8_000_000;
const MAX_SEARCH_STEPS: u64 = 50_000_000;
const MAX_CHUNKS: u64 = 1 << 17;
const MAX_BRICKS: u64 = 1 << 21;
/// Java's plain engine takes about 3 kB for each, and an edit can hand it any of them.
const MAX_LIVE_BRICKS: u64 = 400_000;
/// Each takes about 1.5 kB.
const MAX_CONTAINERS: u64 = 250_000;

/// One source in this many is searched from, so a refusal takes that share of the time of wiring.
const SAMPLE: u64 = 64;
/// Tracing a piece of dust back to its sources takes about as long as this many steps.
const STEPS_PER_TRACE: u64 = 4;

/// The limit that some blocks are beyond.
#[derive(Error, Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TooCostly {
    #[error("it has over {MAX_COMPONENTS} components")]
    Components,
    #[error("its dust makes over {MAX_EDGES} edges from a source to a component")]
    Edges,
    #[error("its sources power over {MAX_SEARCH_STEPS} blocks, counted once for each source")]
    SearchSteps,
    #[error("its blocks are scattered over more than {MAX_CHUNKS} chunks of 16x16x16 cells")]
    Chunks,
    #[error("its blocks are scattered over more than {MAX_BRICKS} cubes of 4x4x4 cells")]
    Bricks,
    #[error("its components are in or beside over {MAX_LIVE_BRICKS} cubes of 4x4x4 cells")]
    LiveBricks,
    #[error("it has over {MAX_CONTAINERS} blocks that hold items")]
    Containers,
}

/// The amounts that the memory and the time of loading follow.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Cost {
    components: u64,
    edges: u64,
    search_steps: u64,
    chunks: u64,
    bricks: u64,
    live_bricks: u64,
    containers: u64,
}

impl Cost {
    /// The cost of a circuit of these blocks, unless that is beyond a limit.
    pub fn of(
        rules: Rules,
        blocks: impl IntoIterator<Item = (BlockPos, BlockCell)>,
    ) -> Result<Self, TooCostly> {
        let mut map = BlockMap {
            wiring_rules: &Edition::of(rules).wiring,
            grid: Grid::default(),
            blocks: vec![Block::Air],
        };
        let mut estimator = Estimator::new(rules);
        for (pos, cell) in blocks {
            map.insert(pos, cell.block);
            estimator.cost.chunks = map.grid.chunk_count() as u64;
            estimator.cost.bricks = map.grid.brick_count() as u64;
            estimator.add(pos, cell)?;
        }
        estimator.finish(&map)
    }

    /// Like [`of`](Self::of), for `blocks` that are already stored in `layout`.
    pub fn of_wiring(
        rules: Rules,
        layout: &impl Layout,
        blocks: impl IntoIterator<Item = (BlockPos, BlockCell)>,
    ) -> Result<Self, TooCostly> {
        let mut estimator = Estimator::new(rules);
        for (pos, cell) in blocks {
            estimator.add(pos, cell)?;
        }
        estimator.finish(layout)
    }

    /// Counts one more block, so that too many components are refused before all are read.
    pub fn count(&mut self, cell: BlockCell) -> Result<(), TooCostly> {
        self.components += u64::from(cell.block.is_source() || cell.block.is_consumer());
        self.containers += u64::from(cell.storage().is_some());
        self.check()
    }

    /// The cost of both, side by side.
    pub fn plus(self, other: Self) -> Result<Self, TooCostly> {
        let sum = Self {
            components: self.components + other.components,
            edges: self.edges + other.edges,
            search_steps: self.search_steps + other.search_steps,
            chunks: self.chunks + other.chunks,
            bricks: self.bricks + other.bricks,
            live_bricks: self.live_bricks + other.live_bricks,
            containers: self.containers + other.containers,
        };
        sum.check().map(|()| sum)
    }

    fn check(&self) -> Result<(), TooCostly> {
        if self.components > MAX_COMPONENTS {
            Err(TooCostly::Components)
        } else if self.edges > MAX_EDGES {
            Err(TooCostly::Edges)
        } else if self.search_steps > MAX_SEARCH_STEPS {
            Err(TooCostly::SearchSteps)
        } else if self.chunks > MAX_CHUNKS {
            Err(TooCostly::Chunks)
        } else if self.bricks > MAX_BRICKS {
            Err(TooCostly::Bricks)
        } else if self.live_bricks > MAX_LIVE_BRICKS {
            Err(TooCostly::LiveBricks)
        } else if self.containers > MAX_CONTAINERS {
            Err(TooCostly::Containers)
        } else {
            Ok(())
        }
    }
}

/// Counts the components, and then searches from a sample of the sources.
#[derive(Default)]
struct Estimator {
    cost: Cost,
    sources: Vec<BlockPos>,
    has_observers: bool,
    /// Under Java's rules only.
    live_bricks: Option<LiveBricks>,
}

impl Estimator {
    fn new(rules: Rules) -> Self {
        Self {
            live_bricks: (rules == Rules::Java).then(LiveBricks::default),
            ..Self::default()
        }
    }

    fn add(&mut self, pos: BlockPos, cell: BlockCell) -> Result<(), TooCostly> {
        let block = cell.block;
        if let Some(bricks) = self.live_bricks.as_mut().filter(|_| is_live(&cell)) {
            self.cost.live_bricks = bricks.add(pos);
        }
        if block.is_source() {
            self.sources.push(pos);
        }
        self.has_observers |= matches!(block, Block::Observer { .. });
        self.cost.count(cell)
    }

    fn finish(mut self, layout: &impl Layout) -> Result<Cost, TooCostly> {
        // The same blocks always give the same sample, and no pattern of blocks lines up with it.
        self.sources.sort_unstable();
        let coordinates = self.sources.iter().flat_map(|pos| [pos.x, pos.y, pos.z]);
        let seed = coordinates.fold(0_u64, |seed, it| seed.wrapping_mul(31) ^ it as u64);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let sample = self
            .sources
            .chunks(SAMPLE as usize)
            .filter_map(|run| run.get(random.random_range(0..SAMPLE) as usize).copied());

        let mut search = Search::default();
        for source in sample {
            search.run(layout, source);
            let mut edges = search.components.len();
            let mut steps = (search.dust.len() + search.conductors.len()) as u64;
            // Dust that an observer watches is a component too, whose strength must be traced.
            if self.has_observers {
                let is_watched = |pos| layout.observers_of(pos).next().is_some();
                edges += search.dust.iter().filter(|it| is_watched(it.pos)).count();
            }
            if let Block::Observer { watches } = layout.block(source)
                && layout.block(source.step(watches)).is_dust()
            {
                let traced = Surroundings::of(layout, &[source.step(watches)]).dust;
                steps += STEPS_PER_TRACE * traced.len() as u64;
            }
            self.cost.edges += SAMPLE * edges as u64;
            self.cost.search_steps += SAMPLE * steps;
            self.cost.check()?;
        }
        Ok(self.cost)
    }
}

/// The bricks that Java's plain engine could come to hold, by their corners.
#[derive(Default)]
struct LiveBricks {
    /// Those that have a live block.
    owned: HashSet<BlockPos>,
    /// Those, and the ones around them that it reads.
    all: HashSet<BlockPos>,
}

impl LiveBricks {
    /// Adds those of a live block at `pos`, and returns how many there are now.
    fn add(&mut self, pos: BlockPos) -> u64 {
        let corner = brick_corner(pos);
        if self.owned.insert(corner) {
            self.all.extend(corners_around(corner).chain([corner]));
        }
        self.all.len() as u64
    }
}

/// Blocks in space, with no states and no graph.
struct BlockMap {
    wiring_rules: &'static WiringRules,
    /// Holds indices into `blocks`.
    grid: Grid,
    blocks: Vec<Block>,
}

impl BlockMap {
    fn insert(&mut self, pos: BlockPos, block: Block) {
        if self.blocks.last() != Some(&block) {
            self.blocks.push(block);
        }
        self.grid.replace(pos, EntryId::new(self.blocks.len() - 1));
    }
}

impl Layout for BlockMap {
    fn wiring_rules(&self) -> &WiringRules {
        self.wiring_rules
    }

    fn block(&self, pos: BlockPos) -> Block {
        self.blocks[self.grid.get(pos).index()]
    }
}
