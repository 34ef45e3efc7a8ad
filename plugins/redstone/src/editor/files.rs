//! Opening dropped files, and saving.

use std::{
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{EditorSystems, Notice, RedstoneEditor, camera::EditorCamera, past::Past};
use crate::{
    BlockCatalog, BlockPos, Build, BuildError, BuildFailed, BuildFormat, BuildOpened, Circuit,
    CircuitView, Omission, OpenBuild, RedstoneClock, Rules,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start_afresh)
        .add_observer(forget_replaced_circuit)
        .add_observer(report_failure)
        .add_observer(start_saving)
        .add_systems(
            Update,
            (
                open_dropped_file.in_set(EditorSystems::Input),
                finish_saving
                    .after(EditorSystems::Input)
                    .before(EditorSystems::Show),
            ),
        );
}

/// Trigger it to save the [`RedstoneEditor`]'s circuit.
#[derive(Event, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileAction {
    /// Saves beside the file that was opened, and leaves that as it is.
    SaveCopy,
    /// Answers the question about unsaved changes.
    Answer(Answer),
}

/// What to do with unsaved changes that are about to be lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// Saves them, and goes on.
    Save,
    /// Goes on without them.
    Discard,
    /// Keeps them, and does not go on.
    Cancel,
}

/// Where the build came from and where it goes.
#[derive(Debug, Default)]
pub(super) struct Saving {
    /// Kept here, because a file that then fails to open replaces the [`OpenBuild`].
    pub opened: Option<Arc<Opened>>,
    /// The game tick at which the build was opened or last saved.
    pub saved_at: Option<u64>,
    /// The last save is still under way, or has failed.
    pub is_behind: bool,
    target: Option<PathBuf>,
    task: Option<Task<Result<Vec<Omission>, BuildError>>>,
}

impl Saving {
    pub fn is_under_way(&self) -> bool {
        self.task.is_some()
    }

    /// For when the circuit has become another, whose save must not replace that of this one.
    pub fn start_over(&mut self, opened: Option<Arc<Opened>>) {
        // Dropping the task would cancel a save that the user asked for.
        if let Some(task) = self.task.take() {
            task.detach();
        }
        *self = Self {
            opened,
            ..default()
        };
    }

    /// The file that saving would write.
    pub fn next_target(&self, rules: Rules) -> PathBuf {
        // Only a file's own format holds all of it.
        let format = match (self.opened.as_ref().and_then(|it| it.format), rules) {
            (Some(own), _) if own.rules() == rules => own,
            (_, Rules::Bedrock) => BuildFormat::Mcstructure,
            (_, Rules::Java) => BuildFormat::Schem,
        };
        let source = self.opened.as_ref().map_or(Path::new(""), |it| &it.path);
        let target = match &self.target {
            Some(target) if BuildFormat::of_path(target) == Some(format) => target.clone(),
            _ => unused_name(source, format),
        };
        std::path::absolute(&target).unwrap_or(target)
    }
}

#[derive(Debug)]
pub(super) struct Opened {
    /// An asset's is its bare name, so that it is saved in the working directory.
    pub path: PathBuf,
    pub warnings: Vec<String>,
    format: Option<BuildFormat>,
    size: UVec3,
}

fn open_dropped_file(
    mut commands: Commands,
    mut drops: MessageReader<FileDragAndDrop>,
    editor: Query<Entity, With<RedstoneEditor>>,
    camera: Query<(), With<EditorCamera>>,
) {
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf),
        _ => None,
    });
    if let Some(path) = dropped.last()
        && !camera.is_empty()
        && let Ok(entity) = editor.single()
    {
        commands.entity(entity).insert(OpenBuild::file(path));
    }
}

fn start_afresh(
    opened: On<BuildOpened>,
    mut editors: Query<(
        (&mut RedstoneEditor, &mut CircuitView, &OpenBuild),
        (&mut Circuit, &mut RedstoneClock),
    )>,
) {
    let Ok(((mut editor, mut view, open), (mut circuit, mut clock))) =
        editors.get_mut(opened.entity)
    else {
        return;
    };
    (view.slice, view.selected) = (None, None);
    let mut saving = mem::take(&mut *editor).saving;
    let bare_name = open.path().and_then(Path::file_name).map(Path::new);
    saving.start_over(Some(Arc::new(Opened {
        path: open
            .file_path()
            .or(bare_name)
            .map_or_else(default, Path::to_owned),
        warnings: opened
            .build
            .warnings()
            .iter()
            .map(ToString::to_string)
            .collect(),
        format: opened.build.format(),
        size: opened.build.size(),
    })));
    // A build's first ticks can move its pistons.
    clock.pause();
    circuit.bypass_change_detection().mark_saved();
    saving.saved_at = Some(circuit.now());
    editor.saving = saving;
}

/// Undoing an edit of another circuit would spoil this one.
fn forget_replaced_circuit(inserted: On<Insert, Circuit>, mut editors: Query<&mut RedstoneEditor>) {
    if let Ok(mut editor) = editors.get_mut(inserted.entity) {
        editor.history = default();
        editor.saving.saved_at = None;
    }
}

fn report_failure(failed: On<BuildFailed>, mut editors: Query<(&mut RedstoneEditor, &OpenBuild)>) {
    if let Ok((mut editor, open)) = editors.get_mut(failed.entity) {
        let name = open.path().and_then(Path::file_name).unwrap_or_default();
        let message = format!("Cannot open {}: {}", name.display(), failed.error);
        (editor.notice, editor.may_discard) = (Some(Notice::Problem(message)), false);
    }
}

fn start_saving(
    action: On<FileAction>,
    dimension: Single<(
        &mut RedstoneEditor,
        &mut Circuit,
        &BlockCatalog,
        Option<&mut Past>,
    )>,
) {
    let (mut editor, mut circuit, catalog, past) = dimension.into_inner();
    if *action != FileAction::SaveCopy || editor.saving.task.is_some() {
        return;
    }
    let saving = &mut editor.saving;
    // The file's box is kept, so that positions in its scenarios still hold.
    let size = saving.opened.as_ref().map_or(UVec3::ONE, |it| it.size);
    let circuit = circuit.bypass_change_detection();
    let (build, now) = Past::at_latest(past.as_deref(), circuit, |circuit| {
        let (low, high) = circuit.bounds().unwrap_or_default();
        let low = BlockPos::from(IVec3::from(low).min(IVec3::ZERO));
        let high = BlockPos::from(IVec3::from(high).max(size.as_ivec3() - 1));
        circuit.mark_saved();
        (Build::capture(circuit, catalog, (low, high)), circuit.now())
    });
    if let Some(mut past) = past {
        past.mark_saved(circuit);
    }
    (saving.saved_at, saving.is_behind) = (Some(now), true);

    let target = saving.next_target(circuit.rules());
    saving.target = Some(target.clone());
    let task = IoTaskPool::get().spawn(async move { build.save_with_report(target) });
    saving.task = Some(task);
}

/// A name beside `source` that no file has, so that nothing is replaced but the editor's own saves.
fn unused_name(source: &Path, format: BuildFormat) -> PathBuf {
    let stem = source
        .file_stem()
        .map_or("circuit".into(), |it| it.to_string_lossy());
    let stem = stem.split(".edited").next().unwrap_or_default();
    let name = |number| match number {
        1 => format!("{stem}.edited{format}"),
        _ => format!("{stem}.edited-{number}{format}"),
    };
    let mut paths = (1..).map(|number: u32| source.with_file_name(name(number)));
    paths
        .find(|path| !path.exists())
        .expect("a folder should not hold every name")
}

fn finish_saving(mut editor: Single<&mut RedstoneEditor>, requests: Res<WakeRequests>) {
    if editor.saving.task.is_none() {
        return;
    }
    requests.request("saving a redstone build", Wake::NextFrame);
    let saving = &mut editor.saving;
    let (Some(task), Some(target)) = (&mut saving.task, &saving.target) else {
        return;
    };
    let Some(result) = check_ready(task) else {
        return;
    };
    let notice = match result {
        Ok(omissions) => {
            saving.is_behind = false;
            saved_notice(target, &omissions)
        }
        Err(cause) => Notice::Problem(format!("Cannot save {}: {cause}", target.display())),
    };
    saving.task = None;
    editor.notice = Some(notice);
}

/// The notice has room for one omission, and the log has them all.
fn saved_notice(path: &Path, omissions: &[Omission]) -> Notice {
    let path = path.display();
    for omission in omissions {
        warn!("left out of `{path}`: {omission}");
    }
    match omissions {
        [] => Notice::Done(format!("Saved {path}")),
        [only] => Notice::Problem(format!("Saved {path}, but for {only}")),
        [first, rest @ ..] => Notice::Problem(format!(
            "Saved {path}, but for {first} (the log has {} more)",
            rest.len()
        )),
    }
}

#[cfg(test)]
mod tests;
