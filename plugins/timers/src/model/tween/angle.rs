//! A rotation as an angle about Z that counts whole turns, which a quaternion cannot.

use std::f32::consts::TAU;

use bevy::math::{EulerRot, Quat};
use serde::{Deserialize, Serialize};

use super::rotation::{are_opposed, compose};

/// If something else turns a rotation by more than this, its whole turns are forgotten.
const TOLERANCE: f32 = 0.01;

/// The fields' names are part of the save format.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
pub(crate) struct UnwrappedAngle {
    pub(crate) angle: f32,
    /// What `angle` came to when it was last written.
    written: Quat,
    /// The rotation that was last read, which has the tilt.
    read_rotation: Quat,
    read_angle: f32,
    /// Whether a tween has brought it here, so that its whole turns are known.
    is_tweened: bool,
}

impl UnwrappedAngle {
    /// The angle of `rotation`: as `earlier` left it, or else within half a turn of zero.
    pub(crate) fn of(rotation: Quat, earlier: Option<Self>) -> Self {
        if let Some(earlier) = earlier
            && earlier.written == rotation
        {
            return earlier;
        }
        let principal = rotation.to_euler(EulerRot::ZYX).0;
        let (mut angle, mut is_tweened) = (principal, false);
        if let Some(earlier) = earlier {
            let unwrapped = principal + TAU * ((earlier.angle - principal) / TAU).round();
            if (unwrapped - earlier.angle).abs() < TOLERANCE {
                angle = unwrapped;
                is_tweened = earlier.is_tweened();
            }
        }
        Self {
            angle,
            written: rotation,
            read_rotation: rotation,
            read_angle: angle,
            is_tweened,
        }
    }

    /// Prepares to go to `end`.
    ///
    /// A rotation that the game made from 200° reads as −160°, but its sign tells the two apart.
    /// Other ways to make one leave the sign to chance, so it is believed if that is the nearer
    /// way.
    pub(crate) fn aim_at(&mut self, end: f32) {
        let signed = self.angle - TAU.copysign(self.angle);
        let is_signed = are_opposed(Quat::from_rotation_z(self.angle), self.written);
        if !self.is_tweened() && is_signed && (end - signed).abs() < (end - self.angle).abs() {
            self.angle = signed;
            self.read_angle = signed;
        }
        self.is_tweened = true;
    }

    /// The rotation for the present angle, with the tilt that was read.
    pub(crate) fn write(&mut self) -> Quat {
        let (rotation, angle) = (self.read_rotation, self.read_angle);
        self.written = if self.angle == angle {
            rotation
        } else if rotation.x == 0.0 && rotation.y == 0.0 {
            Quat::from_rotation_z(self.angle)
        } else {
            compose(Quat::from_rotation_z(self.angle - angle), rotation)
        };
        self.written
    }

    fn is_tweened(&self) -> bool {
        self.is_tweened || self.angle != self.read_angle
    }
}
