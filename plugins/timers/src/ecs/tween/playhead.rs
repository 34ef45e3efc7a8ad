//! Where a tween is: for its logic, which moves by ticks, and on screen, which runs ahead of that.

use std::{mem, time::Duration};

use super::{
    Tween,
    timeline::{self, ENDLESS, Facing, Position, Timeline},
};
use crate::{Clock, Seconds, Timers, clock::valid_speed, span::to_duration};

#[derive(Debug, Clone)]
pub(super) struct Playhead {
    /// Where the tween is at the latest tick.
    position: Position,
    /// The position that the values were last written for.
    pub(super) shown: Position,
    /// The first cue that has not run, or [`ENDLESS`].
    next_cue: Position,
    /// How far the picture is ahead of `position`, in nanoseconds.
    ahead: i64,
    speed: f64,
    pub(super) mode: Mode,
    /// Set when a track has stopped between ticks, ahead of others that may write the same field.
    /// The next tick then plays that stretch again, so that they write in the same order as they
    /// would have with no frame in between.
    pub(super) needs_replay: bool,
    pub(super) start: Option<Start>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Playing,
    Paused,
    /// Sent to its end, and going there whatever is paused.
    Finishing,
}

/// What a tween learns when it starts.
#[derive(Debug, Clone, Copy)]
pub(super) struct Start {
    pub(super) clock: u16,
    pub(super) order: u64,
    /// The reading of the clock that `position` accounts for.
    counted: i64,
}

impl Default for Playhead {
    fn default() -> Self {
        Self {
            position: timeline::after(0, 0),
            shown: 0,
            next_cue: ENDLESS,
            ahead: 0,
            speed: 1.0,
            mode: Mode::Playing,
            needs_replay: false,
            start: None,
        }
    }
}

/// # Control
impl Tween {
    /// Stops until [`resume`](Self::resume).
    pub fn pause(&mut self) {
        if self.playhead.mode == Mode::Playing {
            self.playhead.mode = Mode::Paused;
        }
    }

    /// Carries on after [`pause`](Self::pause).
    pub fn resume(&mut self) {
        if self.is_paused() {
            self.playhead.mode = Mode::Playing;
        }
    }

    /// Whether this tween is paused, whatever its clock does.
    pub fn is_paused(&self) -> bool {
        self.playhead.mode == Mode::Paused
    }

    /// How fast it plays, on top of its clock's speed; 1 at first.
    pub fn speed(&self) -> f64 {
        self.playhead.speed
    }

    /// Sets the speed, within the same limits as [a clock's](crate::ClockState::set_speed).
    pub fn set_speed(&mut self, speed: f64) {
        self.playhead.speed = valid_speed(speed);
    }

    /// Jumps to `time` from the start, forwards or backwards. The events in between do not happen;
    /// those from there on do, even if they have before.
    pub fn seek(&mut self, time: impl Into<Seconds>) {
        let at = timeline::before(time.into().0);
        self.playhead.position = timeline::after(at, 0);
        self.playhead.ahead = 0;
        self.find_cue_after(at);
        self.stop_finishing();
    }

    /// Jumps to the end, even if paused. The remaining events happen, in order, by the next tick.
    ///
    /// A part that repeats forever ends with its current round.
    pub fn finish(&mut self) {
        if self.playhead.start.is_none() {
            self.find_first_cue();
        }
        self.timeline.end_loops(self.playhead.position);
        self.stride = None;
        // Ending a loop drops the cues of its later rounds, and brings those that follow it.
        self.refresh_cue();
        self.playhead.position = self.timeline.length();
        self.playhead.mode = Mode::Finishing;
    }

    /// How far it has played, as of the latest tick.
    pub fn elapsed(&self) -> Duration {
        to_duration(timeline::nanos(
            self.playhead.position.min(self.timeline.length()),
        ))
    }

    /// How long it takes at normal speed, or `None` if it repeats forever.
    pub fn duration(&self) -> Option<Duration> {
        let length = self.timeline.length();
        (length != ENDLESS).then(|| to_duration(timeline::nanos(length)))
    }
}

impl Tween {
    /// Counts time from now on.
    pub(super) fn begin(&mut self, start: Start) {
        if self.playhead.start.replace(start).is_none() && self.playhead.mode != Mode::Finishing {
            self.find_first_cue();
        }
    }

    /// Changes the timeline. A tween that had reached its end plays on from there.
    pub(super) fn reshape(&mut self, change: impl FnOnce(Timeline) -> Timeline) {
        let end = self.timeline.length();
        self.timeline = change(mem::take(&mut self.timeline));
        self.stride = None;
        self.stop_finishing();
        if self.playhead.start.is_some() {
            self.playhead.position = self.playhead.position.min(end);
            self.refresh_cue();
        }
    }

    /// Moves the logic on to the clock's reading `now`. Any time before `since` that it has not
    /// counted passed while it was disabled or its systems were held, and is left out.
    #[inline]
    pub(super) fn advance(&mut self, since: i64, now: i64) {
        let playhead = &mut self.playhead;
        let Some(start) = playhead.start.as_mut().filter(|start| start.counted < now) else {
            return;
        };
        let passed = now - mem::replace(&mut start.counted, now).max(since);
        if playhead.mode == Mode::Playing && passed > 0 {
            playhead.position = timeline::after(playhead.position, playhead.scale(passed));
            playhead.ahead = 0;
        }
    }

    /// Moves the picture on to `present`, which lies between this tick and the next.
    #[inline]
    pub(super) fn look_ahead(&mut self, present: i64) {
        let playhead = &mut self.playhead;
        if let (Some(start), Mode::Playing) = (playhead.start, playhead.mode) {
            // Never backwards, as it would go when the clock is paused between ticks.
            playhead.ahead = playhead.ahead.max(playhead.scale(present - start.counted));
        }
    }

    /// The position to show. It stops short of a cue that has not run, as later parts may depend
    /// on that.
    #[inline]
    pub(super) fn wanted(&self) -> Position {
        self.playhead
            .picture()
            .min(self.playhead.next_cue - 1)
            .min(self.timeline.length())
    }

    /// The position to show for the latest tick itself.
    pub(super) fn wanted_at_tick(&self) -> Position {
        self.wanted().min(self.playhead.position)
    }

    /// Whether it has reached a cue or its end.
    #[inline]
    pub(super) fn has_logic_due(&self) -> bool {
        let playhead = &self.playhead;
        playhead.mode != Mode::Paused
            && playhead.position >= playhead.next_cue.min(self.timeline.length())
    }

    /// Takes the position of the next cue, if it has been reached.
    pub(super) fn take_due_cue(&mut self) -> Option<Position> {
        let cue = self.playhead.next_cue;
        (cue != ENDLESS && cue <= self.playhead.position).then(|| {
            self.find_cue_after(cue);
            cue
        })
    }

    pub(super) fn skip_due_cues(&mut self) {
        self.find_cue_after(self.playhead.position);
    }

    /// Goes back to the cue that paused the tween, unless that also sought elsewhere.
    pub(super) fn halt_at(&mut self, cue: Position, expected: Position) {
        if self.playhead.position == expected {
            self.playhead.position = cue;
            self.playhead.ahead = 0;
        }
    }

    pub(super) fn position(&self) -> Position {
        self.playhead.position
    }

    /// The clock's nanoseconds from the latest tick until something happens, if it ever does.
    pub(super) fn rest(&self) -> Option<f64> {
        let playhead = &self.playhead;
        if playhead.mode == Mode::Paused {
            None
        } else if self.has_logic_due() {
            Some(0.0)
        } else {
            let rest = self.timeline.rest(playhead.position, Facing::Forward);
            // The position is past its instant's steps, so the distance is rounded up.
            let nanos = timeline::nanos_rounded_up(rest);
            (playhead.speed > 0.0).then(|| nanos as f64 / playhead.speed)
        }
    }

    fn stop_finishing(&mut self) {
        if self.playhead.mode == Mode::Finishing {
            self.playhead.mode = Mode::Playing;
        }
    }

    /// Follows a change to what lies ahead, keeping a cue that is already due.
    fn refresh_cue(&mut self) {
        if self.playhead.next_cue > self.playhead.position {
            self.find_cue_after(self.playhead.position);
        }
    }

    /// Left until the tween starts, since it may grow until then.
    fn find_first_cue(&mut self) {
        self.find_cue_after(timeline::before(timeline::nanos(self.playhead.position)));
    }

    fn find_cue_after(&mut self, at: Position) {
        self.playhead.next_cue = self.timeline.next_cue(at).unwrap_or(ENDLESS);
    }
}

impl Playhead {
    /// Where time alone would have the picture be.
    #[inline]
    pub(super) fn picture(&self) -> Position {
        self.position.saturating_add(timeline::before(self.ahead))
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

impl Start {
    pub(super) fn now(timers: &mut Timers, clock: Clock) -> Self {
        let clock = timers.clock_index(clock);
        Self {
            clock,
            order: timers.next_order(),
            counted: timers.present(timers.clock_at(clock)),
        }
    }
}
