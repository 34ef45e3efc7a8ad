//! The same random games, rewound and rolled back at random, with runners that come and go.

use std::collections::BTreeMap;

use bevy_tickwork_core::Checksum;
use bevy_tickwork_script::SharedVariables;

use super::*;

/// One tick a frame.
const RATE: u32 = 64;

/// Replaces a runner now and then with one that may use the variables of another.
fn recast(
    mut commands: Commands,
    runners: Query<(Entity, &Name, &ScriptRunner), Allow<Disabled>>,
    sharers: Query<&SharedVariables, Allow<Disabled>>,
    seed: Res<Seed>,
    tick: Res<GameTick>,
) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(!(seed.0 << 32 | tick.get()));
    let runners: Vec<_> = runners.iter().sort::<&Name>().collect();
    let (old, _, runner) = runners[random.random_range(..runners.len())];
    let (other, ..) = runners[random.random_range(..runners.len())];
    if random.random_ratio(7, 8) || sharers.iter().any(|shared| shared.0 == old) {
        return;
    }
    let new = ScriptRunner::new(runner.script().clone())
        .with_seed(random.random())
        .with_budget(1000)
        .with_history_limit(3)
        .with_line_duration(Duration::from_millis(40));
    if random.random_ratio(1, 3) {
        commands.entity(old).insert(new);
        return;
    }
    commands.entity(old).despawn();
    let mut new = commands.spawn((new, Name::new(format!("tick {}", tick.get()))));
    if other != old && random.random() {
        new.insert(SharedVariables(other));
    }
}

fn busy_game(seed: u64) -> Game {
    let mut game = game(seed, RATE);
    game.add_systems(FixedUpdate, recast.after(trace));
    spawn_runners(&mut game, seed);
    game
}

/// Runs a tick, and returns what it showed.
fn step(game: &mut Game) -> (u64, String) {
    game.update();
    game.world_mut().resource_mut::<Trace>().0.pop().unwrap()
}

/// What each tick of a game shows, and its checksum.
fn undisturbed(seed: u64) -> BTreeMap<u64, (String, Checksum)> {
    let (mut unwatched, mut watched) = (busy_game(seed), busy_game(seed));
    let ticks = (0..TICKS).map(|_| {
        let (tick, state) = step(&mut unwatched);
        assert_eq!(step(&mut watched).1, state, "seed {seed}");
        (tick, (state, watched.checksum()))
    });
    ticks.collect()
}

#[test]
fn a_game_goes_on_from_any_snapshot_as_it_did_the_first_time() {
    for seed in 0..CASES / 2 {
        let expected = undisturbed(seed);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut game = busy_game(seed);
        let mut snapshots = vec![game.snapshot()];
        for _ in 0..2 * TICKS {
            if game.tick() == TICKS || random.random_ratio(1, 12) {
                let snapshot = &snapshots[random.random_range(..snapshots.len())];
                if snapshot.tick() < game.tick() && random.random() {
                    snapshot.roll_back(game.world_mut()).unwrap();
                } else {
                    snapshot.restore(game.world_mut()).unwrap();
                }
                assert_eq!(game.take_log(), [""; 0], "seed {seed}");
                assert_eq!(game.checksum(), snapshot.checksum(), "seed {seed}");
                continue;
            }
            let (tick, state) = step(&mut game);
            assert_eq!(state, expected[&tick].0, "seed {seed}, tick {tick}");
            if random.random() {
                let snapshot = game.snapshot();
                assert_eq!(
                    snapshot.checksum(),
                    expected[&tick].1,
                    "seed {seed}, tick {tick}"
                );
                snapshots.push(snapshot);
            }
        }
    }
}

#[test]
fn a_loaded_game_has_the_checksums_of_the_one_that_was_saved() {
    for seed in 0..CASES / 2 {
        let mut original = busy_game(seed);
        for _ in 0..1 + 3 * seed {
            original.update();
        }
        let saved = original.save();
        let mut loaded = game(seed, RATE);
        loaded.add_systems(FixedUpdate, recast.after(trace));
        loaded.load(&saved);
        for _ in 0..20 {
            let tick = original.tick();
            let [found, expected] =
                [&mut loaded, &mut original].map(|it| it.snapshot().checksums());
            assert_eq!(
                found,
                expected,
                "seed {seed}, tick {tick}, saved at {}",
                saved.tick()
            );
            assert_eq!(step(&mut loaded), step(&mut original), "seed {seed}");
        }
    }
}
