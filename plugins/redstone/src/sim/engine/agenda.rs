//! An island's scheduled ticks.

use std::{collections::BTreeMap, hint::select_unpredictable, mem};

use serde::{Deserialize, Serialize};

/// The longest delay that the ring holds, in game ticks.
pub(super) const HORIZON: u8 = 8;
const LANES: usize = HORIZON as usize * 4;

/// The order of the ticks that are due together.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Priority {
    Highest,
    Higher,
    High,
    Normal,
    /// Just before `Normal`, as it was scheduled earlier: the end of a button press or a burnout.
    Timer,
}

impl Priority {
    /// Those that the ring has queues for.
    pub(super) const ALL: [Self; 4] = [Self::Highest, Self::Higher, Self::High, Self::Normal];
}

/// A delay and a priority other than [`Priority::Timer`] in one byte.
pub(super) const fn lane(delay: u8, priority: Priority) -> u8 {
    delay * 4 + priority as u8
}

/// A ring of first-in, first-out queues, one for each coming game tick and priority.
///
/// A node is in at most one queue, so they are all threaded through one array. Appending can then
/// neither allocate nor fail, and needs no branch.
#[derive(Debug, Clone)]
pub(super) struct Agenda {
    /// The first node of each queue, and then the successor of each node.
    links: Vec<u32>,
    /// For each queue, the entry of `links` that its next node is written to.
    tails: [u32; LANES],
    timers: BTreeMap<u64, Vec<u32>>,
}

impl Default for Agenda {
    fn default() -> Self {
        Self {
            links: vec![0; LANES],
            tails: EMPTY,
            timers: BTreeMap::new(),
        }
    }
}

const EMPTY: [u32; LANES] = {
    let mut tails = [0; LANES];
    let mut queue = 0;
    while queue < LANES {
        tails[queue] = queue as u32;
        queue += 1;
    }
    tails
};

/// Queues that have been taken out of the ring and joined, to be run.
#[derive(Debug, Clone, Copy)]
pub(super) struct Batch {
    next: u32,
}

impl Batch {
    const END: u32 = u32::MAX;

    pub fn is_empty(self) -> bool {
        self.next == Self::END
    }
}

impl Agenda {
    pub fn make_room(&mut self, nodes: usize) {
        self.links.resize(LANES + nodes, 0);
    }

    pub fn links(&self) -> &[u32] {
        &self.links
    }

    #[inline]
    pub fn push_if(&mut self, condition: bool, node: u32, now: u64, lane: u8) {
        let tail = &mut self.tails[queue(now, lane)];
        let last = *tail;
        *tail = select_unpredictable(condition, node + LANES as u32, last);
        self.links[last as usize] = node;
    }

    /// Takes the next node of a batch, which is then free to be scheduled again.
    #[inline]
    pub fn pop(&self, batch: &mut Batch) -> Option<u32> {
        // The end of a batch lies beyond all links.
        let next = self.links.get((batch.next as usize).checked_add(LANES)?)?;
        Some(mem::replace(&mut batch.next, *next))
    }

    pub fn push_timer(&mut self, node: u32, due: u64) {
        self.timers.entry(due).or_default().push(node);
    }

    /// Takes the queues of these priorities that are due, one after another.
    #[inline]
    pub fn take<const N: usize>(&mut self, now: u64, priorities: [Priority; N]) -> Batch {
        let queues = priorities.map(|priority| queue(now, priority as u8));
        let mut next = Batch::END;
        if queues.iter().fold(0, |all, &queue| all | self.tails[queue]) >= LANES as u32 {
            for queue in queues.into_iter().rev() {
                // The tail of an empty queue is its head, so this passes over it.
                let tail = mem::replace(&mut self.tails[queue], queue as u32);
                self.links[tail as usize] = next;
                next = self.links[queue];
            }
        }
        Batch { next }
    }

    #[inline]
    pub fn take_timers(&mut self, now: u64) -> Option<Vec<u32>> {
        let first = self.timers.first_entry()?;
        (*first.key() == now).then(|| first.remove())
    }

    /// Whether a timer, or a tick of that priority, is due.
    #[inline]
    pub fn has_due(&self, now: u64, priority: Priority) -> bool {
        self.tails[queue(now, priority as u8)] >= LANES as u32 || self.next_timer() == Some(now)
    }

    #[inline]
    pub fn next_timer(&self) -> Option<u64> {
        self.timers.first_key_value().map(|(&due, _)| due)
    }

    pub fn is_ring_empty(&self) -> bool {
        self.tails == EMPTY
    }

    /// Every scheduled node with its delay and priority. Those that share both are in order.
    pub fn entries(&self, now: u64) -> Vec<(u32, u64, Priority)> {
        let mut entries = Vec::new();
        for delay in 1..=HORIZON {
            for priority in Priority::ALL {
                let mut link = queue(now, lane(delay, priority));
                let tail = self.tails[link] as usize;
                while link != tail {
                    let node = self.links[link];
                    entries.push((node, delay.into(), priority));
                    link = node as usize + LANES;
                }
            }
        }
        for (due, nodes) in &self.timers {
            entries.extend(nodes.iter().map(|&node| (node, due - now, Priority::Timer)));
        }
        entries
    }

    pub fn push(&mut self, node: u32, now: u64, delay: u64, priority: Priority) {
        match priority {
            Priority::Timer => self.push_timer(node, now + delay),
            _ => self.push_if(true, node, now, lane(delay as u8, priority)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.is_ring_empty() && self.timers.is_empty()
    }

    pub fn clear(&mut self) {
        self.tails = EMPTY;
        self.timers.clear();
    }
}

#[inline]
fn queue(now: u64, lane: u8) -> usize {
    (now as usize).wrapping_mul(4).wrapping_add(lane.into()) % LANES
}
