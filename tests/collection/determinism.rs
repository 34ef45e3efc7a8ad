//! Timers, snake and redstone drive each other, and end alike however ticks fall into frames.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork::{
    HeadlessTickworkPlugins,
    prelude::*,
    redstone::CircuitSnapshot,
    snake::{Pilot, Replay},
};

const TICKS: u64 = 2000;

#[derive(Resource, Default)]
struct Tick(u64);

/// What happened, and on which tick.
#[derive(Resource, Default, Debug, Clone, PartialEq)]
struct History(Vec<(u64, &'static str)>);

#[derive(Resource, Debug, PartialEq)]
struct Outcome {
    history: History,
    timers_left: Vec<Option<Duration>>,
    transform: Transform,
    snake: Replay,
    circuit: CircuitSnapshot,
}

#[derive(Component)]
struct Puller;

fn note<E: Event>(what: &'static str) -> impl Fn(On<E>, Res<Tick>, ResMut<History>) {
    move |_, tick, mut history| history.0.push((tick.0, what))
}

fn set_up(mut commands: Commands) {
    for row in 0..3 {
        let at = |x| BlockPos::new(x, 0, 3 * i32::from(row));
        let (support, output, delay) = (Facing::Down, Heading::East, row + 1);
        commands.spawn((Block::Repeater { output, delay }, at(1)));
        commands.spawn((Block::Sink, at(2)));
        let pull = TimedEvent::every(0.31 + 0.2 * f64::from(row))
            .with_jitter(0.1, row.into())
            .trigger(|entity| UseBlock { entity });
        commands.spawn((Puller, Block::Lever { support }, at(0), pull));
    }
    let sway = Tween::translation()
        .by(Vec3::X, 0.7)
        .ease(EaseFunction::SineInOut);
    commands.spawn((Transform::default(), sway.yoyo().repeat_forever()));
    commands.trigger(SnakeCommand::Start);
}

fn capture(
    mut commands: Commands,
    history: Res<History>,
    timers: Res<Timers>,
    pullers: Query<Entity, With<Puller>>,
    transform: Single<&Transform>,
    snake: Res<SnakeSession>,
    circuit: Single<&Circuit>,
) {
    commands.insert_resource(Outcome {
        history: history.clone(),
        timers_left: pullers.iter().map(|it| timers.remaining(it)).collect(),
        transform: **transform,
        snake: snake.replay().clone(),
        circuit: circuit.snapshot(),
    });
}

fn run(frame_seconds: &[f64]) -> Outcome {
    let on_tick = |due: u64| move |tick: Res<Tick>| tick.0 == due;
    let settings = SnakeSettings::new(SnakeRules::modern()).with_pilots([Pilot::GREEDY]);
    let mut app = crate::app(HeadlessTickworkPlugins);
    app.init_resource::<Tick>()
        .init_resource::<History>()
        .insert_resource(settings.with_seed(7))
        .add_systems(FixedFirst, |mut tick: ResMut<Tick>| tick.0 += 1)
        .add_systems(FixedPreUpdate, set_up.run_if(on_tick(1)))
        .add_systems(FixedLast, capture.run_if(on_tick(TICKS)))
        .add_observer(note::<TimerFired>("fired"))
        .add_observer(note::<PowerChanged>("powered"))
        .add_observer(note::<SnakeAte>("ate"))
        .add_observer(|_: On<SnakeAte>, mut commands: Commands| {
            commands.spawn(TimedEvent::after(0.45).despawn_when_done());
        });
    app.finish();

    let mut frames = frame_seconds.iter().cycle();
    loop {
        let frame = Duration::from_secs_f64(*frames.next().unwrap());
        app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        app.update();
        if let Some(outcome) = app.world_mut().remove_resource() {
            return outcome;
        }
    }
}

#[test]
fn any_frame_rate_gives_the_same_state() {
    let expected = run(&[1.0 / 60.0]);
    for what in ["fired", "powered", "ate"] {
        let count = expected.history.0.iter().filter(|it| it.1 == what).count();
        assert!(count >= 3, "`{what}` happened {count} times");
    }
    let uneven = [0.003, 0.11, 0.016, 0.0, 0.047, 0.2, 0.009];
    for frames in [&[1.0 / 30.0][..], &[1.0 / 144.0], &uneven] {
        assert_eq!(run(frames), expected, "with frames of {frames:?} s");
    }
}
