//! The tick that all plugins count, and the order in which they take it.

use std::{mem, time::Duration};

use bevy::{
    app::{FixedMain, FixedMainScheduleOrder, MainScheduleOrder},
    ecs::{
        schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor},
        system::SystemParam,
    },
    prelude::*,
};

use super::{
    running_timers::RunningTimers,
    wake::{self, Wake, WakePlugin, WakeRequests, WakeSystems},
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

/// The order of the plugins within a schedule that they share. They know nothing of each other, but
/// an app's observers can link them.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TickSystems {
    /// In a schedule of your own, the [`GameTick`] is counted here.
    Begin,
    /// Timers fire.
    Timers,
    /// Scripts run.
    Scripts,
    /// Snakes move.
    Snake,
    /// Circuits take their edits, tick and report.
    Redstone,
    /// In a schedule of your own, the game is saved or loaded here if that was asked for.
    End,
}

/// Runs when a tick has ended, and before the game is saved or loaded there.
///
/// A plugin takes in here what the tick's last systems and observers have left for it. If it did
/// that at the end of the frame, the outcome would depend on the frame rate.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TickEnded;

/// How far the game has come, in ticks. It is saved with the game, as Bevy's clocks are not.
#[derive(Resource, Reflect, Debug, Default, Clone)]
#[reflect(Resource, Default)]
pub struct GameTick {
    count: u64,
    #[reflect(ignore)]
    is_in_fixed_tick: bool,
    #[reflect(ignore)]
    is_in_custom_tick: bool,
    #[reflect(ignore)]
    slept: Slept,
    /// The latest tick that had been run before a rollback.
    #[reflect(ignore)]
    replays_through: u64,
    #[reflect(ignore)]
    is_restoring: bool,
    #[reflect(ignore)]
    is_held: bool,
}

/// What passed while the app was idle, and is in no [`Time::delta`].
#[derive(Debug, Default, Clone, Copy)]
struct Slept {
    /// Before the present or the next fixed tick.
    ticks: u64,
    tick_time: Duration,
    /// Before the present frame.
    frame_time: Duration,
    next_frame_time: Duration,
}

impl GameTick {
    /// The number of the present tick, or between ticks of the latest. The first is 1.
    pub fn get(&self) -> u64 {
        self.count
    }

    /// How many ticks the present one stands for: 1, or more just after
    /// [a sleep](crate::WakeRequests#after-a-sleep).
    pub fn covered(&self) -> u64 {
        if self.is_in_fixed_tick {
            1 + self.slept.ticks
        } else {
            1
        }
    }

    /// The game time since the present schedule last ran: the delta of `time`, plus any sleep.
    ///
    /// Outside the fixed schedules, the sleep came before this frame's input. What that input has
    /// started should not count it.
    pub fn delta(&self, time: &Time) -> Duration {
        if self.is_in_fixed_tick {
            time.delta() + self.slept.tick_time
        } else {
            time.delta() + self.slept.frame_time
        }
    }

    /// Whether a tick has begun and not yet ended.
    pub fn is_under_way(&self) -> bool {
        self.is_in_fixed_tick || self.is_in_custom_tick
    }

    /// Whether the present tick has been run before, and is run again after a
    /// [rollback](crate::Snapshot::roll_back). It is true during the rollback itself too.
    ///
    /// A replay can differ from the first run, so [`Effects`](crate::Effects) suits sounds better.
    pub fn is_replay(&self) -> bool {
        (self.is_under_way() || self.is_restoring)
            && self.count <= self.replays_through
            && self.replays_through > 0
    }

    /// Whether a save or a snapshot is being restored, so that events tell of no news in the game.
    pub fn is_restoring(&self) -> bool {
        self.is_restoring
    }

    /// Whether the game is paused at a tick that the [`Timeline`](crate::Timeline) has sought, and
    /// nobody has changed it there.
    ///
    /// What would move the game on between ticks waits meanwhile, such as scripts that run once a
    /// frame. Your own systems can do the same with [`game_is_held`].
    pub fn is_held(&self) -> bool {
        self.is_held && !self.is_under_way()
    }

    pub(super) fn set_held(&mut self, is_held: bool) {
        self.is_held = is_held;
    }

    /// Begins a restore.
    pub(super) fn set(&mut self, count: u64) {
        self.count = count;
        self.replays_through = 0;
        self.is_restoring = true;
        // It was the game that has been replaced that slept.
        self.slept = default();
    }

    /// Begins a restore that replays will follow.
    pub(super) fn roll_back(&mut self, count: u64) {
        let reached = self.count.max(self.replays_through);
        self.set(count);
        self.replays_through = reached;
    }

    pub(super) fn end_restore(&mut self) {
        self.is_restoring = false;
    }
}

/// A run condition for [`GameTick::is_held`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_core::prelude::*;
/// # fn end_level_when_won() {}
/// App::new().add_systems(Update, end_level_when_won.run_if(not(game_is_held)));
/// ```
pub fn game_is_held(tick: Res<GameTick>) -> bool {
    tick.is_held()
}

/// Like [`Time`], but it also counts what passed while the app was idle.
#[derive(SystemParam)]
pub struct TickTime<'w> {
    time: Res<'w, Time>,
    tick: Res<'w, GameTick>,
    timers: Res<'w, RunningTimers>,
    requests: Res<'w, WakeRequests>,
}

impl TickTime<'_> {
    /// See [`GameTick::delta`].
    pub fn delta(&self) -> Duration {
        self.tick.delta(&self.time)
    }

    /// See [`GameTick::covered`].
    pub fn ticks(&self) -> u64 {
        self.tick.covered()
    }

    /// Use this in place of `timer.tick(time.delta())` in an app that idles. It also counts a sleep
    /// that the timer ran through, and has the app woken at the timer's end.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_tickwork_core::prelude::*;
    /// #[derive(Resource)]
    /// struct Autosave(Timer);
    ///
    /// fn autosave(time: TickTime, mut autosave: ResMut<Autosave>, mut commands: Commands) {
    ///     if time.tick(&mut autosave.0).just_finished() {
    ///         commands.save_game("auto.ron");
    ///     }
    /// }
    /// # bevy::ecs::system::assert_is_system(autosave);
    /// ```
    pub fn tick<'t>(&self, timer: &'t mut Timer) -> &'t Timer {
        let log = if self.tick.is_in_fixed_tick {
            &self.timers.in_fixed_ticks
        } else {
            &self.timers.in_frames
        };
        if log.ran_through_sleep(timer) {
            timer.tick(self.delta());
        } else {
            timer.tick(self.time.delta());
        }

        let due_in = if timer.just_finished() {
            // The caller may be about to set it again.
            Duration::ZERO
        } else if timer.is_paused() || timer.is_finished() {
            return timer;
        } else {
            timer.remaining()
        };
        if log.record(timer, due_in) {
            let wake = Wake::AfterGameTime(due_in);
            self.requests.request("a Bevy timer", wake);
        }
        timer
    }
}

/// For a pacer, between two frames: passes over `idle` game time, in which nothing had work to do.
///
/// The fixed schedules run once for all the ticks in it, as
/// [after a sleep](crate::WakeRequests#after-a-sleep). The app must have [`TickPlugin`].
pub fn skip_game_time(world: &mut World, idle: Duration) {
    world.resource_mut::<Time<Virtual>>().advance_by(idle);
    world.resource_mut::<GameTick>().slept.next_frame_time += idle;

    let mut fixed = world.resource_mut::<Time<Fixed>>();
    fixed.accumulate_overstep(idle);
    let timestep = fixed.timestep();
    let Some(ticks) = (fixed.overstep().as_nanos() / timestep.as_nanos()).checked_sub(1) else {
        return;
    };
    let skipped = Duration::from_nanos_u128(timestep.as_nanos() * ticks);
    fixed.discard_overstep(skipped + timestep);
    fixed.advance_by(skipped);
    fixed.advance_by(timestep);
    let time = fixed.as_generic();

    let slept = &mut world.resource_mut::<GameTick>().into_inner().slept;
    slept.ticks = ticks as u64;
    slept.tick_time = skipped;
    *world.resource_mut::<Time>() = time;
    world.run_schedule(FixedMain);
}

/// Runs before all fixed schedules.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct BeforeFixedTick;

/// Runs after all fixed schedules.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct AfterFixedTick;

/// What to do at the first moment after each tick.
#[derive(Resource, Default)]
pub(super) struct AfterTick(pub Option<fn(&mut World)>);

/// It is there from when the first plugin has asked for it.
#[derive(Resource, Default)]
struct RollbackSchedule(Option<InternedScheduleLabel>);

#[derive(Resource, Default)]
struct RollbackHolds(Vec<fn(&World) -> bool>);

/// See [`TickPlugin::hold_rollback_while`].
#[cfg(feature = "ggrs")]
pub(super) fn is_rollback_held(world: &World) -> bool {
    let holds = world.get_resource::<RollbackHolds>();
    holds.is_some_and(|holds| holds.0.iter().any(|is_held| is_held(world)))
}

/// Has the plugins run in `schedule`. The caller begins and ends its ticks.
#[cfg(feature = "ggrs")]
pub(super) fn set_rollback_schedule(app: &mut App, schedule: InternedScheduleLabel) {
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

pub(super) fn begin_custom_tick(mut tick: ResMut<GameTick>, mut requests: ResMut<WakeRequests>) {
    requests.begin_custom_tick();
    tick.is_in_custom_tick = true;
    tick.count += tick.covered();
}

pub(super) fn end_custom_tick(world: &mut World) {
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
