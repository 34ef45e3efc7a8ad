//! The moves of a game, in a form whose copies share all but the latest.

use std::{hash::Hasher, sync::Arc};

use bevy_tickwork_core::{Checksum, Checksummer};

use crate::Heading;

const CHUNK: usize = 256;

/// A list that is cheap to clone, and seldom changed.
pub(super) type SharedList<T> = Arc<Vec<Arc<T>>>;

/// The bytes of `list` that `earlier` does not share, given those of one item.
pub(super) fn unshared_size<T>(
    list: &SharedList<T>,
    earlier: Option<&SharedList<T>>,
    item_size: usize,
) -> usize {
    if earlier.is_some_and(|earlier| Arc::ptr_eq(list, earlier)) {
        return 0;
    }
    let pairs = list.iter().zip(earlier.into_iter().flat_map(|it| &**it));
    let shared = pairs.filter(|(one, other)| Arc::ptr_eq(one, other)).count();
    size_of_val(list.as_slice()) + (list.len() - shared) * item_size
}

/// One heading for each snake on each move.
#[derive(Debug, Default, Clone)]
pub(super) struct History {
    chunks: SharedList<[Heading; CHUNK]>,
    /// Fewer than a chunk.
    latest: Vec<Heading>,
    sum: Checksummer,
}

impl History {
    pub fn len(&self) -> usize {
        self.chunks.len() * CHUNK + self.latest.len()
    }

    pub fn get(&self, index: usize) -> Option<Heading> {
        match self.chunks.get(index / CHUNK) {
            Some(chunk) => Some(chunk[index % CHUNK]),
            None => self.latest.get(index - self.chunks.len() * CHUNK).copied(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Heading> {
        let chunks = self.chunks.iter().flat_map(|chunk| chunk.iter());
        chunks.chain(&self.latest)
    }

    pub fn push(&mut self, heading: Heading) {
        self.sum.write_u8(heading as u8);
        self.latest.push(heading);
        if let Some(&chunk) = self.latest.first_chunk() {
            Arc::make_mut(&mut self.chunks).push(Arc::new(chunk));
            self.latest.clear();
        }
    }

    pub fn truncate(&mut self, len: usize) {
        if len < self.len() {
            let mut kept = Self::default();
            for &heading in self.iter().take(len) {
                kept.push(heading);
            }
            *self = kept;
        }
    }

    pub fn checksum(&self) -> Checksum {
        self.sum.checksum()
    }

    pub fn unshared_size(&self, earlier: Option<&Self>) -> usize {
        let earlier = earlier.map(|earlier| &earlier.chunks);
        unshared_size(&self.chunks, earlier, CHUNK) + self.latest.capacity()
    }
}

impl PartialEq for History {
    fn eq(&self, other: &Self) -> bool {
        self.chunks == other.chunks && self.latest == other.latest
    }
}

impl Eq for History {}
