//! Builds as assets, and opening them into a dimension.

use std::{fs, path::Path, thread, time::Duration};

use bevy::prelude::*;
use bevy_tickwork_core::{WakeRequests, prelude::*};
use bevy_tickwork_redstone::{
    BlockCatalog, BuildFailed, BuildOpened, OpenStage, Rules, prelude::*,
};

use crate::writing::build_of;

#[derive(Resource, Default)]
struct Outcomes(Vec<String>);

pub fn app_with_assets_in(folder: &Path) -> App {
    let assets = AssetPlugin {
        file_path: folder.display().to_string(),
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets, RedstonePlugin::default()))
        .init_resource::<Outcomes>()
        .add_observer(|opened: On<BuildOpened>, mut outcomes: ResMut<Outcomes>| {
            outcomes
                .0
                .push(format!("{} blocks", opened.build.cells().len()));
        })
        .add_observer(|failed: On<BuildFailed>, mut outcomes: ResMut<Outcomes>| {
            outcomes.0.push(failed.error.to_string());
        });
    app
}

/// Waits for the threads that do the reading.
pub fn next_outcome(app: &mut App) -> String {
    for _ in 0..30_000 {
        app.update();
        if let Some(outcome) = app.world_mut().resource_mut::<Outcomes>().0.pop() {
            return outcome;
        }
        thread::sleep(Duration::from_millis(1));
    }
    panic!("the build neither opened nor failed");
}

fn first_block(app: &App, dimension: Entity) -> String {
    let (circuit, catalog) = app
        .world()
        .entity(dimension)
        .components::<(&Circuit, &BlockCatalog)>();
    catalog.describe(circuit.get(BlockPos::default()))
}

#[test]
fn an_asset_opens_and_opens_again_when_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    build_of(&["red_wool", "lever"])
        .save(folder.path().join("a.schem"))
        .unwrap();
    let mut app = app_with_assets_in(folder.path());
    let handle = app.world().resource::<AssetServer>().load("a.schem");
    let dimension = app.world_mut().spawn(OpenBuild::asset(handle)).id();
    assert_eq!(next_outcome(&mut app), "2 blocks");
    assert_eq!(first_block(&app, dimension), "red_wool");
    assert_eq!(
        app.world().get::<Circuit>(dimension).unwrap().rules(),
        Rules::Java
    );

    build_of(&["blue_wool"])
        .save(folder.path().join("a.schem"))
        .unwrap();
    app.world().resource::<AssetServer>().reload("a.schem");
    assert_eq!(next_outcome(&mut app), "1 blocks");
    assert_eq!(first_block(&app, dimension), "blue_wool");
}

#[test]
fn a_bad_file_leaves_the_circuit_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let [good, bad] = ["good", "bad"].map(|name| folder.path().join(format!("{name}.mcstructure")));
    build_of(&["red_wool"]).save(&good).unwrap();
    fs::write(&bad, &fs::read(&good).unwrap()[..40]).unwrap();
    let mut app = app_with_assets_in(folder.path());
    let dimension = app.world_mut().spawn(OpenBuild::file(good)).id();
    app.update();
    let requests = app.world().resource::<WakeRequests>().to_vec();
    assert!(
        requests
            .iter()
            .any(|it| it.reason == "opening a redstone build")
    );
    assert_eq!(next_outcome(&mut app), "1 blocks");

    let asset = app
        .world()
        .resource::<AssetServer>()
        .load("bad.mcstructure");
    for open in [OpenBuild::file(bad), OpenBuild::asset(asset)] {
        app.world_mut().entity_mut(dimension).insert(open);
        assert!(next_outcome(&mut app).contains("the file is cut short"));
        let stage = app
            .world()
            .get::<OpenBuild>(dimension)
            .map(OpenBuild::stage);
        assert_eq!(stage, Some(OpenStage::Failed));
        assert_eq!(first_block(&app, dimension), "red_wool");
    }
}

#[test]
fn a_build_on_its_way_is_not_saved_and_does_not_overwrite_a_load() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.schem");
    build_of(&["red_wool"]).save(&path).unwrap();
    let level = || {
        let mut app = app_with_assets_in(folder.path());
        let yard = (SaveId::new("yard"), OpenBuild::file(&path));
        let yard = app.world_mut().spawn(yard).id();
        (app, yard)
    };

    let (mut app, yard) = level();
    let refusal = SavedGame::capture(app.world_mut()).unwrap_err().to_string();
    assert!(refusal.contains("`yard`") && refusal.contains("`OpenBuild`"));
    next_outcome(&mut app);
    let mut circuit = app.world_mut().get_mut::<Circuit>(yard).unwrap();
    circuit.set(BlockPos::new(5, 0, 0), Block::Lamp);
    let saved = SavedGame::capture(app.world_mut()).unwrap();

    let (mut at_once, yard) = level();
    saved.restore(at_once.world_mut()).unwrap();
    let open = at_once.world().get::<OpenBuild>(yard).unwrap();
    assert_eq!(open.stage(), OpenStage::Cancelled);
    assert_eq!(first_block(&at_once, yard), "red_wool");

    let (mut waiting, yard) = level();
    waiting.world_mut().commands().restore_game(saved);
    assert_eq!(next_outcome(&mut waiting), "1 blocks");
    assert_eq!(waiting.world().get::<Circuit>(yard).unwrap().len(), 2);
}

#[test]
fn a_build_arrives_again_if_the_game_goes_on_from_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.schem");
    build_of(&["red_wool"]).save(&path).unwrap();
    let mut app = app_with_assets_in(folder.path());
    let yard = app.world_mut().spawn(OpenBuild::file(path)).id();
    let before = Snapshot::capture(app.world_mut()).unwrap();
    next_outcome(&mut app);
    let after = Snapshot::capture(app.world_mut()).unwrap();

    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    for (snapshot, blocks) in [(&before, 0), (&after, 1), (&before, 0)] {
        snapshot.restore(app.world_mut()).unwrap();
        app.update();
        let yard = app.world().entity(yard);
        assert!(!yard.get::<OpenBuild>().unwrap().is_busy());
        assert_eq!(yard.get::<Circuit>().unwrap().len(), blocks);
    }
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    assert_eq!(next_outcome(&mut app), "1 blocks");
    assert_eq!(first_block(&app, yard), "red_wool");
}

#[test]
fn a_build_that_was_open_in_a_scene_is_not_opened_over_its_circuit() {
    let folder = tempfile::tempdir().unwrap();
    build_of(&["red_wool"])
        .save(folder.path().join("a.schem"))
        .unwrap();
    let [mut app, mut other] = [(); 2].map(|()| app_with_assets_in(folder.path()));
    let handle = app.world().resource::<AssetServer>().load("a.schem");
    let dimension = app.world_mut().spawn(OpenBuild::asset(handle)).id();
    next_outcome(&mut app);

    let dimension = crate::scenes::copy(&app, &mut other, &[dimension])[&dimension];
    let open = other.world().get::<OpenBuild>(dimension).unwrap();
    assert_eq!(open.stage(), OpenStage::Open);
    assert_eq!(open.path(), Some(Path::new("a.schem")));
    assert_eq!(first_block(&other, dimension), "red_wool");
}
