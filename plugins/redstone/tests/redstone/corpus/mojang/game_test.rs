//! Runs a circuit as Bedrock's game test framework does.
//!
//! In a game tick, blocks first show the result of the last step, then a test's script runs, and
//! then, in every second tick, the circuit steps. A [`Circuit`] is edited and read before all three.
//! So what a script does reaches the same step as an edit does, but it sees each result one tick
//! sooner.
//!
//! That order is inferred from the scripts. A piston starts to move 3 or 4 ticks after an edit,
//! depending on the tick, and moves for 2. Yet `APITests/piston` finds it moving after 3 ticks and
//! at rest after 5, once from an even tick and once from an odd one.

use bevy_tickwork_redstone::{Block, BlockCatalog, BlockCell, BlockPos, Circuit, CircuitEventKind};

use crate::corpus::open;

pub type At = (i32, i32, i32);

/// How long a test may wait, unless its script says otherwise.
pub const MAX_TICKS: u64 = 100;

pub fn pos((x, y, z): At) -> BlockPos {
    BlockPos::new(x, y, z)
}

/// The kind of game tick in which a test starts.
#[derive(Debug, Clone, Copy)]
pub enum Start {
    /// One that ends with a step.
    BeforeStep = 0,
    /// One that does not.
    BetweenSteps = 1,
}

impl Start {
    /// A script cannot choose.
    pub const ANY: [Self; 2] = [Self::BeforeStep, Self::BetweenSteps];
}

#[derive(Clone)]
pub struct GameTest {
    circuit: Circuit,
    catalog: BlockCatalog,
    start: Start,
    /// Where the redstone block of a pulse is, and when it goes.
    pulse: Option<(At, u64)>,
}

impl GameTest {
    pub fn new(structure: &str, start: Start) -> Self {
        let build = open(&format!("mojang/{structure}.mcstructure"));
        let mut circuit = Circuit::new(build.rules());
        let mut catalog = BlockCatalog::default();
        circuit.run(start as u64);
        build.paste(&mut circuit, &mut catalog, BlockPos::default());
        Self {
            circuit,
            catalog,
            start,
            pulse: None,
        }
    }

    pub fn elapsed(&self) -> u64 {
        self.circuit.now() - self.start as u64
    }

    pub fn idle(&mut self, ticks: u64) -> &mut Self {
        for _ in 0..ticks {
            self.circuit.tick();
            let now = self.circuit.now();
            if let Some((at, _)) = self.pulse.take_if(|(_, end)| *end == now) {
                self.circuit.remove(pos(at));
            }
        }
        self
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = self.elapsed() + MAX_TICKS;
        while !is_done(self) {
            assert!(self.elapsed() < deadline, "timed out, {:?}", self.start);
            self.idle(1);
        }
    }

    /// What `read` gives now and after each tick, without repeats.
    pub fn record<T: PartialEq>(&mut self, ticks: u64, read: impl Fn(&Self) -> T) -> Vec<T> {
        let mut seen = vec![read(self)];
        for _ in 0..ticks {
            seen.push(read(self.idle(1)));
        }
        seen.dedup();
        seen
    }

    pub fn set(&mut self, at: At, block: &str) -> &mut Self {
        let cell = self.catalog.parse(block).unwrap();
        self.circuit.set(pos(at), cell);
        self
    }

    pub fn set_block(&mut self, at: At, block: Block) {
        self.circuit.set(pos(at), block);
    }

    /// Places a redstone block, which goes after `ticks`.
    pub fn pulse(&mut self, at: At, ticks: u64) -> &mut Self {
        self.pulse = Some((at, self.circuit.now() + ticks));
        self.set(at, "redstone_block")
    }

    pub fn click(&mut self, at: At) -> &mut Self {
        assert!(self.circuit.use_block(pos(at)), "{at:?} cannot be used");
        self
    }

    pub fn block(&self, at: At) -> Block {
        self.cell(at).block
    }

    pub fn power(&self, at: At) -> u8 {
        self.cell(at).state.power
    }

    pub fn is_active(&self, at: At) -> bool {
        self.cell(at).state.active
    }

    /// Whether the block's name has `word` in it.
    pub fn has(&self, at: At, word: &str) -> bool {
        self.catalog.describe(self.cell(at)).contains(word)
    }

    pub fn find(&self, is_wanted: impl Fn(Block) -> bool) -> Vec<At> {
        self.seen_by_script()
            .cells()
            .filter(|(_, cell)| is_wanted(cell.block))
            .map(|(pos, _)| (pos.x, pos.y, pos.z))
            .collect()
    }

    pub fn is_anything_moving(&self) -> bool {
        self.seen_by_script().moving_blocks().next().is_some()
    }

    /// For each move so far, whether the piston extended and how many blocks it moved.
    pub fn piston_moves(&self) -> Vec<(bool, usize)> {
        self.seen_by_script()
            .drain_events()
            .filter_map(|event| match event.kind {
                CircuitEventKind::PistonMoved {
                    extending, blocks, ..
                } => Some((extending, blocks.len())),
                _ => None,
            })
            .collect()
    }

    fn cell(&self, at: At) -> BlockCell {
        self.seen_by_script().get(pos(at))
    }

    fn seen_by_script(&self) -> Circuit {
        let mut circuit = self.circuit.clone();
        circuit.tick();
        circuit
    }
}
