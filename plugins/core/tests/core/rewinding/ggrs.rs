//! A user's own types under GGRS's sync test, which rolls back in every frame.

use bevy::ecs::entity::MapEntities;
use bevy_ggrs::{LocalInputs, prelude::*};
use bevy_tickwork_core::{RollbackFailed, TickworkGgrsPlugin};

use super::*;

type Config = GgrsConfig<u8>;

const FRAMES: u32 = 60;

#[derive(Resource, Default, Debug)]
struct Log {
    mismatches: u32,
    failures: u32,
    replays: u32,
    cheers: Vec<u64>,
}

/// GGRS rolls this back, and tickwork knows nothing of it.
#[derive(Component, MapEntities, Clone)]
struct Aim(#[entities] Entity);

fn start_session(app: &mut App) {
    let session = SessionBuilder::<Config>::new()
        .with_num_players(1)
        .unwrap()
        .with_check_distance(6)
        .start_synctest_session();
    app.insert_resource(Session::SyncTest(session.unwrap()));
}

fn networked_game(set_up: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        GgrsPlugin::<Config>::default(),
        TickworkGgrsPlugin,
    ))
    .insert_resource(RollbackFrameRate(100))
    .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
    .insert_resource(Purse(0))
    .init_resource::<Log>()
    .save_component::<Health>()
    .save_component::<Grudges>()
    .save_resource::<Purse>()
    .add_systems(ReadInputs, |mut commands: Commands| {
        commands.insert_resource(LocalInputs::<Config>([(0, 0)].into()));
    })
    .add_observer(|_: On<SyncTestMismatch>, mut log: ResMut<Log>| log.mismatches += 1)
    .add_observer(|_: On<RollbackFailed>, mut log: ResMut<Log>| log.failures += 1);
    set_up(&mut app);
    app.finish();
    app.update();
    start_session(&mut app);
    app
}

fn log(app: &App) -> &Log {
    app.world().resource()
}

/// Spawns a rat with `extra` in each tick. Each lives for three.
fn breed<B: Bundle + Default>(
    mut commands: Commands,
    mut rats: Query<(Entity, &mut Health)>,
    mut purse: ResMut<Purse>,
) {
    for (rat, mut health) in &mut rats {
        health.0 -= 1;
        if health.0 == 0 {
            commands.entity(rat).despawn();
            purse.0 += 1;
        }
    }
    commands.spawn((Health(3), B::default()));
}

#[test]
fn registered_types_roll_back_and_each_frame_is_one_tick() {
    let mut app = networked_game(|app| _ = app.add_systems(GgrsSchedule, breed::<()>));
    run(&mut app, FRAMES);
    assert_eq!(log(&app).mismatches, 0);
    assert_eq!((tick(&app), purse(&app)), (FRAMES.into(), FRAMES - 3));
    assert_eq!(healths(&mut app), [1, 2, 3]);
    assert!(!app.world().contains_resource::<Timeline>());
}

#[test]
fn a_game_in_which_nothing_happens_still_asks_for_frames() {
    let mut app = networked_game(|_| {});
    run(&mut app, 3);
    let requests = app.world().resource::<WakeRequests>().to_vec();
    assert!(requests.iter().any(|it| it.wake == Wake::NextFrame));
}

#[test]
fn state_that_is_left_out_is_caught() {
    let count = |mut count: Local<u32>, mut purse: ResMut<Purse>| {
        *count += 1;
        purse.0 = *count;
    };
    let mut app = networked_game(|app| _ = app.add_systems(GgrsSchedule, count));
    run(&mut app, FRAMES);
    assert!(log(&app).mismatches > 0);
}

#[test]
fn a_rollback_that_would_lose_a_sprite_says_so() {
    let mut app = networked_game(|app| _ = app.add_systems(GgrsSchedule, breed::<Sprite>));
    run(&mut app, FRAMES);
    assert!(log(&app).failures > 0);
}

#[test]
fn an_entity_that_ggrs_also_rolls_back_is_spawned_anew_once() {
    let mut app = networked_game(|app| _ = app.add_systems(GgrsSchedule, breed::<Rollback>));
    run(&mut app, FRAMES);
    assert_eq!((log(&app).mismatches, log(&app).failures), (0, 0));
    assert_eq!(healths(&mut app), [1, 2, 3]);
    let world = app.world_mut();
    assert_eq!(world.query::<&Rollback>().iter(world).count(), 3);
}

#[test]
fn an_entity_whose_despawn_ggrs_defers_comes_back_as_it_was() {
    fn breed_softly(mut commands: Commands, mut rats: Query<(Entity, &mut Health)>) {
        for (rat, mut health) in &mut rats {
            health.0 -= 1;
            if health.0 == 0 {
                commands.entity(rat).despawn_rollback();
            }
        }
        commands.spawn((Health(3), Rollback, Sprite));
    }

    let mut app = networked_game(|app| _ = app.add_systems(GgrsSchedule, breed_softly));
    run(&mut app, FRAMES);
    assert_eq!((log(&app).mismatches, log(&app).failures), (0, 0));
    assert_eq!(healths(&mut app), [1, 2, 3]);
    let world = app.world_mut();
    assert_eq!(world.query::<&Sprite>().iter(world).count(), 3);
}

#[test]
fn a_component_of_ggrs_follows_an_entity_that_tickwork_spawns_anew() {
    fn aim(mut aim: Single<&mut Aim>, rats: Query<(Entity, &Health)>, mut purse: ResMut<Purse>) {
        purse.0 += rats.get(aim.0).map_or(0, |(_, health)| 100 * health.0);
        aim.0 = rats.iter().find(|(_, it)| it.0 == 3).unwrap().0;
    }

    let mut app = networked_game(|app| {
        app.rollback_component_with_clone::<Aim>()
            .update_component_with_map_entities::<Aim>()
            .add_systems(GgrsSchedule, (breed::<()>, aim).chain());
        spawn(app, (Rollback, Aim(Entity::PLACEHOLDER)));
    });
    run(&mut app, FRAMES);
    assert_eq!(log(&app).mismatches, 0);
    assert_eq!(purse(&app), 200 * (FRAMES - 1) + FRAMES - 3);
}

#[test]
fn an_effect_happens_once_for_each_tick() {
    let cheer = |effects: Effects, tick: Res<GameTick>, mut log: ResMut<Log>| {
        log.replays += u32::from(tick.is_replay());
        if effects.admit("cheer") {
            log.cheers.push(tick.get());
        }
    };
    let mut app = networked_game(|app| _ = app.add_systems(GgrsSchedule, cheer));
    run(&mut app, FRAMES);
    assert!(log(&app).replays > 5 * FRAMES);
    assert!(log(&app).cheers.iter().copied().eq(1..=FRAMES.into()));
}

#[test]
fn a_second_session_starts_from_a_snapshot_of_before_the_first() {
    let mut app = networked_game(|app| _ = app.add_systems(GgrsSchedule, breed::<()>));
    let lobby = capture(&mut app);
    run(&mut app, FRAMES);
    let first_end = capture(&mut app).checksum();

    app.world_mut().remove_resource::<Session<Config>>();
    restore(&mut app, &lobby);
    app.update();
    start_session(&mut app);
    run(&mut app, FRAMES);
    assert_eq!(log(&app).mismatches, 0);
    assert_eq!(capture(&mut app).checksum(), first_end);
}
