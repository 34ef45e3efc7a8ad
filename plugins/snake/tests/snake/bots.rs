//! What each built-in bot promises.

use bevy_tickwork_snake::*;
use proptest::prelude::*;

use crate::{modern_on, record, seeded};

const WON: Option<Outcome> = Some(Outcome::Won { snake: 0 });

fn play_out(rules: SnakeRules, seed: u64, bot: impl SnakeBot) -> Replay {
    let area = usize::from(rules.map.width() * rules.map.height());
    let mut replay = Replay::new(rules, seed).unwrap();
    record(&mut replay, bot, area * area);
    replay
}

fn trial_on(side: u16) -> SnakeRules {
    let mut rules = SnakeRules::autopilot_trial();
    rules.map = SnakeMap::open(side, side);
    rules
}

prop_compose! {
    /// Rules under which the champion promises to win.
    fn tourable_rules()(
        (half_side, side, is_turned) in (2..6_u16, 4..10_u16, any::<bool>()),
        [wraps, grows_late, has_fatal_tail, starts_coiled] in any::<[bool; 4]>(),
        (start_length, food) in (1..4_u16, 1..4_u16),
    ) -> SnakeRules {
        let mut rules = if is_turned { modern_on(side, 2 * half_side) } else { modern_on(2 * half_side, side) };
        rules.edges = if wraps { Edges::Wrap } else { Edges::Walls };
        rules.growth = if grows_late { Growth::NextMove } else { Growth::SameMove };
        rules.tail_chase = if has_fatal_tail { TailChase::Fatal } else { TailChase::Safe };
        rules.start = if starts_coiled { Start::Random } else { Start::Rows };
        rules.start_length = start_length;
        rules.food = food;
        rules
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn champion_fills_any_board_with_a_tour(rules in tourable_rules(), seed: u64) {
        prop_assert_eq!(play_out(rules, seed, ChampionBot::default()).board().outcome(), WON);
    }
}

#[test]
fn champion_fills_the_trial_board() {
    let game = play_out(SnakeRules::autopilot_trial(), 7, ChampionBot::default());
    assert_eq!(
        (game.board().outcome(), game.board().snakes()[0].length()),
        (WON, 900)
    );
    assert!(game.end() < 50_000, "{}", game.end());
}

#[test]
fn cycle_takes_as_long_as_theory_says() {
    // With n squares free, the food is on average (n + 1) / 2 moves ahead.
    let expected: f64 = (1..64).map(|free| f64::from(free + 1) / 2.0).sum();
    let games: Vec<_> = (0..60)
        .map(|seed| play_out(trial_on(8), seed, CycleBot::default()))
        .collect();
    assert!(games.iter().all(|game| game.board().outcome() == WON));
    let mean = games.iter().map(Replay::end).sum::<usize>() as f64 / 60.0;
    assert!(
        (mean / expected - 1.0).abs() < 0.04,
        "{mean} against {expected}"
    );
}

#[test]
fn cycle_fills_boards_with_one_odd_side() {
    for (width, height) in [(5, 4), (4, 5), (7, 8), (8, 7)] {
        let game = play_out(modern_on(width, height), 1, CycleBot::default());
        assert_eq!(game.board().outcome(), WON, "{width}×{height}");
    }
}

#[test]
fn every_bot_eats_its_way_round_obstacles() {
    let mut rules = SnakeRules::modern();
    rules.map = ".........\n..#...#..\n.........\n"
        .repeat(3)
        .parse()
        .unwrap();
    for game in [
        play_out(rules.clone(), 1, GreedyBot::default()),
        play_out(rules.clone(), 1, CycleBot::default()),
        play_out(rules, 1, ChampionBot::default()),
    ] {
        assert!(game.board().snakes()[0].length() > 15);
    }
}

fn is_food_walled_off(board: &Board, from: Square) -> bool {
    let (mut reached, mut explored) = (vec![from], 0);
    while let Some(&square) = reached.get(explored) {
        explored += 1;
        for next in Heading::ALL
            .into_iter()
            .filter_map(|way| board.neighbor(square, way))
        {
            let is_open = matches!(board.occupant(next), Occupant::Empty | Occupant::Food);
            if is_open && !reached.contains(&next) {
                reached.push(next);
            }
        }
    }
    !board.food().any(|food| reached.contains(&food))
}

#[test]
fn plans_lead_from_the_head_to_food() {
    let bots: [Box<dyn SnakeBot>; 2] = [
        Box::new(GreedyBot::default()),
        Box::new(ChampionBot::default()),
    ];
    for mut bot in bots {
        let mut game = SnakeGame::new(modern_on(10, 10), 3).unwrap();
        for _ in 0..100 {
            let heading = bot.choose(game.board(), 0);
            let before = game.board().clone();
            let food = before.food().next();
            game.step(&[heading]);
            let route = [&[game.board().snakes()[0].head()], bot.plan()].concat();
            assert!(route.windows(2).all(|pair| pair[0].distance(pair[1]) == 1));
            if route.last().copied() != food {
                assert_eq!(bot.plan(), []);
                assert!(is_food_walled_off(&before, route[0]));
            }
        }
    }
}

#[test]
fn champion_takes_over_a_young_game() {
    for seed in 0..40 {
        let mut replay = Replay::new(modern_on(12, 10), seed).unwrap();
        record(&mut replay, GreedyBot::default(), 120);
        record(&mut replay, ChampionBot::default(), 10_000);
        assert_eq!(replay.board().outcome(), WON, "seed {seed}");
    }
}
