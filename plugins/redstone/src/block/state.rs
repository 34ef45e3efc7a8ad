//! What a block is doing.

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

/// The strongest signal.
pub const MAX_POWER: u8 = 15;
/// The highest note of a note block.
pub(crate) const MAX_PITCH: u8 = 24;
/// The longest delay of a repeater.
pub(crate) const MAX_DELAY: u8 = 4;

/// What a block is doing now.
///
/// On an entity it gives the state that the block starts in, and from then on follows the circuit.
#[derive(Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
#[reflect(Default)]
#[type_path = "bevy_tickwork_redstone::block"]
#[non_exhaustive]
pub struct BlockState {
    /// The strength, 0 to 15, that a source gives, dust carries or a consumer receives.
    pub power: u8,
    /// Whether a consumer is lit, open, extended, locked (a hopper) or triggered. For all else, whether `power` is above 0.
    pub active: bool,
    /// Whether a repeater is locked.
    pub locked: bool,
}

impl BlockState {
    /// Without power.
    pub const OFF: Self = Self::powered(0);
    /// At full power, and so lit, pressed, open or extended.
    pub const ON: Self = Self::powered(MAX_POWER);

    /// At this strength, or 15 if it is more, and active if it is above 0.
    pub const fn powered(power: u8) -> Self {
        Self {
            power: if power > MAX_POWER { MAX_POWER } else { power },
            active: power > 0,
            locked: false,
        }
    }

    /// At full power or none.
    pub(crate) const fn on_if(is_on: bool) -> Self {
        if is_on { Self::ON } else { Self::OFF }
    }

    /// Lit, open or extended, or not, whatever the power.
    #[must_use]
    pub const fn with_active(self, active: bool) -> Self {
        Self { active, ..self }
    }
}
