//! Runners and variables in scene files, and copied through reflection.

use std::{any::TypeId, fs};

use bevy::{
    ecs::entity::EntityHashMap,
    prelude::*,
    world_serialization::{DynamicWorld, DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_tickwork_script::{AwaitsSounds, SharedVariables, prelude::*};
use serde::de::DeserializeSeed;

use super::Game;
use crate::reader::node;

const TALE: &str = "\
<<declare $coins = 3>>
<<set $coins += 1>>
One.
<<wait 2>>
{$coins} coins and {dice(1000000)}.";

impl Game {
    /// A new app with what a scene file holds of `entity`, and that entity there.
    pub(super) fn through_scene(&mut self, entity: Entity) -> (Self, Entity) {
        let mut other = Self::new();
        let copy = self.write_scene(&[entity], &mut other)[&entity];
        (other, copy)
    }

    fn write_scene(&mut self, entities: &[Entity], other: &mut Self) -> EntityHashMap<Entity> {
        let registry = self.world().resource::<AppTypeRegistry>().read();
        let text = DynamicWorldBuilder::from_world(self.world(), &registry)
            .deny_all_resources()
            .allow_resource::<GlobalVariables>()
            .allow_resource::<SaveSlots>()
            .extract_entities(entities.iter().copied())
            .extract_resources()
            .build()
            .serialize(&registry)
            .unwrap();

        let registry = other.world().resource::<AppTypeRegistry>().clone();
        let reader = WorldDeserializer {
            type_registry: &registry.read(),
            load_from_path: &mut other.world().resource::<AssetServer>().clone(),
        };
        let mut input = ron::Deserializer::from_str(&text).unwrap();
        let scene: DynamicWorld = reader.deserialize(&mut input).unwrap();
        let mut map = EntityHashMap::new();
        scene.write_to_world(other.world_mut(), &mut map).unwrap();
        map
    }
}

#[test]
fn a_runner_goes_on_in_another_app() {
    let mut game = Game::new();
    let story = game.start(TALE);
    game.advance(story);
    game.after(5, story);
    let (mut other, copy) = game.through_scene(story);
    assert_eq!(other.number(copy, "$coins"), Some(4.0));
    assert_eq!([other.frames_left(copy), game.frames_left(story)], [15; 2]);
    assert_eq!(other.take_log(), [game.line(story)]);
}

#[test]
fn a_runner_that_has_not_started_starts_there() {
    let mut game = Game::new();
    let story = game.spawn("main.yarn", &node("{dice(1000000)}"));
    let (mut other, copy) = game.through_scene(story);
    game.update();
    other.update();
    assert_eq!(other.line(copy), game.line(story));
}

#[test]
fn scripts_and_tables_are_found_by_their_paths() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("a.adv", "Mira: Hello. #line:hi\nMira: Bye.");
    write(
        "de.strings.csv",
        "language,id,text\nde,line:hi,Mira: Hallo.\n",
    );
    let mut game = Game::in_folder(folder.path());
    let mut runner = ScriptRunner::new(game.world().load_asset("a.adv"));
    runner.set_translation(Some(game.world().load_asset("de.strings.csv")));
    let story = game.world_mut().spawn(runner).id();
    game.until(|game| {
        game.runner(story)
            .line()
            .is_some_and(|line| line.text() == "Hallo.")
    });

    let mut other = Game::in_folder(folder.path());
    let copy = game.write_scene(&[story], &mut other)[&story];
    other.until(|other| other.runner(copy).wait() == ScriptWait::Line);
    assert_eq!(other.line(copy), "Mira: Hallo.");
    assert_eq!(other.runner(copy).script().path(), Some(&"a.adv".into()));
    assert!(other.take_log().is_empty());
}

#[test]
fn the_other_components_and_resources_survive_too() {
    let mut game = Game::new();
    game.insert_resource(SaveSlots::new("saves"));
    let world = game.world_mut();
    world.resource_mut::<GlobalVariables>().set("$fame", 12);
    let holder = world.spawn((AwaitsSounds, UsesGlobalVariables)).id();
    let sharing = world.spawn(SharedVariables(holder)).id();

    let mut other = Game::new();
    other.world_mut().spawn_empty();
    let map = game.write_scene(&[holder, sharing], &mut other);
    let world = other.world();
    assert_eq!(
        world.get(map[&sharing]),
        Some(&SharedVariables(map[&holder]))
    );
    let holder = world.entity(map[&holder]);
    assert!(holder.contains::<AwaitsSounds>() && holder.contains::<UsesGlobalVariables>());
    assert_eq!(
        world.resource::<GlobalVariables>().get("$fame"),
        Some(&12.into())
    );
    assert_eq!(world.resource::<SaveSlots>(), &SaveSlots::new("saves"));
}

#[test]
fn a_reflected_copy_runs_on_a_new_entity_or_over_another_runner() {
    let mut game = Game::new();
    let story = game.start("<<wait 2>>\nLate.");
    game.after(5, story);
    let other = game.compile("other.adv", "say Other.");
    let world = game.world_mut();
    let targets = [world.spawn_empty().id(), world.spawn(other).id()];

    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let component = registry.get_type_data::<ReflectComponent>(TypeId::of::<ScriptRunner>());
    let component = component.unwrap();
    let value = component.reflect(world.entity(story)).unwrap().to_dynamic();
    component.insert(&mut world.entity_mut(targets[0]), &*value, &registry);
    component.apply(world.entity_mut(targets[1]), &*value);

    game.after(14, story);
    assert!(game.take_log().is_empty());
    game.update();
    assert_eq!(game.take_log(), ["Late."; 3]);
}
