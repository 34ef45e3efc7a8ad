//! Resources and components in Bevy's scene files.

use std::any::TypeId;

use bevy::{
    asset::{AssetPath, LoadFromPath},
    prelude::*,
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_tickwork_snake::{prelude::*, *};
use serde::de::DeserializeSeed;

use crate::{TestApp, modern_on};

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
        panic!("snake should need no asset, but asks for `{path}`");
    }
}

/// Copies what `extract` takes, by way of a scene's text.
fn copy(from: &App, to: &mut App, extract: impl Fn(DynamicWorldBuilder) -> DynamicWorldBuilder) {
    let registry = from.world().resource::<AppTypeRegistry>().read();
    let scene = extract(DynamicWorldBuilder::from_world(from.world(), &registry)).build();
    let text = scene.serialize(&registry).unwrap();

    let registry = to.world().resource::<AppTypeRegistry>().clone();
    let reader = WorldDeserializer {
        type_registry: &registry.read(),
        load_from_path: &mut NoAssets,
    };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(&text).unwrap());
    let scene = scene.unwrap();
    scene
        .write_to_world(to.world_mut(), &mut default())
        .unwrap();
}

fn the_game(scene: DynamicWorldBuilder) -> DynamicWorldBuilder {
    scene
        .allow_resource::<SnakeSession>()
        .allow_resource::<SnakeSettings>()
        .allow_resource::<SnakeScores>()
        .allow_resource::<SnakeBots>()
        .allow_resource::<State<SnakeState>>()
        .allow_resource::<NextState<SnakeState>>()
        .extract_resources()
}

#[test]
fn a_game_goes_on_in_another_app() {
    let mut rules = modern_on(10, 8);
    rules.levels = vec![Level::new(1, 30)];
    let settings = SnakeSettings::new(rules).with_pilots([Pilot::CHAMPION]);
    for mut other in [TestApp::new(default()), TestApp::started(default())] {
        let mut app = TestApp::started(settings.clone().with_seed(3));
        let mut scores = app.world_mut().resource_mut::<SnakeScores>();
        scores.record("Modern", 1, 7);
        app.tick(50);
        copy(&app, &mut other, the_game);
        app.tick(100);
        other.tick(100);
        assert_eq!(other.board().moves(), 50);
        assert_eq!(other.session().save(), app.session().save());
        assert_eq!(*other.settings(), *app.settings());
        assert_eq!(other.scores().table("Modern", 1)[0].score, 7);
    }
}

#[test]
fn a_game_whose_bot_is_missing_pauses_and_says_so() {
    let mut app = TestApp::new(SnakeSettings::default().with_pilots([Pilot::bot("Mine")]));
    app.add_snake_bot("Mine", GreedyBot::default);
    app.command(SnakeCommand::Start);
    let mut other = TestApp::new(default());
    other.log_events::<SnakeRefused>();
    copy(&app, &mut other, the_game);
    other.tick(50);
    assert_eq!(other.state(), SnakeState::Paused);
    assert_eq!(other.events::<SnakeRefused>().len(), 1);
}

#[cfg(feature = "view")]
#[test]
fn a_view_and_its_controls_come_back() {
    let [mut app, mut other] =
        [(); 2].map(|()| TestApp::with(default(), SnakeViewPlugin::default()));
    let view = SnakeView::new(SnakeTheme::classic()).without_menus();
    let entity = app.world_mut().spawn(view.clone()).id();
    let mut controls = app.world_mut().resource_mut::<SnakeControls>();
    controls.keys.truncate(3);
    let controls = controls.clone();
    copy(&app, &mut other, |scene| {
        let scene = scene.allow_component::<SnakeView>().extract_entity(entity);
        scene.allow_resource::<SnakeControls>().extract_resources()
    });
    other.tick(1);
    let mut views = other.world_mut().query::<(&SnakeView, &Children)>();
    assert_eq!(views.single(other.world()).unwrap().0, &view);
    assert_eq!(other.world().resource::<SnakeControls>(), &controls);
}
