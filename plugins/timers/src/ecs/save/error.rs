//! What can go wrong with [`SavedTimers`](crate::SavedTimers).

use bevy::prelude::*;
use thiserror::Error;

use crate::ecs::timers::clock_record::MAX_CLOCKS;

/// Why timers could not be captured or restored. The world is left as it was.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimerSaveError {
    /// The app has no [`TimersPlugin`](crate::TimersPlugin).
    #[error("the app has no `TimersPlugin`")]
    NoPlugin,
    /// Some timers hold closures.
    #[error(
        "closures cannot be saved, and {} timer(s) hold one, such as {example}: use `run_named`, or leave them out with `capture_where`",
        timers.len()
    )]
    #[non_exhaustive]
    Closures {
        /// The entities of all such timers.
        timers: Vec<Entity>,
        /// The name and id of the first.
        example: String,
    },
    /// A timer, or an entity that it needs, could not be restored if it were saved.
    #[error("the entity {subject} cannot be saved: {cause}")]
    #[non_exhaustive]
    Refused {
        /// The entity that is at fault.
        entity: Entity,
        /// Its name and id.
        subject: String,
        /// What is wrong, and what to do about it.
        cause: String,
    },
    /// There are more clocks than a save or the app can hold.
    #[error("there are too many clocks: a save holds {MAX_CLOCKS}, and an app 65,536")]
    TooManyClocks,
    /// A saved timer runs an action that this app does not have.
    #[error("a saved timer runs the action `{0}`, which was not added with `add_timer_action`")]
    UnknownAction(String),
    /// A saved timer holds an event, message or component that this app cannot read.
    #[error("a saved timer cannot be restored: {0}")]
    UnreadableValue(String),
    /// An entity that a file of version 1 needs has no counterpart.
    #[error(
        "a saved timer needs the entity {0}: spawn one with the same unique `Name`, or map it in `restore_mapped`"
    )]
    MissingEntity(String),
    /// A saved entity leads to two, or two lead to the same one, so that a timer would go astray.
    #[error(
        "the saved entity {0} cannot be told from another: make its `SaveId` or `Name` unique, or map it in `restore_mapped`"
    )]
    AmbiguousEntity(String),
}
