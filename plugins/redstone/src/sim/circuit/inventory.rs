//! Reading and changing what containers hold.

use super::Circuit;
use crate::{
    block::{Block, BlockPos, Storage},
    item::{Contents, Inventory, ItemStack},
    sim::items::Effect,
};

impl Circuit {
    /// How many slots the block at `pos` has: 0 unless it holds items. Each half of a double chest
    /// has 27 of its own.
    pub fn slot_count(&self, pos: BlockPos) -> u8 {
        self.cell(pos).storage().map_or(0, Storage::usable_slots)
    }

    /// What the block at `pos` holds, or `None` if it has no [slots](Self::slot_count).
    pub fn inventory(&self, pos: BlockPos) -> Option<&Inventory> {
        let inventory = self.items.inventory(pos).unwrap_or(Inventory::empty());
        (self.slot_count(pos) > 0).then_some(inventory)
    }

    /// Replaces what the block at `pos` holds. Comparators and hoppers see the change.
    ///
    /// As with the game's commands, any stack may be put into any slot. Returns `false`, and changes
    /// nothing, if the block lacks one of the slots, or if one is disabled and it is no crafter.
    ///
    /// ```
    /// # use bevy_tickwork_redstone::{Inventory, ItemStack, prelude::*};
    /// let (mut circuit, pos) = (Circuit::default(), BlockPos::new(0, 0, 0));
    /// circuit.set(pos, Block::Hopper { output: Facing::Down });
    /// let stacks = Inventory::from_iter([(4, ItemStack::new("diamond", 3))]);
    /// assert!(circuit.set_inventory(pos, stacks.clone()));
    /// assert_eq!(circuit.inventory(pos), Some(&stacks));
    /// ```
    pub fn set_inventory(&mut self, pos: BlockPos, inventory: Inventory) -> bool {
        self.apply_edits();
        let slots = usize::from(self.slot_count(pos));
        let is_crafter = matches!(self.block(pos), Block::Crafter { .. });
        let fits = slots > 0
            && inventory.extent() <= slots
            && (is_crafter || inventory.disabled_slots().next().is_none());
        if fits {
            self.record_stacks(pos, &inventory);
            let rest = self.contents(pos).unwrap_or_default();
            self.put_contents([(pos, Contents { inventory, ..rest })]);
        }
        fits
    }

    /// Fills or empties one slot, as [`set_inventory`](Self::set_inventory) does all.
    pub fn set_slot(
        &mut self,
        pos: BlockPos,
        slot: u8,
        stack: impl Into<Option<ItemStack>>,
    ) -> bool {
        self.apply_edits();
        let mut inventory = self.inventory(pos).cloned().unwrap_or_default();
        inventory.set(slot, stack);
        slot < self.slot_count(pos) && self.set_inventory(pos, inventory)
    }

    /// `None` for a container whose cell is all that the circuit has been given of it.
    pub(crate) fn contents(&self, pos: BlockPos) -> Option<Contents> {
        self.items.contents(pos, self.now())
    }

    /// Every container that has [contents](Self::contents), in no particular order. One that
    /// a piston is moving is given at the cell that it is going to.
    pub(crate) fn all_contents(&self) -> impl Iterator<Item = (BlockPos, Contents)> {
        self.items
            .all_contents(self.now())
            .chain(self.moving_contents())
    }

    /// Fills containers that have just been pasted, with the levels that their cells have already.
    pub(crate) fn paste_contents(&mut self, all: impl IntoIterator<Item = (BlockPos, Contents)>) {
        if !self.has_plain_engine() {
            return self.put_contents(all);
        }
        for (pos, contents) in all {
            let (cell, now) = (self.cell(pos), self.now());
            self.items.put(pos, cell, contents, now, &mut Vec::new());
            if cell.block.moves_items()
                && let Some(reading) = self.items.reading(pos, cell, self.rules())
            {
                self.graph.set_reading(pos, reading);
            }
        }
    }

    /// Fills them all before anything reacts. What a block has no slot for is left out.
    pub(crate) fn put_contents(&mut self, all: impl IntoIterator<Item = (BlockPos, Contents)>) {
        let (now, mut effects) = (self.now(), Vec::new());
        for (pos, contents) in all {
            let cell = self.cell(pos);
            self.items.put(pos, cell, contents, now, &mut effects);
        }
        for effect in effects {
            match effect {
                Effect::ContentsChanged(pos) if self.has_plain_engine() => {
                    self.apply_edits();
                    self.was_edited = true;
                    self.engine().fill(pos);
                }
                Effect::ContentsChanged(pos) => self.note_contents(pos),
                Effect::Write(pos, cell) => self.set(pos, cell),
                Effect::Event(pos, kind) => self.emit(now, pos, kind),
            }
        }
    }

    /// Has the chunks in which stacks have changed reported with the rest.
    pub(super) fn mark_restocked(&mut self) {
        let chunks = self.items.take_changed_chunks();
        self.mark_chunks(chunks);
    }
}
