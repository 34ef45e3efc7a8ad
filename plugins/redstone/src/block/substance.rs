//! Building blocks: the few ways in which they behave.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

/// How a building block treats power and pistons.
///
/// A cell that was made from a name knows more: a melon is [`Solid`](Self::Solid), yet pistons
/// break it.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Substance {
    /// A conductor: stone, wool, a barrel.
    Solid,
    /// A conductor that pistons cannot move.
    Obsidian,
    /// A conductor that pistons can push but not pull or drag: glazed terracotta.
    Glazed,
    /// A conductor that drags its neighbours along, except honey.
    Slime,
    /// Not a conductor. It drags its neighbours along, except slime.
    Honey,
    /// Not a conductor. Under [`Rules::Bedrock`](crate::Rules::Bedrock), dust on it passes power
    /// downwards.
    Glass,
    /// Not a conductor. Dust on it never passes power downwards: slabs, stairs, glowstone, chests.
    Slab,
    /// Like a slab, but pistons cannot move it.
    Fixture,
    /// Like a slab, but pistons break it: cake, plants.
    Fragile,
    /// Not a conductor, and dust turns towards it: a daylight detector, a trapped chest.
    Sensor,
    /// A conductor that dust turns towards.
    Jukebox,
}

impl Substance {
    pub(super) const fn conducts(self) -> bool {
        matches!(
            self,
            Self::Solid | Self::Obsidian | Self::Glazed | Self::Slime | Self::Jukebox
        )
    }
}
