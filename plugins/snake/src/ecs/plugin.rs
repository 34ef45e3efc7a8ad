//! The plugin, and the order of its systems.

use bevy::{prelude::*, state::app::StatesPlugin};
use bevy_tickwork_core::{TickPlugin, WakeSystems};

use super::{clock, commands};
use crate::{SnakeBots, SnakeScores, SnakeSession, SnakeSettings, SnakeState};

/// Runs the game, without drawing it or reading input.
///
/// Add it after `DefaultPlugins` or `MinimalPlugins`. It adds [`StatesPlugin`] if that is missing.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SnakePlugin {}

impl Plugin for SnakePlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<StatesPlugin>() {
            app.add_plugins(StatesPlugin);
        }
        app.init_state::<SnakeState>()
            .init_resource::<SnakeSettings>()
            .init_resource::<SnakeScores>()
            .init_resource::<SnakeBots>()
            .register_type::<SnakeState>()
            .register_type::<SnakeSettings>()
            .register_type::<SnakeSession>()
            .register_type::<SnakeScores>()
            .register_type::<SnakeBots>()
            .configure_sets(Last, SnakeSystems::Preview.before(WakeSystems::Request))
            .add_plugins(TickPlugin::default());

        app.add_observer(commands::on_command)
            .add_systems(OnEnter(SnakeState::Off), commands::follow_state)
            .add_systems(OnEnter(SnakeState::Title), commands::follow_state)
            .add_systems(OnEnter(SnakeState::Playing), commands::follow_state)
            .add_systems(FixedUpdate, clock::advance.in_set(SnakeSystems::Move))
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
    /// The snakes move, if it is time. Runs in [`FixedUpdate`].
    Move,
    /// The view brings its nodes up to date. Runs in [`Update`].
    Draw,
    /// The title screen takes up changed [`SnakeSettings`]. Runs in [`Last`].
    Preview,
}
