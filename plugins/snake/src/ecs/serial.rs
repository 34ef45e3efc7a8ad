//! Numbers the games of an app, and seeds those that the settings do not.

use std::hash::{BuildHasher, Hasher, RandomState};

use bevy::prelude::*;
use bevy_tickwork_core::Checksummer;

/// It is in snapshots, so that a game which is started again after a rewind is the same game.
#[derive(Resource, Debug)]
pub(crate) struct GameSerial {
    /// How many games have been set up or loaded.
    pub count: u64,
    entropy: u64,
}

impl GameSerial {
    /// The machines of a networked game must all draw the same seeds.
    pub fn new(is_networked: bool) -> Self {
        let entropy = (!is_networked).then(|| RandomState::new().hash_one(()));
        Self {
            count: 0,
            entropy: entropy.unwrap_or_default(),
        }
    }

    /// The seed for the next game, if that is set up at `tick`.
    pub fn next_seed(&self, tick: u64) -> u64 {
        let mut sum = Checksummer::default();
        for word in [self.entropy, self.count, tick] {
            sum.write_u64(word);
        }
        sum.finish()
    }
}
