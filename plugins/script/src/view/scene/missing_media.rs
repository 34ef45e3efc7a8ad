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

#[derive(Component, Default)]
pub(crate) struct ReportedMedia(HashSet<(MediaKind, String)>);

pub(crate) enum Trouble {
    NoFile,
    /// The name of a file that would do but for its format.
    Format(String),
    Undecodable,
}

impl Trouble {
    /// Why `script` has no path for `name`.
    pub fn not_found(script: &Script, kind: MediaKind, name: &str) -> Self {
        script
            .media_in_other_format(kind, name)
            .map_or(Self::NoFile, |file| Self::Format(file.to_owned()))
    }
}

pub(crate) fn report(
    commands: &mut Commands,
    stage: Entity,
    kind: MediaKind,
    name: &str,
    trouble: Trouble,
) {
    let name = name.to_owned();
    let report = move |mut stage: EntityWorldMut| {
        let reported = stage.get_mut::<ReportedMedia>();
        if !reported.is_some_and(|mut reported| reported.0.insert((kind, name.clone()))) {
            return;
        }
        match trouble {
            Trouble::NoFile => warn!("there is no file for the {kind} `{name}`"),
            Trouble::Format(file) => warn!(
                "the {kind} `{file}` is in a format that cannot be used; save it as {}",
                kind.formats()
            ),
            Trouble::Undecodable => warn!("the file of the {kind} `{name}` cannot be decoded"),
        }
        stage.trigger(|entity| MediaMissing { entity, kind, name });
    };
    commands.entity(stage).queue_silenced(report);
}
