//! What edits and ticks cost in large circuits, which are generated here.
//!
//! Redpiler is compared through `tickwork-redstone test --time`.

#![expect(
    clippy::print_stdout,
    reason = "a benchmark reports on standard output"
)]

mod adders;

use std::hint::black_box;

use adders::Clocks;
use bench_harness::{medians, report, time};
use bevy::tasks::{ComputeTaskPool, TaskPool};
use bevy_tickwork_redstone::{BlockClass, BulkEdit, EditHistory, PasteAir, Rules, prelude::*};

const SMALL: usize = 30_000;
const LARGE: usize = 2_000_000;

const ROUNDS: usize = 7;

fn main() {
    ComputeTaskPool::get_or_init(TaskPool::new);
    bench_harness::run(&[
        ("edit", edit),
        ("clear", clear),
        ("stack", stack),
        ("settled", settled),
        ("running", running),
    ]);
}

fn at_rest(rules: Rules, blocks: usize) -> Circuit {
    let mut circuit = adders::build(rules, &adders::cells(blocks, Clocks::Stopped));
    circuit.run(1000);
    assert!(circuit.is_settled());
    circuit
}

/// Breaking or placing a piece of dust, and the tick that takes it in.
fn edit(name: &str) {
    let cost = |circuit: &mut Circuit| {
        assert_eq!(circuit.block(adders::CARRY), Block::Dust);
        let edits = [Block::Air, Block::Dust].repeat(500);
        let took = time(|| {
            for &block in &edits {
                circuit.set(adders::CARRY, block);
                circuit.tick();
            }
        });
        took / edits.len() as u32
    };
    let cells = adders::cells(LARGE, Clocks::Stopped);
    for rules in [Rules::Bedrock, Rules::Java] {
        let [mut small, mut large] = [SMALL, LARGE].map(|blocks| at_rest(rules, blocks));
        let [small, large, rebuild] = medians(ROUNDS, || {
            [
                cost(&mut small),
                cost(&mut large),
                time(|| adders::build(rules, &cells)),
            ]
        });
        let name = format!("{name}_{rules:?}").to_lowercase();
        report(
            &name,
            [large, rebuild],
            "among 2 million blocks; the peer is a full rebuild",
        );
        report(
            &format!("{name}_size"),
            [large, small],
            "the peer has 30,000 blocks",
        );
    }
}

/// Time per block, which stays the same if clearing is linear.
fn clear(name: &str) {
    let per_block = |circuit: &Circuit, batch: usize| {
        let mut circuit = circuit.clone();
        let cells: Vec<_> = circuit.cells().map(|(pos, _)| pos).collect();
        let took = time(|| {
            for batch in cells.chunks(batch) {
                for &pos in batch {
                    circuit.remove(pos);
                }
                circuit.tick();
            }
        });
        assert!(circuit.is_empty());
        took / cells.len() as u32
    };
    let circuits = [300_000, SMALL].map(|blocks| at_rest(Rules::Bedrock, blocks));
    let times = medians(ROUNDS, || {
        circuits.each_ref().map(|it| per_block(it, usize::MAX))
    });
    report(name, times, "per block of 300,000; the peer clears 30,000");

    let fans = [14, 4].map(fan);
    let times = medians(ROUNDS, || {
        fans.each_ref().map(|it| per_block(it, usize::MAX))
    });
    let [many, few] = fans.map(|it| it.targets(BlockPos::default()).len());
    report(
        &format!("{name}_fan"),
        times,
        &format!("one source feeds {many} blocks, or {few}"),
    );
}

/// Stacking adders to 100,000 blocks and undoing that, each until the circuit has run a tick.
fn stack(name: &str) {
    const BLOCKS: usize = 100_000;
    for (rules, has_pistons) in [
        (Rules::Bedrock, false),
        (Rules::Java, false),
        (Rules::Java, true),
    ] {
        let mut cells = adders::cells(1, Clocks::Running);
        // Pistons for lamps have Java's plain engine take all of it.
        for (_, cell) in &mut cells {
            if has_pistons && cell.block == Block::Lamp {
                let (facing, sticky) = (Facing::Up, false);
                *cell = Block::Piston { facing, sticky }.into();
            }
        }
        let mut adder = adders::build(rules, &cells);
        adder.run(200);
        let region = adder.bounds().expect("there should be an adder").into();
        let copies = BLOCKS.div_ceil(adder.len()) as u32;
        let [stack, undo, load] = medians(ROUNDS, || {
            let (mut circuit, mut history) = (adder.clone(), EditHistory::default());
            let stack = time(|| {
                let edit =
                    BulkEdit::stack(&circuit, region, Facing::South, copies, PasteAir::Erases);
                history.rewrite(&mut circuit, edit.expect("it should be within the limit"));
                circuit.tick();
            });
            assert!(circuit.len() > BLOCKS);
            let cells: Vec<_> = circuit.cells().collect();
            let undo = time(|| {
                history.undo(&mut circuit);
                circuit.tick();
            });
            [stack, undo, time(|| adders::build(rules, &cells))]
        });
        let suffix = if has_pistons { "_pistons" } else { "" };
        let name = format!("{name}_{rules:?}{suffix}").to_lowercase();
        report(
            &name,
            [stack, load],
            "100,000 blocks; the peer only loads them",
        );
        report(
            &format!("{name}_undo"),
            [undo, stack],
            "the peer is the stack",
        );
    }
}

/// A redstone block amid floors of dust on lamps, which stairs of glass join.
fn fan(radius: i32) -> Circuit {
    let mut circuit = Circuit::new(Rules::Bedrock);
    for x in -radius..=radius {
        for z in -radius..=radius {
            for y in (-radius..=radius).filter(|y| y % 2 == 0) {
                let (support, top) = match x {
                    1 | -2 => (Block::Dust, Block::GLASS),
                    -3..=2 => (Block::GLASS, Block::Dust),
                    _ => (Block::Lamp, Block::Dust),
                };
                circuit.set(BlockPos::new(x, y - 1, z), support);
                circuit.set(BlockPos::new(x, y, z), top);
            }
        }
    }
    circuit.set(BlockPos::default(), Block::RedstoneBlock);
    circuit.run(20);
    circuit
}

fn settled(name: &str) {
    let mut circuits = [at_rest(Rules::Bedrock, LARGE), Circuit::default()];
    let ticks = |circuit: &mut Circuit| {
        time(|| (0..1_000_000).for_each(|_| black_box(&mut *circuit).tick()))
    };
    let times = medians(ROUNDS, || circuits.each_mut().map(ticks));
    report(
        name,
        times,
        "a million ticks of 2 million blocks; the peer is an empty circuit",
    );
}

/// The time for a million changes to the outputs of repeaters and comparators.
fn running(name: &str) {
    const TICKS: u64 = 2000;
    let cells = adders::cells(LARGE, Clocks::Running);
    let mut circuits = [Rules::Bedrock, Rules::Java].map(|rules| adders::build(rules, &cells));
    for circuit in &mut circuits {
        circuit.run(TICKS);
    }
    let rates = circuits.each_ref().map(changes_per_tick);
    let times = medians(ROUNDS, || {
        circuits
            .each_mut()
            .map(|circuit| time(|| circuit.run(TICKS)))
    });
    for ((circuit, took), rate) in circuits.iter().zip(times).zip(rates) {
        let speed = TICKS as f64 / took.as_secs_f64();
        let (rules, nodes) = (circuit.rules(), circuit.stats().nodes);
        println!("# {rules:?}: {speed:.0} game ticks/s, {nodes} nodes, {rate:.0} changes a tick");
    }
    let per_million = [0, 1].map(|side| times[side].mul_f64(1e6 / rates[side] / TICKS as f64));
    report(
        name,
        per_million,
        "a million changes under Bedrock's rules; the peer is Java's",
    );
}

fn changes_per_tick(circuit: &Circuit) -> f64 {
    const SAMPLE: u32 = 200;
    let mut circuit = circuit.clone();
    let gates = circuit
        .cells()
        .filter(|(_, cell)| cell.block.class() == Some(BlockClass::Capacitor));
    let mut outputs: Vec<_> = gates.map(|(pos, cell)| (pos, cell.state.power)).collect();
    let mut changes = 0;
    for _ in 0..SAMPLE {
        circuit.tick();
        for (pos, output) in &mut outputs {
            let now = circuit.get(*pos).state.power;
            changes += u32::from(std::mem::replace(output, now) != now);
        }
    }
    f64::from(changes) / f64::from(SAMPLE)
}
