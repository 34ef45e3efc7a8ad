//! The inner loops, in which a busy circuit spends nine tenths of its time.
//!
//! They deal only with nodes that are not special, and hand the rest over. They check no bounds,
//! relying on what [`Island`] keeps true: its nodes never become fewer, so every index in an edge, a
//! queue or a worklist names one; every node has a link and a flag; and its range of edges lies
//! within the edges. Only an edit changes the lengths of those lists, and none happens in a tick.

#![expect(
    unsafe_code,
    reason = "bounds checks cost these loops about a tenth of their speed"
)]

use std::{
    hint::{cold_path, select_unpredictable},
    slice::SliceIndex,
};

use super::{
    Island, NODES_PER_FLAG,
    agenda::{Agenda, Batch, LANES, queue},
    bedrock::read_gate,
    node::{Edge, OUTPUT, PENDING},
};

/// # Safety
///
/// `index` must be in bounds.
#[inline(always)]
unsafe fn at<T, I: SliceIndex<[T]> + Clone>(list: &mut [T], index: I) -> &mut I::Output {
    debug_assert!(list.get(index.clone()).is_some());
    // SAFETY: The caller says so.
    unsafe { list.get_unchecked_mut(index) }
}

/// [`Agenda::push_if`], unchecked.
///
/// # Safety
///
/// `index` must be that of a node.
#[inline(always)]
unsafe fn push_if(agenda: &mut Agenda, condition: bool, index: u32, queue: usize) {
    let tail = &mut agenda.tails[queue];
    // SAFETY: A tail is the link of a queue or of a node.
    *unsafe { at(&mut agenda.links, *tail as usize) } = index;
    *tail = select_unpredictable(condition, index + LANES as u32, *tail);
}

/// # Java
impl Island {
    #[inline(never)]
    pub(super) fn run_batch(&mut self, batch: Batch) {
        let (mut next, mut turns) = (batch.next, 0);
        while next != Batch::END {
            let index = next as usize;
            // SAFETY: The index is from a queue, and every node has a link and a flag.
            let (node, link, flag) = unsafe {
                (
                    at(&mut self.nodes, index),
                    at(&mut self.agenda.links, index + LANES),
                    at(&mut self.changed, index / NODES_PER_FLAG),
                )
            };
            next = *link;
            turns += 1;
            let (old, new) = (node.state ^ PENDING, node.aim);
            if node.is_special || !(1..=OUTPUT).contains(&(old ^ new)) {
                self.tick_slowly(index as u32);
                continue;
            }
            debug_assert_eq!((old, new), (node.output(), node.wanted()));
            node.state = new;
            node.lane ^= node.lane_flip;
            *flag = true;
            // SAFETY: It is a node's index.
            unsafe { self.update_gates(index, old, new) };
        }
        self.turns += turns;
    }

    pub(super) fn update_targets(&mut self, source: u32, old: u8, new: u8) {
        assert!((source as usize) < self.nodes.len());
        // SAFETY: That was just checked.
        unsafe { self.update_gates(source as usize, old, new) };
    }

    /// # Safety
    ///
    /// `source` must be the index of a node.
    #[inline(always)]
    unsafe fn update_gates(&mut self, source: usize, old: u8, new: u8) {
        // SAFETY: The caller says so.
        for slot in unsafe { at(&mut self.nodes, source) }.edges() {
            // SAFETY: It is one of a node's edges, and an edge's target is a node.
            let (edge, target) = unsafe {
                let edge = &*at(&mut self.edges, slot);
                (edge, at(&mut self.nodes, edge.target as usize))
            };
            if target.is_special {
                let edge = *edge;
                self.update_special(edge, old, new);
                continue;
            }
            target.receive(*edge, old, new);
            // Whether a comparator needs a tick is hard to guess, and whether the others do is easy.
            if edge.is_analogue() {
                let needs_tick = target.claim_tick(target.wanted(), edge.mute);
                // SAFETY: The target is a node.
                unsafe {
                    push_if(
                        &mut self.agenda,
                        needs_tick,
                        edge.target,
                        queue(self.now, target.lane),
                    );
                };
            } else if target.claim_tick(target.wanted_digital(), edge.mute) {
                // SAFETY: As above.
                unsafe {
                    push_if(
                        &mut self.agenda,
                        true,
                        edge.target,
                        queue(self.now, target.lane),
                    );
                };
            }
        }
        self.tell_listeners();
    }
}

/// # Bedrock
impl Island {
    /// Has the `due` nodes read their inputs, and lists those that changed and those that are special.
    #[inline(never)]
    pub(super) fn read_gates(
        &mut self,
        due: &[u32],
        writers: &mut Vec<u32>,
        specials: &mut Vec<u32>,
    ) {
        self.turns += due.len();
        let mut restless = Sieve::new(&mut self.steps.readers, due.len());
        let mut writers = Sieve::new(writers, due.len());
        let (nodes, flags) = (&mut self.nodes[..], &mut self.changed[..]);
        for &index in due {
            // SAFETY: The index is from a worklist, and every node has a flag.
            let (node, flag) = unsafe {
                (
                    at(nodes, index as usize),
                    at(flags, index as usize / NODES_PER_FLAG),
                )
            };
            if node.is_special {
                cold_path();
                specials.push(index);
                continue;
            }
            node.previous = node.output();
            node.is_due = read_gate(node);
            *flag = true;
            // SAFETY: Each has room for all that are due.
            unsafe {
                restless.offer(index, node.is_due);
                writers.offer(index, node.previous != node.output());
            }
        }
    }

    /// Sends the changes of `writers` along their edges, and lists those that are for special nodes.
    #[inline(never)]
    pub(super) fn write_to_gates(&mut self, writers: &[u32], specials: &mut Vec<(Edge, u8, u8)>) {
        let (nodes, edges) = (&mut self.nodes[..], &mut self.edges[..]);
        let mut readers = Sieve::new(&mut self.steps.readers, nodes.len() + 1);
        for &index in writers {
            // SAFETY: The index is from a worklist.
            let node = unsafe { at(nodes, index as usize) };
            let (old, new) = (node.previous, node.output());
            // SAFETY: They are a node's edges.
            for edge in unsafe { at(edges, node.edges()) } {
                // SAFETY: The index is from an edge.
                let target = unsafe { at(nodes, edge.target as usize) };
                if target.is_special {
                    cold_path();
                    specials.push((*edge, old, new));
                    continue;
                }
                target.receive(*edge, old, new);
                // SAFETY: A node is kept once at most, and there is room for one more than all.
                unsafe { readers.offer(edge.target, !target.is_due) };
                target.is_due = true;
            }
        }
    }
}

/// Appends to a list, or does not, with no branch for the processor to guess.
struct Sieve<'a> {
    list: &'a mut Vec<u32>,
    len: usize,
}

impl<'a> Sieve<'a> {
    fn new(list: &'a mut Vec<u32>, room: usize) -> Self {
        list.reserve(room);
        Self {
            len: list.len(),
            list,
        }
    }

    /// # Safety
    ///
    /// Fewer must have been kept than there is room for.
    #[inline(always)]
    unsafe fn offer(&mut self, index: u32, is_kept: bool) {
        debug_assert!(self.len < self.list.capacity());
        // SAFETY: The caller says that this is within the capacity.
        unsafe { self.list.as_mut_ptr().add(self.len).write(index) };
        self.len += usize::from(is_kept);
    }
}

impl Drop for Sieve<'_> {
    fn drop(&mut self) {
        // SAFETY: `offer` wrote each entry before it counted it.
        unsafe { self.list.set_len(self.len) };
    }
}
