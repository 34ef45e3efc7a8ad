//! The ticks that gates have asked for, and that have yet to go into their queues.
//!
//! One list takes less work to append to than the queues do, and can still be put in another order.

#![expect(unsafe_code, reason = "see `island::unchecked`")]

use super::unchecked;
use crate::sim::ids::NodeId;

#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Claim {
    pub gate: NodeId,
    /// The index among the routes' edges of the one that led there, or its turn once that is known.
    pub rank: u32,
}

/// It is empty between game ticks.
#[derive(Debug, Default, Clone)]
pub(crate) struct Claims {
    slots: Vec<Claim>,
    len: usize,
}

impl Claims {
    /// A claim leaves its gate pending, so there is at most one for each of the island's `nodes`.
    #[inline]
    pub fn make_room(&mut self, nodes: usize) {
        if self.slots.len() <= nodes {
            self.slots.resize(nodes + 1, Claim::default());
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Claim] {
        &self.slots[..self.len]
    }

    /// Those that were made once there were so many.
    #[inline(always)]
    pub fn since(&mut self, earlier: usize) -> &mut [Claim] {
        &mut self.slots[earlier..self.len]
    }

    /// Appends a claim, or does not, with no branch for the processor to guess.
    ///
    /// # Safety
    ///
    /// [Room](Self::make_room) must have been made, and the gate must not have a claim already.
    #[inline(always)]
    pub unsafe fn push_if(&mut self, condition: bool, claim: Claim) {
        // SAFETY: The caller says that there is a slot more than there can be claims.
        *unsafe { unchecked::get_mut(&mut self.slots, self.len) } = claim;
        self.len += usize::from(condition);
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}
