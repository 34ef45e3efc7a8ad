//! What players and games do to blocks that are in place.

use super::Circuit;
use crate::{
    block::{Behavior, Block, BlockPos, BlockState, MAX_POWER, PlateKind},
    sim::{
        action::{Action, Projectile},
        edition::EditTiming,
        event::CircuitEventKind,
        wiring::Layout,
    },
};

impl Circuit {
    /// Does what a player's click does, and returns whether that was anything.
    ///
    /// It flips a lever, presses a button that is up, opens or shuts a door, trapdoor or gate, and
    /// moves a repeater, comparator or note block to its next setting. It also toggles a
    /// [`Block::Source`], and steps on or off a plate. Under [`Rules::Java`](crate::Rules::Java), it
    /// turns lone dust into a dot, and back.
    pub fn use_block(&mut self, pos: BlockPos) -> bool {
        self.apply_edits();
        let cell = self.cell(pos);
        if cell.block.is_dust() && self.has_plain_engine() {
            self.was_edited = true;
            return self.engine().use_dust(pos);
        }
        let Some(action) = Action::click(cell) else {
            return false;
        };
        self.act(pos, action);
        if self.world.get(pos).is_some() {
            return true;
        }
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
        let power = match cell.block.behavior() {
            Behavior::Source => power.min(MAX_POWER),
            Behavior::Lever => BlockState::on_if(power > 0).power,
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
        let is_ready = cell.block.behavior() == Behavior::Target && !cell.state.active;
        if is_ready {
            let (power, ticks) = (power.clamp(1, MAX_POWER), projectile.ticks());
            self.act(pos, Action::Pulse { power, ticks });
        }
        is_ready
    }

    /// A click changes a comparator's output at once, which the graph's gates cannot do.
    #[inline]
    fn needs_plain_engine(&self, pos: BlockPos, action: Action) -> bool {
        self.world.get(pos).is_some() || matches!(action, Action::Retune(Block::Comparator { .. }))
    }

    #[inline]
    fn act(&mut self, pos: BlockPos, action: Action) {
        self.record_baseline(pos);
        self.was_edited = true;
        match self.edit_timing() {
            EditTiming::AtOnce if self.needs_plain_engine(pos, action) => {
                self.engine().use_block(pos, action);
            }
            EditTiming::AtOnce => self.graph.act(pos, action),
            EditTiming::AfterTick => {
                self.graph.changed_chunks.mark(pos);
                self.edits.waiting.entry(pos).or_default().action = Some(action);
            }
        }
    }
}
