//! One step: sources read their inputs, then write their outputs, and then consumers react.

use std::mem;

use super::{gate::read_gate, inner_loop, mark_due, torch};
use crate::{
    block::{Behavior, BlockState},
    sim::{
        ids::NodeId,
        island::{
            Island,
            edge::{Edge, PowerChange},
            nodes::Nodes,
            scheduler::Worklists,
        },
        wiring::Port,
    },
};

/// The steps without power after which a lamp is still lit.
const LAMP_OFF_DELAY: u8 = 2;

/// Dust lags a step behind, which only shows if this is the last before someone looks.
#[inline]
pub(super) fn run(island: &mut Island, is_seen: bool) {
    let mut running = mem::take(&mut island.scheduler.steps.buffers.running);
    let mut writers = mem::take(&mut island.scheduler.steps.writers);
    let mut corrections = Vec::new();

    for id in writers.drain(..) {
        let node = &mut island.nodes[id];
        node.previous_output = node.output();
    }

    mem::swap(&mut running, &mut island.scheduler.steps.readers);
    read(island, &running, &mut writers, &mut corrections);
    running.clear();
    write(island, &mut writers, is_seen);
    for (torch, change) in corrections {
        for &edge in &island.edges[island.nodes[torch].edges()] {
            if island.nodes.details(edge.target).block.is_consumer() {
                deliver(&mut island.nodes, &mut island.scheduler.steps, edge, change);
            }
        }
    }

    mem::swap(&mut running, &mut island.scheduler.steps.consumers);
    for id in running.drain(..) {
        update_consumer(island, id);
    }
    // Steps run unseen only while no machine can report but a hopper with nothing to do.
    if !is_seen {
        island.reports.updated_machines.clear();
    }
    island.scheduler.steps.buffers.running = running;
    island.scheduler.steps.writers = writers;
}

#[inline]
fn read(
    island: &mut Island,
    due: &[NodeId],
    writers: &mut Vec<NodeId>,
    corrections: &mut Vec<(NodeId, PowerChange)>,
) {
    let mut slow = mem::take(&mut island.scheduler.steps.buffers.slow_readers);
    inner_loop::read_gates(island, due, writers, &mut slow);
    for id in slow.drain(..) {
        let node = &mut island.nodes[id];
        node.previous_output = node.output();
        let is_still_due = read_slowly(island, id, corrections);
        let node = &mut island.nodes[id];
        node.is_due = is_still_due;
        if is_still_due {
            island.scheduler.steps.readers.push(id);
        }
        if node.previous_output != node.output() {
            writers.push(id);
        }
    }
    island.scheduler.steps.buffers.slow_readers = slow;
}

/// Gives any node its new output, and returns whether it needs the next step too.
fn read_slowly(
    island: &mut Island,
    id: NodeId,
    corrections: &mut Vec<(NodeId, PowerChange)>,
) -> bool {
    let (node, details) = island.nodes.with_details_mut(id);
    let mut is_still_due = false;
    match details.block.behavior() {
        Behavior::Torch => is_still_due = torch::read(island, id, corrections),
        Behavior::Repeater | Behavior::Comparator => is_still_due = read_gate(node),
        Behavior::Dust => node.set_output(node.input(Port::Main)),
        Behavior::Observer => node.set_output(BlockState::on_if(details.device.is_active).power),
        _ => {}
    }
    island.record_change(id);
    is_still_due
}

#[inline]
fn write(island: &mut Island, writers: &mut Vec<NodeId>, is_seen: bool) {
    let mut slow = mem::take(&mut island.scheduler.steps.buffers.slow_deliveries);
    if is_seen {
        inner_loop::write_to_gates::<true>(island, writers, &mut slow);
    } else {
        inner_loop::write_to_gates::<false>(island, writers, &mut slow);
        writers.clear();
    }
    for (edge, change) in slow.drain(..) {
        deliver(&mut island.nodes, &mut island.scheduler.steps, edge, change);
    }
    island.scheduler.steps.buffers.slow_deliveries = slow;
}

/// Changes what an edge carries, and has its target take part in the next step.
pub(super) fn deliver(nodes: &mut Nodes, steps: &mut Worklists, edge: Edge, change: PowerChange) {
    nodes.deliver(edge, change);
    steps.insert(nodes, edge.target);
}

fn update_consumer(island: &mut Island, id: NodeId) {
    let (node, details) = island.nodes.with_details_mut(id);
    node.is_due = false;
    let input = node.input(Port::Main);
    details.consume(input, island.scheduler.now, &mut island.reports);
    if details.block.behavior() == Behavior::Lamp {
        let lamp = &mut details.device;
        if input > 0 || !lamp.is_active || lamp.count >= LAMP_OFF_DELAY {
            lamp.is_active = input > 0;
            lamp.count = 0;
        } else {
            lamp.count += 1;
            mark_due(island, id);
        }
    }
    island.record_change(id);
}
