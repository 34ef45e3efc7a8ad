//! Timed events and tweens for Bevy that cost nothing while they wait.

use bevy::prelude::*;
use bevy_tickwork_core::WakePlugin;

/// The items that most users need.
pub mod prelude {
    pub use crate::TimersPlugin;
}

/// Adds the timers systems.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct TimersPlugin {}

impl Plugin for TimersPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(WakePlugin);
    }
}
