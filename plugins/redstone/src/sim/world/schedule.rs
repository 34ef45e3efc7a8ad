//! Scheduled ticks.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{cell::Cell, site::Site};
use crate::{
    block::{Behavior, Block, Facing},
    sim::{island::tick_queue::Priority, java_delays::BURNOUT_TICKS},
};

/// The longest delay, which is that of a torch that has burnt out.
pub(super) const MAX_DELAY: u8 = BURNOUT_TICKS;

/// The block that a tick is for. A position has one pending tick for each, and a tick whose block
/// has gone does nothing.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum TickKind {
    Torch,
    WallTorch,
    Repeater,
    Comparator,
    Observer,
    Lamp,
    Button,
    Plate,
    Target,
    Dropper,
    Dispenser,
    Crafter,
    Leaves,
    Falling,
}

impl TickKind {
    #[inline]
    pub fn of(cell: &Cell) -> Option<Self> {
        let kind = match cell.block {
            Block::Torch {
                support: Facing::Down,
            } => Self::Torch,
            Block::Torch { .. } => Self::WallTorch,
            Block::Repeater { .. } => Self::Repeater,
            Block::Comparator { .. } => Self::Comparator,
            Block::Observer { .. } => Self::Observer,
            Block::Dropper { .. } => Self::Dropper,
            Block::Dispenser { .. } => Self::Dispenser,
            Block::Crafter { .. } => Self::Crafter,
            block => match block.behavior() {
                Behavior::Lamp => Self::Lamp,
                Behavior::Button => Self::Button,
                Behavior::Plate => Self::Plate,
                Behavior::Target => Self::Target,
                _ if cell.falls() => Self::Falling,
                _ => cell.leaf_distance().map(|_| Self::Leaves)?,
            },
        };
        Some(kind)
    }
}

/// A set of [`TickKind`]s.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) struct TickKinds(u16);

impl TickKinds {
    #[inline(always)]
    pub fn contains(self, kind: TickKind) -> bool {
        self.0 >> kind as u8 & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, kind: TickKind, is_in: bool) {
        self.0 = self.0 & !(1 << kind as u8) | u16::from(is_in) << kind as u8;
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// What the queues hold for one position, so that nobody has to search them.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) struct Waits {
    /// Ticks for a later game tick.
    pub scheduled: TickKinds,
    /// Ticks of this game tick that have yet to run.
    pub due: TickKinds,
    /// A bit for each block event that is queued.
    pub events: u8,
    /// The number of the block that is moving into the cell, if that is a moving cell.
    pub mover: u32,
}

impl Waits {
    pub fn is_idle(&self) -> bool {
        self.scheduled.is_empty() && self.events == 0
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Tick {
    pub site: Site,
    pub kind: TickKind,
    pub priority: Priority,
    /// How long it waits in all. Of two that are due together, the one with more is the older.
    pub delay: u8,
}

/// The ticks of each coming game tick, oldest first.
#[derive(Debug, Default, Clone)]
pub(super) struct Schedule {
    /// The first is that of the next game tick.
    coming: VecDeque<Vec<Tick>>,
    len: usize,
}

impl Schedule {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn push(&mut self, tick: Tick) {
        self.push_in(tick.delay, tick);
    }

    #[inline]
    pub fn push_in(&mut self, ticks_left: u8, tick: Tick) {
        self.due_in(ticks_left).push(tick);
        self.len += 1;
    }

    /// Takes in a tick that has waited elsewhere, after all that are older or as old.
    pub fn insert(&mut self, ticks_left: u8, tick: Tick) {
        let ticks = self.due_in(ticks_left);
        let older = ticks.iter().rposition(|it| it.delay >= tick.delay);
        ticks.insert(older.map_or(0, |index| index + 1), tick);
        self.len += 1;
    }

    /// Moves on by one game tick, and fills the empty `batch` with its ticks in running order.
    pub fn advance(&mut self, batch: &mut Vec<Tick>) {
        let Some(mut due) = self.coming.pop_front() else {
            return;
        };
        self.len -= due.len();
        batch.append(&mut due);
        batch.sort_by_key(|tick| tick.priority as u8);
        self.coming.push_back(due);
    }

    /// Every tick, with the game ticks until it is due.
    pub fn iter(&self) -> impl Iterator<Item = (u8, Tick)> {
        let coming = (1..).zip(&self.coming);
        coming.flat_map(|(left, ticks)| ticks.iter().map(move |&tick| (left, tick)))
    }

    /// Takes out the ticks that `is_wanted`, with the game ticks until each is due.
    pub fn extract(&mut self, mut is_wanted: impl FnMut(&Tick) -> bool) -> Vec<(u8, Tick)> {
        let mut taken = Vec::new();
        for (left, ticks) in (1..).zip(&mut self.coming) {
            let wanted = ticks.extract_if(.., |tick| is_wanted(tick));
            taken.extend(wanted.map(|tick| (left, tick)));
        }
        self.len -= taken.len();
        taken
    }

    #[inline]
    fn due_in(&mut self, ticks: u8) -> &mut Vec<Tick> {
        if self.coming.len() < usize::from(ticks) {
            self.coming.resize_with(ticks.into(), Vec::new);
        }
        &mut self.coming[usize::from(ticks) - 1]
    }
}
