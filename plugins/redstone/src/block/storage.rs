//! The sorts of block that hold items.

use serde::{Deserialize, Serialize};

use super::{Block, BlockCell, Heading, form::Form};

/// A sort of block that holds items, or takes them from a hopper.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    Chest {
        /// The side on which the rest of a double chest is.
        other_half: Option<Heading>,
        /// Whether its slots come first in a double chest.
        is_first: bool,
    },
    Barrel,
    ShulkerBox,
    Hopper,
    Dropper,
    Dispenser,
    Crafter,
    /// Of any of the three kinds.
    Furnace,
    BrewingStand,
    /// A decorated pot.
    Pot,
    Composter,
    Jukebox,
    /// A chiseled bookshelf.
    Bookshelf,
}

impl Storage {
    /// How many stacks the block holds. Each half of a double chest has its own.
    pub const fn slots(self) -> usize {
        match self {
            Self::Chest { .. } | Self::Barrel | Self::ShulkerBox => 27,
            Self::Dropper | Self::Dispenser | Self::Crafter => 9,
            Self::Bookshelf => 6,
            Self::Hopper | Self::BrewingStand => 5,
            Self::Furnace => 3,
            Self::Pot | Self::Jukebox => 1,
            Self::Composter => 0,
        }
    }

    /// Whether it is a building block with no form of its own.
    pub(super) fn is_plain(self) -> bool {
        use Storage::{Chest, Crafter, Dispenser, Dropper, Hopper, ShulkerBox};
        !matches!(
            self,
            Chest { .. } | ShulkerBox | Hopper | Dropper | Dispenser | Crafter
        )
    }
}

impl BlockCell {
    /// What sort of holder of items it is. A bare [`Block::Container`] is only a level, and none.
    #[inline]
    pub(crate) fn storage(self) -> Option<Storage> {
        match self.block {
            Block::Hopper { .. } => Some(Storage::Hopper),
            Block::Dropper { .. } => Some(Storage::Dropper),
            Block::Dispenser { .. } => Some(Storage::Dispenser),
            Block::Crafter { .. } => Some(Storage::Crafter),
            _ => match self.traits?.form {
                Form::Chest { facing, half } => Some(Storage::Chest {
                    other_half: half.map(|it| it.other().of(facing)),
                    is_first: half != Some(super::form::Hand::Left),
                }),
                Form::ShulkerBox { .. } => Some(Storage::ShulkerBox),
                Form::Holder(storage) => Some(storage),
                _ => None,
            },
        }
    }
}
