//! Items: what containers hold, and the blocks that move it.

mod files;
mod scenarios;

use bevy_tickwork_redstone::{Scenario, ScenarioReport};

fn run(text: &str) -> ScenarioReport {
    let scenario = Scenario::parse(text, "items.scenario").unwrap();
    scenario.run().unwrap()
}

/// Runs a scenario that has to pass.
#[track_caller]
fn check(text: &str) -> ScenarioReport {
    let report = run(text);
    assert_eq!(report.failures(), []);
    assert!(report.met() > 0);
    report
}
