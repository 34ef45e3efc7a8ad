//! Java's plain engine, and its partnership with the graph.

mod engines;
mod handover;
mod machines;

use std::{fs, path::Path};

use bevy_tickwork_redstone::Scenario;

/// Runs a scenario under Java's rules, whose commands may be apart by `;`.
#[track_caller]
fn passes(text: &str) {
    let text = format!("rules java\n{}", text.replace(';', "\n"));
    let report = Scenario::parse(&text, "test").unwrap().run().unwrap();
    assert_eq!(report.failures(), []);
    assert!(report.met() > 0);
}

#[test]
fn the_scenarios_of_rules_pass() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/redstone/fixtures/rules");
    let files = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let scenarios: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|it| it == "scenario"))
        .collect();
    assert!(scenarios.len() >= 16);
    for path in scenarios {
        let report = Scenario::open(&path).unwrap().run().unwrap();
        assert_eq!(report.failures(), [], "{}", path.display());
    }
}
