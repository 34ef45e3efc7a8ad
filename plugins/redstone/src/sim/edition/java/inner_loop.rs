//! Where a busy circuit spends most of its time: the ticks of gates that need only tables.

#![expect(unsafe_code, reason = "see `island::unchecked`")]

use super::{claim_tick, deliver_slowly, tick_slowly};
use crate::sim::{
    ids::NodeId,
    island::{
        Island,
        changes::page_of,
        edge::{Edge, EdgeSpan, PowerChange},
        node::{Node, OUTPUT, PENDING},
        tick_queue::Batch,
        unchecked,
    },
    marks::MARKED,
    wiring::Port,
};

#[inline(never)]
pub(super) fn run_batch(island: &mut Island, mut batch: Batch) {
    while let Some(id) = island.scheduler.ticks.pop(&mut batch) {
        island.scheduler.turns += 1;
        // SAFETY: The id is from a queue, and every page has a flag.
        let (node, flag) = unsafe {
            (
                unchecked::get_mut(island.nodes.as_mut_slice(), id.index()),
                *unchecked::get(island.changes.pages.flags(), page_of(id)),
            )
        };
        let change = PowerChange::new(node.state ^ PENDING, node.next_output);
        if node.takes_slow_path || !(1..=OUTPUT).contains(&(change.old ^ change.new)) {
            tick_slowly(island, id);
            continue;
        }
        debug_assert_eq!(change, PowerChange::new(node.output(), node.evaluate()));
        let edges = node.edges();
        node.state = change.new;
        node.next_tick ^= node.next_tick_flip;
        if flag != MARKED {
            island.changes.pages.add_to_lists(page_of(id));
        }
        // SAFETY: They are a node's edges.
        unsafe { update_along(island, edges, change) };
    }
}

pub(super) fn update_targets(island: &mut Island, source: NodeId, change: PowerChange) {
    // SAFETY: They are a node's edges.
    unsafe { update_along(island, island.nodes[source].edges(), change) };
}

/// # Safety
///
/// `edges` must be those of one of the island's nodes.
#[inline(always)]
unsafe fn update_along(island: &mut Island, edges: EdgeSpan, change: PowerChange) {
    for index in edges.indices() {
        // SAFETY: The caller says that it is an edge, and an edge's target is a node.
        let (edge, target) = unsafe {
            let edge = unchecked::get(island.edges.as_slice(), index);
            let nodes = island.nodes.as_mut_slice();
            (edge, unchecked::get_mut(nodes, edge.target.index()))
        };
        let id = edge.target;
        let scheduler = &mut island.scheduler;
        if edge.is_plain() {
            if receive_plain(target, edge, change) {
                let ticks = &mut scheduler.ticks;
                ticks.push_if(true, id, scheduler.now, target.next_tick);
            }
        } else if target.takes_slow_path {
            deliver_slowly(island, *edge, change);
        } else {
            // Whether a comparator needs a tick is hard to guess, so there is no branch on it.
            target.receive(edge, change);
            let needs_tick = claim_tick(target, edge.defers_update);
            let ticks = &mut scheduler.ticks;
            ticks.push_if(needs_tick, id, scheduler.now, target.next_tick);
        }
    }
    island.notify_listeners();
}

/// [`Node::receive`] and [`claim_tick`] for a [plain](Edge::is_plain) edge, which can only turn the
/// next output over. It is right for a node on the slow path too.
#[inline]
fn receive_plain(node: &mut Node, edge: &Edge, change: PowerChange) -> bool {
    if !node.inputs[Port::Main as usize].receive_digital(edge, change) {
        return false;
    }
    node.next_output ^= OUTPUT;
    debug_assert_eq!(node.next_output, node.evaluate());
    let needs_tick = node.next_output ^ node.state == OUTPUT;
    if needs_tick {
        node.state |= PENDING;
    }
    needs_tick
}
