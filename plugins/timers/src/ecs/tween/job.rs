//! Playing the tweens that need the whole world, and running their events.

use std::mem;

use bevy::prelude::*;

use super::{
    Tween, TweenFinished, TweenOf,
    memory::TweenMemory,
    target::Target,
    timeline::{ENDLESS, Position},
};
use crate::{MissedPeriods, action::despawn_if_alive};

/// A tween that needs the whole world in this pass.
pub(super) struct Job {
    pub(super) order: u64,
    pub(super) entity: Entity,
    /// Where it was at the last tick, if it has to be shown there first: it is new, or
    /// [needs a replay](super::playhead::Playhead::needs_replay).
    pub(super) restart_at: Option<Position>,
    pub(super) runs_logic: bool,
}

/// The moment that values are written for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Tick,
    Frame,
}

/// How far to play a tween. A start is *contested* if it depends on how far another tween has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Until {
    Position(Position),
    FirstContestedStart,
    /// Contested starts in the picture that runs ahead of the tick still wait, as that picture
    /// differs with the frame rate.
    Wanted,
}

/// Brings every tween as far as it can go alone before any goes on. So what a start or an event
/// finds does not depend on how far the frames had carried the other tweens.
pub(super) fn run_all(world: &mut World, mut jobs: Vec<Job>, moment: Moment) {
    jobs.sort_unstable_by_key(|job| job.order);
    for job in &jobs {
        if let Some(position) = job.restart_at {
            show(world, job.entity, Until::Position(position), moment);
        }
    }
    jobs.retain(|job| {
        show(world, job.entity, Until::FirstContestedStart, moment);
        let tween = world.get::<Tween>(job.entity);
        job.runs_logic || tween.is_some_and(|tween| tween.playhead.shown != tween.wanted())
    });
    for job in jobs {
        if job.runs_logic {
            run_logic(world, job.entity, moment);
        } else {
            show(world, job.entity, Until::Wanted, moment);
        }
    }
}

/// Writes a tween's values, and returns its target. It may be gone by its turn.
fn show(world: &mut World, entity: Entity, until: Until, moment: Moment) -> Option<Entity> {
    let target = world.get::<TweenOf>(entity).map_or(entity, |owner| owner.0);
    if world.get::<Tween>(entity)?.timeline.contents().needs_memory
        && let Ok(mut target) = world.get_entity_mut(target)
        && !target.contains::<TweenMemory>()
    {
        target.insert(TweenMemory::default());
    }

    let mut tween = world.get_mut::<Tween>(entity)?;
    let tween = tween.bypass_change_detection();
    let from = tween.playhead.shown;
    let (to, wait_from) = match until {
        Until::Position(position) => (position, ENDLESS),
        Until::FirstContestedStart => (tween.wanted(), 0),
        Until::Wanted => (tween.wanted(), tween.position()),
    };
    let mut timeline = mem::take(&mut tween.timeline);
    let (shown, has_ended_track) = Target::in_world(world, entity, target, |target| {
        let shown = timeline.advance(from, to, wait_from, target);
        (shown, target.has_ended_track)
    });

    let mut tween = world.get_mut::<Tween>(entity)?;
    let tween = tween.bypass_change_detection();
    tween.timeline = timeline;
    // Another tween may have changed what rides on it.
    tween.stride = None;
    tween.playhead.shown = shown;
    let has_stopped = has_ended_track || shown < tween.playhead.picture();
    tween.playhead.needs_replay =
        moment == Moment::Frame && (tween.playhead.needs_replay || has_stopped);
    Some(target)
}

/// Plays up to each due cue and runs it, then ends the tween if it is over. A cue may do anything
/// to the tween, so it is looked up again after each.
fn run_logic(world: &mut World, entity: Entity, moment: Moment) -> Option<()> {
    let mut cues_left = MissedPeriods::MAX_FIRINGS;
    loop {
        let target = show(world, entity, Until::Wanted, moment)?;
        let tween = tween_on(world, entity).filter(|tween| tween.has_logic_due())?;
        let Some(cue) = tween.take_due_cue() else {
            return finish(world, entity, target);
        };
        let Some(fewer) = cues_left.checked_sub(1) else {
            warn_once!("a tween has too many events in one tick, and the rest are skipped");
            tween.skip_due_cues();
            continue;
        };
        cues_left = fewer;

        let (mut actions, position) = (Vec::new(), tween.position());
        tween.timeline.cues_at(cue, &mut actions);
        for action in actions {
            action.run(world, target);
        }
        let tween = tween_on(world, entity)?;
        if tween.is_paused() {
            tween.halt_at(cue, position);
        }
    }
}

fn finish(world: &mut World, entity: Entity, target: Entity) -> Option<()> {
    let order_of = |tween: &Tween| tween.playhead.start.map(|start| start.order);
    let order = order_of(tween_on(world, entity)?);
    world.trigger(TweenFinished { entity, target });
    world.flush();

    // An observer may have rewound or replaced it.
    let tween = tween_on(world, entity)?;
    if order_of(tween) != order || tween.position() < tween.timeline.length() {
        return None;
    }
    if tween.despawns_target {
        despawn_if_alive(world, target);
    } else if target != entity {
        despawn_if_alive(world, entity);
    } else {
        world.entity_mut(entity).remove::<Tween>();
    }
    Some(())
}

fn tween_on(world: &mut World, entity: Entity) -> Option<&mut Tween> {
    world.get_mut::<Tween>(entity).map(Mut::into_inner)
}
