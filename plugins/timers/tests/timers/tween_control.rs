//! Events inside tweens, and pause, speed, seek and finish.

use std::{mem, time::Duration};

use bevy::prelude::*;
use bevy_tickwork_timers::prelude::*;

use crate::game::{Game, MS, Tick, slide};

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

fn start(tween: Tween) -> (Game, Entity) {
    let mut game = Game::new();
    game.init_resource::<Marks>()
        .add_observer(|end: On<TweenFinished>, mut commands: Commands| {
            let target = end.target;
            commands.queue(move |world: &mut World| record(world, "finished", target));
        });
    let mover = game.spawn((Transform::default(), tween));
    (game, mover)
}

fn marks(game: &mut Game) -> Vec<(&'static str, u64, i32)> {
    mem::take(&mut game.world_mut().resource_mut::<Marks>().0)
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
    let (mut game, _) = start(Tween::sequence(parts));
    (0..20).for_each(|_| game.frame(3 * MS));
    assert_eq!(
        marks(&mut game),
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
    let (mut game, _) = start(branches.yoyo().repeat(2));
    game.ticks(2);
    let round = [("b", 1, 50), ("a", 1, 100)];
    assert_eq!(
        marks(&mut game),
        [&round[..], &round, &[("finished", 1, 0)]].concat()
    );
}

#[test]
fn triggers_and_messages() {
    #[derive(EntityEvent)]
    struct Landed(Entity);
    #[derive(Message, Clone)]
    struct Thud;

    let (mut game, mover) = start(Tween::trigger(Landed).then(Tween::write_message(Thud)));
    game.add_message::<Thud>()
        .add_observer(|landed: On<Landed>, mut commands: Commands| {
            commands.entity(landed.0).insert(Name::new("landed"));
        });
    game.ticks(1);
    assert!(game.has::<Name>(mover));
    assert_eq!(game.world().resource::<Messages<Thud>>().len(), 1);
}

#[test]
fn a_flood_of_events_is_cut_short() {
    let (mut game, _) = start(mark("a").delayed(Duration::from_nanos(1)).repeat_forever());
    game.ticks(1);
    assert_eq!(marks(&mut game).len(), 1024);
}

#[test]
fn an_event_can_pause_replace_or_despawn_its_tween() {
    let pause = Tween::run(|world, entity| world.get_mut::<Tween>(entity).unwrap().pause());
    let (mut game, mover) = start(Tween::sequence([
        slide(0.015),
        pause,
        mark("a"),
        slide(0.02),
    ]));
    game.ticks(5);
    game.assert_x(mover, 100.0);
    game.tween(mover).resume();
    game.ticks(5);
    assert_eq!(marks(&mut game), [("a", 6, 100), ("finished", 7, 200)]);

    let replace = Tween::run(|world, entity| _ = world.entity_mut(entity).insert(slide(0.02)));
    let (mut game, _) = start(replace.then(mark("never")));
    game.ticks(5);
    assert_eq!(marks(&mut game), [("finished", 3, 100)]);

    let (mut game, _) =
        start(Tween::run(|world, entity| _ = world.despawn(entity)).then(mark("never")));
    game.ticks(5);
    assert_eq!(marks(&mut game), []);
}

#[test]
fn pause_and_speed() {
    let (mut game, mover) = start(slide(0.1).paused());
    game.ticks(5);
    game.tween(mover).resume();
    game.ticks(2);
    game.assert_x(mover, 20.0);
    game.tween(mover).set_speed(3.0);
    game.ticks(2);
    game.assert_x(mover, 80.0);
    assert_eq!(game.tween(mover).elapsed(), 80 * MS);
    assert_eq!(game.tween(mover).duration(), Some(100 * MS));
}

#[test]
fn seeking_shows_at_once_and_passes_over_events() {
    let (mut game, mover) = start(Tween::sequence([slide(0.1), mark("a"), slide(0.1)]).paused());
    game.time().pause();
    for (time, x) in [
        (0.15, 150.0),
        (0.03, 30.0),
        (9.0, 200.0),
        (-1.0, 0.0),
        (0.09, 90.0),
    ] {
        game.tween(mover).seek(time);
        game.frame(MS);
        game.assert_x(mover, x);
    }
    game.time().unpause();
    game.tween(mover).resume();
    game.ticks(2);
    assert_eq!(marks(&mut game), [("a", 1, 100)]);
}

#[test]
fn finishing_runs_what_is_left_even_in_a_paused_game() {
    let (mut game, mover) = start(Tween::sequence([
        mark("a"),
        slide(1.0),
        mark("b"),
        slide(1.0),
    ]));
    game.ticks(3);
    game.time().pause();
    game.tween(mover).pause();
    game.tween(mover).finish();
    game.frame(MS);
    assert_eq!(
        marks(&mut game),
        [("a", 1, 0), ("b", 3, 100), ("finished", 3, 200)]
    );
}

#[test]
fn finishing_ends_an_endless_loop_with_its_round() {
    let bob = slide(0.02).then(mark("top")).yoyo().repeat_forever();
    let (mut game, mover) = start(bob.then(mark("after")));
    assert_eq!(game.tween(mover).duration(), None);
    game.ticks(5);
    game.tween(mover).finish();
    game.ticks(1);
    assert_eq!(
        marks(&mut game),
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
    let (mut game, mover) = start(slide(0.02));
    game.add_observer(
        |end: On<TweenFinished>,
         tick: Res<Tick>,
         mut tweens: Query<&mut Tween>,
         mut commands: Commands| {
            match tick.0 {
                2 => tweens.get_mut(end.entity).unwrap().seek(0.0),
                4 => _ = commands.entity(end.entity).insert(slide(0.03)),
                _ => {}
            }
        },
    );
    game.ticks(9);
    assert_eq!(
        marks(&mut game),
        [
            ("finished", 2, 100),
            ("finished", 4, 100),
            ("finished", 7, 200)
        ]
    );
    assert!(!game.has::<Tween>(mover));
}

#[test]
fn a_tween_assigned_over_another_plays() {
    let (mut game, mover) = start(slide(9.0).paused());
    *game.tween(mover) = slide(0.02).then(mark("a"));
    game.ticks(4);
    assert_eq!(marks(&mut game), [("a", 3, 100), ("finished", 3, 100)]);
}

#[test]
fn appended_tweens_wait_their_turn() {
    let (mut game, mover) = start(slide(0.02));
    let append = |game: &mut Game, name| {
        game.command(|commands| {
            let next = mark(name).then(slide(0.02));
            commands.entity(mover).append_tween(next);
        });
    };
    game.ticks(1);
    append(&mut game, "while playing");
    game.ticks(2);
    game.tween(mover).finish();
    append(&mut game, "after a finish");
    game.ticks(4);
    append(&mut game, "with none");
    game.ticks(4);
    assert_eq!(
        marks(&mut game),
        [
            ("while playing", 2, 100),
            ("after a finish", 4, 200),
            ("finished", 5, 300),
            ("with none", 8, 300),
            ("finished", 9, 400)
        ]
    );
}
