//! Which entities are saved, and how they are found again.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

#[test]
fn a_fresh_app_keeps_the_entities_that_it_spawned_under_the_same_id() {
    let level = |app: &mut App| {
        ["gate", "coin"].map(|id| spawn(app, (SaveId::new(id), Name::new("thing"), Sprite)))
    };
    let mut app = game();
    let [gate, coin] = level(&mut app);
    let place = Transform::from_xyz(0.0, 3.0, 0.0).with_scale(Vec3::splat(2.0));
    app.world_mut().entity_mut(gate).insert((place, Disabled));
    app.world_mut().despawn(coin);
    let saved = capture(&mut app);

    let mut fresh = game();
    spawn(&mut fresh, Name::new("thing"));
    let [gate, coin] = level(&mut fresh);
    saved.restore(fresh.world_mut()).unwrap();
    let gate = fresh.world().entity(gate);
    assert!(gate.contains::<Sprite>() && gate.contains::<Disabled>());
    assert_eq!(gate.get(), Some(&place));
    assert!(fresh.world().get_entity(coin).is_err());
}

#[test]
fn an_entity_of_another_app_is_not_mistaken_for_one_with_the_same_number() {
    let (mut app, mut fresh) = (game(), game());
    let (rat, menu) = (spawn(&mut app, Health(1)), spawn(&mut fresh, Sprite));
    assert_eq!(rat, menu);
    capture(&mut app).restore(fresh.world_mut()).unwrap();
    assert_ne!(with_health(&mut fresh, 1), menu);
}

#[test]
fn an_entity_that_would_lose_something_is_refused_until_the_game_says_what_to_do() {
    let remedies: [fn(&mut EntityWorldMut); 3] = [
        |entity| _ = entity.insert(SaveId::new("rat")),
        |entity| _ = entity.insert(Respawnable),
        |entity| _ = entity.insert(Unsaved),
    ];
    for remedy in remedies {
        let mut app = game();
        let rat = spawn(&mut app, (Name::new("Rat"), Health(1), Sprite));
        let message = refusal(&mut app);
        assert!(message.contains("`Rat`") && message.contains("`Sprite`"));
        remedy(&mut app.world_mut().entity_mut(rat));
        capture(&mut app);
    }

    let mut app = game();
    let mut rat = app.world_mut().spawn(Health(1));
    rat.observe(|_: On<Remove, Health>| {});
    assert!(refusal(&mut app).contains("its observer would be lost"));
}

#[test]
fn required_components_are_not_lost() {
    #[derive(Component, Reflect)]
    #[require(Sprite)]
    struct Bullet;

    let [mut app, mut fresh] = [game(), game()];
    app.save_component::<Bullet>();
    fresh.save_component::<Bullet>();
    spawn(&mut app, (Bullet, Health(1)));
    capture(&mut app).restore(fresh.world_mut()).unwrap();
    let bullet = with_health(&mut fresh, 1);
    assert!(fresh.world().entity(bullet).contains::<Sprite>());
}

#[test]
fn what_is_unsaved_is_left_alone_with_its_descendants() {
    let mut app = game();
    let menu = spawn(&mut app, (Unsaved, children![children![Health(1)]]));
    let saved = capture(&mut app);
    spawn(&mut app, (Health(2), ChildOf(menu)));
    saved.restore(app.world_mut()).unwrap();
    assert_eq!(healths(&mut app), [1, 2]);

    let mut fresh = game();
    saved.restore(fresh.world_mut()).unwrap();
    assert_eq!(healths(&mut fresh), [0; 0]);

    let (worst, all) = (Some(menu), default());
    spawn(&mut app, Grudges { worst, all });
    assert!(refusal(&mut app).contains("it is `Unsaved`"));
}

#[test]
fn children_come_back_in_order_even_from_a_parent_that_has_to_go() {
    let mut app = game();
    let [first, second] = ["sword", "shield"].map(|id| spawn(&mut app, (SaveId::new(id), Sprite)));
    let chest = spawn(&mut app, Health(1));
    app.world_mut()
        .entity_mut(chest)
        .add_children(&[second, first]);
    let saved = capture(&mut app);

    let thief = spawn(&mut app, (Respawnable, Health(2)));
    let sack = spawn(&mut app, (Sprite, ChildOf(thief)));
    app.world_mut().entity_mut(second).insert(ChildOf(sack));
    saved.restore(app.world_mut()).unwrap();
    let children = app.world().get::<Children>(chest).unwrap();
    assert_eq!(**children, [second, first]);
    assert!(app.world().entity(second).contains::<Sprite>());
    assert_eq!(healths(&mut app), [1]);
}

#[test]
fn two_entities_with_one_id_are_refused() {
    let mut app = game();
    for _ in 0..2 {
        spawn(&mut app, SaveId::new("crate"));
    }
    let message = refusal(&mut app);
    assert!(message.contains("`crate`") && message.contains("same `SaveId`"));
}

#[test]
fn a_plugins_permanent_entity_outlives_a_save_from_before_the_plugin() {
    use bevy_tickwork_core::{
        GameSaveError, LoadedEntities, PartComponents, SavePart, SavedEntities,
    };

    #[derive(serde::Serialize, serde::Deserialize)]
    struct Scenery;

    impl SaveFile for Scenery {
        const KIND: &str = "scenery";
        const VERSION: u32 = 1;
    }

    impl SavePart for Scenery {
        fn add_states(_: &mut App) {}

        fn declare(components: &mut PartComponents) {
            components.permanent::<Sprite>();
        }

        fn capture(_: &World, _: &mut SavedEntities) -> Result<Self, GameSaveError> {
            Ok(Self)
        }

        fn restore(self, _: &mut World, _: &LoadedEntities) {}
    }

    let saved = capture(&mut game());
    let mut app = game();
    app.add_save_part::<Scenery>();
    let sky = spawn(&mut app, (SaveId::new("sky"), Sprite));
    let coin = spawn(&mut app, SaveId::new("coin"));
    saved.restore(app.world_mut()).unwrap();
    assert!(app.world().get_entity(sky).is_ok() && app.world().get_entity(coin).is_err());
}

#[test]
fn a_transform_comes_back_to_the_bit() {
    let place = Transform::from_xyz(-0.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(-0.0));
    let mut app = game();
    let hero = spawn(&mut app, (SaveId::new("hero"), place));
    let saved = capture(&mut app);
    app.world_mut().entity_mut(hero).insert(Transform::IDENTITY);
    saved.restore(app.world_mut()).unwrap();
    let loaded = app.world().get::<Transform>(hero).unwrap();
    assert_eq!(format!("{loaded:?}"), format!("{place:?}"));
}

#[test]
fn an_entity_that_is_only_referred_to_does_not_pile_up() {
    let mut app = game();
    let (worst, all) = (Some(spawn(&mut app, Transform::default())), default());
    let parent = spawn(&mut app, Transform::default());
    spawn(&mut app, (Grudges { worst, all }, ChildOf(parent)));
    let saved = capture(&mut app);

    let mut fresh = game();
    for _ in 0..3 {
        saved.restore(fresh.world_mut()).unwrap();
        let world = fresh.world_mut();
        assert_eq!(world.query::<&Transform>().iter(world).count(), 2);
    }
}

#[test]
fn a_load_despawns_nothing_that_it_could_not_bring_back() {
    let mut app = game();
    let rig = spawn(&mut app, Transform::default());
    let camera = spawn(&mut app, (Sprite, ChildOf(rig)));
    let folder = spawn(&mut app, Name::new("Bullets"));
    let saved = capture(&mut app);

    app.world_mut().entity_mut(rig).insert(Health(1));
    spawn(&mut app, (Health(2), ChildOf(folder)));
    saved.restore(app.world_mut()).unwrap();
    assert!(app.world().get_entity([rig, camera, folder]).is_ok());
    assert_eq!(healths(&mut app), [1]);
}
