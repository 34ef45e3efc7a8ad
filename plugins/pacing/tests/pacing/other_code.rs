//! Idle mode beside code that knows nothing of it.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_tickwork_core::{TickTime, Wake, WakeRequests};

use super::*;

const SECOND: Duration = Duration::from_secs(1);
const TIMESTEP: Duration = Duration::from_micros(15_625);

/// Game time at its usual speed, faster and slower, with frames slower and faster than ticks.
const SPEEDS_AND_RATES: [(f64, f64); 4] = [(1.0, 60.0), (1.0, 1000.0), (4.0, 144.0), (0.3, 60.0)];

fn idle_app(speed: f64, hz: f64) -> (App, SimulatedClock) {
    let (mut app, clock) = simulated(at(hz).with_idle());
    let mut game = app.world_mut().resource_mut::<Time<Virtual>>();
    game.set_relative_speed_f64(speed);
    (app, clock)
}

fn both_schedules() -> [InternedScheduleLabel; 2] {
    [Update.intern(), FixedUpdate.intern()]
}

/// Checks that each moment came when it was due, or within `slack` after.
#[track_caller]
fn assert_on_time(moments: &[Duration], due: &[Duration], slack: Duration) {
    let is_on_time = |(&at, &due): (&Duration, &Duration)| at + MS >= due && at <= due + slack;
    assert!(
        moments.len() == due.len() && moments.iter().zip(due).all(is_on_time),
        "{moments:?} for {due:?}"
    );
}

#[derive(Resource)]
struct Countdown(Timer);

fn count_down(
    time: TickTime,
    real: Res<Time<Real>>,
    mut countdown: ResMut<Countdown>,
    ends: Res<Log<Duration>>,
) {
    if time.tick(&mut countdown.0).just_finished() {
        ends.push(real.elapsed());
    }
}

/// Runs until the app would sleep for ever or `end` has come, and returns how many frames it took.
fn run_until(mut app: App, end: Duration) -> usize {
    let frames = Log::<()>::attach(&mut app);
    let count = move |time: Res<Time<Real>>, frames: Res<Log<()>>, mut commands: Commands| {
        frames.push(());
        if time.elapsed() >= end {
            commands.write_message(AppExit::Success);
        }
    };
    app.add_systems(Last, count).run();
    frames.take().len()
}

#[test]
fn a_fixed_system_sees_only_the_timestep() {
    let (mut app, clock) = idle_app(1.0, 60.0);
    clock.interrupt_at(12 * SECOND);
    let deltas = Log::<Duration>::attach(&mut app);
    let record = |time: Res<Time>, fixed: Res<Time<Fixed>>, deltas: Res<Log<Duration>>| {
        deltas.push(time.delta());
        deltas.push(fixed.delta());
    };
    app.add_systems(FixedUpdate, record);
    run_until(app, 12 * SECOND);

    assert_eq!(clock.elapsed(), 12 * SECOND);
    let deltas = deltas.take();
    assert!((8..20).contains(&deltas.len()), "{deltas:?}");
    assert!(deltas.iter().all(|&delta| delta == TIMESTEP), "{deltas:?}");
}

#[test]
fn delayed_commands_run_on_time() {
    for (speed, hz) in SPEEDS_AND_RATES {
        let (mut app, _) = idle_app(speed, hz);
        let runs = Log::<Duration>::attach(&mut app);
        app.add_systems(Startup, |mut commands: Commands| {
            for delay in [40.0, 0.75] {
                commands.delayed().secs(delay).queue(|world: &mut World| {
                    let now = world.resource::<Time<Real>>().elapsed();
                    world.resource::<Log<Duration>>().push(now);
                });
            }
        });
        let frames = run_until(app, 999 * SECOND);

        let due = [0.75, 40.0].map(|delay| SECOND.mul_f64(delay / speed));
        assert_on_time(&runs.take(), &due, SECOND.div_f64(hz) + MS);
        assert!(frames < 20, "{frames} frames");
    }
}

#[test]
fn a_bevy_timer_ends_on_time_whatever_wakes_the_app_before() {
    for schedule in both_schedules() {
        for (speed, hz) in SPEEDS_AND_RATES {
            let (mut app, clock) = idle_app(speed, hz);
            clock.interrupt_at(1234 * MS);
            let ends = Log::<Duration>::attach(&mut app);
            app.insert_resource(Countdown(Timer::new(10 * SECOND, TimerMode::Repeating)))
                .add_systems(schedule, count_down);
            let due = [10.0, 20.0, 30.0].map(|end| SECOND.mul_f64(end / speed));
            let frames = run_until(app, due[2] - SECOND);

            assert_on_time(&ends.take(), &due, MS);
            assert!(frames < 45, "{frames} frames in {schedule:?} at {hz} Hz");
        }
    }
}

#[test]
fn a_bevy_timer_that_is_set_again_at_its_end_goes_on() {
    let set_again = |mut countdown: ResMut<Countdown>| {
        if countdown.0.is_finished() && countdown.0.duration() == SECOND {
            countdown.0 = Timer::new(5 * SECOND, TimerMode::Once);
        }
    };
    for schedule in both_schedules() {
        let (mut app, clock) = idle_app(1.0, 1000.0);
        let ends = Log::<Duration>::attach(&mut app);
        app.insert_resource(Countdown(Timer::new(SECOND, TimerMode::Once)))
            .add_systems(schedule, (count_down, set_again).chain());
        run_until(app, 99 * SECOND);

        assert_on_time(&ends.take(), &[SECOND, 6 * SECOND], MS);
        assert!(clock.elapsed() < 7 * SECOND, "a spent timer keeps it awake");
    }
}

#[test]
fn a_bevy_timer_that_input_resumes_does_not_count_the_sleep_before() {
    let input = 20 * SECOND;
    let pause_until_input = move |time: Res<Time<Real>>, mut countdown: ResMut<Countdown>| {
        if time.elapsed() < input {
            countdown.0.pause();
        } else {
            countdown.0.unpause();
        }
    };
    for schedule in both_schedules() {
        let (mut app, clock) = idle_app(1.0, 1000.0);
        clock.interrupt_at(input);
        let ends = Log::<Duration>::attach(&mut app);
        app.insert_resource(Countdown(Timer::new(30 * SECOND, TimerMode::Once)))
            .add_systems(PreUpdate, pause_until_input)
            .add_systems(schedule, count_down);
        run_until(app, 99 * SECOND);

        // As in any app, it counts the delta of the frame that resumed it.
        assert_on_time(&ends.take(), &[50 * SECOND - 2 * TIMESTEP], 2 * TIMESTEP);
    }
}

#[test]
fn a_paused_game_sleeps_on_its_timers_and_fixed_requests() {
    let (mut app, clock) = idle_app(1.0, 60.0);
    let ends = Log::<Duration>::attach(&mut app);
    let ask_and_pause = |requests: Res<WakeRequests>, mut game: ResMut<Time<Virtual>>| {
        requests.request("test", Wake::NextFrame);
        game.pause();
    };
    app.insert_resource(Countdown(Timer::new(SECOND, TimerMode::Once)))
        .add_systems(FixedUpdate, (count_down, ask_and_pause));
    run_until(app, 9 * SECOND);
    assert!(ends.take().is_empty() && clock.elapsed() < SECOND);
}

#[test]
fn a_fixed_system_keeps_the_app_awake_through_frames_without_a_tick() {
    let (mut app, _) = idle_app(1.0, 1000.0);
    let ticks = Log::<Duration>::attach(&mut app);
    let fall = |time: Res<Time>, requests: Res<WakeRequests>, ticks: Res<Log<Duration>>| {
        if time.elapsed() <= SECOND {
            ticks.push(time.elapsed());
            requests.request("falling", Wake::NextFrame);
        }
    };
    app.add_systems(FixedUpdate, fall);
    let frames = run_until(app, 9 * SECOND);
    assert_eq!(ticks.take().len(), 64);
    assert!(frames < 1100, "{frames} frames");
}
