use bevy::prelude::*;
use bevy_egui::EguiPlugin;
use bevy_tickwork_core::WakePlugin;

use crate::{InspectorPanels, clock, input, panels, repaint, window};

/// Adds the inspector window, with a panel for each tickwork plugin in the app.
///
/// Add it after `DefaultPlugins`, and after your own `EguiPlugin` if you have one. egui draws
/// through the first camera.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct InspectorPlugin {}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        app.init_resource::<InspectorPanels>().add_plugins((
            WakePlugin,
            clock::plugin,
            input::plugin,
            repaint::plugin,
            window::plugin,
        ));
    }

    // By now every plugin has been added, in whatever order.
    fn finish(&self, app: &mut App) {
        for add_panel in panels::BUILT_IN {
            add_panel(app);
        }
    }
}
