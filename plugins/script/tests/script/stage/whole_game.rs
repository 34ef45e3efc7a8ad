//! The stage in the save of a whole game.

use bevy::{
    prelude::{
        KeyCode::{KeyB, Space},
        *,
    },
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_tickwork_core::prelude::*;
use bevy_tickwork_script::{StageKeys, StageLanguages, StageSettings, StageTheme, prelude::*};
use serde::de::DeserializeSeed;

use super::test_app::StageApp;

const STORY: &str = "Mira: First.\ndo pay\nMira: Second.\nMira: Third.";

#[test]
fn it_follows_a_load_in_the_running_game_and_is_spawned_by_one() {
    let mut stage = StageApp::new(STORY);
    let saved = SavedGame::capture(stage.app.world_mut()).unwrap();
    stage.press([Space, KeyB]);
    saved.restore(stage.app.world_mut()).unwrap();
    stage.settle();
    assert!(stage.shows("First.") && !stage.shows("Second."));

    let mut stage = StageApp::new(STORY);
    let world = stage.app.world_mut();
    saved.restore(world).unwrap();
    let mut stages = world.query_filtered::<Entity, With<ScriptStage>>();
    stage.entity = stages.single(world).unwrap();
    stage.run_until(|stage| stage.shows("First."));
    stage.press([Space]);
    assert_eq!(stage.runner().line().unwrap().text(), "Second.");
}

#[test]
fn the_backlog_does_not_go_back_past_a_command() {
    let mut stage = StageApp::new(STORY);
    stage.press([Space, Space, KeyB]);
    stage.click("First.");
    assert!(!stage.shows("Go back to this point?"));
    stage.click("Second.");
    assert!(stage.shows("Go back to this point?"));
}

#[test]
fn its_components_survive_a_scene_file() {
    let mut stage = StageApp::new(STORY);
    let table = stage.app.world().load_asset("de.strings.csv");
    stage.get_mut::<StageLanguages>().push(table);
    stage.get_mut::<StageTheme>().text_size = 31.0;
    let world = stage.app.world();
    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let scene = DynamicWorldBuilder::from_world(world, &registry)
        .deny_all_components()
        .allow_component::<ScriptStage>()
        .allow_component::<StageKeys>()
        .allow_component::<StageLanguages>()
        .allow_component::<StageSettings>()
        .allow_component::<StageTheme>()
        .extract_entity(stage.entity);
    let text = scene.build().serialize(&registry).unwrap();

    let mut other = StageApp::new(STORY);
    let other = other.app.world_mut();
    let reader = WorldDeserializer {
        type_registry: &registry,
        load_from_path: &mut other.resource::<AssetServer>().clone(),
    };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(&text).unwrap());
    let mut map = default();
    scene.unwrap().write_to_world(other, &mut map).unwrap();

    let (old, new) = (world.entity(stage.entity), other.entity(map[&stage.entity]));
    assert_eq!(new.get::<ScriptStage>(), old.get());
    assert_eq!(new.get::<StageKeys>(), old.get());
    assert_eq!(new.get::<StageSettings>(), old.get());
    assert_eq!(new.get::<StageTheme>(), old.get());
    assert_eq!(
        new.get::<StageLanguages>().unwrap()[0].path(),
        Some(&"de.strings.csv".into())
    );
}
