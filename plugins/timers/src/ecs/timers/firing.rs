//! Takes due timers out of the wheels and hands them over one at a time, in order.
//!
//! Anything may happen to any timer between two firings, so each is checked when its turn comes.

use std::{sync::Arc, time::Duration};

use super::{
    Timers,
    timed_event::{TimerOptions, TimerState},
};
use crate::{
    ClockSource, TimerFired,
    model::{
        span::Unit,
        timers::{due_queue::DueTimer, wheel_set::WheelId},
    },
};

/// What is to be done about one firing.
pub(super) struct Firing {
    pub(super) event: TimerFired,
    pub(super) options: Option<Arc<TimerOptions>>,
}

/// Whether the timers of a source have had their turn to fire since its clocks last moved.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    #[default]
    Taken,
    Awaited,
    /// A run condition held them.
    Missed,
}

impl Timers {
    /// Moves the clocks of `source` on by `time`, which is that many `ticks`.
    pub(crate) fn advance(&mut self, source: ClockSource, time: Duration, ticks: f64) {
        self.clocks.advance(source, time, ticks);
        self.turns[source as usize] = Turn::Awaited;
    }

    /// Takes the latest advance back from the timers if they were kept from firing, so that they
    /// go on where they were. Tweens keep it.
    pub(super) fn end_turn(&mut self, source: ClockSource) {
        if self.turns[source as usize] == Turn::Awaited {
            self.turns[source as usize] = Turn::Missed;
            self.clocks.withhold(source);
        }
    }

    /// Queues every timer that is due on the running clocks of `source`.
    pub(super) fn collect_due(&mut self, source: ClockSource) {
        self.turns[source as usize] = Turn::Taken;
        self.flush_cancelled();
        self.due.clear();
        for (id, clock) in self.clocks.iter() {
            if clock.clock().source() != source || clock.is_paused() {
                continue;
            }
            for unit in Unit::ALL {
                let wheel = WheelId::new(id, unit);
                let order_of = |key| self.slab[key].order;
                self.due
                    .collect(&mut self.wheels, wheel, clock.timer_now(unit), order_of);
            }
        }
    }

    /// Has the timers that are still queued wait in their wheels again.
    pub(super) fn put_back_due(&mut self) {
        while let Some(due) = self.due.pop(|key| Some(self.slab.get(key)?.order)) {
            if self.wheels.locations().is_due(due.key) && self.slab.get(due.key).is_some() {
                self.schedule(due.key);
            }
        }
    }

    /// Fires the next queued timer that is still due.
    #[inline(always)]
    pub(super) fn next_firing(&mut self) -> Option<Firing> {
        loop {
            for coming in self.due.batch_to_prefetch() {
                self.slab.prefetch(coming.key);
                self.wheels.locations().prefetch(coming.key);
            }
            let due = self.due.pop(|key| Some(self.slab.get(key)?.order))?;
            if !self.wheels.locations().is_due(due.key) {
                continue;
            }
            let Some(timer) = self.slab.get_mut(due.key) else {
                continue;
            };
            let clock = &self.clocks[timer.clock];
            if clock.is_paused() {
                self.schedule(due.key);
                continue;
            }

            let now = clock.timer_now(timer.event.unit);
            let event = timer.fire(now);
            let options = timer.event.options.clone();
            if event.is_last {
                self.set_state(due.key, TimerState::Finished, 0);
            } else if timer.deadline <= now {
                self.due.requeue(DueTimer {
                    deadline: timer.deadline,
                    order: timer.order,
                    ..due
                });
            } else {
                self.schedule(due.key);
            }
            self.note_change(due.key);
            self.total_fired += u64::from(event.periods > 0);
            return Some(Firing { event, options });
        }
    }
}
