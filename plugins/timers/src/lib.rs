//! Timed events that cost nothing while they wait, and tweens that are exact on the tick and smooth
//! on screen.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_tickwork_timers::prelude::*;
//!
//! fn setup(mut commands: Commands) {
//!     // Gone in two seconds.
//!     commands.spawn(Name::new("spark")).despawn_after(2.0);
//!
//!     // Three beeps, half a second apart.
//!     commands
//!         .spawn(TimedEvent::every(0.5).times(3))
//!         .observe(|fired: On<TimerFired>| info!("beep {}", fired.count));
//!
//!     // Up and down for ever.
//!     let bob = Tween::translation().by(Vec3::Y, 0.8).ease(EaseFunction::SineInOut);
//!     commands.spawn((Transform::default(), bob.yoyo().repeat_forever()));
//! }
//!
//! App::new()
//!     .add_plugins((MinimalPlugins, TimersPlugin::default()))
//!     .add_systems(Startup, setup)
//!     .update();
//! ```
//!
//! # Timers
//!
//! A timer is the component [`TimedEvent`], measured in seconds or in [`Ticks`]. It triggers
//! [`TimerFired`], and can also send your own event or message, or run a closure or a system. The
//! resource [`Timers`] pauses, resets and reads it, and [`TimerEntityCommandsExt`] has the usual
//! cases as single calls. [`SavedTimers`] carries timers across a save.
//!
//! Timers wait in a timing wheel, so a tick costs as much as the timers that fire in it, however
//! many others there are. None fires early, and a repeating one never drifts. Within a tick they
//! fire:
//!
//! 1. clock by clock, in the order that the clocks were first used;
//! 2. those measured in seconds before those measured in ticks;
//! 3. by the moment that they were due;
//! 4. and then in the order that they were inserted.
//!
//! The commands that a firing queues are applied before the next one.
//!
//! # Tweens
//!
//! A [`Tween`] moves any field of a component, resource or asset along one of Bevy's easing curves.
//! Tweens combine into sequences, parallels and loops, with events in between.
//!
//! # Clocks
//!
//! Each timer and tween runs on a [`Clock`], which pauses and scales all of them at once.
//! [`Clock::REAL`] keeps menus moving while the game is paused.
//!
//! # Features
//!
//! `view` adds ready-made tweens of sprites, text and UI.

mod ecs;
mod model;

pub use action::TimersAppExt;
use bevy::{
    asset::AssetEventSystems, ecs::message::MessageUpdateSystems, prelude::*, time::TimeSystems,
};
use bevy_tickwork_core::{WakePlugin, WakeSystems};
pub use clock::{Clock, ClockSource, ClockState};
pub use commands::{TimerCommandsExt, TimerEntityCommandsExt};
use ecs::action;
use ecs::commands;
use ecs::driver;
use ecs::save;
use ecs::timed_event;
use ecs::timers;
use ecs::tween;
use model::clock;
use model::span;
use model::table;
use model::wheel;
pub use save::{SavedTimers, TimerSaveError};
pub use span::{Seconds, Ticks, TimeSpan};
pub use timed_event::{MissedPeriods, OwnedTimers, TimedEvent, TimerFired, TimerOf};
pub use timers::{TimerState, TimerStatus, Timers};
pub use tween::{Additive, OwnedTweens, Tween, TweenField, TweenFinished, TweenOf, Tweenable};
use tween::{
    memory::SharedTweenMemory,
    player,
    shake::{self, Shakes},
};

/// The items that most users need.
pub mod prelude {
    pub use crate::{
        Clock, MissedPeriods, SavedTimers, Ticks, TimedEvent, TimerCommandsExt,
        TimerEntityCommandsExt, TimerFired, TimerOf, TimerState, TimerSystems, Timers,
        TimersAppExt, TimersPlugin, Tween, TweenFinished, TweenOf,
    };
}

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
    /// Shakes are laid on in [`PostUpdate`], and lifted in [`First`].
    Tween,
}

impl Plugin for TimersPlugin {
    fn build(&self, app: &mut App) {
        use TimerSystems::{Advance, Fire};

        app.add_plugins(WakePlugin)
            .init_resource::<Timers>()
            .init_resource::<Shakes>()
            .init_resource::<SharedTweenMemory>()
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
                driver::advance_real_clocks.in_set(Advance),
                driver::fire_real_timers.in_set(Fire).ambiguous_with_all(),
            ),
        )
        .add_systems(
            FixedFirst,
            (
                driver::advance_game_clocks.in_set(Advance),
                player::play_tick
                    .in_set(TimerSystems::Tween)
                    .ambiguous_with_all(),
            ),
        )
        .add_systems(
            FixedUpdate,
            driver::fire_game_timers.in_set(Fire).ambiguous_with_all(),
        )
        .add_systems(
            FixedLast,
            player::end_tick
                .in_set(TimerSystems::Tween)
                .ambiguous_with_all(),
        )
        .add_systems(
            RunFixedMainLoop,
            (
                driver::note_overstep,
                player::play_frame.ambiguous_with_all(),
            )
                .chain()
                .in_set(TimerSystems::Tween),
        )
        .add_systems(
            PostUpdate,
            player::end_frame
                .in_set(TimerSystems::Tween)
                .ambiguous_with_all(),
        )
        .add_systems(
            Last,
            (driver::request_wakes, player::request_wakes)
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
