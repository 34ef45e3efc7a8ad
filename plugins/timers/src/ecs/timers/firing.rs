//! Takes due timers out of the wheels and hands them over one at a time, in order.
//!
//! Anything may happen to any timer between two firings, so each is checked when its turn comes.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use super::{
    Timers,
    slots::Slots,
    timer::{Timer, lane},
};
use crate::{ClockSource, TimerFired, TimerState, span::Unit, timed_event::Options};

/// How many timers are fetched into the cache together, so that their misses overlap.
const FETCH_GROUP: usize = 32;
/// No timer has this order.
const UNREAD: u64 = 0;

/// The order of the fields is the order of firing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    lane: u32,
    deadline: i64,
    /// [`UNREAD`] until a tie calls for it, as the timer is in cold memory.
    order: u64,
    slot: u32,
}

#[derive(Debug, Default)]
pub(super) struct DueQueue {
    sorted: Vec<Turn>,
    taken: usize,
    /// Timers that have fired in this tick and are due again.
    again: BinaryHeap<Reverse<Turn>>,
}

impl DueQueue {
    /// The group of turns that begins with the next, if one does.
    #[inline]
    fn next_to_fetch(&self) -> &[Turn] {
        let mut groups = self.sorted.chunks(FETCH_GROUP);
        match self.taken % FETCH_GROUP {
            0 => groups.nth(self.taken / FETCH_GROUP).unwrap_or_default(),
            _ => &[],
        }
    }

    #[inline]
    fn pop(&mut self, slots: &Slots) -> Option<Turn> {
        let next = self.sorted.get(self.taken).copied();
        let with_order = |turn: Turn| match slots.get(turn.slot) {
            Some(&Timer { order, .. }) if turn.order == UNREAD => Turn { order, ..turn },
            _ => turn,
        };
        match self.again.peek() {
            Some(&Reverse(again)) if next.is_none_or(|next| again < with_order(next)) => {
                self.again.pop();
                Some(again)
            }
            _ => {
                self.taken += 1;
                next
            }
        }
    }
}

pub(crate) struct Firing {
    pub(crate) event: TimerFired,
    pub(crate) options: Option<Arc<Options>>,
}

impl Timers {
    /// Queues every timer that is due on the running clocks of `source`.
    pub(crate) fn collect_due(&mut self, source: ClockSource) {
        self.sweep();
        let queue = &mut self.due;
        queue.sorted.clear();
        queue.taken = 0;
        for (index, clock) in self.clocks.iter().enumerate() {
            if clock.clock().source() != source || clock.is_paused() {
                continue;
            }
            for unit in Unit::ALL {
                let (lane, first) = (lane(index, unit), queue.sorted.len());
                self.wheels[lane].advance(clock.now(unit), &mut self.places, |entry| {
                    queue.sorted.push(Turn {
                        lane: lane as u32,
                        deadline: entry.deadline,
                        order: UNREAD,
                        slot: entry.key,
                    });
                });
                let turns = &mut queue.sorted[first..];
                turns.sort_unstable_by_key(|turn| turn.deadline);
                let groups = turns.chunk_by_mut(|a, b| a.deadline == b.deadline);
                for tied in groups.filter(|group| group.len() > 1) {
                    for turn in &mut *tied {
                        turn.order = self.slots[turn.slot].order;
                    }
                    tied.sort_unstable_by_key(|turn| turn.order);
                }
            }
        }
    }

    /// Fires the next queued timer that is still due.
    #[inline(always)]
    pub(crate) fn next_firing(&mut self) -> Option<Firing> {
        loop {
            for coming in self.due.next_to_fetch() {
                self.slots.prefetch(coming.slot);
                self.places.prefetch(coming.slot);
            }
            let turn = self.due.pop(&self.slots)?;
            let is_due = self.places.is_due(turn.slot);
            let Some(timer) = self.slots.get_mut(turn.slot).filter(|_| is_due) else {
                continue;
            };
            let clock = &self.clocks[usize::from(timer.clock)];
            if clock.is_paused() {
                self.file(turn.slot);
                continue;
            }

            let now = clock.now(timer.event.unit);
            let event = timer.fire(now);
            let (options, deadline) = (timer.event.options.clone(), timer.deadline);
            if event.is_last {
                self.set(turn.slot, TimerState::Finished, 0);
            } else if deadline <= now {
                let order = timer.order;
                self.due.again.push(Reverse(Turn {
                    deadline,
                    order,
                    ..turn
                }));
            } else {
                self.file(turn.slot);
            }
            self.total_fired += u64::from(event.periods > 0);
            return Some(Firing { event, options });
        }
    }
}
