mod save;

use std::{fmt, time::Duration};

use bevy::prelude::*;
pub use save::SnakeSave;

use crate::{
    Board, Heading, LevelCredit, Pilot, Refusal, Replay, SnakeBot, SnakeBots, SnakeRules,
    SnakeSettings, Square, StepReport, turns::TurnQueue,
};

/// The game on show. It exists in every [`SnakeState`](crate::SnakeState) but `Off`.
///
/// Read it freely; change it by [`SnakeCommand`](crate::SnakeCommand).
#[derive(Resource, Reflect, Debug)]
#[reflect(from_reflect = false)]
pub struct SnakeSession {
    #[reflect(ignore)]
    replay: Replay,
    #[reflect(ignore)]
    seats: Vec<Seat>,
    /// The time gathered towards the next move.
    waited: Duration,
    ranked: bool,
}

struct Seat {
    pilot: Pilot,
    bot: Option<Box<dyn SnakeBot>>,
    turns: TurnQueue,
}

impl Seat {
    fn new(pilot: Pilot, bots: &SnakeBots) -> Result<Self, Refusal> {
        Ok(Self {
            bot: bots.make(&pilot)?,
            pilot,
            turns: default(),
        })
    }
}

impl fmt::Debug for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Seat")
            .field(&self.pilot)
            .field(&self.turns)
            .finish()
    }
}

impl SnakeSession {
    pub(crate) fn new(
        replay: Replay,
        settings: &SnakeSettings,
        bots: &SnakeBots,
    ) -> Result<Self, Refusal> {
        let seats = (0..replay.board().snakes().len())
            .map(|snake| Seat::new(settings.pilot(snake), bots))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            ranked: replay.end() == 0 && seats.len() == 1,
            replay,
            seats,
            waited: Duration::ZERO,
        })
    }

    /// The position on show.
    pub fn board(&self) -> &Board {
        self.replay.board()
    }

    /// The game so far, with its cursor at the position on show.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Whether the next move is a recorded one.
    pub fn is_replaying(&self) -> bool {
        self.replay.cursor() < self.replay.end()
    }

    /// Who steers each snake.
    pub fn pilots(&self) -> impl ExactSizeIterator<Item = &Pilot> {
        self.seats.iter().map(|seat| &seat.pilot)
    }

    /// Where this snake's bot means to go from here. Empty for a player, and in a replay.
    pub fn plan(&self, snake: usize) -> &[Square] {
        let is_alive = self
            .board()
            .snakes()
            .get(snake)
            .is_some_and(crate::Snake::is_alive);
        let bot = self.seats.get(snake).and_then(|seat| seat.bot.as_ref());
        bot.filter(|_| is_alive && !self.is_replaying())
            .map_or(&[], |bot| bot.plan())
    }

    /// Whether the game can make the [high scores](crate::SnakeScores): one snake, which has so far
    /// been steered by a player at normal speed.
    pub fn is_ranked(&self) -> bool {
        self.ranked
    }

    /// The level that the game [counts as](LevelCredit).
    pub fn credited_level(&self) -> u8 {
        let rules = self.board().rules();
        match rules.level_credit {
            LevelCredit::Chosen => rules.start_level,
            LevelCredit::Reached => self.board().level().number,
        }
    }

    /// The game time left until the next move, at normal speed, as of the last fixed tick.
    pub fn time_to_move(&self) -> Duration {
        self.board().level().move_time().saturating_sub(self.waited)
    }

    pub(crate) fn steer(&mut self, snake: usize, heading: Heading) {
        let is_live = !self.is_replaying();
        let board = self.replay.board();
        if let Some(seat) = self
            .seats
            .get_mut(snake)
            .filter(|seat| is_live && seat.bot.is_none())
        {
            seat.turns
                .push(heading, &board.snakes()[snake], board.rules().steering);
        }
    }

    pub(crate) fn set_pilot(
        &mut self,
        snake: usize,
        pilot: Pilot,
        bots: &SnakeBots,
    ) -> Result<(), Refusal> {
        let seat = self
            .seats
            .get_mut(snake)
            .ok_or(Refusal::NoSuchSnake(snake))?;
        *seat = Seat::new(pilot, bots)?;
        Ok(())
    }

    /// Shows the position after that many moves, with the next one due.
    pub(crate) fn seek(&mut self, moves: usize) {
        self.replay.seek(moves);
        self.make_move_due();
    }

    pub(crate) fn make_move_due(&mut self) {
        self.waited = self.board().level().move_time();
    }

    pub(crate) fn wait(&mut self, time: Duration) {
        self.waited = self.waited.saturating_add(time);
    }

    pub(crate) fn unrank(&mut self) {
        self.ranked = false;
    }

    /// Makes the next move, recorded or new. Time beyond what it needed counts towards the next.
    pub(crate) fn make_move(&mut self) -> StepReport {
        self.waited = self.waited.saturating_sub(self.board().level().move_time());
        if let Some(report) = self.replay.advance() {
            return report;
        }
        let board = self.replay.board();
        let mut moves = [Heading::Up; SnakeRules::MAX_SNAKES];
        for (index, (seat, snake)) in self.seats.iter_mut().zip(board.snakes()).enumerate() {
            self.ranked &= seat.bot.is_none();
            moves[index] = match &mut seat.bot {
                Some(bot) if snake.is_alive() => bot.choose(board, index),
                _ => seat.turns.pop().unwrap_or(snake.heading()),
            };
        }
        self.replay.record(&moves)
    }
}
