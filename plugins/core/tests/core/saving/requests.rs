//! Saving and loading by command, and a plugin's own part of the save.

use std::fs;

use bevy_tickwork_core::{
    GameLoadFailed, GameSaveError, GameSaveFailed, LoadedEntities, PartComponents, Readiness,
    SavePart, SavedEntities,
};
use serde::{Deserialize, Serialize};

use super::*;

#[derive(Resource, Default)]
struct Failures(Vec<String>);

fn record_failures(app: &mut App) {
    app.init_resource::<Failures>()
        .add_observer(|failed: On<GameSaveFailed>, mut log: ResMut<Failures>| {
            log.0.push(failed.error.to_string());
        })
        .add_observer(|failed: On<GameLoadFailed>, mut log: ResMut<Failures>| {
            log.0.push(failed.error.to_string());
        });
}

#[test]
fn a_save_that_is_asked_for_within_a_tick_holds_the_whole_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("quick.ron");
    let mut app = game();
    let target = path.clone();
    let save = move |world: &mut World| {
        let direct = SavedGame::capture(world);
        assert!(matches!(direct, Err(GameSaveError::DuringTick)));
        world.commands().save_game(&target);
    };
    app.insert_resource(Purse(0))
        .insert_resource(TimeUpdateStrategy::ManualDuration(3 * TICK))
        .add_systems(FixedFirst, save.run_if(run_once))
        .add_systems(FixedLast, |mut purse: ResMut<Purse>| purse.0 += 1);
    app.update();
    assert_eq!(tick(&app), 3);

    let mut fresh = game();
    fresh.world_mut().commands().load_game(path);
    fresh.world_mut().flush();
    fresh.update();
    assert_eq!(fresh.world().resource::<Purse>(), &Purse(1));
    assert_eq!(tick(&fresh), 1);
}

#[test]
fn a_file_that_is_no_save_is_reported_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.txt");
    fs::write(&path, "shopping list").unwrap();
    let mut app = game();
    record_failures(&mut app);

    let mut commands = app.world_mut().commands();
    commands.save_game(&path);
    commands.load_game(&path);
    app.world_mut().flush();
    app.update();
    let failures = &app.world().resource::<Failures>().0;
    assert_eq!(failures.len(), 2);
    assert!(failures.iter().all(|it| it.contains("not a save")));
    assert_eq!(fs::read_to_string(path).unwrap(), "shopping list");
}

#[test]
fn a_load_waits_for_a_part_that_is_not_ready() {
    #[derive(Resource, Serialize, Deserialize, Clone, Copy)]
    struct Weather(u8);

    #[derive(Resource)]
    struct CloudPictures;

    impl SaveFile for Weather {
        const KIND: &str = "weather";
        const VERSION: u32 = 1;
    }

    impl SavePart for Weather {
        fn add_states(_: &mut App) {}

        fn declare(_: &mut PartComponents) {}

        fn capture(world: &World, _: &mut SavedEntities) -> Result<Self, GameSaveError> {
            Ok(*world.resource())
        }

        fn prepare(&mut self, world: &World) -> Result<Readiness, GameSaveError> {
            let pictures = world.get_resource::<CloudPictures>();
            Ok(pictures.map_or(Readiness::Loading, |_| Readiness::Ready))
        }

        fn restore(self, world: &mut World, _: &LoadedEntities) {
            world.insert_resource(self);
        }
    }

    let state = |app: &App| {
        let world = app.world();
        (world.resource::<Weather>().0, world.resource::<Purse>().0)
    };
    let mut app = game();
    app.add_save_part::<Weather>()
        .insert_resource(Weather(1))
        .insert_resource(Purse(1));
    let saved = capture(&mut app);
    app.insert_resource(Weather(2)).insert_resource(Purse(2));

    app.world_mut().commands().restore_game(saved);
    app.world_mut().flush();
    app.update();
    assert_eq!(state(&app), (2, 2));
    app.insert_resource(CloudPictures).update();
    assert_eq!(state(&app), (1, 1));
}
