//! Numbered saves in a folder.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use bevy::prelude::*;
use bevy_tickwork_core::{SaveError, SaveFile, data_dir};

#[cfg(not(target_arch = "wasm32"))]
use super::script::ScriptCompiler;
use crate::save::ScriptSave;
#[cfg(not(target_arch = "wasm32"))]
use crate::save::story_folder;

/// A folder of numbered [`ScriptSave`]s. With this resource, the stage offers saving and loading.
#[derive(Resource, Reflect, Debug, Clone, PartialEq, Eq)]
#[reflect(Resource)]
pub struct SaveSlots {
    folder: PathBuf,
}

impl SaveSlots {
    /// Slots in `folder`, which is created by the first save.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
        }
    }

    /// Slots in the user's data folder for the app `name`. `None` if the user has no home folder.
    pub fn for_app(name: &str) -> Option<Self> {
        Some(Self::new(data_dir(name)?.join("saves")))
    }

    /// Slots under `root` for the script or folder of scripts at the absolute path `story`. It is
    /// for a program that plays any story; a game has its own name, for [`for_app`](Self::for_app).
    ///
    /// The slots follow a story that is moved or renamed. Another story gets its own, and so does a
    /// copy, while the original is still there. This reads the story, and keeps an index in `root`.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn for_story(root: &Path, story: &Path) -> Self {
        let compile = |path: &Path| {
            let script = ScriptCompiler::default().read([path]).ok()?;
            script.program().cloned()
        };
        Self::new(story_folder(root, story, compile))
    }

    /// Where the files are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file of a slot, whether or not it exists.
    pub fn path(&self, slot: u32) -> PathBuf {
        self.folder.join(format!("slot-{slot}.ron"))
    }

    /// Reads a slot. For an empty one, the error [`is_missing_file`](SaveError::is_missing_file).
    pub fn read(&self, slot: u32) -> Result<ScriptSave, SaveError> {
        ScriptSave::load(self.path(slot))
    }

    /// Writes a slot atomically, unless it holds a damaged or newer file.
    pub fn write(&self, slot: u32, save: &ScriptSave) -> Result<(), SaveError> {
        save.save(self.path(slot))
    }

    /// Writes a slot atomically, whatever it holds.
    pub fn overwrite(&self, slot: u32, save: &ScriptSave) -> Result<(), SaveError> {
        save.overwrite(self.path(slot))
    }

    /// When a slot was written, unless it is empty.
    pub fn modified(&self, slot: u32) -> Option<SystemTime> {
        self.path(slot).metadata().ok()?.modified().ok()
    }
}
