//! The frame limit, slow frames and statistics.

use bevy::diagnostic::{DiagnosticsStore, FrameCount};

use bevy_tickwork_pacing::{FrameMeasure, FrameStats, Overrun, PacingDiagnosticsPlugin, Precision};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::*;

/// Frame 1 of a 100 Hz app takes 35 ms, and the others 1 ms.
fn with_one_slow_frame(overrun: Overrun) -> App {
    let (mut app, clock) = simulated(at(100.0).with_overrun(overrun));
    app.add_systems(Update, move |frame: Res<FrameCount>| {
        clock.advance(if frame.0 == 1 { 35 * MS } else { MS });
    });
    app
}

#[test]
fn late_wakes_and_uneven_work_do_not_add_up() {
    for precision in [Precision::LowPower, Precision::Balanced, Precision::Exact] {
        let (mut app, clock) = simulated(at(59.94).with_precision(precision));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(8);
        app.add_systems(Update, move || {
            clock.set_oversleep(Duration::from_micros(random.random_range(0..900)));
            clock.advance(Duration::from_micros(random.random_range(0..15_000)));
        });
        for (frame, start) in frame_starts(app, 2000).into_iter().enumerate() {
            let due = Duration::from_secs_f64(frame as f64 / 59.94);
            assert!(
                (due..due + MS).contains(&start),
                "{precision:?}: frame {frame} at {start:?}"
            );
        }
    }
}

#[test]
fn an_overrun_skips_to_the_grid() {
    let starts = frame_starts(with_one_slow_frame(Overrun::Skip), 4);
    assert_eq!(millis(&starts), [0, 10, 50, 60]);
}

#[test]
fn an_overrun_is_caught_up_within_the_bound() {
    let starts = frame_starts(with_one_slow_frame(Overrun::default()), 6);
    assert_eq!(millis(&starts), [0, 10, 45, 46, 47, 50]);
    let starts = frame_starts(with_one_slow_frame(Overrun::CatchUp { max_frames: 1 }), 5);
    assert_eq!(millis(&starts), [0, 10, 45, 50, 60]);
}

#[test]
fn the_limit_changes_while_running() {
    let (mut app, clock) = simulated(at(100.0));
    app.add_systems(
        Update,
        move |frame: Res<FrameCount>, mut settings: ResMut<PacingSettings>| {
            clock.advance(MS);
            match frame.0 {
                2 => settings.limit = FrameRate::hz(20.0).into(),
                4 => settings.limit = FrameLimit::Unlimited,
                _ => {}
            }
        },
    );
    assert_eq!(
        millis(&frame_starts(app, 7)),
        [0, 10, 20, 70, 120, 121, 122]
    );
}

#[test]
fn a_slow_rate_loses_no_game_time_and_gives_max_delta_back() {
    let (mut app, _) = simulated(at(1.0));
    let log = Log::<(u128, u128)>::attach(&mut app);
    app.add_systems(
        Update,
        |time: Res<Time<Virtual>>,
         log: Res<Log<(u128, u128)>>,
         mut settings: ResMut<PacingSettings>| {
            log.push((time.elapsed().as_millis(), time.max_delta().as_millis()));
            if time.elapsed() >= 2000 * MS {
                settings.limit = FrameRate::hz(100.0).into();
            }
        },
    );
    frame_starts(app, 4);
    assert_eq!(
        log.take(),
        [(0, 250), (1000, 2000), (2000, 2000), (2010, 250)]
    );
}

#[test]
fn stats_and_diagnostics_tell_what_happened() {
    let mut app = with_one_slow_frame(Overrun::Skip);
    app.add_plugins(PacingDiagnosticsPlugin::default());
    let checked = Log::<()>::attach(&mut app);
    let check = |stats: Res<FrameStats>, store: Res<DiagnosticsStore>, checked: Res<Log<()>>| {
        let history = |measure| {
            stats
                .history(measure)
                .map(|time| time.map(|time| time.as_millis()))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            history(FrameMeasure::FrameTime),
            [None, Some(10), Some(40), Some(10)]
        );
        assert_eq!(
            history(FrameMeasure::Oversleep),
            [None, Some(0), Some(0), Some(0)]
        );
        assert_eq!(stats.percentile(FrameMeasure::WorkTime, 75.0), Some(MS));
        assert_eq!(
            stats.percentile(FrameMeasure::WorkTime, 99.0),
            Some(35 * MS)
        );
        assert_eq!(stats.missed_deadlines(), 3);

        let latest = |path| store.get_measurement(&path).unwrap().value;
        assert_eq!(latest(PacingDiagnosticsPlugin::MISSED_DEADLINES), 3.0);
        assert_eq!(latest(PacingDiagnosticsPlugin::FRAME_TIME), 10.0);
        checked.push(());
    };
    app.add_systems(
        Update,
        check.run_if(|stats: Res<FrameStats>| stats.frames() == 4),
    );
    frame_starts(app, 5);
    assert_eq!(checked.take().len(), 1);
}

#[test]
fn an_app_that_runs_once_still_does() {
    let mut app = App::new();
    let minimal = MinimalPlugins.set(bevy::app::ScheduleRunnerPlugin::run_once());
    app.add_plugins((minimal, PacingPlugin::default()));
    assert_eq!(frame_starts(app, 5).len(), 1);
}
