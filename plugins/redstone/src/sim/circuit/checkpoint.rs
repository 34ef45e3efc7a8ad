//! Going back to an earlier moment, at a cost that follows what has changed since.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    time::Duration,
};

use bevy::platform::collections::HashMap;
use bevy_tickwork_core::Checksum;

use super::{Circuit, EditCounts, edit::Edit, mechanics::MechanicsImage, piston::Stroke};
use crate::{
    block::{BlockPos, BlockState, Rules},
    sim::{
        graph::GraphImage,
        items::ItemsImage,
        kept::{Frozen, checksum_of},
        shared_table::SharedTable,
        world::WorldImage,
    },
};

/// All of a [`Circuit`] at one moment, in memory, to [rewind](Circuit::rewind) to.
///
/// It shares all that has not changed with the checkpoint before it, so one can be taken after every
/// tick. To store a circuit, take a [snapshot](Circuit::snapshot).
///
/// ```
/// # use bevy_tickwork_redstone::prelude::*;
/// let mut circuit = Circuit::default();
/// circuit.set(BlockPos::new(0, 0, 0), Block::Lamp);
/// let dark = circuit.checkpoint();
///
/// circuit.set(BlockPos::new(1, 0, 0), Block::RedstoneBlock);
/// circuit.run(4);
/// circuit.rewind(&dark);
/// assert_eq!((circuit.now(), circuit.len()), (0, 1));
/// assert_eq!(circuit.checkpoint().checksum(), dark.checksum());
/// ```
#[derive(Clone)]
pub struct CircuitCheckpoint {
    graph: GraphImage,
    world: WorldImage,
    items: ItemsImage,
    edits: Frozen<HashMap<BlockPos, Edit>>,
    last_applied: EditCounts,
    strokes: Frozen<BTreeMap<BlockPos, Stroke>>,
    jammed: Frozen<SharedTable<BlockPos, Vec<BlockPos>>>,
    updated_pistons: Frozen<BTreeSet<BlockPos>>,
    reported_machines: Vec<BlockPos>,
    mechanics: MechanicsImage,
    watched: Frozen<BTreeMap<BlockPos, BlockState>>,
    was_edited: bool,
    phase: Option<Duration>,
    pub(crate) awaits_level: bool,
    heap_size: usize,
}

impl CircuitCheckpoint {
    /// The circuit's [`now`](Circuit::now).
    pub fn now(&self) -> u64 {
        self.graph.now()
    }

    /// The circuit's [`rules`](Circuit::rules).
    pub fn rules(&self) -> Rules {
        self.graph.rules()
    }

    /// Stands for the blocks, the watched cells and all that is under way, on every platform. How
    /// they came to be so makes no difference: by other edits, a rewind or a load.
    pub fn checksum(&self) -> Checksum {
        // Which pistons are to be looked at is left out: looking at all would do the same.
        let mut sum = checksum_of((
            self.graph.checksum(self.world.built()),
            self.world.checksum(),
            self.edits.checksum(),
            self.strokes.checksum(),
            self.mechanics.checksum(),
            self.watched.checksum(),
            self.phase.unwrap_or_default(),
        ));
        sum.add(self.items.checksum());
        sum
    }

    /// About how many bytes on the heap it shares with no earlier checkpoint.
    pub fn heap_size(&self) -> usize {
        self.heap_size
    }
}

impl fmt::Debug for CircuitCheckpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CircuitCheckpoint")
            .field("now", &self.now())
            .field("checksum", &self.checksum())
            .finish_non_exhaustive()
    }
}

impl Circuit {
    /// Records everything but events that have not been drained. What was pasted is wired first.
    ///
    /// The first checkpoint looks at every block, and later ones at what has changed since. For that
    /// the circuit keeps the latest, until [`release_checkpoint`](Self::release_checkpoint).
    pub fn checkpoint(&mut self) -> CircuitCheckpoint {
        self.wire_pasted();
        let mut bytes = 0;
        let graph = self.graph.capture(&mut bytes);
        let reported_machines = self.graph.reports.updated_machines.clone();
        CircuitCheckpoint {
            graph,
            world: self.world.capture(self.now(), &mut bytes),
            items: self.items.capture(&mut bytes),
            edits: self.edits.waiting.freeze(&mut bytes),
            last_applied: self.edits.last_applied,
            strokes: self.pistons.strokes.freeze(&mut bytes),
            jammed: self.pistons.jammed.freeze(&mut bytes),
            updated_pistons: self.pistons.to_update.freeze(&mut bytes),
            mechanics: self.mechanics.freeze(&mut bytes),
            watched: self.watched.freeze(&mut bytes),
            was_edited: self.was_edited,
            phase: self.phase,
            awaits_level: self.awaits_level,
            heap_size: bytes + size_of_val(&*reported_machines),
            reported_machines,
        }
    }

    /// Becomes exactly what it was at `checkpoint`, which may also be a later one, or one of another
    /// circuit. Only what differs is changed, and wired again if it is a block.
    ///
    /// No event tells of the changes, and those that have not been drained are dropped.
    /// [`take_changed_chunks`](Self::take_changed_chunks) has what looks different.
    pub fn rewind(&mut self, checkpoint: &CircuitCheckpoint) {
        self.rewind_with(checkpoint, |_| {});
    }

    /// Frees what the circuit keeps to make the next checkpoint cheap. Checkpoints stay valid.
    pub fn release_checkpoint(&mut self) {
        self.graph.release_mirror();
        self.world.release_mirror();
        self.items.release_mirror();
        self.edits.waiting.release();
        self.pistons.strokes.release();
        self.pistons.jammed.release();
        self.pistons.to_update.release();
        self.mechanics.release();
        self.watched.release();
    }

    /// Tells `rebuilt` of each cell that may hold another block afterwards.
    pub(crate) fn rewind_with(
        &mut self,
        checkpoint: &CircuitCheckpoint,
        mut rebuilt: impl FnMut(BlockPos),
    ) {
        self.wire_pasted();
        self.world.capture(self.now(), &mut 0);
        for (pos, is_rebuilt) in self.world.differences_from(&checkpoint.world) {
            self.record_baseline(pos);
            if is_rebuilt {
                rebuilt(pos);
            }
        }
        if !self.edits.waiting.is(&checkpoint.edits) {
            let edited = self.edits.waiting.keys().chain(checkpoint.edits.keys());
            for pos in edited.copied().collect::<Vec<_>>() {
                self.record_baseline(pos);
                self.mark_changed(pos);
                rebuilt(pos);
            }
        }
        if !self.graph.has_settings_of(&checkpoint.graph) {
            for pos in self.cells().map(|(pos, _)| pos).collect::<Vec<_>>() {
                self.record_baseline(pos);
                rebuilt(pos);
            }
            self.graph.start_over_for(&checkpoint.graph);
        }
        let rewind = self.graph.plan_rewind(&checkpoint.graph);
        for pos in rewind.touched_cells() {
            self.record_baseline(pos);
        }
        rewind.rebuilt_cells().for_each(rebuilt);
        self.graph.rewind(&rewind, &checkpoint.graph);
        self.items.rewind(&checkpoint.items);
        self.engine().rewind(&checkpoint.world);

        let reports = &mut self.graph.reports;
        reports
            .updated_machines
            .extend(&checkpoint.reported_machines);
        self.edits.waiting.rewind(&checkpoint.edits);
        self.edits.last_applied = checkpoint.last_applied;
        self.pistons.strokes.rewind(&checkpoint.strokes);
        self.pistons.jammed.rewind(&checkpoint.jammed);
        self.pistons.to_update.rewind(&checkpoint.updated_pistons);
        self.mechanics.rewind(&checkpoint.mechanics);
        self.watched.rewind(&checkpoint.watched);
        self.was_edited = checkpoint.was_edited;
        self.phase = checkpoint.phase;
        self.awaits_level = checkpoint.awaits_level;
        self.review_stacks();
    }
}
