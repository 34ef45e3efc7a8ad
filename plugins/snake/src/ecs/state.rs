//! The state of the game, as a Bevy state.

use bevy::{ecs::system::SystemParam, prelude::*};

/// What the game is doing. It is a state of its own, beside any that the app has.
///
/// [`SnakeCommand`](crate::SnakeCommand) changes it. Setting [`NextState`] works too.
#[derive(States, Reflect, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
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
#[derive(SystemParam)]
pub(crate) struct PendingState<'w> {
    state: Res<'w, State<SnakeState>>,
    next: Res<'w, NextState<SnakeState>>,
}

impl PendingState<'_> {
    pub fn get(&self) -> SnakeState {
        match *self.next {
            NextState::Pending(state) | NextState::PendingIfNeq(state) => state,
            NextState::Unchanged => **self.state,
        }
    }

    pub fn is_changing(&self) -> bool {
        self.get() != **self.state
    }
}
