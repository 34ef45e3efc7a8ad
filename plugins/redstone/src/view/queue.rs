//! The order in which chunks are drawn again.

use std::collections::VecDeque;

use bevy::platform::collections::HashSet;

use crate::ChunkPos;

/// The chunks that are out of date.
#[derive(Default)]
pub(super) struct ChunkQueue {
    stale: HashSet<ChunkPos>,
    /// Those that someone is waiting to see. It may name chunks that are no longer stale.
    awaited: VecDeque<ChunkPos>,
    /// Oldest first, so that a busy clock cannot keep the rest waiting. Likewise.
    others: VecDeque<ChunkPos>,
}

impl ChunkQueue {
    pub fn is_empty(&self) -> bool {
        self.stale.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = ChunkPos> {
        self.stale.iter().copied()
    }

    pub fn extend(&mut self, chunks: impl IntoIterator<Item = ChunkPos>) {
        let new = chunks.into_iter().filter(|&it| self.stale.insert(it));
        self.others.extend(new);
    }

    /// Puts these before all the rest, in their order.
    pub fn hurry(&mut self, chunks: Vec<ChunkPos>) {
        for chunk in chunks.into_iter().rev() {
            self.stale.insert(chunk);
            self.awaited.push_front(chunk);
        }
    }

    /// Puts it after those that are awaited, and before the others.
    pub fn push_awaited(&mut self, chunk: ChunkPos) {
        self.stale.insert(chunk);
        self.awaited.push_back(chunk);
    }

    pub fn pop_awaited(&mut self) -> Option<ChunkPos> {
        pop_stale(&mut self.awaited, &mut self.stale)
    }

    pub fn pop(&mut self) -> Option<ChunkPos> {
        self.pop_awaited()
            .or_else(|| pop_stale(&mut self.others, &mut self.stale))
    }
}

fn pop_stale(line: &mut VecDeque<ChunkPos>, stale: &mut HashSet<ChunkPos>) -> Option<ChunkPos> {
    std::iter::from_fn(|| line.pop_front()).find(|chunk| stale.remove(chunk))
}
