//! Under Java's rules the graph gives the plain engine's result, in every cell and at every tick.

mod random;

use std::{collections::BTreeMap, env};

use bevy_tickwork_redstone::{
    BlockCell, ButtonKind, ComparatorMode, PlateKind, Projectile, Rules, prelude::*,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::Deserialize;

use self::random::{Builder, MIXED, Recipe};
use crate::board::{LEVER, at, comparator, repeater};

/// One circuit, run by the graph and by the plain engine.
pub struct Twins {
    graph: Circuit,
    plain: Circuit,
}

impl Twins {
    pub fn new(graph: Circuit) -> Self {
        let mut plain = graph.clone();
        plain.set_uses_graph(false);
        assert_eq!(plain.stats().nodes, 0);
        Self { graph, plain }
    }

    fn of(cells: impl IntoIterator<Item = (BlockPos, Block)>, burnout: bool) -> Self {
        let mut circuit = Circuit::new(Rules::Java);
        circuit.set_burnout(burnout);
        circuit.paste(cells.into_iter().map(|(pos, block)| (pos, block.into())));
        circuit.run(20);
        Self::new(circuit)
    }

    /// Whether the graph has all of it.
    pub fn is_on_graph(&self) -> bool {
        let stats = self.graph.stats();
        stats.nodes > 0 && stats.plain_blocks == 0
    }

    pub fn both(&mut self, action: impl Fn(&mut Circuit)) {
        action(&mut self.graph);
        action(&mut self.plain);
    }

    #[track_caller]
    pub fn run(&mut self, ticks: u64, case: &str) {
        for _ in 0..ticks {
            self.both(Circuit::tick);
            let [found, wanted]: [BTreeMap<BlockPos, BlockCell>; 2] =
                [&self.graph, &self.plain].map(|it| it.cells().collect());
            let tick = self.graph.now();
            for pos in found.keys().chain(wanted.keys()) {
                assert_eq!(
                    found.get(pos),
                    wanted.get(pos),
                    "{case}: {pos} in tick {tick}"
                );
            }
        }
    }

    /// The same ticks wait, and in the same order within each island. That tells of a fault in the
    /// order long before any cell does. Lamps have no effect on each other, and so no order.
    #[track_caller]
    pub fn compare_ticks(&self, case: &str) {
        if !self.is_on_graph() {
            return;
        }
        let [graph, plain]: [CircuitSnapshot; 2] = [&self.graph, &self.plain]
            .map(|it| ron::from_str(&ron::to_string(&it.snapshot()).unwrap()).unwrap());
        let waiting = plain.world.agenda.ticks.iter();
        let mut waiting: Vec<_> = waiting.map(SavedTick::as_in_graph).collect();
        let tick = self.graph.now();
        for SavedIsland { ticks: mut found } in graph.graph.islands {
            let is_here = |it: &mut (BlockPos, u8, Priority)| found.iter().any(|own| own.0 == it.0);
            let mut wanted: Vec<_> = waiting.extract_if(.., is_here).collect();
            for ticks in [&mut found, &mut wanted] {
                ticks.sort_by_key(|&(pos, left, priority)| {
                    let is_lamp = self.graph.block(pos) == Block::Lamp;
                    (left, priority, is_lamp.then_some(pos))
                });
            }
            assert_eq!(found, wanted, "{case}: after tick {tick}");
        }
        assert_eq!(waiting, [], "{case}: after tick {tick}");
    }
}

/// As much of a snapshot as tells which ticks wait, in the graph and in the plain engine.
#[derive(Deserialize)]
struct CircuitSnapshot {
    graph: SavedGraph,
    #[serde(default)]
    world: SavedWorld,
}

#[derive(Deserialize)]
struct SavedGraph {
    islands: Vec<SavedIsland>,
}

#[derive(Deserialize)]
struct SavedIsland {
    ticks: Vec<(BlockPos, u8, Priority)>,
}

#[derive(Deserialize, Default)]
struct SavedWorld {
    agenda: Agenda,
}

#[derive(Deserialize, Default)]
struct Agenda {
    ticks: Vec<SavedTick>,
}

#[derive(Deserialize)]
struct SavedTick {
    pos: BlockPos,
    priority: Priority,
    delay: u8,
    ticks_left: u8,
}

impl SavedTick {
    fn as_in_graph(&self) -> (BlockPos, u8, Priority) {
        let is_timer = self.priority == Priority::Normal && self.delay > 4;
        let priority = if is_timer {
            Priority::Timer
        } else {
            self.priority
        };
        (self.pos, self.ticks_left, priority)
    }
}

#[derive(Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Highest,
    Higher,
    High,
    /// The graph's name for a tick of normal priority that is older than any gate's.
    Timer,
    Normal,
}

/// Always the same circuits. `PROPTEST_CASES` asks for more of them.
fn check(recipe: Recipe, play: impl Fn(&mut Builder, &mut Twins, &str)) {
    let cases = env::var("PROPTEST_CASES").map_or(8, |it| it.parse().unwrap());
    let mut on_graph = 0;
    for seed in 0..cases {
        let mut builder = Builder::new(recipe, seed);
        let mut twins = builder.twins();
        play(&mut builder, &mut twins, &format!("seed {seed}"));
        on_graph += u64::from(twins.is_on_graph());
    }
    assert!(
        4 * on_graph >= 3 * cases,
        "the graph ran only {on_graph} of {cases}"
    );
}

fn check_inputs(recipe: Recipe) {
    check(recipe, |builder, twins, case| builder.play(twins, 24, case));
}

#[test]
fn mixed_logic() {
    check_inputs(MIXED);
}

#[test]
fn comparators_on_shared_dust() {
    check_inputs(Recipe {
        size: [11, 2, 11],
        dust: 50,
        comparators: 35,
        repeaters: 5,
        torches: 2,
        ..MIXED
    });
}

#[test]
fn dust_that_runs_further_than_a_signal() {
    check_inputs(Recipe {
        size: [45, 2, 3],
        dust: 110,
        ..MIXED
    });
}

#[test]
fn towers() {
    check_inputs(Recipe {
        size: [4, 12, 4],
        ..MIXED
    });
}

#[test]
fn lamps_among_repeaters() {
    check_inputs(Recipe {
        size: [9, 2, 9],
        dust: 30,
        repeaters: 25,
        lamps: 40,
        ..MIXED
    });
}

#[test]
fn buttons_plates_and_targets() {
    check_inputs(Recipe {
        size: [7, 2, 7],
        repeaters: 20,
        timers: 10,
        ..MIXED
    });
}

#[test]
fn torches_that_burn_out() {
    let recipe = Recipe {
        size: [6, 3, 6],
        dust: 25,
        torches: 25,
        burnout: true,
        ..MIXED
    };
    check(recipe, |builder, twins, case| builder.play(twins, 60, case));
}

/// An edit changes the order of sources that it is nowhere near, if they share their dust.
#[test]
fn what_was_learnt_is_dropped_by_edits_and_rewinds() {
    let recipe = Recipe {
        size: [36, 2, 3],
        dust: 90,
        timers: 0,
        ..MIXED
    };
    check(recipe, |builder, twins, case| {
        let cells: Vec<_> = builder.blocks.keys().copied().collect();
        let (start, blocks) = (twins.graph.checkpoint(), builder.blocks.clone());
        for round in 0..8 {
            builder.play(twins, 6, case);
            let pos = builder.pick(&cells);
            if builder.at(pos.step(Facing::Up)) == Block::Air {
                let block = builder.block_for(pos);
                builder.blocks.insert(pos, block);
                twins.graph.set(pos, block);
                twins.graph.apply_edits();
            }
            if round == 5 {
                twins.graph.rewind(&start);
                builder.blocks = blocks.clone();
            }
            *twins = Twins::new(twins.graph.clone());
        }
    });
}

/// The new source is beyond the reach of the lever, but reaches its dust.
#[test]
fn a_source_at_the_far_end_changes_the_order() {
    let mode = ComparatorMode::Compare;
    for z in 0..16 {
        let place = |x, across| BlockPos::new(x, 0, z + across);
        let mut cells = vec![(place(0, 0), LEVER)];
        cells.extend((1..18).map(|x| (place(x, 0), Block::Dust)));
        for (across, output) in [(-1, Heading::North), (1, Heading::South)] {
            cells.extend((1..9).map(|x| (place(x, across), Block::Comparator { output, mode })));
        }
        let mut twins = Twins::of(cells, true);
        for round in 0..4 {
            if round == 2 {
                twins.both(|circuit| circuit.set(place(18, 0), Block::RedstoneBlock));
                twins.run(4, "far end");
            }
            twins.both(|circuit| _ = circuit.use_block(place(0, 0)));
            assert!(twins.is_on_graph());
            twins.compare_ticks("far end");
            twins.run(4, "far end");
        }
    }
}

/// Four sources of any strength on one line of dust are more cases than an island keeps.
#[test]
fn more_cases_than_are_kept() {
    let beside = |x, z| BlockPos::new(x, 0, z);
    let gate = |output| Block::Comparator {
        output,
        mode: ComparatorMode::Subtract,
    };
    let sources = [0, 2, 4, 6].map(|x| beside(x, -1));
    let mut cells: Vec<_> = (0..7).map(|x| (at(x), Block::Dust)).collect();
    cells.extend(sources.map(|pos| (pos, Block::Source)));
    cells.extend((0..7).map(|x| (beside(x, 1), gate(Heading::South))));
    cells.extend([
        (beside(0, 2), Block::Dust),
        (beside(1, 2), gate(Heading::East)),
    ]);
    let mut twins = Twins::of(cells, true);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for round in 0..4000 {
        let (pos, power) = (sources[round % 4], random.random_range(0..16));
        twins.both(|circuit| {
            circuit.tick();
            circuit.set_power(pos, power);
        });
        twins.run(1, "any strengths");
        if round % 23 == 0 {
            twins.compare_ticks("any strengths");
        }
    }
    assert!(twins.is_on_graph());
}

/// Flashes a lamp at ticks 0 and 6, and returns when it goes dark the second time. `click` is called
/// before each tick.
fn second_darkness(cells: &[(BlockPos, Block)], click: impl Fn(&mut Circuit, u64)) -> u64 {
    let switch = at(2).step(Facing::Up);
    let lamp = [(at(2), Block::Lamp), (switch, LEVER)];
    let mut twins = Twins::of(cells.iter().copied().chain(lamp), true);
    for tick in 0..12 {
        twins.both(|circuit| {
            click(circuit, tick);
            if tick == 0 || tick == 6 {
                circuit.set_power(switch, 15);
                circuit.set_power(switch, 0);
            }
        });
        twins.run(1, "lamp");
        if tick >= 6 && !twins.graph.get(at(2)).state.active {
            assert!(twins.is_on_graph());
            return tick + 1;
        }
    }
    panic!("the lamp stays lit");
}

/// It then asks for another tick, which puts it out early the next time.
#[test]
fn a_lamp_notices_any_update_just_before_its_tick() {
    let row = |blocks: &[Block]| -> Vec<_> {
        let places = (0..).map(|x| at(x).step(Facing::North));
        places.zip(blocks.iter().copied()).collect()
    };
    let input = at(0).step(Facing::North);
    let click_at = |due| {
        move |circuit: &mut Circuit, tick| _ = (tick == due).then(|| circuit.use_block(input))
    };
    let passing = row(&[LEVER, repeater(1), Block::Dust, Block::Dust]);
    assert_eq!(second_darkness(&passing, click_at(1)), 10);
    assert_eq!(second_darkness(&passing, click_at(2)), 8);

    // A comparator that compares sends updates even if its output stays as it was.
    let blink = |circuit: &mut Circuit, tick| {
        if tick == 2 {
            circuit.use_block(input);
            circuit.use_block(input);
        }
    };
    for (mode, wanted) in [(ComparatorMode::Compare, 8), (ComparatorMode::Subtract, 10)] {
        let cells = row(&[LEVER, comparator(mode), repeater(1)]);
        assert_eq!(second_darkness(&cells, blink), wanted);
    }

    // So does a repeater that is being locked.
    let [lever, lock, locked] = [2, 1, 0].map(|z| BlockPos::new(0, 0, z));
    let (output, delay) = (Heading::North, 1);
    let cells = [
        (lever, LEVER),
        (lock, Block::Repeater { output, delay }),
        (locked, repeater(1)),
    ];
    let pull = |circuit: &mut Circuit, tick| _ = (tick == 2).then(|| circuit.use_block(lever));
    assert_eq!(second_darkness(&cells, pull), 8);
}

/// The plate's check is older than the end of the target's pulse, though it is asked for later.
#[test]
fn timers_run_by_age() {
    let button = Block::Button {
        support: Facing::Down,
        kind: ButtonKind::Wood,
    };
    let row = [
        Block::Plate(PlateKind::Stone),
        Block::Dust,
        Block::Target,
        Block::Dust,
        button,
    ];
    let mut twins = Twins::of((0..).map(at).zip(row), true);
    twins.both(|circuit| {
        circuit.use_block(at(4));
        circuit.run(10);
        circuit.set_occupants(at(0), 1);
        circuit.run(12);
        circuit.hit_target(at(2), 9, Projectile::Other);
        circuit.set_occupants(at(0), 0);
    });
    assert!(twins.is_on_graph());
    twins.compare_ticks("timers");
}
