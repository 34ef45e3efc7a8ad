//! An exact frame rate for Bevy, and no CPU while nothing happens.

use bevy::prelude::*;
use bevy_tickwork_core::WakePlugin;

/// The items that most users need.
pub mod prelude {
    pub use crate::PacingPlugin;
}

/// Adds the pacing systems.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PacingPlugin {}

impl Plugin for PacingPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(WakePlugin);
    }
}
