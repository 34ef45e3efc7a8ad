//! Storage for timers, found by key or by entity.

use std::ops::{Index, IndexMut};

use bevy::prelude::*;
use prefetch_index::prefetch_index;

use super::timer::Timer;
use crate::model::timers::wheel::TimerKey;

const NO_KEY: TimerKey = TimerKey(u32::MAX);

#[derive(Debug, Default)]
pub(super) struct TimerSlab {
    timers: Vec<Option<Timer>>,
    free: Vec<TimerKey>,
    /// By entity index.
    keys: Vec<TimerKey>,
}

impl TimerSlab {
    /// Counts those that are vacated and not yet released, too.
    pub(super) fn len(&self) -> usize {
        self.timers.len() - self.free.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Timer> {
        self.timers.iter().flatten()
    }

    pub(super) fn find(&self, entity: Entity) -> Option<TimerKey> {
        let key = *self.keys.get(entity.index_u32() as usize)?;
        (self.get(key)?.entity == entity).then_some(key)
    }

    pub(super) fn get(&self, key: TimerKey) -> Option<&Timer> {
        self.timers.get(key.index())?.as_ref()
    }

    pub(super) fn get_mut(&mut self, key: TimerKey) -> Option<&mut Timer> {
        self.timers.get_mut(key.index())?.as_mut()
    }

    #[inline]
    pub(super) fn prefetch(&self, key: TimerKey) {
        prefetch_index(&self.timers, key.index());
    }

    /// An empty slot for the timer of `entity`, which can then be built in place.
    #[inline]
    pub(super) fn allocate(&mut self, entity: Entity) -> (TimerKey, &mut Option<Timer>) {
        let index = entity.index_u32() as usize;
        if index >= self.keys.len() {
            self.keys.resize((index + 1).next_power_of_two(), NO_KEY);
        }
        let key = self.free.pop().unwrap_or_else(|| {
            let len = self.timers.len();
            self.timers.push(None);
            TimerKey(len as u32)
        });
        self.keys[index] = key;
        if let Some(&next) = self.free.last() {
            self.prefetch(next);
        }
        (key, &mut self.timers[key.index()])
    }

    /// Drops a timer. Its key is not used again until it is [released](Self::release).
    #[inline]
    pub(super) fn vacate(&mut self, key: TimerKey) {
        self.timers[key.index()] = None;
    }

    #[inline]
    pub(super) fn release(&mut self, key: TimerKey) {
        self.free.push(key);
    }
}

impl Index<TimerKey> for TimerSlab {
    type Output = Timer;

    fn index(&self, key: TimerKey) -> &Timer {
        self.get(key).expect("the key should be in use")
    }
}

impl IndexMut<TimerKey> for TimerSlab {
    fn index_mut(&mut self, key: TimerKey) -> &mut Timer {
        self.get_mut(key).expect("the key should be in use")
    }
}
