//! The components that an app sets on a stage. [`ScriptStage`] brings the others with it.
//!
//! A `type_path` attribute in this folder keeps the name that saved scenes know the type by.

mod action;
mod keys;
mod languages;
mod settings;
mod theme;

pub use action::{StageAction, StageInput};
use bevy::prelude::*;
pub use keys::StageKeys;
pub use languages::StageLanguages;
use serde::{Deserialize, Serialize};
pub use settings::StageSettings;
pub(super) use theme::fill_label;
pub use theme::{StageLabels, StageTheme};

use crate::ecs::Pace;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<ScriptStage>()
        .register_type::<StageKeys>()
        .register_type::<StageLanguages>()
        .register_type::<StageSettings>()
        .register_type::<StageTheme>();
}

/// Shows the [`ScriptRunner`](crate::ScriptRunner) on the same entity.
///
/// The entity is a UI node that fills its parent, or the window; give it a [`Node`] to place it
/// elsewhere. [`StageTheme`], [`StageSettings`], [`StageKeys`] and [`StageLanguages`] come with it,
/// and may be changed at any time. Saving and loading are offered when there is a
/// [`SaveSlots`](crate::SaveSlots) resource.
///
/// Under rollback networking no kind of stage takes input or holds its script, as that would change
/// the game on one machine alone.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_script::prelude::*;
/// fn start_story(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(Camera2d);
///     commands.spawn((ScriptRunner::new(assets.load("story/main.adv")), ScriptStage::Full));
/// }
/// ```
#[derive(
    Component, Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq,
)]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(
    Node { width: percent(100), height: percent(100), ..default() },
    Pickable::IGNORE,
    StageTheme,
    StageSettings,
    StageKeys,
    StageLanguages
)]
#[non_exhaustive]
pub enum ScriptStage {
    /// A whole visual novel.
    #[default]
    Full,
    /// Text, menus and controls over your game. The script's pictures are not drawn.
    Dialogue,
    /// Pictures and sound, under text and menus of your own. It takes no input.
    Scenery,
    /// Text and menus over your game, with no controls. It takes no input and waits for no sound:
    /// your systems move the script on.
    Captions,
}

impl ScriptStage {
    pub(super) fn has_scenery(self) -> bool {
        matches!(self, Self::Full | Self::Scenery)
    }

    pub(super) fn has_dialogue(self) -> bool {
        self != Self::Scenery
    }

    /// Whether it only shows its runner, and never acts on it.
    pub(super) fn is_passive(self, pace: Pace) -> bool {
        self == Self::Captions || pace == Pace::Rollback
    }
}
