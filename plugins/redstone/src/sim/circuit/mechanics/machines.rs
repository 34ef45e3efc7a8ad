//! When hoppers, droppers, dispensers and crafters act.

use std::mem;

use super::{Circuit, Timer};
use crate::{
    block::{Behavior, BlockCell, BlockPos, Rules},
    item::Contents,
    sim::items::{Effect, Items, RoundFromBelow},
};

/// The game ticks from the step that triggers a dropper, dispenser or crafter until it fires.
const FIRING_DELAY: u64 = 4;
/// The game ticks for which a crafter shows that it has crafted.
pub(super) const CRAFTING_TICKS: u64 = 5;

impl Circuit {
    /// Acts on the machines that the step has turned on or off.
    pub(super) fn switch_machines(&mut self) {
        while let Some(pos) = self.graph.reports.updated_machines.pop() {
            let cell = self.graph.cell(pos);
            match cell.block.behavior() {
                Behavior::Piston => self.pistons.queue_update(pos),
                // One that is about to be replaced is woken by that.
                Behavior::Hopper
                    if !cell.state.active
                        && self.edits.get(pos).is_none()
                        && self.items.may_have_work(pos) =>
                {
                    self.note_storage(pos, cell, cell);
                }
                Behavior::Dropper | Behavior::Dispenser | Behavior::Crafter
                    if cell.state.active =>
                {
                    self.set_timer(pos, Timer::Fire, FIRING_DELAY);
                }
                _ => {}
            }
        }
    }

    pub(super) fn fire(&mut self, pos: BlockPos) {
        let now = self.now();
        let has_crafted = self.with_items(|items, circuit, effects| {
            items.dispense(pos, now, Rules::Bedrock, |pos| circuit.cell(pos), effects)
        });
        if has_crafted {
            for due in now..now + CRAFTING_TICKS {
                self.mechanics
                    .timers
                    .remove(&(due, pos, Timer::EndCrafting));
            }
            self.show_crafting(pos, true);
            self.set_timer(pos, Timer::EndCrafting, CRAFTING_TICKS);
        }
    }

    pub(super) fn show_crafting(&mut self, pos: BlockPos, is_crafting: bool) {
        let cell = self.cell(pos);
        if cell.with_crafting(is_crafting) != cell {
            self.set(pos, cell.with_crafting(is_crafting));
        }
    }

    pub(super) fn run_hoppers(&mut self) {
        if self.items.is_settled() {
            return;
        }
        let (now, mut round) = (self.now(), RoundFromBelow::default());
        while let Some(pos) = round.next(&mut self.items, now) {
            self.with_items(|items, circuit, effects| {
                items.run_hopper(pos, now, Rules::Bedrock, |pos| circuit.cell(pos), effects);
            });
            match (
                self.items.may_have_work(pos),
                self.mechanics.working.contains(&pos),
            ) {
                (true, false) => _ = self.mechanics.working.insert(pos),
                (false, true) => _ = self.mechanics.working.remove(&pos),
                _ => {}
            }
        }
    }

    /// To be called when `new` takes the place of `old`.
    #[inline]
    pub(super) fn note_storage(&mut self, pos: BlockPos, old: BlockCell, new: BlockCell) {
        if old.storage().is_some() || new.storage().is_some() {
            let (now, new) = (self.now(), new.within_range());
            self.with_items(|items, _, effects| items.block_changed(pos, old, new, now, effects));
        }
    }

    /// Takes the contents out of a block that a piston is about to move.
    pub(in crate::sim::circuit) fn take_contents(&mut self, pos: BlockPos) -> Option<Contents> {
        self.cell(pos).storage()?;
        let now = self.now();
        self.with_items(|items, _, effects| items.take(pos, now, effects))
    }

    /// Lets `act` work on the items while it reads the rest, and carries out the effects.
    fn with_items<T>(&mut self, act: impl FnOnce(&mut Items, &Self, &mut Vec<Effect>) -> T) -> T {
        let (mut items, mut effects) = (mem::take(&mut self.items), Vec::new());
        let result = act(&mut items, self, &mut effects);
        self.items = items;
        for effect in effects {
            match effect {
                Effect::ContentsChanged(pos) => _ = self.mechanics.unsampled.insert(pos),
                Effect::Write(pos, cell) => self.set(pos, cell),
                Effect::Event(pos, kind) => self.emit(self.now(), pos, kind),
            }
        }
        result
    }
}
