//! Saving and loading by command, at the next moment when no tick is half done.

use std::{collections::VecDeque, path::PathBuf};

use bevy::prelude::*;

use super::{Load, SavedGame, error::GameSaveError, part::Readiness};
use crate::{SaveFile, Wake, WakeRequests};

/// Saves and loads the whole game, from any system or observer.
///
/// Each takes effect at the end of the tick that is under way, or else of the frame, in the order
/// of asking. A failure is logged and triggers an event.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_core::prelude::*;
/// fn quick_save(mut commands: Commands) {
///     commands.save_game("quick.ron");
/// }
///
/// fn quick_load(mut commands: Commands) {
///     commands.load_game("quick.ron");
/// }
/// # bevy::ecs::system::assert_is_system(quick_save);
/// # bevy::ecs::system::assert_is_system(quick_load);
/// ```
pub trait SaveCommandsExt {
    /// Writes the game to a file, and triggers [`GameSaved`] or [`GameSaveFailed`].
    ///
    /// A file that is there is replaced only if it is a save that could be loaded.
    fn save_game(&mut self, path: impl Into<PathBuf>);

    /// Replaces the game with the one in a file, once the assets that it needs have loaded.
    /// Triggers [`GameLoaded`] or [`GameLoadFailed`].
    fn load_game(&mut self, path: impl Into<PathBuf>);

    /// Like [`load_game`](Self::load_game), for a save that is in memory.
    fn restore_game(&mut self, saved: SavedGame);
}

impl SaveCommandsExt for Commands<'_, '_> {
    fn save_game(&mut self, path: impl Into<PathBuf>) {
        self.queue(Request::Save(path.into()));
    }

    fn load_game(&mut self, path: impl Into<PathBuf>) {
        self.queue(Request::Load(path.into()));
    }

    fn restore_game(&mut self, saved: SavedGame) {
        self.queue(Request::Restore(saved));
    }
}

/// [`SaveCommandsExt::save_game`] has written its file.
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct GameSaved {
    /// The file.
    pub path: PathBuf,
}

/// [`SaveCommandsExt::save_game`] has failed, and left its file as it was.
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct GameSaveFailed {
    /// The file.
    pub path: PathBuf,
    /// The cause.
    pub error: GameSaveError,
}

/// The game has been replaced with a saved one.
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct GameLoaded {
    /// The entities that had to be spawned, and so have only their saved components.
    pub spawned: Vec<Entity>,
}

/// [`SaveCommandsExt::load_game`] or `restore_game` has failed, and changed nothing.
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct GameLoadFailed {
    /// The cause.
    pub error: GameSaveError,
}

#[derive(Resource, Default)]
pub(super) struct Requests(VecDeque<Request>);

enum Request {
    Save(PathBuf),
    Load(PathBuf),
    Restore(SavedGame),
    AwaitAssets(Load),
}

impl Command for Request {
    type Out = ();

    fn apply(self, world: &mut World) {
        let Some(mut requests) = world.get_resource_mut::<Requests>() else {
            return error!("{}", GameSaveError::NoPlugin);
        };
        requests.0.push_back(self);
    }
}

/// Carries out the requests so far. Those that their observers make wait for the next time.
pub(super) fn run(world: &mut World) {
    for _ in 0..world.resource::<Requests>().0.len() {
        let Some(request) = world.resource_mut::<Requests>().0.pop_front() else {
            break;
        };
        let load = match request {
            Request::Save(path) => {
                save(world, path);
                continue;
            }
            Request::Load(path) => SavedGame::load(path)
                .map_err(GameSaveError::from)
                .and_then(|saved| Load::parse(&saved, world)),
            Request::Restore(saved) => Load::parse(&saved, world),
            Request::AwaitAssets(load) => Ok(load),
        };
        match load.and_then(|mut load| Ok((load.prepare(world)?, load))) {
            Ok((Readiness::Ready, load)) => load.apply(world),
            Ok((Readiness::Loading, load)) => {
                let mut requests = world.resource_mut::<Requests>();
                requests.0.push_front(Request::AwaitAssets(load));
                break;
            }
            Err(error) => report_failed_load(world, error),
        }
    }
    if !world.resource::<Requests>().0.is_empty() {
        let wakes = world.resource::<WakeRequests>();
        wakes.request("loading a game", Wake::NextFrame);
    }
}

fn save(world: &mut World, path: PathBuf) {
    match SavedGame::capture(world).and_then(|saved| Ok(saved.save(&path)?)) {
        Ok(()) => world.trigger(GameSaved { path }),
        Err(error) => {
            error!("the game was not saved to `{}`: {error}", path.display());
            world.trigger(GameSaveFailed { path, error });
        }
    }
    world.flush();
}

fn report_failed_load(world: &mut World, error: GameSaveError) {
    if error.is_missing_file() {
        warn!("the game was not loaded: {error}");
    } else {
        error!("the game was not loaded: {error}");
    }
    world.trigger(GameLoadFailed { error });
    world.flush();
}
