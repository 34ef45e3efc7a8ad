//! Reports of pictures, music and sounds that cannot be used.

use bevy::{platform::collections::HashSet, prelude::*};

use crate::{MediaKind, Script};

/// A stage could not find or decode something that the script names, and went on without it.
///
/// It is triggered, and logged as a warning, once for each name.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct MediaMissing {
    /// The entity with the [`ScriptStage`](crate::ScriptStage).
    pub entity: Entity,
    /// Whether it is a picture, music or a sound.
    pub kind: MediaKind,
    /// The name, as the script gives it.
    pub name: String,
}

/// The names that a stage has reported already.
#[derive(Component, Default)]
pub(crate) struct ReportedMedia(HashSet<(MediaKind, String)>);

/// Why a name in the script cannot be used.
pub(super) enum MediaError {
    NoFile,
    /// The name of a file that would do but for its format.
    UnsupportedFormat(String),
    Undecodable,
}

impl MediaError {
    /// Why `script` has no path for `name`.
    pub fn not_found(script: &Script, kind: MediaKind, name: &str) -> Self {
        match script.media_in_other_format(kind, name) {
            Some(file) => Self::UnsupportedFormat(file.to_owned()),
            None => Self::NoFile,
        }
    }
}

pub(super) fn report_missing(
    commands: &mut Commands,
    stage: Entity,
    kind: MediaKind,
    name: &str,
    error: MediaError,
) {
    let name = name.to_owned();
    let report = move |mut stage: EntityWorldMut| {
        let Some(mut reported) = stage.get_mut::<ReportedMedia>() else {
            return;
        };
        if !reported.0.insert((kind, name.clone())) {
            return;
        }
        match error {
            MediaError::NoFile => warn!("there is no file for the {kind} `{name}`"),
            MediaError::UnsupportedFormat(file) => warn!(
                "the {kind} `{file}` is in a format that cannot be used; save it as {}",
                kind.formats()
            ),
            MediaError::Undecodable => warn!("the file of the {kind} `{name}` cannot be decoded"),
        }
        stage.trigger(|entity| MediaMissing { entity, kind, name });
    };
    commands.entity(stage).queue_silenced(report);
}
