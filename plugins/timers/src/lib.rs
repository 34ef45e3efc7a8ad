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
//! cases as single calls. Timers are part of a [`SavedGame`](bevy_tickwork_core::SavedGame), and
//! [`SavedTimers`] stores them alone.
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
//! # Rewinding
//!
//! A [`Snapshot`](bevy_tickwork_core::Snapshot) holds the game clocks with their timers and tweens,
//! closures included. What is on a real clock, or is [`Unsaved`](bevy_tickwork_core::Unsaved), goes
//! on through a restore.
//!
//! # Features
//!
//! `view` adds ready-made tweens of sprites, text and UI.

mod ecs;
mod model;
#[cfg(feature = "view")]
mod view;

pub use ecs::{
    action::TimersAppExt,
    commands::{TimerCommandsExt, TimerEntityCommandsExt},
    events::{TimerFired, TweenFinished},
    plugin::{TimerSystems, TimersPlugin},
    save::{error::TimerSaveError, file::SavedTimers},
    timers::{
        Timers,
        owner::{OwnedTimers, TimerOf},
        status::TimerStatus,
        timed_event::{TimedEvent, TimerState},
    },
    tween::{OwnedTweens, Tween, TweenOf, field::TweenField},
};
pub use model::{
    clock::{Clock, ClockSource, ClockState},
    span::{Seconds, Ticks, TimeSpan},
    timers::recurrence::MissedPeriods,
    tween::value::{Additive, Tweenable},
};

/// The items that most users need.
pub mod prelude {
    pub use crate::{
        Clock, MissedPeriods, SavedTimers, Ticks, TimedEvent, TimerCommandsExt,
        TimerEntityCommandsExt, TimerFired, TimerOf, TimerState, TimerSystems, Timers,
        TimersAppExt, TimersPlugin, Tween, TweenFinished, TweenOf,
    };
}
