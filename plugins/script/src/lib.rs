//! A story script VM for Bevy, with saves that survive edits.

use bevy::prelude::*;
use bevy_tickwork_core::WakePlugin;

/// The items that most users need.
pub mod prelude {
    pub use crate::ScriptPlugin;
}

/// Adds the script systems.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ScriptPlugin {}

impl Plugin for ScriptPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(WakePlugin);
    }
}
