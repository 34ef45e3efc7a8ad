//! One container, and which items it lets in and out on each side.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    block::{Facing, Rules, Storage},
    item::{Components, Contents, Dispensing, Inventory, ItemStack, Trait},
};

const FURNACE_INPUT: u8 = 0;
const FURNACE_FUEL: u8 = 1;
const FURNACE_RESULT: u8 = 2;
const BREWING_INGREDIENT: u8 = 3;
const BREWING_FUEL: u8 = 4;
const IN_ORDER: [u8; 27] = {
    let (mut slots, mut slot) = ([0; 27], 0);
    while slot < slots.len() {
        slots[slot] = slot as u8;
        slot += 1;
    }
    slots
};

/// All the state of one block that has storage.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
pub(super) struct Holder {
    pub storage: Storage,
    pub inventory: Inventory,
    /// Until it is given contents or an item moves, a container keeps the level that it came with.
    pub is_known: bool,
    pub last_slot: Option<u8>,
    pub shell: Option<Arc<Components>>,
    /// The tick in which a hopper's cooldown ends, or a composter ripens.
    pub due: Option<u64>,
    pub hopper: Option<Hopper>,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Hopper {
    pub output: Facing,
    /// Hoppers act in the order of these. A snapshot lists them in that order instead.
    #[serde(skip)]
    pub age: u64,
    /// It found nothing to do, and nothing has changed around it since. It has no cooldown.
    pub is_asleep: bool,
}

impl Holder {
    /// With an `output`, it is a hopper of that `age`.
    pub fn new(storage: Storage, output: Option<Facing>, age: u64) -> Self {
        Self {
            storage,
            inventory: Inventory::default(),
            is_known: false,
            last_slot: None,
            shell: None,
            due: None,
            hopper: output.map(|output| Hopper {
                output,
                age,
                is_asleep: true,
            }),
        }
    }

    #[inline]
    pub fn output(&self) -> Option<Facing> {
        self.hopper.map(|hopper| hopper.output)
    }

    pub fn turn(&mut self, storage: Storage, output: Option<Facing>) {
        self.storage = storage;
        if let Some((hopper, output)) = self.hopper.as_mut().zip(output) {
            hopper.output = output;
        }
    }

    pub fn contents(&self, now: u64) -> Option<Contents> {
        let cooldown = self.due.map_or(0, |due| due.saturating_sub(now));
        self.is_known.then(|| Contents {
            inventory: self.inventory.clone(),
            cooldown: cooldown.try_into().unwrap_or(u32::MAX),
            last_slot: self.last_slot,
            shell: self.shell.clone(),
        })
    }

    /// Takes all of the `contents` that it has a place for, but the cooldown.
    pub fn fill(&mut self, contents: Contents) {
        let contents = contents.fitted_to(self.storage);
        self.is_known = true;
        self.inventory = contents.inventory;
        self.last_slot = contents.last_slot;
        self.shell = contents.shell;
    }

    /// Notes that an item went into or out of `slot`.
    #[inline]
    pub fn note_use(&mut self, slot: u8) {
        self.is_known = true;
        if self.storage == Storage::Bookshelf {
            self.last_slot = Some(slot);
        }
    }

    /// What a comparator reads, unless it is half of a double chest.
    #[inline]
    pub fn reading(&self, rules: Rules) -> u8 {
        self.inventory.reading(self.storage, self.last_slot, rules)
    }

    /// The slots that can be reached through `face`, in the order that they are tried.
    #[inline]
    fn slots_at(&self, face: Facing, rules: Rules) -> &'static [u8] {
        match (self.storage, face) {
            (Storage::Furnace, Facing::Up) => &[FURNACE_INPUT],
            (Storage::Furnace, Facing::Down) => match rules {
                Rules::Bedrock => &[FURNACE_FUEL, FURNACE_RESULT],
                Rules::Java => &[FURNACE_RESULT, FURNACE_FUEL],
            },
            (Storage::Furnace, _) => &[FURNACE_FUEL],
            (Storage::BrewingStand, Facing::Up) => &[BREWING_INGREDIENT],
            (Storage::BrewingStand, Facing::Down) => &[0, 1, 2, BREWING_INGREDIENT],
            (Storage::BrewingStand, _) => &[0, 1, 2, BREWING_FUEL],
            (storage, _) => &IN_ORDER[..storage.usable_slots().into()],
        }
    }

    /// The slot that one `item` would go into through `face`.
    #[inline]
    pub fn room_for(&self, item: &ItemStack, face: Facing, rules: Rules) -> Option<u8> {
        self.slots_at(face, rules).iter().copied().find(|&slot| {
            let held = self.inventory.get(slot);
            held.is_none_or(|held| held.count() < held.stack_limit(rules) && held.stacks_with(item))
                && self.lets_in(item, slot, held)
        })
    }

    /// The stacks that a hopper below may take from, in the order that it tries them.
    #[inline]
    pub fn offers(&self, rules: Rules) -> impl Iterator<Item = (u8, &ItemStack)> {
        let slots = self.slots_at(Facing::Down, rules);
        let slots = if self.inventory.is_empty() {
            &[]
        } else {
            slots
        };
        slots.iter().filter_map(|&slot| {
            let stack = self.inventory.get(slot)?;
            let may_leave = match (self.storage, slot) {
                (Storage::Furnace, FURNACE_FUEL) => {
                    matches!(stack.name(), "bucket" | "water_bucket")
                }
                (Storage::BrewingStand, BREWING_INGREDIENT) => stack.name() == "glass_bottle",
                _ => true,
            };
            may_leave.then_some((slot, stack))
        })
    }

    /// Whether `slot`, which has room beside what is `held`, takes such an `item`.
    #[inline]
    fn lets_in(&self, item: &ItemStack, slot: u8, held: Option<&ItemStack>) -> bool {
        match (self.storage, slot) {
            (Storage::ShulkerBox, _) => item.dispensing() != Dispensing::Place,
            (Storage::Furnace, FURNACE_FUEL) => {
                item.is(Trait::Fuel) || item.dispensing() == Dispensing::Fill && held.is_none()
            }
            (Storage::Furnace, FURNACE_RESULT) => false,
            (Storage::BrewingStand, BREWING_INGREDIENT) => item.is(Trait::Brews),
            (Storage::BrewingStand, BREWING_FUEL) => item.name() == "blaze_powder",
            (Storage::BrewingStand, _) => item.is(Trait::Bottle) && held.is_none(),
            (Storage::Bookshelf, _) => item.is(Trait::Book) && held.is_none(),
            (Storage::Crafter, _) => match held {
                None => !self.inventory.is_disabled(slot),
                Some(held) => !self.has_smaller_stack_after(slot, held),
            },
            _ => true,
        }
    }

    /// A crafter fills its slots evenly.
    fn has_smaller_stack_after(&self, slot: u8, held: &ItemStack) -> bool {
        (slot + 1..Inventory::GRID).any(|later| match self.inventory.get(later) {
            None => !self.inventory.is_disabled(later),
            Some(stack) => stack.count() < held.count() && stack.stacks_with(held),
        })
    }
}
