//! The editor's file: opening, saving, and never losing unsaved work.

mod opening;
mod question;
mod saving;
mod storage;
mod unsaved;
mod writing;

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;

use self::{
    opening::Opening,
    question::Doubt,
    saving::{Saves, Target},
    unsaved::Leaving,
    writing::Home,
};
pub use self::{
    question::{Answer, FileQuestion},
    storage::{EditorStorage, Recoverable},
};
use super::RedstoneEditor;
use crate::{Build, BuildFormat, Rules, Signals};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<EditorFile>()
        .register_type::<CustomFileDialogs>()
        .add_observer(prompt)
        .add_plugins((
            opening::plugin,
            saving::plugin,
            storage::plugin,
            unsaved::plugin,
        ));
}

/// Where the [`RedstoneEditor`]'s build came from, and whether it is saved. A [`FileAction`]
/// changes it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_redstone::{EditorFile, FileAction};
/// fn save_if_needed(mut commands: Commands, file: Single<&EditorFile>) {
///     if file.has_unsaved_edits() && file.path().is_some() {
///         commands.trigger(FileAction::Save);
///     }
/// }
/// # bevy::ecs::system::assert_is_system(save_if_needed);
/// ```
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default)]
pub struct EditorFile {
    #[reflect(ignore)]
    opened: Option<Arc<Opened>>,
    #[reflect(ignore)]
    home: Option<Home>,
    #[reflect(ignore)]
    opening: Option<Opening>,
    #[reflect(ignore)]
    saves: Saves,
    #[reflect(ignore)]
    doubt: Option<Doubt>,
    #[reflect(ignore)]
    leaving: Option<Leaving>,
    /// The game tick at which the build was opened or last saved.
    saved_at: Option<u64>,
    /// The blocks have changed since a save last took them.
    differs: bool,
    /// The names differ from those that it took.
    is_amended: bool,
    #[reflect(ignore)]
    saved_names: Signals,
    /// Changes from before then are in no file: the save is under way or has failed, or they were
    /// recovered.
    is_behind: bool,
    /// Counts the user's changes.
    revision: u64,
    /// The user has agreed to lose the changes, and has made none since.
    may_discard: bool,
    /// The same for a recording, while the window is closing.
    may_discard_recording: bool,
}

/// A build as it was when it was opened.
#[derive(Debug)]
pub(super) struct Opened {
    name: Option<String>,
    home: Option<Home>,
    format: Option<BuildFormat>,
    /// The size of its file's box.
    size: Option<UVec3>,
}

/// Trigger it to open or save the [`RedstoneEditor`]'s build.
///
/// Whatever would lose something waits for the answer to [`EditorFile::question`].
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub enum FileAction {
    /// Starts an empty circuit, which runs.
    New(Rules),
    /// Opens a file, paused and as it was saved.
    Open(PathBuf),
    /// Opens a build that has no file, such as one that is part of the program.
    OpenBuild {
        /// What to call it, and to suggest when it is saved.
        name: String,
        /// The build.
        build: Build,
    },
    /// Opens the build's own file again.
    Revert,
    /// Writes the build's own file, or asks for a name if it has none.
    Save,
    /// Writes that file, which is the build's own from then on. It asks before replacing one.
    ///
    /// The extension names the format, and the build's own is added to a name that has no known one.
    /// One of the other edition exports the build, and leaves it unsaved.
    SaveAs(PathBuf),
    /// The same, for when the user has already agreed to replace what is there.
    SaveOver(PathBuf),
    /// Saves beside the file that was opened, and leaves that as it is.
    SaveCopy,
    /// Opens the [`Recoverable`] work in that folder. It is unsaved, and belongs to the file that it did
    /// before.
    Recover(PathBuf),
    /// Deletes the [`Recoverable`] work in that folder.
    DiscardRecoverable(PathBuf),
    /// Empties the list of [recent files](EditorStorage::recent).
    ClearRecent,
    /// Answers the [`EditorFile::question`].
    Answer(Answer),
}

/// Trigger it for a file command that may need the user to choose something first.
///
/// The choosing is left to [`CustomFileDialogs`]. Without those, both kinds of save write a
/// [copy](FileAction::SaveCopy), and the rest do nothing.
#[derive(Event, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FilePrompt {
    /// Asks for an edition, and starts an empty circuit.
    New,
    /// Asks for a file, and opens it.
    Open,
    /// Saves, and asks for a name only if the build has no file.
    Save,
    /// Asks for a name, and saves.
    SaveAs,
}

/// On a [`RedstoneEditor`], says that the app has dialogs for files, so that the editor shows none.
///
/// They must show each [`EditorFile::question`], and find a name while
/// [`EditorFile::wants_name`]. The workbench has them.
#[derive(Component, Reflect, Debug, Default, Clone, Copy)]
#[reflect(Component, Default)]
pub struct CustomFileDialogs;

impl EditorFile {
    /// Whether the build differs from its file: by an edit, a flipped lever, a piston or the app's
    /// own code. Power does not count, nor do items that the circuit itself moves.
    pub fn has_unsaved_edits(&self) -> bool {
        self.differs || self.is_amended || self.is_behind
    }

    /// The file that [`FileAction::Save`] writes. An asset and a new circuit have none.
    pub fn path(&self) -> Option<&Path> {
        Some(&self.home.as_ref()?.path)
    }

    /// What to call the build: the name of its file or asset, or else "New circuit".
    pub fn name(&self) -> Cow<'_, str> {
        self.given_name().unwrap_or("New circuit".into())
    }

    /// What to suggest that a circuit with these rules be saved as.
    pub fn suggested_path(&self, rules: Rules) -> PathBuf {
        let name = self.given_name().unwrap_or("circuit".into());
        let path = self.path().unwrap_or(Path::new(&*name));
        path.with_extension(self.format(rules).extension())
    }

    /// Whether anything has been opened, or a new circuit asked for.
    pub fn has_started(&self) -> bool {
        self.opened.is_some()
    }

    /// Whether a save is under way.
    pub fn is_saving(&self) -> bool {
        self.saves.is_running() || self.saves.is_waiting() && self.doubt.is_none()
    }

    /// Whether a save waits for [`FileAction::SaveAs`], [`FileAction::SaveOver`] or
    /// [`Answer::Cancel`].
    pub fn wants_name(&self) -> bool {
        matches!(self.doubt, Some(Doubt::Name))
    }

    /// What the user has to answer before the editor goes on.
    pub fn question(&self) -> Option<FileQuestion> {
        match (&self.doubt, &self.leaving) {
            (Some(doubt), _) => doubt.question(),
            (_, Some(leaving)) if leaving.is_asking() && !self.is_saving() => {
                Some(leaving.threat.question(&self.name()))
            }
            _ => None,
        }
    }

    /// Whether the editor waits for an answer, or for the save that was the answer. It takes no keys
    /// or clicks meanwhile.
    pub fn is_asking(&self) -> bool {
        self.doubt.is_some() || self.leaving.is_some()
    }

    /// The game tick at which the build was opened or last saved.
    pub(super) fn saved_at(&self) -> Option<u64> {
        self.saved_at
    }

    pub(super) fn mark_names_saved(&mut self, names: &Signals) {
        (self.saved_names, self.is_amended) = (names.clone(), false);
    }

    pub(super) fn opened(&self) -> Option<&Arc<Opened>> {
        self.opened.as_ref()
    }

    /// For when the circuit has become another, whose save must not replace that of this one.
    pub(super) fn start_over(&mut self, opened: Option<Arc<Opened>>) {
        self.saves.let_finish();
        *self = Self {
            home: opened.as_ref().and_then(|it| it.home.clone()),
            opened,
            ..default()
        };
    }

    fn given_name(&self) -> Option<Cow<'_, str>> {
        match self.path() {
            Some(path) => Some(path.file_name()?.to_string_lossy()),
            None => Some(self.opened.as_ref()?.name.as_ref()?.into()),
        }
    }

    /// Only a file's own format holds all of it.
    fn format(&self, rules: Rules) -> BuildFormat {
        let own = self.home.as_ref().map(|home| home.format);
        match (own.or_else(|| self.opened.as_ref()?.format), rules) {
            (Some(own), _) if own.rules() == rules => own,
            (_, Rules::Bedrock) => BuildFormat::Mcstructure,
            (_, Rules::Java) => BuildFormat::Schem,
        }
    }

    fn box_size(&self) -> Option<UVec3> {
        self.opened.as_ref()?.size
    }
}

fn prompt(
    prompt: On<FilePrompt>,
    editor: Single<(&mut EditorFile, Has<CustomFileDialogs>), With<RedstoneEditor>>,
) {
    let (mut file, has_dialogs) = editor.into_inner();
    match *prompt {
        FilePrompt::Save if has_dialogs => file.request_save(Target::Own),
        FilePrompt::Save | FilePrompt::SaveAs => file.request_save(Target::Unnamed),
        FilePrompt::New | FilePrompt::Open => {}
    }
}

#[cfg(test)]
mod tests;
