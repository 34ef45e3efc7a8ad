//! What the inner loops rarely need to know about a node.

use std::mem;

use super::signal_counts::{MaxCounts, WideCounts};
use crate::{
    block::{Behavior, Block, BlockCell, BlockPos, BlockState, Traits},
    sim::{
        action::Projectile,
        event::{CircuitEvent, CircuitEventKind, Reports},
        ids::NodeId,
        wiring::Reach,
    },
};

#[derive(Debug, Clone)]
pub(crate) struct Details {
    pub pos: BlockPos,
    /// Air, once the node has been removed.
    pub block: Block,
    pub(super) tag: u32,
    pub(super) traits: Option<Traits>,
    pub device: DeviceState,
    /// How many edges lead into each port.
    pub(super) fan_in: [u16; 2],
    pub(super) max_counts: [MaxCounts; 2],
    /// Its observed state when its listeners were last told.
    pub(super) last_observed: u8,
    /// Its visible state when changes were last taken.
    pub(super) last_drawn: u16,
    /// The chunks that look different when it does.
    pub reach: Reach,
    /// An edit has touched it, and it has not been updated since.
    pub(super) is_stale: bool,
    /// The low bits of the game tick in which a lamp's pending tick is due.
    pub due: u8,
    /// A lamp has asked for another tick while it waited for its turn in this one.
    pub ticks_again: bool,
    /// A repeater has a lamp near enough to get the updates that it sends as its lock changes.
    pub lock_updates_lamp: bool,
    pub extra: Option<Box<Extra>>,
}

/// The state of a node that takes the slow path.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DeviceState {
    /// The power that a consumer has taken note of, or that a plate's occupants call for.
    pub level: u8,
    /// A consumer is lit or open, or an observer shows its pulse.
    pub is_active: bool,
    /// The phase of a plate's checks, or the length of a target's pulse. For an engine that steps, also the steps for which a lamp has
    /// had no power, or a torch has fed itself, and what comparators last read of a holder's items.
    pub count: u8,
    pub can_burn_out: bool,
}

impl From<BlockState> for DeviceState {
    fn from(state: BlockState) -> Self {
        Self {
            level: state.power,
            is_active: state.active,
            count: 0,
            can_burn_out: false,
        }
    }
}

/// What most nodes do without.
#[derive(Debug, Default, Clone)]
pub(crate) struct Extra {
    /// The observers that watch this node, and the comparators that read it.
    pub(super) listeners: Vec<NodeId>,
    /// By port.
    pub(super) wide_counts: Option<[WideCounts; 2]>,
    /// When a torch last turned off, and a bit for each earlier game tick in which it did.
    pub turn_offs: (u64, u64),
}

impl Details {
    pub(super) fn new(pos: BlockPos, cell: BlockCell) -> Self {
        Self {
            pos,
            block: cell.block,
            tag: cell.tag,
            traits: cell.traits,
            device: DeviceState::from(cell.state),
            fan_in: [0; 2],
            max_counts: Default::default(),
            last_observed: 0,
            last_drawn: 0,
            reach: Reach::default(),
            is_stale: false,
            due: 0,
            ticks_again: false,
            lock_updates_lamp: false,
            extra: None,
        }
    }

    #[inline]
    pub(super) fn listeners(&self) -> &[NodeId] {
        self.extra.as_ref().map_or(&[], |extra| &extra.listeners)
    }

    pub(super) fn set_listeners(&mut self, listeners: Vec<NodeId>) {
        if self.extra.is_some() || !listeners.is_empty() {
            self.extra.get_or_insert_default().listeners = listeners;
        }
    }

    #[inline]
    pub(super) fn turn_offs(&self) -> (u64, u64) {
        self.extra.as_ref().map_or((0, 0), |extra| extra.turn_offs)
    }

    pub(super) fn set_turn_offs(&mut self, turn_offs: (u64, u64)) {
        if turn_offs != self.turn_offs() {
            self.extra.get_or_insert_default().turn_offs = turn_offs;
        }
    }

    /// For how many game ticks its timer runs in all. That of a torch is longer than any other.
    pub(super) fn timer_length(&self) -> u8 {
        match self.block {
            Block::Button { kind, .. } => kind.ticks(),
            Block::Plate(kind) => kind.check_period(),
            Block::Target if self.device.count > 0 => self.device.count,
            Block::Target => Projectile::Arrow.ticks(),
            _ => u8::MAX,
        }
    }

    /// Whether a gate with these details needs more than the tables can do.
    pub(super) fn need_slow_path(&self) -> bool {
        let has_wide_counts = |extra: &Extra| extra.wide_counts.is_some();
        self.device.can_burn_out
            || self.lock_updates_lamp
            || self.device.count > 0
            || !self.listeners().is_empty()
            || self.extra.as_deref().is_some_and(has_wide_counts)
    }

    /// What a comparator reads of it, if it is [readable](Block::is_readable_component).
    pub fn reading(&self) -> u8 {
        match self.block.behavior() {
            Behavior::Bulb => BlockState::on_if(self.device.is_active).power,
            _ => self.device.count,
        }
    }

    /// Has a consumer act on its input. When a lamp goes dark is up to the engine.
    pub fn consume(&mut self, level: u8, tick: u64, reports: &mut Reports) {
        let (pos, device) = (self.pos, &mut self.device);
        let old = BlockState::powered(mem::replace(&mut device.level, level));
        let new = BlockState::powered(level);
        let has_flipped = old.active != new.active;
        let mut emit = |kind| reports.events.push(CircuitEvent { tick, pos, kind });
        match self.block.behavior() {
            Behavior::Lamp => device.is_active |= new.active,
            Behavior::Bulb => device.is_active ^= has_flipped && new.active,
            Behavior::Openable if has_flipped => device.is_active = new.active,
            Behavior::Piston if has_flipped => reports.updated_machines.push(pos),
            Behavior::Rail => device.is_active = new.active,
            Behavior::Hopper | Behavior::Dropper | Behavior::Dispenser | Behavior::Crafter
                if device.is_active != new.active =>
            {
                device.is_active = new.active;
                reports.updated_machines.push(pos);
            }
            Behavior::NoteBlock => {
                device.is_active = new.active;
                if let Block::NoteBlock { pitch } = self.block
                    && has_flipped
                    && new.active
                {
                    emit(CircuitEventKind::NotePlayed { pitch });
                }
            }
            Behavior::Sink => {
                device.is_active = new.active;
                if old != new {
                    emit(CircuitEventKind::PowerChanged { old, new });
                }
            }
            _ => {}
        }
    }
}
