//! The plugin and the order of its systems.

use bevy::{prelude::*, ui_render::UiRenderPlugin, ui_widgets::ButtonPlugin};

use super::{dialogue, fonts, input, saving, scene, screens, spawn, stage, ui};
use crate::{ScriptPlugin, ScriptSystems};

/// Draws every runner that has a [`ScriptStage`](crate::ScriptStage), and lets the reader control it.
///
/// Add it after `DefaultPlugins`, along with [`ScriptPlugin`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ScriptViewPlugin {}

impl Plugin for ScriptViewPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<UiRenderPlugin>(),
            "`ScriptViewPlugin` draws with Bevy UI: add it after `DefaultPlugins`"
        );
        app.configure_sets(
            Update,
            (StageSystems::Input, ScriptSystems::Run, StageSystems::Draw).chain(),
        )
        .add_plugins((
            stage::plugin,
            ui::plugin,
            fonts::plugin,
            scene::plugin,
            dialogue::plugin,
            screens::plugin,
            input::plugin,
            spawn::plugin,
            saving::plugin,
        ))
        .add_systems(
            Update,
            (input::read_keys, dialogue::open_read_lines).in_set(StageSystems::Input),
        )
        .add_systems(
            Update,
            (
                ui::fit_frame,
                scene::update_transition,
                scene::update_materials,
                screens::draw_screen,
                dialogue::draw_message,
                dialogue::type_message,
                dialogue::auto_advance,
                dialogue::draw_menu,
                dialogue::draw_toolbar,
                dialogue::draw_notice,
                ui::highlight_buttons,
                input::let_pointer_pass,
                #[cfg(feature = "audio")]
                scene::audio_systems(),
            )
                .chain()
                .in_set(StageSystems::Draw),
        );
    }

    fn finish(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<ScriptPlugin>(),
            "`ScriptViewPlugin` shows what `ScriptPlugin` runs: add that too"
        );
        // Not in `build`, as the app may add `UiWidgetsPlugins` after this plugin.
        if !app.is_plugin_added::<ButtonPlugin>() {
            app.add_plugins(ButtonPlugin);
        }
    }
}

/// The stage's work in [`Update`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StageSystems {
    /// Turns key presses into [`StageInput`](crate::StageInput), before the script runs.
    Input,
    /// Brings pictures, text and sound up to date, after the script has run.
    Draw,
}
