use std::time::Duration;

use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Serialize};

use super::{Seat, SnakeSession};
use crate::{Pilot, Refusal, Replay, SnakeBots, turns::TurnQueue};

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
    waited: Duration,
    ranked: bool,
}

impl SaveFile for SnakeSave {
    const KIND: &str = "snake-game";
    const VERSION: u32 = 1;
}

impl SnakeSession {
    /// Everything needed to carry on from this moment.
    pub fn save(&self) -> SnakeSave {
        let mut replay = self.replay.clone();
        replay.seek(replay.end());
        SnakeSave {
            replay,
            cursor: self.replay.cursor(),
            seats: (self
                .seats
                .iter()
                .map(|seat| (seat.pilot.clone(), seat.turns.clone())))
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
        session.remind_bots();
        session.replay.seek(save.cursor);
        session.waited = save.waited.min(session.board().level().move_time());
        Ok(session)
    }

    /// Bots are not saved. Showing each the moves since its last meal lets it remake its plan.
    fn remind_bots(&mut self) {
        let replay = &mut self.replay;
        let longest_plan = LONGEST_PLAN_PER_SQUARE * replay.board().extent().area();
        for (snake, seat) in self.seats.iter_mut().enumerate() {
            let Some(bot) = &mut seat.bot else { continue };
            let mut last_meal = replay.end().saturating_sub(longest_plan);
            replay.seek(last_meal);
            while let Some(report) = replay.advance() {
                if report.ate(snake) {
                    last_meal = replay.cursor();
                }
            }
            replay.seek(last_meal);
            while replay.cursor() < replay.end() && replay.board().snakes()[snake].is_alive() {
                bot.choose(replay.board(), snake);
                replay.advance();
            }
        }
    }
}
