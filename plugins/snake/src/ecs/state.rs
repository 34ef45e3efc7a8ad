//! The state of the game, as a Bevy state.

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize};

/// What the game is doing. It is a state of its own, beside any that the app has.
///
/// [`SnakeCommand`](crate::SnakeCommand) changes it. Setting [`NextState`] works too.
#[derive(
    States, Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash,
)]
#[reflect(State, FreelyMutableState)]
#[non_exhaustive]
pub enum SnakeState {
    /// There is no game. Nothing is drawn, and no input is read.
    #[default]
    Off,
    /// A game is set up, and waits for a level to be chosen.
    Title,
    /// The snakes are moving, live or in a replay.
    Playing,
    /// A game is under way, and stands still.
    Paused,
    /// The game has an [`Outcome`](crate::Outcome).
    Over,
}

/// The state as it will be after the next transition.
///
/// Transitions happen once a frame. Going by this instead makes a command count from the very next
/// tick, at any frame rate.
pub(crate) fn pending(state: &State<SnakeState>, next: &NextState<SnakeState>) -> SnakeState {
    match *next {
        NextState::Pending(next) | NextState::PendingIfNeq(next) => next,
        NextState::Unchanged => **state,
    }
}

/// Reads the [`pending`] state.
#[derive(SystemParam)]
pub(crate) struct PendingState<'w> {
    state: Res<'w, State<SnakeState>>,
    next: Res<'w, NextState<SnakeState>>,
}

impl PendingState<'_> {
    pub fn get(&self) -> SnakeState {
        pending(&self.state, &self.next)
    }

    pub fn is_changing(&self) -> bool {
        self.get() != **self.state
    }

    /// Whether anyone has set it since the system last ran.
    pub fn was_set(&self) -> bool {
        self.next.is_changed()
    }
}

/// Reads and sets the [`pending`] state.
#[derive(SystemParam)]
pub(crate) struct PendingStateMut<'w> {
    state: Res<'w, State<SnakeState>>,
    next: ResMut<'w, NextState<SnakeState>>,
}

impl PendingStateMut<'_> {
    pub fn get(&self) -> SnakeState {
        pending(&self.state, &self.next)
    }

    pub fn set(&mut self, state: SnakeState) {
        NextState::set_if_neq(&mut self.next, state);
    }
}
