//! Begins and ends each tick, in Bevy's fixed schedules or in one of the app's.

use std::{mem, time::Duration};

use bevy::{
    app::{FixedMainScheduleOrder, MainScheduleOrder},
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

use super::{GameTick, TickEnded, TickSystems};
use crate::ecs::{
    running_timers::RunningTimers,
    wake::{self, WakePlugin, WakeRequests, WakeSystems},
};

/// Counts the [`GameTick`], and orders the [`TickSystems`] in one schedule.
///
/// Every plugin that simulates adds it for the schedule that it was given. Adding it again is
/// harmless.
#[derive(Debug)]
pub struct TickPlugin {
    schedule: InternedScheduleLabel,
}

impl TickPlugin {
    /// For plugins that run in `schedule`.
    ///
    /// The ticks are the runs of Bevy's fixed schedules, or of the first schedule of your own that
    /// is given here. Each run of yours is a tick, even while the game's clock is paused. [`Update`]
    /// and its neighbours do not count: their runs are frames.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
        }
    }

    /// The schedule for a plugin that was given none: the rollback schedule if `app` has one, and
    /// otherwise the plugin's `usual` one.
    pub fn schedule_or(app: &mut App, usual: impl ScheduleLabel) -> InternedScheduleLabel {
        let rollback = app.world_mut().get_resource_or_init::<RollbackSchedule>();
        rollback.0.unwrap_or_else(|| usual.intern())
    }

    /// Has a game under rollback networking wait at the start of a frame while `is_held` is true.
    ///
    /// This is for an asset that the next tick needs, and that each machine loads at its own speed.
    pub fn hold_rollback_while(app: &mut App, is_held: fn(&World) -> bool) {
        let mut holds = app.world_mut().get_resource_or_init::<RollbackHolds>();
        holds.0.push(is_held);
    }
}

impl Default for TickPlugin {
    fn default() -> Self {
        Self::new(FixedUpdate)
    }
}

impl Plugin for TickPlugin {
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<GameTick>() {
            add_fixed_ticks(app);
        }
        let mut schedules = app.world_mut().resource_mut::<TickSchedules>();
        if schedules.configured.contains(&self.schedule) {
            return;
        }
        schedules.configured.push(self.schedule);
        if !is_run_by_bevy(self.schedule) && schedules.custom.is_none() {
            schedules.custom = Some(self.schedule);
            add_custom_ticks(app, self.schedule);
        }

        app.configure_sets(
            self.schedule,
            (
                TickSystems::Begin,
                TickSystems::Timers,
                TickSystems::Scripts,
                TickSystems::Snake,
                TickSystems::Redstone,
                TickSystems::End,
            )
                .chain(),
        );
    }

    fn is_unique(&self) -> bool {
        false
    }
}

fn is_run_by_bevy(schedule: InternedScheduleLabel) -> bool {
    MainScheduleOrder::default().labels.contains(&schedule)
        || FixedMainScheduleOrder::default().labels.contains(&schedule)
}

/// Runs before all fixed schedules.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct BeforeFixedTick;

/// Runs after all fixed schedules.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct AfterFixedTick;

/// What to do at the first moment after each tick.
#[derive(Resource, Default)]
pub(crate) struct AfterTick(pub Option<fn(&mut World)>);

/// It is there from when the first plugin has asked for it.
#[derive(Resource, Default)]
struct RollbackSchedule(Option<InternedScheduleLabel>);

#[derive(Resource, Default)]
struct RollbackHolds(Vec<fn(&World) -> bool>);

/// See [`TickPlugin::hold_rollback_while`].
#[cfg(feature = "ggrs")]
pub(crate) fn is_rollback_held(world: &World) -> bool {
    let holds = world.get_resource::<RollbackHolds>();
    holds.is_some_and(|holds| holds.0.iter().any(|is_held| is_held(world)))
}

/// Has the plugins run in `schedule`. The caller begins and ends its ticks.
#[cfg(feature = "ggrs")]
pub(crate) fn set_rollback_schedule(app: &mut App, schedule: InternedScheduleLabel) {
    assert!(
        !app.world().contains_resource::<RollbackSchedule>(),
        "add `TickworkGgrsPlugin` before the other tickwork plugins"
    );
    app.world_mut().resource_mut::<TickSchedules>().custom = Some(schedule);
    app.insert_resource(RollbackSchedule(Some(schedule)))
        .add_plugins(TickPlugin::new(schedule));
}

#[derive(Resource, Default)]
struct TickSchedules {
    configured: Vec<InternedScheduleLabel>,
    /// The one that is counted in place of the fixed schedules.
    custom: Option<InternedScheduleLabel>,
}

fn add_fixed_ticks(app: &mut App) {
    app.add_plugins(WakePlugin)
        .register_type::<GameTick>()
        .init_resource::<GameTick>()
        .init_resource::<AfterTick>()
        .init_resource::<TickSchedules>()
        .init_resource::<RunningTimers>()
        .add_systems(
            Last,
            wake::repeat_fixed_requests.in_set(WakeSystems::Request),
        )
        .add_systems(First, begin_frame.in_set(WakeSystems::Clear))
        .add_systems(BeforeFixedTick, begin_fixed_tick)
        .add_systems(AfterFixedTick, end_fixed_tick);
    for label in [
        BeforeFixedTick.intern(),
        AfterFixedTick.intern(),
        TickEnded.intern(),
    ] {
        app.edit_schedule(label, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    }
    let mut order = app.world_mut().resource_mut::<FixedMainScheduleOrder>();
    order.insert_before(FixedFirst, BeforeFixedTick);
    order.insert_after(FixedLast, AfterFixedTick);
}

fn add_custom_ticks(app: &mut App, schedule: InternedScheduleLabel) {
    app.add_systems(
        schedule,
        (
            begin_custom_tick.in_set(TickSystems::Begin),
            end_custom_tick.in_set(TickSystems::End),
        )
            .ambiguous_with_all(),
    );
}

fn begin_frame(mut tick: ResMut<GameTick>, mut timers: ResMut<RunningTimers>) {
    let slept = &mut tick.bypass_change_detection().slept;
    slept.frame_time = mem::take(&mut slept.next_frame_time);
    timers.in_frames.begin_run(!slept.frame_time.is_zero());
}

fn begin_fixed_tick(
    mut tick: ResMut<GameTick>,
    mut timers: ResMut<RunningTimers>,
    mut requests: ResMut<WakeRequests>,
    schedules: Res<TickSchedules>,
    real: Res<Time<Real>>,
) {
    tick.is_in_fixed_tick = true;
    timers.in_fixed_ticks.begin_run(tick.slept.ticks > 0);
    requests.begin_fixed_tick(real.elapsed());
    if schedules.custom.is_none() {
        tick.count += tick.covered();
    }
}

fn end_fixed_tick(world: &mut World) {
    let mut tick = world.resource_mut::<GameTick>();
    tick.is_in_fixed_tick = false;
    tick.slept.ticks = 0;
    tick.slept.tick_time = Duration::ZERO;
    world.resource_mut::<WakeRequests>().end_fixed_tick();
    run_after_tick(world);
}

pub(crate) fn begin_custom_tick(mut tick: ResMut<GameTick>, mut requests: ResMut<WakeRequests>) {
    requests.begin_custom_tick();
    tick.is_in_custom_tick = true;
    tick.count += tick.covered();
}

pub(crate) fn end_custom_tick(world: &mut World) {
    world.resource_mut::<GameTick>().is_in_custom_tick = false;
    run_after_tick(world);
}

fn run_after_tick(world: &mut World) {
    if world.resource::<GameTick>().is_under_way() {
        return;
    }
    world.run_schedule(TickEnded);
    if let Some(run) = world.resource::<AfterTick>().0 {
        run(world);
    }
}
