//! Reports of pictures, music and sounds that cannot be used.

use bevy::{platform::collections::HashSet, prelude::*};

use crate::MediaKind;

/// A stage could not find or decode something that the script names, and went on without it.
///
/// It is triggered, and logged as a warning, once for each name.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct MediaMissing {
    /// The entity with the [`ScriptStage`](super::ScriptStage).
    pub entity: Entity,
    /// Whether it is a picture, music or a sound.
    pub kind: MediaKind,
    /// The name, as the script gives it.
    pub name: String,
}

#[derive(Component, Default)]
pub(super) struct ReportedMedia(HashSet<(MediaKind, String)>);

#[derive(Clone, Copy)]
pub(super) enum Trouble {
    NoFile,
    Undecodable,
}

pub(super) fn report(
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
            Trouble::Undecodable => warn!("the file of the {kind} `{name}` cannot be decoded"),
        }
        stage.trigger(|entity| MediaMissing { entity, kind, name });
    };
    commands.entity(stage).queue_silenced(report);
}
