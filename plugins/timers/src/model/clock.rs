//! Named clocks, which pause and scale everything on them at once.

use std::{fmt, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::span::{NEVER, Unit, to_duration};

/// The name of a clock that timers and tweens can run on.
///
/// A clock exists from its first use, and is controlled through
/// [`Timers::clock_mut`](crate::Timers::clock_mut). Clocks are independent of each other.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_timers::prelude::*;
/// const ENEMIES: Clock = Clock::game("enemies");
///
/// fn spawn_turret(mut commands: Commands) {
///     commands.spawn(TimedEvent::every(0.8).on_clock(ENEMIES));
/// }
///
/// fn bullet_time(mut timers: ResMut<Timers>) {
///     timers.clock_mut(ENEMIES).set_speed(0.25);
/// }
/// ```
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[reflect(opaque, Clone, Debug, PartialEq, Hash)]
pub struct Clock {
    name: &'static str,
    source: ClockSource,
}

impl Clock {
    /// The default clock. It follows the fixed tick.
    pub const GAME: Self = Self::game("game");

    /// A clock that keeps going while the game is paused, for menus.
    pub const REAL: Self = Self::real("real");

    /// A clock that follows the fixed tick, and so stops when [`Virtual`] time does.
    pub const fn game(name: &'static str) -> Self {
        Self::new(name, ClockSource::Game)
    }

    /// A clock that follows [`Real`] time, and advances once a frame.
    pub const fn real(name: &'static str) -> Self {
        Self::new(name, ClockSource::Real)
    }

    pub(crate) const fn new(name: &'static str, source: ClockSource) -> Self {
        Self { name, source }
    }

    /// The name that it was given.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The time that it follows.
    pub fn source(self) -> ClockSource {
        self.source
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self::GAME
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The time that a [`Clock`] follows.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClockSource {
    /// [`Fixed`] time.
    Game,
    /// [`Real`] time.
    Real,
}

/// The reading and the controls of a [`Clock`]. Every method takes constant time.
#[derive(Debug)]
pub struct ClockState {
    clock: Clock,
    paused: bool,
    speed: f64,
    /// One for each [`Unit`], because they part ways when the fixed rate changes.
    hands: [Hand; 2],
}

#[derive(Debug, Default, Clone, Copy)]
struct Hand {
    now: i64,
    /// The reading before the latest advance.
    previous: i64,
    /// The fraction of a unit that scaling left over, so that rounding never adds up.
    carry: f64,
}

impl ClockState {
    /// The highest speed of a clock or a tween.
    pub const MAX_SPEED: f64 = 10_000.0;

    pub(crate) fn new(clock: Clock) -> Self {
        Self {
            clock,
            paused: false,
            speed: 1.0,
            hands: default(),
        }
    }

    /// The clock that this is the state of.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// The time that has passed on this clock since its first use.
    pub fn elapsed(&self) -> Duration {
        to_duration(self.now(Unit::Nanos))
    }

    /// Stops the clock. Nothing on it fires or moves until [`resume`](Self::resume).
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Lets the clock run again.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Whether the clock is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// How fast the clock runs when it is not paused; 1 at first.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Sets the speed, up to [`MAX_SPEED`](Self::MAX_SPEED). Negative numbers and NaN count as
    /// zero.
    pub fn set_speed(&mut self, speed: f64) {
        self.speed = valid_speed(speed);
    }

    pub(crate) fn now(&self, unit: Unit) -> i64 {
        self.hands[unit as usize].now
    }

    pub(crate) fn previous(&self, unit: Unit) -> i64 {
        self.hands[unit as usize].previous
    }

    /// The speed, or zero while paused.
    pub(crate) fn rate(&self) -> f64 {
        if self.paused { 0.0 } else { self.speed }
    }

    /// Moves on by as much as its source did.
    pub(crate) fn advance(&mut self, unit: Unit, source_units: f64) {
        let rate = self.rate();
        let hand = &mut self.hands[unit as usize];
        let exact = source_units * rate + hand.carry;
        hand.previous = hand.now;
        hand.now = hand.now.saturating_add(exact as i64).min(NEVER - 1);
        hand.carry = exact.fract();
    }

    /// How far its source must move for a running clock to reach `moment`.
    pub(crate) fn source_units_until(&self, unit: Unit, moment: i64) -> f64 {
        let hand = self.hands[unit as usize];
        (moment.saturating_sub(hand.now) as f64 - hand.carry).max(0.0) / self.speed
    }
}

pub(crate) fn valid_speed(speed: f64) -> f64 {
    if speed > 0.0 {
        speed.min(ClockState::MAX_SPEED)
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_loses_no_fractions() {
        let mut clock = ClockState::new(Clock::GAME);
        clock.set_speed(0.125);
        for _ in 0..8000 {
            clock.advance(Unit::Nanos, 3.0);
        }
        assert_eq!(clock.elapsed(), Duration::from_nanos(3000));
    }

    #[test]
    fn odd_speeds() {
        let speeds = [-1.0, f64::NAN, f64::INFINITY].map(valid_speed);
        assert_eq!(speeds, [0.0, 0.0, ClockState::MAX_SPEED]);
    }
}
