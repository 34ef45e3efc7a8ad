//! Works out what an island's routes and memo hold, when a change first needs it.

use super::{
    Change,
    updates::{updated_by_dust, updated_by_source},
};
use crate::{
    block::{Behavior, MAX_POWER},
    sim::{
        ids::{NodeId, PlanId},
        island::{
            Island, Terrain,
            cascade::{Cascade, Sighting},
            edge::{Edge, PowerChange},
            memo::Play,
            nodes::Nodes,
            plan::Order,
            tick_queue::{Priority, TickDelay},
        },
        java_delays::GATE_DELAY,
        wiring::Port,
    },
};

/// The source's plan, made ready for a change. Nothing may be known yet of the game's order.
#[inline]
pub(super) fn prepare(island: &mut Island, source: NodeId, change: PowerChange) -> PlanId {
    let id = plan(island, source);
    let outputs = island.routes[id].outputs;
    if change.bits() & !outputs != 0 {
        add_route(island, source, id, change.bits() | outputs);
    }
    id
}

/// The source's plan, which is made if it has none.
#[inline]
pub(super) fn plan(island: &mut Island, source: NodeId) -> PlanId {
    island
        .routes
        .plan_of(source)
        .unwrap_or_else(|| add_plan(island, source))
}

#[cold]
fn add_plan(island: &mut Island, source: NodeId) -> PlanId {
    let nodes = &island.nodes;
    // A lamp that is due comes before the gates of normal priority, so their updates only matter
    // where they bring power.
    let follows_lamps = nodes[source].next_tick == TickDelay::new(GATE_DELAY, Priority::Normal)
        && !nodes.details(source).device.can_burn_out;
    let mut devices = island.edges[nodes[source].edges()].to_vec();
    devices
        .retain(|edge| !is_gate(nodes, edge.target) && (edge.loss() < MAX_POWER || !follows_lamps));
    let gates = gate_edges(island, source);
    let id = island.routes.add_plan(source, &gates, &devices);
    island.routes.weigh(island.nodes.as_slice().len());
    id
}

#[cold]
fn add_route(island: &mut Island, source: NodeId, id: PlanId, outputs: u8) {
    let edges = gate_edges(island, source);
    let (nodes, routes) = (&island.nodes, &mut island.routes);
    let is_reached = |edge: &Edge| edge.loss() < outputs;
    let reached = || by_target(&edges).take_while(|edges| edges.iter().any(is_reached));
    let plan = &mut routes[id];
    plan.outputs = outputs;
    plan.reached = reached().map(|edges| edges.len() as u16).sum();
    plan.has_pairs = reached().any(|edges| edges.len() > 1 && edges.iter().all(is_reached));
    plan.has_slow_gates = reached().any(|edges| is_slow(nodes, edges[0]));
    for is_fall in [false, true] {
        let queues =
            || reached().map(|edges| tick_for(nodes, edges[0].target, is_fall).queue_bit());
        let has_rivals =
            queues().fold(0, |all, it| all | it).count_ones() as usize != queues().count();
        let is_in_doubt = has_rivals || routes[id].has_pairs;
        routes[id].orders[usize::from(is_fall)] = if is_in_doubt {
            Order::Untried
        } else {
            Order::Exact
        };
        let copy = routes.edges_mut(routes[id].gates(is_fall));
        copy.copy_from_slice(&edges);
        if is_in_doubt {
            // The first edge of a pair then leaves a comparator with the highest output that it
            // could see in passing, and has it claim a tick for that.
            let first = if is_fall { Port::Side } else { Port::Main };
            for pair in copy.chunk_by_mut(|a, b| a.target == b.target) {
                Edge::split_pair(pair, first);
            }
        }
    }
    routes.adopt(source, id);
}

/// Puts a source's edges in the game's order for such a change, if that is always the same.
#[cold]
pub(super) fn try_exact_order(island: &mut Island, change: Change, id: PlanId, play: Play) {
    let (source, is_fall) = (change.source, change.power.is_fall());
    let is_on_or_off = matches!(
        island.nodes.behavior(source),
        Behavior::Torch | Behavior::Repeater | Behavior::Lever | Behavior::Button
    );
    let memo = &island.routes.memo;
    let ordered = (is_on_or_off && !memo.is_shared(id))
        .then(|| in_game_order(island, source, is_fall, memo.sightings(play)))
        .flatten();
    let routes = &mut island.routes;
    routes[id].orders[usize::from(is_fall)] = match ordered {
        Some(edges) => {
            routes
                .edges_mut(routes[id].gates(is_fall))
                .copy_from_slice(&edges);
            Order::Exact
        }
        None => Order::Varies,
    };
    routes.adopt(source, id);
}

/// The source's edges in the order of these sightings, unless that depends on the targets' states.
fn in_game_order(
    island: &Island,
    source: NodeId,
    is_fall: bool,
    sightings: &[Sighting],
) -> Option<Vec<Edge>> {
    let edges = gate_edges(island, source);
    let mut spans = Vec::with_capacity(edges.len());
    let mut index = 0;
    for edges in by_target(&edges) {
        let (first, mut last) = (sightings[index], sightings[index]);
        if edges.len() > 1 && first.next != 0 {
            return None;
        }
        while last.next != 0 {
            last = sightings[last.next as usize];
        }
        let queue = tick_for(&island.nodes, edges[0].target, is_fall).queue_bit();
        spans.push((queue, first.turn..=last.turn, edges));
        index += edges.len();
    }
    spans.sort_by_key(|(queue, turns, _)| (*queue, *turns.start()));
    let are_apart = spans.is_sorted_by(|a, b| a.0 != b.0 || a.1.end() <= b.1.start());
    are_apart.then(|| spans.iter().flat_map(|span| span.2).copied().collect())
}

/// The play of a change that the memo could not find at once.
#[cold]
#[inline(never)]
pub(super) fn learn_play(island: &mut Island, change: Change, id: PlanId) -> Play {
    if !island.routes.memo.has_surveyed(id) {
        survey(island, change.source, id, change.terrain);
    }
    let (plan, memo) = island.routes.plan_and_memo(id);
    let play = memo.learn(id, plan, change.power, island.nodes.as_slice());
    island.routes.weigh(island.nodes.as_slice().len());
    play
}

/// Gives the memo a model of the source's dust. Its sightings go by the edges to gates, as a plan
/// has them before they are put in order, and then by the others.
fn survey(island: &mut Island, source: NodeId, id: PlanId, terrain: &dyn Terrain) {
    let nodes = &island.nodes;
    let (pos, block) = (nodes.details(source).pos, nodes.details(source).block);
    let net = terrain.net_of(pos);
    let with_node = |&(pos, piece): &_| {
        let sharer = terrain.node_at(pos).filter(|&id| nodes.is_at(id, pos));
        debug_assert!(sharer.is_some(), "sources that share dust share an island");
        Some((piece, sharer?))
    };
    let feeds = net.sharers.iter().filter_map(with_node).collect();
    let mut edges = gate_edges(island, source);
    edges.extend(&island.routes.edges()[island.routes[id].devices()]);
    let cascade = Cascade::new(net, &edges, nodes, |dust, updated| match dust {
        Some(dust) => updated_by_dust(dust, updated),
        None => updated_by_source(pos, block, updated),
    });
    let (plan, memo) = island.routes.plan_and_memo(id);
    memo.add_survey(id, plan, cascade, feeds);
}

/// A source's edges to gates, starting with those that a weak output is enough for.
fn gate_edges(island: &Island, source: NodeId) -> Vec<Edge> {
    let all = by_target(&island.edges[island.nodes[source].edges()]);
    let mut gates: Vec<_> = all
        .filter(|edges| is_gate(&island.nodes, edges[0].target))
        .collect();
    gates.sort_by_key(|edges| least_loss(edges));
    gates.concat()
}

fn by_target(edges: &[Edge]) -> impl Iterator<Item = &[Edge]> {
    edges.chunk_by(|a, b| a.target == b.target)
}

fn least_loss(edges: &[Edge]) -> u8 {
    edges
        .iter()
        .fold(MAX_POWER, |least, edge| least.min(edge.loss()))
}

fn is_gate(nodes: &Nodes, id: NodeId) -> bool {
    matches!(
        nodes.behavior(id),
        Behavior::Torch | Behavior::Repeater | Behavior::Comparator
    )
}

/// Whether a gate needs more for this edge than the inner loop can do.
fn is_slow(nodes: &Nodes, edge: Edge) -> bool {
    nodes[edge.target].takes_slow_path && !edge.is_plain()
}

/// The tick that a gate would schedule for a change that comes through dust or a conductor.
fn tick_for(nodes: &Nodes, gate: NodeId, is_fall: bool) -> TickDelay {
    let node = &nodes[gate];
    // A repeater's priority depends on which way it is to turn, and that is the way of the change.
    if (node.output() > 0) == is_fall {
        node.next_tick
    } else {
        node.next_tick ^ node.next_tick_flip
    }
}
