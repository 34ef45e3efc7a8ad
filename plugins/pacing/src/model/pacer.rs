//! Decides when each frame starts. It knows nothing of the world or of who runs the loop.

use std::time::Duration;

use bevy::platform::time::Instant;

use super::grid::FrameGrid;
use crate::{FrameRate, Overrun};

/// An idle loop is woken this long before its deadline, and the precise sleep does the rest.
const ALARM_MARGIN: Duration = Duration::from_millis(1);

/// When the next frame is due.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NextFrame {
    #[default]
    Now,
    At(Instant),
    /// When something wakes the app, but not before `earliest`; or at `latest`.
    Idle {
        earliest: Instant,
        latest: Option<Instant>,
    },
}

impl NextFrame {
    /// When a loop that waits for this frame should stop waiting, if it waits at all.
    pub(crate) fn alarm(self) -> Option<Alarm> {
        let ahead_of = |at: Instant| at.checked_sub(ALARM_MARGIN).unwrap_or(at);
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

/// When the waiting loop should go on. A call of [`exit`](crate::PacingWaker::exit) always ends the
/// wait.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Alarm {
    pub(crate) at: Option<Instant>,
    /// Whether [`wake`](crate::PacingWaker::wake) ends the wait too.
    pub(crate) wakeable: bool,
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

/// The settings in force at the end of a frame.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Policy {
    pub(crate) rate: Option<FrameRate>,
    pub(crate) overrun: Overrun,
    /// How many frames run unasked before the app idles, or `None` if it never does.
    pub(crate) idle_after: Option<u32>,
}

/// Where the fixed clock stands at the end of a frame.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct FixedTicks {
    /// Whether the frame ran one.
    pub(crate) ran: bool,
    /// How long after the frame's start the next is due, unless the game is paused.
    pub(crate) next_in: Option<Duration>,
}

/// What the end of a frame decides.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FrameEnd {
    pub(crate) next: NextFrame,
    pub(crate) missed_deadlines: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Pacer {
    grid: Option<FrameGrid>,
    next: NextFrame,
    current: Option<FrameStart>,
    /// How many frames in a row nothing has asked for.
    quiet_frames: u32,
    /// No fixed tick has run since the latest frame that was asked for. Fixed systems have then had
    /// no chance to answer it, and to ask for more.
    owes_tick: bool,
    /// The sleep ends for that tick, which is part of settling and so no activity.
    wakes_to_settle: bool,
}

impl Pacer {
    pub(crate) fn current_frame(&self) -> Option<FrameStart> {
        self.current
    }

    /// Starts a frame. If one is not due `now`, it calls `sleep_until`, which returns the time at
    /// which it woke.
    #[inline]
    pub(crate) fn start_frame(
        &mut self,
        now: Instant,
        sleep_until: impl FnOnce(Instant) -> Instant,
    ) -> FrameStart {
        let deadline = match self.next {
            NextFrame::Now => None,
            NextFrame::At(at) => Some(at),
            NextFrame::Idle {
                latest: Some(latest),
                ..
            } if latest <= now + ALARM_MARGIN => {
                if !self.wakes_to_settle {
                    self.note_activity();
                }
                Some(latest)
            }
            NextFrame::Idle { earliest, .. } => Some(earliest),
        };
        // A deadline that has passed already was missed, not overslept.
        let deadline = deadline.filter(|&deadline| deadline > now);
        let at = deadline.map_or(now, sleep_until);

        let (interval, idle_until) = match self.next {
            NextFrame::Idle { latest, .. } => (None, Some(latest.unwrap_or(at).min(at))),
            _ => (self.current.map(|previous| at - previous.at), None),
        };
        let start = FrameStart {
            at,
            interval,
            oversleep: deadline.map(|deadline| at - deadline),
            idle_until,
        };
        self.current = Some(start);
        start
    }

    /// Notes that something happened, whose effects need their frames to settle.
    pub(crate) fn note_activity(&mut self) {
        self.quiet_frames = 0;
    }

    /// Plans the next frame. `needed_in` is how long after `start` the earliest request is due.
    #[inline]
    pub(crate) fn end_frame(
        &mut self,
        start: FrameStart,
        now: Instant,
        policy: Policy,
        needed_in: Option<Duration>,
        ticks: FixedTicks,
    ) -> FrameEnd {
        let mut missed_deadlines = self.advance_grid(start, now, policy);
        let deadline = self.grid.as_ref().map(FrameGrid::deadline);

        let earliest = deadline.unwrap_or(now);
        let latest = needed_in.and_then(|delay| start.at.checked_add(delay));
        let needed_at_once = latest.is_some_and(|latest| latest <= earliest.max(now));
        let may_idle = policy
            .idle_after
            .is_some_and(|frames| self.quiet_frames >= frames);
        self.owes_tick = self.quiet_frames == 0 || (self.owes_tick && !ticks.ran);
        if needed_at_once {
            self.note_activity();
        } else {
            self.quiet_frames = self.quiet_frames.saturating_add(1);
        }

        if may_idle && !needed_at_once {
            let owed_tick = ticks
                .next_in
                .filter(|_| self.owes_tick && policy.idle_after != Some(0))
                .and_then(|delay| start.at.checked_add(delay))
                .map(|due| due.max(earliest))
                .filter(|&due| latest.is_none_or(|latest| due < latest));
            self.wakes_to_settle = owed_tick.is_some();
            let latest = owed_tick.or(latest);
            self.next = NextFrame::Idle { earliest, latest };
            missed_deadlines = 0;
        } else {
            self.next = deadline.map_or(NextFrame::Now, NextFrame::At);
        }
        FrameEnd {
            next: self.next,
            missed_deadlines,
        }
    }

    /// Moves the grid on by a frame, and counts the deadlines missed. It starts anew when the rate
    /// changes, and after idling.
    #[inline]
    fn advance_grid(&mut self, start: FrameStart, now: Instant, policy: Policy) -> u64 {
        let rate_changed = self.grid.as_ref().map(FrameGrid::rate) != policy.rate;
        if rate_changed || start.idle_until.is_some() {
            self.grid = policy.rate.map(|rate| FrameGrid::new(start.at, rate));
        }
        match &mut self.grid {
            Some(grid) => grid.advance(now, policy.overrun),
            None => 0,
        }
    }
}
