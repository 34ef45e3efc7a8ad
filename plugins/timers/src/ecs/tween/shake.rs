//! Shakes, which are added to a value and taken off again, and so leave no trace in it.
//!
//! Nothing can tell whether a system that finds a shaken value has added to it or set it anew. So
//! the built-in fields, which only the renderer needs to see shaken, are shaken only between the
//! end of one frame and the start of the next.

use std::{collections::BTreeMap, mem};

use bevy::{math::DVec4, prelude::*};

use super::{
    Tween, is_enabled,
    lens::{Lens, Missing},
    target::Target,
    target_of,
};
use crate::{
    ecs::holders::entities_with,
    model::{
        StartOrder,
        tween::{axes::AxisConversions, motion::Motion},
    },
};

/// Which shakes to apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ShakeScope {
    /// Those on the user's own fields, which any of the game's systems may be waiting to read.
    CustomFields,
    /// All of them, for the renderer.
    AllFields,
}

#[derive(Resource, Default)]
pub(crate) struct Shakes {
    /// The playing tweens that have a shake in them.
    pub(super) tweens: BTreeMap<StartOrder, Entity>,
    applied: Vec<AppliedShake>,
    /// Which are in the values now, if any.
    scope: Option<ShakeScope>,
    /// Which have been taken off for a save, a load or a snapshot.
    suspended: Option<ShakeScope>,
}

/// How far one shake moves one field at this moment.
struct Displacement {
    lens: Lens,
    conversions: AxisConversions,
    distance: DVec4,
}

/// A displacement that is in a value.
struct AppliedShake {
    tween: Entity,
    target: Entity,
    displacement: Displacement,
    before: DVec4,
    after: DVec4,
}

/// Takes the shakes off the built-in fields before any of the game's systems run.
pub(crate) fn begin_frame(world: &mut World) {
    revert(world);
    apply(world, ShakeScope::CustomFields);
}

/// Puts back each shaken value, keeping whatever has been added to it meanwhile.
pub(super) fn revert(world: &mut World) {
    let mut shakes = world.resource_mut::<Shakes>();
    shakes.scope = None;
    let applied = mem::take(&mut shakes.applied);
    for shake in applied.into_iter().rev() {
        let Displacement {
            lens, conversions, ..
        } = &shake.displacement;
        let reverted = Target::in_world(world, shake.tween, shake.target, |target| {
            target.edit(lens, |value, _, _| {
                let added = (conversions.read)(value) - shake.after;
                // Adding nothing would still change the sign of a zero.
                let is_still = added.cmpeq(DVec4::ZERO);
                let restored = DVec4::select(is_still, shake.before, shake.before + added);
                (conversions.write)(value, restored);
            })
        });
        // What is gone need not be put back.
        reverted.ok();
    }
}

/// Takes the shakes off until [`resume`].
pub(super) fn suspend(world: &mut World) {
    let mut shakes = world.resource_mut::<Shakes>();
    shakes.suspended = shakes.suspended.or(shakes.scope);
    revert(world);
}

pub(super) fn resume(world: &mut World) {
    if let Some(scope) = world.resource::<Shakes>().suspended {
        apply(world, scope);
    }
}

/// Lists the tweens that have a shake, as a pass would.
pub(super) fn find_tweens(world: &mut World) {
    let shaking = |entity| {
        let player = &world.get::<Tween>(entity)?.player;
        let is_shaking = player.timeline.contents().has_shakes
            && is_enabled(world, entity, target_of(world, entity));
        is_shaking.then_some((player.start?.order, entity))
    };
    let tweens = entities_with::<Tween>(world).into_iter();
    let tweens = tweens.filter_map(shaking).collect();
    world.resource_mut::<Shakes>().tweens = tweens;
}

/// Displaces each value that is in the middle of a shake.
pub(super) fn apply(world: &mut World, scope: ShakeScope) {
    let tweens = mem::take(&mut world.resource_mut::<Shakes>().tweens);
    let mut applied = Vec::new();
    for &entity in tweens.values() {
        let Some(tween) = world.get::<Tween>(entity) else {
            continue;
        };
        for displacement in displacements(tween, scope) {
            match displace(world, entity, displacement) {
                Ok(shake) => applied.push(shake),
                Err(missing) => warn_once!("a tween has nothing to shake: {missing}"),
            }
        }
    }
    *world.resource_mut::<Shakes>() = Shakes {
        tweens,
        applied,
        scope: Some(scope),
        suspended: None,
    };
}

fn displacements(tween: &Tween, scope: ShakeScope) -> Vec<Displacement> {
    let mut displacements = Vec::new();
    let player = &tween.player;
    player
        .timeline
        .visit_shakes(player.applied, &mut |track, progress| {
            if let Motion::Shake(shake) = &track.motion
                && (scope == ShakeScope::AllFields || track.lens.is_custom())
            {
                let distance = shake.displacement(progress.fraction());
                displacements.push(Displacement {
                    lens: track.lens.clone(),
                    conversions: shake.conversions,
                    distance: track.lens.axes.widen(distance),
                });
            }
        });
    displacements
}

fn displace(
    world: &mut World,
    tween: Entity,
    displacement: Displacement,
) -> Result<AppliedShake, Missing> {
    let Displacement {
        lens,
        conversions,
        distance,
    } = &displacement;
    let target = target_of(world, tween);
    let (mut before, mut after) = (DVec4::ZERO, DVec4::ZERO);
    Target::in_world(world, tween, target, |target| {
        target.edit(lens, |value, _, _| {
            before = (conversions.read)(value);
            (conversions.write)(value, before + *distance);
            after = (conversions.read)(value);
        })?;
        // A setter may have rounded or clamped it.
        if lens.has_setter() {
            target.edit(lens, |value, _, _| after = (conversions.read)(value))?;
        }
        Ok(())
    })?;
    Ok(AppliedShake {
        tween,
        target,
        displacement,
        before,
        after,
    })
}
