//! Under Java's rules, a circuit is shared between the graph and the plain engine.

use super::Circuit;
use crate::{
    block::{BlockCell, BlockPos, Rules},
    sim::world::{Engine, PasteMode, StructureBlock},
};

impl Circuit {
    /// Whether the graph runs the parts that it can. It does by default.
    pub fn uses_graph(&self) -> bool {
        !self.world.keeps_all()
    }

    /// Under [`Rules::Java`], has the plain engine run everything, or only what the graph cannot.
    ///
    /// Both give the same result, and the graph is much faster. Turn it off to compare them.
    pub fn set_uses_graph(&mut self, uses_graph: bool) {
        if self.has_plain_engine() && uses_graph != self.uses_graph() {
            self.apply_edits();
            self.engine().set_keeps_all(!uses_graph);
        }
    }

    /// The game's own write of one block, with all its updates, at once. Unlike [`set`](Self::set),
    /// it fits the block to nothing, and lets none float.
    pub(crate) fn set_block(&mut self, pos: BlockPos, cell: BlockCell) {
        if !self.has_plain_engine() {
            return self.set(pos, cell);
        }
        self.apply_edits();
        self.was_edited = true;
        self.engine().set_block(pos, cell);
    }

    /// The circuit must have Java's rules.
    pub(crate) fn paste_structure(&mut self, blocks: Vec<StructureBlock>, mode: PasteMode) {
        self.apply_edits();
        self.was_edited = true;
        self.engine().paste_structure(blocks, mode);
    }

    #[inline]
    pub(super) fn has_plain_engine(&self) -> bool {
        self.rules() == Rules::Java
    }

    #[inline]
    pub(super) fn engine(&mut self) -> Engine<'_> {
        let baseline = self.baseline.as_mut();
        Engine::new(&mut self.world, &mut self.graph, &mut self.items, baseline)
    }

    #[inline]
    pub(super) fn run_java_tick(&mut self) {
        // Whatever the plain engine comes to take from the graph has had its scheduled ticks.
        self.graph.run(1);
        if !self.world.is_settled() || !self.items.is_settled() {
            self.engine().tick();
        }
    }

    /// Takes in what a snapshot from before the plain engine holds: machines that are in the graph,
    /// and the strokes of their pistons.
    pub(super) fn migrate_machines(&mut self, cells: impl Iterator<Item = (BlockPos, BlockCell)>) {
        for (pos, cell) in cells {
            self.world.note_restored(pos, &cell);
        }
        let moving: Vec<_> = self.moving_blocks_of_strokes().collect();
        self.pistons = Default::default();
        self.engine().take_machines(&moving);
    }
}
