//! Who steers a snake: a player, through a queue of turns, or a bot.

use std::{borrow::Cow, collections::VecDeque, fmt, mem};

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::{Board, Heading, Replay, Snake, SnakeBot, Square, Steering};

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
    pub turns: TurnQueue,
    bot: BotSlot,
}

enum BotSlot {
    /// A player steers.
    Empty,
    /// A bot can be neither stored nor cloned, so it has to be [made](Controller::seat) again.
    Awaited { memory: Option<usize> },
    Seated {
        bot: Box<dyn SnakeBot>,
        /// How many of the latest moves it has been asked for, with no gap.
        seen: usize,
    },
}

impl Controller {
    /// With a bot that has yet to move, or without one for a player.
    pub fn new(pilot: Pilot, bot: Option<Box<dyn SnakeBot>>) -> Self {
        Self {
            pilot,
            turns: TurnQueue::default(),
            bot: bot.map_or(BotSlot::Empty, |bot| BotSlot::Seated { bot, seen: 0 }),
        }
    }

    /// As it was stored. A bot has yet to be [seated](Self::seat).
    pub fn stored(pilot: Pilot, turns: TurnQueue, memory: Option<usize>) -> Self {
        let bot = match pilot {
            Pilot::Player => BotSlot::Empty,
            Pilot::Bot(_) => BotSlot::Awaited { memory },
        };
        Self { pilot, turns, bot }
    }

    pub fn is_player(&self) -> bool {
        matches!(self.bot, BotSlot::Empty)
    }

    pub fn awaits_bot(&self) -> bool {
        matches!(self.bot, BotSlot::Awaited { .. })
    }

    pub fn plan(&self) -> &[Square] {
        match &self.bot {
            BotSlot::Seated { bot, .. } => bot.plan(),
            _ => &[],
        }
    }

    /// The bot's [memory](SnakeBot::memory) of a game of that many `moves`. One that took over
    /// knows nothing of those before.
    pub fn memory(&self, moves: usize) -> Option<usize> {
        match self.bot {
            BotSlot::Empty => None,
            BotSlot::Awaited { memory } => memory,
            BotSlot::Seated { ref bot, seen } => match bot.memory() {
                Some(memory) => Some(memory.min(seen)),
                None => (seen < moves).then_some(seen),
            },
        }
    }

    /// Whether both are steered alike, at the end of one game of that many `moves`.
    pub fn has_same_pilot(&self, other: &Self, moves: usize) -> bool {
        self.pilot == other.pilot && self.memory(moves) == other.memory(moves)
    }

    pub fn swap_bots(&mut self, other: &mut Self) {
        mem::swap(&mut self.bot, &mut other.bot);
    }

    /// The next move of the snake with this index.
    pub fn choose(&mut self, board: &Board, index: usize) -> Heading {
        let snake = &board.snakes()[index];
        if let BotSlot::Seated { bot, seen } = &mut self.bot {
            if snake.is_alive() {
                *seen += 1;
                return bot.choose(board, index);
            }
            *seen = 0;
        }
        self.turns.pop().unwrap_or(snake.heading())
    }

    /// Lets a new bot remake the plan of the one that was stored, by showing it the moves which
    /// that one remembered. This moves the replay's cursor.
    pub fn seat(&mut self, mut bot: Box<dyn SnakeBot>, snake: usize, replay: &mut Replay) {
        let memory = self.memory(replay.end());
        let seen = memory.unwrap_or(usize::MAX).min(replay.end());
        let longest_plan = MAX_PLAN_PER_SQUARE * replay.board().extent().area();
        let mut first = replay.end() - seen.min(longest_plan);
        if memory.is_none() {
            replay.seek(first);
            while let Some(report) = replay.advance() {
                if report.ate(snake) {
                    first = replay.cursor();
                }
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
        self.bot = BotSlot::Seated { bot, seen };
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
