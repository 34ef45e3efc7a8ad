//! The graph's scheduling: its time, its islands, and which of them have something to do.

mod run;

use std::{mem, ops::Index};

use crate::sim::{
    event::Reports,
    ids::IslandId,
    island::{Engine, Island},
    marks::{Marks, Reader},
};

#[derive(Debug, Clone)]
pub(super) struct Islands {
    engine: &'static dyn Engine,
    now: u64,
    slots: Vec<Slot>,
    free: Vec<IslandId>,
    /// Those that may have something to do. No other is looked at by a tick.
    awake: Vec<IslandId>,
    /// Those that have been woken or run.
    changed: Marks,
}

/// An island, and whether the list of those that are awake names it.
#[derive(Debug, Clone)]
struct Slot {
    island: Island,
    is_awake: bool,
}

impl Islands {
    pub fn new(engine: &'static dyn Engine) -> Self {
        Self {
            engine,
            now: 0,
            slots: Vec::new(),
            free: Vec::new(),
            awake: Vec::new(),
            changed: Marks::default(),
        }
    }

    #[inline]
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Sets the time. Scheduled ticks would not follow, so there must be none unless it is the same.
    pub fn set_now(&mut self, now: u64) {
        self.now = now;
        for id in &self.awake {
            self.slots[id.index()].island.scheduler.now = now;
        }
    }

    /// Those that have nodes.
    pub fn iter(&self) -> impl Iterator<Item = &Island> {
        self.slots
            .iter()
            .map(|slot| &slot.island)
            .filter(|island| island.nodes.len() > 0)
    }

    pub fn awake(&self) -> impl Iterator<Item = &Island> + Clone {
        self.awake.iter().map(|&id| &self[id])
    }

    /// The only way to change an island, so that none that has work is overlooked.
    #[inline]
    pub fn wake(&mut self, id: IslandId) -> &mut Island {
        let slot = &mut self.slots[id.index()];
        if !mem::replace(&mut slot.is_awake, true) {
            self.awake.push(id);
        }
        self.changed.mark(id.index());
        slot.island.scheduler.now = self.now;
        &mut slot.island
    }

    /// Adds an empty island.
    pub fn add(&mut self) -> IslandId {
        self.free.pop().unwrap_or_else(|| self.add_slot())
    }

    /// Adds free slots until there is one with that id.
    pub fn make_room_for(&mut self, id: IslandId) {
        while self.slots.len() <= id.index() {
            let added = self.add_slot();
            self.free.push(added);
        }
    }

    /// For when free slots have been given nodes.
    pub fn claim_occupied(&mut self) {
        self.free
            .retain(|id| self.slots[id.index()].island.nodes.len() == 0);
    }

    /// Takes an island out of its slot, leaving one that is empty and so soon asleep.
    pub fn remove(&mut self, id: IslandId) -> Island {
        self.free.push(id);
        let empty = Island::new(self.engine);
        mem::replace(self.wake(id), empty)
    }

    /// Moves what an island has to report to the end of `reports`.
    #[inline]
    pub fn collect_reports(&mut self, id: IslandId, reports: &mut Reports) {
        reports.append(&mut self.slots[id.index()].island.reports);
    }

    /// Visits the islands that may have changed since `reader` last took them.
    pub fn take_changed(&mut self, reader: Reader, mut visit: impl FnMut(IslandId, &mut Island)) {
        self.changed.take(reader, |index| {
            visit(IslandId::new(index), &mut self.slots[index].island);
        });
    }

    pub fn mark_all(&mut self) {
        for index in 0..self.slots.len() {
            self.changed.mark(index);
        }
    }

    fn add_slot(&mut self) -> IslandId {
        self.slots.push(Slot {
            island: Island::new(self.engine),
            is_awake: false,
        });
        self.changed.grow(self.slots.len());
        IslandId::new(self.slots.len() - 1)
    }
}

impl Index<IslandId> for Islands {
    type Output = Island;

    #[inline]
    fn index(&self, id: IslandId) -> &Island {
        &self.slots[id.index()].island
    }
}
