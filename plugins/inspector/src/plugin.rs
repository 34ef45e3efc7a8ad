//! The plugin, which shares egui with the app.

use bevy::prelude::*;
use bevy_egui::{EguiGlobalSettings, EguiPlugin};
use bevy_tickwork_core::TickPlugin;

use crate::{InspectorPanels, clock, input, panels, repaint, window};

/// Adds the inspector window, with a panel for each tickwork plugin in the app.
///
/// Add it after `DefaultPlugins`. It uses your `EguiPlugin`, whether that comes before or after
/// it, and otherwise adds one. egui draws through the first camera.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct InspectorPlugin {}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        EguiHostPlugin::add_to(app);
        app.init_resource::<InspectorPanels>().add_plugins((
            TickPlugin::default(),
            clock::plugin,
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

/// Sees that there is an egui, that input to our panels stays there, and that they let the app idle.
pub(crate) struct EguiHostPlugin;

impl EguiHostPlugin {
    pub fn add_to(app: &mut App) {
        if !app.is_plugin_added::<Self>() {
            app.add_plugins(Self);
        }
    }
}

impl Plugin for EguiHostPlugin {
    fn build(&self, app: &mut App) {
        // Now, so that an app can change them even if egui is only added in `finish`.
        app.init_resource::<EguiGlobalSettings>()
            .add_plugins((input::plugin, repaint::plugin));
    }

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
            // Bevy does not finish a plugin that is added this late.
            EguiPlugin::default().finish(app);
        }
    }
}
