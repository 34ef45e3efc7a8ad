//! The user's edits, kept to be made again in the same circuit at another time.

use std::{collections::VecDeque, sync::Arc};

use crate::{
    AppliedEdit, Circuit, CircuitCheckpoint,
    edit::net::{Clash, NetEdit},
};

/// With more entries than this, the oldest are folded into one.
const MAX_ENTRIES: usize = 256;
/// And so they are when they take more than this besides the largest.
const MAX_BYTES: usize = 1 << 20;

/// Edits in order. It grows with the cells that they touch, and not with how often.
#[derive(Default)]
pub(super) struct Journal {
    entries: VecDeque<Entry>,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub net: Arc<NetEdit>,
    /// The game tick of its first edit.
    pub began: u64,
    /// The circuit just after its last.
    pub after: CircuitCheckpoint,
}

impl Journal {
    pub fn push(&mut self, entry: Entry) {
        self.entries.push_back(entry);
        while (self.entries.len() > MAX_ENTRIES || self.is_too_large())
            && let Some(mut oldest) = self.entries.pop_front()
            && let Some(next) = self.entries.front_mut()
        {
            Arc::make_mut(&mut oldest.net).extend(&next.net);
            (next.net, next.began) = (oldest.net, oldest.began);
        }
    }

    pub fn size(&self) -> usize {
        self.entries.iter().map(|it| it.net.size()).sum()
    }

    /// Takes out the entries that end after `tick`.
    pub fn split_after(&mut self, tick: u64) -> Self {
        let count = self.entries.partition_point(|it| it.after.now() <= tick);
        let entries = self.entries.split_off(count);
        Self { entries }
    }

    /// Puts the edits of `later` after its own.
    pub fn append(&mut self, mut later: Self) {
        self.entries.append(&mut later.entries);
    }

    /// The tick at which its first entry ends, if that has an edit from `tick` or before.
    pub fn end_of_entry_at(&self, tick: u64) -> Option<u64> {
        let first = self.entries.front().filter(|it| it.began <= tick);
        first.map(|it| it.after.now())
    }

    /// Makes all the edits in `circuit`, and returns what they come to. If they clash with it, it
    /// has to be rewound, and the error is the index of the last entry that is at fault.
    pub fn carry_into(
        &self,
        circuit: &mut Circuit,
    ) -> Result<(NetEdit, Option<AppliedEdit>), usize> {
        let mut net = NetEdit::default();
        for (index, entry) in self.entries.iter().enumerate() {
            net.extend(&entry.net);
            if net.is_tangled() {
                return Err(index);
            }
        }
        let applied = net.carry_into(circuit).map_err(|Clash(cells)| {
            let is_at_fault = |it: &Entry| cells.iter().any(|&pos| it.net.touches(pos));
            let last = self.entries.iter().rposition(is_at_fault);
            last.unwrap_or(self.entries.len() - 1)
        })?;
        Ok((net, applied))
    }

    pub fn after(&self, index: usize) -> &CircuitCheckpoint {
        &self.entries[index].after
    }

    pub fn forget_through(&mut self, index: usize) {
        self.entries.drain(..=index);
    }

    fn is_too_large(&self) -> bool {
        let largest = self.entries.iter().map(|it| it.net.size()).max();
        self.size() - largest.unwrap_or(0) > MAX_BYTES
    }
}
