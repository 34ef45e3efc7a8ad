//! The editor: a palette, undo, a layer cut and saving, on top of a [`CircuitView`].

pub(crate) mod actions;
pub(crate) mod adjusting;
mod backdrop;
pub(crate) mod camera;
mod cursor;
pub(crate) mod debugger;
mod editing;
mod file_events;
pub(crate) mod files;
pub(crate) mod guides;
pub(crate) mod hand;
pub(crate) mod hud;
mod icons;
mod input;
pub(crate) mod keys;
mod labels;
mod palette;
mod past;
mod placing;
pub(crate) mod plugin;
pub(crate) mod recorder;
mod recording;
mod rewinding;
pub(crate) mod selection;
pub(crate) mod signals;
pub(crate) mod slicing;
mod stacks;
pub(crate) mod warnings;

use std::{path::Path, sync::Arc};

use bevy::prelude::*;

use self::hand::EditorHand;
use crate::{
    BlockChange, CircuitView, EditHistory, Signals, block::PALETTE,
    ecs::open_build::NeedsConfirmation,
};

/// The changes, or why there can be none.
type Plan = Result<Vec<BlockChange>, &'static str>;

fn plugin(app: &mut App) {
    app.register_type::<RedstoneEditor>()
        .configure_sets(Update, (EditorSystems::Input, EditorSystems::Show).chain())
        .add_plugins(actions::plugin)
        .add_plugins(backdrop::plugin)
        .add_plugins(adjusting::plugin)
        .add_plugins(camera::plugin)
        .add_plugins(cursor::plugin)
        .add_plugins(debugger::plugin)
        .add_plugins(files::plugin)
        .add_plugins(guides::plugin)
        .add_plugins(hand::plugin)
        .add_plugins(hud::plugin)
        .add_plugins(input::plugin)
        .add_plugins(keys::plugin)
        .add_plugins(labels::plugin)
        .add_plugins(recording::plugin)
        .add_plugins(rewinding::plugin)
        .add_plugins(selection::plugin)
        .add_plugins(signals::plugin)
        .add_plugins(slicing::plugin)
        .add_plugins(warnings::plugin);
}

#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum EditorSystems {
    Input,
    Show,
}

/// Lets the user edit the circuit on this entity while it runs.
///
/// There can be one at a time. It takes keys and dropped files only while there is an
/// [`EditorCamera`](crate::EditorCamera), and [`EditorHud`](crate::EditorHud) shows its palette and buttons.
///
/// A build opens paused, as it was saved. With unsaved changes, the editor asks before the window
/// closes and before an [`OpenBuild`](crate::OpenBuild) replaces the circuit.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_redstone::{EditorCamera, EditorHud, OpenBuild, RedstoneEditor};
/// fn open_editor(mut commands: Commands) {
///     commands.spawn((RedstoneEditor::default(), OpenBuild::file("door.mcstructure")));
///     commands.spawn(EditorCamera::default());
///     commands.spawn(EditorHud::default());
/// }
/// # bevy::ecs::system::assert_is_system(open_editor);
/// ```
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default)]
#[require(CircuitView, EditorHand, NeedsConfirmation)]
#[require(Signals, signals::SignalNaming, recorder::Recorder)]
#[require(files::EditorFile, warnings::EditorWarnings)]
#[require(guides::EditorGuides)]
#[require(selection::EditorSelection)]
pub struct RedstoneEditor {
    tool: Tool,
    #[reflect(ignore)]
    history: Arc<EditHistory>,
    notice: Option<Notice>,
}

/// What clicks on the circuit do.
#[derive(Reflect, Debug, Default, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// The left button picks a block, and the right one uses it.
    #[default]
    Point,
    /// The left button breaks a block, and the right one places what is held.
    Build,
    /// The two buttons set the corners of the selection.
    Wand,
}

/// A message for the user, which stays until their next action.
#[derive(Reflect, Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    /// What an action has done.
    Done(String),
    /// Why an action has failed.
    Problem(String),
}

impl RedstoneEditor {
    /// What clicks on the circuit do.
    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// The edits that can be undone and redone.
    pub fn history(&self) -> &EditHistory {
        &self.history
    }

    /// What the last action had to tell the user.
    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    /// Tells the user something.
    pub fn report(&mut self, notice: Notice) {
        self.notice = Some(notice);
    }
}

/// What a notice calls a file.
fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.display().to_string()
}
