//! What it costs to take a snapshot of a whole game after every tick, and to roll the game back.

#![expect(
    clippy::print_stdout,
    reason = "a benchmark reports on standard output"
)]

#[path = "../../../plugins/redstone/benches/compare/adders.rs"]
#[expect(dead_code, reason = "nothing is edited")]
mod adders;
mod cpu;
mod game;
mod showcase;

use std::{collections::VecDeque, time::Duration};

use bench_harness::{medians, report, time, time_with_result};
use bevy::prelude::*;
use bevy_tickwork::{prelude::*, redstone::Rules};

use self::game::Game;

const ROUNDS: usize = 7;
/// How far GGRS goes back at most, and so how many snapshots it keeps.
const WINDOW: usize = 8;

fn main() {
    bench_harness::run(&[
        ("showcase", showcase),
        ("timers_1m", timers),
        ("blocks_2m", blocks),
        ("rollback", rollback),
    ]);
}

/// A game and its latest snapshots, oldest first.
struct Recorder {
    game: Game,
    snapshots: VecDeque<Snapshot>,
}

impl Recorder {
    fn new(mut game: Game) -> Self {
        game.tick();
        let snapshots = [game.snapshot()].into();
        Self { game, snapshots }
    }

    /// Runs a tick. Returns the time to take its snapshot and checksum, and to drop the oldest.
    fn tick(&mut self) -> Duration {
        self.game.tick();
        time(|| {
            let snapshot = self.game.snapshot();
            let checksum = snapshot.checksum();
            self.snapshots.push_back(snapshot);
            if self.snapshots.len() > WINDOW + 1 {
                self.snapshots.pop_front();
            }
            checksum
        })
    }

    fn mean_of(&mut self, ticks: u32) -> Duration {
        (0..ticks).map(|_| self.tick()).sum::<Duration>() / ticks
    }
}

fn print_spread(name: &str, mut times: Vec<Duration>, note: &str) {
    times.sort();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let [median, p99] = [50, 99].map(|percent| times[times.len() * percent / 100]);
    println!("{name} mean={mean:.2?} median={median:.2?} p99={p99:.2?} ({note})");
}

fn showcase(name: &str) {
    let (mut times, mut bytes) = (Vec::new(), 0);
    for _ in 0..ROUNDS {
        let mut recorder = Recorder::new(showcase::new());
        while !showcase::has_ended(&mut recorder.game) {
            times.push(recorder.tick());
            bytes += recorder.snapshots.back().map_or(0, Snapshot::size);
        }
    }
    let (ticks, bytes) = (times.len() / ROUNDS, bytes / times.len());
    let note = format!("a snapshot after each of the game's {ticks} ticks; {bytes} bytes each");
    print_spread(name, times, &note);
}

/// Compares a large game with a small one, at rest and then with something going on in both.
fn compare_sizes(name: &str, games: [Game; 2], stir: fn(&mut World), notes: [&str; 2]) {
    let mut recorders = games.map(Recorder::new);
    let measure = |recorders: &mut [Recorder; 2]| {
        medians(ROUNDS, || recorders.each_mut().map(|it| it.mean_of(500)))
    };
    report(name, measure(&mut recorders), notes[0]);
    for recorder in &mut recorders {
        stir(recorder.game.world());
        recorder.mean_of(100);
    }
    report(&format!("{name}_busy"), measure(&mut recorders), notes[1]);
}

fn timers(name: &str) {
    let games = [1_000_000, 1000].map(|count| {
        let mut game = Game::new(|_| {});
        let waiting = |index| TimedEvent::after(3600.0 + f64::from(index) * 0.01);
        game.world().spawn_batch((0..count).map(waiting));
        game
    });
    // Spread evenly, so that they share as little as they can.
    let stir = |world: &mut World| {
        let timers = world.resource::<Timers>();
        let entities = timers.iter().map(|timer| timer.entity());
        let entities: Vec<_> = entities.step_by(timers.len() / 100).collect();
        for (index, entity) in (0..).zip(entities) {
            let timer = TimedEvent::every(Ticks(10)).first_after(Ticks(1 + index % 10));
            world.entity_mut(entity).insert(timer);
        }
    };
    let notes = [
        "a tick's snapshot of a million waiting timers; the peer has a thousand",
        "ten of them fire in each tick",
    ];
    compare_sizes(name, games, stir, notes);
}

fn blocks(name: &str) {
    let games = [2_000_000, 1000].map(|count| {
        let cells = adders::cells(count, adders::Clocks::Stopped);
        let mut circuit = adders::build(Rules::Bedrock, &cells[..count]);
        circuit.run(1000);
        assert!(circuit.is_settled());
        let mut game = Game::new(|_| {});
        game.world().spawn(circuit);
        game
    });
    // Two observers that face each other are a clock.
    let stir = |world: &mut World| {
        let mut circuits = world.query_filtered::<&mut Circuit, Without<MainDimension>>();
        for mut circuit in circuits.iter_mut(world) {
            for (x, watches) in [(0, Facing::East), (1, Facing::West)] {
                circuit.set(BlockPos::new(x, 9, 0), Block::Observer { watches });
                circuit.run(2);
            }
            circuit.run(100);
            assert!(!circuit.is_settled());
        }
    };
    let notes = [
        "a tick's snapshot of 2 million settled blocks; the peer has a thousand",
        "a clock runs beside them",
    ];
    compare_sizes(name, games, stir, notes);
}

fn rollback(name: &str) {
    let Some(game) = cpu::new() else {
        return println!("# {name} needs `TICKWORK_CORPUS`");
    };
    let mut recorder = Recorder::new(game);
    recorder.mean_of(500);
    let (mut times, mut restores) = (Vec::new(), Vec::new());
    for _ in 0..2000 {
        recorder.tick();
        let expected = recorder.snapshots[WINDOW].checksum();
        let (took, restore) = time_with_result(|| {
            recorder.snapshots.truncate(1);
            let restore = time(|| recorder.snapshots[0].roll_back(recorder.game.world()));
            recorder.mean_of(WINDOW as u32);
            restore
        });
        assert_eq!(recorder.snapshots[WINDOW].checksum(), expected);
        times.push(took);
        restores.push(restore);
    }
    let note = "back 8 ticks and through them again, with a snapshot of each";
    print_spread(name, times, note);
    print_spread(&format!("{name}_restore"), restores, "going back alone");
}
