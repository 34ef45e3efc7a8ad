//! Snake for Bevy: a game, a drop-in mini-game, and a rules engine for bots.

use bevy::prelude::*;
use bevy_tickwork_core::WakePlugin;

/// The items that most users need.
pub mod prelude {
    pub use crate::SnakePlugin;
}

/// Adds the snake systems.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SnakePlugin {}

impl Plugin for SnakePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(WakePlugin);
    }
}
