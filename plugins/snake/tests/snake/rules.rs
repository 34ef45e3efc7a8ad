//! The rules of a move, of setting up and of food.

use std::collections::BTreeSet;

use bevy_tickwork_snake::{
    Heading::{Down, Left, Right, Up},
    *,
};

use crate::{modern_on, record, segments, squares};

fn solo(rules: SnakeRules, body: &[(u16, u16)]) -> Board {
    Board::with_snakes(rules, &[(squares(body), 100)]).unwrap()
}

#[test]
fn classic_starts_like_wormgame() {
    let game = SnakeGame::new(SnakeRules::classic(), 1).unwrap();
    let body: Vec<_> = (3..=10).rev().map(|x| Square::new(x, 8)).collect();
    assert_eq!(segments(game.board(), 0), body);
    assert_eq!(game.board().snakes()[0].heading(), Right);
    assert_eq!(game.board().level().number, 5);
    let speeds = game
        .board()
        .rules()
        .levels
        .iter()
        .map(|level| level.move_millis);
    assert!(speeds.eq([400, 360, 320, 280, 240, 200, 160, 120, 80, 40]));
}

#[test]
fn perfect_classic_games() {
    for (level, meals, score) in [(5, 75, 545), (0, 100, 615)] {
        let mut rules = SnakeRules::classic();
        rules.start_level = level;
        let mut replay = Replay::new(rules, 1).unwrap();
        record(&mut replay, ChampionBot::default(), 100_000);
        let (board, worm) = (replay.board(), replay.board().snakes()[0]);
        assert_eq!(board.outcome(), Some(Outcome::Won { snake: 0 }));
        assert_eq!(
            (worm.length() - 8, worm.score(), board.level().number),
            (meals, score, 9)
        );
    }
}

#[test]
fn the_tail_rests_on_the_move_that_the_rules_say() {
    for (rules, tails) in [
        (SnakeRules::modern(), [0, 1, 2]),
        (SnakeRules::classic(), [1, 1, 2]),
    ] {
        let mut board = solo(rules, &[(2, 0), (1, 0), (0, 0)]);
        board.place_food(Square::new(3, 0));
        for tail in tails {
            board.step(&[Right]);
            assert_eq!(board.snakes()[0].tail().x, tail);
        }
    }
}

#[test]
fn following_the_tail() {
    let ring = [(0, 0), (0, 1), (1, 1), (1, 0)];
    let growing = [(0, 0), (0, 1), (1, 1), (1, 0), (1, 0)];
    for (rules, body, death) in [
        (SnakeRules::classic(), &ring[..], None),
        (SnakeRules::classic(), &growing, Some(Death::OwnBody)),
        (SnakeRules::autopilot_trial(), &ring, Some(Death::OwnBody)),
    ] {
        let mut board = solo(rules, body);
        assert_eq!(board.is_clear(0, Right), death.is_none());
        board.step(&[Right]);
        assert_eq!(board.snakes()[0].death(), death);
    }
}

#[test]
fn edges_wrap_and_obstacles_kill() {
    let mut rules = modern_on(4, 4);
    for (heading, corner, across) in [
        (Up, 0, (0, 3)),
        (Left, 0, (3, 0)),
        (Down, 3, (3, 0)),
        (Right, 3, (0, 3)),
    ] {
        rules.edges = Edges::Wrap;
        let mut board = solo(rules.clone(), &[(corner, corner)]);
        board.step(&[heading]);
        assert_eq!(segments(&board, 0), squares(&[across]));

        rules.edges = Edges::Walls;
        let mut board = solo(rules.clone(), &[(corner, corner)]);
        board.step(&[heading]);
        assert_eq!(board.outcome(), Some(Outcome::Lost));
    }
    rules.map = ".#..\n....\n....\n....".parse().unwrap();
    let mut board = solo(rules, &[(0, 0)]);
    board.step(&[Right]);
    assert_eq!(board.snakes()[0].death(), Some(Death::Wall));
}

#[test]
fn the_longer_head_wins_and_equals_draw() {
    for (stacked, outcome) in [(2, Outcome::Won { snake: 0 }), (3, Outcome::Draw)] {
        let bodies = [
            (squares(&[(0, 0); 3]), 1),
            (squares(&vec![(2, 0); stacked]), 1),
        ];
        let mut board = Board::with_snakes(SnakeRules::battlesnake_standard(2), &bodies).unwrap();
        board.place_food(Square::new(1, 0));
        board.step(&[Right, Left]);
        assert_eq!(board.snakes()[1].death(), Some(Death::HeadOn { with: 0 }));
        assert_eq!((board.outcome(), board.food().len()), (Some(outcome), 0));
    }
}

#[test]
fn food_falls_evenly_on_every_free_square_of_a_wide_board() {
    let board = solo(modern_on(12, 4), &[(2, 0), (1, 0), (0, 0)]);
    let mut counts = [0_u32; 48];
    for seed in 0..9000 {
        let food = SnakeGame::from_board(board.clone(), seed)
            .board()
            .food()
            .next()
            .unwrap();
        counts[usize::from(food.y * 12 + food.x)] += 1;
    }
    assert_eq!(counts[..3], [0; 3]);
    // Four standard deviations.
    assert!(
        counts[3..].iter().all(|count| count.abs_diff(200) < 56),
        "{counts:?}"
    );
}

#[test]
fn battlesnake_start_and_new_food() {
    let (mut chances, mut extras) = (0, 0);
    for seed in 0..150 {
        let mut game = SnakeGame::new(SnakeRules::battlesnake_standard(4), seed).unwrap();
        let board = game.board();
        assert_eq!(
            (board.food().len(), board.occupant(Square::new(5, 5))),
            (5, Occupant::Food)
        );
        for (index, head) in board.snakes().iter().map(Snake::head).enumerate() {
            assert_eq!(segments(board, index), [head; 3]);
            assert!([1, 5, 9].contains(&head.x) && [1, 5, 9].contains(&head.y));
            assert!(
                board
                    .food()
                    .any(|food| food.x.abs_diff(head.x) == 1 && food.y.abs_diff(head.y) == 1)
            );
        }

        // Round a square of four, which no snake of four segments or fewer can fail at.
        for heading in [Up, Right, Down, Left].repeat(5) {
            let old: BTreeSet<_> = game.board().food().collect();
            game.step(&[heading; 4]);
            let board = game.board();
            chances += u32::from(board.outcome().is_none());
            for new in board.food().filter(|food| !old.contains(food)) {
                extras += 1;
                let mut living = board.snakes().iter().filter(|snake| snake.is_alive());
                assert!(living.all(|snake| snake.head().distance(new) > 1));
            }
        }
    }
    assert!(
        (12..16).contains(&(100 * extras / chances)),
        "{extras} in {chances}"
    );
}

#[test]
fn impossible_rules_are_refused_with_the_reason() {
    let cases: [(fn(&mut SnakeRules), &str); 12] = [
        (
            |rules| rules.map = SnakeMap::open(3, 9),
            "the width is 3, but must be from 4 to 128",
        ),
        (
            |rules| rules.map = SnakeMap::open(9, u16::MAX),
            "the height is 65535",
        ),
        (|rules| rules.snakes = 0, "the number of snakes is 0"),
        (|rules| rules.snakes = 9, "the number of snakes is 9"),
        (
            |rules| rules.food = 430,
            "the amount of food is 430, but must be from 1 to 429",
        ),
        (
            |rules| rules.start_length = 24,
            "a clear stretch longer than itself",
        ),
        (|rules| rules.start = Start::Battlesnake, "a square board"),
        (|rules| rules.levels.clear(), "there is no level 1"),
        (
            |rules| rules.levels.reverse(),
            "level 8 does not have a higher number",
        ),
        (
            |rules| rules.levels[2].move_millis = 0,
            "time per move in ms is 0",
        ),
        (
            |rules| rules.map = "..#....\n".repeat(4).parse().unwrap(),
            "cut square (3, 0) off",
        ),
        (
            |rules| rules.map = "####\n".repeat(4).parse().unwrap(),
            "nearly all walls",
        ),
    ];
    for (change, reason) in cases {
        let mut rules = SnakeRules::modern();
        change(&mut rules);
        let message = rules.check().unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn impossible_bodies_are_refused() {
    for body in [
        &[][..],
        &[(0, 0), (2, 0)],
        &[(0, 0), (1, 0), (0, 0)],
        &[(24, 0)],
        &[(0, 0), (0, 0), (1, 0)],
    ] {
        assert!(
            Board::with_snakes(SnakeRules::modern(), &[(squares(body), 100)]).is_err(),
            "{body:?}"
        );
    }
}
