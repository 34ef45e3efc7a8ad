//! Saves, and going on from one after the script has been edited.
//!
//! Read [`format`](mod@format) first. [`write`](mod@write) makes a save, and [`restore`] takes one
//! up; a hot reload is the two back to back. [`locate`] finds an old place in the new script, with
//! the help of [`diff`](crate::diff).

mod format;
mod locate;
mod restore;
mod resume_place;
#[cfg(not(target_arch = "wasm32"))]
mod story_index;
mod version1;
mod write;

use std::hash::Hash;

use bevy_tickwork_core::{Checksummer, SaveFile};

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use thiserror::Error;

pub(crate) use self::format::SavedWait;
use self::format::{Position, SaveData};
pub use self::resume_place::ResumePlace;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use self::story_index::story_folder;
use crate::{
    diff::{EntryId, Outline},
    program::Program,
    stage::StageState,
};

/// A script's place, wait, calls, variables, random numbers, stage and recent history.
///
/// It can be loaded after the script has been edited: see [`ResumePlace`].
/// Store it by itself as a [`SaveFile`], in [`SaveSlots`](crate::SaveSlots), or inside a save of
/// your own.
#[derive(Serialize, Debug, Clone, PartialEq)]
#[serde(transparent)]
pub struct ScriptSave(Box<SaveData>);

impl SaveFile for ScriptSave {
    const KIND: &str = "script";
    const VERSION: u32 = 3;
    /// Inside another save there is no version to go by, so deserialising takes any.
    const COMPATIBLE_SINCE: u32 = 1;
}

impl ScriptSave {
    /// The line that was on screen, as it was shown.
    pub fn preview(&self) -> &str {
        &self.0.preview
    }

    /// The node, or the file and label, that it was made in. Empty if the script had ended.
    pub fn section(&self) -> &str {
        match self.0.current.position.place() {
            Some(place) => self.0.outline().section_name(self.0.entry(place)),
            None => "",
        }
    }

    /// What was on stage.
    pub fn stage(&self) -> &StageState {
        &self.0.current.stage
    }

    /// Whether `program` has not been edited since.
    pub(crate) fn is_of(&self, program: &Program) -> bool {
        let digest = |outline: &Outline| outline.entry(EntryId::ROOT).contents;
        digest(self.0.outline()) == digest(&program.outline().outline)
    }

    /// Of its places and values, and not of its preview, which is in the reader's language.
    pub(crate) fn checksum(&self, sum: &mut Checksummer) {
        let data = &self.0;
        self.section().hash(sum);
        sum.write_serde(&(&data.places, &data.current.random, &data.current.stage));
        for (name, value) in &data.variables {
            name.hash(sum);
            value.checksum(sum);
        }
    }

    pub(crate) fn wait(&self) -> Option<&SavedWait> {
        match &self.0.current.position {
            Position::During(_, wait) => Some(wait),
            _ => None,
        }
    }

    /// For a runner to add what the VM does not know.
    pub(crate) fn wait_mut(&mut self) -> Option<&mut SavedWait> {
        match &mut self.0.current.position {
            Position::During(_, wait) => Some(wait),
            _ => None,
        }
    }

    /// Makes it go on past the wait.
    pub(crate) fn end_wait(&mut self) {
        let position = &mut self.0.current.position;
        if let Position::During(place, _) = *position {
            *position = Position::After(place);
        }
    }
}

impl<'de> Deserialize<'de> for ScriptSave {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut data = Box::<SaveData>::deserialize(deserializer)?;
        data.upgrade_version_1();
        if data.is_well_formed() {
            return Ok(Self(data));
        }
        Err(D::Error::custom(
            "it names a place that it does not describe",
        ))
    }
}

/// Why there is nothing to save right now.
#[derive(Error, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CannotSave {
    /// The script is still loading, or does not compile.
    #[error("the script has not started")]
    NotStarted,
    /// It is in the middle of a statement. It will not be once it waits.
    #[error("the script is in the middle of a statement")]
    Busy,
    /// The runner was given its own variables, but uses others.
    /// [`RunnerVariables`](crate::RunnerVariables) finds the right ones.
    #[error("the runner uses shared variables, but was given its own: use `RunnerVariables`")]
    WrongVariables,
}
