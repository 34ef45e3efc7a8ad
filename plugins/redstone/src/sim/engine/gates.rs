//! The inner loops, in which a busy circuit spends most of its time.
//!
//! They deal with the nodes that need only tables, and hand the rest over. They skip bounds checks,
//! relying on what [`Island`] keeps true: its nodes never become fewer, so every index in an edge, a
//! queue or a worklist names one; every node has a flag; and its range of edges lies within the
//! edges. Only an edit changes the lengths of those lists, and none happens in a tick.

#![expect(
    unsafe_code,
    reason = "bounds checks cost these loops about a tenth of their speed"
)]

use std::{hint::cold_path, mem, ops::Range, slice::SliceIndex};

use super::{
    Island,
    agenda::Batch,
    changes::NODES_PER_FLAG,
    edge::{Edge, Swing},
    node::{OUTPUT, PENDING},
    samples::read_gate,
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

/// # Java
impl Island {
    #[inline(never)]
    pub(super) fn run_batch(&mut self, mut batch: Batch) {
        while let Some(index) = self.agenda.pop(&mut batch) {
            self.turns += 1;
            // SAFETY: The index is from a queue, and every node has a flag.
            let (node, flag) = unsafe {
                (
                    at(&mut self.nodes, index as usize),
                    at(&mut self.changed, index as usize / NODES_PER_FLAG),
                )
            };
            let swing = Swing::new(node.state ^ PENDING, node.aim);
            if node.is_special || !(1..=OUTPUT).contains(&(swing.old ^ swing.new)) {
                self.tick_slowly(index);
                continue;
            }
            debug_assert_eq!(swing, Swing::new(node.output(), node.wanted()));
            let slots = node.edges();
            node.state = swing.new;
            node.lane ^= node.lane_flip;
            *flag = true;
            // SAFETY: They are a node's edges.
            unsafe { self.update_along(slots, swing) };
        }
    }

    pub(super) fn update_targets(&mut self, source: u32, swing: Swing) {
        // SAFETY: They are a node's edges.
        unsafe { self.update_along(self.nodes[source as usize].edges(), swing) };
    }

    /// # Safety
    ///
    /// `slots` must be a node's edges.
    #[inline(always)]
    unsafe fn update_along(&mut self, slots: Range<usize>, swing: Swing) {
        for slot in slots {
            // SAFETY: The caller says that it is an edge, and an edge's target is a node.
            let (edge, target) = unsafe {
                let edge = &*at(&mut self.edges, slot);
                (edge, at(&mut self.nodes, edge.target as usize))
            };
            let index = edge.target;
            if edge.is_plain() {
                if target.receive_plainly(edge, swing) {
                    self.agenda.push_if(true, index, self.now, target.lane);
                }
            } else if target.is_special {
                let edge = *edge;
                self.update_special(edge, swing);
            } else {
                // Whether a comparator needs a tick is hard to guess, so there is no branch on it.
                target.receive(edge, swing);
                let needs_tick = target.claim_tick(edge.mute);
                self.agenda
                    .push_if(needs_tick, index, self.now, target.lane);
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
        let mut writers = Sieve::new(writers, due.len());
        let (nodes, flags) = (&mut self.nodes[..], &mut self.changed[..]);
        for &index in due {
            // SAFETY: The index is from a worklist.
            let node = unsafe { at(nodes, index as usize) };
            if node.is_special {
                cold_path();
                specials.push(index);
                continue;
            }
            let old = node.output();
            (node.previous, node.is_due) = (old, false);
            if read_gate(node) {
                node.is_due = true;
                self.steps.readers.push(index);
            }
            // SAFETY: There is room for all that are due, and every node has a flag.
            unsafe {
                writers.offer(index, node.state != old);
                *at(flags, index as usize / NODES_PER_FLAG) = true;
            }
        }
    }

    /// Sends the changes of `writers` along their edges, and lists those that are for special nodes.
    /// Unless the step `IS_SEEN`, their dust follows at once.
    #[inline(never)]
    pub(super) fn write_to_gates<const IS_SEEN: bool>(
        &mut self,
        writers: &[u32],
        specials: &mut Vec<(Edge, Swing)>,
    ) {
        let (nodes, edges) = (&mut self.nodes[..], &mut self.edges[..]);
        let mut readers = Sieve::new(&mut self.steps.readers, nodes.len() + 1);
        for &index in writers {
            // SAFETY: The index is from a worklist.
            let node = unsafe { at(nodes, index as usize) };
            let swing = Swing::new(node.previous, node.output());
            if !IS_SEEN {
                node.previous = swing.new;
            }
            // SAFETY: They are a node's edges.
            for edge in unsafe { at(edges, node.edges()) } {
                let index = edge.target;
                // SAFETY: The index is from an edge.
                let target = unsafe { at(nodes, index as usize) };
                if target.is_special {
                    cold_path();
                    specials.push((*edge, swing));
                    continue;
                }
                target.receive(edge, swing);
                // SAFETY: A node is kept once at most, and there is room for one more than all.
                unsafe { readers.offer(index, !mem::replace(&mut target.is_due, true)) };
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
    #[inline(always)]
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
