//! Repeaters and comparators.
//!
//! A comparator's `power` is the strength that it has stored, and `active` whether it gives it.

use crate::{
    block::{Behavior, Block, BlockState, ComparatorMode, Facing, Heading, MAX_POWER},
    sim::{
        island::tick_queue::Priority,
        java_delays::GATE_DELAY,
        world::{
            Engine,
            cell::{Cell, Roles},
            schedule::TickKind,
            signal::Dust,
            site::Site,
            updates::Write,
        },
    },
};

impl Engine<'_> {
    pub(super) fn update_diode(&mut self, site: Site) {
        let cell = self.cell(site);
        if !self.keeps_support(site, &cell) {
            self.destroy(site);
            return self.update_around_neighbors(site);
        }
        let (kind, output, delay) = match cell.block {
            Block::Repeater { output, delay } => (TickKind::Repeater, output, 2 * delay),
            Block::Comparator { output, .. } => (TickKind::Comparator, output, GATE_DELAY),
            _ => return,
        };
        if self.is_due(site, kind) || self.is_scheduled(site, kind) || self.is_right(site, &cell) {
            return;
        }
        let priority = match (kind, self.feeds_diode(site, output)) {
            (TickKind::Repeater, true) => Priority::Highest,
            (TickKind::Repeater, false) if cell.state.active => Priority::Higher,
            (TickKind::Repeater, false) | (_, true) => Priority::High,
            _ => Priority::Normal,
        };
        self.schedule(site, kind, delay, priority);
    }

    /// Whether a diode has no reason to change.
    pub(in crate::sim::world) fn is_right(&mut self, site: Site, cell: &Cell) -> bool {
        match cell.block {
            Block::Repeater { output, .. } => {
                cell.state.active == (self.rear_signal(site, output) > 0)
                    || self.is_locked(site, output)
            }
            Block::Comparator { output, mode } => {
                cell.state == BlockState::powered(self.comparator_output(site, output, mode))
            }
            _ => true,
        }
    }

    pub(super) fn tick_repeater(&mut self, site: Site, cell: Cell, output: Heading, delay: u8) {
        let has_input = self.rear_signal(site, output) > 0;
        if cell.state.active && has_input || self.is_locked(site, output) {
            return;
        }
        let state = BlockState {
            locked: cell.state.locked,
            ..BlockState::on_if(!cell.state.active)
        };
        self.write(site, cell.with_state(state), Write::Soft);
        if state.active && !has_input {
            self.schedule(site, TickKind::Repeater, 2 * delay, Priority::Higher);
        }
    }

    pub(super) fn reshape_repeater(
        &mut self,
        site: Site,
        mut cell: Cell,
        output: Heading,
        side: Facing,
    ) -> Cell {
        if side != output.into() && side != output.opposite().into() {
            cell.state.locked = self.is_locked(site, output);
        }
        cell
    }

    pub(super) fn refresh_comparator(&mut self, site: Site) {
        let cell = self.cell(site);
        let Block::Comparator { output, mode } = cell.block else {
            return;
        };
        let power = self.comparator_output(site, output, mode);
        if power == cell.state.power && mode != ComparatorMode::Compare {
            return;
        }
        // The strength is no part of the block's state, so an observer does not see it change.
        let refreshed = cell.with_state(BlockState::powered(power));
        if refreshed.state.active != cell.state.active {
            self.write(site, refreshed, Write::Soft);
        } else if refreshed != cell {
            self.world.bricks.store(site, refreshed);
        }
        self.update_ahead(site, output.into());
    }

    fn comparator_output(&mut self, site: Site, output: Heading, mode: ComparatorMode) -> u8 {
        let behind = self.step(site, output.opposite());
        let rear = self.reading(behind).unwrap_or_else(|| {
            let signal = self.rear_signal(site, output);
            if signal == MAX_POWER || !self.conducts(behind) {
                return signal;
            }
            let beyond = self.step(behind, output.opposite());
            self.reading(beyond).unwrap_or(signal)
        });
        if rear == 0 {
            return 0;
        }
        let side = sides_of(output).map(|way| self.side_signal(site, way));
        match rear.checked_sub(side[0].max(side[1])) {
            Some(difference) if mode == ComparatorMode::Subtract => difference,
            Some(_) => rear,
            None => 0,
        }
    }

    fn rear_signal(&mut self, site: Site, output: Heading) -> u8 {
        let behind = self.step(site, output.opposite());
        if self.roles(behind).contains(Roles::DUST) {
            self.dust_power(behind)
        } else {
            self.signal(site, output.opposite().into(), Dust::Counts)
        }
    }

    fn side_signal(&mut self, site: Site, way: Heading) -> u8 {
        let beside = self.step(site, way);
        let block = self.block(beside);
        match block.behavior() {
            Behavior::Dust => self.dust_power(beside),
            Behavior::Repeater
            | Behavior::Comparator
            | Behavior::Observer
            | Behavior::Constant
            | Behavior::Source => self.signal(site, way.into(), Dust::Ignored),
            _ => 0,
        }
    }

    pub(in crate::sim::world) fn is_locked(&mut self, site: Site, output: Heading) -> bool {
        sides_of(output).into_iter().any(|way| {
            let beside = self.step(site, way);
            self.roles(beside).contains(Roles::EMITS)
                && self.block(beside).is_diode_towards(way.opposite())
        })
    }

    /// Whether there is a diode ahead that does not point back.
    fn feeds_diode(&mut self, site: Site, output: Heading) -> bool {
        let ahead = self.step(site, output);
        let block = self.block(ahead);
        block.is_diode() && !block.is_diode_towards(output.opposite())
    }
}

fn sides_of(output: Heading) -> [Heading; 2] {
    [output.clockwise(), output.clockwise().opposite()]
}
