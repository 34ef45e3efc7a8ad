//! Idle mode: what wakes the app, and what the clocks read afterwards.

use std::{
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
};

use bevy_tickwork_core::{GameTick, Wake, WakeRequests};
use bevy_tickwork_pacing::{AwaitedAssets, PacingWaker};

use super::*;

const MINUTE: Duration = Duration::from_secs(60);

fn idle_app() -> (App, SimulatedClock) {
    simulated(at(100.0).with_idle())
}

/// Counts ticks as a plugin would, logs what each fixed run covered, and asks for tick `due`.
fn wait_for_tick(app: &mut App, due: u64) -> Log<(u64, u64)> {
    #[derive(Resource, Default)]
    struct Ticks(u64);

    let count = |mut ticks: ResMut<Ticks>, tick: Res<GameTick>, log: Res<Log<(u64, u64)>>| {
        ticks.0 += tick.covered();
        log.push((ticks.0, tick.covered()));
    };
    let ask = move |ticks: Res<Ticks>, requests: Res<WakeRequests>| {
        if ticks.0 < due {
            requests.request("test", Wake::AfterTicks(due - ticks.0));
        }
    };
    app.init_resource::<Ticks>()
        .add_systems(FixedUpdate, count)
        .add_systems(Update, ask);
    Log::attach(app)
}

#[test]
fn nothing_to_do_means_no_frames_after_settling() {
    let (app, clock) = idle_app();
    clock.interrupt_at(5004 * MS);
    // The last frame is the one in which the simulation gives up.
    assert_eq!(
        millis(&frame_starts(app, 99)),
        [0, 10, 20, 30, 5004, 5014, 5024, 5034, 5044]
    );
}

#[test]
fn a_tick_a_minute_away_runs_on_time_and_alone() {
    for (speed, real_time) in [(1.0, MINUTE), (4.0, MINUTE / 4), (0.3, MINUTE * 10 / 3)] {
        let (mut app, _) = idle_app();
        app.world_mut()
            .resource_mut::<Time<Virtual>>()
            .set_relative_speed_f64(speed);
        let runs = wait_for_tick(&mut app, 64 * 60);
        let starts = frame_starts(app, 99);

        let waking = starts.iter().find(|&&start| start > 100 * MS).unwrap();
        assert!(waking.abs_diff(real_time) < MS, "at {speed}×: {starts:?}");
        let runs = runs.take();
        assert!(runs.contains(&(64 * 60, 1)), "at {speed}×: {runs:?}");
        assert!(runs.len() < 30, "at {speed}×: {runs:?}");
    }
}

#[test]
fn clocks_include_the_sleep_but_deltas_do_not() {
    let (mut app, clock) = idle_app();
    clock.interrupt_at(60 * MINUTE);
    let log = Log::<[Duration; 3]>::attach(&mut app);
    // Input is handled in `PreUpdate`, by when the fixed clock must have caught up.
    app.add_systems(
        PreUpdate,
        |time: Res<Time>, fixed: Res<Time<Fixed>>, log: Res<Log<[Duration; 3]>>| {
            log.push([time.elapsed(), time.delta(), fixed.elapsed()]);
        },
    );
    frame_starts(app, 5);
    let [elapsed, delta, fixed] = log.take()[4];
    assert_eq!((elapsed, delta), (60 * MINUTE, 16 * MS));
    assert!(elapsed - fixed < 32 * MS);
}

#[test]
fn a_paused_game_waits_for_real_deadlines_only() {
    let (mut app, _) = idle_app();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let runs = wait_for_tick(&mut app, 1);
    app.add_systems(
        Update,
        |time: Res<Time<Real>>, requests: Res<WakeRequests>| {
            if time.elapsed() < MINUTE {
                requests.request("test", Wake::AfterRealTime(MINUTE - time.elapsed()));
            }
        },
    );
    assert_eq!(frame_starts(app, 99)[3..5], [30 * MS, MINUTE]);
    assert_eq!(runs.take(), []);
}

#[test]
fn a_sleep_that_ends_very_late_does_not_pass_over_the_tick() {
    let (mut app, clock) = idle_app();
    let runs = wait_for_tick(&mut app, 640);
    app.add_systems(Update, move |time: Res<Time<Real>>| {
        clock.set_oversleep(if time.elapsed() == 30 * MS {
            MINUTE
        } else {
            Duration::ZERO
        });
    });
    frame_starts(app, 99);
    assert!(runs.take().contains(&(640, 1)));
}

#[test]
fn a_request_for_every_frame_keeps_the_grid() {
    let (mut app, _) = idle_app();
    app.add_systems(Update, |requests: Res<WakeRequests>| {
        requests.request("test", Wake::NextFrame);
    });
    assert_eq!(frame_starts(app, 101)[100], 1000 * MS);
}

#[test]
fn waking_never_exceeds_the_rate() {
    let (mut app, _) = idle_app();
    app.world_mut()
        .resource_mut::<PacingSettings>()
        .settle_frames = 0;
    app.add_systems(Update, |waker: Res<PacingWaker>| waker.wake());
    assert_eq!(millis(&frame_starts(app, 4)), [0, 10, 20, 30]);
}

#[test]
fn another_thread_wakes_the_loop_and_ends_it() {
    let mut settings = PacingSettings::default()
        .with_limit(FrameLimit::Unlimited)
        .with_idle();
    settings.settle_frames = 0;
    let mut app = App::new();
    let (frame_ran, frames) = mpsc::channel();
    app.add_plugins((MinimalPlugins, PacingPlugin::new(settings)))
        .add_systems(Update, move || frame_ran.send(()).unwrap());

    let waker = app.world().resource::<PacingWaker>().clone();
    let other = thread::spawn(move || {
        frames.recv().unwrap();
        waker.wake();
        frames.recv().unwrap();
        waker.exit(AppExit::from_code(7));
        frames.iter().count()
    });
    assert_eq!(app.run(), AppExit::from_code(7));
    assert_eq!(other.join().unwrap(), 1);
}

#[test]
fn an_awaited_asset_keeps_the_app_awake_until_it_has_loaded() {
    #[derive(Asset, TypePath)]
    struct Slow;

    let mut app = App::new();
    let assets = AssetPlugin {
        watch_for_changes_override: Some(false),
        ..default()
    };
    app.add_plugins((MinimalPlugins, assets, PacingPlugin::default()))
        .init_asset::<Slow>()
        .finish();
    let done = Arc::new(AtomicBool::new(false));
    let is_done = done.clone();
    let server = app.world().resource::<AssetServer>().clone();
    let handle = server.add_async(async move {
        while !is_done.load(Ordering::Acquire) {
            bevy::tasks::futures_lite::future::yield_now().await;
        }
        Ok::<_, std::io::Error>(Slow)
    });
    app.world_mut().resource_mut::<AwaitedAssets>().add(&handle);
    app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(MINUTE));
    let is_awake = |app: &mut App| {
        app.update();
        !app.world().resource::<WakeRequests>().to_vec().is_empty()
    };

    assert!((0..3).all(|_| is_awake(&mut app)));
    done.store(true, Ordering::Release);
    while !server.is_loaded_with_dependencies(&handle) {
        app.update();
    }
    assert!(!is_awake(&mut app));
}
