//! The ways that one scene turns into the next.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::scene::StageScene;

/// A change from one scene to the current [`StageState::scene`](super::StageState::scene).
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageTransition {
    /// How it looks.
    pub kind: TransitionKind,
    /// The scene at its start.
    pub from: StageScene,
}

/// The looks of a [`StageTransition`].
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransitionKind {
    /// An ordered dither.
    Dissolve,
    /// Wipe 1: every eighth row at each step.
    Blinds,
    /// Wipe 2: bands fill downward, each a step after the one above.
    Cascade,
    /// A linear blend.
    Fade,
    /// All white for a moment.
    Flash,
    /// The picture jolts up and down.
    Shake,
}

impl TransitionKind {
    /// How many distinct pictures it shows.
    pub fn steps(self) -> u32 {
        match self {
            Self::Dissolve | Self::Blinds => 8,
            Self::Cascade => 22,
            Self::Fade => 16,
            Self::Flash => 2,
            Self::Shake => 5,
        }
    }

    /// How long the script waits for it.
    pub fn duration(self) -> Duration {
        self.step_duration() * self.steps()
    }

    fn step_duration(self) -> Duration {
        Duration::from_millis(match self {
            Self::Dissolve | Self::Blinds => 125,
            Self::Cascade => 50,
            Self::Fade => 62,
            Self::Flash | Self::Shake => 41,
        })
    }
}
