//! What players and games do to blocks that are in place, and the timers that follow.

use crate::{
    block::{Behavior, Block, BlockState, Facing},
    sim::{
        action::{Action, Projectile},
        island::tick_queue::Priority,
        memory::Occupancy,
        world::{
            Engine,
            cell::Cell,
            schedule::{Tick, TickKind},
            site::Site,
            updates::Write,
        },
    },
};

impl Engine<'_> {
    /// The action must suit the block.
    pub(in crate::sim::world) fn act(&mut self, site: Site, action: Action) {
        let mut cell = self.cell(site);
        match action {
            Action::Drive(power) => self.switch(site, cell, power),
            Action::Pulse { power, ticks } => {
                self.switch(site, cell, power);
                if let Some(kind) = TickKind::of(&cell) {
                    self.schedule(site, kind, ticks, Priority::Normal);
                }
            }
            Action::Occupy(level) => self.occupy(site, cell, level),
            Action::Open(is_open) => self.write(site, cell.with_active(is_open), Write::Soft),
            Action::Retune(block) => {
                cell.block = block;
                if let Block::Comparator { .. } = block {
                    self.write(site, cell, Write::Soft);
                    return self.refresh_comparator(site);
                }
                self.write(site, cell, Write::Loud);
                if let Block::NoteBlock { pitch } = block {
                    self.play_note(site, pitch);
                }
            }
        }
    }

    /// Starts the timer of a block that a program has placed while it is on.
    pub(in crate::sim::world) fn start_timer(&mut self, site: Site, cell: &Cell) {
        if !cell.state.active {
            return;
        }
        match cell.block {
            Block::Button { kind, .. } => {
                self.schedule(site, TickKind::Button, kind.ticks(), Priority::Normal);
            }
            Block::Target => {
                let ticks = Projectile::Arrow.ticks();
                self.schedule(site, TickKind::Target, ticks, Priority::Normal);
            }
            Block::Observer { .. } => self.start_pulse(site),
            _ => {}
        }
    }

    /// One that was moved while it gave power has left its tick behind.
    pub(super) fn target_placed(&mut self, site: Site, cell: &Cell) {
        if cell.state.active && !self.is_scheduled(site, TickKind::Target) {
            self.write(site, cell.with_state(BlockState::OFF), Write::Shapeless);
        }
    }

    /// Ends a press or a hit, or checks a plate.
    pub(super) fn tick_switch(&mut self, site: Site, cell: Cell) {
        let occupancy = self.world.memories.plates.get(&self.pos(site));
        let power = match cell.block {
            Block::Plate(_) => occupancy.map_or(cell.state.power, |it| it.level),
            _ => 0,
        };
        if power != cell.state.power {
            self.switch(site, cell, power);
        }
    }

    pub(in crate::sim::world) fn update_around_switch(&mut self, site: Site, cell: &Cell) {
        self.update_around(site);
        let support = self.step(site, cell.block.support().unwrap_or(Facing::Down));
        self.update_around(support);
    }

    fn switch(&mut self, site: Site, cell: Cell, power: u8) {
        let switched = cell.with_state(BlockState::powered(power));
        match cell.block.behavior() {
            Behavior::Plate => {
                self.write(site, switched, Write::Soft);
                if power == 0 {
                    self.world.memories.plates.remove(&self.pos(site));
                }
            }
            Behavior::Lever | Behavior::Button => self.write(site, switched, Write::Loud),
            _ => return self.write(site, switched, Write::Loud),
        }
        self.update_around_switch(site, &cell);
    }

    /// A plate that is up goes down at once. One that is down sees the change at its next check.
    /// The checks that would find none are never scheduled, so a plate that is down is at rest.
    fn occupy(&mut self, site: Site, cell: Cell, level: u8) {
        let (Block::Plate(kind), pos) = (cell.block, self.pos(site)) else {
            return;
        };
        let period = kind.check_period();
        let since_zero = (self.now % u64::from(period)) as u8;
        let plates = &mut self.world.memories.plates;
        if !cell.state.active {
            if level > 0 {
                let phase = since_zero;
                plates.insert(pos, Occupancy { level, phase });
                self.switch(site, cell, level);
            }
            return;
        }
        let occupancy = plates.entry(pos).or_default();
        occupancy.level = level;
        let since_check = (since_zero + period - occupancy.phase % period) % period;
        if level != cell.state.power && !self.is_scheduled(site, TickKind::Plate) {
            let tick = Tick {
                site,
                kind: TickKind::Plate,
                priority: Priority::Normal,
                delay: period,
            };
            self.resume_tick(period - since_check, tick);
        }
    }
}
