//! Starting on another build: a file, a new circuit, or the same file again.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;

use super::{
    CustomFileDialogs, EditorFile, FileAction, Opened,
    question::{Doubt, Threat},
    writing::{self, Fingerprint, Home},
};
use crate::{
    BuildFailed, BuildOpened, Circuit, CircuitView, OpenBuild, RedstoneClock,
    editor::{
        EditorSystems, Notice, RedstoneEditor, camera::EditorCamera, file_events::Started, name_of,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act)
        .add_observer(start_afresh)
        .add_observer(forget_replaced_circuit)
        .add_observer(report_failure)
        .add_systems(Update, open_dropped_file.in_set(EditorSystems::Input));
}

/// Why the editor has inserted an [`OpenBuild`].
#[derive(Debug)]
pub(super) struct Opening {
    /// Tells it from one that the app has inserted since.
    path: Option<PathBuf>,
    purpose: Purpose,
}

#[derive(Debug)]
pub(super) enum Purpose {
    Open,
    New,
    Named(String),
    Revert,
    /// With the name and the file that the work had.
    Recover(Option<String>, Option<Home>),
}

impl EditorFile {
    /// Returns `open`, to be inserted.
    pub(super) fn begin_opening(&mut self, open: OpenBuild, purpose: Purpose) -> OpenBuild {
        let path = open.path().map(Path::to_owned);
        self.opening = Some(Opening { path, purpose });
        self.doubt.take_if(|it| matches!(it, Doubt::CannotOpen(..)));
        open
    }

    fn purpose_of(&self, open: &OpenBuild) -> &Purpose {
        match &self.opening {
            Some(opening) if opening.path.as_deref() == open.path() => &opening.purpose,
            _ => &Purpose::Open,
        }
    }

    pub(super) fn threat_of(&self, open: &OpenBuild) -> Threat {
        match self.purpose_of(open) {
            Purpose::Open => Threat::Open(open.path().map(name_of)),
            Purpose::New => Threat::New,
            Purpose::Named(name) => Threat::Open(Some(name.clone())),
            Purpose::Revert => Threat::Revert,
            Purpose::Recover(..) => Threat::Open(Some("the recovered work".to_owned())),
        }
    }
}

fn act(
    action: On<FileAction>,
    mut commands: Commands,
    editor: Single<(Entity, &mut RedstoneEditor, &mut EditorFile)>,
) {
    let (entity, mut editor, mut file) = editor.into_inner();
    let (open, purpose) = match (&*action, file.path()) {
        (&FileAction::New(rules), _) => (OpenBuild::empty(rules), Purpose::New),
        (FileAction::Open(path), _) => (OpenBuild::file(path), Purpose::Open),
        (FileAction::OpenBuild { name, build }, _) => {
            let purpose = Purpose::Named(name.clone());
            (OpenBuild::from_memory(build.clone()), purpose)
        }
        (FileAction::Revert, Some(path)) => (OpenBuild::file(path), Purpose::Revert),
        (FileAction::Revert, None) => {
            let problem = format!("{} has no file to go back to.", file.name());
            return editor.report(Notice::Problem(problem));
        }
        _ => return,
    };
    let open = file.begin_opening(open, purpose);
    commands.entity(entity).insert(open);
}

fn open_dropped_file(
    mut commands: Commands,
    mut drops: MessageReader<FileDragAndDrop>,
    camera: Query<(), With<EditorCamera>>,
) {
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf),
        _ => None,
    });
    if let Some(path) = dropped.last()
        && !camera.is_empty()
    {
        commands.trigger(FileAction::Open(path.clone()));
    }
}

fn start_afresh(
    opened: On<BuildOpened>,
    mut commands: Commands,
    mut editors: Query<(
        (&mut RedstoneEditor, &mut EditorFile, &OpenBuild),
        (&mut Circuit, &mut RedstoneClock, &mut CircuitView),
    )>,
) {
    let BuildOpened { entity, ref build } = *opened;
    let Ok(((mut editor, mut file, open), (mut circuit, mut clock, mut view))) =
        editors.get_mut(entity)
    else {
        return;
    };
    (view.slice, view.selected, editor.notice) = (None, None, None);
    let home = || {
        Some(Home {
            path: writing::absolute(open.file_path()?),
            format: build.format()?,
            contents: Fingerprint::of(build.file_bytes()?),
        })
    };
    let purpose = file.purpose_of(open);
    let is_new = matches!(purpose, Purpose::New);
    let is_recovered = matches!(purpose, Purpose::Recover(..));
    let (name, home) = match purpose {
        Purpose::Recover(name, home) => (name.clone(), home.clone()),
        Purpose::Named(name) => (Some(name.clone()), None),
        Purpose::Open | Purpose::New | Purpose::Revert => (open.path().map(name_of), home()),
    };
    file.start_over(Some(Arc::new(Opened {
        name,
        home,
        format: build.format(),
        size: (!is_new).then(|| build.size()),
    })));
    file.is_behind = is_recovered;
    circuit.bypass_change_detection().mark_saved();
    if is_new {
        clock.resume();
    } else {
        // A build's first ticks can move its pistons.
        clock.pause();
        file.saved_at = Some(circuit.now());
    }
    commands.trigger(Started { entity });
}

/// Undoing an edit of another circuit would spoil this one.
fn forget_replaced_circuit(
    inserted: On<Insert, Circuit>,
    mut editors: Query<(&mut RedstoneEditor, &mut EditorFile)>,
) {
    if let Ok((mut editor, mut file)) = editors.get_mut(inserted.entity) {
        (editor.history, file.saved_at) = default();
    }
}

fn report_failure(
    failed: On<BuildFailed>,
    mut editors: Query<(
        (&mut RedstoneEditor, &mut EditorFile),
        (&OpenBuild, Has<CustomFileDialogs>),
    )>,
) {
    if let Ok(((mut editor, mut file), (open, can_ask))) = editors.get_mut(failed.entity) {
        let path = open.path().unwrap_or(Path::new("the build")).to_owned();
        let doubt = Doubt::CannotOpen(path, failed.error.to_string());
        file.may_discard = false;
        file.raise(doubt, &mut editor, can_ask);
    }
}
