//! A game with its history. [`save`] has its stored form.

mod save;

use crate::{Board, Heading, RulesError, Snake, SnakeGame, SnakeRules, StepReport};

/// A snapshot is kept every so many moves per square, which costs about a byte a move.
const MOVES_PER_SQUARE_BETWEEN_SNAPSHOTS: usize = 8;

/// A game together with its history, and a cursor that can go to any move of it.
///
/// It is a [`SaveFile`](bevy_tickwork_core::SaveFile) that holds just the rules, the seed and the
/// moves. Loading plays them through to check them, and leaves the cursor at the end.
///
/// ```
/// # use bevy_tickwork_core::SaveFile;
/// # use bevy_tickwork_snake::*;
/// let mut replay = Replay::new(SnakeRules::modern(), 7)?;
/// for heading in [Heading::Right, Heading::Up, Heading::Up] {
///     replay.record(&[heading]);
/// }
/// let mut copy = Replay::from_text(&replay.to_text()?)?;
/// assert_eq!(copy.board(), replay.board());
/// copy.seek(1);
/// assert_eq!(copy.board().snakes()[0].heading(), Heading::Right);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replay {
    seed: u64,
    /// One for each snake on each move.
    headings: Vec<Heading>,
    snapshots: Vec<SnakeGame>,
    game: SnakeGame,
}

impl Replay {
    /// The most moves in a replay that is saved or loaded.
    pub const MAX_STORED_MOVES: usize = 10_000_000;

    /// Begins a game with nothing recorded.
    pub fn new(rules: SnakeRules, seed: u64) -> Result<Self, RulesError> {
        let game = SnakeGame::new(rules, seed)?;
        Ok(Self {
            seed,
            headings: Vec::new(),
            snapshots: vec![game.clone()],
            game,
        })
    }

    /// The seed that the game began with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The position at the cursor.
    pub fn board(&self) -> &Board {
        self.game.board()
    }

    /// The number of moves before the cursor.
    pub fn cursor(&self) -> usize {
        self.board().moves() as usize
    }

    /// The number of moves recorded.
    pub fn end(&self) -> usize {
        self.headings.len() / self.snakes()
    }

    /// Makes a new move at the cursor, as [`SnakeGame::step`] does. Later moves are forgotten.
    pub fn record(&mut self, moves: &[Heading]) -> StepReport {
        if self.board().outcome().is_some() {
            return StepReport::default();
        }
        self.headings.truncate(self.cursor() * self.snakes());
        self.snapshots
            .truncate(self.cursor() / self.snapshot_interval() + 1);

        let report = self.game.step(moves);
        let snakes = self.game.board().snakes();
        self.headings.extend(snakes.iter().map(Snake::heading));
        if self.cursor().is_multiple_of(self.snapshot_interval()) {
            self.snapshots.push(self.game.clone());
        }
        report
    }

    /// Plays the recorded move at the cursor, unless that is at the end.
    pub fn advance(&mut self) -> Option<StepReport> {
        let first = self.cursor() * self.snakes();
        let moves = self.headings.get(first..first + self.snakes())?;
        Some(self.game.step(moves))
    }

    /// Puts the cursor after that many moves, or at the end if there are fewer.
    pub fn seek(&mut self, moves: usize) {
        let moves = moves.min(self.end());
        let interval = self.snapshot_interval();
        if moves < self.cursor() || moves / interval > self.cursor() / interval {
            self.game = self.snapshots[moves / interval].clone();
        }
        for _ in self.cursor()..moves {
            self.advance();
        }
    }

    fn snakes(&self) -> usize {
        self.board().rules().snakes
    }

    fn snapshot_interval(&self) -> usize {
        self.board().extent().area() * MOVES_PER_SQUARE_BETWEEN_SNAPSHOTS
    }
}
