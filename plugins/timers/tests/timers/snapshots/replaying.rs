//! Random games that are wound back and forth, against ones that run undisturbed.

use std::{collections::BTreeMap, env};

use bevy::{app::FixedMainScheduleOrder, ecs::schedule::ScheduleLabel, prelude::*};
use bevy_tickwork_core::{Checksum, TickSystems, prelude::*};
use bevy_tickwork_timers::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::random_game::{self, Rules};
use crate::test_app::{MS, TICK, TestApp};

const TICKS: u64 = 48;

#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct AfterTick;

/// Stands for the schedule of a rollback library.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Turn;

#[derive(Debug, PartialEq)]
struct Outcome {
    lines: Vec<String>,
    checksums: BTreeMap<&'static str, Checksum>,
    checksum: Checksum,
}

#[derive(Resource, Default)]
struct History {
    outcomes: Vec<(u64, Outcome)>,
    snapshots: Vec<Snapshot>,
}

fn record(world: &mut World) {
    let lines = random_game::describe(world);
    let snapshot = Snapshot::capture(world).unwrap();
    let outcome = Outcome {
        lines,
        checksums: snapshot.checksums(),
        checksum: snapshot.checksum(),
    };
    let mut history = world.resource_mut::<History>();
    history.outcomes.push((snapshot.tick(), outcome));
    history.snapshots.push(snapshot);
}

fn game(rules: Rules, plugin: TimersPlugin, schedule: impl ScheduleLabel) -> TestApp {
    let (mut app, schedule) = (TestApp::with_plugin(plugin), schedule.intern());
    random_game::add(&mut app, rules);
    let play = random_game::play_tick.after(TickSystems::Timers);
    app.init_resource::<History>()
        .configure_sets(schedule, TimerSystems::Fire.run_if(random_game::timers_run))
        .add_systems(schedule, play.before(TickSystems::End));
    app
}

fn fixed_game(rules: Rules) -> TestApp {
    let mut app = game(rules, TimersPlugin::default(), FixedUpdate);
    app.add_systems(AfterTick, record);
    let mut order = app.world_mut().resource_mut::<FixedMainScheduleOrder>();
    order.labels.push(AfterTick.intern());
    app
}

fn seeds() -> impl Iterator<Item = (Rules, Xoshiro256PlusPlus)> {
    let count = env::var("TICKWORK_CASES").map_or(8, |count| count.parse().unwrap());
    (0..count).map(|seed| {
        let has_closures = seed % 2 == 0;
        let rules = Rules { seed, has_closures };
        (rules, Xoshiro256PlusPlus::seed_from_u64(seed))
    })
}

fn tick_of(app: &TestApp) -> u64 {
    app.world().resource::<GameTick>().get()
}

/// Gives an app other entities, other orders of starting and another first clock.
fn add_noise(app: &mut TestApp) {
    app.spawn((Unsaved, TimedEvent::every(3 * MS).on_clock(Clock::REAL)));
    app.spawn((
        Unsaved,
        TimedEvent::every(9 * MS).on_clock(Clock::game("show")),
    ));
}

#[track_caller]
fn assert_agree(found: &TestApp, expected: &TestApp, seed: u64) {
    let [found, expected] = [found, expected].map(|app| app.world().resource::<History>());
    for (tick, found) in found.outcomes.iter().filter(|(tick, _)| *tick <= TICKS) {
        let expected = &expected.outcomes[*tick as usize - 1].1;
        for (found, expected) in found.lines.iter().zip(&expected.lines) {
            assert_eq!(found, expected, "seed {seed}, tick {tick}");
        }
        assert_eq!(
            found.checksums, expected.checksums,
            "seed {seed}, tick {tick}"
        );
        assert_eq!(found, expected, "seed {seed}, tick {tick}");
    }
}

#[test]
fn a_game_that_jumps_about_has_the_ticks_of_one_that_does_not() {
    for (rules, mut rng) in seeds() {
        let mut undisturbed = fixed_game(rules);
        undisturbed.frames(4, TICK * TICKS as u32 / 4);

        let mut app = fixed_game(rules);
        let (mut in_frames, mut jumps) = (vec![app.snapshot()], 12);
        while tick_of(&app) < TICKS {
            app.frame(rng.random_range(2..35) * MS);
            let after_ticks = &app.world().resource::<History>().snapshots;
            let all: Vec<_> = after_ticks.iter().chain(&in_frames).collect();
            let target = all.choose(&mut rng).copied().cloned().unwrap();
            match rng.random_range(0..8) {
                0 | 1 => in_frames.push(app.snapshot()),
                2 => add_noise(&mut app),
                3 | 4 if jumps > 0 => {
                    jumps -= 1;
                    app.rewind(&target);
                    assert_eq!(app.checksum(), target.checksum(), "seed {}", rules.seed);
                }
                _ => {}
            }
        }
        assert_agree(&app, &undisturbed, rules.seed);
    }
}

#[test]
fn a_game_that_is_loaded_has_the_checksums_of_one_that_played_on() {
    for (rules, mut rng) in seeds().filter(|(rules, _)| !rules.has_closures) {
        let mut undisturbed = fixed_game(rules);
        let saved_at = rng.random_range(5..TICKS - 5);
        undisturbed.ticks(saved_at);
        let saved = SavedGame::capture(undisturbed.world_mut()).unwrap();
        undisturbed.ticks(TICKS - saved_at);

        let mut app = fixed_game(rules);
        app.ticks(rng.random_range(1..TICKS));
        let before = app.snapshot();
        saved.restore(app.world_mut()).unwrap();
        let after = app.snapshot();
        for snapshot in [&after, &before, &after] {
            app.rewind(snapshot);
            app.ticks(12);
        }
        assert_agree(&app, &undisturbed, rules.seed);
    }
}

/// As in GGRS, a frame comes between a tick and its snapshot, except in a replay.
#[test]
fn a_game_that_is_rolled_back_in_every_frame_has_the_ticks_of_one_that_is_not() {
    let take_turn = |app: &mut TestApp| {
        let world = app.world_mut();
        world.resource_mut::<Time>().advance_by(TICK);
        world.run_schedule(Turn);
    };
    for (rules, mut rng) in seeds() {
        let new_game = || game(rules, TimersPlugin::default().in_schedule(Turn), Turn);
        let (mut undisturbed, mut app) = (new_game(), new_game());
        let mut snapshots = vec![app.snapshot()];
        add_noise(&mut app);
        for tick in 1..=TICKS as usize {
            take_turn(&mut undisturbed);
            record(undisturbed.world_mut());

            snapshots.truncate(tick.saturating_sub(rng.random_range(0..4)).max(1));
            app.roll_back(snapshots.last().unwrap());
            while snapshots.len() <= tick {
                take_turn(&mut app);
                record(app.world_mut());
                if snapshots.len() == tick {
                    let after_tick = app.snapshot().checksums();
                    app.frame(7 * MS);
                    let after_frame = app.snapshot().checksums();
                    assert_eq!(after_frame, after_tick, "seed {}, tick {tick}", rules.seed);
                }
                snapshots.push(app.snapshot());
            }
        }
        assert_agree(&app, &undisturbed, rules.seed);
    }
}
