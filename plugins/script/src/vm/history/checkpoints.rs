//! The list of a VM's checkpoints, of which snapshots share all but the last.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use bevy_tickwork_core::{Checksum, Checksummer, SharedMap};

use super::Checkpoint;

/// A queue, oldest first. Until [`share`](Self::share) is called it is a plain one, so a game that
/// takes no snapshots allocates nothing for a line.
#[derive(Debug, Clone, Default)]
pub(crate) struct Checkpoints {
    shared: SharedMap<Shared>,
    shared_keys: Range<u64>,
    /// The sum over `shared`.
    shared_checksum: Checksum,
    /// Those after `shared`.
    recent: VecDeque<Checkpoint>,
}

#[derive(Debug, Clone)]
struct Shared {
    checkpoint: Checkpoint,
    checksum: Checksum,
}

impl Checkpoints {
    #[inline]
    pub fn len(&self) -> usize {
        self.shared_len() + self.recent.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Checkpoint> + ExactSizeIterator {
        self.range(0..self.len())
    }

    /// Those from `index` on.
    pub fn tail(&self, index: usize) -> impl DoubleEndedIterator<Item = &Checkpoint> {
        self.range(index..self.len())
    }

    pub fn range(
        &self,
        indices: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = &Checkpoint> + ExactSizeIterator {
        indices.map(|index| {
            let shared = self.shared.get(self.shared_keys.start + index as u64);
            shared.map_or_else(
                || &self.recent[index - self.shared_len()],
                |shared| &shared.checkpoint,
            )
        })
    }

    #[inline]
    pub fn back_mut(&mut self) -> Option<&mut Checkpoint> {
        if self.recent.is_empty() && !self.shared_keys.is_empty() {
            let last = self.pop_back();
            self.recent.extend(last);
        }
        self.recent.back_mut()
    }

    #[inline]
    pub fn push_back(&mut self, checkpoint: Checkpoint) {
        self.recent.push_back(checkpoint);
    }

    pub fn pop_back(&mut self) -> Option<Checkpoint> {
        self.recent.pop_back().or_else(|| {
            let key = self.shared_keys.next_back()?;
            Some(Arc::unwrap_or_clone(self.take_shared(key)).checkpoint)
        })
    }

    #[inline]
    pub fn drop_front(&mut self) {
        match self.shared_keys.next() {
            Some(key) => drop(self.take_shared(key)),
            None => drop(self.recent.pop_front()),
        }
    }

    /// Makes a clone cheap, and returns the bytes that this and one clone take.
    pub fn share(&mut self) -> usize {
        let mut bytes = 0;
        // The last one still takes changes.
        for checkpoint in self.recent.drain(..self.recent.len().saturating_sub(1)) {
            let checksum = checksum_of(&checkpoint);
            bytes += size_of::<Shared>() + checkpoint.heap_size();
            self.shared_checksum.add(checksum);
            let shared = Shared {
                checkpoint,
                checksum,
            };
            self.shared.set(self.shared_keys.end, Some(shared.into()));
            self.shared_keys.end += 1;
        }
        let last = self.recent.back();
        bytes += last.map_or(0, |last| size_of_val(last) + last.heap_size());
        bytes + self.shared.take_allocated()
    }

    /// It is the same however many have been shared.
    pub fn checksum(&self) -> Checksum {
        let mut total = self.shared_checksum;
        for checkpoint in &self.recent {
            total.add(checksum_of(checkpoint));
        }
        total
    }

    #[inline]
    fn shared_len(&self) -> usize {
        (self.shared_keys.end - self.shared_keys.start) as usize
    }

    fn take_shared(&mut self, key: u64) -> Arc<Shared> {
        let shared = self.shared.set(key, None);
        let shared = shared.expect("every key in the range should have a checkpoint");
        self.shared_checksum.subtract(shared.checksum);
        shared
    }
}

fn checksum_of(checkpoint: &Checkpoint) -> Checksum {
    let mut sum = Checksummer::default();
    checkpoint.checksum(&mut sum);
    sum.checksum()
}
