//! The rules and the champion beside their peers. Arguments pick workloads by name.
//!
//! Each line is `NAME ours=… peer=… ratio=…`, where a ratio above 1 is in our favour.

#![expect(clippy::print_stdout, reason = "the figures are the output")]

use std::{
    hint::black_box,
    ops::Range,
    time::{Duration, Instant},
};

use battlesnake_game_types::{
    compact_representation::StandardCellBoard4Snakes11x11 as PeerBoard,
    types::{
        HeadGettableGame, HealthGettableGame, LengthGettableGame, Move, SimulableGame,
        SimulatorInstruments, SnakeId,
    },
    wire_representation::{Game, Position},
};
use bevy_tickwork_snake::{
    Board, ChampionBot, CycleBot, GreedyBot, Heading, Outcome, SnakeBot, SnakeGame, SnakeMap,
    SnakeRules, Square,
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

fn main() {
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with('-'))
        .collect();
    let workloads: [(&str, fn()); 4] = [
        ("step", step),
        ("fullness", fullness),
        ("cycle", || trial::<CycleBot>("cycle", EXPECTED_FOR_A_CYCLE)),
        ("autopilot", || {
            trial::<ChampionBot>("autopilot", PUBLISHED_BEST);
        }),
    ];
    for (name, run) in workloads {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            run();
        }
    }
}

fn trial<B: SnakeBot + Default>(name: &str, peer: f64) {
    let began = Instant::now();
    let mut wins = Vec::new();
    for seed in TRIAL_SEEDS {
        let mut game = SnakeGame::new(SnakeRules::autopilot_trial(), seed).unwrap();
        let mut bot = B::default();
        while game.board().outcome().is_none() && game.board().moves() < MOVE_LIMIT {
            let heading = bot.choose(game.board(), 0);
            game.step(&[heading]);
        }
        if game.board().outcome() == Some(Outcome::Won { snake: 0 }) {
            wins.push(game.board().moves() as f64);
        }
    }
    let (count, total) = (wins.len() as f64, wins.iter().sum::<f64>());
    let mean = total / count;
    let deviation =
        (wins.iter().map(|moves| (moves - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
    println!(
        "{name} ours={mean:.1} peer={peer:.1} ratio={:.3} unit=moves games={} lost={} deviation={deviation:.0} ns_per_move={:.0}",
        peer / mean,
        TRIAL_SEEDS.count(),
        TRIAL_SEEDS.count() - wins.len(),
        began.elapsed().as_nanos() as f64 / total,
    );
}

/// The quickest of several rounds for each of two jobs, in nanoseconds. They take turns, so that a
/// busy moment hits both.
fn race(mut jobs: [&mut dyn FnMut(); 2]) -> [f64; 2] {
    let mut best = [Duration::MAX; 2];
    for _ in 0..40 {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            let began = Instant::now();
            job();
            *best = began.elapsed().min(*best);
        }
    }
    best.map(|time| time.as_nanos() as f64)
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
fn step() {
    let mut samples = Vec::new();
    for seed in 0..40 {
        let mut game = SnakeGame::new(SnakeRules::battlesnake_standard(4), seed).unwrap();
        while game
            .board()
            .snakes()
            .iter()
            .all(bevy_tickwork_snake::Snake::is_alive)
        {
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
    samples.iter().for_each(Sample::assert_agreement);

    let [ours, peer] = race([
        &mut || {
            samples
                .iter()
                .for_each(|sample| drop(black_box(sample.our_next())));
        },
        &mut || {
            samples
                .iter()
                .for_each(|sample| _ = black_box(sample.peer_next()));
        },
    ])
    .map(|time| time / samples.len() as f64);
    let positions = samples.len();
    println!(
        "step ours={ours:.1} peer={peer:.1} ratio={:.2} unit=ns positions={positions}",
        peer / ours
    );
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
    let (snakes, food): (Vec<_>, Vec<_>) =
        (snakes.collect(), board.food().map(peer_position).collect());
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
fn fullness() {
    const MOVES: usize = 20_000;
    let mut rules = SnakeRules::autopilot_trial();
    rules.map = SnakeMap::open(64, 64);
    let start = SnakeGame::new(rules, 1).unwrap();

    let (mut game, mut bot, mut moves) = (start.clone(), CycleBot::default(), Vec::new());
    while game.board().outcome().is_none() {
        moves.push(bot.choose(game.board(), 0));
        game.step(&moves[moves.len() - 1..]);
    }
    let play = |from: &SnakeGame, moves: &[Heading]| {
        let mut game = from.clone();
        moves.chunks(1).for_each(|heading| _ = game.step(heading));
        black_box(game)
    };
    let (before, last) = moves.split_at(moves.len() - MOVES);
    let nearly_full = play(&start, before);
    let [full, empty] = race([&mut || drop(play(&nearly_full, last)), &mut || {
        drop(play(&start, &moves[..MOVES]));
    }])
    .map(|time| time / MOVES as f64);
    let length = nearly_full.board().snakes()[0].length();
    println!(
        "fullness ours={full:.1} peer={empty:.1} ratio={:.2} unit=ns length={length}",
        empty / full
    );
}
