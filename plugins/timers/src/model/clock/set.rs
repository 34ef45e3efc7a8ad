//! All the clocks of an app, and their order.

use std::{
    ops::{Index, IndexMut},
    time::Duration,
};

use super::{Clock, ClockShift, ClockSource, ClockState};
use crate::model::span::{UNITS_PER_TICK, Unit};

/// Names a clock in a [`ClockSet`], for as long as the app runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ClockId(u16);

impl ClockId {
    /// [`Clock::GAME`], which is always used first.
    pub(crate) const GAME: Self = Self(0);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// When game clocks move.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cadence {
    /// Once in each fixed tick.
    #[default]
    Fixed,
    /// Once in each frame.
    Frame,
    /// Whenever the app says. Nothing is known of the time in between.
    Custom,
}

/// Every clock that has been used.
#[derive(Debug, Default, Clone)]
pub(crate) struct ClockSet {
    states: Vec<ClockState>,
    /// In the order of first use. After a load, those that the save has not used yet come last.
    order: Vec<ClockId>,
    /// How many of `order` have been used.
    used: usize,
    /// How far game time is ahead of the latest tick. Zero during a tick.
    overstep: Duration,
    pub(crate) cadence: Cadence,
}

impl ClockSet {
    /// The most clocks that there can be.
    pub(crate) const MAX_LEN: usize = 1 << u16::BITS;

    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    /// All of them, in the order that their timers fire.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (ClockId, &ClockState)> {
        self.order.iter().map(|&id| (id, &self[id]))
    }

    /// Those that the present game has used, in the order of first use.
    pub(crate) fn iter_used(&self) -> impl Iterator<Item = &ClockState> {
        self.order[..self.used].iter().map(|&id| &self[id])
    }

    pub(crate) fn find(&self, clock: Clock) -> Option<ClockId> {
        let index = self.states.iter().position(|state| state.clock == clock)?;
        Some(ClockId(index as u16))
    }

    pub(crate) fn add(&mut self, clock: Clock) -> ClockId {
        let index =
            u16::try_from(self.states.len()).expect("there should be at most 65,536 clocks");
        self.states.push(ClockState::new(clock));
        self.order.push(ClockId(index));
        ClockId(index)
    }

    /// Counts a clock as used. If it was not, its time and its place in the order begin here.
    #[inline]
    pub(crate) fn mark_used(&mut self, id: ClockId) {
        if self.add_to_used(id) {
            self[id].set_past(0, [0.0; 2]);
        }
    }

    /// Returns whether it was not used before.
    #[inline]
    fn add_to_used(&mut self, id: ClockId) -> bool {
        let unused = &mut self.order[self.used..];
        let Some(index) = unused.iter().position(|&unused| unused == id) else {
            return false;
        };
        unused[..=index].rotate_right(1);
        self.used += 1;
        true
    }

    /// Whether the game clocks and the order are as in `other`.
    pub(crate) fn has_same_game(&self, other: &Self) -> bool {
        let mut pairs = self.states.iter().zip(&other.states);
        (self.used, &self.order) == (other.used, &other.order)
            && pairs.all(|(one, other)| one.clock.source == ClockSource::Real || one == other)
    }

    /// Makes the game clocks what they are in `saved`, which is an earlier copy of this. Returns how
    /// far each clock has moved, by its index.
    pub(crate) fn restore_game(&mut self, saved: &Self) -> Vec<ClockShift> {
        let used = self.order[..self.used].iter().copied();
        let real = used.filter(|&id| self[id].clock.source == ClockSource::Real);
        let real: Vec<_> = real.collect();
        self.order.clone_from(&saved.order);
        let later = (saved.len()..self.len()).map(|index| ClockId(index as u16));
        self.order.extend(later);
        self.used = saved.used;
        for id in real {
            self.add_to_used(id);
        }

        let usual = ClockShift::between(&self[ClockId::GAME], &saved[ClockId::GAME]);
        let restore = |(index, state): (usize, &mut ClockState)| {
            let before = state.clone();
            if state.clock.source == ClockSource::Game {
                let saved = saved.states.get(index).cloned();
                *state = saved.unwrap_or_else(|| before.renewed(usual));
            }
            ClockShift::between(&before, state)
        };
        self.states.iter_mut().enumerate().map(restore).collect()
    }

    /// Makes every clock as it was before its first use. Their ids stay good, and they run on.
    pub(crate) fn forget_use(&mut self) {
        self.used = 0;
        for state in &mut self.states {
            state.resume();
            state.set_speed(1.0);
        }
    }

    /// Has timers not count the latest advance of `source`.
    pub(crate) fn withhold(&mut self, source: ClockSource) {
        let states = self.states.iter_mut();
        for state in states.filter(|state| state.clock.source == source) {
            state.withhold();
        }
    }

    pub(crate) fn set_overstep(&mut self, overstep: Duration) {
        self.overstep = overstep;
    }

    /// Moves the clocks of `source` on by `time`, which is that many fixed `ticks`.
    pub(crate) fn advance(&mut self, source: ClockSource, time: Duration, ticks: f64) {
        for state in &mut self.states {
            if state.clock.source == source {
                state.advance(Unit::Nanos, time.as_nanos() as f64);
                state.advance(Unit::TickFractions, ticks * UNITS_PER_TICK as f64);
            }
        }
    }

    /// What a clock would read in nanoseconds, were it not held to whole ticks.
    pub(crate) fn frame_time(&self, id: ClockId) -> i64 {
        self[id]
            .now(Unit::Nanos)
            .saturating_add(self.overstep_nanos(id))
    }

    /// From the latest tick to the end of a `wait` that begins now.
    #[inline]
    pub(crate) fn end_of_wait(&self, id: ClockId, unit: Unit, wait: i64) -> i64 {
        // Counting from the tick itself would fire early, by up to a frame.
        let overstep = match unit {
            Unit::Nanos => self.overstep_nanos(id),
            Unit::TickFractions => 0,
        };
        // Never zero, or timers that start each other could keep one tick from ending.
        wait.saturating_add(overstep).max(1)
    }

    #[inline]
    fn overstep_nanos(&self, id: ClockId) -> i64 {
        let state = &self[id];
        if state.clock.source == ClockSource::Real || self.overstep.is_zero() {
            return 0;
        }
        (self.overstep.as_secs_f64() * 1e9 * state.rate()).round() as i64
    }
}

impl Index<ClockId> for ClockSet {
    type Output = ClockState;

    #[inline]
    fn index(&self, id: ClockId) -> &ClockState {
        &self.states[id.index()]
    }
}

impl IndexMut<ClockId> for ClockSet {
    #[inline]
    fn index_mut(&mut self, id: ClockId) -> &mut ClockState {
        &mut self.states[id.index()]
    }
}
