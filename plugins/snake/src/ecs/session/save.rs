//! The stored form of a game in progress.

use std::{iter, sync::Arc, time::Duration};

use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::SnakeSession;
use crate::{
    Pilot, Refusal, Replay, SnakeBots,
    model::controller::{Controller, TurnQueue},
};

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
        let mut replay = self.replay().clone();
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
                .map(|controller| controller.memory(self.replay.end()))
                .collect(),
            waited: self.waited,
            ranked: self.ranked,
        }
    }

    pub(crate) fn load(save: &SnakeSave, bots: &SnakeBots) -> Result<Self, Refusal> {
        let mut session = Self::without_bots(save.clone())?;
        session.make_bots(bots)?;
        Ok(session)
    }

    /// Makes the bots that a session lacks after it was read or cloned.
    pub(crate) fn make_bots(&mut self, bots: &SnakeBots) -> Result<(), Refusal> {
        for (snake, controller) in self.controllers.iter_mut().enumerate() {
            if controller.awaits_bot()
                && let Some(bot) = bots.make(&controller.pilot)?
            {
                controller.seat(bot, snake, &mut Replay::clone(&self.replay));
            }
        }
        Ok(())
    }

    fn without_bots(save: SnakeSave) -> Result<Self, Refusal> {
        let mut replay = save.replay;
        let (pilots, snakes) = (save.controllers.len(), replay.board().snakes().len());
        if pilots != snakes {
            return Err(Refusal::PilotCount { pilots, snakes });
        }

        replay.seek(save.cursor);
        let memories = save.memories.into_iter().chain(iter::repeat(None));
        let controllers = iter::zip(save.controllers, memories)
            .map(|((pilot, turns), memory)| Controller::stored(pilot, turns, memory))
            .collect();
        Ok(Self {
            waited: save.waited.min(replay.board().level().move_time()),
            replay: Arc::new(replay),
            controllers,
            ranked: save.ranked,
        })
    }
}

/// The clone gets bots of its own before its next move, as a loaded game does.
impl Clone for SnakeSession {
    fn clone(&self) -> Self {
        let copy = |controller: &Controller| {
            let memory = controller.memory(self.replay.end());
            Controller::stored(controller.pilot.clone(), controller.turns.clone(), memory)
        };
        Self {
            replay: self.replay.clone(),
            controllers: self.controllers.iter().map(copy).collect(),
            ..*self
        }
    }
}

/// It takes the form of its [`SnakeSave`].
impl Serialize for SnakeSession {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.save().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SnakeSession {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::without_bots(SnakeSave::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
