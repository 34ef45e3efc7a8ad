//! What the editor keeps from one run of the app to the next.

mod backup;
mod recent;
mod slot;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_tickwork_core::WakeSystems;

pub use self::slot::Recoverable;
use self::{backup::Backup, recent::Recent};
use super::{EditorFile, FileAction, opening::Purpose, saving::AtExit};
use crate::{
    OpenBuild,
    editor::{
        Notice, RedstoneEditor,
        file_events::{Saved, Started},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act)
        .add_observer(note_start)
        .add_observer(note_save)
        .add_systems(
            Last,
            (
                (backup::keep_up, recent::write).in_set(WakeSystems::Request),
                (backup::finish, recent::finish)
                    .after(AtExit)
                    .run_if(on_message::<AppExit>),
            )
                .run_if(resource_exists::<EditorStorage>),
        );
}

/// Has the editor list recent files, and keep a copy of unsaved work to recover after a crash. Without
/// this resource it does neither.
///
/// Any number of apps can use one folder at a time.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_tickwork_core::data_dir;
/// # use bevy_tickwork_redstone::EditorStorage;
/// # let mut app = App::new();
/// if let Some(folder) = data_dir("my-editor") {
///     app.insert_resource(EditorStorage::open(folder));
/// }
/// ```
#[derive(Resource, Debug)]
pub struct EditorStorage {
    recent: Recent,
    recoverable: Vec<Recoverable>,
    backup: Backup,
}

impl EditorStorage {
    /// Reads what earlier runs have left in the folder, which is made when it is first needed.
    pub fn open(folder: impl AsRef<Path>) -> Self {
        let recovery = folder.as_ref().join("recovery");
        Self {
            recent: Recent::open(folder.as_ref().join("recent.ron")),
            recoverable: Recoverable::find(&recovery),
            backup: Backup::new(recovery),
        }
    }

    /// The files that were last opened or saved, the latest first.
    pub fn recent(&self) -> &[PathBuf] {
        self.recent.paths()
    }

    /// The work that earlier runs left unsaved, the latest first. It stays on disk until it is
    /// [discarded](FileAction::DiscardRecoverable), or [recovered](FileAction::Recover) and saved.
    pub fn recoverable(&self) -> &[Recoverable] {
        &self.recoverable
    }

    /// Whether a copy of the unsaved work, or the list of recent files, is being written.
    pub fn is_writing(&self) -> bool {
        self.backup.is_writing() || self.recent.is_writing()
    }
}

fn act(
    action: On<FileAction>,
    mut commands: Commands,
    mut storage: If<ResMut<EditorStorage>>,
    editor: Single<(Entity, &mut RedstoneEditor, &mut EditorFile)>,
) {
    let (entity, mut editor, mut file) = editor.into_inner();
    let find = |folder| {
        storage
            .recoverable
            .iter()
            .position(|it| it.folder() == folder)
    };
    match &*action {
        FileAction::ClearRecent => storage.recent.clear(),
        FileAction::Recover(folder) => {
            match find(folder).map(|it| storage.recoverable[it].read()) {
                Some(Ok((path, about))) => {
                    let purpose = Purpose::Recover(about.name.clone(), about.home.clone());
                    let open = file.begin_opening(OpenBuild::file(path), purpose);
                    commands.entity(entity).insert(open);
                }
                Some(Err(cause)) => editor.report(Notice::Problem(cause.to_owned())),
                None => {
                    let problem = format!("There is nothing to recover in {}.", folder.display());
                    editor.report(Notice::Problem(problem));
                }
            }
        }
        FileAction::DiscardRecoverable(folder) => {
            if let Some(index) = find(folder) {
                storage.recoverable.remove(index).into_slot().remove();
            }
        }
        _ => {}
    }
}

fn note_start(
    started: On<Started>,
    mut storage: If<ResMut<EditorStorage>>,
    editors: Query<(&EditorFile, &OpenBuild)>,
) {
    let Ok((file, open)) = editors.get(started.entity) else {
        return;
    };
    storage.backup.forget();
    let folder = open.file_path().and_then(Path::parent);
    let mut recoverable = storage.recoverable.iter();
    let index = recoverable.position(|it| Some(it.folder()) == folder);
    if let Some(index) = index.filter(|_| file.has_unsaved_edits()) {
        let slot = storage.recoverable.remove(index).into_slot();
        storage.backup.adopt(slot, file.revision);
    }
    if let Some(path) = file.path() {
        storage.recent.add(path);
    }
}

fn note_save(saved: On<Saved>, mut storage: If<ResMut<EditorStorage>>, files: Query<&EditorFile>) {
    storage.backup.forget();
    if let Some(path) = files.get(saved.entity).ok().and_then(EditorFile::path) {
        storage.recent.add(path);
    }
}
