//! Which lines have ever been shown, in any playthrough. Skip goes through those only.

mod file;

use std::{mem, path::PathBuf, sync::Arc};

use bevy::prelude::*;
use bevy_tickwork_core::SaveFile;
use file::{ReadLinesFile, ReadMarks};

use crate::{SaveSlots, ScriptFinished, ScriptLine, ScriptStage};

const FILE_NAME: &str = "read-lines.ron";

/// How many programs are kept at hand, for stages that take turns.
const MAX_OPEN: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ReadLines>()
        .add_observer(|_: On<ScriptFinished>, mut read: ResMut<ReadLines>| read.flush())
        .add_observer(|_: On<Remove, ScriptStage>, mut read: ResMut<ReadLines>| read.flush());
}

/// Kept in the folder of the [`SaveSlots`], when there is one.
#[derive(Resource, Default)]
pub(crate) struct ReadLines {
    file: ReadLinesFile,
    path: Option<PathBuf>,
    /// The programs that lines were last shown from, oldest first.
    open: Vec<ReadMarks>,
    is_dirty: bool,
}

impl ReadLines {
    /// Returns whether the line had been read already.
    pub fn mark(&mut self, line: &ScriptLine) -> bool {
        let (program, statement) = line.statement();
        let index = self
            .open
            .iter()
            .position(|marks| Arc::ptr_eq(marks.program(), program));
        let marks = if let Some(index) = index {
            &mut self.open[index]
        } else {
            // This may be an edit of what was open, which finds its marks in the file.
            self.flush();
            if self.open.len() == MAX_OPEN {
                self.open.remove(0);
            }
            self.is_dirty = self.file.has_ids_of(program);
            self.open.push_mut(self.file.marks_in(program))
        };
        let is_new = marks.mark(statement);
        self.is_dirty |= is_new;
        !is_new
    }

    /// Writing waits for the disk, so it is done at pauses in the story and not for each line.
    pub fn flush(&mut self) {
        if !mem::take(&mut self.is_dirty) {
            return;
        }
        let mut merge = |file: &mut ReadLinesFile| {
            for marks in &mut self.open {
                file.merge(marks);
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
            is_dirty: false,
        }
    }
}

/// Catches every way of quitting, whenever in the frame it was asked for.
impl Drop for ReadLines {
    fn drop(&mut self) {
        self.flush();
    }
}

/// Opens the list in the folder of the slots, whenever that changes.
pub(crate) fn open_read_lines(slots: If<Res<SaveSlots>>, mut read: ResMut<ReadLines>) {
    if slots.is_changed() {
        read.flush();
        *read = ReadLines::open(slots.folder().join(FILE_NAME));
    }
}
