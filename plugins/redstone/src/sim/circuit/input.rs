//! What players and games do to blocks that are in place.

use bevy::prelude::*;

use super::{
    Circuit,
    edit::{MAX_DELAY, MAX_PITCH},
};
use crate::{
    Block, BlockCell, BlockPos, CircuitEventKind, ComparatorMode, MAX_POWER, PlateKind, Rules,
    sim::engine::Action, sim::wiring::Layout,
};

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

impl Action {
    /// What a click on this cell does, if anything.
    pub(super) fn click(
        BlockCell {
            mut block, state, ..
        }: BlockCell,
    ) -> Option<Self> {
        let toggled = if state.active { 0 } else { MAX_POWER };
        match &mut block {
            Block::Lever { .. } | Block::Source => return Some(Self::Drive(toggled)),
            Block::Plate(_) => return Some(Self::Occupy(toggled)),
            Block::Button { kind, .. } => {
                let (power, ticks) = (MAX_POWER, kind.ticks());
                return (!state.active).then_some(Self::Pulse { power, ticks });
            }
            Block::Door { .. } | Block::Trapdoor { .. } | Block::Gate { .. } => {
                return Some(Self::Open(!state.active));
            }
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
        Some(Self::Retune(block))
    }

    /// Whether this could have been done to that block.
    pub(super) fn suits(self, block: Block) -> bool {
        match (self, block) {
            (Self::Drive(power), Block::Lever { .. } | Block::Source)
            | (Self::Occupy(power), Block::Plate(_))
            | (Self::Pulse { power, ticks: 2.. }, Block::Button { .. } | Block::Target) => {
                power <= MAX_POWER
            }
            (Self::Open(_), Block::Door { .. } | Block::Trapdoor { .. } | Block::Gate { .. }) => {
                true
            }
            (Self::Retune(wanted), _) => {
                let click = |block: &Block| match Self::click((*block).into()) {
                    Some(Self::Retune(next)) => Some(next),
                    _ => None,
                };
                let mut settings = std::iter::successors(click(&block), click);
                settings
                    .by_ref()
                    .take(usize::from(MAX_PITCH) + 1)
                    .any(|it| it == wanted)
            }
            _ => false,
        }
    }
}

impl Circuit {
    /// Does what a player's click does, and returns whether that was anything.
    ///
    /// It flips a lever, presses a button that is up, opens or shuts a door, trapdoor or gate, and
    /// moves a repeater, comparator or note block to its next setting. It also toggles a
    /// [`Block::Source`], and steps on or off a plate.
    pub fn use_block(&mut self, pos: BlockPos) -> bool {
        self.apply_edits();
        let cell = self.cell(pos);
        let Some(action) = Action::click(cell) else {
            return false;
        };
        self.act(pos, action);
        if let Action::Retune(Block::NoteBlock { pitch }) = action {
            self.emit(self.now(), pos, CircuitEventKind::NotePlayed { pitch });
        }
        if let Block::Door { half, .. } = cell.block
            && let Some(other) = self.layout().other_half(pos, half)
        {
            self.act(other, action);
        }
        true
    }

    /// Sets the strength of a [`Block::Source`], or a lever: on for any strength but 0.
    ///
    /// Returns `false` if the block is neither.
    pub fn set_power(&mut self, pos: BlockPos, power: u8) -> bool {
        self.apply_edits();
        let cell = self.cell(pos);
        let power = match cell.block {
            Block::Source => power.min(MAX_POWER),
            Block::Lever { .. } => u8::from(power > 0) * MAX_POWER,
            _ => return false,
        };
        if power != cell.state.power {
            self.act(pos, Action::Drive(power));
        }
        true
    }

    /// Says how many things are standing on a plate. Returns `false` if the block is no plate.
    ///
    /// A plate that is up goes down at once. One that is down sees the change at its next check:
    /// every 20 game ticks, or 10 if it is gold or iron.
    pub fn set_occupants(&mut self, pos: BlockPos, occupants: u32) -> bool {
        self.apply_edits();
        let level = match self.block(pos) {
            Block::Plate(PlateKind::Gold) => occupants,
            Block::Plate(PlateKind::Iron) => occupants.div_ceil(10),
            Block::Plate(_) => occupants.saturating_mul(MAX_POWER.into()),
            _ => return false,
        };
        self.act(pos, Action::Occupy(level.min(MAX_POWER.into()) as u8));
        true
    }

    /// Hits a target, which then gives `power`, from 1 to 15.
    ///
    /// Returns `false` if the block is no target, or is still giving power from the last hit.
    pub fn hit_target(&mut self, pos: BlockPos, power: u8, projectile: Projectile) -> bool {
        self.apply_edits();
        let cell = self.cell(pos);
        let is_ready = cell.block == Block::Target && !cell.state.active;
        if is_ready {
            let (power, ticks) = (power.clamp(1, MAX_POWER), projectile.ticks());
            self.act(pos, Action::Pulse { power, ticks });
        }
        is_ready
    }

    #[inline]
    fn act(&mut self, pos: BlockPos, action: Action) {
        self.note_baseline(pos);
        self.is_disturbed = true;
        match self.rules() {
            Rules::Java => self.graph.act(pos, action),
            Rules::Bedrock => {
                self.graph.mark_changed(pos);
                self.edits.waiting.entry(pos).or_default().action = Some(action);
            }
        }
    }
}
