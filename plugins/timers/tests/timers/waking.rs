//! What is asked of an idling app, and what happens after it has slept.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork_core::Wake;
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp, Tick, slide};

#[test]
fn asks_for_nothing_at_rest() {
    let mut app = TestApp::new();
    let held = Clock::game("held");
    app.timers().clock_mut(held).pause();
    app.spawn(TimedEvent::after(0.01));
    app.spawn(TimedEvent::after(1.0).paused());
    app.spawn(TimedEvent::cooldown(1.0));
    app.spawn(TimedEvent::after(1.0).on_clock(held));
    let cancelled = app.spawn(TimedEvent::after(1.0));
    app.world_mut().despawn(cancelled);
    for tween in [
        slide(0.02),
        slide(1.0).paused(),
        slide(1.0).on_clock(held),
        slide(1.0).with_speed(0.0),
    ] {
        app.spawn((Transform::default(), tween));
    }
    app.ticks(2);
    assert_eq!(app.wakes(), []);
}

#[test]
fn asks_for_the_earliest_timer_of_each_source() {
    let mut app = TestApp::new();
    let slow = Clock::game("slow");
    app.timers().clock_mut(slow).set_speed(0.5);
    app.spawn(TimedEvent::after(60.0));
    app.spawn(TimedEvent::after(20.003).on_clock(slow));
    app.spawn(TimedEvent::after(7.0).on_clock(Clock::REAL));
    app.ticks(1);
    assert_eq!(
        app.wakes(),
        [Wake::AfterTicks(4000), Wake::AfterRealTime(6990 * MS)]
    );
}

/// Sleeps for as long as it may, again and again, and counts the ticks that are run one by one.
fn idle(app: &mut TestApp) -> u32 {
    let mut run = 0;
    while let [wake] = app.wakes()[..] {
        if let Wake::AfterTicks(ticks @ 2..) = wake {
            app.sleep(ticks - 1);
        }
        app.ticks(1);
        run += 1;
    }
    run
}

#[test]
fn timers_are_on_time_across_sleeps() {
    let mut app = TestApp::new();
    app.spawn(TimedEvent::every(60.005).times(3));
    app.spawn(TimedEvent::after(Ticks(8_640_000)));
    assert_eq!(idle(&mut app), 4);
    assert_eq!(app.fired_ticks(), [6001, 12001, 18002, 8_640_000]);
}

#[test]
fn a_crowd_far_ahead_costs_few_wakes() {
    let mut app = TestApp::new();
    app.world_mut()
        .spawn_batch((0..1000).map(|_| TimedEvent::after(86_400.0)));
    assert!(idle(&mut app) <= 6);
    assert_eq!(app.fired_ticks(), [8_640_000; 1000]);
}

#[test]
fn a_tween_sleeps_through_its_waits_both_ways() {
    let mut app = TestApp::new();
    let tween = slide(0.05)
        .then(Tween::wait(60.0))
        .with(Tween::wait(90.0))
        .yoyo()
        .delayed(30.0);
    let mover = app.spawn((Transform::default(), tween.repeat(2)));
    assert_eq!(app.wakes(), [Wake::AfterTicks(3000)]);
    let run = idle(&mut app);
    assert!((20..40).contains(&run), "{run} ticks");
    assert_eq!(app.world().resource::<Tick>().0, 42_000);
    app.assert_x(mover, 0.0);
}

#[test]
fn moving_tweens_need_frames_only_while_their_time_runs() {
    let mut app = TestApp::new();
    app.spawn((Transform::default(), slide(1.0)));
    assert_eq!(app.wakes(), [Wake::NextFrame]);
    app.time().pause();
    assert_eq!(app.wakes(), []);
    app.spawn((
        Transform::default(),
        slide(1.0).delayed(2.0).on_clock(Clock::REAL),
    ));
    assert_eq!(app.wakes(), [Wake::AfterRealTime(Duration::from_secs(2))]);
    app.frame(Duration::from_secs(2));
    assert_eq!(app.wakes(), [Wake::NextFrame]);
}

#[test]
fn real_clocks_count_a_sleep_that_delta_leaves_out() {
    let mut app = TestApp::new();
    let timer = app.spawn(TimedEvent::after(60.0).on_clock(Clock::REAL));
    app.world_mut()
        .resource_mut::<Time<Real>>()
        .advance_by(Duration::from_secs(59));
    app.frame(Duration::ZERO);
    assert_eq!(app.timers().remaining(timer), Some(Duration::from_secs(1)));
}
