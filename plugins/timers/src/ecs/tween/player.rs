//! The systems that play tweens.
//!
//! A pass first visits every tween through a query, and there moves those that have a transform to
//! themselves. The others need the whole world, and are played afterwards in the order that they
//! were started.

use std::time::Duration;

use bevy::{
    ecs::{
        entity::EntityHashSet,
        query::{QueryFilter, QueryItem},
        system::SystemState,
    },
    prelude::*,
    tasks::ComputeTaskPool,
    utils::Parallel,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{
    OwnedTweens, Tween, TweenOf,
    job::{self, Job, Moment},
    memory::{SharedTweenMemory, TweenMemory},
    playhead::{Mode, Start},
    shake::{self, Audience, Shakes},
    target::Target,
    timeline::{ENDLESS, Facing},
};
use crate::{ClockSource, Timers, span::Unit};

/// With fewer tweens, waking other threads costs more than it saves.
const WORTH_SHARING: usize = 4096;

type Visited = (
    Entity,
    &'static mut Tween,
    Option<&'static mut Transform>,
    Option<&'static mut TweenMemory>,
    Option<&'static TweenOf>,
    Has<OwnedTweens>,
);

/// Like any query, this leaves out the entities that are disabled.
type Enabled<'w, 's> = Query<'w, 's, ()>;

type Params<F> = (
    ResMut<'static, Timers>,
    ResMut<'static, Shakes>,
    Res<'static, Time<Virtual>>,
    Query<'static, 'static, Visited, F>,
    Enabled<'static, 'static>,
);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pass {
    Tick,
    TickEnd,
    Frame,
    FrameEnd,
}

impl Pass {
    fn moment(self) -> Moment {
        match self {
            Self::Tick | Self::TickEnd => Moment::Tick,
            Self::Frame | Self::FrameEnd => Moment::Frame,
        }
    }
}

/// Brings the tweens on game clocks to the current tick, and runs their events.
pub(crate) fn play_tick(world: &mut World, params: &mut SystemState<Params<()>>) {
    play(world, params, Pass::Tick);
}

/// Lets the tweens that were started or changed in this tick begin from this tick's values.
pub(crate) fn end_tick(world: &mut World, params: &mut SystemState<Params<Changed<Tween>>>) {
    play(world, params, Pass::TickEnd);
}

/// Shows the tweens on game clocks as they are between ticks, and plays those on real clocks.
pub(crate) fn play_frame(world: &mut World, params: &mut SystemState<Params<()>>) {
    play(world, params, Pass::Frame);
}

/// Does the same for the tweens that were started or changed since, and lays on every shake.
pub(crate) fn end_frame(world: &mut World, params: &mut SystemState<Params<Changed<Tween>>>) {
    play(world, params, Pass::FrameEnd);
}

fn play<F: QueryFilter + 'static>(
    world: &mut World,
    params: &mut SystemState<Params<F>>,
    pass: Pass,
) {
    shake::lift(world);
    let jobs = visit_all(world, params, pass);
    job::run_all(world, jobs, pass.moment());
    let audience = match pass {
        Pass::FrameEnd => Audience::Renderer,
        _ => Audience::Systems,
    };
    shake::lay(world, audience);
    SharedTweenMemory::prune(world);
}

fn visit_all<F: QueryFilter + 'static>(
    world: &mut World,
    params: &mut SystemState<Params<F>>,
    pass: Pass,
) -> Vec<Job> {
    let Ok((mut timers, mut shakes, game, mut tweens, enabled)) = params.get_mut(world) else {
        return Vec::new();
    };
    let timers = timers.bypass_change_detection();
    let will_tick = !game.is_paused() && game.relative_speed_f64() > 0.0;

    let mut found = Findings::default();
    let new_visit = || Visit::new(timers, &enabled, pass, will_tick);
    let (at_least, _) = tweens.iter().size_hint();
    if at_least >= WORTH_SHARING && ComputeTaskPool::try_get().is_some() {
        let mut visits = Parallel::default();
        tweens.par_iter_mut().for_each_init(
            || visits.borrow_local_mut_or(new_visit),
            |visit, item| visit.tween(item),
        );
        for visit in visits.iter_mut() {
            found.append(&mut visit.found);
        }
    } else {
        let mut visit = new_visit();
        tweens.iter_mut().for_each(|item| visit.tween(item));
        found = visit.found;
    }

    // A tween that was assigned over another has been seen by no hook.
    if found.has_unstarted {
        for mut item in tweens
            .iter_mut()
            .filter(|item| item.1.playhead.start.is_none())
        {
            let tween = item.1.bypass_change_detection();
            tween.begin(Start::now(timers, tween.clock));
            let mut visit = Visit::new(timers, &enabled, pass, will_tick);
            visit.tween(item);
            found.append(&mut visit.found);
        }
    }

    if matches!(pass, Pass::Tick | Pass::Frame) {
        shakes.tweens.clear();
    } else {
        // A tween that has been replaced is there under its old order too.
        let changed: EntityHashSet = found.shaking.iter().map(|&(_, entity)| entity).collect();
        shakes.tweens.retain(|_, entity| !changed.contains(entity));
    }
    shakes.tweens.extend(found.shaking);
    found.jobs
}

/// What the visits leave to be done.
#[derive(Default)]
struct Findings {
    jobs: Vec<Job>,
    /// The order and entity of each tween that has a shake in it.
    shaking: Vec<(u64, Entity)>,
    has_unstarted: bool,
}

impl Findings {
    fn append(&mut self, other: &mut Self) {
        self.jobs.append(&mut other.jobs);
        self.shaking.append(&mut other.shaking);
        self.has_unstarted |= other.has_unstarted;
    }
}

/// One thread's share of the first part of a pass.
struct Visit<'a> {
    timers: &'a Timers,
    enabled: &'a Enabled<'a, 'a>,
    pass: Pass,
    will_tick: bool,
    /// The latest clock and its reading. Neighbours are nearly always on the same one.
    reading: (u16, i64),
    found: Findings,
}

impl<'a> Visit<'a> {
    fn new(timers: &'a Timers, enabled: &'a Enabled, pass: Pass, will_tick: bool) -> Self {
        Self {
            timers,
            enabled,
            pass,
            will_tick,
            reading: (u16::MAX, 0),
            found: default(),
        }
    }

    #[inline]
    fn tween(
        &mut self,
        (entity, mut tween, transform, memory, owner, has_rivals): QueryItem<Visited>,
    ) {
        // Only a user's changes call for the passes at the end of a tick and a frame.
        let tween = tween.bypass_change_detection();
        let Some(start) = tween.playhead.start else {
            self.found.has_unstarted = true;
            return;
        };
        if owner.is_some_and(|owner| !self.enabled.contains(owner.0)) {
            return;
        }
        if tween.timeline.contents().has_shakes {
            self.found.shaking.push((start.order, entity));
        }
        let clock = self.timers.clock_at(start.clock);
        let moment = self.pass.moment();
        let is_its_turn = match (clock.clock().source(), moment) {
            (ClockSource::Game, _) => self.pass == Pass::Tick,
            (ClockSource::Real, Moment::Frame) => true,
            (ClockSource::Real, Moment::Tick) => return,
        };

        let needs_replay = self.pass == Pass::Tick && tween.playhead.needs_replay;
        let is_new = tween.playhead.shown == 0;
        let last_tick = (needs_replay || is_new).then(|| tween.wanted_at_tick());
        let now = clock.now(Unit::Nanos);
        let since = if is_its_turn {
            clock.previous(Unit::Nanos)
        } else {
            now
        };
        tween.advance(since, now);
        if moment == Moment::Frame {
            if self.reading.0 != start.clock {
                self.reading = (start.clock, self.timers.present(clock));
            }
            tween.look_ahead(self.reading.1);
        }
        let restart_at =
            last_tick.filter(|&last_tick| is_new || last_tick < tween.wanted_at_tick());

        let is_finishing = tween.playhead.mode == Mode::Finishing;
        let cannot_wait = is_finishing && moment == Moment::Frame && !self.will_tick;
        let runs_logic = (is_its_turn || cannot_wait)
            && tween.has_logic_due()
            && (is_finishing || !clock.is_paused());
        let own_transform = transform.filter(|_| owner.is_none() && !has_rivals);
        // A tween with a transform to itself can start here, unless it has to be given a memory.
        let can_start = own_transform.is_some() && !tween.timeline.contents().needs_memory;
        let must_restart = restart_at.is_some() && !(is_new && can_start);
        if runs_logic || must_restart || !try_show(tween, own_transform, memory, moment) {
            self.found.jobs.push(Job {
                order: start.order,
                entity,
                restart_at,
                runs_logic,
            });
        }
    }
}

/// Writes a tween's values if that can be done without the world.
#[inline]
fn try_show(
    tween: &mut Tween,
    own_transform: Option<Mut<Transform>>,
    memory: Option<Mut<TweenMemory>>,
    moment: Moment,
) -> bool {
    let (shown, wanted) = (tween.playhead.shown, tween.wanted());
    let contents = tween.timeline.contents();
    match own_transform {
        _ if shown == wanted => {}
        Some(mut transform)
            if let Some(stride) = &tween.stride
                && stride.contains(shown)
                && stride.contains(wanted) =>
        {
            stride.show(wanted, &mut transform);
        }
        Some(transform)
            if !contents.needs_world && (memory.is_some() || !contents.needs_memory) =>
        {
            let mut unused = TweenMemory::default();
            let memory = memory.map_or(&mut unused, Mut::into_inner);
            let mut target = Target::transform(transform, memory);
            tween.timeline.advance(shown, wanted, ENDLESS, &mut target);
            tween.playhead.needs_replay |=
                target.has_ended_track && contents.has_parallels && moment == Moment::Frame;
            tween.stride = tween.timeline.stride_at(wanted, &memory.ledgers);
        }
        _ if shown < wanted && wanted - shown <= tween.timeline.rest(shown, Facing::Forward) => {}
        _ => return false,
    }
    tween.playhead.shown = wanted;
    true
}

pub(crate) fn request_wakes(
    tweens: Query<(&Tween, Option<&TweenOf>)>,
    enabled: Enabled,
    timers: Res<Timers>,
    game: Res<Time<Virtual>>,
    requests: Res<WakeRequests>,
) {
    let will_tick = !game.is_paused() && game.relative_speed_f64() > 0.0;
    let timestep = timers.timestep().as_nanos() as f64;
    let (mut game_rest, mut real_rest) = (f64::INFINITY, f64::INFINITY);
    for (tween, owner) in &tweens {
        if owner.is_some_and(|owner| !enabled.contains(owner.0)) {
            continue;
        }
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
