//! How a plugin joins the save of a game.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{entities::LoadedEntities, error::GameSaveError, selection::SavedEntities};
use crate::{PartComponents, SaveFile, files::from_versioned_text};

/// The state of one plugin in a [`SavedGame`](crate::SavedGame).
///
/// Implement it for state that reflection cannot carry, and add it with
/// [`add_save_part`](crate::SaveAppExt::add_save_part). As a [`SaveFile`] it has a name, a version
/// and migrations of its own. It names entities as they were when it was captured.
pub trait SavePart: SaveFile + Send + Sync + 'static {
    /// Whether [`restore`](Self::restore) triggers events about what it changed. Such a part comes
    /// first, and what the observers do to the rest of the saved game is then overwritten.
    const TRIGGERS_EVENTS: bool = false;

    /// Adds the same state to [snapshots](crate::SnapshotAppExt), so that it is rewound too.
    fn add_states(app: &mut App);

    /// Names the components that it takes care of.
    fn declare(components: &mut PartComponents);

    /// Finishes work that is only queued, before anything is captured. It must not change what the
    /// game goes on to do.
    fn settle(_world: &mut World) {}

    /// Records its state on the `entities` that are saved, and [includes](SavedEntities::include)
    /// any other that it refers to. It refuses whatever it could not restore.
    fn capture(world: &World, entities: &mut SavedEntities) -> Result<Self, GameSaveError>;

    /// Checks that it can be restored in this world, and starts to load the assets that it needs.
    /// A load that can wait asks again in each frame until all is ready.
    fn prepare(&mut self, _world: &World) -> Result<Readiness, GameSaveError> {
        Ok(Readiness::Ready)
    }

    /// Takes back what it has done to the loaded `entities`, before any saved value is written to
    /// them.
    fn clear(_world: &mut World, _entities: &LoadedEntities) {}

    /// Replaces its state on all the loaded `entities`, and takes it off those that had none. An
    /// observer may have despawned any of them.
    fn restore(self, world: &mut World, entities: &LoadedEntities);

    /// Runs last in a capture, even a refused one, and last in a load. It lays on again any effect
    /// that [`settle`](Self::settle) or [`clear`](Self::clear) took off.
    fn resume(_world: &mut World) {}
}

/// Whether a [`SavePart`] has all that it needs to be restored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    /// It has.
    Ready,
    /// Some assets are on their way.
    Loading,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct PartRecord {
    version: u32,
    /// RON text, which can be read once its type is known.
    state: String,
}

/// A [`SavePart`] without its type.
#[derive(Clone)]
pub(super) struct RegisteredPart {
    pub kind: &'static str,
    pub settle: fn(&mut World),
    pub clear: fn(&mut World, &LoadedEntities),
    pub resume: fn(&mut World),
    pub capture: fn(&World, &mut SavedEntities) -> Result<PartRecord, GameSaveError>,
    pub parse: fn(&PartRecord) -> Result<Box<dyn ParsedPart>, GameSaveError>,
}

impl RegisteredPart {
    pub fn of<P: SavePart>() -> Self {
        Self {
            kind: P::KIND,
            settle: P::settle,
            clear: P::clear,
            resume: P::resume,
            capture: capture::<P>,
            parse: parse::<P>,
        }
    }
}

fn capture<P: SavePart>(
    world: &World,
    entities: &mut SavedEntities,
) -> Result<PartRecord, GameSaveError> {
    let state = ron::to_string(&P::capture(world, entities)?)
        .map_err(|error| GameSaveError::refuse(format!("`{}`", P::KIND), error.to_string()))?;
    Ok(PartRecord {
        version: P::VERSION,
        state,
    })
}

fn parse<P: SavePart>(record: &PartRecord) -> Result<Box<dyn ParsedPart>, GameSaveError> {
    let part: P = from_versioned_text(record.version, &record.state)?;
    Ok(Box::new(part))
}

/// A [`SavePart`] that has been read from a save.
pub(super) trait ParsedPart: Send + Sync {
    fn triggers_events(&self) -> bool;
    fn prepare(&mut self, world: &World) -> Result<Readiness, GameSaveError>;
    fn restore(self: Box<Self>, world: &mut World, entities: &LoadedEntities);
}

impl<P: SavePart> ParsedPart for P {
    fn triggers_events(&self) -> bool {
        P::TRIGGERS_EVENTS
    }

    fn prepare(&mut self, world: &World) -> Result<Readiness, GameSaveError> {
        SavePart::prepare(self, world)
    }

    fn restore(self: Box<Self>, world: &mut World, entities: &LoadedEntities) {
        SavePart::restore(*self, world, entities);
    }
}
