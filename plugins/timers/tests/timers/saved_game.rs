//! Timers and clocks in the save of a whole game.

use std::{mem, time::Duration};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_tickwork_core::{GameSaveError, TickSystems, prelude::*};
use bevy_tickwork_timers::{ClockSource, OwnedTimers, prelude::*};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::test_app::{MS, TestApp, slide};

const FIXTURE: &str = include_str!("fixtures/game-timers-v1.ron");
const CLOCKS: [Clock; 4] = [
    Clock::GAME,
    Clock::game("a"),
    Clock::game("b"),
    Clock::game("c"),
];
const LAST_TICK: u64 = 60;

#[derive(Resource)]
struct Seed(u64);

#[derive(Resource, Default, Deref, DerefMut)]
struct Log(Vec<(u64, String)>);

fn logged_app() -> TestApp {
    let mut app = TestApp::new();
    app.init_resource::<Log>().add_observer(
        |fired: On<TimerFired>, names: Query<&Name>, tick: Res<GameTick>, mut log: ResMut<Log>| {
            let name = names.get(fired.entity).map_or("?", Name::as_str);
            log.push((
                tick.get(),
                format!("{name} {} {}", fired.count, fired.periods),
            ));
        },
    );
    app
}

/// A game whose every move follows from its seed and the tick.
fn random_game(seed: u64) -> TestApp {
    let mut app = logged_app();
    app.insert_resource(Seed(seed)).add_systems(
        FixedUpdate,
        (meddle, log_state).chain().after(TickSystems::Timers),
    );
    app
}

fn by_name(world: &mut World) -> Vec<(Name, Entity)> {
    let mut query = world.query_filtered::<(&Name, Entity), Allow<Disabled>>();
    let mut all: Vec<_> = query
        .iter(world)
        .map(|(name, it)| (name.clone(), it))
        .collect();
    all.sort();
    all
}

fn random_timer(rng: &mut Xoshiro256PlusPlus) -> TimedEvent {
    // Few lengths, so that there are many ties.
    let mut timer = match rng.random_range(0..4) {
        0 => TimedEvent::every(Ticks(rng.random_range(1..4))),
        1 => TimedEvent::cooldown(0.04),
        2 => TimedEvent::every(0.004).times(rng.random_range(0..30)),
        _ => TimedEvent::every(0.02 * f64::from(rng.random_range(1..4))),
    };
    for _ in 0..rng.random_range(0..3) {
        timer = match rng.random_range(0..6) {
            0 => timer.with_jitter(0.013, rng.random()),
            1 => timer.first_after(Ticks(2)),
            2 => timer.paused(),
            3 => timer.with_missed_periods(MissedPeriods::Once),
            4 => timer.keep_when_done(),
            _ => timer.times(3),
        };
    }
    timer.on_clock(CLOCKS[rng.random_range(0..CLOCKS.len())])
}

fn meddle(world: &mut World) {
    let tick = world.resource::<GameTick>().get();
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(world.resource::<Seed>().0 << 32 | tick);
    let all = by_name(world);
    let name = Name::new(format!("{tick:02}"));
    if all.is_empty() {
        world.spawn((name, Respawnable));
        return;
    }
    let (_, some) = all[rng.random_range(0..all.len())];
    let clock = CLOCKS[rng.random_range(0..CLOCKS.len())];
    let mut timers = world.resource_mut::<Timers>();
    match rng.random_range(0..18) {
        0 => _ = timers.pause(some),
        1 => _ = timers.resume(some),
        2 => _ = timers.reset(some),
        3 => _ = timers.reschedule(some, 0.025),
        4 => timers.clock_mut(clock).set_speed(1.0 / 3.0),
        5 => timers.clock_mut(clock).pause(),
        6 => timers.clock_mut(clock).resume(),
        7 => _ = world.entity_mut(some).insert(Disabled),
        8 => _ = world.entity_mut(some).remove::<Disabled>(),
        9 => _ = world.entity_mut(some).remove::<TimedEvent>(),
        10 => _ = world.entity_mut(some).remove::<TimerOf>(),
        11 => _ = world.entity_mut(some).insert(random_timer(rng)),
        12 => _ = world.despawn(some),
        13..16 => _ = world.spawn((name, Respawnable, random_timer(rng), TimerOf(some))),
        _ => _ = world.spawn((name, Respawnable, random_timer(rng))),
    }
}

fn log_state(world: &mut World) {
    let all = by_name(world);
    let timers = world.resource::<Timers>();
    let mut lines = Vec::new();
    for clock in timers
        .clocks()
        .filter(|it| it.clock().source() == ClockSource::Game)
    {
        let state = (clock.elapsed(), clock.speed(), clock.is_paused());
        lines.push(format!("{} {state:?}", clock.clock()));
    }
    for (name, entity) in all {
        let timer = timers.get(entity);
        let timer = timer.map(|it| (it.state(), it.remaining(), it.progress(), it.is_disabled()));
        let owned = world
            .get::<OwnedTimers>(entity)
            .into_iter()
            .flat_map(OwnedTimers::iter);
        let owned: Vec<_> = owned.map(|timer| world.get::<Name>(timer)).collect();
        lines.push(format!("{name} {timer:?} {owned:?}"));
    }
    let tick = world.resource::<GameTick>().get();
    world
        .resource_mut::<Log>()
        .extend(lines.into_iter().map(|line| (tick, line)));
}

fn play_to_end(app: &mut TestApp, frame: Duration) -> Vec<(u64, String)> {
    app.insert_resource(Log::default());
    while app.world().resource::<GameTick>().get() < LAST_TICK {
        app.frame(frame);
    }
    let mut log = mem::take(&mut app.world_mut().resource_mut::<Log>().0);
    log.retain(|&(tick, _)| tick <= LAST_TICK);
    log
}

fn save(app: &mut TestApp) -> String {
    SavedGame::capture(app.world_mut())
        .unwrap()
        .to_text()
        .unwrap()
}

fn load(app: &mut TestApp, text: &str) -> Result<(), GameSaveError> {
    SavedGame::from_text(text)?.restore(app.world_mut())
}

#[test]
fn a_loaded_game_goes_on_exactly_as_one_that_was_never_saved() {
    for seed in 0..40 {
        let mut original = random_game(seed);
        original.ticks(1 + seed);
        let text = save(&mut original);
        let expected = play_to_end(&mut original, 10 * MS);

        // This one has had another past, and has met the clocks in another order.
        let mut other = random_game(seed + 1000);
        other.ticks(33);
        other.insert_resource(Seed(seed));
        for (mut app, frame) in [(original, 33), (random_game(seed), 7), (other, 17)] {
            for _ in 0..=seed % 3 {
                load(&mut app, &text).unwrap();
            }
            let log = play_to_end(&mut app, frame * MS);
            let difference = log.iter().zip(&expected).find(|(a, b)| a != b);
            assert_eq!(
                (difference, log.len()),
                (None, expected.len()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_load_leaves_unsaved_timers_and_tweens_running() {
    let mut app = TestApp::new();
    app.ticks(500);
    let text = save(&mut app);

    let mut app = TestApp::new();
    let menu = app.spawn(Unsaved);
    let clocks = [Clock::GAME, Clock::REAL, Clock::real("menu")];
    let movers = clocks.map(|clock| {
        app.spawn((
            TimedEvent::after(0.1).on_clock(clock).run(|_, _| {}),
            TimerOf(menu),
        ));
        app.spawn((Unsaved, Transform::default(), slide(0.1).on_clock(clock)))
    });
    let game = app.spawn(TimedEvent::after(0.05));
    app.ticks(3);
    load(&mut app, &text).unwrap();
    assert!(!app.exists(game));
    assert_eq!(
        app.timers().clock(Clock::GAME).unwrap().elapsed(),
        5000 * MS
    );
    assert!(app.timers().clock(Clock::real("menu")).is_some());

    app.ticks(4);
    for mover in movers {
        app.assert_x(mover, 70.0);
    }
    app.ticks(10);
    assert_eq!(app.fired_ticks(), [9, 9, 10]);
}

#[test]
fn a_load_has_the_last_word_over_required_timers() {
    #[derive(Component, Reflect)]
    #[require(Respawnable, TimedEvent = TimedEvent::cooldown(1.0))]
    struct Dash;

    let new_app = || {
        let mut app = TestApp::new();
        app.save_component::<Dash>()
            .add_observer(|add: On<Add, Dash>, mut commands: Commands| {
                commands.entity(add.entity).despawn_after(5.0);
            });
        app
    };
    let mut app = new_app();
    let dash = app.spawn(Dash);
    assert!(app.timers().try_use(dash));
    app.ticks(30);

    let mut other = new_app();
    load(&mut other, &save(&mut app)).unwrap();
    let mut left: Vec<_> = other.timers().iter().map(|it| it.remaining()).collect();
    left.sort();
    assert_eq!(left, [700 * MS, 4700 * MS]);
}

#[test]
fn a_save_in_the_middle_of_a_last_firing_is_refused() {
    let mut app = TestApp::new();
    app.spawn(
        TimedEvent::after(0.01)
            .on_clock(Clock::REAL)
            .run(|world, _| {
                assert!(matches!(
                    SavedGame::capture(world),
                    Err(GameSaveError::DuringTick)
                ));
            }),
    );
    app.ticks(2);
    assert_eq!(app.firings().len(), 1);
}

#[test]
fn the_first_version_of_the_part_loads() {
    let mut app = logged_app();
    load(&mut app, FIXTURE).unwrap();
    let log = play_to_end(&mut app, 10 * MS);
    let log: Vec<_> = log
        .iter()
        .map(|(tick, line)| format!("{tick} {line}"))
        .collect();
    assert_eq!(
        log,
        ["22 drip 2 1", "22 slow 1 1", "38 drip 3 1", "50 ? 1 1"]
    );
    assert_eq!(app.timers().len(), 2);
}

#[test]
fn a_damaged_part_is_refused_and_changes_nothing() {
    for (from, to, cause) in [
        ("speed:1.0", "speed:-1.0", "has the speed -1"),
        ("carries:(0.0,", "carries:(7.0,", "carries 7"),
        (r#"clock:Game(\"a\")"#, r#"clock:Game(\"z\")"#, "not listed"),
        ("count:1", "count:9", "more often than it may"),
        ("when_done:Keep", "when_done:Remove", "has finished"),
        ("[Despawn]", r#"[Named(\"boom\")]"#, "`boom`"),
        (
            "[Despawn]",
            r#"[Insert(\"game::Gone\",\"()\")]"#,
            "game::Gone",
        ),
    ] {
        assert!(FIXTURE.contains(from), "{from}");
        let mut app = TestApp::new();
        let timer = app.spawn(TimedEvent::after(1.0));
        let error = load(&mut app, &FIXTURE.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(app.timers().remaining(timer), Some(1000 * MS));
    }
}
