//! Items: what containers hold, and the blocks that move it.

mod crafters;
mod dispensers;
mod files;
mod hoppers;
mod naive;
mod properties;
mod scenarios;
mod versions;

use bevy_tickwork_redstone::{
    Block, BlockPos, Circuit, CircuitEventKind, Scenario, ScenarioReport,
};

fn run(text: &str) -> ScenarioReport {
    let scenario = Scenario::parse(text, "items.scenario").unwrap();
    scenario.run().unwrap()
}

/// The circuit that a scenario leaves.
#[track_caller]
fn circuit_of(text: &str) -> Circuit {
    let report = run(text);
    assert_eq!(report.failures(), []);
    report.into_circuit().0
}

/// What the container holds, as a scenario would give it.
#[track_caller]
fn slots(circuit: &Circuit, [x, y, z]: [i32; 3]) -> String {
    let inventory = circuit.inventory(BlockPos::new(x, y, z));
    inventory.unwrap().to_string()
}

/// Runs so many ticks, and tells of the items that left containers or were used.
fn item_events(circuit: &mut Circuit, ticks: u64) -> Vec<String> {
    circuit.run(ticks);
    let tell = |kind| match kind {
        CircuitEventKind::ItemDispensed { stack, direction } => {
            Some(format!("{stack} {direction:?}"))
        }
        CircuitEventKind::ItemUsed { stack, .. } => Some(format!("used {stack}")),
        CircuitEventKind::ContainerBroken { drops } => {
            let drops: Vec<_> = drops.iter().map(ToString::to_string).collect();
            Some(format!("broken {}", drops.join(" ")))
        }
        _ => None,
    };
    circuit
        .drain_events()
        .filter_map(|it| tell(it.kind))
        .collect()
}

/// Powers the block at the origin from the west for a moment, and returns the [`item_events`].
fn pulse(circuit: &mut Circuit) -> Vec<String> {
    let behind = BlockPos::new(-1, 0, 0);
    circuit.set(behind, Block::RedstoneBlock);
    circuit.run(4);
    circuit.remove(behind);
    item_events(circuit, 8)
}

/// Runs a scenario that has to pass.
#[track_caller]
fn check(text: &str) -> ScenarioReport {
    let report = run(text);
    assert_eq!(report.failures(), []);
    assert!(report.met() > 0);
    report
}
