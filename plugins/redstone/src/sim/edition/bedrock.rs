//! Bedrock Edition: on every second game tick, all components read and then all write.

mod gate;
mod inner_loop;
mod step;
mod torch;

use self::gate::read_gate;
use super::{EditTiming, Edition};
use crate::{
    block::{Behavior, BlockState, Rules},
    sim::{
        ids::NodeId,
        island::{
            Engine, Island, Terrain,
            details::Details,
            edge::{Edge, PowerChange},
            node::Node,
            nodes::Nodes,
            record::NodeState,
            saved::SavedNode,
            tick_queue::Priority,
        },
        wiring::{Port, WiringRules},
    },
};

pub(super) static EDITION: Edition = Edition {
    rules: Rules::Bedrock,
    wiring: WiringRules {
        dust_descends_from_glass: true,
        dust_dots_point_nowhere: false,
        pistons_attract_dust: true,
        pistons_put_out_torches: true,
        power_blocks_feed_comparator_sides: false,
        full_signal_hides_container: false,
        dust_sends_updates: false,
    },
    // The game steps at the end of one tick, after its edits, and shows the result in the next.
    // Here the whole step runs in that next tick, on the graph as the first left it.
    edit_timing: EditTiming::AfterTick,
    dust_period: Some(STEP_TICKS),
    engine: &Steps,
};

/// The game ticks from one step to the next.
const STEP_TICKS: u64 = 2;

#[derive(Debug)]
struct Steps;

impl Engine for Steps {
    fn run_until(&self, island: &mut Island, end: u64, terrain: &dyn Terrain) {
        while island.scheduler.now < end {
            run_game_tick(island, end, terrain);
            island.scheduler.skip_idle_ticks(end);
        }
    }

    fn update(&self, island: &mut Island, id: NodeId) {
        mark_due(island, id);
    }

    fn propagate(&self, island: &mut Island, source: NodeId, change: PowerChange, _: &dyn Terrain) {
        mark_due(island, source);
        for &edge in &island.edges[island.nodes[source].edges()] {
            step::deliver(&mut island.nodes, &mut island.scheduler.steps, edge, change);
        }
    }

    fn neighbor_changed(&self, island: &mut Island, id: NodeId) {
        if torch::relight(island.nodes.details_mut(id)) {
            mark_due(island, id);
        }
    }

    fn signal(&self, nodes: &Nodes, source: NodeId, edge: Edge) -> u8 {
        if nodes.details(edge.target).block.is_consumer() {
            torch::steady_output(nodes, source)
        } else {
            nodes[source].output()
        }
    }

    fn shown_output(&self, node: &Node) -> u8 {
        node.previous_output
    }

    fn schedules_gates(&self) -> bool {
        false
    }

    fn priorities(&self, _: Behavior, _: bool) -> [Priority; 2] {
        [Priority::Normal; 2]
    }

    fn can_burn_out(&self, torch: NodeId, edges: &[Edge]) -> bool {
        edges.iter().any(|edge| edge.target == torch)
    }

    fn observer_delay(&self, now: u64) -> u64 {
        // Observers move between steps, in the odd ticks, and take two ticks at least.
        3 - now % STEP_TICKS
    }

    fn restore_node(&self, island: &mut Island, id: NodeId, saved: &SavedNode) {
        let (node, details) = island.nodes.with_details_mut(id);
        match details.block.behavior() {
            Behavior::Observer => node.set_output(BlockState::on_if(saved.output > 0).power),
            Behavior::Torch | Behavior::Lamp => {
                details.device.count = saved.count.min(torch::COOLED);
            }
            _ => {}
        }
        if saved.due {
            mark_due(island, id);
        }
    }

    fn used_state(&self, state: NodeState) -> NodeState {
        state
    }

    fn runs_tick(&self, behavior: Behavior, priority: Priority) -> bool {
        match behavior {
            Behavior::Button | Behavior::Target | Behavior::Plate => priority == Priority::Timer,
            Behavior::Observer => priority == Priority::Normal,
            _ => false,
        }
    }

    fn is_at_rest(&self, island: &Island, id: NodeId) -> bool {
        let mut node = island.nodes[id];
        let (output, input) = (node.output(), node.input(Port::Main));
        let &Details { block, device, .. } = island.nodes.details(id);
        let is_steady = match block.behavior() {
            Behavior::Torch if device.count > 0 => {
                device.count == torch::COOLED && output == 0 && torch::is_self_fed(island, id)
            }
            Behavior::Torch | Behavior::Repeater | Behavior::Comparator => {
                !read_gate(&mut node) && node.output() == output
            }
            Behavior::Dust => output == input,
            Behavior::Observer => output == BlockState::on_if(device.is_active).power,
            Behavior::Bulb | Behavior::Openable | Behavior::Piston => device.level == input,
            _ if block.is_consumer() => device.level == input && device.is_active == (input > 0),
            _ => true,
        };
        is_steady && (block.is_consumer() || node.previous_output == output)
    }
}

/// Nobody looks at the island before tick `end`.
#[inline]
fn run_game_tick(island: &mut Island, end: u64, terrain: &dyn Terrain) {
    island.scheduler.now += 1;
    let now = island.scheduler.now;
    if now.is_multiple_of(STEP_TICKS) {
        step::run(island, now + STEP_TICKS > end);
    }
    if island.scheduler.ticks.has_due(now, Priority::Normal) {
        tick_devices(island, terrain);
    }
    island.notify_listeners();
}

#[cold]
fn tick_devices(island: &mut Island, terrain: &dyn Terrain) {
    let now = island.scheduler.now;
    let mut observers = island.scheduler.ticks.take(now, [Priority::Normal]);
    while let Some(id) = island.scheduler.ticks.pop(&mut observers) {
        island.nodes[id].set_pending(false);
        if island.nodes.behavior(id) == Behavior::Observer {
            island.flip_observer(id);
            mark_due(island, id);
            island.record_change(id);
        }
    }
    for id in island.scheduler.ticks.take_timers(now).unwrap_or_default() {
        island.nodes[id].set_pending(false);
        island.finish_timer(id, terrain);
    }
}

fn mark_due(island: &mut Island, id: NodeId) {
    island.scheduler.steps.insert(&mut island.nodes, id);
}
