//! A timing wheel for each unit of each clock.

use super::wheel::{Entry, Locations, TimerKey, Wheel};
use crate::model::{clock::ClockId, span::Unit};

/// Names a wheel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct WheelId(u32);

impl WheelId {
    #[inline]
    pub(crate) fn new(clock: ClockId, unit: Unit) -> Self {
        Self((clock.index() * Unit::ALL.len() + unit as usize) as u32)
    }

    /// Tells it from the other wheels of its app.
    pub(crate) fn number(self) -> u32 {
        self.0
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Default)]
pub(crate) struct WheelSet {
    wheels: Vec<Wheel>,
    locations: Locations,
}

impl WheelSet {
    /// Adds the wheels of the next clock.
    pub(crate) fn add_clock(&mut self) {
        self.wheels.extend(Unit::ALL.map(|_| Wheel::default()));
    }

    pub(crate) fn get(&self, id: WheelId) -> &Wheel {
        &self.wheels[id.index()]
    }

    #[inline]
    pub(crate) fn locations(&self) -> &Locations {
        &self.locations
    }

    /// See [`Wheel::insert`].
    #[inline]
    pub(crate) fn insert(&mut self, id: WheelId, entry: Entry) {
        self.wheels[id.index()].insert(entry, &mut self.locations);
    }

    /// See [`Wheel::remove`].
    #[inline]
    pub(crate) fn remove(&mut self, id: WheelId, key: TimerKey) {
        self.wheels[id.index()].remove(key, &mut self.locations);
    }

    /// See [`Wheel::rewind`].
    pub(crate) fn rewind(&mut self, id: WheelId, now: i64) {
        self.wheels[id.index()].rewind(now, &mut self.locations);
    }

    /// See [`Wheel::advance`].
    #[inline]
    pub(crate) fn advance(&mut self, id: WheelId, now: i64, on_due: impl FnMut(Entry)) {
        self.wheels[id.index()].advance(now, &mut self.locations, on_due);
    }
}
