//! When comparators see what a block holds.
//!
//! They look in the ticks that show a step, and the next step goes by what they saw.

use std::mem;

use super::Circuit;
use crate::block::{BlockPos, Rules};

impl Circuit {
    /// Has comparators see contents that were changed from outside.
    pub(in crate::sim::circuit) fn note_contents(&mut self, pos: BlockPos) {
        // What has just been pasted was saved with its comparators in agreement.
        if self.graph.has_unwired_paste() && self.edits.get(pos).is_none() {
            self.sample(pos);
        } else {
            self.mechanics.unsampled.insert(pos);
        }
    }

    pub(super) fn sample_contents(&mut self) {
        if !self.mechanics.unsampled.is_empty() {
            for pos in mem::take(&mut *self.mechanics.unsampled) {
                self.sample(pos);
            }
        }
    }

    /// Carries out the edits, which were made `lag` game ticks ago.
    pub(super) fn take_in_edits(&mut self, lag: u64) {
        if self.edits.is_empty() {
            return;
        }
        let (mut holders, mut readers) = (Vec::new(), Vec::new());
        for (&pos, edit) in self.edits.waiting.iter() {
            let Some(cell) = edit.placed else {
                continue;
            };
            holders.extend(cell.block.moves_items().then_some(pos));
            if !self.graph.is_step_tick() {
                readers.extend(self.graph.comparators_before(pos));
            }
        }
        readers.retain(|&pos| self.edits.get(pos).is_none_or(|it| it.placed.is_none()));
        let seen = |pos| (pos, self.graph.reading_of_comparator(pos));
        let seen: Vec<_> = readers.into_iter().map(seen).collect();

        self.apply_queue(lag);

        // These have new nodes, which know nothing of the contents that they keep.
        holders.sort_unstable();
        for pos in holders {
            self.sample(pos);
        }
        for (pos, seen) in seen {
            if seen != self.graph.reading_of_comparator(pos) {
                self.mechanics.outdated.entry(pos).or_insert(seen);
            }
        }
    }

    /// Runs one tick of the graph, in which comparators go by what they last saw.
    pub(super) fn run_graph(&mut self) {
        if self.mechanics.outdated.is_empty() {
            return self.graph.run(1);
        }
        let outdated = mem::take(&mut *self.mechanics.outdated);
        for (&pos, &seen) in &outdated {
            self.graph.override_reading(pos, seen);
        }
        self.graph.run(1);
        for pos in outdated.into_keys() {
            let reading = self.graph.reading_of_comparator(pos);
            self.graph.override_reading(pos, reading);
        }
    }

    /// Has comparators look again where an edited file gave them other levels than the contents.
    pub(super) fn check_readings(&mut self) {
        let nodes = self.graph.islands().flat_map(|it| it.nodes.positions());
        let filled = self.items.all_contents(self.now()).map(|(pos, _)| pos);
        let cells = nodes.map(|(_, pos)| pos).chain(filled);
        let is_wrong = |&pos: &_| self.edits.get(pos).is_none() && self.unseen(pos).is_some();
        let wrong: Vec<_> = cells.filter(is_wrong).collect();
        self.mechanics.unsampled.extend(wrong);
    }

    /// Gives comparators the level of the contents at `pos`, where no edit may be waiting.
    fn sample(&mut self, pos: BlockPos) {
        if let Some(reading) = self.unseen(pos) {
            self.record_baseline(pos);
            self.graph.set_reading(pos, reading);
        }
    }

    /// The level of the contents at `pos`, if comparators have another.
    fn unseen(&self, pos: BlockPos) -> Option<u8> {
        let cell = self.graph.cell(pos);
        let reading = self.items.reading(pos, cell, Rules::Bedrock);
        reading.filter(|&it| it != self.graph.reading(pos))
    }
}
