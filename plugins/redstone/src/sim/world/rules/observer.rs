//! The observer.

use crate::{
    block::{BlockState, Facing},
    sim::{
        island::tick_queue::Priority,
        java_delays::OBSERVER_DELAY,
        world::{Engine, cell::Cell, schedule::TickKind, site::Site, updates::Write},
    },
};

impl Engine<'_> {
    #[inline]
    pub(in crate::sim::world) fn start_pulse(&mut self, site: Site) {
        self.schedule(site, TickKind::Observer, OBSERVER_DELAY, Priority::Normal);
    }

    pub(super) fn tick_observer(&mut self, site: Site, cell: Cell, watches: Facing) {
        let state = BlockState::on_if(!cell.state.active);
        self.write(site, cell.with_state(state), Write::Soft);
        if state.active {
            self.start_pulse(site);
        }
        self.update_ahead(site, watches.opposite());
    }

    /// One that was moved in the middle of a pulse has left its tick behind.
    pub(super) fn observer_placed(&mut self, site: Site, cell: &Cell, watches: Facing) {
        if cell.state.active && !self.is_scheduled(site, TickKind::Observer) {
            self.write(site, cell.with_state(BlockState::OFF), Write::Shapeless);
            self.update_ahead(site, watches.opposite());
        }
    }

    pub(super) fn observer_removed(&mut self, site: Site, old: &Cell, watches: Facing) {
        if old.state.active && self.is_scheduled(site, TickKind::Observer) {
            self.update_ahead(site, watches.opposite());
        }
    }
}
