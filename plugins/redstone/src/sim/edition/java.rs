//! Java Edition: a change updates its targets at once, and they schedule ticks.
//!
//! The [`inner_loop`] passes a change along edges, which skip the dust between. Where that could
//! give another result than the game's, [`change`] puts it right, by what [`planning`] has learnt
//! from the game's order of [`updates`].

mod change;
mod inner_loop;
mod planning;
pub(crate) mod updates;

use std::mem;

use self::{
    change::send_updates,
    inner_loop::{run_batch, schedule_claims, update_targets},
};
use super::{EditTiming, Edition};
use crate::{
    block::{Behavior, Block, ComparatorMode, Rules},
    sim::{
        ids::NodeId,
        island::{
            Engine, Island, Terrain,
            details::Details,
            edge::{Edge, PowerChange},
            node::{Node, OUTPUT, PENDING},
            nodes::Nodes,
            record::NodeState,
            saved::SavedNode,
            tick_queue::{Priority, TickDelay},
            truth_table::LOCKED,
        },
        java_delays::{BURNOUT_TICKS, GATE_DELAY, LAMP_OFF_DELAY, OBSERVER_DELAY},
        memory::TurnOffs,
        wiring::{Port, WiringRules},
    },
};

pub(super) static EDITION: Edition = Edition {
    rules: Rules::Java,
    wiring: WiringRules {
        dust_descends_from_glass: false,
        dust_dots_point_nowhere: true,
        pistons_attract_dust: false,
        pistons_put_out_torches: false,
        power_blocks_feed_comparator_sides: true,
        full_signal_hides_container: true,
        dust_sends_updates: true,
    },
    edit_timing: EditTiming::AtOnce,
    dust_period: None,
    engine: &ScheduledTicks,
};

#[derive(Debug)]
struct ScheduledTicks;

impl Engine for ScheduledTicks {
    fn run_until(&self, island: &mut Island, end: u64, terrain: &dyn Terrain) {
        while island.scheduler.now < end {
            if !run_game_tick(island, terrain) {
                island.scheduler.skip_idle_ticks(end);
            }
        }
    }

    fn update(&self, island: &mut Island, id: NodeId) {
        update(island, id);
    }

    fn propagate(
        &self,
        island: &mut Island,
        source: NodeId,
        change: PowerChange,
        terrain: &dyn Terrain,
    ) {
        Change::new(source, change, terrain).update_targets(island);
        schedule_claims(island);
    }

    fn neighbor_changed(&self, _: &mut Island, _: NodeId) {}

    fn signal(&self, nodes: &Nodes, source: NodeId, _: Edge) -> u8 {
        nodes[source].output()
    }

    fn shown_output(&self, node: &Node) -> u8 {
        node.output()
    }

    fn schedules_gates(&self) -> bool {
        true
    }

    fn priorities(&self, gate: Behavior, faces_diode: bool) -> [Priority; 2] {
        match gate {
            Behavior::Repeater if faces_diode => [Priority::Highest; 2],
            Behavior::Repeater => [Priority::High, Priority::Higher],
            Behavior::Comparator if faces_diode => [Priority::High; 2],
            _ => [Priority::Normal; 2],
        }
    }

    fn can_burn_out(&self, _: NodeId, _: &[Edge]) -> bool {
        true
    }

    fn observer_delay(&self, _: u64) -> u64 {
        OBSERVER_DELAY.into()
    }

    fn restore_node(&self, _: &mut Island, _: NodeId, _: &SavedNode) {}

    fn used_state(&self, state: NodeState) -> NodeState {
        NodeState {
            previous_output: 0,
            samples: 0,
            ..state
        }
    }

    fn runs_tick(&self, _: Behavior, _: Priority) -> bool {
        true
    }

    fn is_at_rest(&self, _: &Island, _: NodeId) -> bool {
        // An update costs no more than finding out would.
        false
    }
}

/// A source's output as it changes, or stays the same through a tick.
#[derive(Clone, Copy)]
struct Change<'a> {
    source: NodeId,
    power: PowerChange,
    terrain: &'a dyn Terrain,
}

impl<'a> Change<'a> {
    #[inline(always)]
    fn new(source: NodeId, power: PowerChange, terrain: &'a dyn Terrain) -> Self {
        Self {
            source,
            power,
            terrain,
        }
    }

    /// The ticks that gates claim are left to be scheduled.
    #[inline]
    fn update_targets(self, island: &mut Island) {
        if self.power.old != self.power.new {
            update_targets(island, self.source, self.power, self.terrain);
        } else if self.always_sends_updates(island) {
            send_updates(island, self.source, self.terrain);
        }
    }

    /// A comparator that compares does so after every tick. Only a lamp that is due can tell, and
    /// that comes before the gates of normal priority.
    fn always_sends_updates(self, island: &Island) -> bool {
        let nodes = &island.nodes;
        nodes[self.source].next_tick == TickDelay::new(GATE_DELAY, Priority::High)
            && matches!(
                nodes.details(self.source).block,
                Block::Comparator {
                    mode: ComparatorMode::Compare,
                    ..
                }
            )
    }
}

/// What has to wait until a change is over.
#[cold]
fn tidy_up(island: &mut Island) {
    schedule_claims(island);
    island.notify_listeners();
    if island.routes.is_overgrown {
        island.routes.forget_all();
    }
}

/// Returns whether the ring may hold more.
#[inline]
fn run_game_tick(island: &mut Island, terrain: &dyn Terrain) -> bool {
    island.scheduler.now += 1;
    let now = island.scheduler.now;
    if let Some(timers) = island.scheduler.ticks.take_timers(now) {
        run_with_timers(island, timers, terrain);
        return true;
    }
    let batch = island.scheduler.ticks.take(now, Priority::ALL);
    if !batch.is_empty() {
        run_batch(island, batch, terrain);
    }
    // Delays are even, so a busy circuit often has nothing due in every second tick.
    !batch.is_empty() || !now.is_multiple_of(4)
}

#[cold]
fn run_with_timers(island: &mut Island, timers: Vec<NodeId>, terrain: &dyn Terrain) {
    let now = island.scheduler.now;
    let [urgent @ .., normal] = Priority::ALL;
    let early = island.scheduler.ticks.take(now, urgent);
    let late = island.scheduler.ticks.take(now, [normal]);
    run_batch(island, early, terrain);
    for id in timers {
        tick_device(island, id, terrain);
    }
    schedule_claims(island);
    run_batch(island, late, terrain);
}

/// The tick of a node that takes the slow path, or that does not simply take its next output.
#[cold]
#[inline(never)]
fn tick_slowly(island: &mut Island, source: NodeId, terrain: &dyn Terrain) {
    if island.nodes[source].takes_slow_path {
        return tick_device(island, source, terrain);
    }
    let power = tick_gate(island, source);
    if power.new != power.old {
        island.changes.mark(source);
    }
    Change::new(source, power, terrain).update_targets(island);
}

fn tick_gate(island: &mut Island, id: NodeId) -> PowerChange {
    let node = &mut island.nodes[id];
    let (old, wanted) = (node.output(), node.next_output);
    debug_assert_eq!(wanted, node.evaluate());
    // A repeater that is off turns on even if its input has gone.
    let unlocked = wanted | node.repeater_mask & !old;
    let new = if wanted & LOCKED == 0 { unlocked } else { old };
    node.state = new;
    if new != old {
        node.next_tick ^= node.next_tick_flip;
    }
    if new > wanted {
        let delay = node.next_tick.game_ticks();
        schedule_claims(island);
        island.schedule(id, delay.into(), Priority::Higher);
    }
    PowerChange { old, new }
}

fn tick_device(island: &mut Island, id: NodeId, terrain: &dyn Terrain) {
    island.nodes[id].set_pending(false);
    match island.nodes.behavior(id) {
        Behavior::Torch | Behavior::Repeater | Behavior::Comparator => {
            let change = tick_gate(island, id);
            let now = island.scheduler.now;
            if change.new < change.old && burns_out(island.nodes.details_mut(id), now) {
                island.start_timer(id, BURNOUT_TICKS.into());
            }
            island.record_change(id);
            Change::new(id, change, terrain).update_targets(island);
        }
        Behavior::Lamp => {
            let (node, details) = island.nodes.with_details_mut(id);
            details.device.is_active = node.input(Port::Main) > 0;
            if mem::take(&mut details.ticks_again) {
                island.schedule(id, LAMP_OFF_DELAY.into(), Priority::Normal);
            }
            island.record_change(id);
            island.notify_listeners();
        }
        _ => island.finish_timer(id, terrain),
    }
}

/// Records that a node has turned off, and returns whether that was once too often.
fn burns_out(details: &mut Details, now: u64) -> bool {
    if !details.device.can_burn_out {
        return false;
    }
    let stored = &mut details.extra.get_or_insert_default().turn_offs;
    let (latest, history) = *stored;
    let mut turn_offs = TurnOffs { latest, history };
    turn_offs.record(now);
    *stored = (turn_offs.latest, turn_offs.history);
    turn_offs.are_too_many(now)
}

fn update(island: &mut Island, id: NodeId) {
    let now = island.scheduler.now;
    let (node, details) = island.nodes.with_details_mut(id);
    let input = node.input(Port::Main);
    match details.block.behavior() {
        Behavior::Torch | Behavior::Repeater | Behavior::Comparator => {
            let needs_tick = claim_tick(node, 0);
            let ticks = &mut island.scheduler.ticks;
            ticks.push_if(needs_tick, id, now, node.next_tick);
        }
        Behavior::Dust => node.set_output(input),
        behavior if details.block.is_consumer() => {
            details.consume(input, now, &mut island.reports);
            if behavior == Behavior::Lamp && input == 0 && details.device.is_active {
                island.schedule(id, LAMP_OFF_DELAY.into(), Priority::Normal);
            }
        }
        _ => {}
    }
}

/// Marks a gate as pending if its output is wrong and it is free to schedule a tick.
#[inline]
fn claim_tick(node: &mut Node, deferred: u8) -> bool {
    node.next_output = node.evaluate();
    // Being pending, locked or deferred each sets a bit above the output.
    let needs_tick = (1..=OUTPUT).contains(&(node.next_output ^ node.state | deferred));
    node.state |= u8::from(needs_tick) * PENDING;
    needs_tick
}
