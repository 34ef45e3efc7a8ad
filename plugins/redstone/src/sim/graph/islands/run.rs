//! Runs the islands that are awake, side by side when that pays.

use std::{
    mem,
    sync::{LazyLock, Mutex, PoisonError},
    thread,
};

use bevy::tasks::ComputeTaskPool;

use super::{Islands, Slot};
use crate::sim::{event::Reports, island::Terrain};

/// Nodes times ticks, below which waking another thread costs more than it saves.
const WORTH_SHARING: u64 = 200_000;
/// After an input, a circuit is often at rest again within this many ticks.
const TYPICAL_BURST: u64 = 32;
/// With more nodes awake, each island has left the cache by its next turn.
const CACHED_NODES: u64 = 32_768;

impl Islands {
    pub fn run(&mut self, ticks: u64, terrain: &dyn Terrain, reports: &mut Reports) {
        self.awake.sort_unstable();
        self.run_awake(ticks, terrain);
        self.now += ticks;

        self.awake.retain(|&id| {
            let slot = &mut self.slots[id.index()];
            self.changed.mark(id.index());
            reports.append(&mut slot.island.reports);
            slot.is_awake = !slot.island.scheduler.is_empty();
            slot.is_awake
        });
    }

    /// The list of those that are awake must be sorted.
    fn run_awake(&mut self, ticks: u64, terrain: &dyn Terrain) {
        let helpers = self.helper_threads(ticks);
        let are_cold = ticks >= TYPICAL_BURST && self.awake_sizes().sum::<u64>() > CACHED_NODES;
        let run = |slot: &mut Slot| {
            if are_cold {
                slot.island.prefetch_if_busy();
            }
            slot.island.run(ticks, terrain);
        };

        let mut rest = self.slots.iter_mut();
        let mut passed = 0;
        let slots = self.awake.iter().filter_map(|id| {
            let skipped = id.index() - mem::replace(&mut passed, id.index() + 1);
            rest.nth(skipped)
        });
        if helpers == 0 {
            return slots.for_each(run);
        }

        let slots = Mutex::new(slots);
        let next = || slots.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            while let Some(slot) = next() {
                run(slot);
            }
        };
        ComputeTaskPool::get().scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(async { work() });
            }
            work();
        });
    }

    fn awake_sizes(&self) -> impl Iterator<Item = u64> + Clone {
        self.awake().map(|island| island.nodes.len() as u64)
    }

    /// How many threads besides this one are worth waking.
    fn helper_threads(&self, ticks: u64) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

        let sizes = self.awake_sizes();
        let shareable = sizes.clone().sum::<u64>() - sizes.max().unwrap_or(0);
        match ComputeTaskPool::try_get() {
            Some(pool) if shareable * ticks.min(TYPICAL_BURST) >= WORTH_SHARING => {
                pool.thread_num().min(CORES.min(self.awake.len()) - 1)
            }
            _ => 0,
        }
    }
}
