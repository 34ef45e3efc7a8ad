//! Timers, tweens, snake, a story and redstone drive each other. They end alike however ticks fall
//! into frames, and on every machine.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork::{
    HeadlessTickworkPlugins,
    prelude::*,
    redstone::CircuitSnapshot,
    script::{ScriptValue, ScriptWait},
    snake::{Pilot, Replay},
};
use sha2::{Digest, Sha256};

const TICKS: u64 = 2000;

/// Of the [`Transcript`] of the whole run.
const PINNED_HASH: &str = "ce4ed59ee6f0994a08d9292bdf0f2cb26c8d718a538c8f64d4d0e1ff75f47203";

const STORY: &str = "
*round
set row = dice(3) - 1
Keeper: That makes {meals} meals and {tips} tips. Try lever {row}.
choose
-> Tip him
    set tips += dice(6) + meals
-> Walk on
    wait 0.1
endchoose
goto round
";

#[derive(Resource, Default)]
struct Tick(u64);

/// What happened, a line for each event, in words that depend on no stored format.
#[derive(Resource, Default, Debug, Clone, PartialEq)]
struct Transcript(Vec<String>);

impl Transcript {
    fn add(&mut self, tick: &Tick, event: &str) {
        self.0.push(format!("{} {event}", tick.0));
    }

    fn count(&self, word: &str) -> usize {
        self.0.iter().filter(|line| line.contains(word)).count()
    }
}

#[derive(Resource, Debug, PartialEq)]
struct Outcome {
    transcript: Transcript,
    snake: Replay,
    circuit: CircuitSnapshot,
}

/// The lever of a row, which a timer of its own pulls, as does the story.
#[derive(Component)]
struct Lever {
    row: u8,
}

fn set_up(mut commands: Commands, mut scripts: ResMut<Assets<Script>>) {
    for row in 0..3 {
        let at = |x| BlockPos::new(x, 0, 3 * i32::from(row));
        let (support, output, delay) = (Facing::Down, Heading::East, row + 1);
        commands.spawn((Block::Repeater { output, delay }, at(1)));
        commands.spawn((Block::Sink, at(2)));
        let pull = TimedEvent::every(0.31 + 0.2 * f64::from(row))
            .with_jitter(0.1, row.into())
            .trigger(|entity| UseBlock { entity });
        commands.spawn((Lever { row }, Block::Lever { support }, at(0), pull));
    }

    // A polynomial, since sines differ from one system's maths library to another's.
    let sway = Tween::translation()
        .by(Vec3::X, 0.7)
        .ease(EaseFunction::QuadraticInOut);
    commands.spawn((Transform::default(), sway.yoyo().repeat_forever()));

    let story = scripts.add(Script::compile([("keeper.adv", STORY)]));
    commands.spawn(ScriptRunner::new(story).with_seed(11));
    // A runner moves once a frame, so it is read seldom enough to be waiting at any frame rate.
    commands.spawn(TimedEvent::every(1.0)).observe(read_story);

    commands.trigger(SnakeCommand::Start);
}

/// Pulls the lever that the story names, and answers it by how the snake is doing.
fn read_story(
    _: On<TimerFired>,
    mut commands: Commands,
    story: Single<(&mut ScriptRunner, &mut ScriptVariables)>,
    levers: Query<(Entity, &Lever)>,
    tick: Res<Tick>,
    mut transcript: ResMut<Transcript>,
) {
    let (mut runner, mut variables) = story.into_inner();
    let meals = transcript.count("snake ate");
    variables.set("meals", meals as f64);
    if runner.wait() == ScriptWait::Menu {
        runner.choose(meals % 2).unwrap();
        return;
    }

    let line = runner.line().expect("the story should be waiting");
    transcript.add(&tick, &format!("story said {}", line.full_text()));
    let row = variables.get("row").and_then(ScriptValue::as_number);
    for (entity, lever) in &levers {
        if Some(f64::from(lever.row)) == row {
            commands.trigger(UseBlock { entity });
        }
    }
    runner.advance();
}

fn record_firing(
    fired: On<TimerFired>,
    transform: Single<&Transform>,
    tick: Res<Tick>,
    mut transcript: ResMut<Transcript>,
) {
    let (count, x) = (fired.count, transform.translation.x);
    transcript.add(&tick, &format!("timer fired {count}, tween at {x}"));
}

fn record_power(changed: On<PowerChanged>, tick: Res<Tick>, mut transcript: ResMut<Transcript>) {
    let (pos, power) = (changed.pos, changed.new.power);
    transcript.add(&tick, &format!("block at {pos} has power {power}"));
}

fn record_meal(
    _: On<SnakeAte>,
    mut commands: Commands,
    session: Res<SnakeSession>,
    tick: Res<Tick>,
    mut transcript: ResMut<Transcript>,
) {
    let head = session.board().snakes()[0].head();
    transcript.add(&tick, &format!("snake ate at {},{}", head.x, head.y));
    commands.spawn(TimedEvent::after(0.45).despawn_when_done());
}

fn capture(
    mut commands: Commands,
    tick: Res<Tick>,
    mut transcript: ResMut<Transcript>,
    timers: Res<Timers>,
    levers: Query<Entity, With<Lever>>,
    snake: Res<SnakeSession>,
    circuit: Single<&Circuit>,
) {
    for lever in &levers {
        let left = timers.remaining(lever).unwrap().as_nanos();
        transcript.add(&tick, &format!("{left} ns are left"));
    }
    commands.insert_resource(Outcome {
        transcript: transcript.clone(),
        snake: snake.replay().clone(),
        circuit: circuit.snapshot(),
    });
}

fn run(frame_seconds: &[f64]) -> Outcome {
    let on_tick = |due: u64| move |tick: Res<Tick>| tick.0 == due;
    let settings = SnakeSettings::new(SnakeRules::modern()).with_pilots([Pilot::GREEDY]);
    let mut app = crate::app(HeadlessTickworkPlugins);
    app.init_resource::<Tick>()
        .init_resource::<Transcript>()
        .insert_resource(settings.with_seed(7))
        .add_systems(FixedFirst, |mut tick: ResMut<Tick>| tick.0 += 1)
        .add_systems(FixedPreUpdate, set_up.run_if(on_tick(1)))
        .add_systems(FixedLast, capture.run_if(on_tick(TICKS)))
        .add_observer(record_firing)
        .add_observer(record_power)
        .add_observer(record_meal);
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
    for event in ["timer fired", "has power", "snake ate", "story said"] {
        let count = expected.transcript.count(event);
        assert!(count >= 3, "`{event}` happened {count} times");
    }
    let uneven = [0.003, 0.11, 0.016, 0.0, 0.047, 0.2, 0.009];
    for frames in [&[1.0 / 30.0][..], &[1.0 / 144.0], &uneven] {
        assert_eq!(run(frames), expected, "with frames of {frames:?} s");
    }
}

#[test]
fn the_run_has_its_pinned_hash() {
    let transcript = run(&[1.0 / 60.0]).transcript.0.join("\n");
    let hash = format!("{:x}", Sha256::digest(&transcript));
    assert_eq!(
        hash, PINNED_HASH,
        "this run differs from the pinned one:\n{transcript}\n\
         Games would play differently. If that is meant, say so in the changelog and pin the new hash."
    );
}
