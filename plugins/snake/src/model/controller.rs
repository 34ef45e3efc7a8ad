//! Who steers a snake: a player, through a queue of turns, or a bot.

use std::{borrow::Cow, collections::VecDeque, fmt};

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::{Board, Heading, Replay, Snake, SnakeBot, Steering};

const MAX_QUEUED_TURNS: usize = 3;

/// No built-in bot plans further than this many moves for each square of the board.
const MAX_PLAN_PER_SQUARE: usize = 4;

/// Who steers a snake.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pilot {
    /// A person, through [`SnakeCommand::Steer`](crate::SnakeCommand::Steer).
    Player,
    /// The bot of this name in [`SnakeBots`](crate::SnakeBots).
    Bot(Cow<'static, str>),
}

impl Pilot {
    /// [`GreedyBot`](crate::GreedyBot).
    pub const GREEDY: Self = Self::bot("Greedy");
    /// [`CycleBot`](crate::CycleBot).
    pub const CYCLE: Self = Self::bot("Cycle");
    /// [`ChampionBot`](crate::ChampionBot).
    pub const CHAMPION: Self = Self::bot("Champion");

    /// The bot that was [added](crate::SnakeAppExt::add_snake_bot) under `name`.
    pub const fn bot(name: &'static str) -> Self {
        Self::Bot(Cow::Borrowed(name))
    }
}

impl fmt::Display for Pilot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Player => "Player",
            Self::Bot(name) => name,
        })
    }
}

/// What steers one snake of a game under way.
pub(crate) struct Controller {
    pub pilot: Pilot,
    /// `None` for a player.
    pub bot: Option<Box<dyn SnakeBot>>,
    pub turns: TurnQueue,
}

impl Controller {
    /// The next move of the snake with this index.
    pub fn choose(&mut self, board: &Board, index: usize) -> Heading {
        let snake = &board.snakes()[index];
        match &mut self.bot {
            Some(bot) if snake.is_alive() => bot.choose(board, index),
            _ => self.turns.pop().unwrap_or(snake.heading()),
        }
    }

    /// Lets a new bot remake its plan, by showing it the moves that it remembered, back to its last
    /// meal at most.
    pub fn restore_plan(&mut self, snake: usize, memory: Option<usize>, replay: &mut Replay) {
        let Some(bot) = &mut self.bot else {
            return;
        };

        let longest_plan = MAX_PLAN_PER_SQUARE * replay.board().extent().area();
        let remembered = memory.unwrap_or(longest_plan).min(longest_plan);
        let mut first = replay.end().saturating_sub(remembered);
        replay.seek(first);
        while let Some(report) = replay.advance() {
            if report.ate(snake) {
                first = replay.cursor();
            }
        }

        replay.seek(first);
        while replay.cursor() < replay.end() && replay.board().snakes()[snake].is_alive() {
            bot.choose(replay.board(), snake);
            replay.advance();
            // These moves are not one plan of its own, and it would search anew for each of them.
            if bot
                .memory()
                .is_some_and(|memory| memory < replay.cursor() - first)
            {
                replay.seek(replay.cursor().max(replay.end() - 1));
            }
        }
    }
}

impl fmt::Debug for Controller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Controller")
            .field(&self.pilot)
            .field(&self.turns)
            .finish()
    }
}

/// The turns that a player has asked for and the snake has yet to make.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq)]
#[serde(transparent)]
pub(crate) struct TurnQueue(VecDeque<Heading>);

impl TurnQueue {
    pub fn push(&mut self, heading: Heading, snake: &Snake, steering: Steering) {
        let capacity = match steering {
            Steering::Queued => MAX_QUEUED_TURNS,
            Steering::FirstTurn => 1,
        };
        let last = self.0.back().copied().unwrap_or(snake.heading());
        let has_neck = snake.head() != snake.tail() || !self.0.is_empty();
        let is_turn = heading != last && !(has_neck && heading == last.opposite());
        if is_turn && self.0.len() < capacity {
            self.0.push_back(heading);
        }
    }

    fn pop(&mut self) -> Option<Heading> {
        self.0.pop_front()
    }
}
