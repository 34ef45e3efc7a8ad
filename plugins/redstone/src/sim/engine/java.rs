//! Java Edition's timing: a change updates its targets at once, and they schedule ticks.

use super::{
    Island, Priority,
    edge::{Edge, Swing},
    node::{LOCKED, PENDING},
};
use crate::Block;

const LAMP_AFTERGLOW: u64 = 4;
/// A torch that turns off this often within [`BURNOUT_WINDOW`] game ticks burns out.
const BURNOUT_TURN_OFFS: u32 = 8;
const BURNOUT_WINDOW: u64 = 60;
const BURNOUT_TICKS: u64 = 160;

impl Island {
    /// Runs one game tick, and returns whether the ring may hold more.
    #[inline]
    pub(super) fn tick_java(&mut self) -> bool {
        self.now += 1;
        if let Some(timers) = self.agenda.take_timers(self.now) {
            self.tick_with_timers(timers);
            return true;
        }
        let batch = self.agenda.take(self.now, Priority::ALL);
        if !batch.is_empty() {
            self.run_batch(batch);
        }
        // Delays are even, so a busy circuit often has nothing due in every second tick.
        !batch.is_empty() || !self.now.is_multiple_of(4)
    }

    #[cold]
    fn tick_with_timers(&mut self, timers: Vec<u32>) {
        let [urgent @ .., normal] = Priority::ALL;
        let early = self.agenda.take(self.now, urgent);
        let late = self.agenda.take(self.now, [normal]);
        self.run_batch(early);
        for index in timers {
            self.tick_special(index);
        }
        self.run_batch(late);
    }

    /// The tick of a node that is special, or that does not simply take the output it aims for.
    #[cold]
    #[inline(never)]
    pub(super) fn tick_slowly(&mut self, index: u32) {
        if self.nodes[index as usize].is_special {
            return self.tick_special(index);
        }
        let swing = self.adopt_output(index);
        if swing.new != swing.old {
            self.mark_changed(index);
            self.update_targets(index, swing);
        }
    }

    /// The tick of a torch, repeater or comparator.
    fn adopt_output(&mut self, index: u32) -> Swing {
        let node = &mut self.nodes[index as usize];
        let (old, wanted) = (node.output(), node.aim);
        debug_assert_eq!(wanted, node.wanted());
        // A repeater that is off turns on even if its input has gone.
        let unlocked = wanted | node.repeater_mask & !old;
        let new = if wanted & LOCKED == 0 { unlocked } else { old };
        node.state = new;
        if new != old {
            node.lane ^= node.lane_flip;
        }
        if new > wanted {
            let delay = u64::from(node.lane / 4);
            self.schedule(index, delay, Priority::Higher);
        }
        Swing { old, new }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn update_special(&mut self, edge: Edge, swing: Swing) {
        self.deliver(edge, swing);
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
                let needs_tick = node.claim_tick(0);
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

    fn tick_special(&mut self, index: u32) {
        self.nodes[index as usize].state &= !PENDING;
        match self.parts[index as usize].block {
            Block::Torch { .. } | Block::Repeater { .. } | Block::Comparator { .. } => {
                let swing = self.adopt_output(index);
                if swing.new < swing.old && self.burns_out(index) {
                    self.start_timer(index, BURNOUT_TICKS);
                }
                self.notice(index);
                self.update_targets(index, swing);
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
