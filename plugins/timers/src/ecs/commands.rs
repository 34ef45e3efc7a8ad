//! The usual cases, each as one call.

use bevy::prelude::*;

use super::{
    action::{Action, despawn_if_alive},
    timers::systems::remove_timer,
};
use crate::{TimeSpan, TimedEvent, TimerOf, Tween, TweenOf};

/// Delays for [`Commands`].
pub trait TimerCommandsExt {
    /// Calls `action` after `delay`. Returns the timer's entity; despawn it to cancel.
    ///
    /// A closure cannot be saved. This one is also used up by its call, so the game cannot be
    /// rewound into its wait afterwards. One that is given to [`TimedEvent::run`] can run again.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_tickwork_timers::prelude::*;
    /// fn quit_soon(mut commands: Commands) {
    ///     commands.run_after(5.0, |world| {
    ///         world.write_message(AppExit::Success);
    ///     });
    /// }
    /// ```
    fn run_after(
        &mut self,
        delay: impl Into<TimeSpan>,
        action: impl FnOnce(&mut World) + Send + 'static,
    ) -> Entity;
}

impl TimerCommandsExt for Commands<'_, '_> {
    fn run_after(
        &mut self,
        delay: impl Into<TimeSpan>,
        action: impl FnOnce(&mut World) + Send + 'static,
    ) -> Entity {
        let timer = TimedEvent::after(delay).with_action(Action::once(action));
        self.spawn(timer.despawn_when_done()).id()
    }
}

/// Timers and tweens for [`EntityCommands`].
///
/// Each method that returns an entity gives its timer or tween that entity, which dies with this
/// one: despawn it to cancel.
pub trait TimerEntityCommandsExt {
    /// Starts `timer` with this entity as its [owner](TimerOf).
    fn start_timer(&mut self, timer: TimedEvent) -> Entity;

    /// Starts `tween` with this entity as its [target](TweenOf), beside any others.
    fn start_tween(&mut self, tween: Tween) -> Entity;

    /// Plays `tween` after the one on this entity, or inserts it if there is none.
    fn append_tween(&mut self, tween: Tween);

    /// Cancels the [`TimedEvent`] on this entity. Despawns the entity if it has [`TimerOf`] or
    /// was to be [despawned when done](TimedEvent::despawn_when_done).
    fn cancel_timer(&mut self);

    /// Despawns this entity after `delay`.
    fn despawn_after(&mut self, delay: impl Into<TimeSpan>) -> Entity {
        self.start_timer(TimedEvent::after(delay).with_action(Action::Despawn))
    }

    /// Inserts `bundle` after `delay`. To be saved or rewound, it must be a registered component, or
    /// be named in [`save_bundle`](crate::TimersAppExt::save_bundle).
    fn insert_after(&mut self, delay: impl Into<TimeSpan>, bundle: impl Bundle) -> Entity {
        self.start_timer(TimedEvent::after(delay).with_action(Action::insert(bundle)))
    }

    /// Removes the bundle `B` after `delay`. To be saved, its components must be registered types.
    fn remove_after<B: Bundle>(&mut self, delay: impl Into<TimeSpan>) -> Entity {
        self.start_timer(TimedEvent::after(delay).with_action(Action::remove::<B>()))
    }
}

impl TimerEntityCommandsExt for EntityCommands<'_> {
    fn start_timer(&mut self, timer: TimedEvent) -> Entity {
        spawn_owned(self, (timer, TimerOf(self.id())))
    }

    fn start_tween(&mut self, tween: Tween) -> Entity {
        spawn_owned(self, (tween, TweenOf(self.id())))
    }

    fn append_tween(&mut self, tween: Tween) {
        self.queue_silenced(|mut entity: EntityWorldMut| {
            if let Some(mut playing) = entity.get_mut::<Tween>() {
                playing.append(tween);
            } else {
                entity.insert(tween);
            }
        });
    }

    fn cancel_timer(&mut self) {
        self.queue_silenced(remove_timer);
    }
}

/// Spawns `bundle`, unless the owner is gone by the time that the command runs.
fn spawn_owned(commands: &mut EntityCommands, bundle: impl Bundle) -> Entity {
    let owner = commands.id();
    let mut commands = commands.commands();
    let owned = commands.spawn_empty().id();
    commands.queue(move |world: &mut World| {
        if world.get_entity(owner).is_err() {
            despawn_if_alive(world, owned);
        } else if let Ok(mut owned) = world.get_entity_mut(owned) {
            owned.insert(bundle);
        }
    });
    owned
}
