//! Where a busy circuit spends most of its time: the ticks of gates that need only tables.

#![expect(unsafe_code, reason = "see `island::unchecked`")]

use super::{
    change::{finish, send_updates},
    claim_tick, planning, tick_slowly,
};
use crate::sim::{
    ids::NodeId,
    island::{
        Island, Terrain,
        changes::page_of,
        claims::{Claim, Claims},
        edge::{Edge, EdgeSpan, PowerChange},
        node::{Node, OUTPUT, PENDING},
        tick_queue::Batch,
        truth_table::LOCKED,
        unchecked,
    },
    marks::MARKED,
    wiring::Port,
};

#[inline(never)]
pub(super) fn run_batch(island: &mut Island, mut batch: Batch, terrain: &dyn Terrain) {
    make_room(island);
    while let Some(id) = island.scheduler.ticks.pop(&mut batch) {
        // SAFETY: The id is from a queue, and every page has a flag.
        let (node, flag) = unsafe {
            (
                unchecked::get_mut(island.nodes.as_mut_slice(), id.index()),
                *unchecked::get(island.changes.pages.flags(), page_of(id)),
            )
        };
        let change = PowerChange::new(node.state ^ PENDING, node.next_output);
        if node.takes_slow_path || !(1..=OUTPUT).contains(&(change.old ^ change.new)) {
            tick_slowly(island, id, terrain);
            continue;
        }
        debug_assert_eq!(change, PowerChange::new(node.output(), node.evaluate()));
        let edges = node.edges();
        node.state = change.new;
        node.next_tick ^= node.next_tick_flip;
        if flag != MARKED {
            island.changes.pages.add_to_lists(page_of(id));
        }
        // SAFETY: They are the node's edges, and room has been made.
        unsafe { update_along(island, edges, id, change, terrain) };
    }
    schedule_claims(island);
}

/// The output must really have changed. The ticks that gates claim are left to be scheduled.
pub(super) fn update_targets(
    island: &mut Island,
    source: NodeId,
    change: PowerChange,
    terrain: &dyn Terrain,
) {
    make_room(island);
    let edges = island.nodes[source].edges();
    // SAFETY: They are the source's edges, and room has been made.
    unsafe { update_along(island, edges, source, change, terrain) };
}

/// Moves the ticks that have been claimed into their queues.
#[inline(never)]
pub(super) fn schedule_claims(island: &mut Island) {
    let (nodes, scheduler) = (island.nodes.as_slice(), &mut island.scheduler);
    for &Claim { gate, .. } in scheduler.claims.as_slice() {
        // SAFETY: A claim is for one of the island's nodes.
        unsafe {
            let delay = unchecked::get(nodes, gate.index()).next_tick;
            scheduler.ticks.push_unchecked(gate, scheduler.now, delay);
        }
    }
    scheduler.turns += scheduler.claims.len();
    scheduler.claims.truncate(0);
}

#[inline(always)]
fn make_room(island: &mut Island) {
    island
        .scheduler
        .claims
        .make_room(island.nodes.as_slice().len());
}

/// # Safety
///
/// `edges` must be those of `source`, and there must be room for claims.
#[inline(always)]
unsafe fn update_along(
    island: &mut Island,
    edges: EdgeSpan,
    source: NodeId,
    change: PowerChange,
    terrain: &dyn Terrain,
) {
    let (nodes, claims) = (island.nodes.as_mut_slice(), &mut island.scheduler.claims);
    // A lone edge has no order to be put in.
    if edges.len == 1 {
        // SAFETY: The caller says that it is an edge, and an edge's target is a node.
        unsafe {
            let edge = unchecked::get(island.edges.as_slice(), edges.first.index());
            let target = unchecked::get_mut(nodes, edge.target.index());
            if edge.is_plain() || !target.takes_slow_path {
                return update_gate(target, edge, 0, change, claims);
            }
        }
    } else if let Some(&route) = island.routes.route(source, change) {
        let earlier = claims.len();
        for index in route.indices(change) {
            // SAFETY: A route's edges are copies of its source's.
            unsafe {
                let edge = unchecked::get(island.routes.edges(), index);
                let target = unchecked::get_mut(nodes, edge.target.index());
                update_gate(target, edge, index, change, claims);
            }
        }
        if claims.len() - earlier >= route.limit.into() {
            finish(island, source, change, terrain, earlier);
        }
        return;
    }
    // SAFETY: The caller says that there is room.
    unsafe { update_by_plan(island, source, change, terrain) };
}

/// For a source that has yet to be given a route, or cannot have one.
///
/// # Safety
///
/// There must be room for claims.
#[inline(never)]
unsafe fn update_by_plan(
    island: &mut Island,
    source: NodeId,
    change: PowerChange,
    terrain: &dyn Terrain,
) {
    let id = planning::prepare(island, source, change);
    let earlier = island.scheduler.claims.len();
    let mut relocked = None;
    for index in island.routes[id].reached(change) {
        let edge = island.routes.edges()[index];
        let (gate, rank) = (edge.target, index as u32);
        if island.nodes[gate].takes_slow_path {
            island.nodes.deliver(edge, change);
            island.record_change(gate);
            let node = &island.nodes[gate];
            if (node.next_output ^ node.evaluate()) & LOCKED != 0 {
                relocked = Some(gate);
            }
        } else {
            island.nodes[gate].receive(&edge, change);
        }
        let needs_tick = claim_tick(&mut island.nodes[gate], edge.defers_update);
        let claims = &mut island.scheduler.claims;
        // SAFETY: The caller says that there is room, and a gate that has a claim is pending.
        unsafe { claims.push_if(needs_tick, Claim { gate, rank }) };
    }
    finish(island, source, change, terrain, earlier);
    // A lock is part of a repeater's state, and any change of that updates the blocks ahead.
    if let Some(repeater) = relocked {
        send_updates(island, repeater, terrain);
    }
}

/// # Safety
///
/// There must be room for claims.
#[inline(always)]
unsafe fn update_gate(
    gate: &mut Node,
    edge: &Edge,
    index: usize,
    change: PowerChange,
    claims: &mut Claims,
) {
    let claim = Claim {
        gate: edge.target,
        rank: index as u32,
    };
    // SAFETY: The caller says that there is room, and a gate that has a claim is pending.
    unsafe {
        if !edge.is_plain() {
            // Whether a comparator needs a tick is hard to guess, so there is no branch on it.
            debug_assert!(!gate.takes_slow_path);
            gate.receive(edge, change);
            claims.push_if(claim_tick(gate, edge.defers_update), claim);
        } else if receive_plain(gate, edge, change) {
            claims.push_if(true, claim);
        }
    }
}

/// [`Node::receive`] and [`claim_tick`] for a [plain](Edge::is_plain) edge, which can only turn the
/// next output over. It is right for a node on the slow path too.
#[inline(always)]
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
