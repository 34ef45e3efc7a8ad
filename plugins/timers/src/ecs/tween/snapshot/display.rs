//! Takes off the values what is only for the eye, so that a snapshot holds those of the tick.
//!
//! That is the shakes, the relative motion of tweens that are not of the game, and how far frames
//! have carried the others past the latest tick.

use std::mem;

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use bevy_tickwork_core::{Unsaved, is_unsaved};

use crate::{
    ClockSource, Timers, Tween,
    ecs::{
        holders::entities_with,
        tween::{
            is_enabled, moved,
            playback::{self, Moment},
            shake, target_of, unsaved,
        },
    },
    model::{
        span::Unit,
        tween::{offset::Offset, player::playhead::Playhead},
    },
};

/// What has been taken off.
#[derive(Resource, Default)]
pub(crate) struct TakenOff {
    is_off: bool,
    /// The tweens that were ahead of the tick, as they were.
    ahead: Vec<(Entity, Playhead)>,
    /// The transforms of their targets, which systems may have written over since.
    shown: Vec<(Entity, Transform)>,
}

pub(super) fn take_off(world: &mut World) {
    if world.resource::<TakenOff>().is_off {
        return;
    }
    shake::suspend(world);
    moved::write_late(world);
    let tweens = entities_with::<Tween>(world);
    let mut taken_off = TakenOff {
        is_off: true,
        ..default()
    };
    for entity in ahead_of_tick(world, &tweens) {
        let target = target_of(world, entity);
        let transform = world.get::<Transform>(target);
        taken_off.shown.extend(transform.map(|&it| (target, it)));
        if let Some(mut tween) = world.get_mut::<Tween>(entity) {
            let player = &mut tween.bypass_change_detection().player;
            taken_off.ahead.push((entity, player.playhead()));
            player.return_to_tick();
        }
    }
    let ahead = taken_off.ahead.iter().map(|&(entity, _)| entity);
    playback::show(world, ahead, Moment::BackAtTick);
    add_motion_for_show(world, &tweens, |added| Offset::ZERO - added);
    *world.resource_mut() = taken_off;
}

/// For a restore, after which the tweens show its tick until a frame moves them.
pub(super) fn stay_at_tick(world: &mut World) {
    let mut taken_off = world.resource_mut::<TakenOff>();
    taken_off.ahead.clear();
    taken_off.shown.clear();
    shake::find_tweens(world);
}

pub(super) fn lay_on(world: &mut World) {
    let taken_off = mem::take(&mut *world.resource_mut::<TakenOff>());
    if !taken_off.is_off {
        return;
    }
    add_motion_for_show(world, &entities_with::<Tween>(world), |added| added);
    for &(entity, playhead) in &taken_off.ahead {
        if let Some(mut tween) = world.get_mut::<Tween>(entity) {
            let player = &mut tween.bypass_change_detection().player;
            let applied = player.applied;
            player.set_playhead(playhead);
            player.applied = applied;
        }
    }
    let ahead = taken_off.ahead.iter().map(|&(entity, _)| entity);
    playback::show(world, ahead, Moment::Frame);
    for (target, shown) in taken_off.shown {
        if let Some(mut transform) = world.get_mut::<Transform>(target) {
            *transform = shown;
        }
    }
    shake::resume(world);
}

/// Those of `tweens` whose lead over the tick no later tick would see.
fn ahead_of_tick(world: &World, tweens: &[Entity]) -> Vec<Entity> {
    let clocks = &world.resource::<Timers>().clocks;
    let (mut ahead, mut restarting) = (Vec::new(), EntityHashSet::new());
    for &entity in tweens {
        let Some(Tween { player, .. }) = world.get::<Tween>(entity) else {
            continue;
        };
        // It goes on from what the frame showed.
        if player.awaits_restart() {
            restarting.insert(target_of(world, entity));
        } else if let Some(clock) = player.start.map(|start| &clocks[start.clock])
            && player.is_only_shown_ahead(clock.now(Unit::Nanos))
            && clock.rate() > 0.0
        {
            ahead.push(entity);
        }
    }
    ahead.retain(|&entity| {
        let target = target_of(world, entity);
        is_enabled(world, entity, target)
            && !restarting.contains(&target)
            && !is_unsaved(world, target)
    });
    ahead
}

/// Moves each field by a `step` of what those of `tweens` have added to it that are not of the game.
fn add_motion_for_show(world: &mut World, tweens: &[Entity], step: impl Fn(Offset) -> Offset) {
    for &id in tweens {
        let Ok(entity) = world.get_entity(id) else {
            continue;
        };
        let is_for_show = entity.get::<Tween>().is_some_and(|tween| {
            tween.player.timeline.contents().needs_blend_state
                && (tween.clock.source() == ClockSource::Real || entity.contains::<Unsaved>())
        });
        let target = target_of(world, id);
        if is_for_show && !is_unsaved(world, target) {
            for (field, added) in unsaved::added(world, &[id]) {
                unsaved::add(world, target, field, step(added));
            }
        }
    }
}
