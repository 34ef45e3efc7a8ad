//! The `pacing` tab: three ways to hold a frame rate, tried one after another.

mod display;

use std::{
    thread,
    time::{Duration, Instant},
};

use bevy::{diagnostic::FrameCount, prelude::*};
use bevy_tickwork::{WakeSystems, pacing::FrameStats, prelude::*};

use crate::Tab;

pub const CONTROLS: &str =
    "Click a choice, or press   M  method    R  rate    L  load    Space  stop or start the dials";

/// Frames that still belong to the previous trial.
const WARM_UP: Duration = Duration::from_millis(600);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Method {
    Spin,
    PlainSleep,
    Tickwork,
}

impl Method {
    const ALL: [Self; 3] = [Self::Spin, Self::PlainSleep, Self::Tickwork];
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Load {
    None,
    Steady,
    Spiky,
}

impl Load {
    const ALL: [Self; 3] = [Self::None, Self::Steady, Self::Spiky];
}

const RATES: [FrameRate; 4] = [
    FrameRate::hz(5.0),
    FrameRate::hz(30.0),
    FrameRate::hz(60.0),
    FrameRate::hz(144.0),
];

#[derive(Resource, Debug, Clone, Copy, PartialEq)]
struct Experiment {
    method: Method,
    rate: FrameRate,
    load: Load,
    /// While the dials stand still, nothing asks for frames and the app idles.
    running: bool,
}

/// What each method has achieved at the present rate and load.
#[derive(Resource, Default)]
struct Trials {
    by_method: [Trial; Method::ALL.len()],
    counting_from: Duration,
}

#[derive(Default, Clone, Copy)]
struct Trial {
    frames: u32,
    elapsed: Duration,
    cpu_share: Option<f64>,
}

pub fn plugin(app: &mut App) {
    let experiment = Experiment {
        method: Method::Tickwork,
        rate: RATES[1],
        load: Load::None,
        running: true,
    };
    app.insert_resource(experiment)
        .init_resource::<Trials>()
        .add_plugins(display::plugin)
        .add_systems(OnEnter(Tab::Pacing), start_trial)
        .add_systems(
            OnExit(Tab::Pacing),
            |mut settings: ResMut<PacingSettings>| {
                settings.limit = default();
            },
        )
        .add_systems(
            Update,
            (
                choose_by_key,
                start_trial.run_if(resource_changed::<Experiment>),
                (count_frame, simulate_load).run_if(is_running),
            )
                .chain()
                .run_if(in_state(Tab::Pacing)),
        )
        .add_systems(
            Last,
            run_naive_limiter
                .in_set(WakeSystems::Request)
                .run_if(in_state(Tab::Pacing).and_then(is_running)),
        );
}

fn is_running(experiment: Res<Experiment>) -> bool {
    experiment.running
}

/// The choice that follows `current`, wrapping round.
fn next_choice<T: Copy + PartialEq>(current: T, all: &[T]) -> T {
    let index = all.iter().position(|&choice| choice == current);
    all[index.map_or(0, |index| (index + 1) % all.len())]
}

fn choose_by_key(keys: Res<ButtonInput<KeyCode>>, mut experiment: ResMut<Experiment>) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyM => experiment.method = next_choice(experiment.method, &Method::ALL),
            KeyCode::KeyR => experiment.rate = next_choice(experiment.rate, &RATES),
            KeyCode::KeyL => experiment.load = next_choice(experiment.load, &Load::ALL),
            KeyCode::Space => experiment.running = !experiment.running,
            _ => {}
        }
    }
}

fn start_trial(
    experiment: Res<Experiment>,
    time: Res<Time<Real>>,
    mut trials: ResMut<Trials>,
    mut settings: ResMut<PacingSettings>,
    mut stats: ResMut<FrameStats>,
    mut conditions: Local<Option<(FrameRate, Load)>>,
) {
    settings.limit = match experiment.method {
        Method::Spin | Method::PlainSleep if experiment.running => FrameLimit::Unlimited,
        _ => experiment.rate.into(),
    };
    let current = Some((experiment.rate, experiment.load));
    if *conditions != current {
        *conditions = current;
        trials.by_method = default();
    }
    if experiment.running {
        trials.by_method[experiment.method as usize] = default();
        trials.counting_from = time.elapsed() + WARM_UP;
        stats.clear_history();
    }
}

fn count_frame(
    experiment: Res<Experiment>,
    time: Res<Time<Real>>,
    stats: Res<FrameStats>,
    requests: Res<WakeRequests>,
    mut trials: ResMut<Trials>,
) {
    requests.request("turning dials", Wake::NextFrame);
    if time.elapsed() - time.delta() > trials.counting_from {
        let trial = &mut trials.by_method[experiment.method as usize];
        trial.frames += 1;
        trial.elapsed += time.delta();
        trial.cpu_share = stats.cpu_share();
    }
}

fn simulate_load(experiment: Res<Experiment>, frame: Res<FrameCount>) {
    let share_of_frame = match experiment.load {
        Load::None => return,
        Load::Steady => 0.4,
        Load::Spiky if frame.0.is_multiple_of(12) => 2.5,
        Load::Spiky => 0.1,
    };
    spin_until(Instant::now() + experiment.rate.period().mul_f64(share_of_frame));
}

/// The two usual home-made limiters. Both count a period from the end of their last wait.
fn run_naive_limiter(experiment: Res<Experiment>, mut last_wake: Local<Option<Instant>>) {
    let due = last_wake.unwrap_or_else(Instant::now) + experiment.rate.period();
    match experiment.method {
        Method::Spin => spin_until(due),
        Method::PlainSleep => thread::sleep(due.saturating_duration_since(Instant::now())),
        Method::Tickwork => {}
    }
    *last_wake = Some(Instant::now());
}

fn spin_until(deadline: Instant) {
    while Instant::now() < deadline {
        std::hint::spin_loop();
    }
}
