//! Refusing rules that no game can be played by.

use thiserror::Error;

use super::{SnakeRules, Start};
use crate::{SnakeMap, Square, Tile};

/// Why a game cannot be set up.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum RulesError {
    /// A number is too small or too large.
    #[error("{setting} is {found}, but must be from {least} to {most}")]
    OutOfRange {
        /// Which one, in words.
        setting: &'static str,
        /// Its value.
        found: usize,
        /// The least that would do, given the other settings.
        least: usize,
        /// The most that would do.
        most: usize,
    },
    /// The levels do not rise in number.
    #[error("level {0} does not have a higher number than the one before")]
    LevelOrder(u8),
    /// The starting level is not among the levels.
    #[error("there is no level {0} to start on")]
    NoSuchLevel(u8),
    /// Food could appear where no snake can go.
    #[error("walls cut square {0} off from square {1}")]
    WalledOff(Square, Square),
    /// The [`Start`] does not fit the map.
    #[error("the snakes have no room to start: {0}")]
    NoRoom(&'static str),
    /// A body given to [`Board::with_snakes`](crate::Board::with_snakes) is impossible.
    #[error(
        "square {square} of snake {snake} is off the board, taken, or not next to the one before"
    )]
    BrokenBody {
        /// The snake's index.
        snake: usize,
        /// The first square that is wrong.
        square: Square,
    },
}

impl RulesError {
    pub(crate) fn check_range(
        setting: &'static str,
        found: impl Into<usize>,
        least: usize,
        most: usize,
    ) -> Result<(), Self> {
        let found = found.into();
        if (least..=most).contains(&found) {
            return Ok(());
        }
        Err(Self::OutOfRange {
            setting,
            found,
            least,
            most,
        })
    }
}

const MAX_MOVE_MILLIS: usize = 60_000;

impl SnakeRules {
    /// All that can be told without placing the snakes.
    pub(crate) fn check_settings(&self) -> Result<(), RulesError> {
        let (shortest, longest) = (SnakeMap::MIN_SIDE.into(), SnakeMap::MAX_SIDE.into());
        RulesError::check_range("the width", self.map.width(), shortest, longest)?;
        RulesError::check_range("the height", self.map.height(), shortest, longest)?;
        let max_snakes = match self.start {
            Start::At { .. } => 1,
            _ => Self::MAX_SNAKES,
        };
        RulesError::check_range("the number of snakes", self.snakes, 1, max_snakes)?;

        // Rivals of one square each could swap places without touching.
        let min_length = self.snakes.min(2);
        let ground = self.connected_ground()?;
        if ground <= self.snakes * min_length {
            return Err(RulesError::NoRoom("the map is nearly all walls"));
        }
        let max_length = (ground - 1) / self.snakes;
        RulesError::check_range(
            "the starting length",
            self.start_length,
            min_length,
            max_length,
        )?;
        let room = ground - self.snakes * usize::from(self.start_length);
        RulesError::check_range("the amount of food", self.food, 1, room)?;
        RulesError::check_range("the chance of extra food", self.extra_food_percent, 0, 100)?;
        RulesError::check_range("hunger", self.hunger, 0, usize::from(Self::FULL_HEALTH) - 1)?;
        self.check_levels()
    }

    fn check_levels(&self) -> Result<(), RulesError> {
        if let Some(pair) = self
            .levels
            .windows(2)
            .find(|pair| pair[0].number >= pair[1].number)
        {
            return Err(RulesError::LevelOrder(pair[1].number));
        }
        for level in &self.levels {
            let millis = level.move_millis as usize;
            let meals = level.meals.unwrap_or(1) as usize;
            RulesError::check_range("a level's time per move in ms", millis, 1, MAX_MOVE_MILLIS)?;
            RulesError::check_range("a level's number of meals", meals, 1, u16::MAX.into())?;
        }
        if self.start_level_index().is_none() {
            return Err(RulesError::NoSuchLevel(self.start_level));
        }
        Ok(())
    }

    /// Counts the squares that are not walls, provided that they are all connected.
    fn connected_ground(&self) -> Result<usize, RulesError> {
        let extent = self.extent();
        if self.map.is_open() {
            return Ok(extent.area());
        }
        let is_ground = |square: &Square| self.map.tile(*square) != Tile::Wall;
        let Some(first) = extent.squares().find(is_ground) else {
            return Ok(0);
        };
        let mut reached = vec![false; extent.area()];
        let mut frontier = vec![first];
        while let Some(square) = frontier.pop() {
            let index = extent.id(square).index();
            if !reached[index] {
                reached[index] = true;
                frontier.extend(extent.neighbors(square).filter(is_ground));
            }
        }

        let mut ground = extent.squares().filter(is_ground);
        match ground.find(|&square| !reached[extent.id(square).index()]) {
            Some(cut_off) => Err(RulesError::WalledOff(cut_off, first)),
            None => Ok(extent.squares().filter(is_ground).count()),
        }
    }
}
