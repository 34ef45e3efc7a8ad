//! What can go wrong with saving or loading a game.

use bevy::prelude::*;
use thiserror::Error;

use crate::{SaveError, ecs::membership::selector::describe_entity};

/// Why a game could not be saved or loaded. The game and its file are left as they were.
#[derive(Error, Debug)]
#[non_exhaustive]
pub enum GameSaveError {
    /// The file could not be read or written, or is damaged.
    #[error(transparent)]
    File(#[from] SaveError),
    /// The app has no [`SavePlugin`](crate::SavePlugin), nor any plugin that adds it.
    #[error("the app has no `SavePlugin`")]
    NoPlugin,
    /// A tick is half done.
    #[error(
        "a tick is under way: use `Commands::save_game` or `load_game`, which wait for its end"
    )]
    DuringTick,
    /// Something in the game could not be restored if it were saved.
    #[error("{subject} cannot be saved: {cause}")]
    #[non_exhaustive]
    Refused {
        /// The entity that is at fault, if one is.
        entity: Option<Entity>,
        /// The name of the entity or resource.
        subject: String,
        /// What is wrong, and what to do about it.
        cause: String,
    },
    /// The save holds a component or resource that this app does not save.
    #[error(
        "the save holds `{0}`, which this app has not registered with `save_component` or `save_resource`"
    )]
    UnknownType(String),
    /// The save holds the state of a plugin that this app lacks.
    #[error("the save holds `{0}`, whose plugin this app lacks")]
    UnknownPart(String),
    /// The save needs something else that this app lacks, such as a script or a named action.
    #[error("the save cannot be loaded: {0}")]
    Missing(String),
}

impl GameSaveError {
    /// Refuses an entity, under the best name that it has.
    pub fn refuse_entity(world: &World, entity: Entity, cause: impl Into<String>) -> Self {
        Self::Refused {
            entity: Some(entity),
            subject: describe_entity(entity, world.get(entity), world.get(entity)),
            cause: cause.into(),
        }
    }

    /// Refuses something other than an entity.
    pub fn refuse(subject: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::Refused {
            entity: None,
            subject: subject.into(),
            cause: cause.into(),
        }
    }

    /// Says that the save is garbled, or holds what no game could.
    pub fn damaged(cause: impl Into<String>) -> Self {
        SaveError::Damaged(cause.into()).into()
    }

    /// Whether the only trouble is that nothing has been saved yet.
    pub fn is_missing_file(&self) -> bool {
        matches!(self, Self::File(error) if error.is_missing_file())
    }
}
