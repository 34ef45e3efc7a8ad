//! The values that a tween can move between.

use std::{any::Any, sync::Arc};

use bevy::{
    color::prelude::*,
    math::{DVec4, prelude::*},
};

use super::rotation;

/// A value that a tween can move between two ends.
pub trait Tweenable: Clone + Send + Sync + 'static {
    /// The value at `t`, where 0 is `self` and 1 is `end`. Some easing curves overshoot both.
    fn tween_to(&self, end: &Self, t: f32) -> Self;
}

macro_rules! tweenable {
    ($($value:ty),+ => |$start:ident, $end:ident, $t:ident| $between:expr) => {$(
        impl Tweenable for $value {
            #[inline]
            fn tween_to(&self, end: &Self, $t: f32) -> Self {
                let ($start, $end) = (*self, *end);
                $between
            }
        }
    )+};
}

tweenable!(f32, Vec2, Vec3, Vec3A, Vec4 => |start, end, t| start + (end - start) * t);
tweenable!(f64 => |start, end, t| start + (end - start) * f64::from(t));
tweenable!(u8, i32, u32, i64, u64, usize => |start, end, t| {
    (start as f64).tween_to(&(end as f64), t).round() as Self
});
tweenable!(Quat => |start, end, t| rotation::between(start, end, t));
tweenable!(Dir3 => |start, end, t| rotation::between_directions(start, end, t));
tweenable!(Rot2, Dir2 => |start, end, t| {
    Ease::interpolating_curve_unbounded(start, end).sample_unchecked(t)
});
tweenable!(LinearRgba, Srgba, Hsla, Hsva, Oklaba, Oklcha => |start, end, t| start.mix(&end, t));
// `mix` works in the colour space of its receiver, and the end is the one that the user wrote.
tweenable!(Color => |start, end, t| end.mix(&start, 1.0 - t));

/// A value that is up to four numbers, and so can be moved [by](crate::TweenField::by) an amount.
///
/// ```
/// # use bevy::math::DVec4;
/// # use bevy_tickwork_timers::{Additive, Tweenable};
/// #[derive(Clone)]
/// struct Metres(f32);
///
/// impl Tweenable for Metres {
///     fn tween_to(&self, end: &Self, t: f32) -> Self {
///         Self(self.0.tween_to(&end.0, t))
///     }
/// }
///
/// impl Additive for Metres {
///     fn to_axes(&self) -> DVec4 {
///         self.0.to_axes()
///     }
///
///     fn from_axes(axes: DVec4) -> Self {
///         Self(f32::from_axes(axes))
///     }
/// }
/// ```
pub trait Additive: Tweenable {
    /// Its numbers, with zero for the axes that it lacks.
    fn to_axes(&self) -> DVec4;

    /// The nearest value to these numbers.
    fn from_axes(axes: DVec4) -> Self;
}

macro_rules! additive {
    ($($value:ty),+ => |$from:ident| $to_axes:expr, |$axes:ident| $from_axes:expr) => {$(
        impl Additive for $value {
            #[inline]
            fn to_axes(&self) -> DVec4 {
                let $from = *self;
                $to_axes
            }

            #[inline]
            fn from_axes($axes: DVec4) -> Self {
                $from_axes
            }
        }
    )+};
}

additive!(f64 => |number| DVec4::new(number, 0.0, 0.0, 0.0), |axes| axes.x);
additive!(f32 => |number| f64::from(number).to_axes(), |axes| axes.x as Self);
additive!(u8, i32, u32, i64, u64, usize => |number| (number as f64).to_axes(), |axes| axes.x.round() as Self);
additive!(Vec2 => |vector| vector.extend(0.0).to_axes(), |axes| axes.as_vec4().xy());
additive!(Vec3, Vec3A => |vector| vector.extend(0.0).to_axes(), |axes| Self::from_slice(&axes.as_vec4().to_array()));
additive!(Vec4 => |vector| vector.as_dvec4(), |axes| axes.as_vec4());
additive!(LinearRgba, Srgba, Oklaba => |color| color.to_vec4().to_axes(), |axes| Self::from_vec4(axes.as_vec4()));

/// A copy of a field's value, with its type erased.
#[derive(Clone)]
pub(crate) struct CopiedValue(Arc<dyn Fn(&mut dyn Any) + Send + Sync>);

/// Copies a field of one type.
pub(crate) type Copier = fn(&mut dyn Any) -> CopiedValue;

impl CopiedValue {
    pub(crate) fn new(write: impl Fn(&mut dyn Any) + Send + Sync + 'static) -> Self {
        Self(Arc::new(write))
    }

    /// The [`Copier`] for `V`.
    pub(crate) fn of<V: Tweenable>(field: &mut dyn Any) -> Self {
        let value = downcast::<V>(field).clone();
        Self::new(move |field| downcast::<V>(field).clone_from(&value))
    }

    /// `field` must be of its type.
    pub(crate) fn write(&self, field: &mut dyn Any) {
        self.0(field);
    }

    /// The bytes that it takes on the heap.
    pub(crate) fn size(&self) -> usize {
        size_of_val(&*self.0) + 2 * size_of::<usize>()
    }
}

/// Undoes the erasure of a field's type.
pub(crate) fn downcast<V: Any>(value: &mut dyn Any) -> &mut V {
    value
        .downcast_mut()
        .expect("a field should hold the type that it was made for")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_round_and_do_not_wrap() {
        assert_eq!(0_u32.tween_to(&10, 0.26), 3);
        assert_eq!(10_u32.tween_to(&0, 1.2), 0);
    }

    #[test]
    fn colours_mix_in_the_space_of_the_end() {
        let grey = Color::linear_rgb(0.0, 0.0, 0.0).tween_to(&Color::srgb(1.0, 1.0, 1.0), 0.25);
        assert_eq!(grey, Color::srgb(0.25, 0.25, 0.25));
    }
}
