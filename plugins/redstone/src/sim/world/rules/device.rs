//! Blocks that follow their power at once: lamps, doors, hoppers and the like.
//!
//! Their `power` is the strength that they receive. The game keeps at most whether that is 0, so a
//! change of strength alone is not a write.

use std::mem;

use crate::{
    block::{Behavior, Block, BlockState, Facing},
    sim::{
        event::CircuitEventKind,
        island::tick_queue::Priority,
        java_delays::LAMP_OFF_DELAY,
        world::{Engine, cell::Cell, schedule::TickKind, signal::Dust, site::Site, updates::Write},
    },
};

const DISPENSE_DELAY: u8 = 4;

impl Engine<'_> {
    pub(super) fn update_device(&mut self, site: Site) {
        let old = self.cell(site);
        let power = self.device_signal(site, &old);
        let (is_powered, was_powered) = (power > 0, old.state.power > 0);
        let mut new = old;
        new.state.power = power;
        let mut write = Write::Soft;

        match old.block {
            Block::Lamp if old.state.active && !is_powered => {
                self.schedule(site, TickKind::Lamp, LAMP_OFF_DELAY, Priority::Normal);
            }
            Block::Lamp | Block::Hopper { .. } => new.state.active = is_powered,
            Block::Dropper { .. } | Block::Dispenser { .. } | Block::Crafter { .. } => {
                new.state.active = is_powered;
                if is_powered
                    && !old.state.active
                    && let Some(kind) = TickKind::of(&old)
                {
                    self.schedule(site, kind, DISPENSE_DELAY, Priority::Normal);
                } else if !is_powered && old.state.active {
                    new.inner = new.with_crafting(false);
                }
            }
            _ if is_powered == was_powered => {}
            Block::CopperBulb => {
                new.state.active ^= is_powered;
                return self.write(site, new, Write::Loud);
            }
            Block::NoteBlock { pitch } => {
                (new.state.active, write) = (is_powered, Write::Loud);
                if is_powered {
                    self.play_note(site, pitch);
                }
            }
            _ => return self.write(site, new.with_active(is_powered), Write::Soft),
        }

        if new.state.active != old.state.active {
            self.write(site, new, write);
        } else if power != old.state.power {
            self.world.bricks.cell_mut(site).state.power = power;
            // No update would tell the other half of a door.
            if let Some(other) = self.other_half(site, &old) {
                let state = &mut self.world.bricks.cell_mut(other).state;
                state.power = if state.power > 0 { power } else { 0 };
            }
        }
    }

    /// The strength that a consumer other than a piston or a rail receives.
    pub(in crate::sim::world) fn device_signal(&mut self, site: Site, cell: &Cell) -> u8 {
        let also = match cell.block {
            Block::Dropper { .. } | Block::Dispenser { .. } => Some(self.step(site, Facing::Up)),
            _ => self.other_half(site, cell),
        };
        let own = self.best_signal(site, Dust::Counts);
        also.map_or(own, |it| own.max(self.best_signal(it, Dust::Counts)))
    }

    pub(super) fn tick_lamp(&mut self, site: Site, cell: Cell) {
        if cell.state.active && self.best_signal(site, Dust::Counts) == 0 {
            self.write(site, cell.with_state(BlockState::OFF), Write::Soft);
        }
    }

    /// A note block with a block on it is mute.
    pub(super) fn play_note(&mut self, site: Site, pitch: u8) {
        let above = self.step(site, Facing::Up);
        if self.block(above) == Block::Air {
            self.report(site, CircuitEventKind::NotePlayed { pitch });
        }
    }

    /// Has the sinks that were updated take their power, now that dust has done stepping towards
    /// its strength.
    #[inline]
    pub(in crate::sim::world) fn settle_sinks(&mut self) {
        while !self.world.updated_sinks.is_empty() {
            let mut sinks = mem::take(&mut self.world.updated_sinks);
            sinks.sort_unstable_by_key(|&site| self.pos(site));
            sinks.dedup();
            for site in sinks {
                self.settle_sink(site);
            }
        }
    }

    fn settle_sink(&mut self, site: Site) {
        let cell = self.cell(site);
        let (old, new) = (cell.state, self.best_signal(site, Dust::Counts));
        let new = BlockState::powered(new);
        if cell.block.behavior() != Behavior::Sink || old == new {
            return;
        }
        self.report(site, CircuitEventKind::PowerChanged { old, new });
        let write = if old.active == new.active {
            Write::Shapeless
        } else {
            Write::Soft
        };
        self.write(site, cell.with_state(new), write);
    }
}
