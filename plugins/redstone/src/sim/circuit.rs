//! One dimension's blocks, and the simulation of them.

mod at_rest;
mod checkpoint;
mod edit;
mod feeds;
mod input;
mod inspect;
mod inventory;
mod involvement;
mod java;
mod mechanics;
mod piston;
mod rewrite;
mod snapshot;
mod stored;
mod unsaved;

use std::{collections::BTreeMap, fmt, mem, time::Duration};

use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize, std_traits::ReflectDefault};

pub(crate) use self::{
    at_rest::{AtRest, Piece},
    stored::StoredCircuit,
};
pub use self::{
    checkpoint::CircuitCheckpoint,
    edit::EditCounts,
    feeds::{Feed, FeedKind},
    inspect::{CircuitStats, PowerLink},
    involvement::Involvement,
    snapshot::CircuitSnapshot,
};
use self::{
    edit::EditQueue,
    mechanics::Mechanics,
    piston::Pistons,
    unsaved::{Baseline, StacksBaseline},
};
use super::{
    LAST_TICK,
    edition::EditTiming,
    event::{CircuitEvent, CircuitEventKind},
    graph::Graph,
    items::Items,
    kept::Kept,
    world::World,
};
use crate::block::{Behavior, BlockPos, BlockState, Rules};

/// A space full of blocks, and the redstone that runs in it.
///
/// It needs no [`App`](bevy::app::App). On an entity it is a dimension, which the plugin ticks.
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
#[derive(Reflect, Clone)]
#[reflect(opaque, Default, Clone, Serialize, Deserialize)]
pub struct Circuit {
    graph: Graph,
    /// Empty under Bedrock's rules.
    world: World,
    edits: EditQueue,
    pistons: Pistons,
    mechanics: Mechanics,
    items: Items,
    /// With the state that was last reported for each.
    watched: Kept<BTreeMap<BlockPos, BlockState>>,
    /// Something was done to the circuit since the watched cells were last read.
    was_edited: bool,
    /// Kept only for an editor.
    baseline: Option<Baseline>,
    stacks_baseline: StacksBaseline,
    announced: Announced,
    /// The time that has passed towards its next tick, if a clock has been running it.
    pub(crate) phase: Option<Duration>,
    /// It is from a snapshot, and no entity stands for any of its blocks yet.
    pub(crate) awaits_level: bool,
}

/// Who has been told of this very circuit. A clone starts afresh.
#[derive(Default)]
struct Announced {
    to_app: bool,
    #[cfg(feature = "view")]
    to_editor: bool,
}

impl Clone for Announced {
    fn clone(&self) -> Self {
        Self::default()
    }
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
        Self::from_graph(Graph::new(rules))
    }

    fn from_graph(graph: Graph) -> Self {
        Self {
            graph,
            world: World::default(),
            edits: EditQueue::default(),
            pistons: Pistons::default(),
            mechanics: Mechanics::default(),
            items: Items::default(),
            watched: Kept::default(),
            was_edited: false,
            baseline: None,
            stacks_baseline: StacksBaseline::new(),
            announced: Announced::default(),
            phase: None,
            awaits_level: false,
        }
    }

    /// The edition that it behaves like.
    pub fn rules(&self) -> Rules {
        self.graph.edition().rules
    }

    /// Rebuilds the circuit under other rules. Blocks keep their states and their items, but delays
    /// start afresh, and those that pistons are moving arrive at once.
    pub fn set_rules(&mut self, rules: Rules) {
        if rules == self.rules() {
            return;
        }
        let (cells, baseline) = (
            self.cells_at_rest().collect::<Vec<_>>(),
            self.baseline.take(),
        );
        let mut contents: Vec<_> = self.all_contents().collect();
        contents.sort_unstable_by_key(|&(pos, _)| pos);
        let mut graph = Graph::new(rules);
        graph.set_burnout(self.burnout());
        graph.run(self.now());
        for chunk in self.take_changed_chunks() {
            graph.changed_chunks.mark_around(chunk.origin());
        }
        graph.reports.events = mem::take(&mut self.graph.reports.events);
        *self = Self {
            watched: mem::take(&mut self.watched),
            announced: mem::take(&mut self.announced),
            stacks_baseline: mem::take(&mut self.stacks_baseline),
            phase: self.phase,
            awaits_level: self.awaits_level,
            ..Self::from_graph(graph)
        };
        self.paste(cells);
        self.put_contents(contents);
        self.baseline = baseline;
    }

    /// Whether torches can burn out. They can by default.
    pub fn burnout(&self) -> bool {
        self.graph.burnout()
    }

    /// Lets torches burn out, or not.
    pub fn set_burnout(&mut self, burnout: bool) {
        if burnout != self.burnout() {
            self.wire_pasted();
            self.graph.set_burnout(burnout);
            if self.has_plain_engine() {
                self.engine().update_torches();
            }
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
        // Only idle hoppers can have reported, which need nothing.
        self.graph.reports.updated_machines.clear();
    }

    /// Reports each change of this cell's state from one tick to the next, as a
    /// [`PowerChanged`](CircuitEventKind::PowerChanged) event.
    ///
    /// While any cell is watched, ticks run one at a time, which is slower. A
    /// [`Block::Sink`](crate::Block::Sink) reports its changes without that.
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
        self.graph.reports.events.drain(..)
    }

    /// Whether this very circuit has been marked, and not just one that it is a clone of.
    pub(crate) fn is_announced(&self) -> bool {
        self.announced.to_app
    }

    pub(crate) fn mark_announced(&mut self) {
        self.announced.to_app = true;
    }

    /// Returns whether an editor had met it before.
    #[cfg(feature = "view")]
    pub(crate) fn meet_editor(&mut self) -> bool {
        mem::replace(&mut self.announced.to_editor, true)
    }

    /// The watched cells with the state that was last reported, but for sinks, which report
    /// themselves.
    pub(crate) fn watched_states(&self) -> impl Iterator<Item = (BlockPos, BlockState)> + Clone {
        let watched = self.watched.iter().map(|(&pos, &state)| (pos, state));
        watched.filter(|&(pos, _)| self.block(pos).behavior() != Behavior::Sink)
    }

    /// Reports a cell again, to a newcomer who takes it to be in the state `old`.
    pub(crate) fn report_from(&mut self, pos: BlockPos, old: BlockState) {
        self.mark_changed(pos);
        let cell = self.cell(pos);
        let new = match cell.block.behavior() {
            Behavior::Sink => Some(cell.state),
            _ => self.watched.get(&pos).copied(),
        };
        // All of a new circuit is about to be reported.
        if let Some(new) = new.filter(|&new| new != old && self.is_announced()) {
            self.emit(self.now(), pos, CircuitEventKind::PowerChanged { old, new });
        }
    }

    #[inline]
    pub(crate) fn edit_timing(&self) -> EditTiming {
        self.graph.edition().edit_timing
    }

    fn needs_single_ticks_for_edits(&self) -> bool {
        !self.edits.is_empty()
            || self.has_unwired_paste()
            || !self.world.is_settled()
            || !self.items.is_settled() && self.has_plain_engine()
            || !self.graph.reports.updated_machines.is_empty() && !self.has_plain_engine()
            || !self.pistons.are_still()
            || self.has_busy_mechanics()
            || self.was_edited && !self.watched.is_empty()
    }

    fn needs_single_ticks(&self) -> bool {
        self.needs_single_ticks_for_edits()
            || !self.has_plain_engine() && self.may_switch_machines()
            || !self.watched.is_empty() && !self.graph.is_settled()
    }

    fn run_single_tick(&mut self) {
        self.apply_edits();
        if self.rules() == Rules::Bedrock {
            self.run_bedrock_tick();
        } else {
            self.run_java_tick();
        }
        self.read_watched();
    }

    fn read_watched(&mut self) {
        self.was_edited = false;
        let mut watched = mem::take(&mut self.watched);
        for (&pos, state) in watched.iter_mut() {
            let cell = self.get(pos);
            let (old, new) = (mem::replace(state, cell.state), cell.state);
            if old != new && cell.block.behavior() != Behavior::Sink {
                self.emit(self.now(), pos, CircuitEventKind::PowerChanged { old, new });
            }
        }
        self.watched = watched;
    }

    fn emit(&mut self, tick: u64, pos: BlockPos, kind: CircuitEventKind) {
        self.graph
            .reports
            .events
            .push(CircuitEvent { tick, pos, kind });
    }
}
