//! Each plugin wakes an idle app on time, and no more often than it needs.

use std::{sync::mpsc, time::Duration};

use bevy::prelude::*;
use bevy_tickwork::{
    HeadlessTickworkPlugins,
    pacing::{FrameStats, SimulatedClock},
    prelude::*,
};

/// What it took to reach an event.
#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    frames: u64,
}

/// Runs an idle app at 60 Hz until `E` is triggered.
fn run_until<E: Event>(set_up: impl FnOnce(&mut World)) -> Cost {
    let settings = PacingSettings::default()
        .with_limit(FrameRate::hz(60.0))
        .with_idle();
    let pacing = PacingPlugin::new(settings).with_clock(SimulatedClock::default());
    let mut app = crate::app(HeadlessTickworkPlugins.set(pacing));
    let (sender, receiver) = mpsc::channel::<(Duration, u64)>();
    app.add_observer(
        move |_: On<E>,
              time: Res<Time<Real>>,
              stats: Res<FrameStats>,
              mut exit: MessageWriter<AppExit>| {
            sender.send((time.elapsed(), stats.frames())).unwrap();
            exit.write(AppExit::Success);
        },
    );
    set_up(app.world_mut());
    app.run();
    let (elapsed, frames) = receiver.try_recv().expect("the app slept for good");
    Cost {
        seconds: elapsed.as_secs_f64(),
        frames,
    }
}

#[track_caller]
fn assert_on_time(cost: Cost, due: f64, most_frames: u64) {
    let Cost { seconds, frames } = cost;
    assert!((due..due + 0.06).contains(&seconds), "it took {seconds} s");
    assert!(frames <= most_frames, "it took {frames} frames");
}

#[test]
fn a_timer_due_in_a_minute() {
    let cost = run_until::<TimerFired>(|world| {
        world.spawn(TimedEvent::after(60.0));
    });
    assert_on_time(cost, 60.0, 10);
}

#[test]
fn a_tween_needs_frames_only_while_it_moves() {
    let tween = Tween::translation().by(Vec3::X, 1.0).delayed(30.0);
    let cost = run_until::<TweenFinished>(|world| {
        world.spawn((Transform::default(), tween));
    });
    assert_on_time(cost, 31.0, 75);
    assert!(cost.frames >= 60);
}

#[test]
fn a_snake_needs_frames_only_for_its_moves() {
    let mut rules = SnakeRules::classic();
    rules.start_level = 0;
    let cost = run_until::<SnakeMoved>(|world| {
        world.insert_resource(SnakeSettings::new(rules).with_seed(1));
        world.trigger(SnakeCommand::Start);
    });
    assert_on_time(cost, 0.4, 10);
}

#[test]
fn a_signal_reaches_the_end_of_its_repeaters() {
    let Cost { seconds, frames } = run_until::<PowerChanged>(|world| {
        world.spawn((Block::RedstoneBlock, BlockPos::new(0, 0, 0)));
        for x in 1..=5 {
            let (output, delay) = (Heading::East, 4);
            world.spawn((Block::Repeater { output, delay }, BlockPos::new(x, 0, 0)));
        }
        world.spawn((Block::Sink, BlockPos::new(6, 0, 0)));
    });
    // Five repeaters of 8 game ticks, and the step that takes in the blocks.
    assert!((2.0..2.2).contains(&seconds), "it took {seconds} s");
    assert!(frames <= 130, "it took {frames} frames");
}

#[test]
fn a_script_that_waits() {
    let cost = run_until::<LineShown>(|world| {
        let script = Script::compile([("nap.adv", "wait 45\nsay Awake.")]);
        let script = world.resource_mut::<Assets<Script>>().add(script);
        world.spawn(ScriptRunner::new(script));
    });
    assert_on_time(cost, 45.0, 10);
}
