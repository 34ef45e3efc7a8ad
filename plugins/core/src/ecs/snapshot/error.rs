//! What can go wrong with a snapshot.

use thiserror::Error;

/// Why a [`Snapshot`](crate::Snapshot) could not be captured or restored. The game is as it was.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The app has no [`SavePlugin`](crate::SavePlugin), nor any plugin that adds it.
    #[error("the app has no `SavePlugin`")]
    NoPlugin,
    /// A tick is half done, or another snapshot is being restored.
    #[error("a tick or a restore is under way")]
    DuringTick,
    /// The snapshot is from another app, or from before a type was registered. A
    /// [`SavedGame`](crate::SavedGame) can go from one app to another.
    #[error("the snapshot is from another app, or from before a type was registered")]
    OtherApp,
    /// An entity has been despawned since, or has used something up, and could not be made whole.
    #[error("{subject} cannot be brought back: {cause}")]
    #[non_exhaustive]
    Lost {
        /// The name of the entity.
        subject: String,
        /// What it would lack, and what to do about it.
        cause: String,
    },
}
