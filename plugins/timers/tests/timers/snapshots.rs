//! Timers and tweens in snapshots, rewound and rolled back.

mod checksums;
mod random_game;
mod replaying;
mod timers;
mod tweens;

use bevy_tickwork_core::{Checksum, Snapshot};

use crate::test_app::TestApp;

impl TestApp {
    fn snapshot(&mut self) -> Snapshot {
        Snapshot::capture(self.world_mut()).unwrap()
    }

    fn checksum(&mut self) -> Checksum {
        self.snapshot().checksum()
    }

    fn rewind(&mut self, snapshot: &Snapshot) {
        snapshot.restore(self.world_mut()).unwrap();
    }

    fn roll_back(&mut self, snapshot: &Snapshot) {
        snapshot.roll_back(self.world_mut()).unwrap();
    }
}
