//! The trait for bots, and the three that are built in.
//!
//! Read [`greedy`] first. The other two follow a [`block_graph`]. A new built-in bot is a file
//! here, a constant of `Pilot`, and a line in `SnakeBots::default`.

mod block_graph;
mod champion;
mod cycle;
mod greedy;

pub use champion::ChampionBot;
pub use cycle::CycleBot;
pub use greedy::GreedyBot;

use crate::{Board, Heading, Square};

/// Steers a snake.
///
/// A bot sees the [`Board`], as a player does, and may clone it to look ahead.
///
/// ```
/// # use bevy_tickwork_snake::*;
/// /// Goes straight on until something is in the way.
/// #[derive(Default)]
/// struct Stubborn;
///
/// impl SnakeBot for Stubborn {
///     fn choose(&mut self, board: &Board, snake: usize) -> Heading {
///         let ahead = board.snakes()[snake].heading();
///         let mut choices = [ahead].into_iter().chain(Heading::ALL);
///         choices.find(|&heading| board.is_clear(snake, heading)).unwrap_or(ahead)
///     }
/// }
///
/// let mut game = SnakeGame::new(SnakeRules::modern(), 1)?;
/// for _ in 0..100 {
///     let heading = Stubborn.choose(game.board(), 0);
///     game.step(&[heading]);
/// }
/// assert!(game.board().snakes()[0].is_alive());
/// # Ok::<(), RulesError>(())
/// ```
pub trait SnakeBot: Send + Sync + 'static {
    /// The next move for the living snake with index `snake`.
    fn choose(&mut self, board: &Board, snake: usize) -> Heading;

    /// The squares that the bot means to cross after the move it last chose, for drawing.
    fn plan(&self) -> &[Square] {
        &[]
    }

    /// How many of its latest moves a new bot has to be shown to be as this one is now, or `None`
    /// for all since its last meal. Bots are not saved, so a load or a rewind shows them those
    /// moves.
    ///
    /// A bot that looks only at the board should give `Some(1)`, which keeps loading quick.
    fn memory(&self) -> Option<usize> {
        None
    }
}
