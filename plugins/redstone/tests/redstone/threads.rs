//! Islands that run side by side give what they give alone.

use std::{env, process::Command};

use bevy::{
    prelude::*,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};
use bevy_tickwork_redstone::{BlockCell, prelude::*};

use crate::board::*;

const THREADS: &str = "TICKWORK_TEST_THREADS";

/// A torch that turns itself off through a ring of repeaters, and a sink that hears of it.
fn ring(index: i32) -> Vec<(BlockPos, BlockCell)> {
    let (length, support) = (300 + index, Facing::West);
    let mut blocks = vec![(at(0), Block::SOLID), (at(1), Block::Torch { support })];
    blocks.push((BlockPos::new(1, 1, 0), Block::Sink));
    for x in 2..length {
        let (output, delay) = (Heading::West, 1);
        blocks.push((at(x), repeater(1)));
        blocks.push((BlockPos::new(x, 0, 2), Block::Repeater { output, delay }));
    }
    let turns = [
        (length, 0),
        (length, 1),
        (length, 2),
        (1, 2),
        (0, 2),
        (0, 1),
    ];
    blocks.extend(turns.map(|(x, z)| (BlockPos::new(x, 0, z), Block::Dust)));
    let moved = |(pos, block): (BlockPos, Block)| (pos + IVec3::Z * 5 * index, block.into());
    blocks.into_iter().map(moved).collect()
}

/// A process has one task pool, so each size needs a process of its own.
#[test]
fn any_number_of_threads_gives_the_same_result() {
    let Ok(threads) = env::var(THREADS) else {
        for threads in ["1", "2", "5"] {
            let mut test = Command::new(env::current_exe().unwrap());
            let output = test
                .arg("any_number_of_threads")
                .env(THREADS, threads)
                .output();
            let report = String::from_utf8(output.unwrap().stdout).unwrap();
            assert!(report.contains("ok. 1 passed"), "{report}");
        }
        return;
    };
    let pool = TaskPoolBuilder::new().num_threads(threads.parse().unwrap());
    ComputeTaskPool::get_or_init(|| pool.build());

    for rules in BOTH {
        let run = |rings: std::ops::Range<i32>| {
            let mut circuit = Circuit::new(rules);
            circuit.paste(rings.flat_map(ring));
            for _ in 0..6 {
                circuit.run(500);
            }
            (
                circuit.cells().collect::<Vec<_>>(),
                circuit.drain_events().collect::<Vec<_>>(),
            )
        };
        let (mut cells, events) = run(0..16);
        let (alone_cells, alone_events): (Vec<_>, Vec<_>) =
            (0..16).map(|it| run(it..it + 1)).unzip();
        let (mut alone_cells, mut alone_events) = (alone_cells.concat(), alone_events.concat());
        cells.sort_by_key(|&(pos, _)| pos);
        alone_cells.sort_by_key(|&(pos, _)| pos);
        alone_events.sort_by_key(|event| (event.tick, event.pos));
        assert!(cells == alone_cells);
        assert_eq!((events.len(), events), (3 * 16, alone_events));
    }
}
