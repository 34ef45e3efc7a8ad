//! The graph's scheduling: its time, its islands, and which of them have something to do.

mod run;

use std::{mem, ops::Index};

use crate::{
    block::BlockPos,
    sim::{
        event::Reports,
        ids::IslandId,
        island::{Engine, Island},
    },
};

#[derive(Debug, Clone)]
pub(super) struct Islands {
    engine: &'static dyn Engine,
    now: u64,
    slots: Vec<Slot>,
    free: Vec<IslandId>,
    /// Those that may have something to do. No other is looked at by a tick.
    awake: Vec<IslandId>,
    /// Those that have been awake since changes were last taken.
    changed: Vec<IslandId>,
}

/// An island, and the lists that name it.
#[derive(Debug, Clone)]
struct Slot {
    island: Island,
    is_awake: bool,
    is_changed: bool,
}

impl Islands {
    pub fn new(engine: &'static dyn Engine) -> Self {
        Self {
            engine,
            now: 0,
            slots: Vec::new(),
            free: Vec::new(),
            awake: Vec::new(),
            changed: Vec::new(),
        }
    }

    #[inline]
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Sets the time of a graph that has no islands yet.
    pub fn start_at(&mut self, now: u64) {
        self.now = now;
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
            if !mem::replace(&mut slot.is_changed, true) {
                self.changed.push(id);
            }
        }
        slot.island.scheduler.now = self.now;
        &mut slot.island
    }

    /// Adds an empty island.
    pub fn add(&mut self) -> IslandId {
        self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot {
                island: Island::new(self.engine),
                is_awake: false,
                is_changed: false,
            });
            IslandId::new(self.slots.len() - 1)
        })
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

    /// Where the nodes are that look different from when this was last called.
    pub fn take_changes(&mut self) -> Vec<BlockPos> {
        let mut nodes = Vec::new();
        self.changed.retain(|&id| {
            let slot = &mut self.slots[id.index()];
            slot.island.take_changes(|pos| nodes.push(pos));
            slot.is_changed = slot.is_awake;
            slot.is_awake
        });
        nodes
    }
}

impl Index<IslandId> for Islands {
    type Output = Island;

    #[inline]
    fn index(&self, id: IslandId) -> &Island {
        &self.slots[id.index()].island
    }
}
