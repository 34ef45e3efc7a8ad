//! The plugin, and the order of its systems.

use bevy::{
    asset::AssetEventSystems, ecs::message::MessageUpdateSystems, prelude::*, time::TimeSystems,
};
use bevy_tickwork_core::{TickPlugin, WakeSystems};

use super::{
    clock, timers,
    tween::{
        self,
        blend_state::SharedBlendState,
        playback,
        shake::{self, Shakes},
    },
};
use crate::{OwnedTimers, OwnedTweens, TimedEvent, TimerOf, Timers, Tween, TweenOf};

/// Runs [`TimedEvent`]s and [`Tween`]s. It needs Bevy's `TimePlugin`, which is part of
/// `MinimalPlugins` and `DefaultPlugins`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct TimersPlugin {}

/// The systems of [`TimersPlugin`], to order your own against.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TimerSystems {
    /// Moves the clocks on: real ones in [`First`], and game clocks in [`FixedFirst`].
    Advance,
    /// Fires what is due: on real clocks in [`First`], and on game clocks in [`FixedUpdate`].
    Fire,
    /// Plays tweens: for the tick in [`FixedFirst`], for the frame in [`RunFixedMainLoop`] after
    /// the ticks, and in [`FixedLast`] and [`PostUpdate`] those that were started or changed since.
    /// Shakes are applied in [`PostUpdate`], and reverted in [`First`].
    Tween,
}

impl Plugin for TimersPlugin {
    fn build(&self, app: &mut App) {
        use TimerSystems::{Advance, Fire};

        app.add_plugins(TickPlugin::default())
            .init_resource::<Timers>()
            .init_resource::<Shakes>()
            .init_resource::<SharedBlendState>()
            .register_type::<Timers>()
            .register_type::<TimedEvent>()
            .register_type::<TimerOf>()
            .register_type::<OwnedTimers>()
            .register_type::<Tween>()
            .register_type::<TweenOf>()
            .register_type::<OwnedTweens>();

        let late_tweens = TimerSystems::Tween
            .before(TransformSystems::Propagate)
            .before(AssetEventSystems);
        #[cfg(feature = "view")]
        let late_tweens = late_tweens.before(bevy::ui::UiSystems::Prepare);
        app.configure_sets(
            First,
            (TimerSystems::Tween, Advance, Fire)
                .chain()
                .after(TimeSystems)
                .after(MessageUpdateSystems)
                .after(WakeSystems::Clear),
        )
        .configure_sets(FixedFirst, (Advance, TimerSystems::Tween).chain())
        .configure_sets(
            RunFixedMainLoop,
            TimerSystems::Tween.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        )
        .configure_sets(PostUpdate, late_tweens);

        // Actions and tweens may touch anything, so these systems are exclusive and conflict with
        // every other. Whoever depends on their outcome orders against the sets.
        app.add_systems(
            First,
            (
                shake::begin_frame
                    .in_set(TimerSystems::Tween)
                    .ambiguous_with_all(),
                clock::advance_real_clocks.in_set(Advance),
                timers::systems::fire_real_timers
                    .in_set(Fire)
                    .ambiguous_with_all(),
            ),
        )
        .add_systems(
            FixedFirst,
            (
                clock::advance_game_clocks.in_set(Advance),
                playback::play_tick
                    .in_set(TimerSystems::Tween)
                    .ambiguous_with_all(),
            ),
        )
        .add_systems(
            FixedUpdate,
            timers::systems::fire_game_timers
                .in_set(Fire)
                .ambiguous_with_all(),
        )
        .add_systems(
            FixedLast,
            playback::end_tick
                .in_set(TimerSystems::Tween)
                .ambiguous_with_all(),
        )
        .add_systems(
            RunFixedMainLoop,
            (
                clock::update_overstep,
                playback::play_frame.ambiguous_with_all(),
            )
                .chain()
                .in_set(TimerSystems::Tween),
        )
        .add_systems(
            PostUpdate,
            playback::end_frame
                .in_set(TimerSystems::Tween)
                .ambiguous_with_all(),
        )
        .add_systems(
            Last,
            (timers::systems::request_wakes, tween::wake::request_wakes)
                .chain()
                .in_set(WakeSystems::Request),
        );
    }

    fn finish(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<Time<Fixed>>(),
            "`TimersPlugin` needs `TimePlugin`: add `MinimalPlugins` or `DefaultPlugins`"
        );
    }
}
