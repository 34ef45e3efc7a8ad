//! The chunks that a view has to draw again.

use std::mem;

use bevy::{math::IVec3, platform::collections::HashSet};

use crate::block::{BlockPos, ChunkPos};

#[derive(Debug, Default, Clone)]
pub(crate) struct ChangedChunks(HashSet<ChunkPos>);

impl ChangedChunks {
    /// Notes that the cell at `pos` may look different.
    pub fn mark(&mut self, pos: BlockPos) {
        self.0.insert(pos.chunk());
    }

    pub fn mark_all(&mut self, cells: impl IntoIterator<Item = BlockPos>) {
        self.0.extend(cells.into_iter().map(BlockPos::chunk));
    }

    /// Notes that the cell at `pos` may look different, and so may its neighbors.
    pub fn mark_around(&mut self, pos: BlockPos) {
        let mut last = None;
        for corner in 0..8 {
            let offset = IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2) * 2 - 1;
            let chunk = (pos + offset).chunk();
            if last.replace(chunk) != Some(chunk) {
                self.0.insert(chunk);
            }
        }
    }

    pub(super) fn take(&mut self) -> HashSet<ChunkPos> {
        mem::take(&mut self.0)
    }
}
