//! Games that other engines recorded, played again move by move.

use std::{collections::BTreeSet, env, fs, path::PathBuf};

use bevy_tickwork_snake::*;
use serde::{Deserialize, de::DeserializeOwned};

use crate::segments;

fn read_folder(name: &str) -> Vec<(PathBuf, String)> {
    let corpus = env::var_os("TICKWORK_CORPUS").expect("TICKWORK_CORPUS should name the corpus");
    let folder = PathBuf::from(corpus).join("snake/games").join(name);
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let games = paths.filter(|path| path.extension().is_some());
    games
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn parse<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).unwrap()
}

#[derive(Deserialize, Clone, Copy)]
struct Point {
    #[serde(alias = "X")]
    x: u16,
    #[serde(alias = "Y")]
    y: u16,
}

fn on_board(points: &[Point]) -> Vec<Square> {
    points
        .iter()
        .map(|point| Square::new(point.x, 10 - point.y))
        .collect()
}

#[derive(Deserialize)]
struct Frame {
    #[serde(alias = "Snakes")]
    snakes: Vec<RecordedSnake>,
    #[serde(alias = "Food")]
    food: Vec<Point>,
    #[serde(alias = "Hazards")]
    hazards: Vec<Point>,
}

#[derive(Deserialize)]
struct RecordedSnake {
    #[serde(alias = "ID")]
    id: String,
    #[serde(alias = "Body")]
    body: Vec<Point>,
    #[serde(alias = "Health")]
    health: u8,
    #[serde(rename = "Death")]
    death: Option<RecordedDeath>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct RecordedDeath {
    cause: String,
    eliminated_by: String,
}

impl Frame {
    fn snake(&self, id: &str) -> Option<&RecordedSnake> {
        self.snakes.iter().find(|snake| snake.id == id)
    }

    /// Whether `board`, whose snakes have these ids, is this frame before any new food.
    fn matches(&self, board: &Board, ids: &[&str]) -> bool {
        let food: BTreeSet<_> = on_board(&self.food).into_iter().collect();
        let snake_matches = |(index, ours): (usize, &Snake)| match self.snake(ids[index]) {
            None => !ours.is_alive(),
            Some(RecordedSnake {
                death: Some(death), ..
            }) => match ours.death() {
                Some(Death::OwnBody) => death.cause == "snake-self-collision",
                Some(Death::Body { of }) => {
                    death.cause == "snake-collision" && death.eliminated_by == ids[of]
                }
                _ => false,
            },
            Some(theirs) => {
                ours.is_alive()
                    && ours.health() == theirs.health
                    && segments(board, index) == on_board(&theirs.body)
            }
        };
        board.food().all(|square| food.contains(&square))
            && board.snakes().iter().enumerate().all(snake_matches)
    }
}

/// Plays one board through all the frames, and counts the transitions.
fn play_frames(frames: &[Frame], rules: fn(usize) -> SnakeRules, name: &str) -> usize {
    let first = &frames[0].snakes;
    let ids: Vec<_> = first.iter().map(|snake| snake.id.as_str()).collect();
    let bodies: Vec<_> = first
        .iter()
        .map(|snake| (on_board(&snake.body), snake.health))
        .collect();
    let mut board = Board::with_snakes(rules(ids.len()), &bodies).unwrap();

    for (turn, [before, after]) in frames.array_windows().enumerate() {
        for square in on_board(&before.food) {
            board.place_food(square);
        }
        assert_eq!(board.food().len(), before.food.len(), "{name}, turn {turn}");
        let hazards = on_board(&before.hazards);
        for square in (0..121).map(|index| Square::new(index % 11, index / 11)) {
            board.set_hazards(
                square,
                hazards.iter().filter(|&&at| at == square).count() as u8,
            );
        }

        // The last move of a snake that vanishes is not recorded, so each is tried.
        let mut candidates = vec![Vec::new()];
        for (id, snake) in ids.iter().zip(board.snakes()) {
            let head = after.snake(id).map(|snake| on_board(&snake.body)[0]);
            let fits = |heading| match head {
                _ if !snake.is_alive() => heading == Heading::Up,
                Some(head) => board.neighbor(snake.head(), heading) == Some(head),
                None => true,
            };
            let headings = Heading::ALL.into_iter().filter(|&heading| fits(heading));
            candidates = headings
                .flat_map(|heading| {
                    candidates
                        .iter()
                        .map(move |moves| [&moves[..], &[heading]].concat())
                })
                .collect();
        }
        let mut results = candidates.iter().map(|moves| {
            let mut next = board.clone();
            next.step(moves);
            next
        });
        let next = results.find(|next| after.matches(next, &ids));
        board = next.unwrap_or_else(|| panic!("{name} differs after turn {turn}"));
    }
    frames.len() - 1
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn battlesnake_games_replay_exactly() {
    #[derive(Deserialize)]
    struct Export {
        frames: Vec<Frame>,
    }
    #[derive(Deserialize)]
    struct Request {
        board: Frame,
    }
    let export = |text: &str| parse::<Export>(text).frames;
    let requests = |text: &str| {
        text.lines()
            .map(|line| parse::<Request>(line).board)
            .collect()
    };
    let play = |folder, frames: fn(&str) -> Vec<Frame>, rules| -> usize {
        let games = read_folder(folder).into_iter();
        games
            .map(|(path, text)| play_frames(&frames(&text), rules, &path.to_string_lossy()))
            .sum()
    };
    assert_eq!(
        play("standard-ladder", export, SnakeRules::battlesnake_standard),
        1754
    );
    assert_eq!(
        play("multi-snake", requests, SnakeRules::battlesnake_standard),
        306
    );
    assert_eq!(
        play("wrapped-arena", requests, SnakeRules::battlesnake_wrapped),
        192
    );
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn autopilot_games_replay_exactly() {
    #[derive(Deserialize)]
    struct Recording {
        size: (u16, u16),
        start: (u16, u16),
        moves: String,
        apple_pos: Vec<(u16, u16)>,
        eat_turns: Vec<u64>,
    }
    let games = read_folder("autopilot");
    assert_eq!(games.len(), 6);
    for (path, text) in games {
        let game: Recording = parse(&text);
        let mut rules = SnakeRules::autopilot_trial();
        rules.map = SnakeMap::open(game.size.0, game.size.1);
        let mut board = Board::with_snakes(rules, &[(crate::squares(&[game.start]), 100)]).unwrap();
        let mut apples = crate::squares(&game.apple_pos).into_iter();
        let mut meals = Vec::new();
        for letter in game.moves.chars() {
            if board.food().len() == 0 {
                assert!(board.place_food(apples.next().unwrap()), "{path:?}");
            }
            if board
                .step(&[Heading::ALL["URDL".find(letter).unwrap()]])
                .ate(0)
            {
                meals.push(board.moves());
            }
        }
        assert_eq!(meals, game.eat_turns, "{path:?}");
        assert_eq!(board.moves(), game.moves.len() as u64, "{path:?}");
        assert_eq!(board.outcome(), Some(Outcome::Won { snake: 0 }), "{path:?}");
    }
}
