//! What real games are made of: relationships, observers, states, timers and handles.

use bevy::state::app::StatesPlugin;

use super::*;

#[derive(Component, Reflect)]
#[relationship(relationship_target = Contents)]
struct InBag(Entity);

#[derive(Component, Reflect)]
#[relationship_target(relationship = InBag, linked_spawn)]
struct Contents(Vec<Entity>);

fn game_with_bags() -> App {
    let mut app = game();
    app.save_relationship::<InBag>();
    app
}

fn contents(app: &mut App, bag_health: u32) -> Vec<u32> {
    let bag = with_health(app, bag_health);
    let items = app.world().get::<Contents>(bag).unwrap().iter();
    let health_of = |item| app.world().get::<Health>(item).unwrap().0;
    items.map(health_of).collect()
}

#[test]
fn a_relationship_comes_back_in_order() {
    let mut app = game_with_bags();
    let bag = spawn(&mut app, Health(100));
    let items = [1, 2, 3, 4].map(|health| spawn(&mut app, Health(health)));
    let put_in_bag = |app: &mut App, index: usize| {
        app.world_mut().entity_mut(items[index]).insert(InBag(bag));
    };
    for index in [0, 1, 2, 0] {
        put_in_bag(&mut app, index);
    }
    let saved = capture(&mut app);
    put_in_bag(&mut app, 3);
    put_in_bag(&mut app, 1);

    for mut app in [app, game_with_bags()] {
        for _ in 0..2 {
            saved.restore(app.world_mut()).unwrap();
            assert_eq!(contents(&mut app, 100), [2, 3, 1]);
        }
    }
}

#[test]
fn an_item_outlives_a_bag_that_the_load_takes_away() {
    let mut app = game_with_bags();
    let sword = spawn(&mut app, (SaveId::new("sword"), Sprite));
    let saved = capture(&mut app);
    let bag = spawn(&mut app, Health(100));
    app.world_mut().entity_mut(sword).insert(InBag(bag));

    saved.restore(app.world_mut()).unwrap();
    assert!(app.world().get_entity(bag).is_err());
    assert!(app.world().get::<Sprite>(sword).is_some());
}

#[test]
#[should_panic = "`Contents` is one side of a relationship"]
fn a_relationship_is_not_saved_as_plain_components() {
    game().save_component::<Contents>();
}

#[test]
fn observers_rebuild_sprites_and_parts_once() {
    #[derive(Component, Reflect)]
    #[require(Respawnable)]
    struct Tank;

    let tank_game = || {
        let mut app = game();
        app.save_component::<Tank>().add_observer(
            |add: On<Add, Tank>, places: Query<&Transform>, mut commands: Commands| {
                assert_eq!(places.get(add.entity).unwrap().translation, Vec3::X);
                let turret = (Respawnable, Health(10));
                let parts = (Sprite, children![Sprite, turret]);
                commands.entity(add.entity).insert(parts);
            },
        );
        app
    };
    let mut app = tank_game();
    spawn(&mut app, (Tank, Transform::from_translation(Vec3::X)));
    let turret = with_health(&mut app, 10);
    app.world_mut().entity_mut(turret).insert(Health(4));
    let saved = capture(&mut app);

    for mut app in [app, tank_game()] {
        for _ in 0..2 {
            saved.restore(app.world_mut()).unwrap();
            assert_eq!(healths(&mut app), [4]);
            let world = app.world_mut();
            assert_eq!(world.query::<&Sprite>().iter(world).len(), 2);
            assert_eq!(world.query::<&Children>().single(world).unwrap().len(), 2);
        }
    }
}

#[test]
fn a_level_is_loaded_on_entering_its_state_and_goes_on_leaving_it() {
    #[derive(States, Reflect, Debug, Default, Clone, PartialEq, Eq, Hash)]
    enum Screen {
        #[default]
        Menu,
        Level,
    }

    fn go_to(app: &mut App, screen: Screen) {
        app.insert_resource(NextState::Pending(screen)).update();
    }

    let mut app = game();
    app.add_plugins(StatesPlugin)
        .init_state::<Screen>()
        .save_passive_component::<DespawnOnExit<Screen>>()
        .add_systems(OnEnter(Screen::Level), |mut commands: Commands| {
            commands.spawn((SaveId::new("hero"), Health(9), DespawnOnExit(Screen::Level)));
        });
    go_to(&mut app, Screen::Level);
    let hero = with_health(&mut app, 9);
    app.world_mut().entity_mut(hero).insert(Health(1));
    spawn(&mut app, (Health(2), DespawnOnExit(Screen::Level)));
    let saved = capture(&mut app);
    go_to(&mut app, Screen::Menu);

    app.add_systems(OnEnter(Screen::Level), move |mut commands: Commands| {
        commands.restore_game(saved.clone());
    });
    go_to(&mut app, Screen::Level);
    assert_eq!(healths(&mut app), [1, 2]);
    go_to(&mut app, Screen::Menu);
    assert!(healths(&mut app).is_empty());
}

#[test]
fn a_bevy_timer_goes_on_where_it_was() {
    #[derive(Component, Reflect)]
    struct Fuse(Timer);

    let mut timer = Timer::new(7 * TICK, TimerMode::Repeating);
    timer.tick(9 * TICK + Duration::from_nanos(1));
    let [mut app, mut fresh] = [game(), game()];
    spawn(app.save_component::<Fuse>(), Fuse(timer.clone()));
    let world = fresh.save_component::<Fuse>().world_mut();
    capture(&mut app).restore(world).unwrap();
    assert_eq!(world.query::<&Fuse>().single(world).unwrap().0, timer);
}

#[test]
fn a_handle_is_refused_by_name() {
    #[derive(Asset, TypePath)]
    struct Picture;

    #[derive(Component, Reflect)]
    struct Portrait(Handle<Picture>);

    let mut app = game();
    let handle = Assets::<Picture>::default().add(Picture);
    spawn(app.save_component::<Portrait>(), Portrait(handle));
    assert!(refusal(&mut app).contains("`Portrait`"));
}
