//! Tweens in an app. This file has the component that describes and plays an effect.
//!
//! A [`field`] builds a [`track`], which writes through a [`lens`] to its [`target`]. Start at
//! [`playback`] for the systems. [`blending`] lets several tracks share a field. A tween is
//! stored as a [`record`], in a [`save`] or a [`scene`]. A [`snapshot`] keeps it in memory.
//!
//! A new ready-made field is a line in `lens/drawn.rs`, and a method in `view/fields.rs`.

pub(crate) mod blend_state;
mod blending;
pub(crate) mod field;
pub(crate) mod lens;
mod moved;
pub(crate) mod playback;
mod record;
pub(crate) mod save;
mod scene;
mod segment;
pub(crate) mod shake;
mod snapshot;
pub(crate) mod start;
mod target;
mod track;
mod unsaved;
mod value;
pub(crate) mod wake;

use std::{borrow::Cow, fmt, time::Duration};

use bevy::{
    ecs::entity_disabling::DefaultQueryFilters,
    prelude::*,
    reflect::serde::{ReflectDeserializeWithRegistry, ReflectSerializeWithRegistry},
};
use bevy_tickwork_core::is_unsaved;

use self::{segment::Segment, track::Track};
use super::action::Action;
use crate::{
    Clock, ClockSource, Seconds,
    model::{
        clock::ClockShift,
        tween::{player::Player, timeline::Timeline},
    },
};

type TweenTimeline = Timeline<Track, Action>;

/// An effect: values that move over time, with waits and events between them.
///
/// Inserting it starts it, and removing it stops it where it is. At its end it triggers
/// [`TweenFinished`](crate::TweenFinished) and is removed. Its *target* is its own entity, or the
/// one named by [`TweenOf`], which is how one entity gets several.
///
/// Systems in the fixed loop see the values of the current tick, whatever the frame rate. After
/// that loop the values are written again for the moment of the frame, so motion is smooth.
///
/// A tween stands still while its entity or its target is disabled.
///
/// It is saved with the game, and can be written to a scene, unless it holds a closure: see
/// [`field`](Self::field) and [`run_named`](Self::run_named) for what to use instead.
///
/// When tweens are combined, the whole has the clock, speed and pause of the first.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_timers::prelude::*;
/// fn drop_coin(mut commands: Commands) {
///     let fall = Tween::translation().by(Vec3::NEG_Y * 80.0, 0.6).ease(EaseFunction::BounceOut);
///     let vanish = Tween::scale().to(Vec3::ZERO, 0.2).delayed(1.0);
///     commands.spawn((Transform::default(), fall.then(vanish).then_despawn()));
/// }
/// # bevy::ecs::system::assert_is_system(drop_coin);
/// ```
#[derive(Component, Reflect, Clone)]
#[component(on_insert = start::start, map_entities)]
#[reflect(
    opaque,
    Component,
    Clone,
    Debug,
    SerializeWithRegistry,
    DeserializeWithRegistry
)]
#[must_use = "a tween starts when it is inserted on an entity"]
pub struct Tween {
    player: Player<Track, Action>,
    /// Dropped whenever the timeline changes.
    segment: Option<Segment>,
    clock: Clock,
    despawns_target: bool,
}

/// # Waits and events
///
/// Events happen on a tick, in order, with every earlier part at its end and no later part begun.
/// At most [1024](crate::MissedPeriods::MAX_FIRINGS) of one tween's happen in one tick.
impl Tween {
    /// Does nothing for `duration`.
    pub fn wait(duration: impl Into<Seconds>) -> Self {
        Self::new(Timeline::wait(duration.into()))
    }

    /// Triggers the event that `event` makes from the target.
    pub fn trigger<E>(event: impl Fn(Entity) -> E + Send + Sync + 'static) -> Self
    where
        E: for<'a> Event<Trigger<'a>: Default>,
    {
        Self::new(Timeline::event(Action::trigger(event)))
    }

    /// Writes a copy of `message`.
    pub fn write_message(message: impl Message + Clone) -> Self {
        Self::new(Timeline::event(Action::message(message)))
    }

    /// Runs the system that was [added](crate::TimersAppExt::add_timer_action) under `name`, with
    /// the target as its input.
    pub fn run_named(name: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Timeline::event(Action::Named(name.into())))
    }

    /// Calls `action` with the world and the target. The tween cannot be saved.
    pub fn run(action: impl Fn(&mut World, Entity) + Send + Sync + 'static) -> Self {
        Self::new(Timeline::event(Action::closure(action)))
    }
}

/// # Combining
impl Tween {
    /// Plays `parts` one after another.
    pub fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        parts
            .into_iter()
            .reduce(Self::then)
            .unwrap_or_else(|| Self::wait(0.0))
    }

    /// Plays `parts` together, until the longest ends.
    pub fn parallel(parts: impl IntoIterator<Item = Self>) -> Self {
        parts
            .into_iter()
            .reduce(Self::with)
            .unwrap_or_else(|| Self::wait(0.0))
    }

    /// Plays `next` after all of this.
    pub fn then(mut self, next: Self) -> Self {
        self.append(next);
        self
    }

    /// Like [`then`](Self::then), for a tween that may already be playing.
    pub fn append(&mut self, next: Self) {
        self.despawns_target |= next.despawns_target;
        self.reshape(|timeline| timeline.then(next.player.timeline));
    }

    /// Plays `other` alongside all of this.
    pub fn with(mut self, other: Self) -> Self {
        self.despawns_target |= other.despawns_target;
        self.map(|timeline| timeline.with(other.player.timeline))
    }

    /// Waits for `delay` first.
    pub fn delayed(self, delay: impl Into<Seconds>) -> Self {
        self.map(|timeline| Timeline::wait(delay.into()).then(timeline))
    }

    /// Plays forwards and then backwards. Events happen on the way there only.
    pub fn yoyo(self) -> Self {
        self.map(Timeline::yoyo)
    }

    /// Plays `times` times in all, each from the same start.
    pub fn repeat(self, times: u32) -> Self {
        self.map(|timeline| timeline.repeat(Some(times.into())))
    }

    /// Plays again and again, each time from the same start. What takes no time plays once.
    pub fn repeat_forever(self) -> Self {
        self.map(|timeline| timeline.repeat(None))
    }

    /// Eases each part that has not been given a curve. Without one, motion is linear.
    pub fn ease(mut self, curve: EaseFunction) -> Self {
        self.player.timeline.ease(curve);
        self.segment = None;
        self
    }
}

/// # Control
impl Tween {
    /// Stops until [`resume`](Self::resume).
    pub fn pause(&mut self) {
        self.player.pause();
    }

    /// Carries on after [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.player.resume();
    }

    /// Whether this tween is paused, whatever its clock does.
    pub fn is_paused(&self) -> bool {
        self.player.is_paused()
    }

    /// How fast it plays, on top of its clock's speed; 1 at first.
    pub fn speed(&self) -> f64 {
        self.player.speed()
    }

    /// Sets the speed, within the same limits as [a clock's](crate::ClockState::set_speed).
    pub fn set_speed(&mut self, speed: f64) {
        self.player.set_speed(speed);
    }

    /// Jumps to `time` from the start, forwards or backwards. The events in between do not happen;
    /// those from there on do, even if they have before.
    pub fn seek(&mut self, time: impl Into<Seconds>) {
        self.player.seek(time);
    }

    /// Jumps to the end, even if paused. The remaining events happen, in order, by the next tick.
    ///
    /// A part that repeats forever ends with its current round.
    pub fn finish(&mut self) {
        self.player.finish();
        self.segment = None;
    }

    /// How far it has played, as of the latest tick.
    pub fn elapsed(&self) -> Duration {
        self.player.elapsed()
    }

    /// How long it takes at normal speed, or `None` if it repeats forever.
    pub fn duration(&self) -> Option<Duration> {
        self.player.duration()
    }
}

/// # Settings of the whole
impl Tween {
    /// Runs on `clock` instead of [`Clock::GAME`].
    pub fn on_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Starts at another [speed](Self::set_speed) than 1.
    pub fn with_speed(mut self, speed: f64) -> Self {
        self.set_speed(speed);
        self
    }

    /// Shows its start, and waits there for [`resume`](Self::resume).
    pub fn paused(mut self) -> Self {
        self.pause();
        self
    }

    /// Despawns the target at the end of the whole tween, after
    /// [`TweenFinished`](crate::TweenFinished).
    pub fn then_despawn(self) -> Self {
        Self {
            despawns_target: true,
            ..self
        }
    }

    /// The clock that it runs on.
    pub fn clock(&self) -> Clock {
        self.clock
    }
}

impl Tween {
    fn new(timeline: TweenTimeline) -> Self {
        Self {
            player: Player::new(timeline),
            segment: None,
            clock: Clock::GAME,
            despawns_target: false,
        }
    }

    /// Keeps its place while its clock is set.
    pub(super) fn follow_clock(&mut self, shifts: &[ClockShift]) {
        if let Some(start) = &mut self.player.start {
            let shift = shifts[start.clock.index()].for_tweens;
            start.counted = start.counted.saturating_add(shift);
        }
    }

    fn map(mut self, change: impl FnOnce(TweenTimeline) -> TweenTimeline) -> Self {
        self.reshape(change);
        self
    }

    fn reshape(&mut self, change: impl FnOnce(TweenTimeline) -> TweenTimeline) {
        self.player.reshape(change);
        self.segment = None;
    }
}

impl fmt::Debug for Tween {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tween")
            .field("clock", &self.clock)
            .field("elapsed", &self.elapsed())
            .field("duration", &self.duration())
            .field("speed", &self.speed())
            .field("mode", &self.player.mode)
            .finish_non_exhaustive()
    }
}

/// The entity that the tween on `entity` moves.
fn target_of(world: &World, entity: Entity) -> Entity {
    world.get::<TweenOf>(entity).map_or(entity, |owner| owner.0)
}

/// Whether `entity` has a tween that snapshots hold.
fn is_of_game(world: &World, entity: Entity) -> bool {
    let tween = world.get::<Tween>(entity);
    tween.is_some_and(|tween| tween.clock.source() == ClockSource::Game)
        && !is_unsaved(world, entity)
}

/// Whether neither a tween's entity nor its target is disabled.
fn is_enabled(world: &World, tween: Entity, target: Entity) -> bool {
    let mut disabling = world.resource::<DefaultQueryFilters>().disabling_ids();
    let entities = world.get_entity([tween, target]);
    entities.is_ok_and(|both| !disabling.any(|id| both.iter().any(|it| it.contains_id(id))))
}

/// Makes this entity a tween of another, which can have any number of them.
///
/// The tween's entity is despawned with its target, or when the tween ends.
#[derive(Component, Reflect, Debug, Clone, PartialEq, Eq)]
#[relationship(relationship_target = OwnedTweens)]
#[reflect(Component, Clone, Debug, PartialEq)]
pub struct TweenOf(pub Entity);

/// The entities that are [`TweenOf`] this one.
#[derive(Component, Reflect, Debug, Default)]
#[relationship_target(relationship = TweenOf, linked_spawn)]
#[reflect(Component, Debug, Default)]
pub struct OwnedTweens(Vec<Entity>);
