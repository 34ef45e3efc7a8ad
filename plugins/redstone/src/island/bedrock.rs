//! Bedrock Edition's timing: on every second game tick, all components read and then all write.

use std::mem;

use super::{
    Island, Priority,
    device::full_if,
    node::{Edge, LOCKED, Node, PENDING},
};
use crate::{Block, MAX_POWER, Rules, wiring::Port};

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
    writers: Vec<u32>,
    /// Spare buffers for the step that is running.
    running: Vec<u32>,
    specials: Vec<u32>,
    deliveries: Vec<(Edge, u8, u8)>,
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
    /// Runs one game tick, and returns whether the next one may have something to do.
    pub(super) fn tick_bedrock(&mut self) -> bool {
        self.now += 1;
        if self.now.is_multiple_of(2) {
            self.step();
        }
        let mut observers = self.agenda.take(self.now, [Priority::Normal]);
        while let Some(index) = observers.pop(&self.agenda) {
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
        self.tell_listeners();
        !self.steps.is_empty()
    }

    fn step(&mut self) {
        let mut running = mem::take(&mut self.steps.running);
        let mut writers = mem::take(&mut self.steps.writers);
        let mut flickers = Vec::new();

        for index in writers.drain(..) {
            let node = &mut self.nodes[index as usize];
            node.previous = node.output();
            self.mark_changed(index);
        }

        mem::swap(&mut running, &mut self.steps.readers);
        self.read(&running, &mut writers, &mut flickers);
        running.clear();
        self.write(&writers);
        for (index, old, new) in flickers {
            for slot in self.nodes[index as usize].edges() {
                let edge = self.edges[slot];
                if self.parts[edge.target as usize].block.is_consumer() {
                    self.send_along(edge, old, new);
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

    fn read(&mut self, due: &[u32], writers: &mut Vec<u32>, flickers: &mut Vec<(u32, u8, u8)>) {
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

    fn write(&mut self, writers: &[u32]) {
        let mut deliveries = mem::take(&mut self.steps.deliveries);
        self.write_to_gates(writers, &mut deliveries);
        for (edge, old, new) in deliveries.drain(..) {
            self.send_along(edge, old, new);
        }
        self.steps.deliveries = deliveries;
    }

    /// Gives a special node its new output, and returns whether it needs the next step too.
    fn read_special(&mut self, index: u32, flickers: &mut Vec<(u32, u8, u8)>) -> bool {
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
    fn read_torch(&mut self, index: u32, flickers: &mut Vec<(u32, u8, u8)>) -> bool {
        let steady_before = self.steady_output(index);
        let node = &mut self.nodes[index as usize];
        let memory = &mut self.parts[index as usize].memory;
        let own_edge = self.edges[node.edges()]
            .iter()
            .find(|it| it.target == index);
        let own_input = own_edge.map(|edge| edge.delta(0, node.output()));
        let is_self_fed =
            memory.can_burn_out && own_input == Some(node.inputs[Port::Main as usize]);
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
            flickers.extend([(index, new, old), (index, steady_before, steady)]);
        }
        is_restless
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

    pub(super) fn send(&mut self, source: u32, old: u8, new: u8) {
        for slot in self.nodes[source as usize].edges() {
            self.send_along(self.edges[slot], old, new);
        }
    }

    fn send_along(&mut self, edge: Edge, old: u8, new: u8) {
        self.deliver(edge, old, new);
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

/// Gives a torch, repeater or comparator its new output. Returns whether the next step would move
/// its samples.
#[inline(always)]
pub(super) fn read_gate(node: &mut Node) -> bool {
    let wanted = node.wanted();
    let input = usize::from(wanted & 1 | u8::from(wanted & LOCKED != 0) << 1);
    let delay = usize::from(node.lane / 8).wrapping_sub(1) % 4;
    let after = |samples: u8| NEXT_SAMPLES[delay][usize::from(samples)][input];
    let samples = after(node.samples);
    let is_repeater = node.repeater_mask != 0;
    let is_restless = is_repeater & (after(samples) != samples);
    node.samples = samples;
    node.state = std::hint::select_unpredictable(is_repeater, full_if(samples & 1 != 0), wanted);
    is_restless
}

/// A repeater's samples are four bits of queue, whose lowest is the output; then the latest input;
/// then how many steps running that has flipped.
const QUEUE: u8 = 0x0f;
const LATEST: u8 = 0x10;
const FLIP: u8 = 0x20;

/// The samples of a repeater whose input has long been the same.
pub(super) fn steady_samples(is_on: bool) -> u8 {
    u8::from(is_on) * (QUEUE | LATEST)
}

const fn next_samples(delay: u8, samples: u8, input: bool, is_locked: bool) -> u8 {
    let output = samples & 1 != 0;
    let latest = input as u8 * LATEST;
    if is_locked {
        return (output as u8 * QUEUE) | latest;
    }
    let flips = match samples / FLIP {
        _ if samples & LATEST == latest || delay == 1 => 0,
        flips if flips < delay => flips + 1,
        _ => delay,
    };
    // An input that keeps flipping becomes a square wave.
    let is_alternating = flips == delay;
    let newest = if is_alternating { !output } else { input };
    // The bits beyond the delay repeat the newest sample, ready for a click that lengthens it.
    let unused = QUEUE << (delay - 1) & QUEUE;
    let mut queue = (samples & QUEUE) >> 1 & !unused | (newest as u8 * unused);
    if (queue & 1 != 0) != output {
        let is_on = if is_alternating { !output } else { queue != 0 };
        queue = is_on as u8 * QUEUE;
    }
    queue | latest | (flips * FLIP)
}

/// By delay, samples, and then input and lock.
static NEXT_SAMPLES: [[[u8; 4]; 256]; 4] = {
    let mut table = [[[0; 4]; 256]; 4];
    let mut index = 0;
    while index < 4 * 256 * 4 {
        let (delay, samples, input) = (index / 1024, index / 4 % 256, index % 4);
        table[delay][samples][input] = next_samples(
            delay as u8 + 1,
            samples as u8,
            input & 1 != 0,
            input & 2 != 0,
        );
        index += 1;
    }
    table
};
