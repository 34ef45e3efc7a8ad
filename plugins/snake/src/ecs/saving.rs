//! Snake's part in the save of a whole game.

use bevy::prelude::*;
use bevy_tickwork_core::{
    GameSaveError, LoadedEntities, PartComponents, Readiness, SaveFile, SavePart, SavedEntities,
};
use serde::{Deserialize, Serialize};

use super::{serial::GameSerial, snapshot, state::pending};
use crate::{Refusal, SnakeBots, SnakeScores, SnakeSession, SnakeSettings, SnakeState};

/// High scores are not in it: they belong to the player, and not to one game.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedSnake {
    state: SnakeState,
    /// All of them, as a later tick may start a game.
    settings: SnakeSettings,
    session: Option<SnakeSession>,
}

impl SaveFile for SavedSnake {
    const KIND: &str = "snake";
    const VERSION: u32 = 1;
}

impl SavedSnake {
    fn check_pilots(&self, world: &World) -> Result<(), Refusal> {
        let mut pilots = self.session.iter().flat_map(SnakeSession::pilots);
        pilots.try_for_each(|pilot| world.resource::<SnakeBots>().check(pilot))
    }
}

impl SavePart for SavedSnake {
    fn add_states(app: &mut App) {
        snapshot::plugin(app);
    }

    fn declare(_: &mut PartComponents) {}

    fn capture(world: &World, _: &mut SavedEntities) -> Result<Self, GameSaveError> {
        let saved = Self {
            state: pending(world.resource(), world.resource()),
            settings: world.resource::<SnakeSettings>().clone(),
            session: world.get_resource().cloned(),
        };
        saved
            .check_pilots(world)
            .map_err(|refusal| GameSaveError::refuse("`SnakeSession`", refusal.to_string()))?;
        Ok(saved)
    }

    fn prepare(&mut self, world: &World) -> Result<Readiness, GameSaveError> {
        if let Some(session) = &mut self.session {
            session
                .make_bots(world.resource())
                .map_err(|refusal| GameSaveError::Missing(refusal.to_string()))?;
        }
        Ok(Readiness::Ready)
    }

    fn restore(self, world: &mut World, _: &LoadedEntities) {
        world
            .resource_mut::<SnakeSettings>()
            .set_if_neq(self.settings);
        world.resource_mut::<SnakeScores>().leave_game();
        world.resource_mut::<GameSerial>().count += 1;
        world.insert_resource(NextState::PendingIfNeq(self.state));
        match self.session {
            Some(session) => world.insert_resource(session),
            None => drop(world.remove_resource::<SnakeSession>()),
        }
    }
}
