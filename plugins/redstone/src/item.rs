//! Items: stacks of them, the slots that hold them, and what can be crafted from them.
//!
//! Items have Java's names in both editions. `item/items.txt` has all that the simulation knows of
//! each, and `item/recipes.txt` what a crafter can make.

mod inventory;
mod kind;
mod recipe;
mod stack;
mod traits;

pub(crate) use self::{
    inventory::Contents,
    kind::{Components, RawComponents},
    recipe::leftover,
    traits::{Dispensing, Trait},
};
pub use self::{inventory::Inventory, stack::ItemStack};
