//! High scores, in memory and in a file.

use std::{fs, thread};

use bevy_tickwork_snake::*;

fn lines(scores: &SnakeScores, level: u8) -> Vec<(&str, u32)> {
    let table = scores.table("Classic", level).iter();
    table.map(|line| (line.name.as_str(), line.score)).collect()
}

#[test]
fn each_level_keeps_its_best_five() {
    let mut scores = SnakeScores::default();
    let ranks = [0, 5, 9, 5, 7, 1, 1, 8].map(|score| scores.record("Classic", 1, score));
    assert_eq!(
        ranks,
        [
            None,
            Some(0),
            Some(0),
            Some(2),
            Some(1),
            Some(4),
            None,
            Some(1)
        ]
    );
    assert_eq!(
        lines(&scores, 1),
        [9, 8, 7, 5, 5].map(|score| ("me", score))
    );
    assert_eq!(lines(&scores, 2), []);
}

#[test]
fn names_outlast_a_restart_and_a_second_copy_of_the_app() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/scores.ron");
    let (mut first, mut second) = (SnakeScores::open(&path), SnakeScores::open(&path));
    first.record("Classic", 1, 10);
    second.record("Classic", 1, 20);
    first.sign("  \"Ōta\"), \\ and more");
    assert_eq!(
        lines(&SnakeScores::open(&path), 1),
        [("me", 20), ("\"Ōta\"), \\ an", 10)]
    );
}

#[test]
fn version_1_still_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.ron");
    fs::write(&path, include_str!("fixtures/scores-v1.ron")).unwrap();
    let mut scores = SnakeScores::open(&path);
    scores.record("Classic", 5, 20);
    assert_eq!(lines(&scores, 5), [("Zoë", 40), ("Zoë", 20), ("me", 15)]);
}

#[test]
fn a_damaged_file_is_reported_and_kept() {
    const DAMAGED: &str = "// tickwork snake-scores 1\n(player: \"me\", tab";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.ron");
    fs::write(&path, DAMAGED).unwrap();
    let mut scores = SnakeScores::open(&path);
    scores.record("Classic", 1, 10);
    scores.sign("Ann");
    assert_eq!(lines(&scores, 1), [("Ann", 10)]);
    assert!(scores.problem().unwrap().to_string().contains("damaged"));
    assert_eq!(fs::read_to_string(&path).unwrap(), DAMAGED);
}

#[test]
fn copies_that_write_at_the_same_moment_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("scores.ron");
    thread::scope(|scope| {
        for score in [10, 20] {
            scope.spawn(move || {
                let mut scores = SnakeScores::open(path);
                for level in 0..40 {
                    scores.record("Classic", level, score);
                    assert!(scores.problem().is_none());
                }
            });
        }
    });
    let scores = SnakeScores::open(path);
    for level in 0..40 {
        assert_eq!(lines(&scores, level), [("me", 20), ("me", 10)]);
    }
}

#[test]
fn a_score_that_could_not_be_written_joins_those_written_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.ron");
    let mut unlucky = SnakeScores::open(&path);
    fs::create_dir(&path).unwrap();
    unlucky.record("Classic", 1, 10);
    unlucky.sign("Ann");
    assert!(unlucky.problem().is_some());

    fs::remove_dir(&path).unwrap();
    SnakeScores::open(&path).record("Classic", 1, 20);
    unlucky.record("Classic", 1, 30);
    assert!(unlucky.problem().is_none());
    assert_eq!(
        lines(&SnakeScores::open(&path), 1),
        [("Ann", 30), ("me", 20), ("Ann", 10)]
    );
}
