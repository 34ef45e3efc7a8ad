//! Choosing a value to tween, and where it goes.

use std::{any::TypeId, fmt};

use bevy::{ecs::component::Mutable, math::Vec3A, prelude::*};

#[cfg(feature = "view")]
use super::lens::NamedField;
use super::{
    Tween,
    lens::{Field, Lens, TransformField, path::PathField},
    track::Track,
};
use crate::{
    Additive, Seconds, Tweenable,
    model::tween::{
        axes::{Axes, AxisConversions},
        motion::{Motion, MoveBy, MoveTo, RotateBy},
        shake::Shake,
    },
};

/// A value that can be tweened, such as [`Tween::translation`]. Say where it goes to get a
/// [`Tween`].
#[derive(Clone)]
#[must_use = "call `to`, `by` or `set` to make a tween"]
pub struct TweenField<V> {
    lens: Lens,
    start: Option<V>,
}

impl<V: Tweenable> TweenField<V> {
    /// A built-in field, whose value must be a `V`.
    #[cfg(feature = "view")]
    pub(crate) fn named(field: &'static NamedField) -> Self {
        Self::new(Field::Named(field))
    }

    fn new(field: Field) -> Self {
        Self {
            lens: field.into(),
            start: None,
        }
    }

    /// Starts from `start`, instead of from the value that the field has when its turn comes.
    pub fn from(self, start: V) -> Self {
        Self {
            start: Some(start),
            ..self
        }
    }

    /// Moves to `end`, and stops exactly on it.
    ///
    /// It writes over whatever the game does to the field meanwhile. Tweens that move the field
    /// [by](Self::by) an amount, or shake it, ride on top.
    pub fn to(self, end: V, duration: impl Into<Seconds>) -> Tween {
        let track = Track::new(self.lens, Motion::To(MoveTo::new(self.start, end)));
        Tween::new(track.into_timeline(duration.into()))
    }

    /// Jumps to `value`, taking no time.
    pub fn set(self, value: V) -> Tween {
        self.to(value, 0.0)
    }

    /// A motion that goes on from any value, after a jump to the start if one was given.
    fn relative(self, motion: Motion, duration: Seconds) -> Tween {
        let track = Track::new(self.lens.clone(), motion);
        let motion = Tween::new(track.into_timeline(duration));
        match self.start.clone() {
            Some(start) => self.set(start).then(motion),
            None => motion,
        }
    }
}

impl<V: Additive> TweenField<V> {
    /// Moves by `offset`, on top of whatever else moves the field: other tweens, or the game's own
    /// systems.
    pub fn by(self, offset: V, duration: impl Into<Seconds>) -> Tween {
        let by = MoveBy::new(self.lens.axes.widen(offset.to_axes()), self.conversions());
        self.relative(Motion::By(by), duration.into())
    }

    /// Shakes by up to `amplitude` on each of the first three axes, ever less. It rides on whatever
    /// else moves the field, and leaves no trace when it ends or is stopped.
    ///
    /// On a built-in field a shake is for the eye only. It is there from
    /// [`TimerSystems::Tween`](crate::TimerSystems::Tween) in [`PostUpdate`] to the start of the
    /// next frame, so the game's systems find and leave the true value.
    pub fn shake(self, amplitude: V, duration: impl Into<Seconds>, seed: u64) -> Tween {
        let duration = duration.into();
        let shake = Shake::new(amplitude.to_axes(), self.conversions(), duration, seed);
        self.relative(Motion::Shake(shake), duration)
    }

    /// The conversions of the whole field.
    fn conversions(&self) -> AxisConversions {
        match self.lens.axes {
            Axes::All => AxisConversions::of::<V>(),
            Axes::One { vector, .. } => vector,
        }
    }

    fn axis(self, index: usize) -> TweenField<f32> {
        let vector = AxisConversions::of::<V>();
        TweenField {
            lens: Lens {
                axes: Axes::One { index, vector },
                ..self.lens
            },
            start: self.start.map(|start| start.to_axes()[index] as f32),
        }
    }
}

impl TweenField<Quat> {
    /// Turns by `rotation` about the target's own axes, on top of what the game's systems do.
    pub fn by(self, rotation: Quat, duration: impl Into<Seconds>) -> Tween {
        self.relative(Motion::Rotate(RotateBy::new(rotation)), duration.into())
    }
}

macro_rules! axes {
    ($vector:ty: $($name:ident = $index:literal),+) => {
        impl TweenField<$vector> {$(
            #[doc = concat!("Its `", stringify!($name), "` alone. The other axes are left to whatever else moves them.")]
            pub fn $name(self) -> TweenField<f32> {
                self.axis($index)
            }
        )+}
    };
}

axes!(Vec2: x = 0, y = 1);
axes!(Vec3: x = 0, y = 1, z = 2);
axes!(Vec3A: x = 0, y = 1, z = 2);
axes!(Vec4: x = 0, y = 1, z = 2, w = 3);

impl<V: fmt::Debug> fmt::Debug for TweenField<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TweenField")
            .field("start", &self.start)
            .finish_non_exhaustive()
    }
}

/// # Any field
impl Tween {
    /// A field of one of the target's components, by its [reflection path](GetPath). Unlike the
    /// others here, it makes a tween that can be saved.
    ///
    /// The component must be registered as one, as
    /// [`save_component`](bevy_tickwork_core::SaveAppExt::save_component) does. If it has no such
    /// field of type `V`, the tween warns once and plays on.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_tickwork_timers::prelude::*;
    /// #[derive(Component, Reflect)]
    /// #[reflect(Component)]
    /// struct Shield {
    ///     charge: f32,
    /// }
    ///
    /// App::new().register_type::<Shield>();
    /// let recharge = Tween::field::<Shield, f32>("charge").to(100.0, 3.0);
    /// ```
    pub fn field<C: Component<Mutability = Mutable> + TypePath, V: Tweenable>(
        path: &'static str,
    ) -> TweenField<V> {
        TweenField::new(Field::Path(PathField {
            component: C::type_path(),
            path,
            value: TypeId::of::<V>(),
        }))
    }

    /// A field of one of the target's components, picked by a closure.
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
        TweenField::new(Field::component(field))
    }

    /// A value of one of the target's components that is read and written by methods.
    pub fn property<C: Component<Mutability = Mutable>, V: Tweenable>(
        get: impl Fn(&C) -> V + Send + Sync + 'static,
        set: impl Fn(&mut C, V) + Send + Sync + 'static,
    ) -> TweenField<V> {
        TweenField::new(Field::property(get, set))
    }

    /// A field of a resource.
    pub fn resource<R: Resource<Mutability = Mutable>, V: Tweenable>(
        field: impl Fn(&mut R) -> &mut V + Send + Sync + 'static,
    ) -> TweenField<V> {
        TweenField::new(Field::resource(field))
    }

    /// A field of an asset, such as a material's colour.
    pub fn asset<A: Asset, V: Tweenable>(
        handle: Handle<A>,
        field: impl Fn(&mut A) -> &mut V + Send + Sync + 'static,
    ) -> TweenField<V> {
        TweenField::new(Field::asset(handle, field))
    }
}

impl Tweenable for Transform {
    #[inline]
    fn tween_to(&self, end: &Self, t: f32) -> Self {
        Self {
            translation: self.translation.tween_to(&end.translation, t),
            rotation: self.rotation.tween_to(&end.rotation, t),
            scale: self.scale.tween_to(&end.scale, t),
        }
    }
}

/// # Transforms
impl Tween {
    /// The target's [`Transform::translation`].
    pub fn translation() -> TweenField<Vec3> {
        TweenField::new(Field::Transform(TransformField::Translation))
    }

    /// The target's [`Transform::rotation`], which turns the shorter way round.
    pub fn rotation() -> TweenField<Quat> {
        TweenField::new(Field::Transform(TransformField::Rotation))
    }

    /// The target's rotation about Z alone, in radians. Any tilt is kept.
    ///
    /// It counts whole turns: after a tween to 270°, one to 0° goes all the way back. The count
    /// starts afresh when something else turns the target.
    pub fn angle() -> TweenField<f32> {
        TweenField::new(Field::Transform(TransformField::Angle))
    }

    /// The target's [`Transform::scale`].
    pub fn scale() -> TweenField<Vec3> {
        TweenField::new(Field::Transform(TransformField::Scale))
    }
}
