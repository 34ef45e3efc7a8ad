//! All of our components and resources at once, through one of Bevy's scene files.

use std::any::TypeId;

use bevy::{
    asset::{AssetPath, LoadFromPath},
    prelude::*,
    world_serialization::{DynamicWorldBuilder, WorldFilter, serde::WorldDeserializer},
};
use bevy_tickwork::prelude::*;
use serde::de::DeserializeSeed;

use super::{Run, game};

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
        panic!("the game should need no asset, but asks for `{path}`");
    }
}

fn to_scene_text(world: &World) -> String {
    let registry = world.resource::<AppTypeRegistry>().read();
    let filter = registry
        .iter()
        .filter(|registration| {
            let path = registration.type_info().type_path();
            path.contains("bevy_tickwork") || path.starts_with("collection")
        })
        .fold(WorldFilter::deny_all(), |filter, registration| {
            filter.allow_by_id(registration.type_id())
        });
    DynamicWorldBuilder::from_world(world, &registry)
        .with_component_filter(filter.clone().allow::<Transform>())
        .with_resource_filter(filter)
        .extract_entities(world.iter_entities().map(|entity| entity.id()))
        .extract_resources()
        .remove_empty_entities()
        .build()
        .serialize(&registry)
        .unwrap()
}

fn spawn_scene(world: &mut World, text: &str) {
    let registry = world.resource::<AppTypeRegistry>().clone();
    let deserializer = WorldDeserializer {
        type_registry: &registry.read(),
        load_from_path: &mut NoAssets,
    };
    let mut input = ron::Deserializer::from_str(text).unwrap();
    let scene = deserializer.deserialize(&mut input).unwrap();
    scene.write_to_world(world, &mut default()).unwrap();
}

#[test]
fn a_whole_game_plays_on_from_a_scene_file() {
    let mut original = Run::new(game::new(2), 60.0);
    original.run_until(60);
    let text = to_scene_text(original.0.world());

    let mut without_level = game::new(2);
    let mut schedules = without_level.world_mut().resource_mut::<Schedules>();
    schedules.remove(Startup);
    let mut copy = Run::new(without_level, 60.0);
    spawn_scene(copy.0.world_mut(), &text);
    assert_eq!(copy.0.world().resource::<GameTick>().get(), original.tick());

    let lines = copy.finish(original.tick());
    for event in ["fired", "tween ended", "power", "ate", "said"] {
        assert!(lines.iter().any(|it| it.1.contains(event)), "no `{event}`");
    }
}
