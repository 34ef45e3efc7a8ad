//! Events inside tweens, and pause, speed, seek and finish.

use std::{mem, time::Duration};

use bevy::prelude::*;
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp, Tick, slide};

/// Each event's name and tick, and the X that it saw.
#[derive(Resource, Default)]
struct Marks(Vec<(&'static str, u64, i32)>);

fn record(world: &mut World, name: &'static str, target: Entity) {
    let x = world
        .get::<Transform>(target)
        .unwrap()
        .translation
        .x
        .round() as i32;
    let tick = world.resource::<Tick>().0;
    world.resource_mut::<Marks>().0.push((name, tick, x));
}

fn mark(name: &'static str) -> Tween {
    Tween::run(move |world, target| record(world, name, target))
}

fn start(tween: Tween) -> (TestApp, Entity) {
    let mut app = TestApp::new();
    app.init_resource::<Marks>()
        .add_observer(|end: On<TweenFinished>, mut commands: Commands| {
            let target = end.target;
            commands.queue(move |world: &mut World| record(world, "finished", target));
        });
    let mover = app.spawn((Transform::default(), tween));
    (app, mover)
}

fn marks(app: &mut TestApp) -> Vec<(&'static str, u64, i32)> {
    mem::take(&mut app.world_mut().resource_mut::<Marks>().0)
}

#[test]
fn events_see_earlier_parts_ended_and_later_ones_not_begun() {
    let jump = Tween::translation().set(Vec3::X * 500.0);
    let parts = [
        mark("a"),
        slide(0.025),
        mark("b"),
        jump,
        mark("c"),
        slide(0.015),
        mark("d"),
    ];
    let (mut app, _) = start(Tween::sequence(parts));
    app.frames(20, 3 * MS);
    assert_eq!(
        marks(&mut app),
        [
            ("a", 1, 0),
            ("b", 3, 100),
            ("c", 3, 500),
            ("d", 4, 600),
            ("finished", 4, 600)
        ]
    );
}

#[test]
fn events_happen_in_every_round_and_branch_but_not_backwards() {
    let branches = slide(0.002).then(mark("a")).with(mark("b").delayed(0.001));
    let (mut app, _) = start(branches.yoyo().repeat(2));
    app.ticks(2);
    let round = [("b", 1, 50), ("a", 1, 100)];
    assert_eq!(
        marks(&mut app),
        [&round[..], &round, &[("finished", 1, 0)]].concat()
    );
}

#[test]
fn triggers_and_messages() {
    #[derive(EntityEvent)]
    struct Landed(Entity);
    #[derive(Message, Clone)]
    struct Thud;

    let (mut app, mover) = start(Tween::trigger(Landed).then(Tween::write_message(Thud)));
    app.add_message::<Thud>()
        .add_observer(|landed: On<Landed>, mut commands: Commands| {
            commands.entity(landed.0).insert(Name::new("landed"));
        });
    app.ticks(1);
    assert!(app.has::<Name>(mover));
    assert_eq!(app.world().resource::<Messages<Thud>>().len(), 1);
}

#[test]
fn a_flood_of_events_is_cut_short() {
    let (mut app, _) = start(mark("a").delayed(Duration::from_nanos(1)).repeat_forever());
    app.ticks(1);
    assert_eq!(marks(&mut app).len(), 1024);
}

#[test]
fn an_event_can_pause_replace_or_despawn_its_tween() {
    let pause = Tween::run(|world, entity| world.get_mut::<Tween>(entity).unwrap().pause());
    let (mut app, mover) = start(Tween::sequence([
        slide(0.015),
        pause,
        mark("a"),
        slide(0.02),
    ]));
    app.ticks(5);
    app.assert_x(mover, 100.0);
    app.tween(mover).resume();
    app.ticks(5);
    assert_eq!(marks(&mut app), [("a", 6, 100), ("finished", 7, 200)]);

    let replace = Tween::run(|world, entity| {
        world.entity_mut(entity).insert(slide(0.02));
    });
    let (mut app, _) = start(replace.then(mark("never")));
    app.ticks(5);
    assert_eq!(marks(&mut app), [("finished", 3, 100)]);

    let despawn = Tween::run(|world, entity| {
        world.despawn(entity);
    });
    let (mut app, _) = start(despawn.then(mark("never")));
    app.ticks(5);
    assert_eq!(marks(&mut app), []);
}

#[test]
fn pause_and_speed() {
    let (mut app, mover) = start(slide(0.1).paused());
    app.ticks(5);
    app.tween(mover).resume();
    app.ticks(2);
    app.assert_x(mover, 20.0);
    app.tween(mover).set_speed(3.0);
    app.ticks(2);
    app.assert_x(mover, 80.0);
    assert_eq!(app.tween(mover).elapsed(), 80 * MS);
    assert_eq!(app.tween(mover).duration(), Some(100 * MS));
}

#[test]
fn seeking_shows_at_once_and_passes_over_events() {
    let (mut app, mover) = start(Tween::sequence([slide(0.1), mark("a"), slide(0.1)]).paused());
    app.time().pause();
    for (time, x) in [
        (0.15, 150.0),
        (0.03, 30.0),
        (9.0, 200.0),
        (-1.0, 0.0),
        (0.09, 90.0),
    ] {
        app.tween(mover).seek(time);
        app.frame(MS);
        app.assert_x(mover, x);
    }
    app.time().unpause();
    app.tween(mover).resume();
    app.ticks(2);
    assert_eq!(marks(&mut app), [("a", 1, 100)]);
}

#[test]
fn finishing_runs_what_is_left_even_in_a_paused_game() {
    let (mut app, mover) = start(Tween::sequence([
        mark("a"),
        slide(1.0),
        mark("b"),
        slide(1.0),
    ]));
    app.ticks(3);
    app.time().pause();
    app.tween(mover).pause();
    app.tween(mover).finish();
    app.frame(MS);
    assert_eq!(
        marks(&mut app),
        [("a", 1, 0), ("b", 3, 100), ("finished", 3, 200)]
    );
}

#[test]
fn finishing_ends_an_endless_loop_with_its_round() {
    let bob = slide(0.02).then(mark("top")).yoyo().repeat_forever();
    let (mut app, mover) = start(bob.then(mark("after")));
    assert_eq!(app.tween(mover).duration(), None);
    app.ticks(5);
    app.tween(mover).finish();
    app.ticks(1);
    assert_eq!(
        marks(&mut app),
        [
            ("top", 2, 100),
            ("top", 6, 100),
            ("after", 6, 0),
            ("finished", 6, 0)
        ]
    );
}

#[test]
fn an_observer_of_the_end_can_rewind_or_chain() {
    let (mut app, mover) = start(slide(0.02));
    app.add_observer(
        |end: On<TweenFinished>,
         tick: Res<Tick>,
         mut tweens: Query<&mut Tween>,
         mut commands: Commands| {
            match tick.0 {
                2 => tweens.get_mut(end.entity).unwrap().seek(0.0),
                4 => {
                    commands.entity(end.entity).insert(slide(0.03));
                }
                _ => {}
            }
        },
    );
    app.ticks(9);
    assert_eq!(
        marks(&mut app),
        [
            ("finished", 2, 100),
            ("finished", 4, 100),
            ("finished", 7, 200)
        ]
    );
    assert!(!app.has::<Tween>(mover));
}

#[test]
fn a_tween_assigned_over_another_plays() {
    let (mut app, mover) = start(slide(9.0).paused());
    *app.tween(mover) = slide(0.02).then(mark("a"));
    app.ticks(4);
    assert_eq!(marks(&mut app), [("a", 3, 100), ("finished", 3, 100)]);
}

#[test]
fn appended_tweens_wait_their_turn() {
    let (mut app, mover) = start(slide(0.02));
    let append = |app: &mut TestApp, name| {
        app.command(|commands| {
            let next = mark(name).then(slide(0.02));
            commands.entity(mover).append_tween(next);
        });
    };
    app.ticks(1);
    append(&mut app, "while playing");
    app.ticks(2);
    app.tween(mover).finish();
    append(&mut app, "after a finish");
    app.ticks(4);
    append(&mut app, "with none");
    app.ticks(4);
    assert_eq!(
        marks(&mut app),
        [
            ("while playing", 2, 100),
            ("after a finish", 4, 200),
            ("finished", 5, 300),
            ("with none", 8, 300),
            ("finished", 9, 400)
        ]
    );
}
