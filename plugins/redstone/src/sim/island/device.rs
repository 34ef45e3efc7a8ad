//! What inputs, consumers and observers do under either engine.

use std::{cmp::Reverse, mem};

use super::{
    Island, Terrain,
    edge::PowerChange,
    tick_queue::Priority,
    truth_table::{ContainerReading, TruthTable},
};
use crate::{
    block::{Behavior, Block, BlockState},
    sim::{
        action::{Action, Projectile},
        ids::NodeId,
        wiring::Port,
    },
};

const OBSERVER_PULSE_TICKS: u64 = 2;

/// # Inputs
impl Island {
    /// Carries out an action that was done `lag` game ticks ago.
    pub fn act(&mut self, id: NodeId, action: Action, lag: u64, terrain: &dyn Terrain) {
        match action {
            Action::Drive(power) => self.drive(id, power, terrain),
            Action::Pulse { power, ticks } => {
                self.start_timer(id, u64::from(ticks) - lag);
                if self.nodes.behavior(id) == Behavior::Target {
                    self.nodes.details_mut(id).device.count = ticks;
                }
                self.drive(id, power, terrain);
            }
            Action::Occupy(level) => self.occupy(id, level, lag, terrain),
            Action::Open(is_open) => self.nodes.details_mut(id).device.is_active = is_open,
            Action::Retune(block) => self.nodes.details_mut(id).block = block,
        }
        self.record_change(id);
        if !self.changes.to_notify.is_empty() {
            self.notify_each_listener(lag);
        }
    }

    /// A plate that is up goes down at once. One that is down waits for its next check.
    fn occupy(&mut self, id: NodeId, level: u8, lag: u64, terrain: &dyn Terrain) {
        let now = self.scheduler.now;
        let (node, details) = self.nodes.with_details_mut(id);
        let period = match details.block {
            Block::Plate(kind) => u64::from(kind.check_period()),
            _ => return,
        };
        details.device.level = level;
        if node.output() == 0 {
            details.device.count = ((now - lag) % period) as u8;
            self.drive(id, level, terrain);
        } else if node.output() != level {
            let phase = u64::from(details.device.count) % period;
            let since_check = (now + period - phase) % period;
            self.start_timer(id, period - since_check);
            // The game scheduled this check at the last one, before any timer that is shorter.
            let timers = self.scheduler.ticks.timers_at(now + period - since_check);
            timers.sort_by_key(|&id| Reverse(self.nodes.details(id).timer_length()));
        }
    }

    /// Sets a source's output at once.
    pub fn drive(&mut self, id: NodeId, output: u8, terrain: &dyn Terrain) {
        let change = PowerChange::new(self.nodes[id].output(), output);
        self.nodes[id].set_output(output);
        self.record_change(id);
        self.engine.propagate(self, id, change, terrain);
    }

    pub fn start_timer(&mut self, id: NodeId, delay: u64) {
        self.schedule(id, delay, Priority::Timer);
    }

    /// Ends a press or a hit, or checks a plate.
    pub fn finish_timer(&mut self, id: NodeId, terrain: &dyn Terrain) {
        match self.nodes.behavior(id) {
            Behavior::Plate => self.drive(id, self.nodes.details(id).device.level, terrain),
            Behavior::Button | Behavior::Target => {
                self.nodes.details_mut(id).device.count = 0;
                self.drive(id, 0, terrain);
            }
            _ => {}
        }
    }

    /// Schedules a tick, unless the node has one.
    pub fn schedule(&mut self, id: NodeId, delay: u64, priority: Priority) {
        self.scheduler
            .schedule(&mut self.nodes, id, delay, priority);
    }
}

/// # After an edit
impl Island {
    /// Makes a pasted consumer take note of its power without taking it for a change.
    pub fn assume_input(&mut self, id: NodeId) {
        let (node, details) = self.nodes.with_details_mut(id);
        let level = node.input(Port::Main);
        match details.block.behavior() {
            Behavior::NoteBlock => details.device = BlockState::powered(level).into(),
            Behavior::Piston | Behavior::Lamp => details.device.level = level,
            _ => {}
        }
        self.changes.mark(id);
    }

    /// Keeps a new observer from seeing the edits that it arrives with, until [`Self::start`].
    pub fn suspend_observer(&mut self, id: NodeId) {
        if self.nodes.behavior(id) == Behavior::Observer {
            self.nodes[id].set_pending(true);
        }
    }

    /// Starts whatever a block that was placed while on has still to do.
    pub fn start(&mut self, id: NodeId) {
        let block = self.nodes.details(id).block;
        if block.behavior() == Behavior::Observer {
            self.nodes[id].set_pending(false);
        }
        if !self.nodes.state(id).active {
            return;
        }
        match (block, block.behavior()) {
            (Block::Button { kind, .. }, _) => self.start_timer(id, kind.ticks().into()),
            (_, Behavior::Target) => self.start_timer(id, Projectile::Arrow.ticks().into()),
            (_, Behavior::Observer) => self.trigger_observer(id, 0),
            _ => {}
        }
    }

    /// Has a node look at its inputs again.
    pub fn update(&mut self, id: NodeId) {
        self.nodes.details_mut(id).is_stale = false;
        self.engine.update(self, id);
        self.record_change(id);
    }

    pub fn neighbor_changed(&mut self, id: NodeId) {
        self.engine.neighbor_changed(self, id);
        self.changes.mark(id);
    }
}

/// # Observers, and comparators that read a node
impl Island {
    /// Shows an observer a change that was made `lag` game ticks ago.
    pub fn trigger_observer(&mut self, id: NodeId, lag: u64) {
        // Its output outlasts its pulse, so this is one that was still on at the time.
        if lag > 0 && self.nodes[id].output() > 0 {
            return;
        }
        let delay = self.engine.observer_delay(self.scheduler.now - lag) - lag;
        self.schedule(id, delay, Priority::Normal);
    }

    /// Begins an observer's pulse at once, unless one is coming or under way.
    pub fn fire_observer(&mut self, id: NodeId) {
        if !self.nodes[id].is_pending() {
            self.flip_observer(id);
            self.update(id);
            self.notify_listeners();
        }
    }

    /// Flips an observer, and schedules the end of its pulse if that has just begun. Returns its
    /// new output.
    pub fn flip_observer(&mut self, id: NodeId) -> u8 {
        let device = &mut self.nodes.details_mut(id).device;
        device.is_active = !device.is_active;
        let state = BlockState::on_if(device.is_active);
        if state.active {
            self.schedule(id, OBSERVER_PULSE_TICKS, Priority::Normal);
        }
        state.power
    }

    /// Notes that a node may have changed: for views, and for its listeners if they can see it.
    #[inline]
    pub fn record_change(&mut self, id: NodeId) {
        self.changes.mark(id);
        if !self.nodes.details(id).listeners().is_empty() {
            let observed = self.observed_state(id);
            let last_observed = &mut self.nodes.details_mut(id).last_observed;
            if mem::replace(last_observed, observed) != observed {
                self.changes.to_notify.push(id);
            }
        }
    }

    #[inline]
    pub fn notify_listeners(&mut self) {
        if !self.changes.to_notify.is_empty() {
            self.notify_each_listener(0);
        }
    }

    #[cold]
    fn notify_each_listener(&mut self, lag: u64) {
        let mut changed = mem::take(&mut self.changes.to_notify);
        for id in changed.drain(..) {
            let details = self.nodes.details(id);
            let (level, is_bulb) = (details.reading(), self.nodes.behavior(id) == Behavior::Bulb);
            for index in 0..details.listeners().len() {
                let listener = self.nodes.details(id).listeners()[index];
                if self.nodes.behavior(listener) == Behavior::Observer {
                    self.trigger_observer(listener, lag);
                } else if is_bulb {
                    self.show_reading(listener, level);
                }
            }
        }
        debug_assert!(
            self.changes.to_notify.is_empty(),
            "listeners only change in a later tick"
        );
        self.changes.to_notify = changed;
    }

    /// Changes what comparators read of a node that holds items. Observers do not see that.
    pub fn set_reading(&mut self, id: NodeId, level: u8) {
        self.nodes.details_mut(id).device.count = level;
        self.changes.mark(id);
        for listener in self.nodes.details(id).listeners().to_vec() {
            if self.nodes.behavior(listener) == Behavior::Comparator {
                self.show_reading(listener, level);
            }
        }
    }

    /// Gives a comparator that reads a container its new level.
    pub fn show_reading(&mut self, comparator: NodeId, level: u8) {
        let table = &mut self.nodes[comparator].table;
        *table = table.with_container_level(level);
        self.update(comparator);
    }

    /// Has a comparator go by this level, or else by its rear signal.
    pub fn override_reading(&mut self, id: NodeId, level: Option<u8>) {
        if let Block::Comparator { mode, .. } = self.nodes.details(id).block {
            let reading = level.map_or(ContainerReading::None, ContainerReading::Replaces);
            self.nodes[id].table = TruthTable::comparator(mode, reading);
            self.update(id);
        }
    }

    /// The part of a node's state that the game keeps in the block, where an observer sees it.
    pub(super) fn observed_state(&self, id: NodeId) -> u8 {
        let state = self.nodes.state(id);
        let active_and = |flag: bool| u8::from(state.active) | u8::from(flag) << 1;
        match self.nodes.behavior(id) {
            Behavior::Dust | Behavior::Plate | Behavior::Target | Behavior::Source => state.power,
            Behavior::Bulb => active_and(state.power > 0),
            _ => active_and(false),
        }
    }
}
