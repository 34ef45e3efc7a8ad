//! A board together with the seeded randomness that sets it up and places its food.

mod rng;
mod setup;

use self::rng::GameRng;
use crate::{Board, Heading, RulesError, SnakeRules, StepReport};

/// A whole game without an `App`: a [`Board`], and a seeded generator that keeps it supplied with
/// food.
///
/// The same rules, seed and moves give the same game on every platform.
///
/// ```
/// # use bevy_tickwork_snake::*;
/// let mut game = SnakeGame::new(SnakeRules::modern(), 7)?;
/// while game.board().outcome().is_none() {
///     game.step(&[Heading::Right]);
/// }
/// assert_eq!(game.board().snakes()[0].death(), Some(Death::Wall));
/// # Ok::<(), RulesError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SnakeGame {
    board: Board,
    rng: GameRng,
}

impl SnakeGame {
    /// Sets up the snakes and the first food.
    pub fn new(rules: SnakeRules, seed: u64) -> Result<Self, RulesError> {
        let mut game = Self {
            board: Board::without_snakes(rules)?,
            rng: GameRng::new(seed),
        };
        setup::place_snakes(&mut game.board, &mut game.rng)?;
        game.top_up_food();
        Ok(game)
    }

    /// Carries on from any position, with food from a seed of your own: a rollout, for example.
    pub fn from_board(board: Board, seed: u64) -> Self {
        let rng = GameRng::new(seed);
        let mut game = Self { board, rng };
        game.top_up_food();
        game
    }

    /// The position.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Does [`Board::step`], then places new food.
    pub fn step(&mut self, moves: &[Heading]) -> StepReport {
        let report = self.board.step(moves);
        if self.board.outcome().is_none() {
            let chance = self.board.rules().extra_food_percent.into();
            if self.lacks_food() {
                self.top_up_food();
            } else if chance > 0 && self.rng.below(100) < chance {
                self.add_food();
            }
        }
        report
    }

    fn lacks_food(&self) -> bool {
        self.board.food().len() < self.board.rules().food.into()
    }

    fn top_up_food(&mut self) {
        while self.lacks_food() && self.add_food() {}
    }

    fn add_food(&mut self) -> bool {
        let square = self.board.pick_for_food(|count| self.rng.below(count));
        square.is_some_and(|square| self.board.place_food(square))
    }
}

impl SnakeRules {
    /// Whether a game can be played by these rules, and if not, why. The seed makes no difference.
    pub fn check(&self) -> Result<(), RulesError> {
        SnakeGame::new(self.clone(), 0)?;
        Ok(())
    }
}
