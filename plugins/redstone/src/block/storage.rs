//! The sorts of block that hold items.

use serde::{Deserialize, Serialize};

use super::Heading;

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
