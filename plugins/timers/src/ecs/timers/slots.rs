//! Storage for timers, found by slot or by entity.

use std::ops::{Index, IndexMut};

use bevy::prelude::*;
use prefetch_index::prefetch_index;

use super::timer::Timer;
use crate::table::make_room;

const NO_SLOT: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct Slots {
    timers: Vec<Option<Timer>>,
    free: Vec<u32>,
    /// By entity index.
    slot_of: Vec<u32>,
}

impl Slots {
    /// Counts those that are vacated and not yet released, too.
    pub(super) fn len(&self) -> usize {
        self.timers.len() - self.free.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Timer> {
        self.timers.iter().flatten()
    }

    pub(super) fn find(&self, entity: Entity) -> Option<u32> {
        let slot = *self.slot_of.get(entity.index_u32() as usize)?;
        (self.get(slot)?.entity == entity).then_some(slot)
    }

    pub(super) fn get(&self, slot: u32) -> Option<&Timer> {
        self.timers.get(slot as usize)?.as_ref()
    }

    pub(super) fn get_mut(&mut self, slot: u32) -> Option<&mut Timer> {
        self.timers.get_mut(slot as usize)?.as_mut()
    }

    #[inline]
    pub(super) fn prefetch(&self, slot: u32) {
        prefetch_index(&self.timers, slot as usize);
    }

    /// An empty slot for the timer of `entity`, which can then be built in place.
    #[inline]
    pub(super) fn claim(&mut self, entity: Entity) -> (u32, &mut Option<Timer>) {
        let index = entity.index_u32() as usize;
        if index >= self.slot_of.len() {
            self.slot_of
                .resize((index + 1).next_power_of_two(), NO_SLOT);
        }
        let slot = self.free.pop().unwrap_or_else(|| {
            let len = self.timers.len();
            make_room(&mut self.timers, len + 1);
            self.timers.push(None);
            len as u32
        });
        self.slot_of[index] = slot;
        if let Some(&next) = self.free.last() {
            self.prefetch(next);
        }
        (slot, &mut self.timers[slot as usize])
    }

    #[inline]
    pub(super) fn vacate(&mut self, slot: u32) {
        self.timers[slot as usize] = None;
    }

    #[inline]
    pub(super) fn release(&mut self, slot: u32) {
        self.free.push(slot);
    }
}

impl Index<u32> for Slots {
    type Output = Timer;

    fn index(&self, slot: u32) -> &Timer {
        self.get(slot).expect("the slot should be in use")
    }
}

impl IndexMut<u32> for Slots {
    fn index_mut(&mut self, slot: u32) -> &mut Timer {
        self.get_mut(slot).expect("the slot should be in use")
    }
}
