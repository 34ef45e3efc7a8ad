//! Choosing a value to tween, and where it goes.

use std::{fmt, ops::Add};

use bevy::{ecs::component::Mutable, prelude::*};

use super::{
    Tween, Tweenable,
    place::Place,
    timeline::Timeline,
    track::{Glide, Shake, Track},
};
use crate::{Seconds, span::to_duration};

/// A value that can be tweened, such as [`Tween::translation`]. Say where it goes to get a
/// [`Tween`].
#[derive(Clone)]
#[must_use = "call `to`, `by` or `set` to make a tween"]
pub struct TweenField<V> {
    place: Place<V>,
    start: Option<V>,
}

impl<V: Tweenable> TweenField<V> {
    pub(super) fn new(place: Place<V>) -> Self {
        Self { place, start: None }
    }

    /// Starts from `start`, instead of from the value that the field has when its turn comes.
    pub fn from(self, start: V) -> Self {
        let start = Some(start);
        Self { start, ..self }
    }

    /// Moves to `end`, and stops exactly on it.
    pub fn to(self, end: V, duration: impl Into<Seconds>) -> Tween {
        self.glide(end, None, duration.into())
    }

    /// Moves by `offset` from the start.
    pub fn by(self, offset: V, duration: impl Into<Seconds>) -> Tween
    where
        V: Add<Output = V>,
    {
        self.glide(offset, Some(V::add), duration.into())
    }

    /// Jumps to `value`, taking no time.
    pub fn set(self, value: V) -> Tween {
        self.to(value, 0.0)
    }

    fn glide(self, end: V, add_start: Option<fn(V, V) -> V>, duration: Seconds) -> Tween {
        let Self { place, start } = self;
        let needs_world = place.needs_world();
        let glide = Glide {
            place,
            start,
            end,
            add_start,
        };
        Tween::new(Timeline::track(Box::new(glide), duration, needs_world))
    }

    fn shake_with(self, amplitude: V, duration: Seconds, seed: u64, axes: fn(Vec3) -> V) -> Tween
    where
        Shake<V>: Track,
    {
        let (needs_world, seconds) = (self.place.needs_world(), to_duration(duration.0));
        let shake = Shake::new(self.place, amplitude, seconds.as_secs_f32(), seed, axes);
        Tween::new(Timeline::track(Box::new(shake), duration, needs_world))
    }
}

impl TweenField<Vec3> {
    /// Shakes by up to `amplitude` on each axis, ever less, and ends exactly where it was.
    ///
    /// It rides on anything that *sets* the value before it, such as an earlier part of a
    /// [parallel](Tween::with) tween. If something *adds* to the value, shake a child instead.
    pub fn shake(self, amplitude: Vec3, duration: impl Into<Seconds>, seed: u64) -> Tween {
        self.shake_with(amplitude, duration.into(), seed, |noise| noise)
    }
}

impl TweenField<Vec2> {
    /// Shakes in two dimensions, as a field of [`Vec3`] does in three.
    pub fn shake(self, amplitude: Vec2, duration: impl Into<Seconds>, seed: u64) -> Tween {
        self.shake_with(amplitude, duration.into(), seed, Vec3::truncate)
    }
}

impl<V: fmt::Debug> fmt::Debug for TweenField<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("TweenField").field("start", &self.start)).finish_non_exhaustive()
    }
}

/// # Any field
impl Tween {
    /// A field of one of the target's components.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_tickwork_timers::prelude::*;
    /// #[derive(Component)]
    /// struct Shield {
    ///     charge: f32,
    /// }
    ///
    /// let recharge = Tween::component(|shield: &mut Shield| &mut shield.charge).to(100.0, 3.0);
    /// ```
    pub fn component<C: Component<Mutability = Mutable>, V: Tweenable>(
        field: impl Fn(&mut C) -> &mut V + Send + Sync + 'static,
    ) -> TweenField<V> {
        TweenField::new(Place::component(move |component: &mut C, edit| {
            edit(field(component));
        }))
    }

    /// A value of one of the target's components that is read and written by methods.
    pub fn property<C: Component<Mutability = Mutable>, V: Tweenable>(
        get: impl Fn(&C) -> V + Send + Sync + 'static,
        set: impl Fn(&mut C, V) + Send + Sync + 'static,
    ) -> TweenField<V> {
        TweenField::new(Place::component(move |component: &mut C, edit| {
            let mut value = get(component);
            edit(&mut value);
            set(component, value);
        }))
    }

    /// A field of a resource.
    pub fn resource<R: Resource<Mutability = Mutable>, V: Tweenable>(
        field: impl Fn(&mut R) -> &mut V + Send + Sync + 'static,
    ) -> TweenField<V> {
        TweenField::new(Place::resource(field))
    }

    /// A field of an asset, such as a material's colour.
    pub fn asset<A: Asset, V: Tweenable>(
        handle: Handle<A>,
        field: impl Fn(&mut A) -> &mut V + Send + Sync + 'static,
    ) -> TweenField<V> {
        TweenField::new(Place::asset(handle, field))
    }
}

/// # Transforms
impl Tween {
    /// The target's [`Transform::translation`].
    pub fn translation() -> TweenField<Vec3> {
        TweenField::new(Place::Transform(|transform| &mut transform.translation))
    }

    /// The target's [`Transform::rotation`], which turns the shorter way round.
    pub fn rotation() -> TweenField<Quat> {
        TweenField::new(Place::Transform(|transform| &mut transform.rotation))
    }

    /// The target's rotation about Z alone, in radians. It can make whole turns.
    pub fn angle() -> TweenField<f32> {
        Self::property(
            |transform: &Transform| transform.rotation.to_euler(EulerRot::ZYX).0,
            |transform, angle| transform.rotation = Quat::from_rotation_z(angle),
        )
    }

    /// The target's [`Transform::scale`].
    pub fn scale() -> TweenField<Vec3> {
        TweenField::new(Place::Transform(|transform| &mut transform.scale))
    }
}
