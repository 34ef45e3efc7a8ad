//! Noise that fades.

use bevy::math::{
    DVec4, Vec3,
    curve::{Curve, EaseFunction},
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::axes::AxisConversions;
use crate::{Seconds, model::span::to_duration};

/// How many random points a shake passes through in a second.
const FREQUENCY: f32 = 25.0;

#[derive(Clone)]
pub(crate) struct Shake {
    pub(crate) amplitude: DVec4,
    /// Of the whole field.
    pub(crate) conversions: AxisConversions,
    points: f32,
    pub(crate) seed: u64,
}

impl Shake {
    pub(crate) fn new(
        amplitude: DVec4,
        conversions: AxisConversions,
        duration: Seconds,
        seed: u64,
    ) -> Self {
        Self {
            amplitude,
            conversions,
            points: (to_duration(duration.0).as_secs_f32() * FREQUENCY).max(2.0),
            seed,
        }
    }

    /// How far it displaces a value when the fraction `t` of it has passed.
    pub(crate) fn displacement(&self, t: f32) -> DVec4 {
        let t = t.clamp(0.0, 1.0);
        let noise = noise(self.seed, t * self.points) * (1.0 - t);
        self.amplitude * noise.extend(0.0).as_dvec4()
    }
}

/// A smooth path from the origin through a random point of the unit cube at each whole `x`.
fn noise(seed: u64, x: f32) -> Vec3 {
    let point = |n: u64| {
        if n == 0 {
            return Vec3::ZERO;
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ (n << 32));
        let mut coordinate = || rng.random::<f32>() * 2.0 - 1.0;
        Vec3::new(coordinate(), coordinate(), coordinate())
    };
    let blend = EaseFunction::SmoothStep.sample_unchecked(x.fract());
    point(x as u64).lerp(point(x as u64 + 1), blend)
}
