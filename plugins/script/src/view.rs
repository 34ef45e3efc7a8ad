//! The stage: pictures, message window, menus and the reader's controls, in Bevy UI.
//!
//! The stage draws what the runner holds and keeps no copy of the story's state, so loading,
//! rolling back and reloading need no handling of their own here.

mod action;
#[cfg(feature = "audio")]
mod audio;
mod backlog;
mod button;
mod depth;
mod fonts;
mod input;
mod languages;
mod markup;
mod media;
mod menu;
mod message;
mod notice;
mod pace;
mod read_lines;
mod scenery;
mod screen;
mod slots;
mod stage;
mod theme;
mod toolbar;
mod transition;
mod typewriter;

pub use action::{StageAction, StageInput};
use bevy::{prelude::*, ui_render::UiRenderPlugin};
pub use input::StageKeys;
pub use languages::StageLanguages;
pub use media::MediaMissing;
pub use stage::{ScriptStage, StageSettings};
pub use theme::{StageLabels, StageTheme};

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
            action::plugin,
            button::plugin,
            fonts::plugin,
            input::plugin,
            message::plugin,
            notice::plugin,
            read_lines::plugin,
            scenery::plugin,
            screen::plugin,
        ))
        .add_systems(
            Update,
            (
                stage::fit_frame,
                transition::direct_scenery,
                scenery::paint_scenes,
                screen::draw_screen,
                message::draw_message,
                message::type_message,
                pace::turn_pages,
                menu::draw_menu,
                toolbar::draw_toolbar,
                notice::draw_notice,
                button::highlight_buttons,
                #[cfg(feature = "audio")]
                audio::systems(),
            )
                .chain()
                .in_set(StageSystems::Draw),
        );
        #[cfg(feature = "audio")]
        app.add_plugins(audio::plugin);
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
