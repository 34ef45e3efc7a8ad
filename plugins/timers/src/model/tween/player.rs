//! Where a tween is: for its events, which follow the ticks, and on screen, which is ahead of that.

pub(crate) mod playhead;
pub(crate) mod record;

use std::{mem, time::Duration};

use serde::{Deserialize, Serialize};

use super::{
    position::{self, Direction, ENDLESS, Position},
    timeline::Timeline,
};
use crate::{
    Seconds,
    model::{
        StartOrder,
        clock::{ClockId, clamp_speed},
        span::to_duration,
    },
};

/// A timeline, and how far it has been played. [`Tween`](crate::Tween) documents its controls.
#[derive(Clone)]
pub(crate) struct Player<T, E> {
    pub(crate) timeline: Timeline<T, E>,
    /// Where it is at the latest tick.
    position: Position,
    /// The position that the values were last written for.
    pub(crate) applied: Position,
    /// The first event that has not run, or [`ENDLESS`].
    next_event: Position,
    /// How far the frame is ahead of `position`, in nanoseconds.
    overstep: i64,
    speed: f64,
    pub(crate) mode: Mode,
    /// Set when a track has stopped between ticks, ahead of others that may write the same field.
    /// The next tick then plays that stretch again, so that they write in the same order as they
    /// would have with no frame in between.
    pub(crate) needs_replay: bool,
    /// Whether it has been sent elsewhere since the last pass.
    has_jumped: bool,
    /// Whether it has ever been started, in this world or another.
    has_begun: bool,
    pub(crate) start: Option<Start>,
}

/// The variants' names are part of the save format.
#[derive(Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Playing,
    Paused,
    /// Sent to its end, and going there whatever is paused.
    Finishing,
}

/// What a tween learns when it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Start {
    pub(crate) clock: ClockId,
    pub(crate) order: StartOrder,
    /// The reading of the clock that `position` accounts for.
    pub(crate) counted: i64,
}

impl<T, E: Clone> Player<T, E> {
    pub(crate) fn new(timeline: Timeline<T, E>) -> Self {
        Self {
            timeline,
            position: position::after(0, 0),
            applied: 0,
            next_event: ENDLESS,
            overstep: 0,
            speed: 1.0,
            mode: Mode::Playing,
            needs_replay: false,
            has_jumped: false,
            has_begun: false,
            start: None,
        }
    }

    pub(crate) fn pause(&mut self) {
        if self.mode == Mode::Playing {
            self.mode = Mode::Paused;
        }
    }

    pub(crate) fn resume(&mut self) {
        if self.is_paused() {
            self.mode = Mode::Playing;
        }
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.mode == Mode::Paused
    }

    pub(crate) fn speed(&self) -> f64 {
        self.speed
    }

    pub(crate) fn set_speed(&mut self, speed: f64) {
        self.speed = clamp_speed(speed);
    }

    pub(crate) fn seek(&mut self, time: impl Into<Seconds>) {
        let at = position::before(time.into().0);
        self.position = position::after(at, 0);
        self.overstep = 0;
        self.has_jumped = true;
        self.find_event_after(at);
        self.stop_finishing();
    }

    pub(crate) fn finish(&mut self) {
        if !self.has_begun {
            self.find_first_event();
        }
        self.timeline.end_loops(self.position);
        // Ending a loop drops the events of its later rounds, and brings those that follow it.
        self.refresh_next_event();
        self.position = self.timeline.length();
        self.has_jumped = true;
        self.mode = Mode::Finishing;
    }

    pub(crate) fn elapsed(&self) -> Duration {
        to_duration(position::nanos(self.position.min(self.timeline.length())))
    }

    pub(crate) fn duration(&self) -> Option<Duration> {
        let length = self.timeline.length();
        (length != ENDLESS).then(|| to_duration(position::nanos(length)))
    }

    /// Counts time from now on.
    pub(crate) fn begin(&mut self, start: Start) {
        let is_first = !mem::replace(&mut self.has_begun, true);
        self.start = Some(start);
        if is_first && self.mode != Mode::Finishing {
            self.find_first_event();
        }
    }

    /// Changes the timeline. A tween that had reached its end plays on from there.
    pub(crate) fn reshape(&mut self, change: impl FnOnce(Timeline<T, E>) -> Timeline<T, E>) {
        let end = self.timeline.length();
        self.timeline = change(mem::take(&mut self.timeline));
        self.stop_finishing();
        if self.has_begun {
            self.position = self.position.min(end);
            self.refresh_next_event();
        }
    }

    /// Moves on to the clock's reading `now`. Any time before `since` that it has not counted
    /// passed while it was disabled or its systems were held, and is left out.
    #[inline]
    pub(crate) fn advance(&mut self, since: i64, now: i64) {
        let Some(start) = &mut self.start else {
            return;
        };
        if start.counted >= now {
            return;
        }

        let passed = now - mem::replace(&mut start.counted, now).max(since);
        if self.mode == Mode::Playing && passed > 0 {
            self.position = position::after(self.position, self.scale(passed));
            self.overstep = 0;
        }
    }

    /// Whether it has just started or jumped, which the caller then sees to.
    #[inline]
    pub(crate) fn take_fresh(&mut self) -> bool {
        mem::take(&mut self.has_jumped) || self.applied == 0
    }

    /// Whether it has started or jumped, and has yet to write its values for that.
    pub(crate) fn awaits_restart(&self) -> bool {
        self.has_jumped || (self.applied == 0 && self.desired() > 0)
    }

    /// Whether it was held when its clock came to the reading `now`.
    #[inline]
    pub(crate) fn has_missed(&self, now: i64) -> bool {
        self.start.is_some_and(|start| start.counted < now)
    }

    /// Moves the frame on to `frame_time`, which lies between this tick and the next.
    #[inline]
    pub(crate) fn look_ahead(&mut self, frame_time: i64) {
        if let (Some(start), Mode::Playing) = (self.start, self.mode) {
            // Never backwards, as it would go when the clock is paused between ticks.
            self.overstep = self.overstep.max(self.scale(frame_time - start.counted));
        }
    }

    /// Whether a frame has carried it past the tick at the reading `now`, and the next tick would
    /// overtake that.
    pub(crate) fn is_only_shown_ahead(&self, now: i64) -> bool {
        self.overstep > 0
            && self.mode == Mode::Playing
            && self.start.is_some_and(|start| start.counted == now)
    }

    /// Undoes [`look_ahead`](Self::look_ahead).
    pub(crate) fn return_to_tick(&mut self) {
        self.overstep = 0;
    }

    /// The position to apply. It stops short of an event that has not run, as later parts may
    /// depend on that.
    #[inline]
    pub(crate) fn desired(&self) -> Position {
        self.frame_position()
            .min(self.next_event - 1)
            .min(self.timeline.length())
    }

    /// The position to apply for the latest tick itself.
    pub(crate) fn desired_at_tick(&self) -> Position {
        self.desired().min(self.position)
    }

    /// Whether it has reached an event or its end.
    #[inline]
    pub(crate) fn has_events_due(&self) -> bool {
        self.mode != Mode::Paused && self.position >= self.next_event.min(self.timeline.length())
    }

    /// Takes the position of the next event, if it has been reached.
    pub(crate) fn take_due_event(&mut self) -> Option<Position> {
        let event = self.next_event;
        if event == ENDLESS || event > self.position {
            return None;
        }
        self.find_event_after(event);
        Some(event)
    }

    pub(crate) fn skip_due_events(&mut self) {
        self.find_event_after(self.position);
    }

    /// Goes back to the event that paused the tween, unless that also sought elsewhere.
    pub(crate) fn halt_at(&mut self, event: Position, expected: Position) {
        if self.position == expected {
            self.position = event;
            self.overstep = 0;
        }
    }

    pub(crate) fn position(&self) -> Position {
        self.position
    }

    /// The clock's nanoseconds from the latest tick until something happens, if it ever does.
    pub(crate) fn idle_nanos(&self) -> Option<f64> {
        if self.mode == Mode::Paused {
            None
        } else if self.has_events_due() {
            Some(0.0)
        } else {
            let distance = self
                .timeline
                .idle_distance(self.position, Direction::Forward);
            // The position is past its instant's steps, so the distance is rounded up.
            let nanos = position::nanos_rounded_up(distance);
            (self.speed > 0.0).then(|| nanos as f64 / self.speed)
        }
    }

    fn stop_finishing(&mut self) {
        if self.mode == Mode::Finishing {
            self.mode = Mode::Playing;
        }
    }

    /// Follows a change to what lies ahead, keeping an event that is already due.
    fn refresh_next_event(&mut self) {
        if self.next_event > self.position {
            self.find_event_after(self.position);
        }
    }

    /// Left until the tween starts, since it may grow until then.
    fn find_first_event(&mut self) {
        self.find_event_after(position::before(position::nanos(self.position)));
    }

    fn find_event_after(&mut self, at: Position) {
        self.next_event = self.timeline.next_event(at).unwrap_or(ENDLESS);
    }

    /// Where time alone would have the frame be.
    #[inline]
    pub(crate) fn frame_position(&self) -> Position {
        self.position
            .saturating_add(position::before(self.overstep))
    }

    #[inline]
    fn scale(&self, nanos: i64) -> i64 {
        if self.speed == 1.0 {
            nanos
        } else {
            // Rounded up, so that a tween which should end on a tick does not end after it.
            (nanos as f64 * self.speed).ceil() as i64
        }
    }
}
