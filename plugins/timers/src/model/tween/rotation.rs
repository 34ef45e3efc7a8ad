//! Arithmetic on rotations that gives the same bits on every platform.
//!
//! [`Quat`]'s own products and sums are SIMD code, which adds in another order on each kind of
//! processor. Its double-precision twin has one implementation for all.

use bevy::math::{DQuat, Dir3, Quat};

/// `second * first`.
pub(crate) fn compose(second: Quat, first: Quat) -> Quat {
    (second.as_dquat() * first.as_dquat()).normalize().as_quat()
}

/// Whether the two have opposite signs, as they do after a whole turn.
pub(crate) fn are_opposed(one: Quat, other: Quat) -> bool {
    one.as_dquat().dot(other.as_dquat()) < 0.0
}

/// The rotation at `t` on the shorter way from `start` to `end`, or beyond either.
pub(crate) fn between(start: Quat, end: Quat, t: f32) -> Quat {
    let end = if are_opposed(start, end) { -end } else { end };
    let (axis, angle) = compose(end, start.inverse()).to_axis_angle();
    compose(Quat::from_axis_angle(axis, angle * t), start)
}

/// Like [`between`], along a great circle.
pub(crate) fn between_directions(start: Dir3, end: Dir3, t: f32) -> Dir3 {
    let (start, end) = (start.as_dvec3().normalize(), end.as_dvec3().normalize());
    let whole_turn = DQuat::from_rotation_arc(start, end).to_scaled_axis();
    let turn = DQuat::from_scaled_axis(whole_turn * f64::from(t));
    Dir3::new_unchecked((turn * start).as_vec3())
}
