//! A user's own types in a snapshot.

mod checksums;
mod effects;
mod entities;
#[cfg(feature = "ggrs")]
mod ggrs;
mod random;
mod timeline;

use bevy_tickwork_core::SnapshotError;

use super::{
    game::{Sprite, *},
    *,
};

fn capture(app: &mut App) -> Snapshot {
    Snapshot::capture(app.world_mut()).unwrap()
}

/// Restores it, and checks that a new snapshot then finds the same game.
#[track_caller]
fn restore(app: &mut App, snapshot: &Snapshot) {
    snapshot.restore(app.world_mut()).unwrap();
    assert_eq!(capture(app).checksums(), snapshot.checksums());
    assert_eq!(tick(app), snapshot.tick());
}

fn purse(app: &App) -> u32 {
    app.world().resource::<Purse>().0
}

/// A game whose purse gains a coin in each tick.
fn earning_game() -> App {
    let mut app = game();
    app.insert_resource(Purse(0))
        .add_systems(FixedUpdate, |mut purse: ResMut<Purse>| purse.0 += 1);
    app
}

fn run(app: &mut App, ticks: u32) {
    for _ in 0..ticks {
        app.update();
    }
}

#[test]
fn the_game_goes_back_and_forth_however_often_it_is_asked() {
    let mut app = game();
    let hero = spawn(&mut app, (SaveId::new("hero"), Health(1), Sprite));
    let rat = spawn(&mut app, Health(2));
    app.insert_resource(Purse(9)).update();
    let before = capture(&mut app);

    app.update();
    app.world_mut().entity_mut(hero).remove::<Health>();
    app.world_mut().despawn(rat);
    app.world_mut().remove_resource::<Purse>();
    spawn(&mut app, Health(3));
    let after = capture(&mut app);
    for _ in 0..3 {
        restore(&mut app, &before);
        assert_eq!(healths(&mut app), [1, 2]);
        assert_eq!(with_health(&mut app, 1), hero);
        assert_eq!(purse(&app), 9);

        restore(&mut app, &after);
        assert_eq!(healths(&mut app), [3]);
        assert!(!app.world().contains_resource::<Purse>());
    }
}

#[test]
fn a_change_in_place_is_seen_even_straight_after_a_snapshot_or_a_restore() {
    let mut app = game();
    let hero = spawn(&mut app, Health(1));
    app.insert_resource(Purse(1));
    let first = capture(&mut app);
    for value in 2..5 {
        app.world_mut().get_mut::<Health>(hero).unwrap().0 = value;
        app.world_mut().resource_mut::<Purse>().0 = value;
        first.restore(app.world_mut()).unwrap();
        assert_eq!((healths(&mut app), purse(&app)), (vec![1], 1));
    }
}

#[test]
fn observers_hear_only_of_what_changed_and_the_snapshot_has_the_last_word() {
    let mut app = game();
    let hurt = spawn(&mut app, Health(1));
    spawn(&mut app, Health(2));
    let before = capture(app.insert_resource(Purse(9)));
    app.world_mut().entity_mut(hurt).insert(Health(0));

    app.add_observer(
        move |insert: On<Insert, Health>, mut purse: ResMut<Purse>, mut commands: Commands| {
            assert_eq!(insert.entity, hurt);
            purse.0 += 1;
            commands.entity(hurt).insert(Sprite);
            commands.spawn(Respawnable);
        },
    );
    restore(&mut app, &before);
    let world = app.world_mut();
    assert!(world.entity(hurt).contains::<Sprite>());
    assert_eq!(world.query::<&Respawnable>().iter(world).count(), 0);
    assert_eq!(purse(&app), 9);
}

#[test]
fn a_snapshot_undoes_a_load() {
    let mut app = earning_game();
    spawn(&mut app, Health(1));
    let saved = SavedGame::capture(app.world_mut()).unwrap();
    run(&mut app, 5);
    spawn(&mut app, Health(2));
    let before = capture(&mut app);

    saved.restore(app.world_mut()).unwrap();
    restore(&mut app, &before);
    assert_eq!((healths(&mut app), purse(&app)), (vec![1, 2], 5));
}

#[test]
fn a_snapshot_is_refused_by_another_app_and_within_a_tick() {
    let (mut app, mut other) = (game(), game());
    let snapshot = capture(&mut app);
    let _own = capture(&mut other);
    let result = snapshot.restore(other.world_mut());
    assert_eq!(result, Err(SnapshotError::OtherApp));

    app.insert_resource(Purse(0));
    app.add_systems(FixedUpdate, move |world: &mut World| {
        let refusal = Some(SnapshotError::DuringTick);
        assert_eq!(Snapshot::capture(world).err(), refusal);
        assert_eq!(snapshot.restore(world).err(), refusal);
        world.insert_resource(Purse(1));
    });
    app.update();
    assert_eq!(purse(&app), 1);
}

#[test]
fn a_snapshot_takes_memory_for_what_has_changed() {
    let sizes = [100, 20_000].map(|count| {
        let mut app = game();
        app.world_mut().spawn_batch((0..count).map(Health));
        let first = capture(&mut app);
        let hurt = with_health(&mut app, 50);
        app.world_mut().entity_mut(hurt).insert(Health(0));
        (first.size(), capture(&mut app).size())
    });
    let [(small_first, small_next), (large_first, large_next)] = sizes;
    assert!(large_first > 100 * small_first, "{sizes:?}");
    assert!(large_next < 3 * small_next, "{sizes:?}");
}

#[test]
fn a_snapshot_counts_the_spare_room_of_a_map() {
    let mut app = game();
    let all = (0..1000).map(|_| (spawn(&mut app, Unsaved), 0)).collect();
    let hero = spawn(&mut app, Health(1));
    let _before = capture(&mut app);
    let grudges = Grudges { worst: None, all };
    let table = grudges.all.allocation_size();
    app.world_mut().entity_mut(hero).insert(grudges);
    let size = capture(&mut app).size();
    assert!(
        (table * 2 / 3..table * 3 / 2).contains(&size),
        "{size} for {table}"
    );
}

#[test]
fn nothing_is_watched_once_the_last_snapshot_is_gone() {
    let observers = |app: &mut App| {
        let world = app.world_mut();
        world.query::<&Observer>().iter(world).count()
    };
    let mut app = game();
    let at_first = observers(&mut app);
    let snapshot = capture(&mut app);
    run(&mut app, 100);
    assert!(observers(&mut app) > at_first);

    drop(snapshot);
    run(&mut app, 100);
    assert_eq!(observers(&mut app), at_first);
}
