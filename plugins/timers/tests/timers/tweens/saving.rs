//! Tweens in a saved game.

mod any_moment;
mod failures;
mod scenes;
mod unsaved;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_tickwork_core::prelude::*;
use bevy_tickwork_timers::{TweenField, prelude::*};

use crate::test_app::{MS, TestApp, slide};

#[derive(Component, Reflect, Debug, Default, Clone, PartialEq)]
struct Shield {
    charge: f32,
    tint: Color,
}

#[derive(EntityEvent, Reflect)]
struct Rang {
    entity: Entity,
    by: Option<Entity>,
}

#[derive(Message, Reflect, Clone)]
struct Beep(u8);

/// What has happened, each with its tick.
#[derive(Resource, Default)]
struct Log(Vec<(u64, String)>);

fn note(world: &mut World, what: String) {
    let tick = world.resource::<GameTick>().get();
    world.resource_mut::<Log>().0.push((tick, what));
}

fn name(world: &World, entity: Entity) -> Option<String> {
    world.get::<SaveId>(entity).map(SaveId::to_string)
}

fn charge() -> TweenField<f32> {
    Tween::field::<Shield, f32>("charge")
}

fn ring(by: Option<Entity>) -> Tween {
    Tween::trigger(move |entity| Rang { entity, by })
}

fn game() -> TestApp {
    let nudge = |In(target): In<Entity>, mut transforms: Query<&mut Transform>| {
        transforms.get_mut(target).unwrap().translation *= 1.1;
    };
    let on_ring = |rang: On<Rang>, mut commands: Commands| {
        let (target, by) = (rang.entity, rang.by.unwrap_or(rang.entity));
        commands.queue(move |world: &mut World| {
            let (target, by) = (name(world, target), name(world, by));
            note(world, format!("{target:?} rung by {by:?}"));
        });
    };
    let on_end = |end: On<TweenFinished>, mut commands: Commands| {
        let target = end.target;
        commands.queue(move |world: &mut World| {
            note(world, format!("{:?} ended", name(world, target)));
        });
    };
    let on_beep = |mut beeps: MessageReader<Beep>, tick: Res<GameTick>, mut log: ResMut<Log>| {
        let beeps = beeps.read().map(|beep| format!("beep {}", beep.0));
        log.0.extend(beeps.map(|beep| (tick.get(), beep)));
    };
    let mut app = TestApp::new();
    app.init_resource::<Log>()
        .add_message::<Beep>()
        .register_type::<Transform>()
        .save_component::<Shield>()
        .save_event::<Rang>()
        .save_message::<Beep>()
        .add_timer_action("nudge", nudge)
        .add_observer(on_ring)
        .add_observer(on_end)
        .add_systems(FixedPreUpdate, on_beep);
    app
}

fn actor(app: &mut TestApp, id: &'static str) -> Entity {
    let place = Transform::from_xyz(0.1, 0.2, 0.3);
    let actor = app.spawn((SaveId::new(id), place, Shield::default()));
    #[cfg(feature = "view")]
    app.world_mut().entity_mut(actor).insert((
        Sprite::default(),
        TextColor::WHITE,
        Node::default(),
    ));
    actor
}

/// All that a tween can move of an [`actor`], to the bit.
fn looks(world: &World, actor: Entity) -> String {
    let Ok(actor) = world.get_entity(actor) else {
        return "gone".to_owned();
    };
    let looks = (actor.get::<Transform>(), actor.get::<Shield>());
    #[cfg(feature = "view")]
    let looks = (
        looks,
        actor.get::<Sprite>().map(|sprite| sprite.color),
        actor.get::<Node>().map(|node| (node.width, node.height)),
        actor.get::<TextColor>(),
        actor.get::<BackgroundColor>(),
        actor.get::<UiTransform>(),
    );
    format!("{looks:?}")
}

/// By way of its file's text.
fn capture(world: &mut World) -> SavedGame {
    let saved = SavedGame::capture(world).unwrap();
    SavedGame::from_text(&saved.to_text().unwrap()).unwrap()
}

fn load(app: &mut TestApp, saved: &SavedGame) {
    saved.restore(app.world_mut()).unwrap();
}

/// What each of the next ticks does to `actors`, and the events.
fn future(app: &mut TestApp, actors: &[Entity], ticks: usize) -> Vec<String> {
    app.insert_resource(Log::default());
    let mut seen = Vec::new();
    for _ in 0..ticks {
        app.ticks(1);
        seen.extend(actors.iter().map(|&actor| looks(app.world(), actor)));
        let events = app.world_mut().resource_mut::<Log>().into_inner();
        seen.extend(events.0.drain(..).map(|(_, what)| what));
    }
    seen
}

/// Starts tweens of every kind that needs no feature.
fn start_every_kind(app: &mut TestApp, [hero, bell]: [Entity; 2]) {
    let walk = Tween::sequence([
        slide(0.03).ease(EaseFunction::Steps(3, JumpAt::Both)),
        ring(Some(bell)),
        Tween::scale().y().from(2.0).to(0.5, 0.07).yoyo(),
        Tween::write_message(Beep(7)),
        Tween::run_named("nudge"),
        Tween::rotation().to(Quat::from_rotation_x(1.0), 0.04),
    ]);
    app.world_mut().entity_mut(hero).insert(walk.repeat(2));
    let bob = Tween::translation().z().by(0.7, 0.033).yoyo();
    let slow = bob.repeat_forever().on_clock(Clock::game("slow"));
    app.start_tween(hero, slow.with_speed(0.3));
    app.start_tween(hero, Tween::translation().shake(Vec3::ONE, 0.2, 5));
    let tint = Tween::field::<Shield, Color>("tint").to(Color::hsl(9.0, 0.3, 0.7), 0.2);
    let glow = charge().by(3.3, 0.15).with(charge().shake(1.0, 0.1, 2));
    app.start_tween(hero, glow.with(tint).on_clock(Clock::REAL));
    let mut held = Tween::angle().to(9.0, 1.0).paused();
    held.seek(0.5);
    app.start_tween(bell, held);
    let swing = Tween::rotation().by(Quat::from_rotation_y(2.0), 0.2);
    app.start_tween(bell, swing.delayed(0.01).then_despawn());
}

fn stage() -> (TestApp, [Entity; 2]) {
    let mut app = game();
    let actors = ["hero", "bell"].map(|id| actor(&mut app, id));
    (app, actors)
}

/// Plays on from a save in the running app and in a fresh one, and returns the save.
#[track_caller]
fn assert_resumes(mut app: TestApp, actors: [Entity; 2]) -> SavedGame {
    let now = |app: &TestApp, actors: [Entity; 2]| actors.map(|it| looks(app.world(), it));
    let before = now(&app, actors);
    let saved = capture(app.world_mut());
    assert_eq!(now(&app, actors), before, "saving changed the game");
    let expected = future(&mut app, &actors, 60);
    assert_ne!(now(&app, actors), before);

    let mut fresh = game();
    fresh.ticks(3);
    let [bell, hero] = ["bell", "hero"].map(|id| actor(&mut fresh, id));
    for (mut app, mut actors) in [(app, actors), (fresh, [hero, bell])] {
        for (entity, id) in actors.iter_mut().zip(["hero", "bell"]) {
            if !app.exists(*entity) {
                *entity = actor(&mut app, id);
            }
        }
        for _ in 0..3 {
            load(&mut app, &saved);
            assert_eq!(now(&app, actors), before);
        }
        assert_eq!(future(&mut app, &actors, 60), expected);
    }
    saved
}

#[test]
fn every_kind_of_tween_goes_on_where_it_was() {
    for ticks in [0, 1, 3, 5, 17, 19] {
        let (mut app, actors) = stage();
        start_every_kind(&mut app, actors);
        app.ticks(ticks);
        assert_resumes(app, actors);
    }
}

#[test]
fn a_save_of_version_1_goes_on_where_it_was() {
    let (mut app, actors) = stage();
    start_every_kind(&mut app, actors);
    app.ticks(5);
    let saved = SavedGame::from_text(include_str!("../fixtures/tweens-v1.ron")).unwrap();
    let (mut fresh, same) = stage();
    load(&mut fresh, &saved);
    assert_eq!(future(&mut fresh, &same, 60), future(&mut app, &actors, 60));
}

#[test]
fn a_walker_and_a_gate_end_where_they_were_sent() {
    let (mut app, [walker, gate]) = stage();
    app.world_mut()
        .entity_mut(walker)
        .insert((Transform::default(), slide(1.0)));
    app.start_tween(gate, Tween::translation().y().to(3.0, 1.44));
    app.play(0.625, 144);
    let saved = capture(app.world_mut());
    for (mut app, [walker, gate]) in [(app, [walker, gate]), stage()] {
        app.ticks(7);
        load(&mut app, &saved);
        app.play(1.0, 30);
        assert_eq!((app.position(walker).x, app.position(gate).y), (100.0, 3.0));
    }
}

#[test]
fn whole_turns_outlast_their_tween() {
    let (mut app, actors @ [hand, _]) = stage();
    app.start_tween(hand, Tween::angle().to(20.0, 0.01));
    app.ticks(2);
    app.start_tween(hand, Tween::angle().to(0.0, 0.1).delayed(0.05));
    app.ticks(1);
    assert_resumes(app, actors);
}

#[test]
fn a_load_ends_the_tweens_that_began_later() {
    let (mut app, [hero, _]) = stage();
    let saved = capture(app.world_mut());
    let before = looks(app.world(), hero);
    app.world_mut().entity_mut(hero).insert(slide(1.0));
    let shake = app.start_tween(hero, Tween::scale().shake(Vec3::ONE, 1.0, 1));
    app.start_tween(hero, charge().to(5.0, 1.0));
    app.ticks(5);
    load(&mut app, &saved);
    assert!(!app.has::<Tween>(hero) && !app.exists(shake));
    app.ticks(5);
    assert_eq!(looks(app.world(), hero), before);
}

#[test]
fn the_games_own_change_to_a_saved_field_is_not_taken_back() {
    let (mut app, [hero, _]) = stage();
    let saved = capture(app.world_mut());
    app.world_mut().get_mut::<Shield>(hero).unwrap().charge = 70.0;
    app.start_tween(hero, charge().by(5.0, 1.0));
    app.ticks(5);
    load(&mut app, &saved);
    assert_eq!(app.world().get(hero), Some(&Shield::default()));
}

#[test]
fn a_disabled_tween_is_still_held_after_a_load() {
    let (mut app, [hero, _]) = stage();
    app.start_tween(hero, slide(1.0));
    app.ticks(10);
    app.world_mut().entity_mut(hero).insert(Disabled);
    app.ticks(30);
    let saved = capture(app.world_mut());

    let (mut app, [hero, _]) = stage();
    load(&mut app, &saved);
    app.ticks(5);
    app.world_mut().entity_mut(hero).remove::<Disabled>();
    app.ticks(1);
    app.assert_x(hero, 11.1);
}

#[test]
fn a_tween_may_save_the_game_in_the_middle_of_a_shake() {
    let (mut app, [hero, _]) = stage();
    let before = looks(app.world(), hero);
    app.start_tween(hero, charge().shake(1.0, 0.1, 1));
    let save = Tween::run(|world, _| drop(capture(world)));
    app.spawn((Unsaved, save.delayed(25 * MS).on_clock(Clock::REAL)));
    app.ticks(20);
    assert_eq!(looks(app.world(), hero), before);
}

#[cfg(feature = "view")]
mod drawn {
    use super::*;

    fn start_every_field(app: &mut TestApp, hero: Entity, seconds: f64) {
        let red = Color::srgb(1.0, 0.1, 0.1);
        for tween in [
            Tween::sprite_color().to(red, seconds / 2.0),
            Tween::sprite_alpha().by(-0.7, seconds),
            Tween::text_alpha().to(0.3, seconds / 2.0),
            Tween::text_color().to(red, seconds).delayed(seconds / 2.0),
            Tween::background_color().to(red, seconds),
            Tween::ui_width().from(px(1)).to(px(9), seconds),
            Tween::ui_height().to(percent(9), seconds),
            Tween::ui_offset().x().by(7.7, seconds),
            Tween::ui_scale().shake(Vec2::ONE, seconds, 3),
            Tween::ui_rotation().to(Rot2::degrees(70.0), seconds),
        ] {
            app.start_tween(hero, tween);
        }
    }

    #[test]
    fn sprites_text_and_ui_are_put_back() {
        for ticks in [0, 3, 15] {
            let (mut app, actors @ [hero, bell]) = stage();
            start_every_field(&mut app, hero, 0.2);
            // These are over by the time of the save, or have not begun.
            start_every_field(&mut app, bell, 0.01);
            app.ticks(ticks);
            assert_resumes(app, actors);
        }
    }

    #[test]
    fn a_load_leaves_a_colour_that_no_tween_has_moved() {
        let (mut app, [hero, _]) = stage();
        app.start_tween(hero, Tween::text_alpha().to(0.0, 1.0));
        app.ticks(5);
        let saved = capture(app.world_mut());
        app.world_mut().get_mut::<Sprite>(hero).unwrap().color = Color::BLACK;
        load(&mut app, &saved);
        assert_eq!(app.world().get::<Sprite>(hero).unwrap().color, Color::BLACK);
    }

    #[test]
    fn a_sprite_that_is_rebuilt_on_loading_gets_its_colour() {
        let mut app = game();
        let fade = Tween::sprite_alpha().by(-1.0, 1.0);
        app.spawn((Respawnable, Sprite::default(), fade));
        app.ticks(25);
        let saved = capture(app.world_mut());

        let mut app = game();
        app.add_observer(|loaded: On<GameLoaded>, mut commands: Commands| {
            commands.entity(loaded.spawned[0]).insert(Sprite::default());
        });
        load(&mut app, &saved);
        app.ticks(25);
        let mut sprites = app.world_mut().query::<&Sprite>();
        assert_eq!(sprites.single(app.world()).unwrap().color.alpha(), 0.5);
    }
}
