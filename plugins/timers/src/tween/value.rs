//! The values that a tween can move between.

use bevy::{color::Mix, math::Vec3A, prelude::*};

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
tweenable!(Quat, Rot2, Dir2, Dir3 => |start, end, t| {
    Ease::interpolating_curve_unbounded(start, end).sample_unchecked(t)
});
tweenable!(LinearRgba, Srgba, Hsla, Hsva, Oklaba, Oklcha => |start, end, t| start.mix(&end, t));
// `mix` works in the colour space of its receiver, and the end is the one that the user wrote.
tweenable!(Color => |start, end, t| end.mix(&start, 1.0 - t));
tweenable!(Transform => |start, end, t| Transform {
    translation: start.translation.tween_to(&end.translation, t),
    rotation: start.rotation.tween_to(&end.rotation, t),
    scale: start.scale.tween_to(&end.scale, t),
});
// Between different units there is no way, so the value jumps.
#[cfg(feature = "view")]
tweenable!(Val => |start, end, t| {
    bevy::math::TryStableInterpolate::try_interpolate_stable(&start, &end, t).unwrap_or(end)
});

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
