//! Bedrock's tick: what blocks do besides passing on power, and when.
//!
//! The graph runs first, and shows the result of a step in each even tick. Then it takes in the
//! player's edits. Only then do the blocks act, and they do so by editing the graph in their turn.

mod state;
mod support;

use self::state::Timer;
pub(super) use self::state::{Mechanics, MechanicsImage, SavedMechanics};
use super::Circuit;
use crate::{
    block::{BlockCell, BlockPos, Rules},
    sim::falling::FALL_DELAY,
};

/// No timer is set for longer.
const LONGEST_TIMER: u64 = FALL_DELAY;

impl Circuit {
    pub(super) fn run_bedrock_tick(&mut self) {
        self.graph.run(1);
        self.apply_queue(self.edit_timing().lag());
        self.run_timers();
        self.run_pistons();
        self.advance_falls();
        self.break_loosened();
        self.apply_queue(0);
    }

    /// To be called before `new` is placed at `pos`.
    pub(super) fn note_placement(&mut self, pos: BlockPos, new: BlockCell) {
        self.update_pistons_for(pos, new.block);
        if self.rules() == Rules::Bedrock {
            self.mechanics.forget_block(pos);
            self.disturb_neighbors(pos, self.cell(pos), new);
        }
    }

    /// To be called before `new` is pasted at `pos`.
    pub(super) fn note_paste(&mut self, pos: BlockPos, new: BlockCell, has_blocks: bool) {
        if has_blocks {
            self.update_pistons_for(pos, new.block);
        }
        self.mechanics.forget_block(pos);
    }

    /// To be called once the blocks and the pistons have been restored.
    pub(super) fn restore_mechanics(&mut self, saved: &SavedMechanics) {
        if self.rules() == Rules::Bedrock {
            self.mechanics.restore(saved, self.now() + LONGEST_TIMER);
        }
    }

    fn set_timer(&mut self, pos: BlockPos, timer: Timer, delay: u64) {
        let due = self.now() + delay;
        self.mechanics.timers.insert((due, pos, timer));
    }

    fn run_timers(&mut self) {
        while let Some(&(due, pos, timer)) = self.mechanics.timers.first()
            && due <= self.now()
        {
            self.mechanics.timers.pop_first();
            match timer {
                Timer::Fall => self.start_fall(pos),
            }
        }
    }
}
