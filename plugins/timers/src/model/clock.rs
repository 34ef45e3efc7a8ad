//! Named clocks, which pause and scale everything on them at once.

mod set;

use std::{fmt, time::Duration};

use bevy::{
    reflect::{Reflect, ReflectDeserialize, ReflectSerialize},
    utils::default,
};
use serde::{Deserialize, Serialize};

pub(crate) use self::set::{Cadence, ClockId, ClockSet};
use super::span::{NEVER, Unit, to_duration};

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
#[reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Clock {
    name: &'static str,
    source: ClockSource,
}

impl Clock {
    /// The default clock. It follows the fixed tick.
    pub const GAME: Self = Self::game("game");

    /// A clock that keeps going while the game is paused, for menus.
    pub const REAL: Self = Self::real("real");

    /// A clock that follows the fixed tick, and so stops when [`Virtual`](bevy::time::Virtual) time
    /// does.
    pub const fn game(name: &'static str) -> Self {
        Self::new(name, ClockSource::Game)
    }

    /// A clock that follows [`Real`](bevy::time::Real) time, and advances once a frame.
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
    /// [`Fixed`](bevy::time::Fixed) time.
    Game,
    /// [`Real`](bevy::time::Real) time.
    Real,
}

/// The reading and the controls of a [`Clock`]. Every method takes constant time.
#[derive(Debug, Clone, PartialEq)]
pub struct ClockState {
    clock: Clock,
    paused: bool,
    speed: f64,
    /// One for each [`Unit`], because they diverge when the fixed rate changes.
    counters: [Counter; 2],
    /// The reading in nanoseconds at which no time had elapsed. A load moves this and not the
    /// reading, which whatever is not saved goes on counting by.
    epoch: i64,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
struct Counter {
    now: i64,
    /// The reading before the latest advance.
    previous: i64,
    /// The fraction of a unit that scaling left over, so that rounding never adds up.
    carry: f64,
    /// How much passed while timers were kept from firing, which they do not count.
    withheld: i64,
}

/// How far a restore has moved the readings of a clock.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ClockShift {
    pub(crate) for_tweens: i64,
    /// One for each [`Unit`].
    for_timers: [i64; 2],
}

impl ClockShift {
    fn between(before: &ClockState, after: &ClockState) -> Self {
        Self {
            for_tweens: after.now(Unit::Nanos) - before.now(Unit::Nanos),
            for_timers: Unit::ALL.map(|unit| after.timer_now(unit) - before.timer_now(unit)),
        }
    }

    pub(crate) fn for_timers(self, unit: Unit) -> i64 {
        self.for_timers[unit as usize]
    }
}

impl ClockState {
    /// The highest speed of a clock or a tween.
    pub const MAX_SPEED: f64 = 10_000.0;

    pub(crate) fn new(clock: Clock) -> Self {
        Self {
            clock,
            paused: false,
            speed: 1.0,
            counters: default(),
            epoch: 0,
        }
    }

    /// The clock that this is the state of.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// The time that has passed on this clock since its first use.
    pub fn elapsed(&self) -> Duration {
        to_duration(self.elapsed_nanos())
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
        self.speed = clamp_speed(speed);
    }

    pub(crate) fn now(&self, unit: Unit) -> i64 {
        self.counters[unit as usize].now
    }

    /// The reading that timers go by.
    #[inline]
    pub(crate) fn timer_now(&self, unit: Unit) -> i64 {
        let counter = &self.counters[unit as usize];
        counter.now - counter.withheld
    }

    /// Has timers not count the latest advance.
    pub(crate) fn withhold(&mut self) {
        for counter in &mut self.counters {
            counter.withheld += counter.now - counter.previous;
        }
    }

    pub(crate) fn elapsed_nanos(&self) -> i64 {
        self.now(Unit::Nanos).saturating_sub(self.epoch)
    }

    /// The fraction that is left over of each [`Unit`].
    pub(crate) fn carries(&self) -> [f64; 2] {
        self.counters.map(|counter| counter.carry)
    }

    /// Goes on as a clock with that past would, though [`now`](Self::now) stays as it is.
    pub(crate) fn set_past(&mut self, elapsed_nanos: i64, carries: [f64; 2]) {
        self.epoch = self.now(Unit::Nanos).saturating_sub(elapsed_nanos);
        for (counter, carry) in self.counters.iter_mut().zip(carries) {
            counter.carry = carry;
        }
    }

    /// A clock with the controls of a new one, whose readings are these moved by `shift`.
    fn renewed(&self, shift: ClockShift) -> Self {
        let counters = Unit::ALL.map(|unit| {
            let counter = self.counters[unit as usize];
            let now = counter.now.saturating_add(shift.for_timers(unit));
            Counter {
                now,
                previous: now,
                carry: 0.0,
                ..counter
            }
        });
        Self {
            counters,
            ..Self::new(self.clock)
        }
    }

    pub(crate) fn previous(&self, unit: Unit) -> i64 {
        self.counters[unit as usize].previous
    }

    /// The speed, or zero while paused.
    pub(crate) fn rate(&self) -> f64 {
        if self.paused { 0.0 } else { self.speed }
    }

    /// Moves on by as much as its source did.
    pub(crate) fn advance(&mut self, unit: Unit, source_units: f64) {
        let rate = self.rate();
        let counter = &mut self.counters[unit as usize];
        let exact = source_units * rate + counter.carry;
        counter.previous = counter.now;
        counter.now = counter.now.saturating_add(exact as i64).min(NEVER - 1);
        counter.carry = exact.fract();
    }

    /// How far its source must move for a running clock to reach a timer's `moment`.
    pub(crate) fn source_units_until(&self, unit: Unit, moment: i64) -> f64 {
        let left = moment.saturating_sub(self.timer_now(unit));
        (left as f64 - self.counters[unit as usize].carry).max(0.0) / self.speed
    }
}

pub(crate) fn clamp_speed(speed: f64) -> f64 {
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
        let speeds = [-1.0, f64::NAN, f64::INFINITY].map(clamp_speed);
        assert_eq!(speeds, [0.0, 0.0, ClockState::MAX_SPEED]);
    }
}
