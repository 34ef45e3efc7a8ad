//! The tick that all plugins count, and the order in which they take it.

pub(super) mod plugin;
mod time;

use std::time::Duration;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

pub use self::{
    plugin::TickPlugin,
    time::{TickTime, skip_game_time},
};

/// The order of the plugins within a schedule that they share. They know nothing of each other, but
/// an app's observers can link them.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TickSystems {
    /// In a schedule of your own, the [`GameTick`] is counted here.
    Begin,
    /// Timers fire.
    Timers,
    /// Scripts run.
    Scripts,
    /// Snakes move.
    Snake,
    /// Circuits take their edits, tick and report.
    Redstone,
    /// In a schedule of your own, the game is saved or loaded here if that was asked for.
    End,
}

/// Runs when a tick has ended, and before the game is saved or loaded there.
///
/// A plugin takes in here what the tick's last systems and observers have left for it. If it did
/// that at the end of the frame, the outcome would depend on the frame rate.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TickEnded;

/// How far the game has come, in ticks. It is saved with the game, as Bevy's clocks are not.
#[derive(Resource, Reflect, Debug, Default, Clone)]
#[reflect(Resource, Default)]
pub struct GameTick {
    count: u64,
    #[reflect(ignore)]
    is_in_fixed_tick: bool,
    #[reflect(ignore)]
    is_in_custom_tick: bool,
    #[reflect(ignore)]
    slept: Slept,
    /// The latest tick that had been run before a rollback.
    #[reflect(ignore)]
    replays_through: u64,
    #[reflect(ignore)]
    is_restoring: bool,
    #[reflect(ignore)]
    is_held: bool,
}

/// What passed while the app was idle, and is in no [`Time::delta`].
#[derive(Debug, Default, Clone, Copy)]
struct Slept {
    /// Before the present or the next fixed tick.
    ticks: u64,
    tick_time: Duration,
    /// Before the present frame.
    frame_time: Duration,
    next_frame_time: Duration,
}

impl GameTick {
    /// The number of the present tick, or between ticks of the latest. The first is 1.
    pub fn get(&self) -> u64 {
        self.count
    }

    /// How many ticks the present one stands for: 1, or more just after
    /// [a sleep](crate::WakeRequests#after-a-sleep).
    pub fn covered(&self) -> u64 {
        if self.is_in_fixed_tick {
            1 + self.slept.ticks
        } else {
            1
        }
    }

    /// The game time since the present schedule last ran: the delta of `time`, plus any sleep.
    ///
    /// Outside the fixed schedules, the sleep came before this frame's input. What that input has
    /// started should not count it.
    pub fn delta(&self, time: &Time) -> Duration {
        if self.is_in_fixed_tick {
            time.delta() + self.slept.tick_time
        } else {
            time.delta() + self.slept.frame_time
        }
    }

    /// Whether a tick has begun and not yet ended.
    pub fn is_under_way(&self) -> bool {
        self.is_in_fixed_tick || self.is_in_custom_tick
    }

    /// Whether the present tick has been run before, and is run again after a
    /// [rollback](crate::Snapshot::roll_back). It is true during the rollback itself too.
    ///
    /// A replay can differ from the first run, so [`Effects`](crate::Effects) suits sounds better.
    pub fn is_replay(&self) -> bool {
        (self.is_under_way() || self.is_restoring)
            && self.count <= self.replays_through
            && self.replays_through > 0
    }

    /// Whether a save or a snapshot is being restored, so that events tell of no news in the game.
    pub fn is_restoring(&self) -> bool {
        self.is_restoring
    }

    /// Whether the game is paused at a tick that the [`Timeline`](crate::Timeline) has sought, and
    /// nobody has changed it there.
    ///
    /// What would move the game on between ticks waits meanwhile, such as scripts that run once a
    /// frame. Your own systems can do the same with [`game_is_held`].
    pub fn is_held(&self) -> bool {
        self.is_held && !self.is_under_way()
    }

    pub(super) fn set_held(&mut self, is_held: bool) {
        self.is_held = is_held;
    }

    /// Begins a restore.
    pub(super) fn set(&mut self, count: u64) {
        self.count = count;
        self.replays_through = 0;
        self.is_restoring = true;
        // It was the game that has been replaced that slept.
        self.slept = default();
    }

    /// Begins a restore that replays will follow.
    pub(super) fn roll_back(&mut self, count: u64) {
        let reached = self.count.max(self.replays_through);
        self.set(count);
        self.replays_through = reached;
    }

    pub(super) fn end_restore(&mut self) {
        self.is_restoring = false;
    }
}

/// A run condition for [`GameTick::is_held`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_core::prelude::*;
/// # fn end_level_when_won() {}
/// App::new().add_systems(Update, end_level_when_won.run_if(not(game_is_held)));
/// ```
pub fn game_is_held(tick: Res<GameTick>) -> bool {
    tick.is_held()
}
