//! The blocks as the simulation has them, and the islands of nodes that run them.

mod cost;
mod maintain;
mod run;
mod saved;

use bevy::platform::collections::{HashMap, HashSet};
pub(crate) use cost::{Cost, TooCostly};
pub(crate) use maintain::Placement;
pub(crate) use saved::SavedGraph;

use crate::{
    Block, BlockCell, BlockPos, BlockState, ChunkPos, CircuitEvent, Rules,
    sim::engine::Island,
    sim::grid::Grid,
    sim::wiring::{Layout, Reach, Search, dust_levels},
};

/// Where a node is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Home {
    island: u32,
    index: u32,
}

/// What a word of the grid stands for.
#[derive(Debug, Clone, Copy)]
enum Entry {
    /// Shared by all cells that hold just this and have no node: building blocks, dust, and
    /// consumers that nothing has been wired to.
    Stored(BlockCell),
    Node(Home),
}

/// An island, and the lists of the graph that name it.
#[derive(Debug, Default, Clone)]
struct Berth {
    island: Island,
    is_awake: bool,
    is_unreported: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Graph {
    rules: Rules,
    burnout: bool,
    now: u64,

    grid: Grid,
    entries: Vec<Entry>,
    /// The block of each entry, where searches find it without a branch.
    blocks: Vec<Block>,
    stored_words: HashMap<BlockCell, u32>,
    free_words: Vec<u32>,

    berths: Vec<Berth>,
    free_berths: Vec<u32>,
    /// The islands that may have something to do. No other is looked at by a tick.
    awake: Vec<u32>,
    /// The islands that have been awake since changes were last taken.
    unreported: Vec<u32>,
    changed_chunks: HashSet<ChunkPos>,

    /// Bedrock: what dust near an edit goes on showing until the next step.
    held_dust: HashMap<BlockPos, u8>,
    /// How many pieces of dust have a node, because an observer watches them.
    watched_dust: usize,
    /// Chunks that were pasted into and have yet to be wired.
    pasted: HashSet<ChunkPos>,
    /// Nodes whose inputs an edit has touched.
    stale: Vec<BlockPos>,
    /// Nodes that the edits in hand have created.
    fresh: Vec<BlockPos>,
    search: Search,

    pub events: Vec<CircuitEvent>,
    /// Pistons that may have to move.
    pub stirred_pistons: Vec<BlockPos>,
}

impl Layout for Graph {
    #[inline]
    fn rules(&self) -> Rules {
        self.rules
    }

    #[inline]
    fn block(&self, pos: BlockPos) -> Block {
        self.blocks[self.grid.get(pos) as usize]
    }
}

impl Graph {
    pub fn new(rules: Rules) -> Self {
        let air = BlockCell::default();
        Self {
            rules,
            burnout: true,
            now: 0,
            grid: Grid::default(),
            entries: vec![Entry::Stored(air)],
            blocks: vec![Block::Air],
            stored_words: [(air, 0)].into(),
            free_words: Vec::new(),
            berths: Vec::new(),
            free_berths: Vec::new(),
            awake: Vec::new(),
            unreported: Vec::new(),
            changed_chunks: HashSet::new(),
            held_dust: HashMap::new(),
            watched_dust: 0,
            pasted: HashSet::new(),
            stale: Vec::new(),
            fresh: Vec::new(),
            search: Search::default(),
            events: Vec::new(),
            stirred_pistons: Vec::new(),
        }
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn burnout(&self) -> bool {
        self.burnout
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The islands that are in use.
    pub fn islands(&self) -> impl Iterator<Item = &Island> {
        (self.berths.iter().map(|berth| &berth.island)).filter(|island| island.len() > 0)
    }

    /// What is at `pos`. The state of dust is not part of it: see [`Self::dust_levels`].
    #[inline]
    pub fn cell(&self, pos: BlockPos) -> BlockCell {
        self.decode(self.grid.get(pos))
    }

    pub fn cells_in(&self, chunk: ChunkPos) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        (self.grid.words_in(chunk)).map(|(pos, word)| (pos, self.decode(word)))
    }

    /// The strengths that these distinct pieces of dust show.
    pub fn dust_levels(&self, dust: &[BlockPos]) -> Vec<u8> {
        let mut levels = dust_levels(self, dust, |source| match self.entry(source) {
            Entry::Stored(cell) => cell.state.power,
            Entry::Node(home) => self.island(home).shown_output(home.index),
        });
        for (level, pos) in levels.iter_mut().zip(dust) {
            *level = self.held_dust.get(pos).copied().unwrap_or(*level);
        }
        levels
    }

    /// The edges out of the node at `pos`.
    pub fn edges(&self, pos: BlockPos) -> impl Iterator<Item = Reach> {
        (self.home(pos).into_iter()).flat_map(|home| self.island(home).targets(home.index))
    }

    /// Notes that the cell at `pos` may look different.
    pub fn mark_changed(&mut self, pos: BlockPos) {
        self.changed_chunks.insert(pos.chunk());
    }

    /// Notes that the cell at `pos` may look different, and so may its neighbours.
    pub fn mark_changed_around(&mut self, pos: BlockPos) {
        let mut last = None;
        for corner in 0..8 {
            let offset = bevy::math::IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2) * 2 - 1;
            let chunk = (pos + offset).chunk();
            if last.replace(chunk) != Some(chunk) {
                self.changed_chunks.insert(chunk);
            }
        }
    }

    pub fn take_changed_chunks(&mut self) -> HashSet<ChunkPos> {
        let mut nodes = Vec::new();
        self.unreported.retain(|&id| {
            let berth = &mut self.berths[id as usize];
            berth.island.take_changes(|pos| nodes.push(pos));
            berth.is_unreported = berth.is_awake;
            berth.is_awake
        });
        let mut chunks = std::mem::take(&mut self.changed_chunks);
        if !nodes.is_empty() {
            let mut search = Search::default();
            for pos in nodes {
                chunks.insert(pos.chunk());
                // A source also decides how its dust glows, and whether its repeaters are locked.
                search.run(self, pos);
                let reached = search.dust.iter().chain(&search.components);
                chunks.extend(reached.map(|reach| reach.pos.chunk()));
            }
        }
        chunks
    }

    #[inline]
    fn decode(&self, word: u32) -> BlockCell {
        match self.entries[word as usize] {
            Entry::Stored(cell) => cell,
            Entry::Node(home) => self.island(home).cell(home.index),
        }
    }

    #[inline]
    fn entry(&self, pos: BlockPos) -> Entry {
        self.entries[self.grid.get(pos) as usize]
    }

    #[inline]
    fn home(&self, pos: BlockPos) -> Option<Home> {
        match self.entry(pos) {
            Entry::Stored(_) => None,
            Entry::Node(home) => Some(home),
        }
    }

    #[inline]
    fn island(&self, home: Home) -> &Island {
        &self.berths[home.island as usize].island
    }

    /// The only way to change an island, so that none that has work is overlooked.
    #[inline]
    fn wake(&mut self, id: u32) -> &mut Island {
        let berth = &mut self.berths[id as usize];
        if !std::mem::replace(&mut berth.is_awake, true) {
            self.awake.push(id);
            if !std::mem::replace(&mut berth.is_unreported, true) {
                self.unreported.push(id);
            }
        }
        berth.island.set_time(self.now);
        &mut berth.island
    }

    fn new_word(&mut self, entry: Entry, block: Block) -> u32 {
        let word = self.free_words.pop().unwrap_or_else(|| {
            self.entries.push(entry);
            self.blocks.push(block);
            self.entries.len() as u32 - 1
        });
        (self.entries[word as usize], self.blocks[word as usize]) = (entry, block);
        word
    }

    fn stored_word(&mut self, mut cell: BlockCell) -> u32 {
        if cell.block.is_dust() {
            cell.state = BlockState::OFF;
        }
        self.stored_words.get(&cell).copied().unwrap_or_else(|| {
            let word = self.new_word(Entry::Stored(cell), cell.block);
            self.stored_words.insert(cell, word);
            word
        })
    }

    fn new_island(&mut self) -> u32 {
        let id = self.free_berths.pop().unwrap_or_else(|| {
            self.berths.push(Berth::default());
            self.berths.len() as u32 - 1
        });
        self.berths[id as usize].island = Island::new(self.rules);
        id
    }

    /// Takes an island out of its berth, leaving one that is empty and so soon asleep.
    fn retire_island(&mut self, id: u32) -> Island {
        self.free_berths.push(id);
        std::mem::take(self.wake(id))
    }

    /// Gives the stored cell at `pos` a node in that island.
    fn add_node(&mut self, pos: BlockPos, island: u32) -> Home {
        let mut cell = self.cell(pos);
        if cell.block.is_dust() {
            cell.state = BlockState::powered(self.dust_levels(&[pos])[0]);
            self.watched_dust += 1;
        }
        let index = self.wake(island).add(pos, cell);
        let home = Home { island, index };
        let word = self.new_word(Entry::Node(home), cell.block);
        self.grid.replace(pos, word);
        home
    }

    /// Writes a cell, removing the node that was there.
    fn store(&mut self, pos: BlockPos, cell: BlockCell) {
        let word = self.stored_word(cell);
        let old = self.grid.replace(pos, word);
        let Entry::Node(home) = self.entries[old as usize] else {
            return;
        };
        self.watched_dust -= usize::from(self.blocks[old as usize].is_dust());
        self.free_words.push(old);
        let mut stale = std::mem::take(&mut self.stale);
        let island = self.wake(home.island);
        island.remove(home.index, &mut stale);
        if island.len() == 0 {
            self.retire_island(home.island);
        }
        self.stale = stale;
    }

    /// Puts the nodes at `first` and `second` in one island, creating the second if need be.
    fn join(&mut self, first: BlockPos, second: BlockPos) {
        let Some(first) = self.home(first) else {
            return;
        };
        let Some(second) = self.home(second) else {
            self.add_node(second, first.island);
            self.fresh.push(second);
            return;
        };
        if first.island == second.island {
            return;
        }
        // Moving the smaller bounds how often any node is moved.
        let first_moves = self.island(first).len() < self.island(second).len();
        let (from, island) = match first_moves {
            true => (first.island, second.island),
            false => (second.island, first.island),
        };
        let moved = self.retire_island(from);
        let members = Vec::from_iter(moved.members());
        let base = self.wake(island).absorb(moved, first_moves);
        for (index, pos) in members {
            let index = base + index;
            self.entries[self.grid.get(pos) as usize] = Entry::Node(Home { island, index });
        }
    }
}
