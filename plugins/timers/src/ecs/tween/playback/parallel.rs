//! The first half of a pass: advances every tween through a query, on all threads.
//!
//! A tween that has a transform to itself is applied here too. The rest are deferred.

use std::mem;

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
use bevy_tickwork_core::GameTick;

use super::{DeferredTween, Enabled, Moment, Pass, will_tick};
use crate::{
    ClockSource, OwnedTweens, Timers, Tween, TweenOf,
    ecs::tween::{
        blend_state::BlendState,
        segment::Segment,
        shake::Shakes,
        start::{StartOrders, start_now},
        target::Target,
    },
    model::{
        StartOrder,
        clock::ClockId,
        span::Unit,
        tween::{
            player::Mode,
            position::{Direction, ENDLESS},
        },
    },
};

/// With fewer tweens, waking other threads costs more than it saves.
const PARALLEL_THRESHOLD: usize = 4096;

/// How the game goes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pace {
    Ticking,
    /// No tick is to come.
    Stopped,
    /// It has stopped to show a tick of its past, which must stay as it was.
    Held,
}

type TweenData = (
    Entity,
    &'static mut Tween,
    Option<&'static mut Transform>,
    Option<&'static mut BlendState>,
    Option<&'static TweenOf>,
    Has<OwnedTweens>,
);

pub(super) type Params<F> = (
    ResMut<'static, Timers>,
    ResMut<'static, Shakes>,
    ResMut<'static, StartOrders>,
    Res<'static, Time<Virtual>>,
    Res<'static, GameTick>,
    Query<'static, 'static, TweenData, F>,
    Enabled<'static, 'static>,
);

/// Returns the tweens that need the whole world.
pub(super) fn advance_all<F: QueryFilter + 'static>(
    world: &mut World,
    params: &mut SystemState<Params<F>>,
    pass: Pass,
) -> Vec<DeferredTween> {
    let Ok((mut timers, mut shakes, mut orders, game, tick, mut tweens, enabled)) =
        params.get_mut(world)
    else {
        return Vec::new();
    };
    let timers = timers.bypass_change_detection();
    let pace = if will_tick(&game) {
        Pace::Ticking
    } else if tick.is_held() {
        Pace::Held
    } else {
        Pace::Stopped
    };

    let mut follow_ups = FollowUps::default();
    let new_visitor = || Visitor::new(timers, &enabled, pass, pace);
    let (at_least, _) = tweens.iter().size_hint();
    if at_least >= PARALLEL_THRESHOLD && ComputeTaskPool::try_get().is_some() {
        let mut visitors = Parallel::default();
        tweens.par_iter_mut().for_each_init(
            || visitors.borrow_local_mut_or(new_visitor),
            |visitor, item| visitor.visit(item),
        );
        for visitor in visitors.iter_mut() {
            follow_ups.append(&mut visitor.follow_ups);
        }
    } else {
        let mut visitor = new_visitor();
        // Faster than a `for` loop, as it goes table by table.
        tweens.iter_mut().for_each(|item| visitor.visit(item));
        follow_ups = visitor.follow_ups;
    }

    // A tween that was assigned over another has been seen by no hook.
    let mut unstarted = mem::take(&mut follow_ups.unstarted);
    unstarted.sort_unstable_by_key(|&entity| orders.get(entity));
    for entity in unstarted {
        if let Ok(mut item) = tweens.get_mut(entity) {
            let (_, tween, ..) = &mut item;
            let tween = tween.bypass_change_detection();
            let start = start_now(timers, tween.clock);
            tween.player.begin(start);
            orders.set(entity, start.order);
            let mut visitor = Visitor::new(timers, &enabled, pass, pace);
            visitor.visit(item);
            follow_ups.append(&mut visitor.follow_ups);
        }
    }

    if matches!(pass, Pass::Tick | Pass::Frame) {
        shakes.tweens.clear();
    } else {
        // A tween that has been replaced is there under its old order too.
        let changed: EntityHashSet = follow_ups
            .shaking
            .iter()
            .map(|&(_, entity)| entity)
            .collect();
        shakes.tweens.retain(|_, entity| !changed.contains(entity));
    }
    shakes.tweens.extend(follow_ups.shaking);
    follow_ups.deferred
}

/// What the visitors leave to be done.
#[derive(Default)]
struct FollowUps {
    deferred: Vec<DeferredTween>,
    /// The order and entity of each tween that has a shake in it.
    shaking: Vec<(StartOrder, Entity)>,
    unstarted: Vec<Entity>,
}

impl FollowUps {
    fn append(&mut self, other: &mut Self) {
        self.deferred.append(&mut other.deferred);
        self.shaking.append(&mut other.shaking);
        self.unstarted.append(&mut other.unstarted);
    }
}

/// One thread's share of the work.
struct Visitor<'a> {
    timers: &'a Timers,
    enabled: &'a Enabled<'a, 'a>,
    pass: Pass,
    pace: Pace,
    /// The latest clock and its frame time. Neighbours are nearly always on the same one.
    last_clock: Option<(ClockId, i64)>,
    follow_ups: FollowUps,
}

impl<'a> Visitor<'a> {
    fn new(timers: &'a Timers, enabled: &'a Enabled, pass: Pass, pace: Pace) -> Self {
        Self {
            timers,
            enabled,
            pass,
            pace,
            last_clock: None,
            follow_ups: default(),
        }
    }

    #[inline]
    fn frame_time(&mut self, clock: ClockId) -> i64 {
        if let Some((last, time)) = self.last_clock
            && last == clock
        {
            return time;
        }
        let time = self.timers.clocks.frame_time(clock);
        self.last_clock = Some((clock, time));
        time
    }

    #[inline]
    fn visit(
        &mut self,
        (entity, mut tween, transform, blend_state, owner, has_owned_tweens): QueryItem<TweenData>,
    ) {
        // Only a user's changes call for the passes at the end of a tick and a frame.
        let tween = tween.bypass_change_detection();
        let Some(start) = tween.player.start else {
            self.follow_ups.unstarted.push(entity);
            return;
        };
        if owner.is_some_and(|owner| !self.enabled.contains(owner.0)) {
            return;
        }
        if tween.player.timeline.contents().has_shakes {
            self.follow_ups.shaking.push((start.order, entity));
        }
        let clock = &self.timers.clocks[start.clock];
        let moment = self.pass.moment();
        let is_its_turn = match (clock.clock().source(), moment) {
            (ClockSource::Game, _) => self.pass == Pass::Tick,
            (ClockSource::Real, Moment::Frame) => true,
            (ClockSource::Real, _) => return,
        };

        let now = clock.now(Unit::Nanos);
        // Whether this pass meets one that has just been enabled depends on change detection, which
        // a restore does not bring back.
        if self.pass == Pass::TickEnd && tween.player.has_missed(now) {
            return;
        }

        let needs_replay = self.pass == Pass::Tick && tween.player.needs_replay;
        let is_fresh = tween.player.take_fresh();
        let last_tick = (needs_replay || is_fresh).then(|| tween.player.desired_at_tick());
        if is_its_turn {
            tween.player.advance(clock.previous(Unit::Nanos), now);
        }
        // Whatever holds its ticks holds it on screen too.
        if moment == Moment::Frame && self.pace == Pace::Ticking && !tween.player.has_missed(now) {
            tween.player.look_ahead(self.frame_time(start.clock));
        }
        let restart_at =
            last_tick.filter(|&last_tick| is_fresh || last_tick < tween.player.desired_at_tick());

        let is_finishing = tween.player.mode == Mode::Finishing;
        let cannot_wait = is_finishing && moment == Moment::Frame && self.pace == Pace::Stopped;
        let runs_events = (is_its_turn || cannot_wait)
            && tween.player.has_events_due()
            && (is_finishing || !clock.is_paused());
        let own_transform = transform.filter(|_| owner.is_none() && !has_owned_tweens);
        // With a transform to itself it can start here, unless it has to be given a `BlendState`.
        let can_start =
            own_transform.is_some() && !tween.player.timeline.contents().needs_blend_state;
        let must_restart = restart_at.is_some() && !(is_fresh && can_start);
        if runs_events || must_restart || !try_apply(tween, own_transform, blend_state, moment) {
            self.follow_ups.deferred.push(DeferredTween {
                order: start.order,
                entity,
                restart_at,
                is_fresh,
                runs_events,
            });
        }
    }
}

/// Writes a tween's values if that can be done without the world.
#[inline]
fn try_apply(
    tween: &mut Tween,
    own_transform: Option<Mut<Transform>>,
    blend_state: Option<Mut<BlendState>>,
    moment: Moment,
) -> bool {
    let player = &mut tween.player;
    let (from, to) = (player.applied, player.desired());
    if from == to {
        return true;
    }

    let contents = player.timeline.contents();
    let has_all_it_needs =
        !contents.needs_world && (blend_state.is_some() || !contents.needs_blend_state);
    match own_transform {
        Some(mut transform)
            if let Some(segment) = &tween.segment
                && segment.contains(from)
                && segment.contains(to) =>
        {
            segment.apply(to, &mut transform);
        }
        Some(transform) if has_all_it_needs => {
            let mut unused = BlendState::default();
            let blend_state = blend_state.map_or(&mut unused, Mut::into_inner);
            let mut target = Target::transform(transform, blend_state);
            player.timeline.advance(from, to, ENDLESS, &mut target);
            player.needs_replay |=
                target.has_ended_track && contents.has_parallels && moment == Moment::Frame;
            tween.segment = Segment::find(&player.timeline, to, &blend_state.accumulators);
        }
        _ => {
            let only_waits =
                from < to && to - from <= player.timeline.idle_distance(from, Direction::Forward);
            if !only_waits {
                return false;
            }
        }
    }
    player.applied = to;
    true
}
