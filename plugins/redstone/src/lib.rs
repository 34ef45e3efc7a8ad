//! Minecraft-style redstone circuits for Bevy, editable while they run.

mod block;
mod space;

use bevy::prelude::*;
use bevy_tickwork_core::WakePlugin;
pub use block::{
    Block, BlockCell, BlockClass, BlockState, ButtonKind, ComparatorMode, Half, MAX_POWER,
    PlateKind, Rules, Substance,
};
pub use space::{BlockPos, ChunkPos, Facing, Heading};

/// The items that most users need.
pub mod prelude {
    pub use crate::RedstonePlugin;
}

/// Adds the redstone systems.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct RedstonePlugin {}

impl Plugin for RedstonePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(WakePlugin);
    }
}
