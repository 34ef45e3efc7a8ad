use std::time::Duration;

use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Serialize};

use super::{Seat, SnakeSession};
use crate::{Pilot, Refusal, Replay, SnakeBot, SnakeBots, turns::TurnQueue};

/// No built-in bot plans further than this many moves for each square of the board.
const LONGEST_PLAN_PER_SQUARE: usize = 4;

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
    seats: Vec<(Pilot, TurnQueue)>,
    /// Each seat's [`SnakeBot::memory`]. Version 1 has none.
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
            seats: self
                .seats
                .iter()
                .map(|seat| (seat.pilot.clone(), seat.turns.clone()))
                .collect(),
            memories: self
                .seats
                .iter()
                .map(|seat| seat.bot.as_ref()?.memory())
                .collect(),
            waited: self.waited,
            ranked: self.ranked,
        }
    }

    pub(crate) fn load(save: &SnakeSave, bots: &SnakeBots) -> Result<Self, Refusal> {
        let snakes = save.replay.board().snakes().len();
        if save.seats.len() != snakes {
            let pilots = save.seats.len();
            return Err(Refusal::PilotCount { pilots, snakes });
        }
        let seats = save.seats.iter().map(|(pilot, turns)| {
            Seat::new(pilot.clone(), bots).map(|seat| Seat {
                turns: turns.clone(),
                ..seat
            })
        });
        let mut session = Self {
            replay: save.replay.clone(),
            seats: seats.collect::<Result<_, _>>()?,
            waited: Duration::ZERO,
            ranked: save.ranked,
        };
        for (snake, seat) in session.seats.iter_mut().enumerate() {
            if let Some(bot) = &mut seat.bot {
                let memory = save.memories.get(snake).copied().flatten();
                remind(bot.as_mut(), snake, memory, &mut session.replay);
            }
        }
        session.replay.seek(save.cursor);
        session.waited = save.waited.min(session.board().level().move_time());
        Ok(session)
    }
}

/// Lets a new bot remake its plan, by showing it the moves that it remembered, back to its last
/// meal at most.
fn remind(bot: &mut dyn SnakeBot, snake: usize, memory: Option<usize>, replay: &mut Replay) {
    let longest_plan = LONGEST_PLAN_PER_SQUARE * replay.board().extent().area();
    let remembered = memory.unwrap_or(longest_plan).min(longest_plan);
    let mut first = replay.end().saturating_sub(remembered);
    replay.seek(first);
    while let Some(report) = replay.advance() {
        if report.ate(snake) {
            first = replay.cursor();
        }
    }

    replay.seek(first);
    while replay.cursor() < replay.end() && replay.board().snakes()[snake].is_alive() {
        bot.choose(replay.board(), snake);
        replay.advance();
        // These moves are not one plan of its own, and it would search anew for each of them.
        if bot
            .memory()
            .is_some_and(|memory| memory < replay.cursor() - first)
        {
            replay.seek(replay.cursor().max(replay.end() - 1));
        }
    }
}
