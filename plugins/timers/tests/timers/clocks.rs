//! Named clocks, real time, and pausing the game.

use bevy::prelude::*;
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp, slide};

const ENEMIES: Clock = Clock::game("enemies");

#[test]
fn a_clock_scales_and_pauses_only_its_own() {
    let mut app = TestApp::new();
    let plain = app.spawn(TimedEvent::after(0.1));
    let seconds = app.spawn(TimedEvent::after(0.1).on_clock(ENEMIES));
    let ticks = app.spawn(TimedEvent::after(Ticks(10)).on_clock(ENEMIES));
    let mover = app.spawn((Transform::default(), slide(0.1).on_clock(ENEMIES)));
    app.timers().clock_mut(ENEMIES).set_speed(0.25);
    app.ticks(20);
    app.timers().clock_mut(ENEMIES).pause();
    app.ticks(100);
    app.assert_x(mover, 50.0);
    app.timers().clock_mut(ENEMIES).resume();
    app.ticks(30);
    assert_eq!(app.fired(), [(10, plain), (140, seconds), (140, ticks)]);
    assert_eq!(app.timers().clock(ENEMIES).unwrap().elapsed(), 125 * MS);
}

#[test]
fn real_clocks_run_while_the_game_is_paused() {
    let mut app = TestApp::new();
    app.spawn(TimedEvent::after(0.02));
    let real = app.spawn(TimedEvent::after(0.05).on_clock(Clock::REAL));
    let real_ticks = app.spawn(TimedEvent::after(Ticks(6)).on_clock(Clock::REAL));
    let frozen = app.spawn((Transform::default(), slide(0.1)));
    let menu = app.spawn((Transform::default(), slide(0.1).on_clock(Clock::REAL)));
    app.time().pause();
    app.frame(49 * MS);
    assert_eq!(app.fired(), []);
    app.assert_x(menu, 49.0);
    app.frame(MS);
    assert_eq!(app.fired(), [(0, real)]);
    app.frame(60 * MS);
    assert_eq!(app.fired(), [(0, real_ticks)]);
    assert!(!app.has::<Tween>(menu));
    app.assert_x(menu, 100.0);
    app.assert_x(frozen, 0.0);
}

#[test]
fn single_steps_move_a_paused_game_by_one_tick() {
    let mut app = TestApp::new();
    let timer = app.spawn(TimedEvent::after(0.02));
    let mover = app.spawn((Transform::default(), slide(0.1)));
    app.time().pause();
    let step = |mut time: ResMut<Time<Virtual>>| time.advance_by(10 * MS);
    app.add_systems(First, step.after(bevy::time::TimeSystems));
    for x in [10.0, 20.0, 30.0] {
        app.frame(100 * MS);
        app.assert_x(mover, x);
    }
    assert_eq!(app.fired(), [(2, timer)]);
}

#[test]
fn pausing_a_clock_between_ticks_does_not_move_a_tween_back() {
    let mut app = TestApp::new();
    let mover = app.spawn((Transform::default(), slide(0.1)));
    app.frame(17 * MS);
    app.timers().clock_mut(Clock::GAME).pause();
    app.frame(25 * MS);
    app.assert_x(mover, 17.0);
}
