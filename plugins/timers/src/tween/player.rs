//! The systems that play tweens.
//!
//! A pass first visits every tween through a query, and there moves those that touch only their own
//! transform. The others need the whole world, and are played afterwards in the order that they
//! were started.

use std::{mem, time::Duration};

use bevy::{
    ecs::{
        query::{QueryFilter, QueryItem},
        system::SystemState,
    },
    prelude::*,
    tasks::ComputeTaskPool,
    utils::Parallel,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{
    Tween, TweenFinished, TweenOf,
    place::Stage,
    playhead::{Mode, Start},
    timeline::Facing,
};
use crate::{ClockSource, MissedPeriods, Timers, action::despawn_if_alive, span::Unit};

/// With fewer tweens, waking other threads costs more than it saves.
const WORTH_SHARING: usize = 4096;

type Visited = (
    Entity,
    &'static mut Tween,
    Option<&'static mut Transform>,
    Has<TweenOf>,
);

type Params<F> = (
    ResMut<'static, Timers>,
    Res<'static, Time<Virtual>>,
    Query<'static, 'static, Visited, F>,
);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pass {
    Tick,
    Frame,
}

/// A tween that needs the whole world in this pass.
struct Job {
    order: u64,
    entity: Entity,
    runs_logic: bool,
}

/// Brings the tweens on game clocks to the current tick, and runs their events.
pub(crate) fn play_tick(world: &mut World, params: &mut SystemState<Params<()>>) {
    play(world, params, Pass::Tick);
}

/// Shows the tweens on game clocks as they are between ticks, and plays those on real clocks.
pub(crate) fn play_frame<F: QueryFilter + 'static>(
    world: &mut World,
    params: &mut SystemState<Params<F>>,
) {
    play(world, params, Pass::Frame);
}

fn play<F: QueryFilter + 'static>(
    world: &mut World,
    params: &mut SystemState<Params<F>>,
    pass: Pass,
) {
    let Ok((mut timers, game, mut tweens)) = params.get_mut(world) else {
        return;
    };
    let timers = timers.bypass_change_detection();
    let will_tick = !game.is_paused() && game.relative_speed_f64() > 0.0;

    let mut visit = Visit::new(timers, pass, will_tick);
    let (at_least, _) = tweens.iter().size_hint();
    if at_least >= WORTH_SHARING && ComputeTaskPool::try_get().is_some() {
        let mut visits = Parallel::default();
        tweens.par_iter_mut().for_each_init(
            || visits.borrow_local_mut_or(|| Visit::new(timers, pass, will_tick)),
            |visit, item| visit.tween(item),
        );
        for other in visits.iter_mut() {
            visit.jobs.append(&mut other.jobs);
            visit.has_unstarted |= other.has_unstarted;
        }
    } else {
        tweens.iter_mut().for_each(|item| visit.tween(item));
    }

    let Visit {
        mut jobs,
        has_unstarted,
        ..
    } = visit;
    // A tween that was assigned over another has been seen by no hook.
    if has_unstarted {
        for mut item in tweens
            .iter_mut()
            .filter(|item| item.1.playhead.start.is_none())
        {
            let tween = item.1.bypass_change_detection();
            tween.begin(Start::now(timers, tween.clock));
            let mut visit = Visit::new(timers, pass, will_tick);
            visit.tween(item);
            jobs.append(&mut visit.jobs);
        }
    }

    jobs.sort_unstable_by_key(|job| job.order);
    for job in jobs {
        if job.runs_logic {
            run_logic(world, job.entity);
        } else {
            show(world, job.entity);
        }
    }
}

/// One thread's share of the first part of a pass.
struct Visit<'a> {
    timers: &'a Timers,
    pass: Pass,
    will_tick: bool,
    /// The latest clock and its reading. Neighbours are nearly always on the same one.
    reading: (u16, i64),
    jobs: Vec<Job>,
    has_unstarted: bool,
}

impl<'a> Visit<'a> {
    fn new(timers: &'a Timers, pass: Pass, will_tick: bool) -> Self {
        Self {
            timers,
            pass,
            will_tick,
            reading: (u16::MAX, 0),
            jobs: Vec::new(),
            has_unstarted: false,
        }
    }

    #[inline]
    fn tween(&mut self, (entity, mut tween, transform, has_owner): QueryItem<Visited>) {
        // Only a user's changes call for the second pass of a frame.
        let tween = tween.bypass_change_detection();
        let Some(start) = tween.playhead.start else {
            self.has_unstarted = true;
            return;
        };
        let clock = self.timers.clock_at(start.clock);
        let is_finishing = tween.playhead.mode == Mode::Finishing;
        let is_its_turn = match (clock.clock().source(), self.pass) {
            (ClockSource::Game, Pass::Tick) | (ClockSource::Real, Pass::Frame) => true,
            (ClockSource::Game, Pass::Frame) => is_finishing && !self.will_tick,
            (ClockSource::Real, Pass::Tick) => return,
        };

        tween.advance(clock.now(Unit::Nanos));
        if self.pass == Pass::Frame {
            if self.reading.0 != start.clock {
                self.reading = (start.clock, self.timers.present(clock));
            }
            tween.look_ahead(self.reading.1);
        }

        let runs_logic =
            is_its_turn && tween.has_logic_due() && (is_finishing || !clock.is_paused());
        let own_transform = transform.filter(|_| !has_owner);
        if runs_logic || !try_show(tween, own_transform) {
            self.jobs.push(Job {
                order: start.order,
                entity,
                runs_logic,
            });
        }
    }
}

/// Writes a tween's values if that can be done without the world.
#[inline]
fn try_show(tween: &mut Tween, own_transform: Option<Mut<Transform>>) -> bool {
    let (shown, wanted) = (tween.playhead.shown, tween.wanted());
    match own_transform {
        _ if shown == wanted => {}
        Some(mut transform)
            if let Some(stride) = &tween.stride
                && stride.contains(shown)
                && stride.contains(wanted) =>
        {
            stride.show(wanted, &mut transform);
        }
        Some(transform) if !tween.timeline.needs_world() => {
            tween
                .timeline
                .play(shown, wanted, &mut Stage::Transform(transform));
            tween.stride = tween.timeline.stride_at(wanted);
        }
        _ if shown < wanted && wanted - shown <= tween.timeline.rest(shown, Facing::Forward) => {}
        _ => return false,
    }
    tween.playhead.shown = wanted;
    true
}

/// Writes a tween's values, and returns its target. It may be gone by its turn.
fn show(world: &mut World, entity: Entity) -> Option<Entity> {
    let mut holder = world.get_entity_mut(entity).ok()?;
    let target = holder.get::<TweenOf>().map_or(entity, |owner| owner.0);
    let mut tween = holder.get_mut::<Tween>()?;
    let tween = tween.bypass_change_detection();
    let wanted = tween.wanted();
    let shown = mem::replace(&mut tween.playhead.shown, wanted);

    let mut timeline = mem::take(&mut tween.timeline);
    timeline.play(shown, wanted, &mut Stage::World(world, target));
    world
        .get_mut::<Tween>(entity)?
        .bypass_change_detection()
        .timeline = timeline;
    Some(target)
}

/// Plays up to each due cue and runs it, then ends the tween if it is over. A cue may do anything
/// to the tween, so it is looked up again after each.
fn run_logic(world: &mut World, entity: Entity) -> Option<()> {
    let mut cues_left = MissedPeriods::MAX_FIRINGS;
    loop {
        let target = show(world, entity)?;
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

pub(crate) fn request_wakes(
    tweens: Query<&Tween>,
    timers: Res<Timers>,
    game: Res<Time<Virtual>>,
    requests: Res<WakeRequests>,
) {
    let will_tick = !game.is_paused() && game.relative_speed_f64() > 0.0;
    let timestep = timers.timestep().as_nanos() as f64;
    let (mut game_rest, mut real_rest) = (f64::INFINITY, f64::INFINITY);
    for tween in &tweens {
        let rate = (tween.playhead.start).map_or(1.0, |start| timers.clock_at(start.clock).rate());
        let is_game = tween.clock.source() == ClockSource::Game;
        let rest = match tween.rest() {
            _ if tween.playhead.mode == Mode::Finishing => 0.0,
            Some(rest) if rate > 0.0 && (will_tick || !is_game) => rest / rate,
            _ => continue,
        };
        // On a game clock, motion that starts before the next tick is drawn before it too.
        if rest == 0.0 || (is_game && rest < timestep) {
            requests.request("tween", Wake::NextFrame);
            return;
        }
        let soonest = if is_game {
            &mut game_rest
        } else {
            &mut real_rest
        };
        *soonest = soonest.min(rest);
    }
    if game_rest.is_finite() {
        requests.request("tween", Wake::AfterTicks((game_rest / timestep) as u64));
    }
    if real_rest.is_finite() {
        let delay = Duration::from_nanos(real_rest.ceil() as u64);
        requests.request("tween", Wake::AfterRealTime(delay));
    }
}
