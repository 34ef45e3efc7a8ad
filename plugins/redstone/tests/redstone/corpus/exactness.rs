//! The builds that the benchmarks time give the same result on the graph as on the plain engine.

use std::fs;

use bevy_tickwork_redstone::{BlockPos, Scenario};

use super::corpus;
use crate::exactness::Twins;

/// Runs the first `ticks` of a benchmark's loop on both engines.
fn compare(name: &str, ticks: u64) {
    let path = corpus(&format!("scenarios/{name}.bench.scenario"));
    let text = fs::read_to_string(&path).unwrap();
    let (setup, rest) = text.split_once("\nrepeat ").unwrap();
    let scenario = Scenario::parse(setup, &path).unwrap();
    let (mut circuit, _) = scenario.run().unwrap().into_circuit();
    circuit.run(20);
    let port = |name: &str| -> Vec<BlockPos> {
        let port = scenario.ports().iter().find(|it| it.name() == name);
        port.unwrap().bits().to_vec()
    };

    let mut twins = Twins::new(circuit);
    let mut left = ticks;
    let round = rest.lines().skip(1).take_while(|&line| line != "end");
    for line in round.cycle() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["set", name, value] => {
                let value: u64 = value.parse().unwrap();
                for (bit, pos) in port(name).into_iter().enumerate() {
                    twins.both(|circuit| _ = circuit.set_power(pos, (value >> bit & 1) as u8));
                }
            }
            ["tick", count] => {
                let count = left.min(count.parse().unwrap());
                twins.run(count, name);
                twins.compare_ticks(name);
                left -= count;
            }
            _ => panic!("{name} has the line `{line}`"),
        }
        if left == 0 {
            break;
        }
    }
    assert!(twins.is_on_graph());
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn cpu_fib() {
    compare("cpu_fib", 84);
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn multiplier8() {
    compare("multiplier8", 120);
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn divider8() {
    compare("divider8", 100);
}
