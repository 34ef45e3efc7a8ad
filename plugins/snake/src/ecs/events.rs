//! What observers can hear of a game. Within a move, the order is that of this file.

use bevy::prelude::*;

use crate::{Board, Death, Heading, Outcome, Refusal, Square, StepReport};

/// A snake moved, and lived.
#[derive(Event, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnakeMoved {
    /// Its index.
    pub snake: usize,
    /// Where its head now is.
    pub head: Square,
    /// Which way it went.
    pub heading: Heading,
    /// Whether it came in a [`Replayed`], for code that handles both.
    pub replayed: bool,
}

/// A snake ate.
#[derive(Event, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnakeAte {
    /// Its index.
    pub snake: usize,
    /// Where the food was.
    pub at: Square,
    /// Its score, with this meal.
    pub score: u32,
    /// Whether it came in a [`Replayed`], for code that handles both.
    pub replayed: bool,
}

/// A snake died.
#[derive(Event, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnakeDied {
    /// Its index.
    pub snake: usize,
    /// Where its head was before the fatal move.
    pub at: Square,
    /// What killed it.
    pub cause: Death,
    /// Its final score.
    pub score: u32,
    /// Whether it came in a [`Replayed`], for code that handles both.
    pub replayed: bool,
}

/// A new level began.
#[derive(Event, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnakeLeveledUp {
    /// Its [number](crate::Level::number).
    pub level: u8,
    /// Whether it came in a [`Replayed`], for code that handles both.
    pub replayed: bool,
}

/// A snake filled the board, completed the last level or outlived its rivals.
#[derive(Event, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnakeWon {
    /// Its index.
    pub snake: usize,
    /// Its final score.
    pub score: u32,
    /// Whether it came in a [`Replayed`], for code that handles both.
    pub replayed: bool,
}

/// Takes the place of the event `E` when a recorded move is shown again.
///
/// So a game can pay out on [`SnakeAte`] or [`SnakeDied`] with no check. Observe this too for what
/// should also happen in a replay, such as a sound.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_snake::{Replayed, SnakeAte};
/// App::new().add_observer(|meal: On<Replayed<SnakeAte>>| info!("it ate at {:?}", meal.0.at));
/// ```
#[derive(Event, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Replayed<E: Event>(pub E);

fn announce<E: for<'a> Event<Trigger<'a>: Default>>(
    commands: &mut Commands,
    replayed: bool,
    event: E,
) {
    if replayed {
        commands.trigger(Replayed(event));
    } else {
        commands.trigger(event);
    }
}

/// Triggers the events for the move that led to `board`.
pub(crate) fn trigger_for_move(
    commands: &mut Commands,
    board: &Board,
    report: StepReport,
    replayed: bool,
) {
    for (snake, state) in board.snakes().iter().enumerate() {
        let (at, score) = (state.head(), state.score());
        if state.is_alive() {
            announce(
                commands,
                replayed,
                SnakeMoved {
                    snake,
                    head: at,
                    heading: state.heading(),
                    replayed,
                },
            );
        }
        if report.ate(snake) {
            announce(
                commands,
                replayed,
                SnakeAte {
                    snake,
                    at,
                    score,
                    replayed,
                },
            );
        }
        if let Some(cause) = state.death().filter(|_| report.died(snake)) {
            announce(
                commands,
                replayed,
                SnakeDied {
                    snake,
                    at,
                    cause,
                    score,
                    replayed,
                },
            );
        }
    }
    if report.leveled_up() {
        let level = board.level().number;
        announce(commands, replayed, SnakeLeveledUp { level, replayed });
    }
    if let Some(Outcome::Won { snake }) = board.outcome() {
        let score = board.snakes()[snake].score();
        announce(
            commands,
            replayed,
            SnakeWon {
                snake,
                score,
                replayed,
            },
        );
    }
}

/// A [`SnakeCommand`](crate::SnakeCommand) could not be carried out.
#[derive(Event, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnakeRefused {
    /// Why not.
    pub reason: Refusal,
}
