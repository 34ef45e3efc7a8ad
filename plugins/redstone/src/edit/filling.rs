//! What a comparator reads from a container, and filling one to a strength.

use crate::{BlockChange, BlockPos, Circuit, Inventory, MAX_POWER, block::Storage};

impl Circuit {
    /// What a comparator reads from the stacks at `pos`, with those of the other half of a double
    /// chest. `None` if the block has no slots.
    pub fn container_level(&self, pos: BlockPos) -> Option<u8> {
        let (storage, stacks) = self.get(pos).storage().zip(self.inventory(pos))?;
        let other = self.other_half(pos).and_then(|it| self.inventory(it));
        let last_slot = self.contents(pos).and_then(|it| it.last_slot);
        Some(match other {
            Some(other) => Inventory::fullness([stacks, other], 2 * Inventory::CHEST, self.rules()),
            None => stacks.reading(storage, last_slot, self.rules()),
        })
    }

    /// The highest strength that the container at `pos` can be [filled to](Self::fill_to_level), if
    /// any. A bookshelf has none, as it reads the slot that was used last.
    pub fn max_container_level(&self, pos: BlockPos) -> Option<u8> {
        match self.get(pos).storage()? {
            Storage::Crafter => Some(Inventory::GRID),
            Storage::Bookshelf => None,
            storage => (storage.usable_slots() > 0).then_some(MAX_POWER),
        }
    }

    /// The changes that replace what the container at `pos` holds with the least redstone dust from
    /// which a comparator reads `level`. A crafter gets disabled slots instead.
    ///
    /// `None` if it cannot read that level.
    pub fn fill_to_level(&self, pos: BlockPos, level: u8) -> Option<Vec<BlockChange>> {
        self.max_container_level(pos).filter(|&max| level <= max)?;
        let mut stacks = Inventory::default();
        if self.get(pos).storage() == Some(Storage::Crafter) {
            for slot in 0..level {
                stacks.set_disabled(slot, true);
            }
        } else {
            stacks = Inventory::filled_to(level, self.slot_count(pos));
        }
        let halves = std::iter::once(pos).chain(self.other_half(pos));
        let changes = halves.map(|pos| BlockChange::stacks(pos, stacks.clone()));
        Some(changes.collect())
    }

    fn other_half(&self, pos: BlockPos) -> Option<BlockPos> {
        let (side, wanted) = self.get(pos).storage()?.counterpart()?;
        Some(pos.step(side)).filter(|&it| self.get(it).storage() == Some(wanted))
    }
}
