//! Named clocks, real time, and pausing the game.

use bevy::prelude::*;
use bevy_tickwork_timers::prelude::*;

use crate::game::{Game, MS, slide};

const ENEMIES: Clock = Clock::game("enemies");

#[test]
fn a_clock_scales_and_pauses_only_its_own() {
    let mut game = Game::new();
    let plain = game.spawn(TimedEvent::after(0.1));
    let seconds = game.spawn(TimedEvent::after(0.1).on_clock(ENEMIES));
    let ticks = game.spawn(TimedEvent::after(Ticks(10)).on_clock(ENEMIES));
    let mover = game.spawn((Transform::default(), slide(0.1).on_clock(ENEMIES)));
    game.timers().clock_mut(ENEMIES).set_speed(0.25);
    game.ticks(20);
    game.timers().clock_mut(ENEMIES).pause();
    game.ticks(100);
    game.assert_x(mover, 50.0);
    game.timers().clock_mut(ENEMIES).resume();
    game.ticks(30);
    assert_eq!(game.fired(), [(10, plain), (140, seconds), (140, ticks)]);
    assert_eq!(game.timers().clock(ENEMIES).unwrap().elapsed(), 125 * MS);
}

#[test]
fn real_clocks_run_while_the_game_is_paused() {
    let mut game = Game::new();
    game.spawn(TimedEvent::after(0.02));
    let real = game.spawn(TimedEvent::after(0.05).on_clock(Clock::REAL));
    let real_ticks = game.spawn(TimedEvent::after(Ticks(6)).on_clock(Clock::REAL));
    let frozen = game.spawn((Transform::default(), slide(0.1)));
    let menu = game.spawn((Transform::default(), slide(0.1).on_clock(Clock::REAL)));
    game.time().pause();
    game.frame(49 * MS);
    assert_eq!(game.fired(), []);
    game.assert_x(menu, 49.0);
    game.frame(MS);
    assert_eq!(game.fired(), [(0, real)]);
    game.frame(60 * MS);
    assert_eq!(game.fired(), [(0, real_ticks)]);
    assert!(!game.has::<Tween>(menu));
    game.assert_x(menu, 100.0);
    game.assert_x(frozen, 0.0);
}

#[test]
fn single_steps_move_a_paused_game_by_one_tick() {
    let mut game = Game::new();
    let timer = game.spawn(TimedEvent::after(0.02));
    let mover = game.spawn((Transform::default(), slide(0.1)));
    game.time().pause();
    let step = |mut time: ResMut<Time<Virtual>>| time.advance_by(10 * MS);
    game.add_systems(First, step.after(bevy::time::TimeSystems));
    for x in [10.0, 20.0, 30.0] {
        game.frame(100 * MS);
        game.assert_x(mover, x);
    }
    assert_eq!(game.fired(), [(2, timer)]);
}

#[test]
fn pausing_a_clock_between_ticks_does_not_move_the_picture_back() {
    let mut game = Game::new();
    let mover = game.spawn((Transform::default(), slide(0.1)));
    game.frame(17 * MS);
    game.timers().clock_mut(Clock::GAME).pause();
    game.frame(25 * MS);
    game.assert_x(mover, 17.0);
}
