//! One dimension's blocks, and the simulation of them.

mod baseline;
mod edit;
mod input;
mod inspect;
mod piston;
mod snapshot;

use std::{collections::BTreeMap, fmt};

use baseline::Baseline;
use bevy::prelude::*;
pub use edit::EditCounts;
use edit::EditQueue;
pub use input::Projectile;
pub use inspect::{CircuitStats, PowerLink};
pub use piston::MovingBlock;
use piston::Pistons;
pub use snapshot::CircuitSnapshot;

use crate::{
    Block, BlockPos, BlockState, Facing, RedstoneClock, Rules,
    ecs::changes::{Published, PublishedChunks},
    ecs::entities::EntityIndex,
    sim::graph::Graph,
    sim::wiring::Layout,
};

/// Time stops here, far enough from overflow that a delay can be added to it.
pub(crate) const LAST_TICK: u64 = 1 << 62;

/// A space full of blocks, and the redstone that runs in it.
///
/// It needs no [`App`]. On an entity it is a dimension, which the plugin ticks.
///
/// ```
/// # use bevy_tickwork_redstone::{prelude::*, Facing, Rules};
/// let (lever, dust, lamp) = (BlockPos::new(0, 0, 0), BlockPos::new(1, 0, 0), BlockPos::new(2, 0, 0));
/// let mut circuit = Circuit::new(Rules::Bedrock);
/// circuit.set(lever, Block::Lever { support: Facing::Down });
/// circuit.set(dust, Block::Dust);
/// circuit.set(lamp, Block::Lamp);
///
/// circuit.use_block(lever);
/// circuit.run(2);
/// assert_eq!(circuit.get(dust).state.power, 15);
/// assert!(circuit.get(lamp).state.active);
/// ```
#[derive(Component, Reflect, Clone)]
#[reflect(opaque, Component, Default, Clone)]
#[require(RedstoneClock, EntityIndex, PublishedChunks)]
pub struct Circuit {
    graph: Graph,
    edits: EditQueue,
    pistons: Pistons,
    /// With the state that was last reported for each.
    watched: BTreeMap<BlockPos, BlockState>,
    /// Something was done to the circuit since the watched cells were last read.
    is_disturbed: bool,
    /// Kept only for an editor.
    baseline: Option<Baseline>,
    pub(crate) published: Published,
}

/// Something that happened in a [`Circuit`].
#[derive(Reflect, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CircuitEvent {
    /// The value of [`Circuit::now`] from which the result can be seen.
    pub tick: u64,
    /// The block that it happened to.
    pub pos: BlockPos,
    /// What happened.
    pub kind: CircuitEventKind,
}

/// What a [`CircuitEvent`] tells of.
#[derive(Reflect, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum CircuitEventKind {
    /// The state of a [`Block::Sink`] or of a [watched](Circuit::watch) cell changed.
    PowerChanged {
        /// The state before.
        old: BlockState,
        /// The state after.
        new: BlockState,
    },
    /// A note block sounded.
    NotePlayed {
        /// In semitones above F♯3.
        pitch: u8,
    },
    /// A piston began to move.
    PistonMoved {
        /// Whether it is pushing out, rather than pulling in.
        extending: bool,
        /// The way that its head and the blocks go.
        direction: Facing,
        /// Where the blocks that it moves started, in order of position.
        blocks: Vec<BlockPos>,
    },
}

impl Default for Circuit {
    fn default() -> Self {
        Self::new(Rules::default())
    }
}

impl fmt::Debug for Circuit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Circuit")
            .field("rules", &self.rules())
            .field("now", &self.now())
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}

impl Circuit {
    /// An empty circuit.
    pub fn new(rules: Rules) -> Self {
        Self::around(Graph::new(rules))
    }

    fn around(graph: Graph) -> Self {
        Self {
            graph,
            edits: EditQueue::default(),
            pistons: Pistons::default(),
            watched: BTreeMap::new(),
            is_disturbed: false,
            baseline: None,
            published: Published::default(),
        }
    }

    /// The edition that it behaves like.
    pub fn rules(&self) -> Rules {
        self.graph.rules()
    }

    /// Rebuilds the circuit under other rules. Blocks keep their states, but delays start afresh.
    pub fn set_rules(&mut self, rules: Rules) {
        if rules == self.rules() {
            return;
        }
        let mut graph = Graph::new(rules);
        graph.set_burnout(self.burnout());
        graph.run(self.now());
        self.cells().for_each(|(pos, cell)| graph.paste(pos, cell));
        for chunk in self.take_changed_chunks() {
            graph.mark_changed_around(chunk.origin());
        }
        graph.events = std::mem::take(&mut self.graph.events);
        (self.graph, self.edits) = (graph, EditQueue::default());
        self.is_disturbed = true;
    }

    /// Whether torches can burn out. They can by default.
    pub fn burnout(&self) -> bool {
        self.graph.burnout()
    }

    /// Lets torches burn out, or not.
    pub fn set_burnout(&mut self, burnout: bool) {
        if burnout != self.burnout() {
            self.graph.set_burnout(burnout);
        }
    }

    /// How many game ticks have run.
    pub fn now(&self) -> u64 {
        self.graph.now()
    }

    /// Whether ticks will change nothing until something is done to the circuit.
    pub fn is_settled(&self) -> bool {
        !self.needs_single_ticks_for_edits() && self.graph.is_settled()
    }

    /// Runs one game tick, a twentieth of a second.
    pub fn tick(&mut self) {
        self.run(1);
    }

    /// Runs that many game ticks, with the same result as calling [`tick`](Self::tick) so often.
    ///
    /// This is faster: circuits that are not wired together each run all their ticks in one go,
    /// on Bevy's [`ComputeTaskPool`](bevy::tasks::ComputeTaskPool) if there is one.
    pub fn run(&mut self, ticks: u64) {
        let mut ticks = ticks.min(LAST_TICK - self.now());
        while ticks > 0 && self.needs_single_ticks() {
            self.run_single_tick();
            ticks -= 1;
        }
        self.graph.run(ticks);
    }

    /// Reports each change of this cell's state from one tick to the next, as a
    /// [`PowerChanged`](CircuitEventKind::PowerChanged) event.
    ///
    /// While any cell is watched, ticks run one at a time, which is slower. A [`Block::Sink`]
    /// reports its changes without that.
    pub fn watch(&mut self, pos: BlockPos) {
        let state = self.get(pos).state;
        self.watched.entry(pos).or_insert(state);
    }

    /// Undoes [`watch`](Self::watch).
    pub fn unwatch(&mut self, pos: BlockPos) {
        self.watched.remove(&pos);
    }

    /// Takes the events so far, oldest first. They pile up until this is called.
    ///
    /// In an app the plugin calls it, and triggers an observer event for each.
    pub fn drain_events(&mut self) -> impl Iterator<Item = CircuitEvent> {
        self.graph.events.drain(..)
    }

    fn needs_single_ticks_for_edits(&self) -> bool {
        !self.edits.is_empty()
            || self.graph.has_unwired_paste()
            || !self.graph.stirred_pistons.is_empty()
            || !self.pistons.are_still()
            || self.is_disturbed && !self.watched.is_empty()
    }

    fn needs_single_ticks(&self) -> bool {
        self.needs_single_ticks_for_edits()
            || self.graph.may_stir_pistons()
            || !self.watched.is_empty() && !self.graph.is_settled()
    }

    fn run_single_tick(&mut self) {
        self.apply_edits();
        self.move_pistons();
        self.apply_edits();
        self.graph.run(1);
        // Bedrock steps at the end of one tick, after its edits, and shows the result in the
        // next. Here the whole step runs in that next tick, on the graph as the first left it.
        if self.rules() == Rules::Bedrock {
            self.apply_queue();
        }
        self.read_watched();
    }

    fn read_watched(&mut self) {
        self.is_disturbed = false;
        let mut watched = std::mem::take(&mut self.watched);
        for (&pos, state) in &mut watched {
            let cell = self.get(pos);
            let (old, new) = (std::mem::replace(state, cell.state), cell.state);
            if old != new && cell.block != Block::Sink {
                self.emit(self.now(), pos, CircuitEventKind::PowerChanged { old, new });
            }
        }
        self.watched = watched;
    }

    fn emit(&mut self, tick: u64, pos: BlockPos, kind: CircuitEventKind) {
        self.graph.events.push(CircuitEvent { tick, pos, kind });
    }
}
