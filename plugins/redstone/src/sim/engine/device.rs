//! What inputs, consumers and observers do under both rule sets.

use std::mem;

use serde::{Deserialize, Serialize};

use super::{Island, Priority, edge::Swing, node::PENDING};
use crate::{
    Block, BlockCell, BlockState, ButtonKind, CircuitEvent, CircuitEventKind, MAX_POWER, PlateKind,
    Projectile, Rules, sim::wiring::Port,
};

/// The state of a special node.
#[derive(Debug, Clone, Copy)]
pub(super) struct Memory {
    /// The power that a consumer has taken note of, or that a plate's occupants call for.
    pub level: u8,
    /// A consumer is lit or open, or a Bedrock observer shows its pulse.
    pub is_active: bool,
    /// The phase of a plate's checks. In Bedrock, also the steps for which a lamp has had no power,
    /// or a torch has fed itself.
    pub count: u8,
    pub can_burn_out: bool,
}

impl From<BlockState> for Memory {
    fn from(state: BlockState) -> Self {
        Self {
            level: state.power,
            is_active: state.active,
            count: 0,
            can_burn_out: false,
        }
    }
}

/// Something done to a block that leaves its wiring as it is.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    /// Sets the output of a lever or a game's own source.
    Drive(u8),
    /// Presses a button or hits a target.
    Pulse { power: u8, ticks: u8 },
    /// Gives the output that a plate's occupants call for.
    Occupy(u8),
    /// Opens or shuts a door, trapdoor or gate by hand.
    Open(bool),
    /// Changes a delay, mode or pitch.
    Retune(Block),
}

impl Action {
    /// What the cell looks like as soon as this is done.
    pub fn preview(self, cell: BlockCell) -> BlockCell {
        match self {
            Self::Occupy(_) if cell.state.active => cell,
            Self::Drive(power) | Self::Pulse { power, .. } | Self::Occupy(power) => {
                cell.with_state(BlockState::powered(power))
            }
            Self::Open(is_open) => cell.with_state(cell.state.with_active(is_open)),
            Self::Retune(block) => BlockCell { block, ..cell },
        }
    }
}

impl ButtonKind {
    pub(crate) fn ticks(self) -> u8 {
        match self {
            Self::Stone => 20,
            Self::Wood => 30,
        }
    }
}

impl Island {
    pub fn state(&self, index: u32) -> BlockState {
        let (node, part) = (&self.nodes[index as usize], &self.parts[index as usize]);
        match part.block {
            Block::Repeater { .. } => BlockState {
                locked: node.input(Port::Side) > 0,
                ..BlockState::powered(node.output())
            },
            Block::Observer { .. } => BlockState::powered(full_if(part.memory.is_active)),
            block if block.is_consumer() => {
                BlockState::powered(part.memory.level).with_active(part.memory.is_active)
            }
            _ => BlockState::powered(node.output()),
        }
    }

    pub fn act(&mut self, index: u32, action: Action) {
        // Under Bedrock's rules an action gets here at the end of the tick that follows it.
        let done_at = self.now - u64::from(self.rules == Rules::Bedrock);
        let output = self.nodes[index as usize].output();
        let part = &mut self.parts[index as usize];
        match action {
            Action::Drive(power) => self.drive(index, power),
            Action::Pulse { power, ticks } => {
                self.start_timer(index, done_at + u64::from(ticks) - self.now);
                self.drive(index, power);
            }
            Action::Occupy(level) => {
                let period = match part.block {
                    Block::Plate(PlateKind::Gold | PlateKind::Iron) => 10,
                    _ => 20,
                };
                part.memory.level = level;
                if output == 0 {
                    part.memory.count = (done_at % period) as u8;
                    self.drive(index, level);
                } else if output != level {
                    let phase = u64::from(part.memory.count) % period;
                    let since_check = (self.now + period - phase) % period;
                    self.start_timer(index, period - since_check);
                }
            }
            Action::Open(is_open) => part.memory.is_active = is_open,
            Action::Retune(block) => part.block = block,
        }
        self.notice(index);
        self.tell_listeners();
    }

    /// Keeps a new observer from seeing the edits that it arrives with.
    pub fn blindfold(&mut self, index: u32) {
        if let Block::Observer { .. } = self.parts[index as usize].block {
            self.nodes[index as usize].state |= PENDING;
        }
    }

    /// Starts whatever a block that was placed while on has still to do.
    pub fn start(&mut self, index: u32) {
        let is_on = self.state(index).active;
        match self.parts[index as usize].block {
            Block::Observer { .. } => {
                self.nodes[index as usize].state &= !PENDING;
                if is_on {
                    self.alert_observer(index);
                }
            }
            Block::Button { kind, .. } if is_on => self.start_timer(index, kind.ticks().into()),
            Block::Target if is_on => self.start_timer(index, Projectile::Arrow.ticks().into()),
            _ => {}
        }
    }

    /// Makes a pasted consumer take note of its power without taking it for a change.
    pub fn assume_input(&mut self, index: u32) {
        let level = self.input(index);
        let part = &mut self.parts[index as usize];
        match part.block {
            Block::NoteBlock { .. } => part.memory = BlockState::powered(level).into(),
            Block::Piston { .. } | Block::Lamp => part.memory.level = level,
            _ => {}
        }
    }

    /// Has a node look at its inputs again after an edit.
    pub fn refresh(&mut self, index: u32) {
        self.parts[index as usize].is_stale = false;
        match self.rules {
            Rules::Bedrock => self.mark_due(index),
            Rules::Java => self.update(index),
        }
        self.notice(index);
    }

    pub fn alert_observer(&mut self, index: u32) {
        let delay = match self.rules {
            // Observers move between steps, in the odd ticks.
            Rules::Bedrock => 1 + self.now % 2,
            Rules::Java => 2,
        };
        self.schedule(index, delay, Priority::Normal);
    }

    #[inline]
    pub fn tell_listeners(&mut self) {
        if !self.notices.is_empty() {
            self.deliver_notices();
        }
    }

    #[cold]
    fn deliver_notices(&mut self) {
        let mut notices = mem::take(&mut self.notices);
        for index in notices.drain(..) {
            let part = &self.parts[index as usize];
            let level = full_if(part.memory.is_active);
            for listener in part
                .extra
                .as_ref()
                .map_or_else(Vec::new, |it| it.listeners.clone())
            {
                if let Block::Observer { .. } = self.parts[listener as usize].block {
                    self.alert_observer(listener);
                } else {
                    let response = &mut self.nodes[listener as usize].response;
                    *response = response.with_container_level(level);
                    self.refresh(listener);
                }
            }
        }
        debug_assert!(
            self.notices.is_empty(),
            "listeners only change in a later tick"
        );
        self.notices = notices;
    }

    /// Queues word to a node's listeners, if it has changed in a way that they can see.
    #[inline]
    pub(super) fn notice(&mut self, index: u32) {
        self.mark_changed(index);
        let extra = self.parts[index as usize].extra.as_ref();
        if extra.is_some_and(|it| !it.listeners.is_empty()) {
            let appearance = self.appearance(index);
            if mem::replace(&mut self.parts[index as usize].noticed, appearance) != appearance {
                self.notices.push(index);
            }
        }
    }

    /// The part of a node's state that the game keeps in the block, where an observer sees it.
    pub(super) fn appearance(&self, index: u32) -> u8 {
        let state = self.state(index);
        let with = |flag: bool| u8::from(state.active) | u8::from(flag) << 1;
        match self.parts[index as usize].block {
            Block::Dust | Block::DustDot | Block::Plate(_) | Block::Target | Block::Source => {
                state.power
            }
            Block::Repeater { .. } => with(state.locked && self.rules == Rules::Java),
            Block::CopperBulb => with(state.power > 0),
            _ => with(false),
        }
    }

    /// Has a consumer act on its input. Going dark is up to the rule set.
    pub(super) fn consume(&mut self, index: u32) {
        let level = self.input(index);
        let part = &mut self.parts[index as usize];
        let memory = &mut part.memory;
        let old = BlockState::powered(mem::replace(&mut memory.level, level));
        let new = BlockState::powered(level);
        let has_flipped = old.active != new.active;
        let mut event = None;
        match part.block {
            Block::Lamp => memory.is_active |= new.active,
            Block::CopperBulb => memory.is_active ^= has_flipped && new.active,
            Block::Piston { .. } if has_flipped => self.stirred_pistons.push(part.pos),
            Block::NoteBlock { pitch } => {
                memory.is_active = new.active;
                event =
                    (has_flipped && new.active).then_some(CircuitEventKind::NotePlayed { pitch });
            }
            Block::Sink => {
                memory.is_active = new.active;
                event = (old != new).then_some(CircuitEventKind::PowerChanged { old, new });
            }
            Block::Door { .. } | Block::Trapdoor { .. } | Block::Gate { .. } if has_flipped => {
                memory.is_active = new.active;
            }
            _ => {}
        }
        if let Some(kind) = event {
            let (tick, pos) = (self.now, part.pos);
            self.events.push(CircuitEvent { tick, pos, kind });
        }
    }

    /// Ends a press or a hit, or checks a plate.
    pub(super) fn release(&mut self, index: u32) {
        let part = &self.parts[index as usize];
        match part.block {
            Block::Plate(_) => self.drive(index, part.memory.level),
            Block::Button { .. } | Block::Target => self.drive(index, 0),
            _ => {}
        }
    }

    /// Flips an observer, and schedules the end of its pulse if that has just begun.
    pub(super) fn flip_observer(&mut self, index: u32) -> u8 {
        let is_active = &mut self.parts[index as usize].memory.is_active;
        *is_active = !*is_active;
        let output = full_if(*is_active);
        if output > 0 {
            self.schedule(index, 2, Priority::Normal);
        }
        output
    }

    pub(super) fn start_timer(&mut self, index: u32, delay: u64) {
        self.schedule(index, delay, Priority::Timer);
    }

    /// Schedules a tick, unless the node has one.
    pub(super) fn schedule(&mut self, index: u32, delay: u64, priority: Priority) {
        let node = &mut self.nodes[index as usize];
        if !node.is_pending() {
            node.state |= PENDING;
            self.agenda.push(index, self.now, delay, priority);
        }
    }

    /// Sets a source's output at once.
    pub(super) fn drive(&mut self, index: u32, new: u8) {
        let swing = Swing::new(self.nodes[index as usize].output(), new);
        self.nodes[index as usize].set_output(new);
        self.notice(index);
        match self.rules {
            Rules::Bedrock => {
                self.mark_due(index);
                self.send(index, swing);
            }
            Rules::Java => self.update_targets(index, swing),
        }
    }
}

pub(super) fn full_if(is_on: bool) -> u8 {
    u8::from(is_on) * MAX_POWER
}
