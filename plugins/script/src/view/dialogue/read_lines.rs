//! Which lines have ever been shown, in any playthrough. Skip goes through those only.

mod file;

use std::{mem, path::PathBuf, sync::Arc};

use bevy::prelude::*;
use bevy_tickwork_core::SaveFile;
use file::{Progress, ReadLinesFile};

use crate::view::{ScriptStage, StageSystems};
use crate::{SaveSlots, ScriptFinished, ScriptLine};

const FILE_NAME: &str = "read-lines.ron";

/// How many programs are kept at hand, for stages that take turns.
const MAX_OPEN: usize = 4;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<ReadLines>()
        .add_observer(|_: On<ScriptFinished>, mut read: ResMut<ReadLines>| read.store())
        .add_observer(|_: On<Remove, ScriptStage>, mut read: ResMut<ReadLines>| read.store())
        .add_systems(Update, follow_slots.in_set(StageSystems::Input));
}

/// Kept in the folder of the [`SaveSlots`], when there is one.
#[derive(Resource, Default)]
pub(crate) struct ReadLines {
    file: ReadLinesFile,
    path: Option<PathBuf>,
    /// The programs that lines were last shown from, oldest first.
    open: Vec<Progress>,
    has_news: bool,
}

impl ReadLines {
    /// Returns whether the line had been read already.
    pub fn mark(&mut self, line: &ScriptLine) -> bool {
        let (program, statement) = line.statement();
        let mut open = self.open.iter();
        let index = open.position(|progress| Arc::ptr_eq(progress.program(), program));
        let progress = if let Some(index) = index {
            &mut self.open[index]
        } else {
            // This may be an edit of what was open, which finds its marks in the file.
            self.store();
            self.open
                .drain(..self.open.len().saturating_sub(MAX_OPEN - 1));
            self.has_news = self.file.has_ids_of(program);
            self.open.push_mut(self.file.progress_in(program))
        };
        let is_new = progress.mark(statement);
        self.has_news |= is_new;
        !is_new
    }

    /// Writing waits for the disk, so it is done at pauses in the story and not for each line.
    pub fn store(&mut self) {
        if !mem::take(&mut self.has_news) {
            return;
        }
        let mut merge = |file: &mut ReadLinesFile| {
            for progress in &mut self.open {
                file.merge(progress);
            }
        };
        if let Some(path) = &self.path {
            match ReadLinesFile::update(path, &mut merge) {
                Ok(file) => {
                    self.file = file;
                    return;
                }
                Err(error) => warn!("cannot write `{}`: {error}", path.display()),
            }
        }
        merge(&mut self.file);
    }

    fn open(path: PathBuf) -> Self {
        let file = ReadLinesFile::load(&path).unwrap_or_else(|error| {
            if !error.is_missing_file() {
                warn!("cannot read `{}`: {error}", path.display());
            }
            default()
        });
        Self {
            file,
            path: Some(path),
            open: Vec::new(),
            has_news: false,
        }
    }
}

/// Catches every way of quitting, whenever in the frame it was asked for.
impl Drop for ReadLines {
    fn drop(&mut self) {
        self.store();
    }
}

fn follow_slots(slots: If<Res<SaveSlots>>, mut read: ResMut<ReadLines>) {
    if slots.is_changed() {
        read.store();
        *read = ReadLines::open(slots.folder().join(FILE_NAME));
    }
}
