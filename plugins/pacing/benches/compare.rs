//! Our loop beside Bevy's `ScheduleRunnerPlugin` and a `spin_sleep` loop on absolute deadlines.
//!
//! The three run the same app, one after another. Arguments: words that pick workloads by name, and
//! `--seconds N` for the length of each run (60 by default).

#![expect(clippy::print_stdout, reason = "the figures are the output")]

use std::{
    hint::spin_loop,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use bevy::{app::ScheduleRunnerPlugin, ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_tickwork_pacing::prelude::*;
use cpu_time::ProcessTime;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

#[derive(Clone, Copy, PartialEq)]
enum Load {
    None,
    /// Up to 60% of a frame, and one frame in a hundred overruns by half.
    Uneven,
}

#[derive(Clone, Copy)]
enum Pacer {
    Ours,
    Bevy,
    SpinSleep,
}

#[derive(Clone, Copy)]
struct Frame {
    start: Instant,
    end: Instant,
    cpu: Duration,
}

struct Figures {
    /// How far behind the grid the last frames are, in seconds.
    drift: f64,
    /// The 99th percentile of the distance from the grid, in seconds.
    wake_error: f64,
    /// The share of a core spent outside the load.
    cpu: f64,
}

fn run(pacer: Pacer, hz: f64, load: Load, seconds: f64) -> Vec<Frame> {
    let period = FrameRate::hz(hz).period();
    let count = (hz * seconds) as usize;
    let frames = Arc::new(Mutex::new(Vec::with_capacity(count)));
    let log = frames.clone();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(8);
    let mut load_cpu = Duration::ZERO;
    let work = move |time: Res<Time<Real>>, mut exit: MessageWriter<AppExit>| {
        let before = ProcessTime::now();
        if load == Load::Uneven {
            let share = if random.random_ratio(1, 100) {
                1.5
            } else {
                random.random_range(0.0..0.6)
            };
            let until = Instant::now() + period.mul_f64(share);
            while Instant::now() < until {
                spin_loop();
            }
        }
        let cpu = before.as_duration() - load_cpu;
        if load == Load::Uneven {
            load_cpu += before.elapsed();
        }
        let start = time.last_update().expect("time should have been updated");
        let mut log = log.lock().unwrap();
        log.push(Frame {
            start,
            end: Instant::now(),
            cpu,
        });
        if log.len() == count {
            exit.write(AppExit::Success);
        }
    };

    let mut app = App::new();
    match pacer {
        Pacer::Ours => app.add_plugins((MinimalPlugins, PacingPlugin::at(FrameRate::hz(hz)))),
        Pacer::Bevy => app.add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(period))),
        Pacer::SpinSleep => app
            .add_plugins(MinimalPlugins)
            .set_runner(move |app| spin_sleep_loop(app, hz)),
    };
    app.add_systems(Update, work);
    // Waking the task pool for each schedule would cost all three more than their waiting does.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.run();
    std::mem::take(&mut frames.lock().unwrap())
}

fn spin_sleep_loop(mut app: App, hz: f64) -> AppExit {
    app.finish();
    app.cleanup();
    let origin = Instant::now();
    let mut frame = 0.0;
    loop {
        // Stamped as ours is, so that both are timed at the end of their sleep.
        app.insert_resource(bevy::time::TimeUpdateStrategy::ManualInstant(Instant::now()));
        app.update();
        if let Some(exit) = app.should_exit() {
            return exit;
        }
        frame += 1.0;
        spin_sleep::sleep_until(origin + Duration::from_secs_f64(frame / hz));
    }
}

fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    let rank = ((values.len() - 1) as f64 * share).round() as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

fn figures(frames: &[Frame], hz: f64) -> Figures {
    let origin = frames[0].start;
    let second = hz as usize;
    let behind = |index: usize, at: Instant| (at - origin).as_secs_f64() - index as f64 / hz;
    let lateness: Vec<_> = frames
        .iter()
        .enumerate()
        .map(|(index, frame)| behind(index, frame.start))
        .collect();
    // A frame whose deadline passed during the previous frame's work had no wake-up to judge.
    let wake_errors = (1..frames.len())
        .filter(|&index| behind(index, frames[index - 1].end) < 0.0)
        .map(|index| lateness[index].abs());
    let wake_errors: Vec<_> = wake_errors.collect();
    // The first frames build the schedules.
    let (warm, last) = (frames[second / 4], frames[frames.len() - 1]);
    Figures {
        drift: quantile(lateness[frames.len() - second..].to_vec(), 0.5).abs(),
        wake_error: if wake_errors.is_empty() {
            f64::NAN
        } else {
            quantile(wake_errors, 0.99)
        },
        cpu: (last.cpu - warm.cpu).div_duration_f64(last.start - warm.start),
    }
}

fn main() {
    let mut args: Vec<_> = std::env::args()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .collect();
    let seconds = args
        .iter()
        .position(|arg| arg == "--seconds")
        .map_or(60.0, |at| {
            let seconds = args.drain(at..).nth(1).and_then(|text| text.parse().ok());
            seconds
                .filter(|&seconds| seconds >= 2.0)
                .expect("`--seconds N` should come last, with N at least 2")
        });

    for (hz, load, name) in [
        (60.0, Load::None, "60hz_empty"),
        (60.0, Load::Uneven, "60hz_uneven"),
        (144.0, Load::None, "144hz_empty"),
        (144.0, Load::Uneven, "144hz_uneven"),
    ] {
        if !args.iter().all(|word| name.contains(word.as_str())) {
            continue;
        }
        let [ours, bevy, spin] = [Pacer::Ours, Pacer::Bevy, Pacer::SpinSleep]
            .map(|pacer| figures(&run(pacer, hz, load, seconds), hz));
        let report = |measure, ours: f64, peer: f64, scale: f64, unit| {
            let (ratio, ours, peer) = (peer / ours, ours * scale, peer * scale);
            println!("{measure}_{name} ours={ours:.2}{unit} peer={peer:.2}{unit} ratio={ratio:.2}");
        };
        report("drift", ours.drift, bevy.drift, 1e6, "us");
        report("wake_p99", ours.wake_error, spin.wake_error, 1e6, "us");
        report("cpu", ours.cpu, spin.cpu, 100.0, "%");
    }
}
