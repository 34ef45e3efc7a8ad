//! Keeps a copy of the unsaved work on disk, a moment behind.

use std::{mem, path::PathBuf, sync::Arc, time::Duration};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, block_on, futures::check_ready},
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{
    EditorStorage,
    slot::{About, Slot},
};
use crate::{
    BuildError, ChunkChanged, Circuit,
    editor::{
        Notice, RedstoneEditor,
        files::{
            EditorFile,
            writing::{Belongings, BelongingsItem, Draft},
        },
        past::Past,
    },
};

/// From the first change by the user that the copy lacks. Later ones do not put it off.
const AFTER_EDIT: Duration = Duration::from_secs(1);
/// From any other change, such as a piston's.
const AFTER_RUNNING: Duration = Duration::from_secs(30);
/// How often an app that is otherwise idle looks whether the copy is written.
const POLL: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(super) struct Backup {
    parent: PathBuf,
    slot: Option<Arc<Slot>>,
    task: Option<Task<Result<(), BuildError>>>,
    /// To be removed once the task is out of it.
    obsolete: Option<Arc<Slot>>,
    /// The file's revision that needs no new copy.
    revision: Option<u64>,
    /// The circuit has changed since the copy, by whatever cause.
    is_stale: bool,
    /// In real time.
    due: Option<Duration>,
    has_failed: bool,
}

impl Backup {
    pub fn new(parent: PathBuf) -> Self {
        Self {
            parent,
            slot: None,
            task: None,
            obsolete: None,
            revision: None,
            is_stale: false,
            due: None,
            has_failed: false,
        }
    }

    pub fn is_writing(&self) -> bool {
        self.task.is_some()
    }

    /// Removes the copy, as its work is saved or given up.
    pub fn forget(&mut self) {
        (self.revision, self.is_stale, self.due) = (None, false, None);
        match self.slot.take() {
            Some(slot) if self.is_writing() && self.obsolete.is_none() => {
                self.obsolete = Some(slot);
            }
            Some(slot) => slot.remove(),
            None => {}
        }
    }

    /// Goes on with the copy that the work was recovered from.
    pub fn adopt(&mut self, slot: Slot, revision: u64) {
        (self.slot, self.revision) = (Some(slot.into()), Some(revision));
    }

    /// How long the copy may still lack what it lacks.
    fn delay(&mut self, file: &EditorFile) -> Option<Duration> {
        if !file.has_work() {
            self.forget();
            self.revision = Some(file.revision);
        }
        if self.revision == Some(file.revision) {
            self.is_stale.then_some(AFTER_RUNNING)
        } else {
            Some(AFTER_EDIT)
        }
    }

    fn start(
        &mut self,
        file: &EditorFile,
        (circuit, past): (&Circuit, Option<&Past>),
        belongings: &BelongingsItem,
    ) -> Result<(), BuildError> {
        (self.revision, self.is_stale, self.due) = (Some(file.revision), false, None);
        let slot = match &self.slot {
            Some(slot) => slot.clone(),
            None => self.slot.insert(Slot::create(&self.parent)?.into()).clone(),
        };
        let about = About {
            name: file.given_name().map(String::from),
            // The note is text. Without its path the work is still recovered, and then asks for one.
            home: file.home.clone().filter(|it| it.path.to_str().is_some()),
            format: file.format(circuit.rules()),
        };
        let draft = Draft::new((circuit, past), belongings, file.box_size());
        let write = async move { slot.write(&about, &draft.into_build()) };
        self.task = Some(AsyncComputeTaskPool::get().spawn(write));
        Ok(())
    }

    /// The outcome of the task, once it has one.
    fn collect(&mut self, waits: bool) -> Option<Result<(), BuildError>> {
        let task = self.task.as_mut()?;
        let result = check_ready(task).or_else(|| waits.then(|| block_on(task)))?;
        self.task = None;
        match self.obsolete.take() {
            Some(slot) => slot.remove(),
            None => return Some(result),
        }
        None
    }
}

pub(super) fn keep_up(
    mut storage: ResMut<EditorStorage>,
    editor: Single<(
        Entity,
        &mut RedstoneEditor,
        &EditorFile,
        (&Circuit, Option<&Past>),
        Belongings,
    )>,
    mut changes: MessageReader<ChunkChanged>,
    time: Res<Time<Real>>,
    requests: Res<WakeRequests>,
) {
    let (entity, mut editor, file, circuit, belongings) = editor.into_inner();
    let (backup, now) = (&mut storage.backup, time.elapsed());
    backup.is_stale |= changes.read().filter(|it| it.dimension == entity).count() > 0;
    let mut outcome = backup.collect(false);
    if let Some(delay) = backup.delay(file) {
        let due = backup.due.map_or(now + delay, |due| due.min(now + delay));
        backup.due = Some(due);
        if due <= now
            && !backup.is_writing()
            && let Err(error) = backup.start(file, circuit, &belongings)
        {
            outcome = Some(Err(error));
        }
    }
    backup.is_stale |= matches!(outcome, Some(Err(_)));
    // Once is enough while the cause lasts.
    if let Some(outcome) = outcome
        && !mem::replace(&mut backup.has_failed, outcome.is_err())
        && let Err(error) = outcome
    {
        let problem = format!("Unsaved work cannot be kept for recovery: {error}");
        warn!("{problem}");
        editor.report(Notice::Problem(problem));
        requests.request("keeping unsaved redstone", Wake::NextFrame);
    }
    let until_due = backup.due.map(|due| due.saturating_sub(now));
    if let Some(delay) = backup.is_writing().then_some(POLL).or(until_due) {
        requests.request("keeping unsaved redstone", Wake::AfterRealTime(delay));
    }
}

/// An app that ends without asking, as on Ctrl+C, leaves all of the work to recover.
pub(super) fn finish(
    mut storage: ResMut<EditorStorage>,
    editor: Single<(&EditorFile, (&Circuit, Option<&Past>), Belongings), With<RedstoneEditor>>,
) {
    let ((file, circuit, belongings), backup) = (editor.into_inner(), &mut storage.backup);
    let mut outcome = backup.collect(true);
    if backup.delay(file).is_some() {
        let started = backup.start(file, circuit, &belongings);
        outcome = backup.collect(true).or(Some(started));
    }
    if let Some(Err(error)) = outcome {
        error!("unsaved work cannot be kept for recovery: {error}");
    }
}
