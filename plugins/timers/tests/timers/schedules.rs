//! Game clocks that tick in another schedule.

use std::time::Duration;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_tickwork_core::{TickSystems, Wake};
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp, slide};

#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Turn;

fn app_in(schedule: impl ScheduleLabel) -> TestApp {
    TestApp::with_plugin(TimersPlugin::default().in_schedule(schedule))
}

fn take_turn(app: &mut TestApp, length: Duration) {
    let world = app.world_mut();
    world.resource_mut::<Time>().advance_by(length);
    world.run_schedule(Turn);
}

#[test]
fn only_the_apps_own_schedule_moves_them() {
    let mut app = app_in(Turn);
    app.frame(7 * MS);
    let seconds = app.spawn(TimedEvent::after(0.1));
    let ticks = app.spawn(TimedEvent::after(Ticks(3)));
    let mover = app.spawn((Transform::default(), slide(0.2)));
    app.frames(20, 33 * MS);
    app.assert_x(mover, 0.0);

    for (x, expected) in [(25.0, None), (50.0, Some(seconds)), (75.0, Some(ticks))] {
        take_turn(&mut app, 50 * MS);
        app.assert_x(mover, x);
        assert_eq!(app.fired().pop().map(|(_, timer)| timer), expected);
        app.frame(13 * MS);
        app.assert_x(mover, x);
    }
}

#[test]
fn a_timer_sees_the_tweens_of_its_tick() {
    let mut app = app_in(Turn);
    let look = TimedEvent::after(0.05).run(|world, entity| {
        assert_eq!(world.get::<Transform>(entity).unwrap().translation.x, 50.0);
    });
    app.spawn((Transform::default(), slide(0.1), look));
    take_turn(&mut app, 50 * MS);
    assert_eq!(app.firings().len(), 1);
}

#[test]
fn a_late_fixed_schedule_is_the_same_at_any_frame_rate() {
    for fps in [30, 60, 144] {
        let mut app = app_in(FixedPostUpdate);
        let start = |mut commands: Commands| _ = commands.spawn(TimedEvent::after(0.05));
        app.add_systems(FixedUpdate, start.run_if(run_once));
        let after = start.after(TickSystems::Timers).run_if(run_once);
        app.add_systems(FixedPostUpdate, after);
        app.play(0.5, fps);
        assert_eq!(app.fired_ticks(), [5, 6], "{fps}");
    }
}

#[test]
fn in_update_a_tick_is_a_frame() {
    let mut app = app_in(Update);
    let ticks = app.spawn(TimedEvent::after(Ticks(2)));
    let start = |mut commands: Commands| _ = commands.spawn(TimedEvent::after(0.06));
    app.add_systems(PreUpdate, start.run_if(run_once));
    app.frame(100 * MS);
    assert_eq!(app.fired(), []);
    app.frame(59 * MS);
    assert_eq!(app.fired(), [(15, ticks)]);
    app.frame(MS);
    assert_eq!(app.firings().len(), 1);

    app.spawn(TimedEvent::after(Ticks(50)));
    assert_eq!(app.wakes(), [Wake::NextFrame]);
}
