//! Runs the islands that are awake, side by side when that pays.

use std::{
    mem,
    sync::{LazyLock, Mutex, PoisonError},
    thread,
};

use bevy::tasks::ComputeTaskPool;

use super::{Berth, Graph};
use crate::Rules;

/// Nodes times ticks, below which waking another thread costs more than it saves.
const WORTH_SHARING: u64 = 200_000;
/// A circuit that has been stirred is often at rest again within this many ticks.
const TYPICAL_BURST: u64 = 32;
/// With more nodes awake, each island has left the cache by its next turn.
const CACHED_NODES: u64 = 32_768;

impl Graph {
    pub fn is_settled(&self) -> bool {
        let mut awake = self.awake.iter().map(|&id| &self.berths[id as usize]);
        self.held_dust.is_empty() && awake.all(|berth| berth.island.is_settled())
    }

    /// Whether a piston could start to move, which no other island may run ahead of.
    pub fn may_stir_pistons(&self) -> bool {
        let mut awake = self.awake.iter().map(|&id| &self.berths[id as usize]);
        !self.stirred_pistons.is_empty() || awake.any(|berth| berth.island.has_pistons())
    }

    pub fn run(&mut self, ticks: u64) {
        let has_step = self.rules == Rules::Bedrock && ticks + self.now % 2 >= 2;
        if has_step && !self.held_dust.is_empty() {
            let held = mem::take(&mut self.held_dust);
            self.changed_chunks.extend(held.keys().map(|it| it.chunk()));
        }
        self.awake.sort_unstable();
        self.run_awake(ticks);
        self.now += ticks;

        let first_event = self.events.len();
        let mut awake = mem::take(&mut self.awake);
        awake.retain(|&id| {
            self.collect_reports(id);
            let berth = &mut self.berths[id as usize];
            berth.is_awake = !berth.island.is_settled();
            berth.is_awake
        });
        self.awake = awake;
        self.events[first_event..].sort_by_key(|event| (event.tick, event.pos));
    }

    #[inline]
    pub(super) fn collect_reports(&mut self, id: u32) {
        let island = &mut self.berths[id as usize].island;
        if !island.events.is_empty() || !island.stirred_pistons.is_empty() {
            self.events.append(&mut island.events);
            self.stirred_pistons.append(&mut island.stirred_pistons);
        }
    }

    fn run_awake(&mut self, ticks: u64) {
        let helpers = self.helpers(ticks);
        let are_cold = ticks >= TYPICAL_BURST && self.awake_sizes().sum::<u64>() > CACHED_NODES;
        let (mut rest, mut passed) = (self.berths.iter_mut(), 0);
        let berths = self.awake.iter().filter_map(|&id| {
            let skipped = id - mem::replace(&mut passed, id + 1);
            rest.nth(skipped as usize)
        });
        let run = |berth: &mut Berth| {
            if are_cold {
                berth.island.prefetch_if_busy();
            }
            berth.island.run(ticks);
        };
        if helpers == 0 {
            return berths.for_each(run);
        }
        let berths = Mutex::new(berths);
        let next = || berths.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || std::iter::from_fn(next).for_each(run);
        ComputeTaskPool::get().scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(async { work() }));
            work();
        });
    }

    fn awake_sizes(&self) -> impl Iterator<Item = u64> + Clone {
        (self.awake.iter()).map(|&id| self.berths[id as usize].island.len() as u64)
    }

    /// How many threads besides this one are worth waking.
    fn helpers(&self, ticks: u64) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

        let sizes = self.awake_sizes();
        let shareable = sizes.clone().sum::<u64>() - sizes.max().unwrap_or(0);
        match ComputeTaskPool::try_get() {
            Some(pool) if shareable * ticks.min(TYPICAL_BURST) >= WORTH_SHARING => {
                (pool.thread_num()).min(CORES.min(self.awake.len()) - 1)
            }
            _ => 0,
        }
    }
}
