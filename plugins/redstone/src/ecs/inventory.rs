//! The items of a block entity.

use bevy::prelude::*;

use crate::{Block, Inventory, ItemStack};

/// What the container that this entity stands for holds. Changing it edits the circuit, and it
/// follows the simulation.
///
/// One that is added empty takes up what the block already has. A [`Block::Container`] that is only a
/// level becomes a barrel, or a chest if it does not conduct. Stacks for which the block lacks
/// [slots](crate::Circuit::slot_count) are refused, with a warning.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_redstone::{BlockInventory, ItemDispensed, ItemStack, prelude::*};
/// fn spawn_trap(mut commands: Commands) {
///     let arrows = BlockInventory::from_iter([(0, ItemStack::new("arrow", 16))]);
///     let dispenser = Block::Dispenser { facing: Facing::East };
///     commands.spawn((dispenser, BlockPos::new(0, 0, 0), arrows)).observe(
///         |shot: On<ItemDispensed>, traps: Query<&BlockInventory>| -> Result {
///             info!("{} arrows are left", traps.get(shot.entity)?.count("arrow"));
///             Ok(())
///         },
///     );
/// }
/// # bevy::ecs::system::assert_is_system(spawn_trap);
/// ```
#[derive(Component, Reflect, Deref, DerefMut, Debug, Default, Clone, PartialEq, Eq, Hash)]
#[reflect(Component, Default)]
#[require(Block)]
pub struct BlockInventory(pub Inventory);

impl BlockInventory {
    /// Fills or empties `slot`: see [`Inventory::set`].
    // Without this, Bevy's prelude would have the call mean `Reflect::set`.
    pub fn set(&mut self, slot: u8, stack: impl Into<Option<ItemStack>>) -> Option<ItemStack> {
        self.0.set(slot, stack)
    }
}

impl FromIterator<(u8, ItemStack)> for BlockInventory {
    fn from_iter<I: IntoIterator<Item = (u8, ItemStack)>>(stacks: I) -> Self {
        Self(stacks.into_iter().collect())
    }
}
