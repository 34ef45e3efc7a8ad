//! Dimensions and blocks in Bevy's scene files.

use bevy::{
    ecs::entity::EntityHashMap,
    prelude::*,
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_tickwork_redstone::{BlockCatalog, Rules, prelude::*};
use serde::de::DeserializeSeed;

use crate::{board::*, game::Game};

/// Copies entities by way of a scene's text, and returns what each has become.
pub fn copy(from: &App, to: &mut App, entities: &[Entity]) -> EntityHashMap<Entity> {
    let registry = from.world().resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(from.world(), &registry);
    let scene = scene.extract_entities(entities.iter().copied()).build();
    let text = scene.serialize(&registry).unwrap();

    let registry = to.world().resource::<AppTypeRegistry>().clone();
    let reader = WorldDeserializer {
        type_registry: &registry.read(),
        load_from_path: &mut to.world().resource::<AssetServer>().clone(),
    };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(&text).unwrap());
    let mut map = default();
    scene
        .unwrap()
        .write_to_world(to.world_mut(), &mut map)
        .unwrap();
    to.world_mut().flush();
    map
}

#[test]
fn a_dimension_and_its_blocks_go_on_in_another_app() {
    for (is_main, ticks) in [true, false]
        .into_iter()
        .flat_map(|it| (1..40).step_by(3).map(move |ticks| (it, ticks)))
    {
        let mut game = Game::new(Rules::Bedrock);
        let row = [LEVER, repeater(2), piston(true), Block::GLASS];
        let mut entities = game.spawn_row(row).to_vec();
        let mut dimension = game.main();
        if !is_main {
            dimension = game.world_mut().spawn(Circuit::default()).id();
            for &block in &entities {
                game.world_mut()
                    .entity_mut(block)
                    .insert(InDimension(dimension));
            }
        }
        let mut catalog = BlockCatalog::default();
        let wool = catalog.parse("red_wool").unwrap();
        let mut holder = game.world_mut().entity_mut(dimension);
        let mut circuit = holder.insert(catalog).get_mut::<Circuit>().unwrap();
        circuit.set(at(9), wool);
        circuit.watch(at(1));
        game.click(entities[0]);
        game.run(ticks);

        let mut other = Game::new(Rules::Java);
        entities.push(dimension);
        let copied = copy(&game, &mut other, &entities)[&dimension];
        assert_eq!(other.main() == copied, is_main);
        for _ in 0..40 {
            game.run(1);
            other.run(1);
            assert_eq!(other.blocks(), game.blocks(), "{is_main} {ticks}");
        }
        let text =
            |game: &Game, entity| ron::to_string(game.world().get::<Circuit>(entity).unwrap());
        assert_eq!(text(&other, copied), text(&game, dimension));
        let catalog = other.world().get::<BlockCatalog>(copied).unwrap();
        assert_eq!(catalog.describe(wool), "red_wool");

        other.capture();
        other.world_mut().despawn(copied);
        assert_eq!(other.blocks().is_empty(), !is_main);
    }
}

#[cfg(feature = "view")]
#[test]
fn a_view_and_an_editor_come_back() {
    use bevy_tickwork_redstone::{RedstoneEditor, Slice};

    let [mut game, mut other] = [(); 2].map(|()| {
        let mut game = Game::new(Rules::Bedrock);
        game.register_type::<(CircuitView, RedstoneEditor)>();
        game
    });
    let mut view = CircuitView::default();
    let slice = Some(Slice::up_to(3));
    view.slice = slice;
    let editor = (RedstoneEditor::default(), view, row(Rules::Java, [LEVER]));
    let editor = game.world_mut().spawn(editor).id();
    let editor = copy(&game, &mut other, &[editor])[&editor];
    let editor = other.world().entity(editor);
    let (view, circuit, _) = editor.components::<(&CircuitView, &Circuit, &RedstoneEditor)>();
    assert_eq!((view.slice, circuit.block(at(0))), (slice, LEVER));
}
