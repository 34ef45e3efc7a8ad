//! Passes a change on to its targets, and gives the ticks that follow the game's order.
//!
//! While a change passes through dust, each piece only rises or only falls. So a gate schedules a
//! tick just if the final strengths call for one, and all that is in doubt is:
//! - the order of two ticks that go into the same queue;
//! - whether a comparator that the change reaches at two ports sees a wrong output in passing;
//! - whether a lamp is updated while it has no power.
//!
//! The [`Sighting`]s of the change settle those. They are worked out when a doubt first comes up.

use std::{hint::select_unpredictable, ops::Range};

use super::{Change, planning, tidy_up, update};
use crate::{
    block::{Block, MAX_POWER},
    sim::{
        ids::{NodeId, PlanId},
        island::{
            Island, Terrain, cascade::Sighting, claims::Claim, edge::PowerChange, memo::Play,
            nodes::Nodes, plan::Order,
        },
        wiring::Port,
    },
};

impl Change<'_> {
    #[inline(never)]
    fn update_devices(self, island: &mut Island, id: PlanId, edges: Range<usize>) {
        for index in edges {
            self.update_device(island, id, index);
        }
    }

    /// Puts the claims since the `earlier` ones in the game's order, and drops those that it would
    /// not have made.
    #[inline(always)]
    fn settle(self, island: &mut Island, id: PlanId, earlier: usize) {
        const DROPPED: u32 = u32::MAX;

        let play = self.play(island, id);
        let (nodes, plan) = (&mut island.nodes, &island.routes[id]);
        let sightings = island.routes.memo.sightings(play);
        let first_edge = plan.gates(self.power.is_fall()).start;
        let claims = island.scheduler.claims.since(earlier);
        let mut kept = claims.len();
        for index in 0..claims.len() {
            let Claim { gate, rank } = claims[index];
            let turn = turn_of(nodes, gate, sightings, rank as usize - first_edge);
            if turn.is_none() {
                nodes[gate].set_pending(false);
                kept -= 1;
            }
            let rank = turn.unwrap_or(DROPPED);
            insert_last(&mut claims[..=index], Claim { gate, rank });
        }
        island.scheduler.claims.truncate(earlier + kept);
        if plan.order(self.power) == Order::Untried {
            planning::try_exact_order(island, self, id, play);
        }
    }

    #[inline(always)]
    fn play(self, island: &mut Island, id: PlanId) -> Play {
        let (routes, nodes) = (&island.routes, island.nodes.as_slice());
        let play = routes.memo.find(id, &routes[id], self.power, nodes);
        play.unwrap_or_else(|| planning::learn_play(island, self, id))
    }

    #[inline]
    fn update_device(self, island: &mut Island, id: PlanId, index: usize) {
        let edge = island.routes.edges()[index];
        let (target, before) = (edge.target, island.nodes[edge.target].input(Port::Main));
        if edge.loss() < self.power.bits() {
            island.nodes.deliver(edge, self.power);
        }
        let node = &island.nodes[target];
        let after = node.input(Port::Main);
        // Unlike a gate, a lamp takes no notice of a tick of its own that is about to run.
        if node.is_pending() && is_lit_and_due(island, target) {
            let is_updated_unpowered = match before {
                0 => self.first_finds_no_power(island, id, index),
                _ => after == 0,
            };
            island.nodes.details_mut(target).ticks_again |= is_updated_unpowered;
        }
        if after != before {
            update(island, target);
            island.record_change(target);
        }
    }

    /// Whether the lamp at the end of that edge is updated before any power has reached it.
    #[inline(never)]
    fn first_finds_no_power(self, island: &mut Island, id: PlanId, index: usize) -> bool {
        let play = self.play(island, id);
        let gates = island.routes[id].gates(true);
        let first = island.routes.memo.sightings(play)[index - gates.start];
        first.turn != Sighting::NEVER.turn && first.seen[Port::Main as usize] == 0
    }
}

/// Has a gate send its updates with no change of its output.
pub(super) fn send_updates(island: &mut Island, source: NodeId, terrain: &dyn Terrain) {
    let (output, claims) = (island.nodes[source].output(), island.scheduler.claims.len());
    finish(
        island,
        source,
        PowerChange::new(output, output),
        terrain,
        claims,
    );
}

fn is_lit_and_due(island: &Island, id: NodeId) -> bool {
    let details = island.nodes.details(id);
    details.block == Block::Lamp
        && details.device.is_active
        && details.due == island.scheduler.now as u8
}

/// Does what is left of a change once its gates have been updated. There were `earlier` claims
/// before that.
#[inline(never)]
pub(super) fn finish(
    island: &mut Island,
    source: NodeId,
    power: PowerChange,
    terrain: &dyn Terrain,
    earlier: usize,
) {
    let change = Change::new(source, power, terrain);
    let id = planning::plan(island, source);
    let plan = &island.routes[id];
    let devices = plan.devices();
    if plan.order(power) != Order::Exact
        && are_in_doubt(&island.nodes, island.scheduler.claims.since(earlier))
    {
        change.settle(island, id, earlier);
    }
    if !devices.is_empty() {
        change.update_devices(island, id, devices);
    }
    if island.routes.is_overgrown || !island.changes.to_notify.is_empty() {
        tidy_up(island);
    }
}

/// Whether any of these claims share a queue, or were made for an output that is right again.
#[inline(always)]
fn are_in_doubt(nodes: &Nodes, claims: &[Claim]) -> bool {
    let mut queues = 0;
    claims.iter().any(|claim| {
        let gate = &nodes[claim.gate];
        let earlier = queues;
        queues |= gate.next_tick.queue_bit();
        (queues == earlier) | (gate.next_output == gate.output())
    })
}

/// When a gate first sees that its output is wrong, if it does. `first` is its first sighting.
#[inline(always)]
fn turn_of(nodes: &Nodes, id: NodeId, sightings: &[Sighting], first: usize) -> Option<u32> {
    let (node, mut sighting) = (&nodes[id], &sightings[first]);
    if sighting.next != 0 {
        let [main, side] = nodes.weakness_without(id, sighting.delivered);
        while sighting.next != 0 {
            let seen = |port: Port| usize::from(MAX_POWER - sighting.seen[port as usize]);
            let (main, side) = (main.min(seen(Port::Main)), side.min(seen(Port::Side)));
            if node.table.look_up(main, side) != node.output() {
                return Some(sighting.turn);
            }
            sighting = &sightings[sighting.next as usize];
        }
    }
    // The last one tells as much as the inputs do now.
    (node.next_output != node.output()).then_some(sighting.turn)
}

/// Sorts `claim` into claims that are in order, in place of the last. How far it goes is hard to
/// guess, so there is no branch on it.
#[inline(always)]
fn insert_last(claims: &mut [Claim], mut claim: Claim) {
    if let Some((last, sorted)) = claims.split_last_mut() {
        for other in sorted {
            let is_earlier = claim.rank < other.rank;
            (*other, claim) = select_unpredictable(is_earlier, (claim, *other), (*other, claim));
        }
        *last = claim;
    }
}
