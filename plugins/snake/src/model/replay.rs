//! A game with its [`history`]. [`save`] has its stored form.

mod history;
mod save;

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use bevy_tickwork_core::{Checksum, Checksummer};

use self::history::{History, SharedList};
use crate::{Board, Heading, RulesError, SnakeGame, SnakeRules, StepReport};

/// A checkpoint is kept every so many moves per square, which costs about a byte a move.
const MOVES_PER_SQUARE_BETWEEN_CHECKPOINTS: usize = 8;

/// A game together with its history, and a cursor that can go to any move of it.
///
/// It is a [`SaveFile`](bevy_tickwork_core::SaveFile) that holds just the rules, the seed and the
/// moves. Loading plays them through to check them, and leaves the cursor at the end. Clones share
/// their history.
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
    rules_checksum: Checksum,
    headings: History,
    checkpoints: SharedList<SnakeGame>,
    game: SnakeGame,
}

impl Replay {
    /// The most moves in a replay that is saved or loaded.
    pub const MAX_STORED_MOVES: usize = 10_000_000;

    /// Begins a game with nothing recorded.
    pub fn new(rules: SnakeRules, seed: u64) -> Result<Self, RulesError> {
        let game = SnakeGame::new(rules, seed)?;
        let mut sum = Checksummer::default();
        sum.write_serde(game.board().rules());
        Ok(Self {
            seed,
            rules_checksum: sum.checksum(),
            headings: History::default(),
            checkpoints: Arc::new(vec![Arc::new(game.clone())]),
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
        if self.cursor() < self.end() {
            self.headings.truncate(self.cursor() * self.snakes());
            let kept = self.cursor() / self.checkpoint_interval() + 1;
            Arc::make_mut(&mut self.checkpoints).truncate(kept);
        }

        let report = self.game.step(moves);
        for snake in self.game.board().snakes() {
            self.headings.push(snake.heading());
        }
        if self.cursor().is_multiple_of(self.checkpoint_interval()) {
            Arc::make_mut(&mut self.checkpoints).push(Arc::new(self.game.clone()));
        }
        report
    }

    /// Plays the recorded move at the cursor, unless that is at the end.
    pub fn advance(&mut self) -> Option<StepReport> {
        let first = self.cursor() * self.snakes();
        let mut moves = [Heading::Up; SnakeRules::MAX_SNAKES];
        for (index, heading) in (first..).zip(&mut moves[..self.snakes()]) {
            *heading = self.headings.get(index)?;
        }
        Some(self.game.step(&moves))
    }

    /// Puts the cursor after that many moves, or at the end if there are fewer.
    pub fn seek(&mut self, moves: usize) {
        let moves = moves.min(self.end());
        let interval = self.checkpoint_interval();
        if moves < self.cursor() || moves / interval > self.cursor() / interval {
            self.game = SnakeGame::clone(&self.checkpoints[moves / interval]);
        }
        for _ in self.cursor()..moves {
            self.advance();
        }
    }

    pub(crate) fn checksum(&self, sum: &mut Checksummer) {
        (self.rules_checksum, self.seed, self.headings.checksum()).hash(sum);
        sum.write_usize(self.cursor());
        // These follow from the rest, unless two builds disagree on the rules.
        for snake in self.board().snakes() {
            (snake.head(), snake.length(), snake.health(), snake.score()).hash(sum);
        }
        self.board().food().next().hash(sum);
    }

    /// The bytes that a clone on the heap takes, beyond what it shares with `earlier`.
    pub(crate) fn unshared_size(&self, earlier: Option<&Self>) -> usize {
        let (board, rules) = (self.board(), self.board().rules());
        let earlier = earlier.filter(|earlier| std::ptr::eq(earlier.board().rules(), rules));
        let checkpoints = history::unshared_size(
            &self.checkpoints,
            earlier.map(|earlier| &earlier.checkpoints),
            size_of::<SnakeGame>() + board.heap_size(),
        );
        let headings = earlier.map(|earlier| &earlier.headings);
        size_of::<Self>()
            + board.heap_size()
            + checkpoints
            + self.headings.unshared_size(headings)
            + earlier.map_or(size_of_val(rules) + rules.heap_size(), |_| 0)
    }

    fn snakes(&self) -> usize {
        self.board().rules().snakes
    }

    fn checkpoint_interval(&self) -> usize {
        self.board().extent().area() * MOVES_PER_SQUARE_BETWEEN_CHECKPOINTS
    }
}
