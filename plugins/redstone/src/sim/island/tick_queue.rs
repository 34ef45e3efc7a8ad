//! An island's scheduled ticks.

use std::{
    collections::BTreeMap,
    hint::select_unpredictable,
    mem,
    ops::{BitXor, BitXorAssign},
};

use serde::{Deserialize, Serialize};

use super::unchecked;
use crate::sim::ids::NodeId;

/// The longest delay that the ring holds, in game ticks.
pub(crate) const MAX_RING_DELAY: u8 = 8;
const QUEUES: usize = MAX_RING_DELAY as usize * 4;

/// The order of the ticks that are due together.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
    pub const ALL: [Self; 4] = [Self::Highest, Self::Higher, Self::High, Self::Normal];
}

/// A delay and a priority other than [`Priority::Timer`], as a distance round the ring.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct TickDelay(u8);

impl TickDelay {
    #[inline(always)]
    pub const fn new(game_ticks: u8, priority: Priority) -> Self {
        Self(game_ticks * 4 + priority as u8)
    }

    #[inline(always)]
    pub const fn game_ticks(self) -> u8 {
        self.0 / 4
    }

    /// A bit that is the same for ticks that would go into the same queue.
    #[inline]
    pub fn queue_bit(self) -> u32 {
        1 << self.queue(0)
    }

    /// The queue that a tick with this delay goes into.
    #[inline(always)]
    fn queue(self, now: u64) -> usize {
        (now as usize).wrapping_mul(4).wrapping_add(self.0.into()) % QUEUES
    }
}

impl BitXor for TickDelay {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXorAssign for TickDelay {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}

/// A tick that waits in a [`TickQueue`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct ScheduledTick {
    pub node: NodeId,
    pub delay: u64,
    pub priority: Priority,
}

/// A ring of first-in, first-out queues, one for each coming game tick and priority.
///
/// A node is in at most one queue, so they are all threaded through one array. Appending can then
/// neither allocate nor fail, and needs no branch.
#[derive(Debug, Clone)]
pub(crate) struct TickQueue {
    /// The first node of each queue, and then the successor of each node.
    links: Vec<NodeId>,
    /// For each queue, the entry of `links` that its next node is written to.
    tails: [u32; QUEUES],
    timers: BTreeMap<u64, Vec<NodeId>>,
}

impl Default for TickQueue {
    fn default() -> Self {
        Self {
            links: vec![NodeId::default(); QUEUES],
            tails: EMPTY,
            timers: BTreeMap::new(),
        }
    }
}

const EMPTY: [u32; QUEUES] = {
    let mut tails = [0; QUEUES];
    let mut queue = 0;
    while queue < QUEUES {
        tails[queue] = queue as u32;
        queue += 1;
    }
    tails
};

/// Queues that have been taken out of the ring and joined, to be run.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Batch {
    next: NodeId,
}

impl Batch {
    const END: NodeId = NodeId::new(u32::MAX as usize);

    #[inline]
    pub fn is_empty(self) -> bool {
        self.next == Self::END
    }
}

impl TickQueue {
    pub fn resize(&mut self, nodes: usize) {
        self.links.resize(QUEUES + nodes, NodeId::default());
    }

    pub fn links(&self) -> &[NodeId] {
        &self.links
    }

    pub fn push(&mut self, now: u64, tick: ScheduledTick) {
        if tick.priority == Priority::Timer {
            let due = now + tick.delay;
            self.timers.entry(due).or_default().push(tick.node);
        } else {
            let delay = TickDelay::new(tick.delay as u8, tick.priority);
            self.push_if(true, tick.node, now, delay);
        }
    }

    #[inline]
    pub fn push_if(&mut self, condition: bool, node: NodeId, now: u64, delay: TickDelay) {
        let tail = &mut self.tails[delay.queue(now)];
        let last = *tail;
        *tail = select_unpredictable(condition, (node.index() + QUEUES) as u32, last);
        self.links[last as usize] = node;
    }

    /// # Safety
    ///
    /// The node must be one of the island's.
    #[expect(unsafe_code, reason = "see `island::unchecked`")]
    #[inline(always)]
    pub unsafe fn push_unchecked(&mut self, node: NodeId, now: u64, delay: TickDelay) {
        let last = mem::replace(
            &mut self.tails[delay.queue(now)],
            (node.index() + QUEUES) as u32,
        );
        // SAFETY: A tail is the link of its queue, or of a node.
        *unsafe { unchecked::get_mut(&mut self.links, last as usize) } = node;
    }

    /// Takes the queues of these priorities that are due, one after another.
    #[inline]
    pub fn take<const N: usize>(&mut self, now: u64, priorities: [Priority; N]) -> Batch {
        let queues = priorities.map(|priority| TickDelay::new(0, priority).queue(now));
        let mut next = Batch::END;
        if queues.iter().fold(0, |all, &queue| all | self.tails[queue]) >= QUEUES as u32 {
            for queue in queues.into_iter().rev() {
                // The tail of an empty queue is its head, so this passes over it.
                let tail = mem::replace(&mut self.tails[queue], queue as u32);
                self.links[tail as usize] = next;
                next = self.links[queue];
            }
        }
        Batch { next }
    }

    /// Takes the next node of a batch, which is then free to be scheduled again.
    #[inline]
    pub fn pop(&self, batch: &mut Batch) -> Option<NodeId> {
        // The end of a batch lies beyond all links.
        let next = self.links.get(batch.next.index().checked_add(QUEUES)?)?;
        Some(mem::replace(&mut batch.next, *next))
    }

    #[inline]
    pub fn take_timers(&mut self, now: u64) -> Option<Vec<NodeId>> {
        let first = self.timers.first_entry()?;
        (*first.key() == now).then(|| first.remove())
    }

    /// The timers that end in that game tick, in running order.
    pub fn timers_at(&mut self, due: u64) -> &mut [NodeId] {
        self.timers.get_mut(&due).map_or(&mut [], Vec::as_mut_slice)
    }

    /// Whether a timer, or a tick of that priority, is due.
    #[inline]
    pub fn has_due(&self, now: u64, priority: Priority) -> bool {
        let queue = TickDelay::new(0, priority).queue(now);
        self.tails[queue] >= QUEUES as u32 || self.next_timer() == Some(now)
    }

    #[inline]
    pub fn next_timer(&self) -> Option<u64> {
        self.timers.first_key_value().map(|(&due, _)| due)
    }

    /// Every scheduled tick. Those that share a delay and a priority are in order.
    pub fn entries(&self, now: u64) -> Vec<ScheduledTick> {
        let mut entries = Vec::new();
        for delay in 1..=MAX_RING_DELAY {
            for priority in Priority::ALL {
                let mut link = TickDelay::new(delay, priority).queue(now);
                let tail = self.tails[link] as usize;
                while link != tail {
                    let node = self.links[link];
                    entries.push(ScheduledTick {
                        node,
                        delay: delay.into(),
                        priority,
                    });
                    link = node.index() + QUEUES;
                }
            }
        }
        for (due, nodes) in &self.timers {
            entries.extend(nodes.iter().map(|&node| ScheduledTick {
                node,
                delay: due - now,
                priority: Priority::Timer,
            }));
        }
        entries
    }

    pub fn is_ring_empty(&self) -> bool {
        self.tails == EMPTY
    }

    pub fn is_empty(&self) -> bool {
        self.is_ring_empty() && self.timers.is_empty()
    }

    pub fn clear(&mut self) {
        self.tails = EMPTY;
        self.timers.clear();
    }
}
