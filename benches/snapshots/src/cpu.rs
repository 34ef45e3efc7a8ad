//! A running CPU, a thousand timers and a snake.

use std::{env, path::PathBuf};

use bevy::prelude::*;
use bevy_tickwork::{
    TickSystems,
    prelude::*,
    redstone::RedstonePace,
    snake::{Pilot, SnakeMap},
};

use crate::game::{Game, Tick};

/// Where the CPU's clock enters it.
const CLOCK: [BlockPos; 4] = [
    BlockPos::new(105, 5, 21),
    BlockPos::new(66, 6, 35),
    BlockPos::new(74, 7, 48),
    BlockPos::new(103, 31, 14),
];
/// The game ticks of one cycle, and for how many of them the clock is on.
const CYCLE: u64 = 84;
const PULSE: u64 = 4;

/// `None` without the corpus, which has the CPU.
pub fn new() -> Option<Game> {
    let corpus = PathBuf::from(env::var_os("TICKWORK_CORPUS")?);
    let build = Build::open(corpus.join("redstone/builds/cpu/cpu_fib.schem"));
    let mut circuit = build.expect("the corpus should have the CPU").to_circuit();
    circuit.set_burnout(false);
    let support = Facing::Down;
    for pos in CLOCK {
        circuit.set(pos, Block::Lever { support });
    }
    // A game tick in every tick, which is three times the game's own pace.
    let mut clock = RedstoneClock::default();
    clock.set_pace(RedstonePace::Scaled(3.2));

    let mut game = Game::new(|app| {
        app.add_systems(
            Tick,
            pulse
                .after(TickSystems::Snake)
                .before(TickSystems::Redstone),
        );
    });
    let world = game.world();
    world.spawn((Cpu, Respawnable, circuit, clock));
    world.spawn_batch((0..1000).map(|index| TimedEvent::every(0.25 + f64::from(index) * 0.002)));
    let mut rules = SnakeRules::modern();
    rules.map = SnakeMap::open(30, 30);
    let settings = SnakeSettings::new(rules).with_pilots([Pilot::CHAMPION]);
    world.insert_resource(settings.with_seed(1));
    world.trigger(SnakeCommand::Start);
    Some(game)
}

#[derive(Component)]
struct Cpu;

fn pulse(mut circuit: Single<&mut Circuit, With<Cpu>>, tick: Res<GameTick>) {
    if [0, PULSE].contains(&(tick.get() % CYCLE)) {
        for pos in CLOCK {
            circuit.use_block(pos);
        }
    }
}
