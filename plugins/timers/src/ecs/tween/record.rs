//! The stored form of a tween, in a saved game or a scene. These names are the file format.
//!
//! A timeline's leaves are a [`track`], which names its [`field`]. What tweens share of a target is
//! in [`blend`].

pub(super) mod blend;
mod field;
mod track;

use bevy::reflect::TypeRegistry;
use bevy_tickwork_core::GameSaveError;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use self::track::TrackRecord;
use super::{Tween, lens::Missing};
use crate::{
    Clock,
    ecs::action::{
        Action,
        record::{ActionError, ActionRecord},
    },
    model::{
        is_default,
        tween::{
            player::{Player, record::PlayerRecord},
            timeline::{
                Timeline,
                steps::{Step, StepError},
            },
        },
    },
};

#[derive(Serialize, Deserialize, Debug)]
pub(super) struct TweenRecord(
    Vec<Step<TrackRecord, ActionRecord>>,
    PlayerRecord,
    #[serde(default, skip_serializing_if = "is_default")] Settings,
);

#[derive(Serialize, Deserialize, Debug, Default, PartialEq)]
struct Settings {
    #[serde(default, skip_serializing_if = "is_default")]
    clock: Clock,
    #[serde(default, skip_serializing_if = "is_default")]
    despawns: bool,
}

/// Why a tween cannot be stored or read back. Each speaks of it as "it".
#[derive(Error, Debug)]
pub(crate) enum RecordError {
    #[error(
        "it moves a part of `{0}` that a closure picks. Use `Tween::field` or a ready-made field, \
         or leave it out with `Unsaved`"
    )]
    Closure(&'static str),
    #[error(
        "it moves `{0}` to or from a value that cannot be stored. Tween the numbers in that, or \
         leave it out with `Unsaved`"
    )]
    UnstoredValue(&'static str),
    #[error("it moves `{0}`, which needs the feature `view`")]
    UnknownField(String),
    #[error(transparent)]
    Missing(#[from] Missing),
    #[error("it has a value or a motion that does not suit its field")]
    Mismatch,
    #[error(transparent)]
    Steps(#[from] StepError),
    #[error(transparent)]
    Action(#[from] ActionError),
}

impl RecordError {
    pub(super) fn into_load_error(self) -> GameSaveError {
        let message = format!("of a tween, {self}");
        match self {
            Self::Action(error) => error.into_load_error(),
            Self::UnknownField(_) | Self::Missing(_) => GameSaveError::Missing(message),
            _ => GameSaveError::damaged(message),
        }
    }
}

impl TweenRecord {
    pub(super) fn new(
        tween: &Tween,
        registry: &TypeRegistry,
        mut event: impl FnMut(&Action) -> Result<ActionRecord, ActionError>,
    ) -> Result<Self, RecordError> {
        let steps = tween.player.timeline.to_steps(
            |track| TrackRecord::new(track, registry),
            |action| Ok(event(action)?),
        )?;
        let settings = Settings {
            clock: tween.clock,
            despawns: tween.despawns_target,
        };
        Ok(Self(steps, tween.player.to_record(), settings))
    }

    /// The entities in its events are as they were stored.
    pub(super) fn to_tween(
        &self,
        registry: &TypeRegistry,
        event: impl Fn(&ActionRecord) -> Result<Action, ActionError>,
    ) -> Result<Tween, RecordError> {
        let Self(steps, player, settings) = self;
        let timeline = Timeline::from_steps::<_, _, RecordError>(
            steps,
            |track, duration| Ok(track.to_track(duration, registry)?.into_timeline(duration)),
            |action| Ok(event(action)?),
        )?;
        Ok(Tween {
            player: Player::from_record(timeline, player),
            segment: None,
            clock: settings.clock,
            despawns_target: settings.despawns,
        })
    }
}
