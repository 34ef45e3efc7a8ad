//! Blocks that break or fall when the one that held them goes.

use std::mem;

use super::{Circuit, Timer};
use crate::{
    block::{Block, BlockCell, BlockPos, Facing, Rules},
    sim::{
        event::CircuitEventKind,
        falling::{FALL_DELAY, FallingBlock, can_fall},
        wiring::Layout,
    },
};

impl Circuit {
    /// The sand, gravel and the like that is in the air.
    pub fn falling_blocks(&self) -> impl Iterator<Item = FallingBlock> {
        self.mechanics
            .falls
            .blocks()
            .chain(self.world.falling_blocks())
    }

    /// Takes blocks out of the air. `stays` has an answer for each, in the order of their list.
    pub(in crate::sim::circuit) fn keep_falls(&mut self, stays: Vec<bool>) {
        match self.rules() {
            Rules::Bedrock => self.mechanics.falls.keep(stays),
            Rules::Java => self.world.falls_mut().keep(stays),
        }
    }

    /// To be called before `new` takes the place of `old`.
    pub(super) fn disturb_neighbors(&mut self, pos: BlockPos, old: BlockCell, new: BlockCell) {
        if new.falls() {
            self.set_timer(pos, Timer::Fall, FALL_DELAY);
        }
        for side in Facing::ALL {
            let next = pos.step(side);
            let neighbor = self.cell(next);
            if neighbor.falls() {
                self.set_timer(next, Timer::Fall, FALL_DELAY);
            }
            // What was placed with no support floats, whatever comes and goes beside it.
            let is_held_by = |support| neighbor.is_held_by(support, Rules::Bedrock);
            if neighbor.needs_support(Rules::Bedrock) == Some(side.opposite())
                && is_held_by(old)
                && !is_held_by(new)
            {
                self.mechanics.loosened.insert(next);
            }
        }
    }

    /// Has a block that has been moved break at the end of this tick, unless something holds it.
    pub(in crate::sim::circuit) fn loosen(&mut self, pos: BlockPos, cell: BlockCell) {
        if cell.needs_support(Rules::Bedrock).is_some() {
            self.mechanics.loosened.insert(pos);
        }
    }

    pub(super) fn break_loosened(&mut self) {
        while !self.mechanics.loosened.is_empty()
            && let Some(pos) = self.mechanics.loosened.pop_first()
        {
            let cell = self.cell(pos);
            let is_held = match (cell.block, cell.needs_support(Rules::Bedrock)) {
                (Block::Piston { facing, .. }, _) => self.is_extended(pos, facing),
                (_, Some(side)) => cell.is_held_by(self.cell(pos.step(side)), Rules::Bedrock),
                (_, None) => true,
            };
            if !is_held {
                self.break_block(pos);
            }
        }
    }

    /// Breaks the block at `pos`, and with it the rest of a door.
    pub(in crate::sim::circuit) fn break_block(&mut self, pos: BlockPos) {
        let cell = self.get(pos);
        // Air, water and fire leave nothing behind.
        if !cell.is_replaceable() {
            self.emit(self.now(), pos, CircuitEventKind::BlockBroken { cell });
        }
        if let Block::Door { half, .. } = cell.block
            && let Some(other) = self.layout().other_half(pos, half)
        {
            self.remove(other);
        }
        self.remove(pos);
    }

    pub(super) fn start_fall(&mut self, pos: BlockPos) {
        let cell = self.cell(pos);
        if can_fall(cell, self.cell(pos.step(Facing::Down))) {
            self.mechanics.falls.start(pos, cell);
            self.emit(self.now(), pos, CircuitEventKind::BlockFell { cell });
            self.remove(pos);
        }
    }

    pub(super) fn advance_falls(&mut self) {
        if self.mechanics.falls.is_empty() {
            return;
        }
        let mut falls = mem::take(&mut *self.mechanics.falls);
        let landings = falls.advance(|pos| self.cell(pos));
        *self.mechanics.falls = falls;
        for landing in landings {
            for kind in landing.events() {
                self.emit(self.now(), landing.pos, kind);
            }
            if !landing.breaks {
                self.set(landing.pos, landing.cell);
            }
        }
    }
}
