//! The events, messages and components that timers hold, across a save.

use bevy::{
    ecs::{
        reflect::{ReflectEvent, ReflectMessage},
        system::SystemParam,
    },
    prelude::*,
};
use bevy_tickwork_core::prelude::*;
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{TestApp, Tick};

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Stunned;

#[derive(Component, Reflect)]
struct Shielded;

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Chasing {
    prey: Entity,
    gait: Gait,
}

#[derive(Reflect, Debug)]
enum Gait {
    Walk { speed: f32 },
    Leap(Vec<u8>),
}

#[derive(Component, Reflect)]
struct Loot(u32);

#[derive(EntityEvent, Reflect)]
#[reflect(Event)]
struct Burn(Entity);

#[derive(Message, Reflect, Clone)]
#[reflect(Message)]
struct Roar(String);

#[derive(Resource, Default, Deref, DerefMut)]
struct Log(Vec<String>);

/// Logs what happens to the troll, and on which tick.
fn game(padding: usize) -> (TestApp, [Entity; 2]) {
    let mut app = TestApp::new();
    app.init_resource::<Log>()
        .add_message::<Roar>()
        .register_type::<(Stunned, Shielded, Chasing, Burn, Roar)>()
        .save_bundle::<(Loot, Stunned)>()
        .add_systems(FixedLast, log_roars);
    app.world_mut().spawn_batch(vec![(); padding]);
    let hero = app.spawn((SaveId::new("hero"), Name::new("hero")));
    let troll = app.spawn((SaveId::new("troll"), Shielded));
    app.world_mut()
        .entity_mut(troll)
        .observe(|_: On<Burn>, mut log: Logger| log.add("burns"))
        .observe(|_: On<Remove, Shielded>, mut log: Logger| log.add("is bare"))
        .observe(|_: On<Remove, Stunned>, mut log: Logger| log.add("wakes"))
        .observe(
            |_: On<Add, Loot>, loot: Single<&Loot, With<Stunned>>, mut log: Logger| {
                log.add(&format!("falls with {}", loot.0));
            },
        )
        .observe(
            |_: On<Add, Chasing>, it: Single<&Chasing>, names: Query<&Name>, mut log: Logger| {
                log.add(&format!(
                    "chases {} {:?}",
                    names.get(it.prey).unwrap(),
                    it.gait
                ));
            },
        );
    (app, [hero, troll])
}

#[derive(SystemParam)]
struct Logger<'w> {
    log: ResMut<'w, Log>,
    tick: Res<'w, Tick>,
}

impl Logger<'_> {
    fn add(&mut self, line: &str) {
        self.log.push(format!("{} {line}", self.tick.0));
    }
}

fn log_roars(mut roars: MessageReader<Roar>, mut log: Logger) {
    for Roar(text) in roars.read() {
        log.add(text);
    }
}

fn pending() -> TestApp {
    let (mut app, [prey, troll]) = game(0);
    app.command(|commands| {
        let mut troll = commands.entity(troll);
        troll.start_timer(TimedEvent::every(0.04).times(2).trigger(Burn));
        troll.start_timer(TimedEvent::after(0.05).write_message(Roar("\"grr\"".into())));
        let gait = Gait::Leap(vec![1, 2]);
        troll.insert_after(0.06, Chasing { prey, gait });
        troll.insert_after(0.07, (Loot(9), Stunned));
        troll.remove_after::<Shielded>(0.09);
        troll.remove_after::<(Chasing, Stunned)>(0.1);
    });
    app.ticks(2);
    app
}

#[track_caller]
fn assert_plays_out(mut app: TestApp) {
    app.insert_resource(Tick(2));
    app.ticks(20);
    assert_eq!(
        app.world().resource::<Log>().0,
        [
            "4 burns",
            "5 \"grr\"",
            "6 chases hero Leap([1, 2])",
            "7 falls with 9",
            "8 burns",
            "9 is bare",
            "10 wakes"
        ]
    );
}

#[test]
fn the_usual_actions_happen_on_time_after_loading_a_game() {
    let mut app = pending();
    // The second time round, the actions are saved as they were loaded.
    for padding in [5, 11] {
        let text = SavedGame::capture(app.world_mut())
            .unwrap()
            .to_text()
            .unwrap();
        assert_plays_out(app);
        app = game(padding).0;
        let saved = SavedGame::from_text(&text).unwrap();
        saved.restore(app.world_mut()).unwrap();
    }
    assert_plays_out(app);
}

#[test]
fn the_usual_actions_happen_on_time_after_restoring_timers() {
    let text = SavedTimers::capture(pending().world())
        .unwrap()
        .to_text()
        .unwrap();
    let saved = SavedTimers::from_text(&text).unwrap();
    let (mut app, _) = game(5);
    saved.restore(app.world_mut()).unwrap();
    assert_plays_out(app);

    let error = saved.restore(TestApp::new().world_mut()).unwrap_err();
    assert!(error.to_string().contains("app.save_"), "{error}");
}

#[test]
fn a_refusal_names_the_timer_and_the_line_to_add() {
    #[derive(Event, Message, Component, Clone)]
    struct Plain;

    type Start = fn(&mut EntityCommands) -> Entity;
    let cases: [(Start, &str); 6] = [
        (
            |it| it.start_timer(TimedEvent::after(1.0).trigger(|_| Plain)),
            "app.save_event::<Plain>()",
        ),
        (
            |it| it.start_timer(TimedEvent::after(1.0).write_message(Plain)),
            "app.save_message::<Plain>()",
        ),
        (
            |it| it.insert_after(1.0, (Stunned, Shielded)),
            "app.save_bundle::<(Stunned, Shielded)>()",
        ),
        (
            |it| it.remove_after::<Plain>(1.0),
            "app.register_type::<Plain>()",
        ),
        (
            |it| it.start_timer(TimedEvent::after(1.0).run(|_, _| {})),
            "closure",
        ),
        (
            |it| it.start_timer(TimedEvent::after(1.0).run_named("typo")),
            "`typo`",
        ),
    ];
    for (start, advice) in cases {
        let (mut app, [_, troll]) = game(0);
        let timer = app.command(|commands| start(&mut commands.entity(troll)));
        app.world_mut().entity_mut(timer).insert(Name::new("curse"));
        for error in [
            SavedGame::capture(app.world_mut()).unwrap_err().to_string(),
            SavedTimers::capture(app.world()).unwrap_err().to_string(),
        ] {
            assert!(
                error.contains("`curse`") && error.contains(advice),
                "{error}"
            );
        }
    }
}

#[test]
fn saving_leaves_what_reflection_cannot_see() {
    #[derive(Component, Reflect)]
    #[reflect(Component)]
    struct Cache(#[reflect(ignore)] u32);

    let (mut app, [hero, _]) = game(0);
    app.register_type::<Cache>();
    app.command(|commands| commands.entity(hero).insert_after(0.01, Cache(7)));
    SavedGame::capture(app.world_mut()).unwrap();
    app.ticks(1);
    assert_eq!(app.world().get::<Cache>(hero).unwrap().0, 7);
}
