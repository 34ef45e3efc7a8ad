//! The timers that are due in one tick, in the order that they fire.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    wheel::TimerKey,
    wheel_set::{WheelId, WheelSet},
};
use crate::model::StartOrder;

/// How many timers are fetched into the cache together, so that their misses overlap.
const PREFETCH_BATCH: usize = 32;

/// The order of the fields is the order of firing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DueTimer {
    /// Stands for its wheel, and rises in the order that the wheels were collected.
    pub(crate) batch: u32,
    pub(crate) deadline: i64,
    /// [`StartOrder::NONE`] until a tie calls for it, as the timer is in cold memory.
    pub(crate) order: StartOrder,
    pub(crate) key: TimerKey,
}

#[derive(Debug, Default)]
pub(crate) struct DueQueue {
    sorted: Vec<DueTimer>,
    /// How many of `sorted` have been popped.
    popped: usize,
    /// Timers that have fired in this tick and are due again.
    requeued: BinaryHeap<Reverse<DueTimer>>,
}

impl DueQueue {
    pub(crate) fn clear(&mut self) {
        self.sorted.clear();
        self.popped = 0;
    }

    /// Advances a wheel to `now`, and queues what is due on it behind what is here already.
    pub(crate) fn collect(
        &mut self,
        wheels: &mut WheelSet,
        wheel: WheelId,
        now: i64,
        order_of: impl Fn(TimerKey) -> StartOrder,
    ) {
        let first = self.sorted.len();
        wheels.advance(wheel, now, |entry| {
            self.sorted.push(DueTimer {
                batch: first as u32,
                deadline: entry.deadline,
                order: StartOrder::NONE,
                key: entry.key,
            });
        });

        let collected = &mut self.sorted[first..];
        collected.sort_unstable_by_key(|due| due.deadline);
        let groups = collected.chunk_by_mut(|a, b| a.deadline == b.deadline);
        for tied in groups.filter(|group| group.len() > 1) {
            for due in &mut *tied {
                due.order = order_of(due.key);
            }
            tied.sort_unstable_by_key(|due| due.order);
        }
    }

    /// Queues a timer that has just fired, and is due again. Its `order` must be filled in.
    #[inline]
    pub(crate) fn requeue(&mut self, due: DueTimer) {
        self.requeued.push(Reverse(due));
    }

    /// The batch that begins with the next timer, or nothing in the middle of a batch.
    #[inline]
    pub(crate) fn batch_to_prefetch(&self) -> &[DueTimer] {
        if !self.popped.is_multiple_of(PREFETCH_BATCH) {
            return &[];
        }
        let mut batches = self.sorted.chunks(PREFETCH_BATCH);
        batches
            .nth(self.popped / PREFETCH_BATCH)
            .unwrap_or_default()
    }

    /// The next to fire. `order_of` gives `None` for a timer that has been cancelled meanwhile.
    #[inline]
    pub(crate) fn pop(
        &mut self,
        order_of: impl Fn(TimerKey) -> Option<StartOrder>,
    ) -> Option<DueTimer> {
        let next = self.sorted.get(self.popped).copied();
        let with_order = |due: DueTimer| match order_of(due.key) {
            Some(order) if due.order == StartOrder::NONE => DueTimer { order, ..due },
            _ => due,
        };
        if let Some(&Reverse(requeued)) = self.requeued.peek()
            && next.is_none_or(|next| requeued < with_order(next))
        {
            self.requeued.pop();
            return Some(requeued);
        }

        self.popped += 1;
        next
    }
}
