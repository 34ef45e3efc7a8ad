//! Tweens that a run condition holds, or that an idle app sleeps through.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_tickwork_core::Wake;
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp, slide};

#[derive(Resource)]
struct Held;

fn app_held_in(schedules: &[InternedScheduleLabel]) -> TestApp {
    let mut app = TestApp::new();
    for &schedule in schedules {
        app.configure_sets(
            schedule,
            TimerSystems::Tween.run_if(not(resource_exists::<Held>)),
        );
    }
    app
}

fn everywhere() -> [InternedScheduleLabel; 5] {
    [
        FixedFirst.intern(),
        FixedLast.intern(),
        RunFixedMainLoop.intern(),
        PostUpdate.intern(),
        First.intern(),
    ]
}

#[test]
fn a_held_tween_stands_still_and_goes_on_from_there() {
    for schedules in [&everywhere()[..], &[FixedFirst.intern()]] {
        let mut app = app_held_in(schedules);
        let mover = app.spawn((Transform::default(), slide(1.0)));
        app.ticks(20);
        app.insert_resource(Held);
        app.frame(13 * MS);
        for _ in 0..29 {
            app.frame(3 * MS);
            app.assert_x(mover, 20.0);
        }
        app.sleep(500);
        app.world_mut().remove_resource::<Held>();
        app.frame(13 * MS);
        app.assert_x(mover, 21.3);
    }
}

#[test]
fn a_tween_on_a_real_clock_is_held_too() {
    let mut app = app_held_in(&everywhere());
    let mover = app.spawn((Transform::default(), slide(1.0).on_clock(Clock::REAL)));
    app.ticks(20);
    app.insert_resource(Held);
    app.ticks(50);
    app.world_mut().remove_resource::<Held>();
    app.ticks(1);
    app.assert_x(mover, 21.0);
}

#[test]
fn a_held_tween_lets_the_app_sleep_until_it_is_let_go() {
    let mut app = app_held_in(&everywhere());
    app.spawn((Transform::default(), slide(1.0)));
    app.ticks(2);
    app.insert_resource(Held);
    app.ticks(2);
    assert_eq!(app.wakes(), []);
    app.world_mut().remove_resource::<Held>();
    assert_eq!(app.wakes(), [Wake::NextFrame]);
}

#[test]
fn a_timer_keeps_its_time_while_tweens_are_held() {
    let mut app = app_held_in(&everywhere());
    app.insert_resource(Held);
    app.frame(19 * MS);
    app.spawn(TimedEvent::after(5 * MS));
    app.ticks(3);
    assert_eq!(app.fired_ticks(), [3]);
}

#[test]
fn a_sleep_through_a_wait_costs_no_time() {
    let mut app = TestApp::new();
    let tween = slide(1.0).delayed(30.0);
    let mover = app.spawn((Transform::default(), tween.clone()));
    let owner = app.spawn(Transform::default());
    app.start_tween(owner, tween);
    app.ticks(1);
    app.sleep(2998);
    app.ticks(26);
    app.assert_x(mover, 25.0);
    app.assert_x(owner, 25.0);
}
