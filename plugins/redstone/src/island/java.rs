//! Java Edition's timing: a change updates its targets at once, and they schedule ticks.

use std::hint::select_unpredictable;

use super::{
    Island, Priority,
    agenda::Batch,
    node::{Edge, LOCKED, Node, OUTPUT, PENDING},
};
use crate::Block;

const LAMP_AFTERGLOW: u64 = 4;
/// A torch that turns off this often within [`BURNOUT_WINDOW`] game ticks burns out.
const BURNOUT_TURN_OFFS: u32 = 8;
const BURNOUT_WINDOW: u64 = 60;
const BURNOUT_TICKS: u64 = 160;

impl Island {
    /// Runs one game tick, and returns whether anything was in the ring for it.
    pub(super) fn tick_java(&mut self) -> bool {
        self.now += 1;
        let batches = self.agenda.take(self.now);
        for (priority, batch) in batches.into_iter().enumerate() {
            if priority == Priority::Normal as usize
                && let Some(timers) = self.agenda.take_timers(self.now)
            {
                timers
                    .into_iter()
                    .for_each(|index| self.tick_special(index));
            }
            if !batch.is_empty() {
                self.run_batch(batch);
            }
        }
        !batches.into_iter().all(Batch::is_empty)
    }

    fn run_batch(&mut self, mut batch: Batch) {
        while let Some(index) = batch.pop(&self.agenda) {
            if self.nodes[index as usize].is_special {
                self.tick_special(index);
                continue;
            }
            let (old, new) = self.adopt_output(index);
            self.mark_changed(index);
            self.update_targets(index, old, new);
        }
    }

    /// The tick of a torch, repeater or comparator. Returns its outputs before and after.
    #[inline(always)]
    fn adopt_output(&mut self, index: u32) -> (u8, u8) {
        let node = &mut self.nodes[index as usize];
        let (old, wanted) = (node.output(), node.wanted());
        // A repeater that is off turns on even if its input has gone.
        let unlocked = wanted | node.repeater_mask & !old;
        let new = select_unpredictable(wanted & LOCKED == 0, unlocked, old);
        node.state = new;
        node.lane ^= select_unpredictable(new == old, 0, node.lane_flip);
        if new > wanted {
            let delay = u64::from(node.lane / 4);
            self.schedule(index, delay, Priority::Higher);
        }
        (old, new)
    }

    #[inline(always)]
    pub(super) fn update_targets(&mut self, source: u32, old: u8, new: u8) {
        for slot in self.nodes[source as usize].edges() {
            let edge = self.edges[slot];
            let target = &mut self.nodes[edge.target as usize];
            if target.is_special {
                self.update_special_target(edge, old, new);
                continue;
            }
            let counts = &mut target.inputs[edge.port as usize];
            *counts = counts.wrapping_add(edge.delta(old, new));
            let needs_tick = claim_tick(target, edge.mute);
            self.agenda
                .push_if(needs_tick, edge.target, self.now, target.lane);
        }
        if !self.notices.is_empty() {
            self.tell_listeners();
        }
    }

    #[inline(never)]
    fn update_special_target(&mut self, edge: Edge, old: u8, new: u8) {
        self.deliver(edge, old, new);
        if edge.mute == 0 {
            self.update(edge.target);
            self.notice(edge.target);
        }
    }

    /// Has any node react to its inputs. Doing so when they have not changed has no effect.
    pub(super) fn update(&mut self, index: u32) {
        let input = self.input(index);
        let node = &mut self.nodes[index as usize];
        match self.parts[index as usize].block {
            Block::Torch { .. } | Block::Repeater { .. } | Block::Comparator { .. } => {
                let needs_tick = claim_tick(node, 0);
                self.agenda.push_if(needs_tick, index, self.now, node.lane);
            }
            Block::Dust | Block::DustDot => node.set_output(input),
            block if block.is_consumer() => {
                self.consume(index);
                if block == Block::Lamp && input == 0 && self.parts[index as usize].memory.is_active
                {
                    self.schedule(index, LAMP_AFTERGLOW, Priority::Normal);
                }
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn tick_special(&mut self, index: u32) {
        self.nodes[index as usize].state &= !PENDING;
        match self.parts[index as usize].block {
            Block::Torch { .. } | Block::Repeater { .. } | Block::Comparator { .. } => {
                let (old, new) = self.adopt_output(index);
                if new < old && self.burns_out(index) {
                    self.start_timer(index, BURNOUT_TICKS);
                }
                self.notice(index);
                self.update_targets(index, old, new);
            }
            Block::Observer { .. } => {
                let output = self.flip_observer(index);
                self.drive(index, output);
            }
            Block::Lamp => {
                self.parts[index as usize].memory.is_active = self.input(index) > 0;
                self.notice(index);
                self.tell_listeners();
            }
            _ => self.release(index),
        }
    }

    /// Records that a node has turned off, and returns whether that was once too often.
    fn burns_out(&mut self, index: u32) -> bool {
        let part = &mut self.parts[index as usize];
        if !part.memory.can_burn_out {
            return false;
        }
        let (latest, history) = &mut part.extra.get_or_insert_default().turn_offs;
        let age = self.now.saturating_sub(*latest).min(BURNOUT_WINDOW);
        (*latest, *history) = (self.now, (*history << age | 1) % (1 << BURNOUT_WINDOW));
        history.count_ones() >= BURNOUT_TURN_OFFS
    }
}

/// Marks a node as pending if its output is wrong and it is free to schedule a tick.
#[inline(always)]
fn claim_tick(node: &mut Node, mute: u8) -> bool {
    // Being pending, locked or muted each sets a bit above the output.
    let mismatch = node.wanted() ^ node.state | mute;
    let needs_tick = (1..=OUTPUT).contains(&mismatch);
    node.state |= u8::from(needs_tick) * PENDING;
    needs_tick
}
