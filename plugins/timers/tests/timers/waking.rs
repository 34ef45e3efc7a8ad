//! What is asked of an idling app, and what happens after it has slept.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork_core::Wake;
use bevy_tickwork_timers::prelude::*;

use crate::game::{Game, MS, Tick, slide};

#[test]
fn asks_for_nothing_at_rest() {
    let mut game = Game::new();
    let held = Clock::game("held");
    game.timers().clock_mut(held).pause();
    game.spawn(TimedEvent::after(0.01));
    game.spawn(TimedEvent::after(1.0).paused());
    game.spawn(TimedEvent::cooldown(1.0));
    game.spawn(TimedEvent::after(1.0).on_clock(held));
    let cancelled = game.spawn(TimedEvent::after(1.0));
    game.world_mut().despawn(cancelled);
    for tween in [
        slide(0.02),
        slide(1.0).paused(),
        slide(1.0).on_clock(held),
        slide(1.0).with_speed(0.0),
    ] {
        game.spawn((Transform::default(), tween));
    }
    game.ticks(2);
    assert_eq!(game.wakes(), []);
}

#[test]
fn asks_for_the_earliest_timer_of_each_source() {
    let mut game = Game::new();
    let slow = Clock::game("slow");
    game.timers().clock_mut(slow).set_speed(0.5);
    game.spawn(TimedEvent::after(60.0));
    game.spawn(TimedEvent::after(20.003).on_clock(slow));
    game.spawn(TimedEvent::after(7.0).on_clock(Clock::REAL));
    game.ticks(1);
    assert_eq!(
        game.wakes(),
        [Wake::AfterTicks(4000), Wake::AfterRealTime(6990 * MS)]
    );
}

/// Sleeps for as long as it may, again and again, and counts the ticks that are run one by one.
fn idle(game: &mut Game) -> u32 {
    let mut run = 0;
    while let [wake] = game.wakes()[..] {
        if let Wake::AfterTicks(ticks @ 2..) = wake {
            game.sleep(ticks - 1);
        }
        game.ticks(1);
        run += 1;
    }
    run
}

#[test]
fn timers_are_on_time_across_sleeps() {
    let mut game = Game::new();
    game.spawn(TimedEvent::every(60.005).times(3));
    game.spawn(TimedEvent::after(Ticks(8_640_000)));
    assert_eq!(idle(&mut game), 4);
    assert_eq!(game.fired_ticks(), [6001, 12001, 18002, 8_640_000]);
}

#[test]
fn a_crowd_far_ahead_costs_few_wakes() {
    let mut game = Game::new();
    game.world_mut()
        .spawn_batch((0..1000).map(|_| TimedEvent::after(86_400.0)));
    assert!(idle(&mut game) <= 6);
    assert_eq!(game.fired_ticks(), [8_640_000; 1000]);
}

#[test]
fn a_tween_sleeps_through_its_waits_both_ways() {
    let mut game = Game::new();
    let tween = slide(0.05)
        .then(Tween::wait(60.0))
        .with(Tween::wait(90.0))
        .yoyo()
        .delayed(30.0);
    let mover = game.spawn((Transform::default(), tween.repeat(2)));
    assert_eq!(game.wakes(), [Wake::AfterTicks(3000)]);
    let run = idle(&mut game);
    assert!((20..40).contains(&run), "{run} ticks");
    assert_eq!(game.world().resource::<Tick>().0, 42_000);
    game.assert_x(mover, 0.0);
}

#[test]
fn moving_tweens_need_frames_only_while_their_time_runs() {
    let mut game = Game::new();
    game.spawn((Transform::default(), slide(1.0)));
    assert_eq!(game.wakes(), [Wake::NextFrame]);
    game.time().pause();
    assert_eq!(game.wakes(), []);
    game.spawn((
        Transform::default(),
        slide(1.0).delayed(2.0).on_clock(Clock::REAL),
    ));
    assert_eq!(game.wakes(), [Wake::AfterRealTime(Duration::from_secs(2))]);
    game.frame(Duration::from_secs(2));
    assert_eq!(game.wakes(), [Wake::NextFrame]);
}

#[test]
fn real_clocks_count_a_sleep_that_delta_leaves_out() {
    let mut game = Game::new();
    let timer = game.spawn(TimedEvent::after(60.0).on_clock(Clock::REAL));
    game.world_mut()
        .resource_mut::<Time<Real>>()
        .advance_by(Duration::from_secs(59));
    game.frame(Duration::ZERO);
    assert_eq!(game.timers().remaining(timer), Some(Duration::from_secs(1)));
}
