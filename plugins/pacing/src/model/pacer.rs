//! Decides when each frame starts. It knows nothing of the world or of who runs the loop.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};

use crate::{FrameRate, PacingSettings, Precision, clock::Clock, grid::FrameGrid, waker::Alarm};

/// An idle loop is roused this long before its deadline, and the precise sleep does the rest.
const ALARM_LEAD: Duration = Duration::from_millis(1);

/// When the next frame is due.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NextFrame {
    Now,
    At(Instant),
    /// When something wakes the app, but not before `earliest`; or at `latest`.
    Idle {
        earliest: Instant,
        latest: Option<Instant>,
    },
}

impl NextFrame {
    pub(crate) fn alarm(self) -> Option<Alarm> {
        let ahead_of = |at: Instant| at.checked_sub(ALARM_LEAD).unwrap_or(at);
        match self {
            Self::Now => None,
            Self::At(at) => Some(Alarm {
                at: Some(ahead_of(at)),
                wakeable: false,
            }),
            Self::Idle { latest, .. } => Some(Alarm {
                at: latest.map(ahead_of),
                wakeable: true,
            }),
        }
    }
}

/// How a frame began.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FrameStart {
    pub(crate) at: Instant,
    /// The time since the previous frame began, unless the app was idle in between.
    pub(crate) interval: Option<Duration>,
    /// How late the wait for a deadline ended, if there was one.
    pub(crate) oversleep: Option<Duration>,
    /// After idling, the moment up to which nothing needed to run.
    pub(crate) idle_until: Option<Instant>,
}

#[derive(Debug)]
pub(crate) struct Pacer {
    clock: Clock,

    precision: Precision,
    grid: Option<FrameGrid>,
    next: NextFrame,
    start: Option<FrameStart>,
    /// How many frames in a row nothing has asked for.
    quiet_frames: u32,
}

impl Pacer {
    pub(crate) fn new(clock: Clock) -> Self {
        Self {
            clock,

            precision: default(),
            grid: None,
            next: NextFrame::Now,
            start: None,
            quiet_frames: 0,
        }
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(crate) fn current_frame(&self) -> Option<FrameStart> {
        self.start
    }

    /// Sleeps through what is left of the wait, and starts a frame.
    #[inline]
    pub(crate) fn start_frame(&mut self) -> FrameStart {
        let now = self.clock.now();
        let deadline = match self.next {
            NextFrame::Now => None,
            NextFrame::At(at) => Some(at),
            NextFrame::Idle {
                latest: Some(latest),
                ..
            } if latest <= now + ALARM_LEAD => {
                self.stir();
                Some(latest)
            }
            NextFrame::Idle { earliest, .. } => (earliest > now).then_some(earliest),
        };
        if let Some(deadline) = deadline {
            self.clock.sleep_until(deadline, self.precision);
        }

        let at = self.clock.now();
        let idle_until = match self.next {
            NextFrame::Idle { latest, .. } => Some(latest.map_or(at, |latest| latest.min(at))),
            _ => None,
        };
        let start = FrameStart {
            at,
            interval: self
                .start
                .filter(|_| idle_until.is_none())
                .map(|last| at - last.at),
            // A deadline that had passed already was missed, not overslept.
            oversleep: deadline
                .filter(|&deadline| deadline > now)
                .map(|deadline| at - deadline),
            idle_until,
        };
        *self.start.insert(start)
    }

    /// Notes that something happened, whose effects need their frames to settle.
    pub(crate) fn stir(&mut self) {
        self.quiet_frames = 0;
    }

    /// Plans the next frame, and counts the deadlines that this one made it miss.
    ///
    /// `needed_in` is how long after `start` the earliest request is due.
    #[inline]
    pub(crate) fn end_frame(
        &mut self,
        start: FrameStart,
        settings: &PacingSettings,
        rate: Option<FrameRate>,
        needed_in: Option<Duration>,
    ) -> (NextFrame, u64) {
        self.precision = settings.precision;
        let now = self.clock.now();
        let (slot, missed) = match rate {
            Some(rate) => {
                self.grid
                    .take_if(|grid| grid.rate() != rate || start.idle_until.is_some());
                let grid = self
                    .grid
                    .get_or_insert_with(|| FrameGrid::new(start.at, rate));
                let missed = grid.advance(now, settings.overrun);
                (Some(grid.deadline()), missed)
            }
            None => {
                self.grid = None;
                (None, 0)
            }
        };

        let earliest = slot.unwrap_or(now);
        let latest = needed_in.and_then(|delay| start.at.checked_add(delay));
        let needed_at_once = latest.is_some_and(|latest| latest <= earliest.max(now));
        let settled = self.quiet_frames >= settings.settle_frames;
        self.quiet_frames = if needed_at_once {
            0
        } else {
            self.quiet_frames.saturating_add(1)
        };

        if settings.idle && settled && !needed_at_once {
            self.next = NextFrame::Idle { earliest, latest };
            (self.next, 0)
        } else {
            self.next = slot.map_or(NextFrame::Now, NextFrame::At);
            (self.next, missed)
        }
    }
}
