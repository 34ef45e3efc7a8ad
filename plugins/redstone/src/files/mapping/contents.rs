//! What a container holds, as its block entity has it in either edition.

use super::{stacks::Dialect, untranslated::Untranslated};
use crate::{
    Inventory, MAX_POWER, Rules, WarningKind,
    block::{Storage, named_state::NamedState},
    files::nbt::{Compound, Nbt},
    files::warning::Concern,
    item::{Components, Contents},
};

/// The fields that [`Contents`] stand for.
pub(super) const FIELDS: [&str; 6] = [
    "Items",
    "item",
    "TransferCooldown",
    "disabled_slots",
    "last_interacted_slot",
    "LastInteractedSlot",
];

/// For each of Java's slots of a brewing stand, Bedrock's, which has the ingredient first.
const BREWING_SLOTS: [u8; 5] = [1, 2, 3, 0, 4];

impl Dialect {
    pub(super) fn read_contents(self, storage: Storage, data: &Compound) -> Contents {
        let mut inventory = self.read_slots(data.get("Items").unwrap_or_default());
        if let Some(item) = data.get("item") {
            inventory.set(0, self.read_stack(item));
        }
        if (storage, self.edition) == (Storage::BrewingStand, Rules::Bedrock) {
            let stacks = BREWING_SLOTS.map(|slot| inventory.get(slot).cloned());
            inventory = (0..)
                .zip(stacks)
                .filter_map(|(slot, it)| Some((slot, it?)))
                .collect();
        }
        for slot in 0..Inventory::GRID {
            let is_listed = |slots: &[i32]| slots.contains(&slot.into());
            let has_bit = |bits: i32| bits >> slot & 1 == 1;
            let is_disabled = data.get("disabled_slots").is_some_and(is_listed)
                || data.get("disabled_slots").is_some_and(has_bit);
            inventory.set_disabled(slot, is_disabled);
        }
        let counted_from_1 = data.get::<i32>("LastInteractedSlot");
        let last_slot = counted_from_1.map(|slot| slot.saturating_sub(1));
        let last_slot = data.get("last_interacted_slot").or(last_slot);
        let cooldown: i32 = data.get("TransferCooldown").unwrap_or(0);
        let shell = Components {
            custom_name: data.field("CustomName").map(|name| self.read_text(name)),
            ..Components::default()
        };
        let contents = Contents {
            inventory,
            cooldown: cooldown.try_into().unwrap_or(0),
            last_slot: last_slot.and_then(|slot| slot.try_into().ok()),
            shell: shell.shell(),
        };
        contents.fitted_to(storage)
    }

    /// Puts the `contents` in place of those that the `data` has.
    pub(super) fn write_contents(
        self,
        storage: Storage,
        contents: &Contents,
        data: &mut Compound,
        untranslated: &mut Vec<Untranslated>,
    ) {
        data.split_off(&FIELDS);
        let (inventory, mut is_whole) = (&contents.inventory, true);
        let key = if storage == Storage::Pot {
            "item"
        } else {
            "Items"
        };
        let mut write = |stack| Nbt::from(self.write_stack(stack, &mut is_whole));
        let items = match (storage, self.edition) {
            (Storage::Pot, _) => inventory.get(0).map(write),
            (Storage::Bookshelf, Rules::Bedrock) => {
                let none = Nbt::from([("Name", "".into()), ("Count", Nbt::Byte(0))]);
                let slots = (0..storage.usable_slots()).map(|slot| inventory.get(slot));
                let books = slots.map(|book| book.map_or_else(|| none.clone(), &mut write));
                Some(Nbt::List(books.collect()))
            }
            (Storage::BrewingStand, Rules::Bedrock) => {
                let stacks = inventory.iter();
                let moved = stacks.map(|(slot, it)| (BREWING_SLOTS[usize::from(slot)], it.clone()));
                Some(self.write_slots(&moved.collect(), &mut is_whole))
            }
            _ => Some(self.write_slots(inventory, &mut is_whole)),
        };
        let state = self.state_field(storage, contents);
        for (key, value) in items.map(|items| (key, items)).into_iter().chain(state) {
            data.insert(key, value);
        }
        if let Some(name) = contents
            .shell
            .as_ref()
            .and_then(|it| it.custom_name.as_ref())
            && data
                .field("CustomName")
                .is_none_or(|styled| self.read_text(styled) != *name)
        {
            data.insert("CustomName", self.write_text(name));
        }
        if !is_whole {
            untranslated.push(Untranslated::Field(key.to_owned()));
        }
    }

    /// The field for what that sort of container keeps beside its stacks.
    fn state_field(self, storage: Storage, contents: &Contents) -> Option<(&'static str, Nbt)> {
        let disabled = contents.inventory.disabled_slots();
        let last_slot = contents.last_slot.map_or(-1, i32::from);
        Some(match (storage, self.edition) {
            (Storage::Hopper, _) => {
                let cooldown = contents.cooldown.try_into().unwrap_or(i32::MAX);
                ("TransferCooldown", Nbt::Int(cooldown))
            }
            (Storage::Crafter, Rules::Java) => (
                "disabled_slots",
                Nbt::IntArray(disabled.map(i32::from).collect()),
            ),
            (Storage::Crafter, Rules::Bedrock) => (
                "disabled_slots",
                Nbt::Short(disabled.map(|slot| 1 << slot).sum()),
            ),
            (Storage::Bookshelf, Rules::Java) => ("last_interacted_slot", Nbt::Int(last_slot)),
            (Storage::Bookshelf, Rules::Bedrock) => ("LastInteractedSlot", Nbt::Int(last_slot + 1)),
            _ => return None,
        })
    }
}

/// What of the `contents` that were read from the `data` of `java` may not be as in the game.
pub(super) fn concerns(java: &NamedState, data: &Compound, contents: &Contents) -> Vec<Concern> {
    let mut concerns = Vec::new();
    if data.field("LootTable").is_some() {
        let effect = "its loot is not generated, so it reads as empty";
        concerns.push(Concern::new(WarningKind::NotSimulated, java.name(), effect));
    }
    for (_, stack) in contents.inventory.iter() {
        if stack.name().contains(':') && stack.components().stack_limit.is_none() {
            let effect = "this item is unknown, and is taken to stack to 64";
            concerns.push(Concern::new(WarningKind::Unknown, stack.name(), effect));
        }
    }
    concerns
}

/// Sets the properties by which a bookshelf or a brewing stand shows which slots are filled.
pub(super) fn showing(java: NamedState, storage: Storage, inventory: &Inventory) -> NamedState {
    let (slots, before, after) = match storage {
        Storage::Bookshelf => (storage.usable_slots(), "slot_", "_occupied"),
        Storage::BrewingStand => (3, "has_bottle_", ""),
        _ => return java,
    };
    (0..slots).fold(java, |java, slot| {
        java.with(
            &format!("{before}{slot}{after}"),
            inventory.get(slot).is_some(),
        )
    })
}

/// The least that makes a container read `level`: redstone, unless it is a bookshelf.
pub(super) fn filled_to(level: u8, storage: Storage) -> Contents {
    let level = level.min(MAX_POWER);
    if storage == Storage::Bookshelf {
        let contents = Contents {
            last_slot: level.checked_sub(1),
            ..Contents::default()
        };
        return contents.fitted_to(storage);
    }
    Inventory::filled_to(level, storage.usable_slots()).into()
}
