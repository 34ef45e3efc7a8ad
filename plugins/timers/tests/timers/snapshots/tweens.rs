//! What tweens show around a snapshot and a restore.

use bevy::prelude::*;
use bevy_tickwork_core::prelude::*;
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp, slide};

/// It is not registered.
#[derive(Component, Default)]
struct Glow(f32);

#[derive(Asset, TypePath)]
struct Paint(f32);

fn glow_to(end: f32) -> Tween {
    Tween::component(|glow: &mut Glow| &mut glow.0).to(end, 0.04)
}

fn glows(app: &mut TestApp) -> Vec<f32> {
    let mut glows = app.world_mut().query::<&Glow>();
    glows.iter(app.world()).map(|glow| glow.0).collect()
}

#[test]
fn a_snapshot_leaves_the_frame_as_it_was() {
    let mut app = TestApp::new();
    let shake = Tween::translation().shake(Vec3::ONE, 1.0, 1);
    let tween = Tween::translation().to(Vec3::X, 0.04).with(shake);
    let hero = app.spawn((Transform::default(), Glow(0.0), tween));
    app.start_tween(hero, glow_to(4.0));
    app.spawn((Unsaved, TweenOf(hero), slide(1.0)));
    app.frame(15 * MS);
    let shown = app.transform(hero);
    app.snapshot();
    assert_eq!((app.transform(hero), glows(&mut app)), (shown, vec![1.5]));
}

#[test]
fn a_paused_game_shows_the_tick_that_it_was_wound_to() {
    let mut app = TestApp::new();
    let hero = app.spawn((Transform::default(), slide(0.1)));
    app.frame(25 * MS);
    let snapshot = app.snapshot();
    app.frame(32 * MS);
    app.time().pause();
    app.rewind(&snapshot);
    for _ in 0..2 {
        app.assert_x(hero, 20.0);
        app.frame(7 * MS);
    }
}

#[test]
fn a_paused_game_does_not_finish_a_tween_before_its_tick() {
    let mut app = TestApp::new();
    let hero = app.spawn((Transform::default(), slide(1.0)));
    app.add_systems(FixedUpdate, |mut tween: Single<&mut Tween>| tween.finish());
    app.world_mut().resource_mut::<Timeline>().start_recording();
    app.frame(default());
    app.ticks(3);
    app.time().pause();
    app.world_mut().resource_mut::<Timeline>().seek(1);
    app.frames(3, MS);
    assert!(app.has::<Tween>(hero));
}

#[test]
fn a_field_that_is_not_registered_follows_the_tick() {
    let mut app = TestApp::new();
    app.add_plugins(AssetPlugin::default())
        .init_asset::<Paint>();
    let paint = app.world_mut().resource_mut::<Assets<_>>().add(Paint(0.0));
    let lamp = app.spawn((SaveId::new("lamp"), Glow(0.0)));
    let mut snapshots = vec![app.snapshot()];
    let fade = Tween::asset(paint.clone(), |it: &mut Paint| &mut it.0).to(4.0, 0.04);
    app.start_tween(lamp, glow_to(4.0).with(fade));
    for _ in 0..6 {
        app.ticks(1);
        snapshots.push(app.snapshot());
    }
    for tick in [2, 6, 0, 5, 1, 3] {
        app.rewind(&snapshots[tick]);
        let paint = app.world().resource::<Assets<_>>().get(&paint).unwrap().0;
        assert_eq!([paint, glows(&mut app)[0]], [tick.min(4) as f32; 2]);
    }
}

#[test]
fn a_tween_that_is_over_does_not_keep_its_asset_loaded() {
    let mut app = TestApp::new();
    app.add_plugins(AssetPlugin::default())
        .init_asset::<Paint>();
    let paint = app.world_mut().resource_mut::<Assets<_>>().add(Paint(0.0));
    let _before = app.snapshot();
    app.spawn(Tween::asset(paint, |it: &mut Paint| &mut it.0).to(4.0, 0.01));
    app.ticks(2);
    let _after = app.snapshot();
    app.ticks(2);
    assert!(app.world().resource::<Assets<Paint>>().is_empty());
}

#[test]
fn a_component_that_is_added_on_hearing_of_the_restore_gets_its_value() {
    let mut app = TestApp::new();
    app.add_observer(|restored: On<GameRestored>, mut commands: Commands| {
        for &entity in &restored.spawned {
            commands.entity(entity).insert(Glow::default());
        }
    });
    let lamp = app.spawn((Respawnable, Glow(0.0), glow_to(4.0).then(Tween::wait(1.0))));
    app.ticks(5);
    let snapshot = app.snapshot();
    app.world_mut().despawn(lamp);
    app.rewind(&snapshot);
    app.frame(default());
    assert_eq!(glows(&mut app), [4.0]);
}

#[test]
fn scenery_goes_back_to_how_it_was_before_its_first_tween() {
    let mut app = TestApp::new();
    let place = Transform::from_xyz(1.0, 2.0, 3.0);
    let scenery = app.spawn((place, Glow(1.0)));
    let before = app.snapshot();
    let pop = Tween::scale().from(Vec3::ZERO).to(Vec3::ONE, 1.0);
    app.start_tween(scenery, pop.with(slide(1.0)).with(glow_to(4.0)));
    app.ticks(2);
    app.rewind(&before);
    assert_eq!(
        (app.transform(scenery), glows(&mut app)),
        (place, vec![1.0])
    );
}

#[test]
fn a_tween_for_show_plays_on_through_a_rewind_and_waits_out_a_replay() {
    let mut app = TestApp::new();
    let hero = app.spawn((SaveId::new("hero"), Transform::default()));
    let menu = app.spawn((Unsaved, Transform::default(), slide(1.0)));
    app.spawn((Unsaved, TweenOf(hero), slide(1.0)));
    let assert_x = |app: &TestApp, x| {
        app.assert_x(hero, x);
        app.assert_x(menu, x);
    };
    app.ticks(2);
    let snapshot = app.snapshot();
    app.ticks(5);

    app.rewind(&snapshot);
    assert_x(&app, 7.0);
    app.ticks(3);
    assert_x(&app, 10.0);
    app.roll_back(&snapshot);
    app.ticks(3);
    assert_x(&app, 10.0);
    app.ticks(1);
    assert_x(&app, 11.0);
}

#[test]
fn tweens_that_are_assigned_over_others_start_in_the_order_of_those() {
    #[derive(Resource, Default)]
    struct Ended(Vec<Entity>);

    let mut app = TestApp::new();
    app.init_resource::<Ended>()
        .add_observer(|end: On<TweenFinished>, mut ended: ResMut<Ended>| ended.0.push(end.entity));
    let entities = [(); 3].map(|()| app.spawn(Tween::wait(1.0)));
    app.world_mut().entity_mut(entities[1]).insert(Glow(0.0));
    for entity in entities {
        *app.tween(entity) = Tween::wait(0.01);
    }
    app.ticks(2);
    assert_eq!(app.world().resource::<Ended>().0, entities);
}
