//! Where a busy circuit spends most of its time: a step of the gates that need only tables.

#![expect(unsafe_code, reason = "see `island::unchecked`")]

use std::{hint::cold_path, mem};

use super::gate::read_gate;
use crate::sim::{
    ids::NodeId,
    island::{
        Island,
        changes::page_of,
        edge::{Edge, PowerChange},
        unchecked::{self, BranchlessWriter},
    },
    marks::MARKED,
};

/// Has the `due` gates read their inputs. Lists those that changed in `writers`, and leaves the
/// nodes that take the slow path in `slow`.
#[inline(never)]
pub(super) fn read_gates(
    island: &mut Island,
    due: &[NodeId],
    writers: &mut Vec<NodeId>,
    slow: &mut Vec<NodeId>,
) {
    island.scheduler.turns += due.len();
    let mut writers = BranchlessWriter::new(writers, due.len());
    let (nodes, flags) = (island.nodes.as_mut_slice(), island.changes.pages.flags());
    let mut all_flags = MARKED;
    for &id in due {
        // SAFETY: The id is from a worklist.
        let node = unsafe { unchecked::get_mut(nodes, id.index()) };
        if node.takes_slow_path {
            cold_path();
            slow.push(id);
            continue;
        }
        let old = node.output();
        node.previous_output = old;
        node.is_due = false;
        if read_gate(node) {
            node.is_due = true;
            island.scheduler.steps.readers.push(id);
        }
        // SAFETY: There is room for all that are due, and every page has a flag.
        unsafe {
            writers.push_if(node.state != old, id);
            all_flags &= *unchecked::get(flags, page_of(id));
        }
    }
    if all_flags != MARKED {
        for &id in due {
            island.changes.mark(id);
        }
    }
}

/// Sends the changes of `writers` along their edges, and leaves those for nodes that take the slow
/// path in `slow`. Unless the step `IS_SEEN`, their dust follows at once.
#[inline(never)]
pub(super) fn write_to_gates<const IS_SEEN: bool>(
    island: &mut Island,
    writers: &[NodeId],
    slow: &mut Vec<(Edge, PowerChange)>,
) {
    let (nodes, edges) = (island.nodes.as_mut_slice(), island.edges.as_slice());
    let mut readers = BranchlessWriter::new(&mut island.scheduler.steps.readers, nodes.len() + 1);
    for &id in writers {
        // SAFETY: The id is from a worklist.
        let node = unsafe { unchecked::get_mut(nodes, id.index()) };
        let change = PowerChange::new(node.previous_output, node.output());
        if !IS_SEEN {
            node.previous_output = change.new;
        }
        // SAFETY: They are a node's edges.
        for edge in unsafe { unchecked::get(edges, node.edges().indices()) } {
            let id = edge.target;
            // SAFETY: The id is from an edge.
            let target = unsafe { unchecked::get_mut(nodes, id.index()) };
            if target.takes_slow_path {
                cold_path();
                slow.push((*edge, change));
                continue;
            }
            target.receive(edge, change);
            // SAFETY: A node is pushed once at most, and there is room for one more than all.
            unsafe { readers.push_if(!mem::replace(&mut target.is_due, true), id) };
        }
    }
}
