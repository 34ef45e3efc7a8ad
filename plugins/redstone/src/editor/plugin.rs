//! The plugin that adds both the view and the editor.

use bevy::{pbr::PbrPlugin, prelude::*, ui_widgets::ButtonPlugin};

use crate::{RedstonePlugin, view};

/// Draws every circuit that has a [`CircuitView`](crate::CircuitView), and runs a
/// [`RedstoneEditor`](crate::RedstoneEditor) if there is one.
///
/// Add it after `DefaultPlugins` and [`RedstonePlugin`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct RedstoneViewPlugin {}

impl Plugin for RedstoneViewPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<PbrPlugin>() && app.is_plugin_added::<RedstonePlugin>(),
            "add `DefaultPlugins`, with 3D rendering, and `RedstonePlugin` before `RedstoneViewPlugin`"
        );
        app.add_plugins((view::plugin, super::plugin));
    }

    fn finish(&self, app: &mut App) {
        // Not in `build`, as the app may add `UiWidgetsPlugins` after this plugin.
        if !app.is_plugin_added::<ButtonPlugin>() {
            app.add_plugins(ButtonPlugin);
        }
    }
}
