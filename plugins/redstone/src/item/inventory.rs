//! Reading and filling the slots of a container.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Components, Inventory, ItemStack, recipe};
use crate::block::{Facing, MAX_POWER, Rules, Storage};

/// The stacks, and the disabled slots.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedInventory(Vec<(u8, ItemStack)>, Vec<u8>);

/// All that a container holds and remembers, away from any circuit.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Contents {
    pub inventory: Inventory,
    /// In how many game ticks a hopper may act again. With 0 or 1 it may in the next.
    pub cooldown: u32,
    /// The slot of a chiseled bookshelf that was used last.
    pub last_slot: Option<u8>,
    /// The [shell](Components::shell) of a shulker box, which it has again when it breaks.
    pub shell: Option<Arc<Components>>,
}

impl Inventory {
    /// The slots of a crafter: three rows of three, from the top left.
    pub(crate) const GRID: u8 = 9;

    /// The slots of a single chest, a barrel or a shulker box.
    pub(crate) const CHEST: u8 = 27;
    /// The item that stands for a level.
    pub(crate) const FILLER: &str = "redstone";

    /// The stack in `slot`.
    #[inline]
    pub fn get(&self, slot: u8) -> Option<&ItemStack> {
        self.slots.get(usize::from(slot))?.as_ref()
    }

    /// Fills or empties `slot`, and returns what it held. A stack of none is no stack.
    pub fn set(&mut self, slot: u8, stack: impl Into<Option<ItemStack>>) -> Option<ItemStack> {
        let index = usize::from(slot);
        let Some(stack) = stack.into().filter(|stack| stack.count() > 0) else {
            let before = self.slots.get_mut(index)?.take();
            while self.slots.pop_if(|last| last.is_none()).is_some() {}
            return before;
        };
        if self.slots.len() <= index {
            self.slots.resize(index + 1, None);
        }
        self.disabled &= !bit_of(slot);
        self.slots[index].replace(stack)
    }

    /// The stacks with their slots, in order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (u8, &ItemStack)> + Clone {
        let slots = self.slots.iter().enumerate();
        slots.filter_map(|(slot, stack)| Some((slot as u8, stack.as_ref()?)))
    }

    /// Whether it has no stack.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// How many items called `name` it has in all its slots.
    pub fn count(&self, name: &str) -> u32 {
        let named = self.iter().filter(|(_, stack)| stack.name() == name);
        named.map(|(_, stack)| u32::from(stack.count())).sum()
    }

    /// Whether that slot of a crafter takes no items.
    #[inline]
    pub fn is_disabled(&self, slot: u8) -> bool {
        self.disabled & bit_of(slot) != 0
    }

    /// Disables or enables one of a crafter's nine slots. As in the game, only an empty one can be
    /// disabled, and [`set`](Self::set) enables the one that it fills.
    pub fn set_disabled(&mut self, slot: u8, is_disabled: bool) {
        if is_disabled && self.get(slot).is_none() {
            self.disabled |= bit_of(slot);
        } else {
            self.disabled &= !bit_of(slot);
        }
    }

    /// The disabled slots, in order.
    pub fn disabled_slots(&self) -> impl Iterator<Item = u8> + Clone {
        (0..Self::GRID).filter(|&slot| self.is_disabled(slot))
    }

    /// What a crafter with these slots would make, or `None` if they match no recipe that is known.
    pub fn crafts(&self) -> Option<ItemStack> {
        recipe::craft(self)
    }

    pub(crate) fn empty() -> &'static Self {
        static EMPTY: Inventory = Inventory {
            slots: Vec::new(),
            disabled: 0,
        };
        &EMPTY
    }

    /// One more than the last slot that has a stack.
    #[inline]
    pub(crate) fn extent(&self) -> usize {
        self.slots.len()
    }

    /// Takes one item out of `slot`.
    #[inline]
    pub(crate) fn take_one(&mut self, slot: u8) -> Option<ItemStack> {
        let stack = self.slots.get_mut(usize::from(slot))?.as_mut()?;
        if stack.count() == 1 {
            return self.set(slot, None);
        }
        *stack.count_mut() -= 1;
        Some(stack.clone().with_count(1))
    }

    /// Adds one `item` to `slot`, which is empty or has room for it.
    #[inline]
    pub(crate) fn add_one(&mut self, slot: u8, item: ItemStack) {
        match self.slots.get_mut(usize::from(slot)) {
            // Like stacks thus come to share their kind, which is the quickest to compare.
            Some(Some(stack)) => *stack = item.with_count(stack.count() + 1),
            _ => drop(self.set(slot, item.with_count(1))),
        }
    }

    /// What a comparator reads from a container of so many `slots` in all, which has these `parts`.
    pub(crate) fn fullness<'a>(
        parts: impl IntoIterator<Item = &'a Self>,
        slots: u8,
        rules: Rules,
    ) -> u8 {
        // The game sums these in 32 bits, which decides levels at their very edges.
        let mut stacks = 0.0;
        for part in parts {
            for stack in part.slots.iter().flatten() {
                let (count, limit) = (stack.count(), stack.stack_limit(rules));
                stacks += if count == limit {
                    1.0
                } else {
                    f32::from(count) / f32::from(limit)
                };
            }
        }
        if stacks == 0.0 {
            return 0;
        }
        let fullness = (stacks / f32::from(slots)).min(1.0);
        1 + (fullness * f32::from(MAX_POWER - 1)) as u8
    }

    /// The least [filler](Self::FILLER) that gives so many `slots` that [fullness](Self::fullness).
    pub(crate) fn filled_to(level: u8, slots: u8) -> Self {
        let filler = ItemStack::new(Self::FILLER, 1);
        let limit = u32::from(filler.stack_limit(Rules::Java));
        let room = u32::from(slots) * limit;
        let total = (u32::from(level.saturating_sub(1)) * room).div_ceil(u32::from(MAX_POWER - 1));
        let total = total.max(level.min(1).into());
        let stacks = (0..slots).map(|slot| {
            let count = total.saturating_sub(limit * u32::from(slot)).min(limit);
            (slot, filler.clone().with_count(count as u8))
        });
        stacks.collect()
    }

    /// What a comparator reads from it in that `storage`, unless that is half of a double chest.
    #[inline]
    pub(crate) fn reading(&self, storage: Storage, last_slot: Option<u8>, rules: Rules) -> u8 {
        match storage {
            Storage::Crafter => (self.iter().count() + self.disabled_slots().count()) as u8,
            Storage::Bookshelf => last_slot.map_or(0, |slot| slot + 1),
            _ => Self::fullness([self], storage.usable_slots(), rules),
        }
    }
}

impl Contents {
    /// Only what that sort of container has a place for.
    pub fn fitted_to(self, storage: Storage) -> Self {
        let (mut inventory, slots) = (self.inventory, storage.usable_slots());
        while inventory.extent() > slots.into() {
            inventory.set((inventory.extent() - 1) as u8, None);
        }
        if storage != Storage::Crafter {
            inventory.disabled = 0;
        }
        Self {
            inventory,
            cooldown: if storage == Storage::Hopper {
                self.cooldown
            } else {
                0
            },
            last_slot: self
                .last_slot
                .filter(|&it| storage == Storage::Bookshelf && it < slots),
            shell: self.shell.filter(|_| storage == Storage::ShulkerBox),
        }
    }
}

impl Storage {
    /// Where the other half of a double chest is, and what that has to be.
    #[inline]
    pub(crate) fn counterpart(self) -> Option<(Facing, Self)> {
        let Self::Chest {
            other_half: Some(side),
            is_first,
        } = self
        else {
            return None;
        };
        let (other_half, is_first) = (Some(side.opposite()), !is_first);
        Some((
            side.into(),
            Self::Chest {
                other_half,
                is_first,
            },
        ))
    }

    /// Its slots, but for a jukebox's: no disc is played, so none goes in or out.
    #[inline]
    pub(crate) fn usable_slots(self) -> u8 {
        match self {
            Self::Jukebox => 0,
            _ => self.slots() as u8,
        }
    }
}

#[inline]
fn bit_of(slot: u8) -> u16 {
    if slot < Inventory::GRID { 1 << slot } else { 0 }
}

impl FromIterator<(u8, ItemStack)> for Inventory {
    fn from_iter<I: IntoIterator<Item = (u8, ItemStack)>>(stacks: I) -> Self {
        let mut inventory = Self::default();
        for (slot, stack) in stacks {
            inventory.set(slot, stack);
        }
        inventory
    }
}

impl From<Inventory> for Contents {
    fn from(inventory: Inventory) -> Self {
        Self {
            inventory,
            ..Self::default()
        }
    }
}

/// As in a scenario: `0=redstone*2 4=bucket*1 5=disabled`, or `nothing`.
impl fmt::Display for Inventory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for slot in 0..=u8::MAX {
            match self.get(slot) {
                Some(stack) => write!(f, "{separator}{slot}={stack}")?,
                None if self.is_disabled(slot) => write!(f, "{separator}{slot}=disabled")?,
                None => continue,
            }
            separator = " ";
        }
        f.write_str(if separator.is_empty() { "nothing" } else { "" })
    }
}

impl fmt::Debug for Inventory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let disabled = self.disabled_slots().map(|slot| (slot, "disabled"));
        f.debug_map()
            .entries(self.iter())
            .entries(disabled)
            .finish()
    }
}

impl From<SavedInventory> for Inventory {
    fn from(SavedInventory(stacks, disabled): SavedInventory) -> Self {
        let mut inventory = Self::from_iter(stacks);
        for slot in disabled {
            inventory.set_disabled(slot, true);
        }
        inventory
    }
}

impl From<Inventory> for SavedInventory {
    fn from(inventory: Inventory) -> Self {
        let stacks = inventory.iter().map(|(slot, stack)| (slot, stack.clone()));
        Self(stacks.collect(), inventory.disabled_slots().collect())
    }
}
