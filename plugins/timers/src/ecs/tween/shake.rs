//! Shakes, which are laid over a value and lifted off again, and so leave no trace in it.
//!
//! Nothing can tell whether a system that finds a shaken value has added to it or set it anew. So
//! the built-in fields, which only the renderer needs to see shaken, are shaken only between the
//! end of one frame and the start of the next.

use std::{collections::BTreeMap, mem};

use bevy::{math::DVec4, prelude::*};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Tween, TweenOf, offset::Axes, place::Place, target::Target};

const TURNS_PER_SECOND: f32 = 25.0;

/// Noise that fades.
#[derive(Clone)]
pub(super) struct Shake {
    amplitude: DVec4,
    axes: Axes,
    turns: f32,
    seed: u64,
}

impl Shake {
    pub(super) fn new(amplitude: DVec4, axes: Axes, seconds: f32, seed: u64) -> Self {
        Self {
            amplitude,
            axes,
            turns: (seconds * TURNS_PER_SECOND).max(2.0),
            seed,
        }
    }

    /// How far it displaces the value at `place` when `t` of it has passed.
    pub(super) fn at(&self, place: &Place, t: f32) -> Displacement {
        let t = t.clamp(0.0, 1.0);
        let noise = noise(self.seed, t * self.turns) * (1.0 - t);
        Displacement {
            place: place.clone(),
            axes: self.axes,
            distance: place.widen(self.amplitude * noise.extend(0.0).as_dvec4()),
        }
    }
}

pub(super) struct Displacement {
    place: Place,
    axes: Axes,
    distance: DVec4,
}

/// Which shakes to lay.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    /// Those on the user's own fields, which any of the game's systems may be waiting to read.
    Systems,
    /// All of them.
    Renderer,
}

#[derive(Resource, Default)]
pub(crate) struct Shakes {
    /// The playing tweens that have a shake in them, by the order of their start.
    pub(super) tweens: BTreeMap<u64, Entity>,
    laid: Vec<Laid>,
}

/// A displacement that is in a value.
struct Laid {
    tween: Entity,
    target: Entity,
    displacement: Displacement,
    before: DVec4,
    after: DVec4,
}

/// Takes the shakes off the built-in fields before any of the game's systems run.
pub(crate) fn begin_frame(world: &mut World) {
    lift(world);
    lay(world, Audience::Systems);
}

/// Puts back each shaken value, keeping whatever has been added to it meanwhile.
pub(super) fn lift(world: &mut World) {
    let laid = mem::take(&mut world.resource_mut::<Shakes>().laid);
    for laid in laid.into_iter().rev() {
        let Displacement { place, axes, .. } = &laid.displacement;
        Target::in_world(world, laid.tween, laid.target, |target| {
            // What is gone need not be put back.
            target
                .edit(place, |value, _, _| {
                    let added = (axes.read)(value) - laid.after;
                    (axes.write)(value, laid.before + added);
                })
                .ok();
        });
    }
}

/// Displaces each value that is in the middle of a shake.
pub(super) fn lay(world: &mut World, audience: Audience) {
    let tweens = mem::take(&mut world.resource_mut::<Shakes>().tweens);
    let mut laid = Vec::new();
    for &entity in tweens.values() {
        let Some(tween) = world.get::<Tween>(entity) else {
            continue;
        };
        let mut displacements = Vec::new();
        tween
            .timeline
            .shakes_at(tween.playhead.shown, &mut displacements);
        displacements.retain(|shake| audience == Audience::Renderer || shake.place.is_custom());
        let target = world.get::<TweenOf>(entity).map_or(entity, |owner| owner.0);
        for displacement in displacements {
            laid.extend(displace(world, entity, target, displacement));
        }
    }
    *world.resource_mut::<Shakes>() = Shakes { tweens, laid };
}

fn displace(
    world: &mut World,
    tween: Entity,
    target: Entity,
    displacement: Displacement,
) -> Option<Laid> {
    let Displacement {
        place,
        axes,
        distance,
    } = &displacement;
    let (mut before, mut after) = (DVec4::ZERO, DVec4::ZERO);
    let written = Target::in_world(world, tween, target, |target| {
        target.edit(place, |value, _, _| {
            before = (axes.read)(value);
            (axes.write)(value, before + *distance);
        })?;
        // A setter may have rounded or clamped it.
        target.edit(place, |value, _, _| after = (axes.read)(value))
    });
    if let Err(missing) = written {
        warn_once!("a tween has nothing to shake: there is no `{missing}`");
        return None;
    }
    Some(Laid {
        tween,
        target,
        displacement,
        before,
        after,
    })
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
