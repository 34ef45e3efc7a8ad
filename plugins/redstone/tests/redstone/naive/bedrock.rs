//! A step on every second tick, in which every block reads and then every block writes.

use std::mem;

use bevy_tickwork_redstone::{Block, BlockPos};

use super::{
    Naive, full_if, is_consumer,
    power::{Power, reading},
};

/// A repeater's memory.
#[derive(Debug, Default, Clone)]
pub struct Samples {
    /// The oldest is the output.
    queue: Vec<bool>,
    latest: bool,
    flips: usize,
}

impl Samples {
    pub fn steady(is_on: bool) -> Self {
        Self {
            queue: vec![is_on],
            latest: is_on,
            flips: 0,
        }
    }

    fn step(&mut self, delay: usize, input: bool, is_locked: bool) -> bool {
        let output = self.queue[0];
        let has_flipped = mem::replace(&mut self.latest, input) != input;
        let keeps_flipping = has_flipped && delay > 1 && !is_locked;
        self.flips = if keeps_flipping {
            delay.min(self.flips + 1)
        } else {
            0
        };
        let is_square_wave = self.flips == delay;
        if is_locked {
            self.queue = vec![output];
            return output;
        }
        self.queue.resize(delay, *self.queue.last().unwrap());
        self.queue.remove(0);
        self.queue
            .push(if is_square_wave { !output } else { input });
        if self.queue[0] != output {
            let is_on = !output || !is_square_wave && self.queue.contains(&true);
            self.queue.fill(is_on);
        }
        self.queue[0]
    }
}

impl Naive {
    pub(super) fn tick_bedrock(&mut self) {
        if self.now.is_multiple_of(2) {
            self.step();
        }
        while let Some(pos) = self.take_due_tick() {
            match self.block(pos) {
                Block::Observer { .. } => self.flip_observer(pos),
                _ => self.release(pos),
            }
        }
        self.react(None);
    }

    pub(super) fn relight(&mut self, torch: BlockPos) {
        if self.parts[&torch].steps == 33 {
            self.part(torch).steps = 0;
        }
    }

    /// Comparators will not look again before the next step.
    pub(super) fn note_readings(&mut self, stays: impl FnMut(&BlockPos) -> bool) {
        for pos in self.cells.clone().into_iter().filter(stays) {
            if let Block::Comparator { .. } = self.block(pos) {
                let reading = reading(self, pos);
                self.readings.entry(pos).or_insert(reading);
            }
        }
    }

    fn step(&mut self) {
        let is_self_fed = |&(pos, ..): &(BlockPos, u8, u8)| {
            let input = |own| Power::supposing(self, &[(pos, own)]).main(pos);
            let is_torch = matches!(self.block(pos), Block::Torch { .. });
            self.burnout && is_torch && input(15) > 0 && input(0) == 0
        };
        let inputs: Vec<_> = self
            .inputs()
            .into_iter()
            .map(|it| (it, is_self_fed(&it)))
            .collect();
        self.readings.clear();
        let mut flickering = Vec::new();
        for ((pos, main, side), is_self_fed) in inputs {
            let (wanted, part) = (self.wanted(pos, main, side), self.part(pos));
            match part.block {
                Block::Dust | Block::DustDot => part.power = main,
                Block::Comparator { .. } => part.power = wanted,
                Block::Observer { .. } => part.power = full_if(part.is_active),
                Block::Repeater { delay, .. } => {
                    part.power = full_if(part.samples.step(delay.into(), main > 0, side > 0));
                }
                Block::Torch { .. } => {
                    part.steps = if is_self_fed {
                        33.min(part.steps + 1)
                    } else {
                        0
                    };
                    part.power = if part.steps < 16 { wanted } else { 0 };
                    flickering.extend((1..16).contains(&part.steps).then_some((pos, 15)));
                }
                _ => {}
            }
        }

        let power = Power::supposing(self, &flickering);
        let consumers = self
            .cells
            .iter()
            .filter(|&&pos| is_consumer(self.block(pos)));
        for (pos, input) in consumers
            .map(|&pos| (pos, power.main(pos)))
            .collect::<Vec<_>>()
        {
            self.consume(pos, input);
            let part = self.part(pos);
            if part.block == Block::Lamp {
                let is_fading = input == 0 && part.is_active && part.steps < 2;
                part.steps = if is_fading { part.steps + 1 } else { 0 };
                part.is_active = input > 0 || is_fading;
            }
        }
    }
}
