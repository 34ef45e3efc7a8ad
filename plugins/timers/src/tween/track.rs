//! The leaves of a timeline: each drives one value.

use std::{
    any::Any,
    ops::{Add, Mul},
};

use bevy::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    Tweenable,
    place::{Place, Stage},
    stride::Line,
};

/// How far along a track is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Progress {
    Start,
    /// Already eased, so it may lie outside 0 to 1.
    Between(f32),
    End,
}

pub(crate) trait Track: Send + Sync {
    /// Writes the value, or names the type that is missing.
    fn show(&mut self, progress: Progress, stage: &mut Stage) -> Result<(), &'static str>;

    /// Its way, if that is a line whose ends are known.
    fn line(&self) -> Option<Line> {
        None
    }

    fn boxed_clone(&self) -> Box<dyn Track>;
}

impl Clone for Box<dyn Track> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// Moves a value from one end to the other.
#[derive(Clone)]
pub(crate) struct Glide<V> {
    pub(crate) place: Place<V>,
    /// If not given, taken from the value when the track first plays, and kept for repeats.
    pub(crate) start: Option<V>,
    pub(crate) end: V,
    /// Set while `end` is still an offset from the start.
    pub(crate) add_start: Option<fn(V, V) -> V>,
}

impl<V: Tweenable> Track for Glide<V> {
    fn show(&mut self, progress: Progress, stage: &mut Stage) -> Result<(), &'static str> {
        self.place.edit(stage, |value| {
            let start = self.start.get_or_insert_with(|| value.clone());
            if let Some(add) = self.add_start.take() {
                self.end = add(start.clone(), self.end.clone());
            }
            *value = match progress {
                Progress::Start => start.clone(),
                Progress::Between(t) => start.tween_to(&self.end, t),
                Progress::End => self.end.clone(),
            };
        })
    }

    fn line(&self) -> Option<Line> {
        match *(self as &dyn Any).downcast_ref::<Glide<Vec3>>()? {
            Glide {
                place: Place::Transform(field),
                start: Some(start),
                end,
                add_start: None,
            } => Some(Line { field, start, end }),
            _ => None,
        }
    }

    fn boxed_clone(&self) -> Box<dyn Track> {
        Box::new(self.clone())
    }
}

/// Adds fading noise to a value, on top of whatever else sets it.
#[derive(Clone)]
pub(crate) struct Shake<V> {
    place: Place<V>,
    amplitude: V,
    turns: f32,
    seed: u64,
    from_noise: fn(Vec3) -> V,
    /// The value at rest, and what was last written instead.
    shown: Option<(V, V)>,
}

impl<V> Shake<V> {
    const TURNS_PER_SECOND: f32 = 25.0;

    pub(crate) fn new(
        place: Place<V>,
        amplitude: V,
        seconds: f32,
        seed: u64,
        from_noise: fn(Vec3) -> V,
    ) -> Self {
        Self {
            place,
            amplitude,
            turns: (seconds * Self::TURNS_PER_SECOND).max(2.0),
            seed,
            from_noise,
            shown: None,
        }
    }
}

impl<V> Track for Shake<V>
where
    V: Tweenable + Copy + PartialEq + Add<Output = V> + Mul<Output = V>,
{
    fn show(&mut self, progress: Progress, stage: &mut Stage) -> Result<(), &'static str> {
        self.place.edit(stage, |value| {
            let rest = match self.shown {
                Some((rest, shown)) if shown == *value => rest,
                _ => *value,
            };
            *value = match progress {
                Progress::Between(t) => {
                    let t = t.clamp(0.0, 1.0);
                    let noise = noise(self.seed, t * self.turns) * (1.0 - t);
                    rest + self.amplitude * (self.from_noise)(noise)
                }
                Progress::Start | Progress::End => rest,
            };
            self.shown = Some((rest, *value));
        })
    }

    fn boxed_clone(&self) -> Box<dyn Track> {
        Box::new(self.clone())
    }
}

/// A smooth path from the origin through a random point of the unit cube at each whole `x`.
fn noise(seed: u64, x: f32) -> Vec3 {
    let point = |n: u64| {
        if n == 0 {
            return Vec3::ZERO;
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ (n << 32));
        Vec3::from_array([(); 3].map(|()| rng.random::<f32>() * 2.0 - 1.0))
    };
    let blend = EaseFunction::SmoothStep.sample_unchecked(x.fract());
    point(x as u64).lerp(point(x as u64 + 1), blend)
}
