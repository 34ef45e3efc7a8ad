//! The plugin, and the order of its systems.

use bevy::{
    app::{FixedMainScheduleOrder, MainScheduleOrder},
    asset::AssetEventSystems,
    ecs::{
        message::MessageUpdateSystems,
        schedule::{InternedScheduleLabel, ScheduleLabel},
    },
    prelude::*,
    time::TimeSystems,
};
use bevy_tickwork_core::{
    SaveAppExt, TickEnded, TickPlugin, TickSystems, WakeSystems, game_is_held,
};

use super::{
    clock,
    save::part::TimersPart,
    timers,
    tween::{
        self,
        blend_state::{BlendState, SharedBlendState},
        playback,
        save::SavedTweens,
        shake::{self, Shakes},
        start::StartOrders,
    },
};
use crate::{
    OwnedTimers, OwnedTweens, TimedEvent, TimerOf, Timers, Tween, TweenOf, model::clock::Cadence,
};

/// Runs [`TimedEvent`]s and [`Tween`]s. It needs Bevy's `TimePlugin`, which is part of
/// `MinimalPlugins` and `DefaultPlugins`.
#[derive(Debug, Default)]
pub struct TimersPlugin {
    schedule: Option<InternedScheduleLabel>,
}

impl TimersPlugin {
    /// Has game clocks tick in `schedule` instead of [`FixedUpdate`], or of the rollback schedule if
    /// the app has one.
    ///
    /// Each run of it is one tick, as long as the delta of [`Time`] there. The clocks advance,
    /// tweens move and timers fire, in that order, within [`TickSystems::Timers`]. Start timers and
    /// tweens after that set, or they count the tick that is under way.
    ///
    /// # Panics
    ///
    /// If `schedule` is [`First`], which is where real clocks run.
    #[must_use]
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        let schedule = schedule.intern();
        assert_ne!(
            schedule,
            First.intern(),
            "game clocks cannot tick in `First`"
        );
        self.schedule = Some(schedule);
        self
    }
}

/// The systems of [`TimersPlugin`], to order your own against.
///
/// With [`in_schedule`](TimersPlugin::in_schedule), what is said here to run in a fixed schedule
/// runs in that one.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TimerSystems {
    /// Moves the clocks on: real ones in [`First`], and game clocks in [`FixedFirst`].
    Advance,
    /// Fires what is due: on real clocks in [`First`], and on game clocks in [`FixedUpdate`].
    ///
    /// Timers count no time while a run condition holds this set.
    Fire,
    /// Plays tweens: for the tick in [`FixedFirst`], for the frame in [`RunFixedMainLoop`] after
    /// the ticks, and in [`FixedLast`] and [`PostUpdate`] those that were started or changed since.
    /// Shakes are applied in [`PostUpdate`], and reverted in [`First`].
    ///
    /// A run condition on this set in [`FixedFirst`] holds the tweens on game clocks. One in all
    /// five schedules holds every tween, and lets an idle app sleep.
    Tween,
}

impl Plugin for TimersPlugin {
    fn build(&self, app: &mut App) {
        use TimerSystems::{Advance, Fire};

        let usual = || TickPlugin::schedule_or(app, FixedUpdate);
        let schedule = self.schedule.unwrap_or_else(usual);
        app.add_plugins(TickPlugin::new(schedule))
            .add_save_part::<TimersPart>()
            .add_save_part::<SavedTweens>()
            .init_resource::<Timers>()
            .init_resource::<Shakes>()
            .init_resource::<StartOrders>()
            .init_resource::<SharedBlendState>()
            .init_resource::<playback::PassState>()
            .register_type::<Timers>()
            .register_type::<TimedEvent>()
            .register_type::<TimerOf>()
            .register_type::<OwnedTimers>()
            .register_type::<Tween>()
            .register_type::<BlendState>()
            .register_type::<TweenOf>()
            .register_type::<OwnedTweens>();
        timers::scene::register(app);
        timers::owner::watch_disabling(app.world_mut());
        if schedule == FixedUpdate.intern() {
            add_default_tick(app);
        } else {
            add_tick_in(app, schedule);
        }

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
                timers::systems::end_real_turn
                    .after(Fire)
                    .ambiguous_with_all(),
            ),
        )
        .add_systems(
            RunFixedMainLoop,
            (
                // Outside the set, as timers need it while tweens are held.
                clock::update_overstep
                    .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop)
                    .before(TimerSystems::Tween),
                playback::play_frame
                    .in_set(TimerSystems::Tween)
                    .ambiguous_with_all(),
            ),
        )
        .add_systems(
            PostUpdate,
            playback::end_frame
                .after(TickSystems::Timers)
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
        // By now the app has registered its own.
        timers::owner::watch_disabling(app.world_mut());
    }
}

/// Spread over the fixed schedules, so that all of [`FixedUpdate`] sees the tick's time and values.
fn add_default_tick(app: &mut App) {
    use TimerSystems::{Advance, Fire};

    app.configure_sets(FixedFirst, (Advance, TimerSystems::Tween).chain())
        .configure_sets(FixedUpdate, Fire.in_set(TickSystems::Timers))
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
            (
                timers::systems::fire_game_timers.in_set(Fire),
                // Outside the set, so that it also runs while all of that is held.
                timers::systems::end_game_turn
                    .after(Fire)
                    .before(TickSystems::Scripts),
            )
                .ambiguous_with_all(),
        )
        .add_systems(
            FixedLast,
            playback::end_tick
                .in_set(TimerSystems::Tween)
                .ambiguous_with_all(),
        );
}

fn add_tick_in(app: &mut App, schedule: InternedScheduleLabel) {
    let world = app.world_mut();
    let fixed_schedules = &world.resource::<FixedMainScheduleOrder>().labels;
    let frame_schedules = &world.resource::<MainScheduleOrder>().labels;
    let cadence = if fixed_schedules.contains(&schedule) {
        Cadence::Fixed
    } else if frame_schedules.contains(&schedule) {
        Cadence::Frame
    } else {
        Cadence::Custom
    };
    world.resource_mut::<Timers>().clocks.cadence = cadence;
    if cadence == Cadence::Fixed {
        let clear = clock::clear_overstep.in_set(TimerSystems::Advance);
        app.add_systems(FixedFirst, clear.ambiguous_with_all());
    } else if cadence == Cadence::Custom {
        app.add_systems(TickEnded, playback::end_custom_tick.ambiguous_with_all());
    }

    if cadence == Cadence::Frame {
        app.configure_sets(schedule, TickSystems::Timers.run_if(not(game_is_held)));
    }

    app.add_systems(
        schedule,
        (
            clock::advance_game_clocks.in_set(TimerSystems::Advance),
            playback::play_tick.in_set(TimerSystems::Tween),
            timers::systems::fire_game_timers.in_set(TimerSystems::Fire),
            timers::systems::end_game_turn,
            playback::end_tick.in_set(TimerSystems::Tween),
        )
            .chain()
            .in_set(TickSystems::Timers)
            .ambiguous_with_all(),
    );
}
