//! Which entities a snapshot brings back, takes away and leaves alone.

use bevy_tickwork_core::present_entity;

use super::*;

fn children(app: &App, parent: Entity) -> Vec<u32> {
    let children = app.world().get::<Children>(parent).into_iter().flatten();
    let healths = children.filter_map(|&child| app.world().get::<Health>(child));
    healths.map(|health| health.0).collect()
}

#[test]
fn references_follow_an_entity_that_is_spawned_anew() {
    let mut app = game();
    let first_rat = spawn(&mut app, Health(2));
    let grudges = |rat| Grudges {
        worst: Some(rat),
        all: [(rat, 5)].into(),
    };
    let hero = spawn(&mut app, grudges(first_rat));
    let before = capture(&mut app);

    for _ in 0..3 {
        let rat = with_health(&mut app, 2);
        app.world_mut().despawn(rat);
        restore(&mut app, &before);
        let rat = with_health(&mut app, 2);
        assert_eq!(app.world().get(hero), Some(&grudges(rat)));
        assert_eq!(present_entity(app.world(), first_rat), rat);
    }
}

#[test]
fn an_entity_that_the_game_has_spawned_again_under_its_id_is_kept() {
    let mut app = game();
    let spawn_door =
        |app: &mut App, health| spawn(app, (SaveId::new("door"), Health(health), Sprite));
    let old_door = spawn_door(&mut app, 1);
    let (worst, all) = (Some(old_door), default());
    let hero = spawn(&mut app, Grudges { worst, all });
    let before = capture(&mut app);
    app.world_mut().despawn(old_door);
    let door = spawn_door(&mut app, 2);
    let after = capture(&mut app);

    for (snapshot, health) in [(&before, 1), (&after, 2), (&before, 1)] {
        restore(&mut app, snapshot);
        assert_eq!(healths(&mut app), [health]);
        assert_eq!(with_health(&mut app, health), door);
    }
    assert!(app.world().entity(door).contains::<Sprite>());
    assert_eq!(app.world().get::<Grudges>(hero).unwrap().worst, Some(door));
}

#[test]
fn a_tree_comes_back_whole_and_in_order() {
    let mut app = game();
    let root = spawn(&mut app, (Health(9), Transform::from_xyz(1.0, 2.0, 3.0)));
    let [first, ..] = [1, 2, 3].map(|health| spawn(&mut app, (Health(health), ChildOf(root))));
    let before = capture(&mut app);

    app.world_mut().entity_mut(root).add_child(first);
    assert_eq!(children(&app, root), [2, 3, 1]);
    restore(&mut app, &before);
    assert_eq!(children(&app, root), [1, 2, 3]);

    app.world_mut().despawn(root);
    restore(&mut app, &before);
    let root = with_health(&mut app, 9);
    assert_eq!(children(&app, root), [1, 2, 3]);
    assert_eq!(
        app.world().get(root),
        Some(&Transform::from_xyz(1.0, 2.0, 3.0))
    );
}

#[test]
fn a_later_parent_does_not_take_an_earlier_child_with_it() {
    let mut app = game();
    let hero = spawn(&mut app, (SaveId::new("hero"), Health(1), Sprite));
    let before = capture(&mut app);
    let cart = spawn(&mut app, Health(2));
    app.world_mut().entity_mut(cart).add_child(hero);

    restore(&mut app, &before);
    assert_eq!(healths(&mut app), [1]);
    assert!(app.world().entity(hero).contains::<Sprite>());
}

#[test]
fn scenery_that_joined_the_game_later_is_kept() {
    let mut app = game();
    let tree = spawn(&mut app, (Sprite, Transform::from_xyz(1.0, 0.0, 0.0)));
    let before = capture(&mut app);
    app.world_mut().entity_mut(tree).insert(Health(5));
    let _joined = capture(&mut app);
    app.world_mut().entity_mut(tree).insert(Transform::IDENTITY);

    restore(&mut app, &before);
    assert_eq!(healths(&mut app), [0; 0]);
    let place = app.world().get::<Transform>(tree).unwrap();
    assert_eq!(place.translation.x, 1.0);
}

#[test]
fn what_a_later_component_required_goes_with_it() {
    #[derive(Component, Reflect)]
    #[require(Sprite)]
    struct Burning;

    let mut app = game();
    app.save_component::<Burning>();
    let plain = spawn(&mut app, Health(1));
    let drawn = spawn(&mut app, (Respawnable, Sprite));
    let before = capture(&mut app);
    for entity in [plain, drawn] {
        app.world_mut().entity_mut(entity).insert(Burning);
    }
    let after = capture(&mut app);

    for (snapshot, expected) in [(&before, false), (&after, true), (&before, false)] {
        restore(&mut app, snapshot);
        let has_sprite = [plain, drawn].map(|it| app.world().entity(it).contains::<Sprite>());
        assert_eq!(has_sprite, [expected, true]);
    }
}

#[test]
fn what_is_unsaved_is_left_alone() {
    let mut app = game();
    let menu = spawn(&mut app, Unsaved);
    let button = spawn(&mut app, (Health(1), ChildOf(menu)));
    let before = capture(&mut app);
    app.world_mut().entity_mut(button).insert(Health(2));
    spawn(&mut app, (Unsaved, Health(3)));
    assert_eq!(capture(&mut app).checksum(), before.checksum());

    restore(&mut app, &before);
    assert_eq!(healths(&mut app), [2, 3]);
}

#[test]
fn an_entity_that_would_lose_something_is_named_and_nothing_changes() {
    let mut app = earning_game();
    let rat = spawn(&mut app, (Name::new("rat"), Health(2), Sprite));
    let before = capture(&mut app);
    app.world_mut().despawn(rat);
    run(&mut app, 3);

    let error = before.restore(app.world_mut()).unwrap_err().to_string();
    assert!(
        error.contains("`rat`") && error.contains("`Sprite`"),
        "{error}"
    );
    assert_eq!((tick(&app), purse(&app)), (3, 3));
    assert!(!app.world().resource::<GameTick>().is_restoring());
}

#[test]
fn the_game_is_told_which_entities_it_must_dress_again() {
    let mut app = game();
    app.add_observer(|restored: On<GameRestored>, mut commands: Commands| {
        for &entity in &restored.spawned {
            commands.entity(entity).insert(Sprite);
        }
    });
    let rat = spawn(&mut app, (Respawnable, Health(2), Sprite));
    let plain = spawn(&mut app, Health(1));
    let before = capture(&mut app);
    app.world_mut().despawn(rat);

    restore(&mut app, &before);
    let rat = with_health(&mut app, 2);
    assert!(app.world().entity(rat).contains::<Sprite>());
    assert!(!app.world().entity(plain).contains::<Sprite>());
}

#[test]
fn an_entity_is_missed_though_it_lost_its_state_just_before_its_despawn() {
    let mut app = game();
    let empty = capture(&mut app);
    let rat = spawn(&mut app, Health(1));
    let before = capture(&mut app);
    app.world_mut().entity_mut(rat).remove::<Health>();
    app.world_mut().despawn(rat);
    assert_eq!(capture(&mut app).checksum(), empty.checksum());

    restore(&mut app, &before);
    assert_eq!(healths(&mut app), [1]);
}

#[test]
fn a_disabling_component_of_the_users_hides_no_change() {
    #[derive(Component, Reflect)]
    struct Frozen;

    let mut app = game();
    app.world_mut().register_disabling_component::<Frozen>();
    app.save_component::<Frozen>();
    let rat = spawn(&mut app, Health(1));
    let before = capture(&mut app);
    app.world_mut().get_mut::<Health>(rat).unwrap().0 = 2;
    app.world_mut().entity_mut(rat).insert(Frozen);

    restore(&mut app, &before);
    assert_eq!(healths(&mut app), [1]);
}

#[test]
fn an_entity_that_was_unsaved_for_a_while_is_still_the_same() {
    let mut app = game();
    let menu = spawn(&mut app, Unsaved);
    let sword = spawn(&mut app, (Health(1), Sprite));
    let before = capture(&mut app);
    app.world_mut().entity_mut(sword).insert(ChildOf(menu));
    let meanwhile = capture(&mut app);
    app.world_mut()
        .entity_mut(sword)
        .remove::<ChildOf>()
        .insert(Health(2));

    restore(&mut app, &meanwhile);
    assert!(app.world().entity(sword).contains::<Sprite>());
    restore(&mut app, &before);
    assert_eq!(healths(&mut app), [1]);
    assert_eq!(with_health(&mut app, 1), sword);
}
