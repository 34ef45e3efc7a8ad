//! Finds the nodes that a view has to draw again, without visiting the others.

use std::mem;

use super::Island;
use crate::BlockPos;

/// How many nodes share a flag that says that one of them may look different.
pub(super) const NODES_PER_FLAG: usize = 32;

impl Island {
    /// Visits the nodes that look different from when this was last called, to themselves or to
    /// their dust.
    pub fn take_changes(&mut self, mut visit: impl FnMut(BlockPos)) {
        for flag in 0..self.changed.len() {
            if !mem::take(&mut self.changed[flag]) {
                continue;
            }
            let first = flag * NODES_PER_FLAG;
            for index in first..self.nodes.len().min(first + NODES_PER_FLAG) {
                let looks = self.looks(index as u32);
                let part = &mut self.parts[index];
                if mem::replace(&mut part.reported, looks) != looks {
                    visit(part.pos);
                }
            }
        }
        // Their dust follows in the next step, which spares itself the flags.
        for &index in &self.steps.writers {
            self.changed[index as usize / NODES_PER_FLAG] = true;
        }
    }

    pub(super) fn looks(&self, index: u32) -> u16 {
        let state = self.state(index);
        let flags = u8::from(state.active) << 4 | u8::from(state.locked) << 5;
        u16::from_le_bytes([state.power | flags, self.shown_output(index)])
    }

    #[inline]
    pub(super) fn mark_changed(&mut self, index: u32) {
        self.changed[index as usize / NODES_PER_FLAG] = true;
    }
}
