//! What counts in a checksum, and what does not.

use std::collections::HashSet;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_tickwork_core::{Checksum, prelude::*};
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp, slide};

const SLOW: Clock = Clock::game("slow");

#[derive(Message, Reflect, Clone)]
struct Beep(u8);

type Change = fn(&mut TestApp, Entity);

fn timer() -> TimedEvent {
    TimedEvent::every(1.0).on_clock(SLOW)
}

fn insert(app: &mut TestApp, entity: Entity, bundle: impl Bundle) {
    app.world_mut().entity_mut(entity).insert(bundle);
}

/// That of tick 3, after a change at tick 1.
fn checksum_after(change: Change) -> Checksum {
    let mut app = TestApp::new();
    app.save_message::<Beep>();
    let hero = app.spawn((Transform::default(), timer(), slide(1.0).delayed(0.5)));
    app.ticks(1);
    let _earlier = app.snapshot();
    change(&mut app, hero);
    let ticks = 3 - app.world().resource::<GameTick>().get();
    app.ticks(ticks);
    app.checksum()
}

#[test]
fn whatever_decides_the_game_counts() {
    let changes: [Change; 16] = [
        |_, _| {},
        |app, it| _ = app.timers().pause(it),
        |app, it| _ = app.timers().reschedule(it, 0.5),
        |app, it| insert(app, it, timer().times(3)),
        |app, it| insert(app, it, timer().write_message(Beep(1))),
        |app, it| insert(app, it, timer().write_message(Beep(2))),
        |app, it| insert(app, it, Disabled),
        |app, _| app.timers().clock_mut(SLOW).pause(),
        |app, _| app.timers().clock_mut(SLOW).set_speed(2.0),
        |app, _| {
            app.timers().clock_mut(SLOW).pause();
            app.ticks(1);
            app.timers().clock_mut(SLOW).resume();
        },
        |app, it| app.tween(it).pause(),
        |app, it| app.tween(it).seek(0.2),
        |app, it| app.tween(it).set_speed(2.0),
        |app, it| app.tween(it).append(slide(1.0)),
        |app, it| app.tween(it).append(Tween::scale().to(Vec3::X, 1.0)),
        |app, it| app.tween(it).append(Tween::scale().to(Vec3::Y, 1.0)),
    ];
    let mut seen = HashSet::new();
    for (index, change) in changes.into_iter().enumerate() {
        assert!(seen.insert(checksum_after(change)), "change {index}");
    }
}

#[test]
fn what_is_for_show_does_not_count() {
    let changes: [Change; 7] = [
        |app, _| _ = app.spawn((Unsaved, timer().on_clock(Clock::game("new")))),
        |app, it| _ = app.spawn((TimerOf(it), timer().on_clock(Clock::REAL))),
        |app, _| _ = app.spawn((Transform::default(), slide(1.0).on_clock(Clock::REAL))),
        |app, _| app.timers().clock_mut(Clock::REAL).set_speed(2.0),
        |app, it| _ = app.spawn((Unsaved, TweenOf(it), slide(1.0))),
        |app, it| _ = app.start_tween(it, slide(1.0).on_clock(Clock::REAL)),
        |app, it| {
            let shake = Tween::scale().shake(Vec3::ONE, 1.0, 1);
            app.spawn((Unsaved, TweenOf(it), shake));
        },
    ];
    let expected = checksum_after(|_, _| {});
    for (index, change) in changes.into_iter().enumerate() {
        assert_eq!(checksum_after(change), expected, "change {index}");
    }
}

#[test]
fn how_far_a_frame_is_past_the_tick_does_not_count() {
    let mut app = TestApp::new();
    let grow = Tween::scale()
        .to(Vec3::X, 0.014)
        .then(Tween::scale().to(Vec3::Y, 0.1));
    let shake = Tween::translation().shake(Vec3::ONE, 1.0, 1);
    app.spawn((Transform::default(), grow.with(shake).with(slide(1.0))));
    let pop = Tween::scale().from(Vec3::ZERO).to(Vec3::ONE, 0.1);
    app.spawn((Transform::default(), pop.delayed(0.012)));
    let start_late = |mut commands: Commands| {
        commands.spawn(Tween::run(|_, _| {}).then(Tween::wait(1.0)));
    };
    app.add_systems(FixedUpdate, start_late);
    app.ticks(1);
    let expected = app.checksum();
    for _ in 0..3 {
        app.frame(3 * MS);
        assert_eq!(app.checksum(), expected);
    }
}
