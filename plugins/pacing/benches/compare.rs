//! Our loop beside Bevy's `ScheduleRunnerPlugin` and a `spin_sleep` loop on absolute deadlines.
//!
//! All run the same app.

use std::{
    hint::spin_loop,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use bench_harness::{Cost, Filter, report};
use bevy::{
    app::ScheduleRunnerPlugin, ecs::schedule::SingleThreadedExecutor, prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_tickwork_pacing::prelude::*;
use clap::{Parser, value_parser};
use cpu_time::ProcessTime;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// Ours and `spin_sleep` take turns of this many seconds, so that a busy host slows both alike.
const TURN: f64 = 3.0;
/// The seconds of each turn in which schedules are built, and nothing counts.
const WARM_UP: f64 = 0.25;
const SPIN_SLEEP_NOTE: &str = "the peer is a `spin_sleep` loop";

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

/// What a loop's turns add up to.
#[derive(Default)]
struct Tally {
    /// Each frame's distance from the grid, in seconds.
    wake_errors: Vec<f64>,
    /// Spent outside the load.
    cpu: Duration,
    time: Duration,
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
        let woken = TimeUpdateStrategy::ManualInstant(Instant::now());
        *app.world_mut().resource_mut() = woken;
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

/// How many seconds after the deadline of that frame a moment is.
fn behind(frames: &[Frame], hz: f64, index: usize, at: Instant) -> f64 {
    (at - frames[0].start).as_secs_f64() - index as f64 / hz
}

/// How far from the grid the frames of the last second are.
fn drift(frames: &[Frame], hz: f64) -> f64 {
    let last = frames.len() - hz as usize..frames.len();
    let lateness = last.map(|index| behind(frames, hz, index, frames[index].start));
    quantile(lateness.collect(), 0.5).abs()
}

impl Tally {
    fn add(&mut self, frames: &[Frame], hz: f64) {
        let warm = (WARM_UP * hz) as usize;
        // A frame whose deadline passed during the previous frame's work had no wake-up to judge.
        let woken = (warm..frames.len())
            .filter(|&index| behind(frames, hz, index, frames[index - 1].end) < 0.0);
        let errors = woken.map(|index| behind(frames, hz, index, frames[index].start).abs());
        self.wake_errors.extend(errors);
        let (first, last) = (frames[warm], frames[frames.len() - 1]);
        self.cpu += last.cpu - first.cpu;
        self.time += last.start - first.start;
    }
}

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    filter: Filter,
    /// How long to measure each loop
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(2..))]
    seconds: u32,
}

fn main() {
    let options = Options::parse();
    let seconds = f64::from(options.seconds);

    for (hz, load, name) in [
        (60.0, Load::None, "60hz_empty"),
        (60.0, Load::Uneven, "60hz_uneven"),
        (144.0, Load::None, "144hz_empty"),
        (144.0, Load::Uneven, "144hz_uneven"),
    ] {
        if !options.filter.picks(name) {
            continue;
        }

        let drifts = thread::scope(|scope| {
            [Pacer::Ours, Pacer::Bevy]
                .map(|pacer| scope.spawn(move || drift(&run(pacer, hz, load, seconds), hz)))
                .map(|thread| thread.join().unwrap())
        });
        let drifts = drifts.map(Duration::from_secs_f64);
        report(
            &format!("drift_{name}"),
            drifts,
            "the peer is Bevy's runner",
        );

        let mut tallies = [Tally::default(), Tally::default()];
        for _ in 0..(seconds / TURN).ceil() as u32 {
            for (tally, pacer) in tallies.iter_mut().zip([Pacer::Ours, Pacer::SpinSleep]) {
                tally.add(&run(pacer, hz, load, WARM_UP + TURN), hz);
            }
        }
        for (label, share) in [("p50", 0.5), ("p99", 0.99)] {
            let errors = tallies
                .each_ref()
                .map(|tally| quantile(tally.wake_errors.clone(), share));
            let errors = errors.map(Duration::from_secs_f64);
            report(&format!("wake_{label}_{name}"), errors, SPIN_SLEEP_NOTE);
        }
        let shares = tallies.map(|tally| tally.cpu.div_duration_f64(tally.time));
        let shares = shares.map(|share| Cost::Amount(share * 100.0, "%"));
        report(&format!("cpu_{name}"), shares, SPIN_SLEEP_NOTE);
    }
}
