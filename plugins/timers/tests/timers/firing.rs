//! When timers fire, in what order, and what they do.

use std::time::Duration;

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings},
    prelude::*,
    state::app::StatesPlugin,
};
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp, Tick};

#[derive(Component)]
struct Stunned;

#[test]
fn fires_once_and_leaves_its_entity() {
    let mut app = TestApp::new();
    let entity = app.spawn(TimedEvent::after(0.1_f32));
    app.ticks(30);
    assert_eq!(app.fired(), [(10, entity)]);
    assert!(app.exists(entity) && !app.has::<TimedEvent>(entity));
    assert!(app.timers().is_empty());
}

#[test]
fn counts_after_a_first_delay() {
    let mut app = TestApp::new();
    let entity = app.spawn(
        TimedEvent::every(0.05)
            .first_after(Ticks(2))
            .times(3)
            .despawn_when_done(),
    );
    app.ticks(30);
    let firings = app.firings().into_iter();
    let firings: Vec<_> = firings
        .map(|(tick, fired)| (tick, fired.count, fired.is_last))
        .collect();
    assert_eq!(firings, [(2, 1, false), (7, 2, false), (12, 3, true)]);
    assert!(!app.exists(entity));
}

#[test]
fn never_early_and_never_drifts() {
    let mut app = TestApp::new();
    app.spawn(TimedEvent::every(37 * MS));
    app.frames(400, 250 * MS);
    let expected: Vec<_> = (1..=100_000 / 37)
        .map(|n: u64| (n * 37).div_ceil(10))
        .collect();
    assert_eq!(app.fired_ticks(), expected);
}

#[test]
fn a_start_between_ticks_counts_from_the_frame() {
    let mut app = TestApp::new();
    app.frame(7 * MS);
    let entity = app.spawn(TimedEvent::after(20 * MS));
    assert_eq!(app.timers().remaining(entity), Some(20 * MS));
    app.ticks(5);
    assert_eq!(app.fired_ticks(), [3]);
}

#[test]
fn a_start_early_in_a_long_frame_is_not_credited_with_it() {
    let mut app = TestApp::new();
    let start = |mut commands: Commands| {
        commands.spawn(TimedEvent::after(50 * MS));
        commands.spawn(TimedEvent::after(50 * MS).on_clock(Clock::REAL));
    };
    app.add_systems(PreUpdate, start.run_if(run_once));
    app.frame(200 * MS);
    app.ticks(10);
    // The real one fires at the start of the frame, before that frame's tick.
    assert_eq!(app.fired_ticks(), [24, 25]);
}

#[test]
fn a_start_inside_a_tick_is_the_same_at_any_frame_rate() {
    for frame in [3, 10, 33, 170] {
        let mut app = TestApp::new();
        let start = |mut commands: Commands, tick: Res<Tick>| {
            if tick.0 == 4 {
                commands.spawn(TimedEvent::after(0.0));
                commands.spawn(TimedEvent::after(Ticks(2)));
                commands.spawn(TimedEvent::after(30 * MS));
            }
        };
        app.add_systems(FixedPreUpdate, start);
        app.frames(40, frame * MS);
        assert_eq!(app.fired_ticks(), [5, 6, 7], "frames of {frame} ms");
    }
}

#[test]
fn order_within_a_tick() {
    let mut app = TestApp::new();
    let other_clock = app.spawn(TimedEvent::after(MS).on_clock(Clock::game("other")));
    let in_ticks = app.spawn(TimedEvent::after(Ticks(1)));
    let older = app.spawn(TimedEvent::after(6 * MS));
    let younger = app.spawn(TimedEvent::after(6 * MS));
    let twice = app.spawn(TimedEvent::every(4 * MS));
    app.ticks(1);
    let order = [twice, older, younger, twice, in_ticks, other_clock];
    assert_eq!(app.fired(), order.map(|entity| (1, entity)));
}

#[test]
fn missed_periods() {
    let run = |missed| {
        let mut app = TestApp::new();
        app.spawn(
            TimedEvent::every(4 * MS)
                .times(6)
                .with_missed_periods(missed),
        );
        app.ticks(10);
        let firings = app.firings().into_iter();
        firings
            .map(|(tick, fired)| (tick, fired.periods))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        run(MissedPeriods::All),
        [1, 1, 2, 2, 2, 3].map(|tick| (tick, 1))
    );
    assert_eq!(run(MissedPeriods::Once), [(1, 2), (2, 3), (3, 1)]);
    assert_eq!(
        run(MissedPeriods::Skip),
        [1, 2, 3, 4, 5, 6].map(|tick| (tick, 1))
    );
}

#[test]
fn a_tiny_period_is_bounded_and_loses_no_periods() {
    let mut app = TestApp::new();
    app.spawn(TimedEvent::every(Duration::from_nanos(1)));
    app.ticks(1);
    let firings = app.firings();
    assert_eq!(firings.len() as u32, MissedPeriods::MAX_FIRINGS);
    assert_eq!(
        firings.iter().map(|(_, fired)| fired.periods).sum::<u32>(),
        10_000_000
    );
}

#[test]
fn zero_negative_and_nan_mean_the_next_tick() {
    for nothing in [0.0, -5.0, f64::NAN] {
        let mut app = TestApp::new();
        app.spawn(TimedEvent::after(nothing));
        app.spawn(TimedEvent::every(nothing));
        app.ticks(3);
        assert_eq!(app.fired_ticks(), [1, 1, 2, 3]);
    }
}

#[test]
fn huge_means_never() {
    let mut app = TestApp::new();
    let entities = [
        TimedEvent::after(f64::INFINITY),
        TimedEvent::every(Duration::MAX).with_jitter(1e300, 1),
        TimedEvent::after(Ticks(u64::MAX)),
    ]
    .map(|timer| app.spawn(timer));
    app.timers().clock_mut(Clock::GAME).set_speed(f64::INFINITY);
    app.sleep(u32::MAX.into());
    assert_eq!(app.fired(), []);
    for entity in entities {
        assert_eq!(app.timers().remaining(entity), Some(Duration::MAX));
        assert_eq!(app.timers().progress(entity), Some(0.0));
    }
    assert_eq!(app.wakes(), []);
}

#[test]
fn zero_times_ends_without_firing() {
    let mut app = TestApp::new();
    app.spawn(
        TimedEvent::every(0.01)
            .times(0)
            .run(|_, _| panic!("it fired")),
    );
    app.ticks(2);
    assert_eq!(app.fired(), []);
    assert!(app.timers().is_empty());
}

#[test]
fn a_new_rate_keeps_seconds_and_ticks() {
    let mut app = TestApp::new();
    let seconds = app.spawn(TimedEvent::after(1.0));
    let ticks = app.spawn(TimedEvent::after(Ticks(100)));
    app.ticks(50);
    app.world_mut()
        .resource_mut::<Time<Fixed>>()
        .set_timestep(50 * MS);
    app.ticks(1);
    assert_eq!(app.timers().remaining(ticks), Some(49 * 50 * MS));
    assert_eq!(app.timers().get(seconds).unwrap().remaining_ticks(), 9);
    app.ticks(60);
    assert_eq!(app.fired(), [(60, seconds), (100, ticks)]);
}

#[test]
fn jitter_is_seeded_bounded_and_does_not_drift() {
    let run = |seed| {
        let mut app = TestApp::new();
        app.spawn(
            TimedEvent::every(0.2)
                .with_jitter(Ticks(8), seed)
                .times(100),
        );
        app.frames(90, 250 * MS);
        let ticks = app.fired_ticks().into_iter();
        (1..)
            .zip(ticks)
            .map(|(n, tick)| tick - n * 20)
            .collect::<Vec<_>>()
    };
    let delays = run(1);
    assert_eq!(delays.len(), 100);
    assert_eq!(
        (delays.iter().min(), delays.iter().max()),
        (Some(&1), Some(&8))
    );
    assert_eq!(delays, run(1));
    assert_ne!(delays, run(2));
}

#[test]
fn every_kind_of_action_gets_the_owner() {
    #[derive(EntityEvent)]
    struct Burn(Entity);
    #[derive(Message, Clone)]
    struct Beep;
    #[derive(Resource, Default, Deref, DerefMut)]
    struct Log(Vec<(&'static str, Option<Entity>)>);

    let mut app = TestApp::new();
    app.init_resource::<Log>()
        .add_message::<Beep>()
        .add_observer(|burn: On<Burn>, mut log: ResMut<Log>| log.push(("event", Some(burn.0))))
        .add_timer_action("named", |In(target): In<Entity>, mut log: ResMut<Log>| {
            log.push(("named", Some(target)));
        })
        .add_systems(
            Update,
            |mut beeps: MessageReader<Beep>, mut log: ResMut<Log>| {
                log.extend(beeps.read().map(|_| ("message", None)));
            },
        );
    let system = app.register_system(|mut log: ResMut<Log>| log.push(("system", None)));
    let owner = app.spawn(());
    let timer = TimedEvent::after(0.02)
        .trigger(Burn)
        .run(|world, target| world.resource_mut::<Log>().push(("closure", Some(target))))
        .run_system(system)
        .run_named("unknown, so only logged")
        .run_named("named")
        .write_message(Beep);
    let timer = app.command(|commands| commands.entity(owner).start_timer(timer));
    app.ticks(4);
    assert!(!app.exists(timer));
    let owner = Some(owner);
    assert_eq!(
        **app.world().resource::<Log>(),
        [
            ("event", owner),
            ("closure", owner),
            ("system", None),
            ("named", owner),
            ("message", None)
        ]
    );
}

#[test]
fn the_usual_cases() {
    let mut app = TestApp::new();
    let entity = app.spawn(());
    let lone = app.command(|commands| {
        commands.entity(entity).insert_after(0.01, Stunned);
        commands.entity(entity).remove_after::<Stunned>(0.02);
        commands.entity(entity).despawn_after(0.03);
        commands.entity(entity).despawn_after(9.0);
        commands.run_after(0.03, |world| world.insert_resource(Tick(777)))
    });
    for (exists, is_stunned) in [(true, true), (true, false), (false, false)] {
        app.ticks(1);
        assert_eq!(
            (app.exists(entity), app.has::<Stunned>(entity)),
            (exists, is_stunned)
        );
    }
    assert_eq!(app.world().resource::<Tick>().0, 777);
    assert!(!app.exists(lone) && app.timers().is_empty());
}

#[test]
fn an_owner_that_is_already_gone_gets_no_timer() {
    let mut app = TestApp::new();
    let owner = app.spawn(());
    let timer = app.command(|commands| {
        commands.entity(owner).despawn();
        commands.entity(owner).despawn_after(1.0)
    });
    assert!(!app.exists(timer) && app.timers().is_empty());
}

#[test]
fn dies_with_a_state() {
    #[derive(States, Debug, Clone, PartialEq, Eq, Hash)]
    struct Level(u8);

    let mut app = TestApp::new();
    app.add_plugins(StatesPlugin).insert_state(Level(1));
    app.spawn((TimedEvent::every(0.02), DespawnOnExit(Level(1))));
    app.ticks(3);
    app.insert_resource(NextState::Pending(Level(2)));
    app.ticks(5);
    assert_eq!(app.fired_ticks(), [2]);
}

#[test]
fn no_system_order_is_ambiguous() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TimersPlugin::default()))
        .configure_schedules(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
    app.world_mut().run_schedule(bevy::app::FixedMain);
    app.update();
}

#[test]
#[should_panic(expected = "needs `TimePlugin`")]
fn says_what_it_lacks() {
    App::new().add_plugins(TimersPlugin::default()).finish();
}
