//! The rules and the champion beside their peers.

use std::{hint::black_box, ops::Range, time::Duration};

use battlesnake_game_types::{
    compact_representation::StandardCellBoard4Snakes11x11 as PeerBoard,
    types::{
        HeadGettableGame, HealthGettableGame, LengthGettableGame, Move, SimulableGame,
        SimulatorInstruments, SnakeId,
    },
    wire_representation::{Game, Position},
};
use bench_harness::{Cost, medians, report, time, time_with_result};
use bevy_tickwork_snake::{
    Board, ChampionBot, CycleBot, GreedyBot, Heading, Outcome, Snake, SnakeBot, SnakeGame,
    SnakeMap, SnakeRules, Square,
};
use serde_json::json;

/// The best mean in the table at <https://github.com/twanvl/snake>, by its `cell-variant`.
const PUBLISHED_BEST: f64 = 47_918.1;
/// What any fixed cycle should average on 30×30.
const EXPECTED_FOR_A_CYCLE: f64 = 202_725.0;
/// The table counts a longer game as lost.
const MOVE_LIMIT: u64 = 810_000;
/// The champion was tuned on none of these.
const TRIAL_SEEDS: Range<u64> = 1_000_000..1_001_000;

/// A round takes about a millisecond, so it takes many to outlast a busy moment.
const ROUNDS: usize = 41;

fn main() {
    bench_harness::run(&[
        ("step", step),
        ("fullness", fullness),
        ("cycle", |name| {
            trial::<CycleBot>(name, EXPECTED_FOR_A_CYCLE);
        }),
        ("autopilot", |name| {
            trial::<ChampionBot>(name, PUBLISHED_BEST);
        }),
    ]);
}

/// The moves that a bot takes to fill the board, or `None` if it loses.
fn moves_to_win<B: SnakeBot + Default>(seed: u64) -> Option<f64> {
    let mut game = SnakeGame::new(SnakeRules::autopilot_trial(), seed).unwrap();
    let mut bot = B::default();
    while game.board().outcome().is_none() && game.board().moves() < MOVE_LIMIT {
        let heading = bot.choose(game.board(), 0);
        game.step(&[heading]);
    }
    let board = game.board();
    (board.outcome() == Some(Outcome::Won { snake: 0 })).then(|| board.moves() as f64)
}

fn trial<B: SnakeBot + Default>(name: &str, peer: f64) {
    let (took, wins): (_, Vec<_>) =
        time_with_result(|| TRIAL_SEEDS.filter_map(moves_to_win::<B>).collect());
    let total: f64 = wins.iter().sum();
    let mean = total / wins.len() as f64;
    let squares: f64 = wins.iter().map(|moves| (moves - mean).powi(2)).sum();
    let deviation = (squares / (wins.len() - 1) as f64).sqrt();

    let games = TRIAL_SEEDS.count();
    let lost = games - wins.len();
    let per_move = took.div_f64(total);
    report(
        name,
        [mean, peer].map(|moves| Cost::Amount(moves, "")),
        &format!(
            "mean moves; {lost} of {games} lost, deviation {deviation:.0}, {per_move:.2?} a move"
        ),
    );
}

#[derive(Debug)]
struct NoInstruments;

impl SimulatorInstruments for NoInstruments {
    fn observe_simulation(&self, _: Duration) {}
}

/// One position of a game in both representations, and the moves that were played from it.
struct Sample {
    ours: Board,
    peer: PeerBoard,
    moves: [Heading; 4],
    peer_moves: [(SnakeId, [Move; 1]); 4],
}

impl Sample {
    fn our_next(&self) -> Board {
        let mut next = self.ours.clone();
        next.step(&self.moves);
        next
    }

    fn peer_next(&self) -> PeerBoard {
        let mut results = self
            .peer
            .simulate_with_moves(&NoInstruments, self.peer_moves);
        results.next().unwrap().1
    }

    fn assert_agreement(&self) {
        let (ours, peer) = (self.our_next(), self.peer_next());
        for (id, snake) in (0..).map(SnakeId).zip(ours.snakes()) {
            assert_eq!(snake.is_alive(), peer.is_alive(&id));
            if snake.is_alive() {
                assert_eq!(peer_position(snake.head()), peer.get_head_as_position(&id));
                assert_eq!(snake.length() as i64, peer.get_length_i64(&id));
                assert_eq!(i64::from(snake.health()), peer.get_health_i64(&id));
            }
        }
    }
}

/// A new position from an old one and a move for each of four living snakes, as a search needs.
fn step(name: &str) {
    let mut samples = Vec::new();
    for seed in 0..40 {
        let mut game = SnakeGame::new(SnakeRules::battlesnake_standard(4), seed).unwrap();
        while game.board().snakes().iter().all(Snake::is_alive) {
            let moves = [0, 1, 2, 3].map(|snake| GreedyBot::default().choose(game.board(), snake));
            let peer_move =
                |heading| [Move::Up, Move::Right, Move::Down, Move::Left][heading as usize];
            samples.push(Sample {
                ours: game.board().clone(),
                peer: to_peer(game.board()),
                moves,
                peer_moves: [0, 1, 2, 3]
                    .map(|id| (SnakeId(id), [peer_move(moves[usize::from(id)])])),
            });
            game.step(&moves);
        }
    }
    for sample in &samples {
        sample.assert_agreement();
    }

    let times = medians(ROUNDS, || {
        let ours = time(|| {
            for sample in &samples {
                black_box(sample.our_next());
            }
        });
        let peer = time(|| {
            for sample in &samples {
                black_box(sample.peer_next());
            }
        });
        [ours, peer].map(|took| took / samples.len() as u32)
    });
    report(name, times, &format!("per position, of {}", samples.len()));
}

fn peer_position(square: Square) -> Position {
    Position::new(square.x.into(), 10 - i32::from(square.y))
}

fn to_peer(board: &Board) -> PeerBoard {
    let snakes = board.snakes().iter().enumerate().map(|(index, snake)| {
        let stacked = std::iter::repeat_n(snake.tail(), snake.pending_growth());
        let body: Vec<_> = board.body(index).chain(stacked).map(peer_position).collect();
        json!({ "id": index.to_string(), "name": "", "head": body[0], "body": body, "health": snake.health() })
    });
    let snakes: Vec<_> = snakes.collect();
    let food: Vec<_> = board.food().map(peer_position).collect();
    let game: Game = serde_json::from_value(json!({
        "game": { "id": "", "ruleset": { "name": "standard", "version": "" }, "timeout": 500 },
        "turn": board.moves(),
        "you": snakes[0],
        "board": { "width": 11, "height": 11, "snakes": snakes, "food": food, "hazards": [] },
    }))
    .unwrap();
    let ids = battlesnake_game_types::types::build_snake_id_map(&game);
    PeerBoard::convert_from_game(game, &ids).unwrap()
}

/// Our own time per move, food included, over the last moves of a game beside the first.
fn fullness(name: &str) {
    const MOVES: usize = 20_000;
    let mut rules = SnakeRules::autopilot_trial();
    rules.map = SnakeMap::open(64, 64);
    let start = SnakeGame::new(rules, 1).unwrap();

    let mut game = start.clone();
    let mut bot = CycleBot::default();
    let mut moves = Vec::new();
    while game.board().outcome().is_none() {
        moves.push(bot.choose(game.board(), 0));
        game.step(&moves[moves.len() - 1..]);
    }
    let play = |from: &SnakeGame, moves: &[Heading]| {
        let mut game = from.clone();
        for heading in moves.chunks(1) {
            game.step(heading);
        }
        game
    };
    let (before, last) = moves.split_at(moves.len() - MOVES);
    let nearly_full = play(&start, before);
    let times = medians(ROUNDS, || {
        let full = time(|| play(&nearly_full, last));
        let empty = time(|| play(&start, &moves[..MOVES]));
        [full, empty].map(|took| took / MOVES as u32)
    });
    let length = nearly_full.board().snakes()[0].length();
    report(
        name,
        times,
        &format!("per move, with {length} segments and at the start"),
    );
}
