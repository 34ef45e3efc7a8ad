//! Redraws a part of the stage only when what it shows has changed.

use bevy::prelude::*;

use super::scaled_theme::ScaledTheme;

/// What a part of the stage was last drawn from; `None` while it is not shown.
#[derive(Component)]
pub(crate) struct Drawn<T: Send + Sync + 'static>(Option<T>);

impl<T: Send + Sync> Default for Drawn<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq + Send + Sync> Drawn<T> {
    /// Empties `node` if it is out of date, and returns what should now be drawn into it.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        node: Entity,
        theme: &Ref<ScaledTheme>,
        wanted: Option<T>,
    ) -> Option<&T> {
        if self.0 == wanted && !theme.is_changed() {
            return None;
        }
        commands.entity(node).despawn_children();
        self.0 = wanted;
        self.0.as_ref()
    }
}
