//! Bedrock Edition's timing: on every second game tick, all components read and then all write.

use std::mem;

use super::{
    Island, Part, Priority,
    device::full_if,
    edge::{Edge, Swing},
    node::PENDING,
    samples::read_gate,
};
use crate::{Block, MAX_POWER, Rules, sim::wiring::Port};

/// The steps without power after which a lamp is still lit.
const LAMP_AFTERGLOW: u8 = 2;
/// The count of self-fed steps at which a torch goes dark.
const BURNT_OUT: u8 = 16;
/// The count from which a change beside it lights it again.
pub(super) const COOLED: u8 = 33;

/// The nodes that the next step has to look at. It would leave all others as they are.
#[derive(Debug, Default, Clone)]
pub(super) struct Worklists {
    /// Sources, and dust that is watched.
    pub readers: Vec<u32>,
    consumers: Vec<u32>,
    /// Those whose output changed in the latest step, which their dust has yet to show.
    pub writers: Vec<u32>,
    /// Spare buffers for the step that is running.
    running: Vec<u32>,
    specials: Vec<u32>,
    deliveries: Vec<(Edge, Swing)>,
}

impl Worklists {
    pub fn is_empty(&self) -> bool {
        self.readers.is_empty() && self.consumers.is_empty() && self.writers.is_empty()
    }

    pub fn absorb(&mut self, other: &Self, base: u32) {
        self.readers
            .extend(other.readers.iter().map(|it| it + base));
        self.consumers
            .extend(other.consumers.iter().map(|it| it + base));
        self.writers
            .extend(other.writers.iter().map(|it| it + base));
    }
}

impl Island {
    /// Runs one game tick, and returns whether the next one may have something to do. Nobody
    /// looks at the island before tick `end`.
    pub(super) fn tick_bedrock(&mut self, end: u64) -> bool {
        self.now += 1;
        if self.now.is_multiple_of(2) {
            self.step(self.now + 2 > end);
        }
        if self.agenda.has_due(self.now, Priority::Normal) {
            self.tick_devices();
        }
        self.tell_listeners();
        !self.steps.is_empty()
    }

    #[cold]
    fn tick_devices(&mut self) {
        let mut observers = self.agenda.take(self.now, [Priority::Normal]);
        while let Some(index) = self.agenda.pop(&mut observers) {
            self.nodes[index as usize].state &= !PENDING;
            if let Block::Observer { .. } = self.parts[index as usize].block {
                self.flip_observer(index);
                self.mark_due(index);
                self.notice(index);
            }
        }
        for index in self.agenda.take_timers(self.now).unwrap_or_default() {
            self.nodes[index as usize].state &= !PENDING;
            self.release(index);
        }
    }

    /// Dust lags a step behind, which only shows if this is the last before someone looks.
    fn step(&mut self, is_seen: bool) {
        let mut running = mem::take(&mut self.steps.running);
        let mut writers = mem::take(&mut self.steps.writers);
        let mut flickers = Vec::new();

        for index in writers.drain(..) {
            let node = &mut self.nodes[index as usize];
            node.previous = node.output();
        }

        mem::swap(&mut running, &mut self.steps.readers);
        self.read(&running, &mut writers, &mut flickers);
        running.clear();
        self.write(&mut writers, is_seen);
        for (index, swing) in flickers {
            for slot in self.nodes[index as usize].edges() {
                let edge = self.edges[slot];
                if self.parts[edge.target as usize].block.is_consumer() {
                    self.send_along(edge, swing);
                }
            }
        }

        mem::swap(&mut running, &mut self.steps.consumers);
        for index in running.drain(..) {
            self.nodes[index as usize].is_due = false;
            self.consume(index);
            self.fade_lamp(index);
            self.notice(index);
        }
        (self.steps.running, self.steps.writers) = (running, writers);
    }

    fn read(&mut self, due: &[u32], writers: &mut Vec<u32>, flickers: &mut Vec<(u32, Swing)>) {
        let mut specials = mem::take(&mut self.steps.specials);
        self.read_gates(due, writers, &mut specials);
        for index in specials.drain(..) {
            let node = &mut self.nodes[index as usize];
            node.previous = node.output();
            let is_restless = self.read_special(index, flickers);
            let node = &mut self.nodes[index as usize];
            node.is_due = is_restless;
            self.steps.readers.extend(is_restless.then_some(index));
            writers.extend((node.previous != node.output()).then_some(index));
        }
        self.steps.specials = specials;
    }

    fn write(&mut self, writers: &mut Vec<u32>, is_seen: bool) {
        let mut deliveries = mem::take(&mut self.steps.deliveries);
        if is_seen {
            self.write_to_gates::<true>(writers, &mut deliveries);
        } else {
            self.write_to_gates::<false>(writers, &mut deliveries);
            writers.clear();
        }
        for (edge, swing) in deliveries.drain(..) {
            self.send_along(edge, swing);
        }
        self.steps.deliveries = deliveries;
    }

    /// Gives a special node its new output, and returns whether it needs the next step too.
    fn read_special(&mut self, index: u32, flickers: &mut Vec<(u32, Swing)>) -> bool {
        let node = &mut self.nodes[index as usize];
        let part = &self.parts[index as usize];
        let mut is_restless = false;
        match part.block {
            Block::Torch { .. } => is_restless = self.read_torch(index, flickers),
            Block::Repeater { .. } | Block::Comparator { .. } => is_restless = read_gate(node),
            Block::Dust | Block::DustDot => node.set_output(node.input(Port::Main)),
            Block::Observer { .. } => node.set_output(full_if(part.memory.is_active)),
            _ => {}
        }
        self.notice(index);
        is_restless
    }

    /// Counts the steps in which a torch alone decides whether its support is powered.
    fn read_torch(&mut self, index: u32, flickers: &mut Vec<(u32, Swing)>) -> bool {
        let steady_before = self.steady_output(index);
        let is_self_fed = self.is_self_fed(index);
        let node = &mut self.nodes[index as usize];
        let memory = &mut self.parts[index as usize].memory;
        let count = if is_self_fed {
            COOLED.min(memory.count + 1)
        } else {
            0
        };
        let is_restless = mem::replace(&mut memory.count, count) != count;
        node.set_output(if count < BURNT_OUT { node.wanted() } else { 0 });

        // Consumers will be sent the flicker like everyone else, so put that right afterwards.
        let (old, new) = (node.previous, node.output());
        let steady = self.steady_output(index);
        if (steady_before, steady) != (old, new) {
            flickers.extend(
                [Swing::new(new, old), Swing::new(steady_before, steady)].map(|it| (index, it)),
            );
        }
        is_restless
    }

    #[inline]
    fn is_self_fed(&self, torch: u32) -> bool {
        let node = &self.nodes[torch as usize];
        let own_edge = self.edges[node.edges()]
            .iter()
            .find(|it| it.target == torch);
        let inputs = node.inputs[Port::Main as usize];
        self.parts[torch as usize].memory.can_burn_out
            && own_edge.is_some_and(|&edge| inputs.are_only(edge, node.output()))
    }

    /// Whether a step would leave the node as it is.
    pub(super) fn is_at_rest(&self, index: u32) -> bool {
        let mut node = self.nodes[index as usize];
        let (output, input) = (node.output(), node.input(Port::Main));
        let Part { block, memory, .. } = self.parts[index as usize];
        let is_steady = match block {
            Block::Torch { .. } if memory.count > 0 => {
                memory.count == COOLED && output == 0 && self.is_self_fed(index)
            }
            Block::Torch { .. } | Block::Repeater { .. } | Block::Comparator { .. } => {
                !read_gate(&mut node) && node.output() == output
            }
            Block::Dust | Block::DustDot => output == input,
            Block::Observer { .. } => output == full_if(memory.is_active),
            Block::Lamp => memory.level == input && memory.is_active == (input > 0),
            _ if block.is_consumer() => memory.level == input,
            _ => true,
        };
        is_steady && (block.is_consumer() || node.previous == output)
    }

    /// What a source gives to consumers, for whom a flickering torch is steadily on.
    fn steady_output(&self, source: u32) -> u8 {
        let part = &self.parts[source as usize];
        match (part.block, part.memory.count) {
            (Block::Torch { .. }, 1..BURNT_OUT) => MAX_POWER,
            _ => self.nodes[source as usize].output(),
        }
    }

    /// What an edge carries now, before its loss.
    pub(super) fn signal(&self, source: u32, edge: Edge) -> u8 {
        match self.parts[edge.target as usize].block.is_consumer() {
            true => self.steady_output(source),
            false => self.nodes[source as usize].output(),
        }
    }

    /// Lets a burnt-out torch try again after a change beside it, if it has cooled.
    pub fn rekindle(&mut self, index: u32) {
        let part = &mut self.parts[index as usize];
        if matches!(part.block, Block::Torch { .. }) && part.memory.count == COOLED {
            part.memory.count = 0;
            self.mark_due(index);
        }
    }

    fn fade_lamp(&mut self, index: u32) {
        let part = &mut self.parts[index as usize];
        let memory = &mut part.memory;
        if part.block != Block::Lamp {
            return;
        }
        if memory.level > 0 || !memory.is_active || memory.count >= LAMP_AFTERGLOW {
            (memory.is_active, memory.count) = (memory.level > 0, 0);
        } else {
            memory.count += 1;
            self.mark_due(index);
        }
    }

    pub(super) fn send(&mut self, source: u32, swing: Swing) {
        for slot in self.nodes[source as usize].edges() {
            self.send_along(self.edges[slot], swing);
        }
    }

    fn send_along(&mut self, edge: Edge, swing: Swing) {
        self.deliver(edge, swing);
        self.mark_due(edge.target);
    }

    pub(super) fn mark_due(&mut self, index: u32) {
        if self.rules == Rules::Bedrock
            && !mem::replace(&mut self.nodes[index as usize].is_due, true)
        {
            match self.parts[index as usize].block.is_consumer() {
                true => self.steps.consumers.push(index),
                false => self.steps.readers.push(index),
            }
        }
    }
}
