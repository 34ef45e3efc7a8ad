//! The resource that describes the next game.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Pilot, SnakeRules};

/// What the next game will be. The title screen follows changes at once.
#[derive(Resource, Reflect, Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
// Opaque, as a scene that is applied field by field cannot shorten a list.
#[reflect(
    opaque,
    Resource,
    Default,
    Clone,
    Debug,
    PartialEq,
    Serialize,
    Deserialize
)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SnakeSettings {
    /// The rules, which include the level to start on.
    pub rules: SnakeRules,
    /// Who steers each snake, in order. Snakes beyond the end get [`Pilot::GREEDY`]. By default,
    /// one player.
    pub pilots: Vec<Pilot>,
    /// Fixes where the food falls. By default every game has a new seed, on which the players of
    /// a networked game agree.
    pub seed: Option<u64>,
    /// The pace, where 100 is that of the level; this alone also affects a game under way. At 0,
    /// only [`SnakeCommand::Step`](crate::SnakeCommand::Step) moves the snakes.
    pub speed_percent: u32,
}

impl SnakeSettings {
    pub(crate) const NORMAL_SPEED: u32 = 100;

    /// One player under these rules.
    pub fn new(rules: SnakeRules) -> Self {
        Self {
            rules,
            pilots: vec![Pilot::Player],
            seed: None,
            speed_percent: Self::NORMAL_SPEED,
        }
    }

    /// Sets the [`pilots`](Self::pilots).
    #[must_use]
    pub fn with_pilots(mut self, pilots: impl IntoIterator<Item = Pilot>) -> Self {
        self.pilots = pilots.into_iter().collect();
        self
    }

    /// Sets the [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Who steers the snake with this index.
    pub fn pilot(&self, snake: usize) -> Pilot {
        self.pilots.get(snake).cloned().unwrap_or(Pilot::GREEDY)
    }

    /// How much `time` counts for at this speed.
    pub(crate) fn scale(&self, time: Duration) -> Duration {
        time.saturating_mul(self.speed_percent) / Self::NORMAL_SPEED
    }

    /// The pace, where 1 is that of the level.
    #[cfg(feature = "view")]
    pub(crate) fn speed(&self) -> f32 {
        self.speed_percent as f32 / Self::NORMAL_SPEED as f32
    }
}

impl Default for SnakeSettings {
    fn default() -> Self {
        Self::new(default())
    }
}
