//! What the editor's file and its other parts tell each other.

use bevy::prelude::*;

/// A build was opened, made new, reverted or recovered. Its circuit and catalog are in place.
#[derive(EntityEvent, Debug, Clone, Copy)]
pub(super) struct Started {
    pub entity: Entity,
}

/// The build has been written to its file, as it was when the user asked for that.
#[derive(EntityEvent, Debug, Clone, Copy)]
pub(super) struct Saved {
    pub entity: Entity,
}

/// The user has changed the names that are saved with the build.
#[derive(EntityEvent, Debug, Clone, Copy)]
pub(super) struct Amended {
    pub entity: Entity,
}
