//! The two editions of the game.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

/// Which edition of the game a circuit behaves like.
#[derive(Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// All components step together, on every second game tick.
    #[default]
    Bedrock,
    /// Each component schedules its own ticks, which run by priority.
    Java,
}
