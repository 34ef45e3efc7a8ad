//! Which items of a list have changed, so that nobody has to visit the others.

/// The flag of an item that every reader has yet to visit.
pub(crate) const MARKED: u8 = 0b11;

/// Someone who follows changes, and takes them at times of their own.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Reader {
    View,
    Checkpoint,
}

/// Marks that nobody takes stay in place, and then marking costs one comparison.
#[derive(Debug, Default, Clone)]
pub(crate) struct Marks {
    /// For each item, a bit for each reader whose list names it.
    flags: Vec<u8>,
    /// By [`Reader`].
    lists: [Vec<u32>; 2],
}

impl Marks {
    /// Makes room for at least so many items.
    pub fn grow(&mut self, len: usize) {
        if len > self.flags.len() {
            self.flags.resize(len, 0);
        }
    }

    #[inline(always)]
    pub fn flags(&self) -> &[u8] {
        &self.flags
    }

    #[inline]
    pub fn mark(&mut self, index: usize) {
        if self.flags[index] != MARKED {
            self.add_to_lists(index);
        }
    }

    /// The rare part of [`mark`](Self::mark).
    #[cold]
    #[inline(never)]
    pub fn add_to_lists(&mut self, index: usize) {
        for (reader, list) in self.lists.iter_mut().enumerate() {
            if self.flags[index] & 1 << reader == 0 {
                list.push(index as u32);
            }
        }
        self.flags[index] = MARKED;
    }

    /// Visits each item that was marked since `reader` last took them.
    pub fn take(&mut self, reader: Reader, mut visit: impl FnMut(usize)) {
        for index in self.lists[reader as usize].drain(..) {
            self.flags[index as usize] &= !(1 << reader as u8);
            visit(index as usize);
        }
    }
}
