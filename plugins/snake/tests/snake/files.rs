//! Replays and saved games.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_snake::*;

use crate::{TestApp, modern_on, record, squares};

const REPLAY_V1: &str = include_str!("fixtures/replay-v1.ron");
const GAME_V1: &str = include_str!("fixtures/game-v1.ron");
const GAME_V2: &str = include_str!("fixtures/game-v2.ron");

#[test]
fn seeking_anywhere_gives_the_position_that_was_played() {
    let mut replay = Replay::new(modern_on(8, 8), 5).unwrap();
    let mut positions = vec![replay.board().clone()];
    while replay.board().outcome().is_none() {
        record(&mut replay, CycleBot::default(), 1);
        positions.push(replay.board().clone());
    }
    let mut replay = Replay::from_text(&replay.to_text().unwrap()).unwrap();
    assert!(replay.end() > 600, "the game should span a snapshot");
    for moves in [0, 511, 512, 513, 3, replay.end(), 512, 100] {
        replay.seek(moves);
        assert_eq!(replay.board(), &positions[moves], "move {moves}");
    }
    replay.seek(usize::MAX);
    assert_eq!(Some(replay.board()), positions.last());
}

#[test]
fn recording_from_the_middle_forgets_what_followed() {
    let mut straight = Replay::new(modern_on(8, 8), 5).unwrap();
    record(&mut straight, CycleBot::default(), 40);
    let mut branched = straight.clone();
    record(&mut branched, CycleBot::default(), 600);
    branched.seek(40);
    record(&mut straight, GreedyBot::default(), 20);
    record(&mut branched, GreedyBot::default(), 20);
    assert_eq!(branched, straight);
}

/// If this fails, the rules or the random numbers have changed, and every stored replay with them.
#[test]
fn version_1_replay_still_plays() {
    let replay = Replay::from_text(REPLAY_V1).unwrap();
    let board = replay.board();
    assert_eq!(
        (replay.end(), board.outcome()),
        (108, Some(Outcome::Won { snake: 1 }))
    );
    assert_eq!(board.food().collect::<Vec<_>>(), squares(&[(3, 3)]));
    assert_eq!(replay.to_text().unwrap(), REPLAY_V1.replace('\r', ""));
}

#[test]
fn version_1_game_still_resumes() {
    let save = SnakeSave::from_text(GAME_V1).unwrap();
    let mut app = TestApp::new(SnakeSettings::default());
    app.command(SnakeCommand::Load(save.into()));
    assert_eq!(
        app.session().save().to_text().unwrap(),
        GAME_V2.replace('\r', "")
    );
    assert_eq!(SnakeSave::from_text(GAME_V2).unwrap(), app.session().save());
    assert_eq!(
        (
            app.board().moves(),
            app.session().time_to_move().as_millis()
        ),
        (3, 130)
    );
    app.command(SnakeCommand::Resume);
    assert_eq!(
        [(); 2].map(|()| app.next_move()),
        [Heading::Up, Heading::Left]
    );
}

#[test]
fn damaged_replays_are_explained() {
    let mut replay = Replay::new(SnakeRules::modern(), 1).unwrap();
    replay.record(&[Heading::Up]);
    let text = replay.to_text().unwrap();
    assert_eq!(
        Replay::from_text(&text.replace("\"U\"", "\" u1 \"")).unwrap(),
        replay
    );
    for (old, new, cause) in [
        ("\"U\"", "\"X\"", "'X' is not a move"),
        ("\"U\"", "\"U30\"", "the game is over after 10 moves"),
        (
            "\"U\"",
            "\"U99999999999999999999999\"",
            "at most 10000000 moves",
        ),
        ("\"U\"", "\"U\", \"U\"", "moves for 2 snakes, not 1"),
        (
            "scores: [\n        0",
            "scores: [7",
            "do not lead to the recorded scores",
        ),
        ("Open(24, 18)", "Open(24, 0)", "the height is 0"),
    ] {
        let message = Replay::from_text(&text.replace(old, new))
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_saved_game_goes_on_exactly_as_the_original() {
    let champion = SnakeSettings::new(modern_on(10, 8)).with_pilots([Pilot::CHAMPION]);
    let rivals = SnakeSettings::new(SnakeRules::battlesnake_wrapped(4)).with_pilots([]);
    for mut settings in [champion, rivals] {
        settings.speed_percent = 1300;
        let mut original = TestApp::started(settings.clone().with_seed(2));
        let mut copy = TestApp::new(settings);
        for _ in 0..12 {
            original.tick(7);
            let text = original.session().save().to_text().unwrap();
            copy.command(SnakeCommand::Load(
                SnakeSave::from_text(&text).unwrap().into(),
            ));
            copy.command(SnakeCommand::Resume);
            original.tick(20);
            copy.tick(20);
            assert_eq!(copy.session().save(), original.session().save());
        }
        assert!(original.board().moves() > 50);
    }
}

#[test]
fn a_champion_that_took_over_goes_on_exactly_as_the_original() {
    for seed in 0..12 {
        let settings = SnakeSettings::new(modern_on(16, 16)).with_seed(seed);
        let mut original = TestApp::started(settings.clone().with_pilots([Pilot::CYCLE]));
        original.tick(100);
        original.command(SnakeCommand::SetPilot {
            snake: 0,
            pilot: Pilot::CHAMPION,
        });
        original.tick(60);

        let mut copy = TestApp::new(settings);
        copy.command(SnakeCommand::Load(original.session().save().into()));
        assert!(!original.session().plan(0).is_empty());
        assert_eq!(copy.session().plan(0), original.session().plan(0));
        assert_eq!(copy.session().save(), original.session().save());
    }
}

#[test]
fn loading_does_not_make_a_bot_search_for_every_move_of_a_long_fast() {
    struct Counted<B>(B, Arc<AtomicUsize>);

    impl<B: SnakeBot> SnakeBot for Counted<B> {
        fn choose(&mut self, board: &Board, snake: usize) -> Heading {
            self.1.fetch_add(1, Ordering::Relaxed);
            self.0.choose(board, snake)
        }

        fn memory(&self) -> Option<usize> {
            self.0.memory()
        }
    }

    fn choices_to_load<B: SnakeBot + Default>() -> usize {
        let choices = Arc::new(AtomicUsize::new(0));
        let counter = choices.clone();
        let mut app = TestApp::new(SnakeSettings::default());
        app.add_snake_bot("Greedy", move || Counted(B::default(), counter.clone()));
        let save = SnakeSave::from_text(include_str!("fixtures/long-fast-v1.ron")).unwrap();
        app.command(SnakeCommand::Load(save.into()));
        assert_eq!(app.board().moves(), 16384);
        choices.load(Ordering::Relaxed)
    }

    assert_eq!(choices_to_load::<GreedyBot>(), 3);
    assert_eq!(choices_to_load::<CycleBot>(), 3);
    assert_eq!(choices_to_load::<ChampionBot>(), 3);
}
