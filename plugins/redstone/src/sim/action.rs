//! What players and games can do to a block that is in place.

use std::iter;

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::block::{
    Behavior, Block, BlockCell, BlockState, ButtonKind, ComparatorMode, MAX_DELAY, MAX_PITCH,
    MAX_POWER, PlateKind,
};

/// Something done to a block that leaves its wiring as it is. Saved circuits hold these names.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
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
    /// What a click on this cell does, if anything.
    pub fn click(cell: BlockCell) -> Option<Self> {
        let BlockCell { block, state, .. } = cell;
        if let Block::Button { kind, .. } = block {
            let (power, ticks) = (MAX_POWER, kind.ticks());
            return (!state.active).then_some(Self::Pulse { power, ticks });
        }
        let toggled = BlockState::on_if(!state.active);
        match block.behavior() {
            Behavior::Lever | Behavior::Source => Some(Self::Drive(toggled.power)),
            Behavior::Plate => Some(Self::Occupy(toggled.power)),
            Behavior::Openable => cell.opens_by_hand().then_some(Self::Open(toggled.active)),
            _ => next_setting(block).map(Self::Retune),
        }
    }

    /// Whether this could have been done to that block.
    pub fn suits(self, block: Block) -> bool {
        match (self, block.behavior()) {
            (Self::Drive(power), Behavior::Lever | Behavior::Source)
            | (Self::Occupy(power), Behavior::Plate)
            | (Self::Pulse { power, ticks: 2.. }, Behavior::Button | Behavior::Target) => {
                power <= MAX_POWER
            }
            (Self::Open(_), Behavior::Openable) => true,
            (Self::Retune(wanted), _) => {
                iter::successors(next_setting(block), |&block| next_setting(block))
                    .take(usize::from(MAX_PITCH) + 1)
                    .any(|setting| setting == wanted)
            }
            _ => false,
        }
    }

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

/// The block with its next delay, mode or pitch, if it has one.
fn next_setting(mut block: Block) -> Option<Block> {
    match &mut block {
        Block::Repeater { delay, .. } => *delay = *delay % MAX_DELAY + 1,
        Block::NoteBlock { pitch } => *pitch = (*pitch + 1) % (MAX_PITCH + 1),
        Block::Comparator { mode, .. } => {
            *mode = match mode {
                ComparatorMode::Compare => ComparatorMode::Subtract,
                ComparatorMode::Subtract => ComparatorMode::Compare,
            };
        }
        _ => return None,
    }
    Some(block)
}

/// What has hit a [`Block::Target`].
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Projectile {
    /// An arrow or a trident: the target gives power for 20 game ticks.
    Arrow,
    /// Anything else: 8 game ticks.
    Other,
}

impl Projectile {
    pub(crate) fn ticks(self) -> u8 {
        match self {
            Self::Arrow => 20,
            Self::Other => 8,
        }
    }
}

impl PlateKind {
    /// The game ticks from one check of its occupants to the next, while it is down.
    pub(crate) fn check_period(self) -> u8 {
        match self {
            Self::Gold | Self::Iron => 10,
            Self::Stone | Self::Wood => 20,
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
