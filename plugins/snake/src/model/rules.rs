//! The settings that decide how a game goes.
//!
//! A new set of rules is a function in [`presets`]. A new setting gets its limits in [`check`].

mod check;
mod presets;

use std::time::Duration;

use bevy::reflect::Reflect;
pub use check::RulesError;
use serde::{Deserialize, Serialize};

use crate::{Edges, Heading, SnakeMap, Square, model::geometry::Extent};

/// Everything that decides how a game goes, apart from the seed and the moves.
///
/// Start from a preset and change what you like. Rules are [checked](Self::check) when a game
/// starts.
///
/// ```
/// # use bevy_tickwork_snake::*;
/// let mut rules = SnakeRules::modern();
/// rules.name = "Feast".into();
/// rules.map = SnakeMap::open(16, 12);
/// rules.edges = Edges::Wrap;
/// rules.food = 5;
/// assert!(rules.check().is_ok());
/// ```
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SnakeRules {
    /// Shown on the title screen. High scores are kept apart by this name, so give each variant
    /// its own.
    pub name: String,
    /// The size of the board, its obstacles and its hazards.
    pub map: SnakeMap,
    /// Walls or wrap-around.
    pub edges: Edges,
    /// How many snakes play, up to [`MAX_SNAKES`](Self::MAX_SNAKES). Of several, the last one
    /// alive wins.
    pub snakes: usize,
    /// Where they begin.
    pub start: Start,
    /// How long each is at first.
    pub start_length: u16,
    /// The least food on the board, for as long as there is room.
    pub food: u16,
    /// The chance of one more piece on a move that needs none, from 0 to 100.
    pub extra_food_percent: u8,
    /// Whether new food keeps off the squares next to a head.
    pub food_avoids_heads: bool,
    /// When a snake that eats takes up another square.
    pub growth: Growth,
    /// Whether a head may follow directly behind a tail.
    pub tail_chase: TailChase,
    /// The health that each move costs, out of [`FULL_HEALTH`](Self::FULL_HEALTH). Food restores
    /// all of it.
    pub hunger: u8,
    /// The health that entering a hazard costs, unless food lies there.
    pub hazard_damage: u8,
    /// The levels, in rising order of number. Completing the last one wins the game.
    pub levels: Vec<Level>,
    /// The [number](Level::number) of the level to begin on.
    pub start_level: u8,
    /// Which level a finished game counts as.
    pub level_credit: LevelCredit,
    /// What becomes of a player's turns between two moves.
    pub steering: Steering,
}

impl SnakeRules {
    /// The most snakes in one game.
    pub const MAX_SNAKES: usize = 8;
    /// A snake's health at the start and after a meal.
    pub const FULL_HEALTH: u8 = 100;

    pub(crate) fn extent(&self) -> Extent {
        Extent {
            width: self.map.width(),
            height: self.map.height(),
            edges: self.edges,
        }
    }

    pub(crate) fn heap_size(&self) -> usize {
        let tiles = if self.map.is_open() {
            0
        } else {
            self.extent().area()
        };
        self.name.len() + size_of_val(self.levels.as_slice()) + tiles
    }

    pub(crate) fn start_level_index(&self) -> Option<usize> {
        self.levels
            .iter()
            .position(|level| level.number == self.start_level)
    }
}

impl Default for SnakeRules {
    fn default() -> Self {
        Self::modern()
    }
}

/// Where the snakes begin.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// Stretched out on evenly spread rows, clear of obstacles, from the left and right in turn.
    Rows,
    /// One snake, stretched out behind its head.
    At {
        /// Where the head is.
        head: Square,
        /// Where it is going.
        heading: Heading,
    },
    /// Each coiled up on one square, drawn at random.
    Random,
    /// Coiled up near the corners and the middles of the sides, with food beside each and in the
    /// centre. Needs a square board of side 7 or more.
    Battlesnake,
}

/// When a snake that eats takes up another square.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Growth {
    /// The tail stays put on the move that eats.
    SameMove,
    /// The tail stays put on the move after.
    NextMove,
}

/// What happens to a head that enters the square which a tail is just leaving.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TailChase {
    /// Nothing.
    Safe,
    /// It collides.
    Fatal,
}

/// The level under which a score is filed, and on which the next game begins.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelCredit {
    /// The level on which the game began.
    Chosen,
    /// The level on which it ended.
    Reached,
}

/// What becomes of a player's turns between two moves. Going on and reversing are always ignored.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Steering {
    /// Up to three wait in line, and each move takes one.
    Queued,
    /// The first counts, and the rest are dropped.
    FirstTurn,
}

/// One step on the ladder of speeds.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Level {
    /// What the player knows it as.
    pub number: u8,
    /// The time between two moves, in milliseconds.
    pub move_millis: u32,
    /// The score for each piece of food.
    pub points: u32,
    /// How many pieces complete the level, or `None` if it lasts for good.
    pub meals: Option<u32>,
}

impl Level {
    /// A level that lasts for good and gives a point for each piece of food.
    pub const fn new(number: u8, move_millis: u32) -> Self {
        Self {
            number,
            move_millis,
            points: 1,
            meals: None,
        }
    }

    /// The time between two moves.
    pub fn move_time(&self) -> Duration {
        Duration::from_millis(self.move_millis.into())
    }
}
