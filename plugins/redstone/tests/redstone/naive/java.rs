//! Scheduled ticks in one list, with every block updated after each.

use bevy_tickwork_redstone::{Block, BlockPos};

use super::{
    Naive, Priority, full_if, is_consumer,
    power::{Power, is_diode},
};

impl Naive {
    /// Puts the waiting ticks that are named into this order, ahead of any others.
    pub fn order_ticks(&mut self, order: &[BlockPos]) {
        for (pos, part) in &mut self.parts {
            if let Some((.., place)) = &mut part.tick {
                let rank = order.iter().position(|it| it == pos);
                *place = rank.unwrap_or(*place + order.len());
            }
        }
        self.scheduled += order.len();
    }

    pub(super) fn tick_java(&mut self) {
        while let Some(pos) = self.take_due_tick() {
            let power = Power::new(self);
            let (main, side) = (power.main(pos), power.side(pos));
            let (wanted, old) = (self.wanted(pos, main, side), self.parts[&pos].power);
            match self.block(pos) {
                Block::Repeater { .. } if side > 0 => {}
                Block::Repeater { delay, .. } if old == 0 => {
                    self.part(pos).power = 15;
                    if wanted == 0 {
                        self.schedule(pos, 2 * u64::from(delay), Priority::Higher);
                    }
                }
                Block::Repeater { .. } | Block::Comparator { .. } => self.part(pos).power = wanted,
                Block::Torch { .. } => {
                    self.part(pos).power = wanted;
                    if wanted < old && self.burnout {
                        self.count_turn_off(pos);
                    }
                }
                Block::Observer { .. } => {
                    self.flip_observer(pos);
                    self.part(pos).power = full_if(self.parts[&pos].is_active);
                }
                Block::Lamp => self.part(pos).is_active = main > 0,
                _ => self.release(pos),
            }
            self.react(Some(pos));
        }
    }

    pub(super) fn update_all(&mut self) {
        for (pos, main, side) in self.inputs() {
            self.update(pos, main, side);
        }
    }

    pub(super) fn update(&mut self, pos: BlockPos, main: u8, side: u8) {
        let is_wrong = self.wanted(pos, main, side) != self.parts[&pos].power;
        match self.block(pos) {
            Block::Dust | Block::DustDot => self.part(pos).power = main,
            Block::Torch { .. } if is_wrong => self.schedule(pos, 2, Priority::Normal),
            Block::Repeater { output, delay } => {
                self.part(pos).is_locked = side > 0;
                let priority = match main {
                    _ if is_diode(self.block(pos.step(output))) => Priority::Highest,
                    0 => Priority::Higher,
                    _ => Priority::High,
                };
                if is_wrong && side == 0 {
                    self.schedule(pos, 2 * u64::from(delay), priority);
                }
            }
            Block::Comparator { output, .. } if is_wrong => {
                let priority = if is_diode(self.block(pos.step(output))) {
                    Priority::High
                } else {
                    Priority::Normal
                };
                self.schedule(pos, 2, priority);
            }
            block if is_consumer(block) => {
                self.consume(pos, main);
                if block == Block::Lamp && main == 0 && self.parts[&pos].is_active {
                    self.schedule(pos, 4, Priority::Normal);
                }
            }
            _ => {}
        }
    }

    fn count_turn_off(&mut self, torch: BlockPos) {
        let now = self.now;
        let turn_offs = &mut self.part(torch).turn_offs;
        turn_offs.retain(|then| now - then < 60);
        turn_offs.push(now);
        if turn_offs.len() >= 8 {
            self.schedule(torch, 160, Priority::Timer);
        }
    }
}
