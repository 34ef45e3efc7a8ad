//! Items: stacks of them, the slots that hold them, and what can be crafted from them.
//!
//! Items have Java's names in both editions. `item/items.txt` has all that the simulation knows of
//! each, and `item/recipes.txt` what a crafter can make.

mod inventory;
mod kind;
mod names;
mod recipe;
mod stack;
mod traits;

use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

use self::inventory::SavedInventory;
pub use self::stack::ItemStack;
pub(crate) use self::{
    inventory::Contents,
    kind::{Components, RawComponents},
    names::names,
    recipe::leftover,
    traits::{Dispensing, Trait},
};

/// Stacks in slots, which count from 0. How many slots there are is up to the container.
///
/// ```
/// # use bevy_tickwork_redstone::{Inventory, ItemStack};
/// let mut grid = Inventory::from_iter([(0, ItemStack::new("oak_planks", 5))]);
/// grid.set(3, ItemStack::new("birch_planks", 1));
/// assert_eq!(grid.count("oak_planks"), 5);
/// assert_eq!(grid.crafts(), Some(ItemStack::new("stick", 4)));
/// ```
#[derive(Reflect, Serialize, Deserialize, Default, Clone, PartialEq, Eq, Hash)]
#[reflect(opaque, Default, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(from = "SavedInventory", into = "SavedInventory")]
pub struct Inventory {
    /// It never ends in an empty slot.
    slots: Vec<Option<ItemStack>>,
    /// A bit for each of a crafter's slots. One that holds a stack is never disabled.
    disabled: u16,
}
