//! A user's own types in a saved game.

mod effects;
mod entities;
mod failures;
mod games;
mod requests;

use super::{
    game::{Sprite, *},
    *,
};

/// By way of its file's text.
fn capture(app: &mut App) -> SavedGame {
    let saved = SavedGame::capture(app.world_mut()).unwrap();
    SavedGame::from_text(&saved.to_text().unwrap()).unwrap()
}

fn refusal(app: &mut App) -> String {
    SavedGame::capture(app.world_mut()).unwrap_err().to_string()
}

#[test]
fn loading_replaces_the_game_however_often_it_is_done() {
    let mut app = game();
    let hero = spawn(&mut app, (SaveId::new("hero"), Health(1), Sprite));
    let rat = spawn(&mut app, Health(2));
    app.insert_resource(Purse(9)).update();
    let saved = capture(&mut app);

    app.update();
    app.world_mut().entity_mut(hero).remove::<Health>();
    app.world_mut().despawn(rat);
    app.world_mut().remove_resource::<Purse>();
    spawn(&mut app, Health(3));
    for _ in 0..3 {
        saved.restore(app.world_mut()).unwrap();
        assert_eq!(healths(&mut app), [1, 2]);
        assert_eq!(app.world().resource::<Purse>(), &Purse(9));
        assert_eq!(tick(&app), 1);
    }
    assert_eq!(with_health(&mut app, 1), hero);
}

#[test]
fn what_the_save_lacks_is_taken_away() {
    let mut app = game();
    let hero = spawn(&mut app, SaveId::new("hero"));
    let saved = capture(&mut app);
    app.insert_resource(Purse(1));
    app.world_mut().entity_mut(hero).insert(Health(1));

    saved.restore(app.world_mut()).unwrap();
    assert_eq!(healths(&mut app), [0; 0]);
    assert!(!app.world().contains_resource::<Purse>());
}

#[test]
fn references_lead_to_the_same_entities_in_a_fresh_app() {
    let mut app = game();
    let (rat, ghost) = (spawn(&mut app, Health(2)), spawn(&mut app, ()));
    let waypoint = spawn(&mut app, Transform::from_xyz(1.0, 2.0, 3.0));
    let grudges = Grudges {
        worst: Some(ghost),
        all: [(rat, 5), (waypoint, 6)].into(),
    };
    spawn(&mut app, (Health(1), grudges));
    app.world_mut().despawn(ghost);
    let saved = capture(&mut app);

    let mut fresh = game();
    for _ in 0..10 {
        spawn(&mut fresh, Sprite);
    }
    saved.restore(fresh.world_mut()).unwrap();
    let [hero, rat] = [1, 2].map(|health| with_health(&mut fresh, health));
    let mut waypoints = fresh.world_mut().query::<(Entity, &Transform)>();
    let (waypoint, place) = waypoints.single(fresh.world()).unwrap();
    assert_eq!(place.translation, Vec3::new(1.0, 2.0, 3.0));
    let grudges = Grudges {
        worst: Some(Entity::PLACEHOLDER),
        all: [(rat, 5), (waypoint, 6)].into(),
    };
    assert_eq!(fresh.world().get(hero), Some(&grudges));
}

#[test]
fn observers_hear_only_of_what_changed_and_the_save_has_the_last_word() {
    let mut app = game();
    let hurt = spawn(&mut app, Health(1));
    spawn(&mut app, Health(2));
    app.insert_resource(Purse(9));
    let saved = capture(&mut app);
    app.world_mut().entity_mut(hurt).insert(Health(0));

    app.add_observer(
        move |insert: On<Insert, Health>, mut purse: ResMut<Purse>, mut commands: Commands| {
            purse.0 += 1;
            if insert.entity == hurt {
                commands.entity(hurt).insert(Sprite);
                commands.spawn(Respawnable);
            }
        },
    );
    saved.restore(app.world_mut()).unwrap();
    let world = app.world_mut();
    assert!(world.entity(hurt).contains::<Sprite>());
    assert_eq!(world.query::<&Respawnable>().iter(world).count(), 0);
    assert_eq!(world.resource::<Purse>(), &Purse(9));
}

#[test]
fn a_passive_component_has_no_entity_saved() {
    #[derive(Component, Reflect, Debug, PartialEq)]
    struct Tint(u8);

    let mut app = game();
    app.save_passive_component::<Tint>()
        .save_component::<Transform>();
    let hero = spawn(&mut app, (Health(1), Tint(1)));
    let menu = spawn(&mut app, (Sprite, Transform::default(), Tint(1)));
    let saved = capture(&mut app);
    for entity in [hero, menu] {
        app.world_mut().entity_mut(entity).insert(Tint(2));
    }

    saved.restore(app.world_mut()).unwrap();
    let tints = [hero, menu].map(|entity| app.world().get::<Tint>(entity));
    assert_eq!(tints, [Some(&Tint(1)), Some(&Tint(2))]);
}
