//! Which lines have ever been shown, in any playthrough. Skip goes through those only.

use std::{collections::BTreeSet, path::PathBuf};

use bevy::prelude::*;
use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Serialize};

use super::{ScriptStage, StageSystems};
use crate::{SaveSlots, ScriptFinished};

const FILE_NAME: &str = "read-lines.ron";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ReadLines>()
        .add_observer(|_: On<ScriptFinished>, mut read: ResMut<ReadLines>| read.store())
        .add_observer(|_: On<Remove, ScriptStage>, mut read: ResMut<ReadLines>| read.store())
        .add_systems(Update, follow_slots.in_set(StageSystems::Input));
}

/// Kept in the folder of the [`SaveSlots`], when there is one.
#[derive(Resource, Default)]
pub(super) struct ReadLines {
    file: ReadLinesFile,
    path: Option<PathBuf>,
    has_news: bool,
}

#[derive(Serialize, Deserialize, Default, Debug, PartialEq)]
struct ReadLinesFile {
    ids: BTreeSet<String>,
}

impl SaveFile for ReadLinesFile {
    const KIND: &str = "script-read-lines";
    const VERSION: u32 = 1;
}

impl ReadLines {
    /// Returns whether the line had been read already.
    pub fn mark(&mut self, id: &str) -> bool {
        let is_new = self.file.ids.insert(id.to_owned());
        self.has_news |= is_new;
        !is_new
    }

    /// Writing waits for the disk, so it is done at pauses in the story and not for each line.
    pub fn store(&mut self) {
        if let Some(path) = &self.path
            && std::mem::take(&mut self.has_news)
            && let Err(error) = self.file.save(path)
        {
            warn!("cannot write `{}`: {error}", path.display());
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str =
        "// tickwork script-read-lines 1\n(\n    ids: [\n        \"line:hello\",\n    ],\n)\n";

    #[test]
    fn lines_are_remembered_between_runs() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        assert!(!ReadLines::open(path.clone()).mark("line:hello"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), VERSION_1);
        assert!(ReadLines::open(path).mark("line:hello"));
    }

    #[test]
    fn a_damaged_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        std::fs::write(&path, &VERSION_1[..50]).unwrap();
        assert!(!ReadLines::open(path.clone()).mark("line:hello"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), VERSION_1[..50]);
    }
}
