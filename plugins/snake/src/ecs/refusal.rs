//! Why a command fails.

use thiserror::Error;

use crate::RulesError;

/// Why a [`SnakeCommand`](crate::SnakeCommand) could not be carried out.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The rules in the [`SnakeSettings`](crate::SnakeSettings) are impossible.
    #[error(transparent)]
    Rules(#[from] RulesError),
    /// A [`Pilot`](crate::Pilot) names a bot that is not in
    /// [`SnakeBots`](crate::SnakeBots).
    #[error("there is no bot called `{0}`; add it with `add_snake_bot`")]
    UnknownBot(String),
    /// The game has no snake with this index.
    #[error("there is no snake {0}")]
    NoSuchSnake(usize),
    /// A save contradicts itself.
    #[error("the save is damaged: it has {pilots} pilots for {snakes} snakes")]
    PilotCount {
        /// How many pilots it lists.
        pilots: usize,
        /// How many snakes its game has.
        snakes: usize,
    },
}
