//! The resource that holds the current game. [`save`] has its stored form.

mod save;
mod snapshot;

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
pub use save::SnakeSave;

use crate::{
    Board, Heading, LevelCredit, Pilot, Refusal, Replay, SnakeBots, SnakeRules, SnakeSettings,
    Square, StepReport, model::controller::Controller,
};

/// The game on show. It exists in every [`SnakeState`](crate::SnakeState) but `Off`.
///
/// Read it freely; change it by [`SnakeCommand`](crate::SnakeCommand).
#[derive(Resource, Reflect, Debug)]
#[reflect(opaque, Resource, Clone, Debug, Serialize, Deserialize)]
pub struct SnakeSession {
    /// Snapshots share it until the next move.
    replay: Arc<Replay>,
    controllers: Vec<Controller>,
    /// The time gathered towards the next move.
    waited: Duration,
    ranked: bool,
}

impl SnakeSession {
    pub(crate) fn new(
        replay: Replay,
        settings: &SnakeSettings,
        bots: &SnakeBots,
    ) -> Result<Self, Refusal> {
        let controllers = (0..replay.board().snakes().len())
            .map(|snake| bots.controller(settings.pilot(snake)))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            ranked: replay.end() == 0 && controllers.len() == 1,
            replay: Arc::new(replay),
            controllers,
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
        self.controllers.iter().map(|controller| &controller.pilot)
    }

    /// Where this snake's bot means to go from here. Empty for a player, and in a replay.
    pub fn plan(&self, snake: usize) -> &[Square] {
        if let Some(controller) = self.controllers.get(snake)
            && self.board().snakes()[snake].is_alive()
            && !self.is_replaying()
        {
            return controller.plan();
        }
        &[]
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

    /// The game time left until the next move, at normal speed, as of the last tick.
    pub fn time_to_move(&self) -> Duration {
        self.board().level().move_time().saturating_sub(self.waited)
    }

    /// Whether it is the game that `settings` describe.
    pub(crate) fn follows(&self, settings: &SnakeSettings) -> bool {
        let mut pilots = self.pilots().enumerate();
        *self.board().rules() == settings.rules
            && settings.seed.is_none_or(|seed| seed == self.replay.seed())
            && pilots.all(|(snake, pilot)| *pilot == settings.pilot(snake))
    }

    pub(crate) fn steer(&mut self, snake: usize, heading: Heading) {
        let is_live = !self.is_replaying();
        let board = self.replay.board();
        if is_live
            && let Some(controller) = self.controllers.get_mut(snake)
            && controller.is_player()
        {
            controller
                .turns
                .push(heading, &board.snakes()[snake], board.rules().steering);
        }
    }

    pub(crate) fn set_pilot(
        &mut self,
        snake: usize,
        pilot: Pilot,
        bots: &SnakeBots,
    ) -> Result<(), Refusal> {
        let controller = self
            .controllers
            .get_mut(snake)
            .ok_or(Refusal::NoSuchSnake(snake))?;
        *controller = bots.controller(pilot)?;
        Ok(())
    }

    /// Shows the position after that many moves, with the next one due.
    pub(crate) fn seek(&mut self, moves: usize) {
        Arc::make_mut(&mut self.replay).seek(moves);
        self.make_move_due();
    }

    pub(crate) fn make_move_due(&mut self) {
        self.waited = self.board().level().move_time();
    }

    pub(crate) fn add_time(&mut self, time: Duration) {
        self.waited = self.waited.saturating_add(time);
    }

    pub(crate) fn mark_unranked(&mut self) {
        self.ranked = false;
    }

    /// Makes the next move, recorded or new. Time beyond what it needed counts towards the next.
    pub(crate) fn make_move(&mut self) -> StepReport {
        self.waited = self.waited.saturating_sub(self.board().level().move_time());
        let replay = Arc::make_mut(&mut self.replay);
        if let Some(report) = replay.advance() {
            return report;
        }
        let board = replay.board();
        let mut moves = [Heading::Up; SnakeRules::MAX_SNAKES];
        for (index, controller) in self.controllers.iter_mut().enumerate() {
            self.ranked &= controller.is_player();
            moves[index] = controller.choose(board, index);
        }
        replay.record(&moves)
    }
}
