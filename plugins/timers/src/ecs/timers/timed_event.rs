//! The component that describes a timer.

use std::{borrow::Cow, sync::Arc, time::Duration};

use bevy::{
    ecs::{lifecycle::HookContext, system::SystemId, world::DeferredWorld},
    prelude::*,
    reflect::serde::{ReflectDeserializeWithRegistry, ReflectSerializeWithRegistry},
};
use serde::{Deserialize, Serialize};

use super::{Timers, owner};
use crate::{
    Clock, MissedPeriods, TimeSpan,
    ecs::action::Action,
    model::{
        span::Unit,
        timers::recurrence::{FOREVER, Jitter, Recurrence},
    },
};

/// A timer: triggers [`TimerFired`](crate::TimerFired) on its entity after a delay, once or
/// repeatedly.
///
/// Inserting it starts the timer, and removing it or despawning the entity cancels it. After the
/// last firing it is removed. The running timer is read and controlled through [`Timers`]. It stands
/// still while its entity or its owner is [`Disabled`](bevy::ecs::entity_disabling::Disabled).
///
/// An entity holds one `TimedEvent`. For more, spawn them with [`TimerOf`](crate::TimerOf). Actions such as
/// [`run`](Self::run) are given the timer's *target*: that owner, or else the timer's own entity.
/// They run in the order that they were added, after the observers of `TimerFired`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_timers::prelude::*;
/// fn start_waves(mut commands: Commands) {
///     commands
///         .spawn(TimedEvent::every(30.0).first_after(5.0).times(10))
///         .observe(|fired: On<TimerFired>| info!("wave {}", fired.count));
/// }
/// # bevy::ecs::system::assert_is_system(start_waves);
/// ```
#[derive(Component, Reflect, Debug, Clone)]
#[component(immutable, on_insert = start, on_discard = cancel, map_entities = map_entities)]
#[reflect(
    opaque,
    Component,
    Clone,
    Debug,
    SerializeWithRegistry,
    DeserializeWithRegistry
)]
#[must_use = "a timer starts when it is inserted on an entity"]
pub struct TimedEvent {
    pub(crate) period: i64,
    pub(crate) unit: Unit,
    pub(crate) times: u32,
    pub(crate) missed: MissedPeriods,
    pub(crate) when_done: WhenDone,
    pub(crate) initial_state: TimerState,
    /// Out of line and shared between clones, so that plain timers stay small.
    pub(crate) options: Option<Arc<TimerOptions>>,
}

/// The parts of a [`TimedEvent`] that most timers lack.
#[derive(Debug, Default, Clone)]
pub(crate) struct TimerOptions {
    pub(crate) clock: Clock,
    pub(crate) first: Option<TimeSpan>,
    pub(crate) jitter: Option<Jitter>,
    pub(crate) actions: Vec<Action>,
}

/// Whether a timer is counting.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimerState {
    /// It counts whenever its clock does.
    Running,
    /// It waits for [`Timers::resume`].
    Paused,
    /// It has fired for the last time. For a cooldown, this is being ready.
    Finished,
}

/// What becomes of a timer after its last firing. The variants' names are part of the save format.
#[derive(Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum WhenDone {
    #[default]
    Remove,
    Despawn,
    Keep,
}

impl TimedEvent {
    /// Fires once, after `delay`: a number of seconds, a [`Duration`] or [`Ticks`](crate::Ticks).
    ///
    /// A delay of zero fires on the next tick.
    pub fn after(delay: impl Into<TimeSpan>) -> Self {
        Self::every(delay).times(1)
    }

    /// Fires each time that `period` has passed. A period of zero fires once on every tick.
    pub fn every(period: impl Into<TimeSpan>) -> Self {
        let TimeSpan { length, unit } = period.into();
        Self {
            period: length,
            unit,
            times: FOREVER,
            missed: default(),
            when_done: WhenDone::Remove,
            initial_state: TimerState::Running,
            options: None,
        }
    }

    /// A timer that is ready at first, and again `length` after each [`Timers::try_use`].
    ///
    /// It fires on becoming ready again, and stays on its entity.
    pub fn cooldown(length: impl Into<TimeSpan>) -> Self {
        Self {
            initial_state: TimerState::Finished,
            ..Self::after(length).keep_when_done()
        }
    }

    /// Ends after this many periods. Zero ends without firing, and `u32::MAX` never ends.
    pub fn times(self, times: u32) -> Self {
        Self { times, ..self }
    }

    /// Waits `delay` instead of a period for the first firing.
    pub fn first_after(mut self, delay: impl Into<TimeSpan>) -> Self {
        self.options_mut().first = Some(delay.into());
        self
    }

    /// Puts off each firing by a random time below `max`, without moving later ones.
    ///
    /// The same seed gives the same delays. A repeating timer is put off by less than its period.
    pub fn with_jitter(mut self, max: impl Into<TimeSpan>, seed: u64) -> Self {
        let max = max.into();
        self.options_mut().jitter = Some(Jitter { max, seed });
        self
    }

    /// Chooses what happens when several periods end within one tick.
    pub fn with_missed_periods(self, missed: MissedPeriods) -> Self {
        Self { missed, ..self }
    }

    /// Runs on `clock` instead of [`Clock::GAME`].
    pub fn on_clock(mut self, clock: Clock) -> Self {
        self.options_mut().clock = clock;
        self
    }

    /// Waits for [`Timers::resume`] before it starts.
    pub fn paused(self) -> Self {
        Self {
            initial_state: TimerState::Paused,
            ..self
        }
    }

    /// Despawns the timer's own entity after the last firing, as is the default with [`TimerOf`](crate::TimerOf).
    pub fn despawn_when_done(self) -> Self {
        Self {
            when_done: WhenDone::Despawn,
            ..self
        }
    }

    /// Stays on its entity after the last firing, so that it can be [reset](Timers::reset).
    pub fn keep_when_done(self) -> Self {
        Self {
            when_done: WhenDone::Keep,
            ..self
        }
    }

    /// On firing, triggers the event that `event` makes from the target.
    ///
    /// A save calls `event` and keeps the result: see [`save_event`](crate::TimersAppExt::save_event).
    pub fn trigger<E>(self, event: impl Fn(Entity) -> E + Send + Sync + 'static) -> Self
    where
        E: for<'a> Event<Trigger<'a>: Default>,
    {
        self.with_action(Action::trigger(event))
    }

    /// On firing, writes a copy of `message`. To save it, see
    /// [`save_message`](crate::TimersAppExt::save_message).
    pub fn write_message(self, message: impl Message + Clone) -> Self {
        self.with_action(Action::message(message))
    }

    /// On firing, calls `action` with the world and the target. Cannot be saved.
    pub fn run(self, action: impl Fn(&mut World, Entity) + Send + Sync + 'static) -> Self {
        self.with_action(Action::closure(action))
    }

    /// On firing, runs a one-shot system. Cannot be saved.
    pub fn run_system(self, system: SystemId) -> Self {
        self.run(move |world, _| {
            if let Err(error) = world.run_system(system) {
                error!("a timer's system did not run: {error}");
            }
        })
    }

    /// On firing, runs the system that was given this name by
    /// [`add_timer_action`](crate::TimersAppExt::add_timer_action). Can be saved.
    pub fn run_named(self, name: impl Into<Cow<'static, str>>) -> Self {
        self.with_action(Action::Named(name.into()))
    }

    pub(crate) fn with_action(mut self, action: Action) -> Self {
        let actions = &mut self.options_mut().actions;
        actions.reserve_exact(1);
        actions.push(action);
        self
    }

    pub(crate) fn clock(&self) -> Clock {
        self.options
            .as_ref()
            .map_or(Clock::GAME, |options| options.clock)
    }

    #[inline]
    pub(super) fn recurrence(&self) -> Recurrence<'_> {
        Recurrence {
            period: self.period,
            times: self.times,
            missed: self.missed,
            jitter: self
                .options
                .as_ref()
                .and_then(|options| options.jitter.as_ref()),
        }
    }

    /// From its start to its first firing.
    #[inline]
    pub(super) fn first_wait(&self) -> i64 {
        let first = self.options.as_ref().and_then(|options| options.first);
        let delay = first.map_or(self.period, |first| first.length);
        delay.saturating_add(self.recurrence().jitter_after(0))
    }

    /// Converts the first delay and the jitter into the period's unit.
    pub(crate) fn unify_units(&mut self, timestep: Duration) {
        let unit = self.unit;
        let Some(options) = &mut self.options else {
            return;
        };
        let spans = [options.first, options.jitter.map(|jitter| jitter.max)];
        if spans.iter().flatten().all(|span| span.unit == unit) {
            return;
        }

        let options = Arc::make_mut(options);
        let convert = |span: &mut TimeSpan| {
            let length = span.length_in(unit, timestep);
            *span = TimeSpan { length, unit };
        };
        if let Some(first) = &mut options.first {
            convert(first);
        }
        if let Some(jitter) = &mut options.jitter {
            convert(&mut jitter.max);
        }
    }

    /// Unlike an `==`, it looks no further than whether the two share their options.
    pub(super) fn is_clone_of(&self, other: &Self) -> bool {
        let fields = |it: &Self| {
            let options = it.options.as_ref().map(Arc::as_ptr);
            let modes = (it.missed, it.when_done, it.initial_state);
            (it.period, it.unit, it.times, modes, options)
        };
        fields(self) == fields(other)
    }

    pub(super) fn options_mut(&mut self) -> &mut TimerOptions {
        Arc::make_mut(self.options.get_or_insert_default())
    }
}

fn start(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(event) = world.get::<TimedEvent>(entity).cloned() else {
        return;
    };
    // The rate may have been set since the last tick, as it often is at start-up.
    let needs_timestep = event.unit != Unit::Nanos || event.options.is_some();
    let timestep = if needs_timestep {
        world.get_resource().map(Time::<Fixed>::timestep)
    } else {
        None
    };

    let Some(mut timers) = world.get_resource_mut::<Timers>() else {
        error_once!("a `TimedEvent` will never fire: add `TimersPlugin` before inserting one");
        return;
    };
    if let Some(timestep) = timestep {
        timers.set_timestep(timestep);
    }
    timers.start(entity, event);
    if !timers.disabling.is_empty() {
        owner::refresh(&mut world, entity);
    }
}

fn cancel(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut timers) = world.get_resource_mut::<Timers>() {
        timers.cancel(context.entity);
    }
}

fn map_entities(event: &mut TimedEvent, mapper: &mut impl EntityMapper) {
    let is_loaded = |action: &Action| matches!(action, Action::Reflected(_));
    if let Some(options) = &mut event.options
        && options.actions.iter().any(is_loaded)
    {
        for action in &mut Arc::make_mut(options).actions {
            action.map_entities(mapper);
        }
    }
}
