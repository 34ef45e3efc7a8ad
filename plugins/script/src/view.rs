//! The stage: pictures, message window, menus and the reader's controls, in Bevy UI.
//!
//! The stage draws what the runner holds and keeps no copy of the story's state, so loading,
//! rolling back and reloading need no handling of their own here.

mod dialogue;
mod fonts;
mod input;
mod scene;
mod screens;
mod stage;
mod ui;

use bevy::{prelude::*, ui_render::UiRenderPlugin};
pub use input::actions::{StageAction, StageInput};
pub use input::devices::StageKeys;
pub use scene::missing_media::MediaMissing;
pub use stage::languages::StageLanguages;
pub use stage::theme::{StageLabels, StageTheme};
pub use stage::{ScriptStage, StageSettings};

use crate::{ScriptPlugin, ScriptSystems};

/// Draws every runner that has a [`ScriptStage`], and lets the reader control it.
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
            input::actions::plugin,
            ui::button::plugin,
            fonts::plugin,
            input::devices::plugin,
            dialogue::message::plugin,
            dialogue::notice::plugin,
            dialogue::read_lines::plugin,
            scene::pictures::plugin,
            screens::navigation::plugin,
        ))
        .add_systems(
            Update,
            (
                stage::fit_frame,
                scene::transition::direct_scenery,
                scene::pictures::paint_scenes,
                screens::navigation::draw_screen,
                dialogue::message::draw_message,
                dialogue::message::type_message,
                dialogue::advance::turn_pages,
                dialogue::menu::draw_menu,
                dialogue::toolbar::draw_toolbar,
                dialogue::notice::draw_notice,
                ui::button::highlight_buttons,
                #[cfg(feature = "audio")]
                scene::audio::systems(),
            )
                .chain()
                .in_set(StageSystems::Draw),
        );
        #[cfg(feature = "audio")]
        app.add_plugins(scene::audio::plugin);
    }

    fn finish(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<ScriptPlugin>(),
            "`ScriptViewPlugin` shows what `ScriptPlugin` runs: add that too"
        );
    }
}

/// The stage's work in [`Update`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StageSystems {
    /// Turns key presses into [`StageInput`], before the script runs.
    Input,
    /// Brings pictures, text and sound up to date, after the script has run.
    Draw,
}
