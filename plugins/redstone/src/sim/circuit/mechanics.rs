//! Bedrock's tick: what blocks do besides passing on power, and when.
//!
//! The graph runs first, and shows the result of a step in each even tick. Then it takes in the
//! player's edits. Only then do the blocks act, and they do so by editing the graph in their turn.
//!
//! | Ticks | What acts |
//! |---|---|
//! | All | Timers; falling blocks; blocks whose support has gone. |
//! | Even | Pistons read their power, and comparators the contents of containers. |
//! | Odd | Pistons move, and then hoppers. |

mod comparators;
mod machines;
mod state;
mod support;

pub(super) use self::state::{Mechanics, MechanicsImage, SavedMechanics};
use self::{machines::CRAFTING_TICKS, state::Timer};
use super::Circuit;
use crate::block::{BlockCell, BlockPos, Rules};

/// No timer is set for longer.
const LONGEST_TIMER: u64 = CRAFTING_TICKS;

impl Circuit {
    pub(super) fn run_bedrock_tick(&mut self) {
        self.take_reported_machines();
        self.run_graph();
        self.switch_machines();
        self.take_in_edits(self.edit_timing().lag());
        self.break_loosened();
        self.run_timers();
        let is_step_tick = self.graph.is_step_tick();
        if is_step_tick {
            self.rouse_pistons();
        } else {
            self.move_pistons();
            self.run_hoppers();
        }
        self.advance_falls();
        self.break_loosened();
        self.take_in_edits(0);
        if is_step_tick {
            self.sample_contents();
        }
    }

    /// Whether anything but a piston is under way.
    #[inline]
    pub(super) fn has_busy_mechanics(&self) -> bool {
        self.rules() == Rules::Bedrock && !(self.mechanics.are_still() && self.items.is_settled())
    }

    /// Whether a step could set off a machine, which no island may then run ahead of.
    #[inline]
    pub(super) fn may_switch_machines(&self) -> bool {
        self.graph.may_work_machines()
            || !self.mechanics.working.is_empty() && !self.graph.is_settled()
    }

    /// To be called before `new` is placed at `pos`.
    pub(super) fn note_placement(&mut self, pos: BlockPos, new: BlockCell) {
        let old = self.cell(pos);
        self.update_pistons_for(pos, new.block);
        if old.block != new.block {
            self.cut_stroke_short(pos);
            if let Some(piston) = self.piston_held_by(pos) {
                self.mechanics.loosened.insert(piston);
            }
        }
        self.mechanics.forget_block(pos);
        self.disturb_neighbors(pos, old, new);
        self.note_storage(pos, old, new);
    }

    /// To be called before `new` is pasted at `pos`.
    pub(super) fn note_paste(&mut self, pos: BlockPos, new: BlockCell, has_blocks: bool) {
        if has_blocks {
            self.update_pistons_for(pos, new.block);
        }
        self.mechanics.forget_block(pos);
        self.note_storage(pos, self.cell(pos), new);
    }

    /// To be called once the blocks and the pistons have been restored.
    pub(super) fn restore_mechanics(&mut self, saved: &SavedMechanics) {
        if self.rules() == Rules::Bedrock {
            self.mechanics.restore(saved, self.now() + LONGEST_TIMER);
            self.check_readings();
            *self.mechanics.working = self.items.working_hoppers();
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
                Timer::Fire => self.fire(pos),
                Timer::EndCrafting => self.show_crafting(pos, false),
            }
        }
    }
}
