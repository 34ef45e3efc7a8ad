//! The work that waits in an island, as an image holds it.

use std::{hash::Hash, iter};

use bevy_tickwork_core::{Checksum, Checksummer};

use crate::{
    block::Block,
    sim::{
        ids::NodeId,
        island::{Island, tick_queue::ScheduledTick},
        kept::sum_of,
    },
};

/// Removed nodes, whose turns would do nothing, are left out.
#[derive(Debug, Default)]
pub(super) struct Agenda {
    ticks: Box<[ScheduledTick]>,
    /// The readers and the consumers of the next step.
    due: Box<[NodeId]>,
    writers: Box<[NodeId]>,
    checksum: Checksum,
}

impl Agenda {
    pub fn of(island: &Island) -> Self {
        let Island {
            nodes, scheduler, ..
        } = island;
        if scheduler.is_empty() {
            return Self::default();
        }
        let exists = |id: &NodeId| nodes.details(*id).block != Block::Air;
        let mut ticks = scheduler.ticks.entries(scheduler.now);
        ticks.retain(|tick| exists(&tick.node));
        let steps = &scheduler.steps;
        let due = steps.readers.iter().chain(&steps.consumers);
        Self {
            checksum: checksum_of_ticks(island, &ticks),
            ticks: ticks.into(),
            due: due.copied().filter(exists).collect(),
            writers: steps.writers.iter().copied().filter(exists).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ticks.is_empty() && self.due.is_empty() && self.writers.is_empty()
    }

    /// Only the ticks count. A step would do the same if it looked at every node.
    pub fn checksum(&self) -> Checksum {
        self.checksum
    }

    pub fn heap_size(&self) -> usize {
        size_of_val(&*self.ticks) + size_of_val(&*self.due) + size_of_val(&*self.writers)
    }

    /// Gives the work to an island that has none.
    pub fn resume_in(&self, island: &mut Island) {
        for tick in &self.ticks {
            island.schedule(tick.node, tick.delay, tick.priority);
        }
        let steps = &mut island.scheduler.steps;
        for &id in &self.due {
            steps.insert(&mut island.nodes, id);
        }
        steps.writers.extend(&self.writers);
        island.mark_writers();
    }
}

fn checksum_of_ticks(island: &Island, ticks: &[ScheduledTick]) -> Checksum {
    let pos = |id| island.nodes.details(id).pos;
    let mut total = sum_of(ticks.iter().map(|it| (pos(it.node), it.delay, it.priority)));
    if !island.engine.schedules_gates() {
        return total;
    }

    // The order of ticks that are due together counts where they touch the same node. Elsewhere it
    // would tell whether parts that have nothing to do with each other share an island.
    let mut touches = Vec::new();
    let batches = ticks.chunk_by(|a, b| (a.delay, a.priority) == (b.delay, b.priority));
    for batch in batches.filter(|batch| batch.len() > 1) {
        touches.clear();
        for (turn, tick) in (0_u32..).zip(batch) {
            let edges = &island.edges[island.nodes[tick.node].edges()];
            let touched = iter::once(tick.node)
                .chain(edges.iter().map(|edge| edge.target))
                .chain(island.nodes.details(tick.node).listeners().iter().copied());
            touches.extend(touched.map(|id| (id, turn)));
        }
        touches.sort_unstable();
        touches.dedup();
        for race in touches.chunk_by(|a, b| a.0 == b.0) {
            if race.len() > 1 {
                let mut sum = Checksummer::default();
                for &(_, turn) in race {
                    pos(batch[turn as usize].node).hash(&mut sum);
                }
                total.add(sum.checksum());
            }
        }
    }
    total
}
