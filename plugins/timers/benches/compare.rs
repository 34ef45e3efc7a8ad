//! Our timers and tweens beside their peers, each through a real `App`.

use std::{fs, time::Duration};

use bench_harness::{Cost, medians, report, time, time_with_result};
use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    prelude::*,
    tasks::{ComputeTaskPool, TaskPool},
    time::{DelayedCommandsExt, TimeUpdateStrategy},
};
use bevy_tickwork_core::{SaveFile, SavedGame};
use bevy_tickwork_timers::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const MILLION: usize = 1_000_000;
const TICK: Duration = Duration::from_micros(15_625);

const ROUNDS: usize = 7;

fn main() {
    // A thread for each core, for ours and the peers alike. Of two cores, Bevy would give it one.
    ComputeTaskPool::get_or_init(TaskPool::new);
    // Memory comes first, while the allocator has no freed pages to hand out again.
    bench_harness::run(&[
        ("memory", memory),
        ("repeating_1m", repeating),
        ("waiting_1m", waiting),
        ("churn", churn),
        ("tweens_100k", tweens),
        ("worst_tick", worst_tick),
        ("every_tick_1m", every_tick),
        ("save_load", save_load),
    ]);
}

#[derive(Resource, Default)]
struct Fired(u64);

#[derive(Component)]
struct PeerTimer(Timer);

fn app<M>(frame: Duration, plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, plugins))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .init_resource::<Fired>();
    app.finish();
    app.update();
    app
}

/// An app whose systems all run on one thread. Neither side's timers have anything to do in
/// parallel, and waking the task pool for each schedule would take longer than a quiet frame.
fn serial_app<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = app(TICK, plugins);
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}

fn our_timers(timers: impl Iterator<Item = TimedEvent>) -> App {
    let mut app = serial_app(TimersPlugin::default());
    app.add_observer(|_: On<TimerFired>, mut fired: ResMut<Fired>| fired.0 += 1);
    app.world_mut().spawn_batch(timers);
    app
}

/// The peer counts its firings in place, which is cheaper than the observer that ours pays for.
fn peer_timers(periods: impl Iterator<Item = Duration>) -> App {
    fn tick(mut timers: Query<&mut PeerTimer>, time: Res<Time>, mut fired: ResMut<Fired>) {
        let mut count = 0;
        timers.iter_mut().for_each(|mut timer| {
            count += u64::from(timer.0.tick(time.delta()).times_finished_this_tick());
        });
        fired.0 += count;
    }

    let mut app = serial_app(|app: &mut App| {
        app.add_systems(FixedUpdate, tick);
    });
    let timers = periods.map(|period| PeerTimer(Timer::new(period, TimerMode::Repeating)));
    app.world_mut().spawn_batch(timers);
    app
}

fn random_seconds(count: usize, low: f64, high: f64) -> impl Iterator<Item = Duration> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..count).map(move |_| Duration::from_secs_f64(rng.random_range(low..high)))
}

fn fired(app: &App) -> u64 {
    app.world().resource::<Fired>().0
}

/// The mean time of a frame.
fn frames(app: &mut App, count: u32) -> Duration {
    let took = time(|| {
        for _ in 0..count {
            app.update();
        }
    });
    took / count
}

fn repeating(name: &str) {
    const TICKS: u32 = 64;
    // By then every timer has fired, and they are spread out as in a long game.
    const WARM_UP: u32 = 60 * 64;

    let mut ours = our_timers(random_seconds(MILLION, 1.0, 60.0).map(TimedEvent::every));
    frames(&mut ours, WARM_UP);
    ours.insert_resource(Fired(0));
    let mut peer = peer_timers(random_seconds(MILLION, 1.0, 60.0));
    let world = peer.world_mut();
    for mut timer in world.query::<&mut PeerTimer>().iter_mut(world) {
        timer.0.tick(TICK * WARM_UP);
    }

    let times = medians(ROUNDS, || {
        [frames(&mut ours, TICKS), frames(&mut peer, TICKS)]
    });
    assert_eq!(fired(&ours), fired(&peer));
    let per_tick = fired(&ours) / (ROUNDS as u64 * u64::from(TICKS));
    report(name, times, &format!("per tick of {per_tick} firings"));
}

fn waiting(name: &str) {
    let delays = || random_seconds(MILLION, 3600.0, 7200.0);
    let mut ours = our_timers(delays().map(TimedEvent::after));
    let mut peer = serial_app(());
    for delay in delays() {
        let count = |world: &mut World| world.resource_mut::<Fired>().0 += 1;
        peer.world_mut()
            .commands()
            .delayed()
            .duration(delay)
            .queue(count);
        peer.world_mut().flush();
    }
    let mut empty = serial_app(());

    let [our_time, peer_time, floor] = medians(ROUNDS, || {
        [
            frames(&mut ours, 2000),
            frames(&mut peer, 30),
            frames(&mut empty, 2000),
        ]
    });
    assert_eq!((fired(&ours), fired(&peer)), (0, 0));
    report(
        name,
        [our_time, peer_time],
        &format!("per frame; an empty app takes {floor:.1?}"),
    );
}

fn churn(name: &str) {
    fn spawn_and_despawn<B: Bundle>(
        app: &mut App,
        delays: &[Duration],
        timer: fn(Duration) -> B,
    ) -> Duration {
        time(|| {
            let world = app.world_mut();
            let entities: Vec<_> = delays
                .iter()
                .map(|&delay| world.spawn(timer(delay)).id())
                .collect();
            app.update();
            for entity in entities {
                app.world_mut().despawn(entity);
            }
            app.update();
        })
    }

    let delays: Vec<_> = random_seconds(100_000, 1.0, 60.0).collect();
    let (mut ours, mut peer) = (serial_app(TimersPlugin::default()), serial_app(()));
    let peer_timer = |delay| PeerTimer(Timer::new(delay, TimerMode::Once));
    let times = medians(ROUNDS, || {
        [
            spawn_and_despawn(&mut ours, &delays, TimedEvent::after),
            spawn_and_despawn(&mut peer, &delays, peer_timer),
        ]
    });
    assert!(ours.world().resource::<Timers>().is_empty());
    report(name, times, "to schedule and cancel 100,000");
}

/// Each transform goes to and fro for ever, at 60 frames a second over Bevy's 64 ticks.
fn tweens(name: &str) {
    use bevy_tween::{combinator::AnimationBuilderExt, prelude as tween, tween::IntoTarget};
    use bevy_tweening as tweening;

    const FRAME: Duration = Duration::from_nanos(16_666_667);
    const END: Vec3 = vec3(100.0, 50.0, 0.0);
    const CURVE: EaseFunction = EaseFunction::QuadraticInOut;

    let mut apps = [
        app(FRAME, TimersPlugin::default()),
        app(FRAME, tweening::TweeningPlugin),
        app(FRAME, tween::DefaultTweenPlugins::default()),
    ];
    let [ours, tweening_app, tween_app] = apps.each_mut().map(App::world_mut);
    let durations = || random_seconds(100_000, 1.0, 3.0);
    for duration in durations() {
        let there = Tween::translation().to(END, duration).ease(CURVE);
        ours.spawn((Transform::default(), there.yoyo().repeat_forever()));
    }
    for duration in durations() {
        let lens = tweening::lens::TransformPositionLens {
            start: Vec3::ZERO,
            end: END,
        };
        let animation = tweening::Tween::new(CURVE, duration, lens).with_repeat(
            tweening::RepeatCount::Infinite,
            tweening::RepeatStrategy::MirroredRepeat,
        );
        tweening_app.spawn((Transform::default(), tweening::TweenAnim::new(animation)));
    }
    for duration in durations() {
        let mut commands = tween_app.commands();
        let mut entity = commands.spawn(Transform::default());
        let motion = entity
            .id()
            .into_target()
            .with(tween::interpolate::translation(Vec3::ZERO, END));
        entity
            .animation()
            .repeat(tween::Repeat::Infinitely)
            .repeat_style(tween::RepeatStyle::PingPong)
            .insert_tween_here(duration, tween::EaseKind::QuadraticInOut, motion);
        tween_app.flush();
    }

    let [ours, tweening_time, tween_time] =
        medians(ROUNDS, || apps.each_mut().map(|app| frames(app, 30)));
    let [our_mean, peer_means @ ..] = apps.each_mut().map(|app| {
        let world = app.world_mut();
        let sum: f64 = world
            .query::<&Transform>()
            .iter(world)
            .map(|at| f64::from(at.translation.x))
            .sum();
        sum / 100_000.0
    });
    assert!(
        peer_means.iter().all(|mean| (mean - our_mean).abs() < 1.0),
        "{our_mean} against {peer_means:?}"
    );
    let note = format!("per frame; bevy_tweening {tweening_time:.1?}, bevy_tween {tween_time:.1?}");
    report(name, [ours, tweening_time.min(tween_time)], &note);
}

/// The slowest tick while the wheel cascades, beside the peer's ordinary one.
fn worst_tick(name: &str) {
    let periods = || random_seconds(MILLION, 1.0, 60.0);
    let mut peer = peer_timers(periods());
    let [peer_tick] = medians(ROUNDS, || [frames(&mut peer, 8)]);
    drop(peer);

    // These all share one bucket, which must move down two levels before any is due.
    let crowd = || random_seconds(MILLION, 206.5, 207.0).map(TimedEvent::after);
    let cases: [(&str, u32, &dyn Fn() -> App); 2] = [
        ("repeating", 140, &|| {
            our_timers(periods().map(TimedEvent::every))
        }),
        ("crowd", 206, &|| our_timers(crowd())),
    ];
    for (case, seconds, build) in cases {
        // A tick does the same work in both runs, so its shorter time leaves out the machine's noise.
        let [first, second] = [(); 2].map(|()| {
            let mut app = build();
            (0..seconds * 64)
                .map(|_| frames(&mut app, 1))
                .collect::<Vec<_>>()
        });
        let noisy = first.iter().chain(&second).max().unwrap();
        let worst = first
            .iter()
            .zip(&second)
            .map(|(a, b)| *a.min(b))
            .max()
            .unwrap();
        report(
            &format!("{name}_{case}"),
            [worst, peer_tick],
            &format!("{noisy:.1?} with noise"),
        );
    }
}

fn every_tick(name: &str) {
    let periods = || (0..MILLION).map(|_| TICK);
    let mut ours = our_timers(periods().map(TimedEvent::every));
    let mut peer = peer_timers(periods());
    let times = medians(ROUNDS, || [frames(&mut ours, 2), frames(&mut peer, 2)]);
    assert_eq!(fired(&ours), fired(&peer));
    report(name, times, "per tick of a million firings");
}

/// A game of timers and tweens in equal numbers, to text and from there into a new app. The peer
/// is a tenth of our own time for ten times as many, so a ratio of 1 means that the cost is linear.
fn save_load(name: &str) {
    const COUNT: usize = 100_000;

    fn measure(count: usize, rounds: usize) -> [Duration; 2] {
        let mut game = serial_app(TimersPlugin::default());
        let lengths = || random_seconds(count / 2, 1.0, 60.0);
        let there = |length| Tween::translation().to(Vec3::ONE, length);
        let tweens = lengths().map(|length| (Transform::default(), there(length)));
        game.world_mut().spawn_batch(tweens);
        game.world_mut()
            .spawn_batch(lengths().map(TimedEvent::every));
        frames(&mut game, 10);

        medians(rounds, || {
            let (save, text) = time_with_result(|| {
                let saved = SavedGame::capture(game.world_mut()).unwrap();
                saved.to_text().unwrap()
            });
            let mut loaded = serial_app(TimersPlugin::default());
            let world = loaded.world_mut();
            let load = time(|| SavedGame::from_text(&text).unwrap().restore(world).unwrap());
            assert_eq!(world.resource::<Timers>().len(), count / 2);
            assert_eq!(world.query::<&Tween>().iter(world).len(), count / 2);
            [save, load]
        })
    }

    let (small, large) = (measure(COUNT, ROUNDS), measure(10 * COUNT, 3));
    for (case, (small, large)) in ["save", "load"].iter().zip(small.into_iter().zip(large)) {
        let [each, each_of_many] = [small / COUNT as u32, large / (10 * COUNT) as u32];
        let note = format!("per 100,000; {each:.1?} each, and {each_of_many:.1?} among a million");
        report(&format!("{name}_{case}"), [small, large / 10], &note);
    }
}

/// The growth of the process for a million timers with their entities, once they have run a while.
/// It is measured on Linux only.
fn memory(name: &str) {
    fn resident_bytes() -> Option<f64> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix("VmRSS:"))?;
        let kilobytes: f64 = kilobytes.trim_end_matches("kB").trim().parse().ok()?;
        Some(kilobytes * 1024.0)
    }

    fn grow(mut app: App, ticks: u32, fill: impl FnOnce(&mut World)) -> Option<(f64, App)> {
        let before = resident_bytes()?;
        fill(app.world_mut());
        frames(&mut app, ticks);
        Some(((resident_bytes()? - before) / MILLION as f64, app))
    }

    let periods = || random_seconds(MILLION, 1.0, 60.0);
    let ours = grow(serial_app(TimersPlugin::default()), 640, |world| {
        world.spawn_batch(periods().map(TimedEvent::every));
    });
    let peer = grow(serial_app(()), 1, |world| {
        world.spawn_batch(
            periods().map(|period| PeerTimer(Timer::new(period, TimerMode::Repeating))),
        );
    });
    if let Some(((ours, _), (peer, _))) = ours.zip(peer) {
        let costs = [ours, peer].map(|bytes| Cost::Amount(bytes, "B"));
        report(name, costs, "per timer, with its entity");
    }
}
