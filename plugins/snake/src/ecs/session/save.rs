//! The stored form of a game in progress.

use std::time::Duration;

use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Serialize};

use super::SnakeSession;
use crate::{Pilot, Refusal, Replay, SnakeBots, model::controller::TurnQueue};

/// A game in progress, down to the turns in the queue and the part of a move that has passed.
///
/// Get one from [`SnakeSession::save`], and resume it with
/// [`SnakeCommand::Load`](crate::SnakeCommand::Load). It is a [`SaveFile`], and can also be a field
/// of a larger save.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct SnakeSave {
    replay: Replay,
    cursor: usize,
    #[serde(rename = "seats")]
    controllers: Vec<(Pilot, TurnQueue)>,
    /// Each bot's [`memory`](crate::SnakeBot::memory). Version 1 has none.
    #[serde(default)]
    memories: Vec<Option<usize>>,
    waited: Duration,
    ranked: bool,
}

impl SaveFile for SnakeSave {
    const KIND: &str = "snake-game";
    const VERSION: u32 = 2;
    const COMPATIBLE_SINCE: u32 = 1;
}

impl SnakeSession {
    /// Everything needed to carry on from this moment.
    pub fn save(&self) -> SnakeSave {
        let mut replay = self.replay.clone();
        replay.seek(replay.end());
        SnakeSave {
            replay,
            cursor: self.replay.cursor(),
            controllers: self
                .controllers
                .iter()
                .map(|controller| (controller.pilot.clone(), controller.turns.clone()))
                .collect(),
            memories: self
                .controllers
                .iter()
                .map(|controller| controller.bot.as_ref()?.memory())
                .collect(),
            waited: self.waited,
            ranked: self.ranked,
        }
    }

    pub(crate) fn load(save: &SnakeSave, bots: &SnakeBots) -> Result<Self, Refusal> {
        let snakes = save.replay.board().snakes().len();
        if save.controllers.len() != snakes {
            let pilots = save.controllers.len();
            return Err(Refusal::PilotCount { pilots, snakes });
        }

        let mut replay = save.replay.clone();
        let mut controllers = Vec::new();
        for (snake, (pilot, turns)) in save.controllers.iter().enumerate() {
            let mut controller = bots.controller(pilot.clone())?;
            controller.turns = turns.clone();
            let memory = save.memories.get(snake).copied().flatten();
            controller.restore_plan(snake, memory, &mut replay);
            controllers.push(controller);
        }

        replay.seek(save.cursor);
        let waited = save.waited.min(replay.board().level().move_time());
        Ok(Self {
            replay,
            controllers,
            waited,
            ranked: save.ranked,
        })
    }
}
