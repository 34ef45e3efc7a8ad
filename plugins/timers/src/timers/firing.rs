//! Takes due timers out of the wheels and hands them over one at a time, in order.
//!
//! Anything may happen to any timer between two firings, so each is checked when its turn comes.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use super::{
    Timers,
    timer::{Phase, lane},
};
use crate::{ClockSource, TimerFired, span::Unit, timed_event::Options};

/// The order of the fields is the order of firing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    lane: u32,
    deadline: i64,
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
    #[inline]
    fn pop(&mut self) -> Option<Turn> {
        let next = self.sorted.get(self.taken).copied();
        match self.again.peek() {
            Some(&Reverse(again)) if next.is_none_or(|next| again < next) => {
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
                        order: 0,
                        slot: entry.key,
                    });
                });
                // A tight loop of its own, so that the processor overlaps the cache misses.
                for turn in &mut queue.sorted[first..] {
                    let timer = &mut self.slots[turn.slot];
                    timer.phase = Phase::Due;
                    turn.order = timer.order;
                    self.places.prefetch(turn.slot);
                }
                queue.sorted[first..].sort_unstable_by_key(|turn| {
                    (i128::from(turn.deadline) << 64) | i128::from(turn.order)
                });
            }
        }
    }

    /// Fires the next queued timer that is still due.
    #[inline]
    pub(crate) fn next_firing(&mut self) -> Option<Firing> {
        loop {
            let turn = self.due.pop()?;
            let Some(timer) = self.slots.get_mut(turn.slot) else {
                continue;
            };
            if timer.phase != Phase::Due {
                continue;
            }
            let clock = &self.clocks[usize::from(timer.clock)];
            if clock.is_paused() {
                self.file(turn.slot);
                continue;
            }

            let now = clock.now(timer.event.unit);
            let event = timer.fire(now);
            let (options, deadline) = (timer.event.options.clone(), timer.deadline);
            if event.is_last {
                timer.phase = Phase::Finished;
            } else if deadline <= now {
                self.due.again.push(Reverse(Turn { deadline, ..turn }));
            } else {
                self.file(turn.slot);
            }
            self.total_fired += u64::from(event.periods > 0);
            return Some(Firing { event, options });
        }
    }
}
