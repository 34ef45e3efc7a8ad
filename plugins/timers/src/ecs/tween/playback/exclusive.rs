//! The second half of a pass: plays the tweens that need the whole world, and runs their events.

use std::mem;

use bevy::prelude::*;

use super::{DeferredTween, Moment, PassState};
use crate::{
    MissedPeriods, Tween, TweenFinished,
    ecs::{
        action::despawn_if_alive,
        tween::{blend_state::BlendState, target::Target, target_of},
    },
    model::tween::position::{ENDLESS, Position},
};

/// How far to play a tween. A start is *contested* if it depends on how far another tween has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Until {
    Position(Position),
    FirstContestedStart,
    /// Contested starts between the tick and the frame still wait, as that stretch differs with the
    /// frame rate.
    Desired,
}

/// Brings every tween as far as it can go alone before any goes on. So what a start or an event
/// finds does not depend on how far the frames had carried the other tweens.
pub(super) fn play_all(world: &mut World, mut deferred: Vec<DeferredTween>, moment: Moment) {
    deferred.sort_unstable_by_key(|tween| tween.order);
    // A tween that started or jumped between two ticks goes on from what the frame showed, whether
    // or not another frame came before this pass. So it goes before the replays take that back.
    for is_fresh in [true, false] {
        for tween in deferred.iter().filter(|tween| tween.is_fresh == is_fresh) {
            if let Some(position) = tween.restart_at {
                apply(world, tween.entity, Until::Position(position), moment);
            }
        }
    }
    deferred.retain(|deferred| {
        apply(world, deferred.entity, Until::FirstContestedStart, moment);
        let tween = world.get::<Tween>(deferred.entity);
        deferred.runs_events
            || tween.is_some_and(|tween| tween.player.applied != tween.player.desired())
    });
    for tween in deferred {
        if tween.runs_events {
            world.resource_mut::<PassState>().at_events = Some(tween.entity);
            run_events(world, tween.entity, moment);
            world.resource_mut::<PassState>().at_events = None;
        } else {
            apply(world, tween.entity, Until::Desired, moment);
        }
    }
}

/// Writes a tween's values, and returns its target. It may be gone by its turn.
fn apply(world: &mut World, entity: Entity, until: Until, moment: Moment) -> Option<Entity> {
    let target = target_of(world, entity);
    let contents = world.get::<Tween>(entity)?.player.timeline.contents();
    if contents.needs_blend_state
        && let Ok(mut target) = world.get_entity_mut(target)
        && !target.contains::<BlendState>()
    {
        target.insert(BlendState::default());
    }

    let mut tween = world.get_mut::<Tween>(entity)?;
    let tween = tween.bypass_change_detection();
    let from = tween.player.applied;
    let (to, wait_from) = match until {
        Until::Position(position) => (position, ENDLESS),
        Until::FirstContestedStart => (tween.player.desired(), 0),
        Until::Desired => (tween.player.desired(), tween.player.position()),
    };
    let mut timeline = mem::take(&mut tween.player.timeline);
    let (applied, has_ended_track) = Target::in_world(world, entity, target, |target| {
        target.is_undoing = moment == Moment::BackAtTick;
        let applied = timeline.advance(from, to, wait_from, target);
        (applied, target.has_ended_track)
    });

    let mut tween = world.get_mut::<Tween>(entity)?;
    let tween = tween.bypass_change_detection();
    tween.player.timeline = timeline;
    // Another tween may have changed what rides on it.
    tween.segment = None;
    tween.player.applied = applied;
    let has_stopped = has_ended_track || applied < tween.player.frame_position();
    tween.player.needs_replay =
        moment == Moment::Frame && (tween.player.needs_replay || has_stopped);
    Some(target)
}

/// Plays up to each due event and runs it, then ends the tween if it is over. An event may do
/// anything to the tween, so it is looked up again after each.
fn run_events(world: &mut World, entity: Entity, moment: Moment) {
    let mut events_left = MissedPeriods::MAX_FIRINGS;
    while let Some(target) = apply(world, entity, Until::Desired, moment)
        && let Some(Tween { player, .. }) = tween_on(world, entity)
        && player.has_events_due()
    {
        let Some(event) = player.take_due_event() else {
            finish(world, entity, target);
            return;
        };
        if events_left == 0 {
            warn_once!("a tween has too many events in one tick, and the rest are skipped");
            player.skip_due_events();
            continue;
        }
        events_left -= 1;

        let position = player.position();
        let mut actions = Vec::new();
        player.timeline.events_at(event, &mut actions);
        for action in actions {
            action.run(world, target);
        }
        if let Some(tween) = tween_on(world, entity)
            && tween.is_paused()
        {
            tween.player.halt_at(event, position);
        }
    }
}

fn finish(world: &mut World, entity: Entity, target: Entity) {
    let order_of = |tween: &Tween| tween.player.start.map(|start| start.order);
    let order = world.get::<Tween>(entity).and_then(order_of);
    world.trigger(TweenFinished { entity, target });
    world.flush();

    // An observer may have rewound or replaced it.
    let Some(tween) = tween_on(world, entity) else {
        return;
    };
    if order_of(tween) != order || tween.player.position() < tween.player.timeline.length() {
        return;
    }
    if tween.despawns_target {
        despawn_if_alive(world, target);
    } else if target != entity {
        despawn_if_alive(world, entity);
    } else {
        world.entity_mut(entity).remove::<Tween>();
    }
}

fn tween_on(world: &mut World, entity: Entity) -> Option<&mut Tween> {
    world.get_mut::<Tween>(entity).map(Mut::into_inner)
}
