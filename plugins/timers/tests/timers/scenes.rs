//! Timers in Bevy's scene files.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
    world_serialization::{DynamicWorldBuilder, serde::WorldDeserializer},
};
use bevy_tickwork_timers::{OwnedTimers, prelude::*};
use serde::de::DeserializeSeed;

use crate::test_app::{MS, TestApp, slide};

const ENEMIES: Clock = Clock::game("enemies");

#[derive(EntityEvent, Reflect)]
struct Bite {
    entity: Entity,
    by: Entity,
}

#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component)]
struct BittenBy(Entity);

fn new_app() -> TestApp {
    let mut app = TestApp::new();
    app.save_event::<Bite>()
        .register_type::<(BittenBy, Disabled)>()
        .add_observer(|bite: On<Bite>, mut commands: Commands| {
            commands.entity(bite.entity).insert(BittenBy(bite.by));
        });
    app
}

pub fn write(app: &TestApp, entities: &[Entity], with_resource: bool) -> Result<String> {
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let mut builder = DynamicWorldBuilder::from_world(app.world(), &registry)
        .extract_entities(entities.iter().copied());
    if with_resource {
        builder = builder.allow_resource::<Timers>().extract_resources();
    }
    Ok(builder.build().serialize(&registry)?)
}

pub fn read(app: &mut TestApp, text: &str) -> EntityHashMap<Entity> {
    if !app.is_plugin_added::<AssetPlugin>() {
        app.add_plugins(AssetPlugin::default());
    }
    let scene = WorldDeserializer {
        type_registry: &app.world().resource::<AppTypeRegistry>().read(),
        load_from_path: &mut app.world().resource::<AssetServer>().clone(),
    }
    .deserialize(&mut ron::Deserializer::from_str(text).unwrap())
    .unwrap();
    let mut map = EntityHashMap::new();
    scene.write_to_world(app.world_mut(), &mut map).unwrap();
    map
}

#[test]
fn timers_go_on_with_the_resource_and_start_afresh_without() {
    let mut app = new_app();
    app.timers().clock_mut(ENEMIES).set_speed(0.5);
    let [hero, wolf] = [(); 2].map(|()| app.spawn(()));
    let bite = TimedEvent::every(0.1)
        .first_after(Ticks(8))
        .times(2)
        .on_clock(ENEMIES)
        .trigger(move |entity| Bite { entity, by: wolf });
    let bite = app.spawn((bite, TimerOf(hero)));
    let heal = app.command(|it| it.entity(hero).remove_after::<BittenBy>(0.3));
    let dash = app.spawn(TimedEvent::cooldown(1.0));
    app.ticks(6);

    for (with_resource, [first, healed, second]) in [(true, [10, 24, 30]), (false, [8, 30, 18])] {
        let text = write(&app, &[hero, wolf, bite, heal, dash], with_resource).unwrap();
        let mut other = new_app();
        other.world_mut().spawn_batch([(); 9]);
        let map = read(&mut other, &text);
        let [hero, wolf, bite, heal, dash] = [hero, wolf, bite, heal, dash].map(|it| map[&it]);
        let owned = other.world().get::<OwnedTimers>(hero).unwrap();
        assert_eq!(owned.collection(), &[bite, heal]);
        assert!(other.timers().is_ready(dash));

        other.ticks(20);
        assert_eq!(other.world().get(hero), Some(&BittenBy(wolf)));
        other.ticks(20);
        let mut expected = [(first, bite), (healed, heal), (second, bite)];
        expected.sort();
        assert_eq!(other.fired(), expected);
        assert_eq!(other.has::<BittenBy>(hero), second > healed);
    }
}

#[test]
fn the_timer_of_a_disabled_owner_stays_still() {
    let mut app = new_app();
    let [before, owner, after] = [(); 3].map(|()| app.spawn(()));
    app.world_mut().entity_mut(owner).insert(Disabled);
    for timer in [before, after] {
        let mut timer = app.world_mut().entity_mut(timer);
        timer.insert((TimedEvent::after(0.05), TimerOf(owner)));
    }
    let text = write(&app, &[before, owner, after], true).unwrap();
    let mut other = new_app();
    let owner = read(&mut other, &text)[&owner];
    other.ticks(10);
    other.world_mut().entity_mut(owner).remove::<Disabled>();
    other.ticks(10);
    assert_eq!(other.fired_ticks(), [15, 15]);
}

#[test]
fn writing_the_resource_leaves_running_timers_and_tweens_alone() {
    let mut source = new_app();
    source.spawn(TimedEvent::after(9.0));
    let text = write(&source, &[], true).unwrap();

    let mut app = new_app();
    let timer = app.spawn(TimedEvent::after(0.1).on_clock(ENEMIES));
    let mover = app.spawn((Transform::default(), slide(0.1).on_clock(ENEMIES)));
    app.ticks(3);
    read(&mut app, &text);
    let id = app.world().component_id::<Timers>().unwrap();
    let holder = app.world().resource_entities().get(id).unwrap();
    let mut holder = app.world_mut().entity_mut(holder);
    holder.insert_reflect(Box::new(Timers::default()));
    app.ticks(2);
    assert_eq!(app.timers().remaining(timer), Some(50 * MS));
    assert_eq!(app.timers().len(), 1);
    app.assert_x(mover, 50.0);
}

#[test]
fn a_closure_is_refused() {
    let mut app = new_app();
    let timer = app.spawn(TimedEvent::after(1.0).run(|_, _| {}));
    let error = write(&app, &[timer], false).unwrap_err().to_string();
    assert!(error.contains("closure"), "{error}");
}
