//! Recordings of Java Edition, and those of Mojang's tests that are written as scenarios.

use bevy_tickwork_redstone::Scenario;

use super::{corpus, files_under};

/// Runs the scenarios in the folders whose names `is_wanted`, and returns how many there were.
fn run_all(is_wanted: impl Fn(&str) -> bool) -> usize {
    let mut files = files_under(&corpus("recordings"));
    files.retain(|path| {
        let folder = path.parent().and_then(|it| it.file_name()?.to_str());
        path.extension().is_some_and(|it| it == "scenario") && folder.is_some_and(&is_wanted)
    });
    for path in &files {
        let report = Scenario::open(path).unwrap().run().unwrap();
        assert_eq!(report.failures().first(), None, "{}", path.display());
        assert!(report.met() > 0, "{}", path.display());
    }
    files.len()
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn every_recording_of_java_is_matched_in_every_tick() {
    assert!(run_all(|folder| !folder.starts_with("mojang")) >= 45);
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn mojangs_tests_of_java_pass() {
    assert!(run_all(|folder| folder == "mojang-java") >= 13);
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn mojangs_tests_of_bedrock_pass() {
    assert!(run_all(|folder| folder == "mojang-bedrock") >= 7);
}
