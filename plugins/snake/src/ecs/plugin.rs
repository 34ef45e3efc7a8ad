//! The plugin, and the order of its systems.

use bevy::{
    app::FixedMainScheduleOrder,
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
    state::app::StatesPlugin,
};
use bevy_tickwork_core::{
    SaveAppExt, SaveSystems, TickEnded, TickPlugin, TickSystems, WakeSystems,
};

use super::{
    clock::{self, Driver},
    commands,
    saving::SavedSnake,
    serial::GameSerial,
};
use crate::{SnakeBots, SnakeCommand, SnakeScores, SnakeSession, SnakeSettings, SnakeState};

/// Runs the game, without drawing it or reading input.
///
/// Add it after `DefaultPlugins` or `MinimalPlugins`. It adds [`StatesPlugin`] if that is missing.
/// The game, its state and its settings are part of every
/// [`SavedGame`](bevy_tickwork_core::SavedGame) and [`Snapshot`](bevy_tickwork_core::Snapshot).
#[derive(Debug, Default)]
pub struct SnakePlugin {
    schedule: Option<InternedScheduleLabel>,
}

impl SnakePlugin {
    /// Moves the snakes in `schedule`, and not in [`FixedUpdate`] or the app's rollback schedule.
    #[must_use]
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = Some(schedule.intern());
        self
    }
}

impl Plugin for SnakePlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<StatesPlugin>() {
            app.add_plugins(StatesPlugin);
        }
        let usual = TickPlugin::schedule_or(app, FixedUpdate);
        let schedule = self.schedule.unwrap_or(usual);
        let driver = if FixedMainScheduleOrder::default().labels.contains(&schedule) {
            Driver::FixedTime
        } else if schedule == usual {
            Driver::Network
        } else {
            Driver::Other
        };
        app.init_state::<SnakeState>()
            .insert_resource(driver)
            .insert_resource(GameSerial::new(driver == Driver::Network))
            .init_resource::<SnakeSettings>()
            .init_resource::<SnakeScores>()
            .init_resource::<SnakeBots>()
            .init_resource::<commands::AwaitsFlush>()
            .register_type_mutable_state::<SnakeState>()
            .register_type::<SnakeCommand>()
            .register_type::<SnakeSettings>()
            .register_type::<SnakeSession>()
            .register_type::<SnakeScores>()
            .register_type::<SnakeBots>()
            .add_plugins(TickPlugin::new(schedule))
            .add_save_part::<SavedSnake>()
            .configure_sets(schedule, SnakeSystems::Move.in_set(TickSystems::Snake))
            .configure_sets(Last, SnakeSystems::Preview.before(SaveSystems::Requests));

        app.add_observer(commands::on_command)
            .add_systems(OnEnter(SnakeState::Off), commands::follow_state)
            .add_systems(OnEnter(SnakeState::Title), commands::follow_state)
            .add_systems(OnEnter(SnakeState::Playing), commands::follow_state)
            // What the rest of a tick has set counts at its end, and not at that of the frame.
            .add_systems(
                TickEnded,
                (commands::follow_state, commands::follow_settings)
                    .chain()
                    .in_set(TickSystems::Snake),
            )
            .add_systems(
                schedule,
                (
                    commands::follow_state,
                    commands::follow_settings,
                    clock::advance,
                )
                    .chain()
                    .in_set(SnakeSystems::Move),
            )
            .add_systems(
                Last,
                (
                    commands::follow_settings.in_set(SnakeSystems::Preview),
                    clock::request_wake.in_set(WakeSystems::Request),
                ),
            );
    }
}

/// The snake systems, in the order that they run in a frame.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SnakeSystems {
    /// The view turns keys and gamepads into commands. Runs in [`RunFixedMainLoop`], before the
    /// frame's ticks.
    Input,
    /// The snakes move, if it is time. Runs in [`FixedUpdate`], or in the plugin's
    /// [schedule](SnakePlugin::in_schedule). A run condition on it holds the game where it is.
    Move,
    /// The view brings its nodes up to date. Runs in [`Update`].
    Draw,
    /// The title screen takes up changed [`SnakeSettings`]. Runs in [`Last`].
    Preview,
}
