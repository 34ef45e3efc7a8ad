use thiserror::Error;

use super::{SnakeRules, Start};
use crate::{Heading, SnakeGame, SnakeMap, Square, Tile};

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
    pub(crate) fn unless_within(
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

const LONGEST_MOVE_MILLIS: usize = 60_000;

impl SnakeRules {
    /// Whether a game can be played by these rules, and if not, why. The seed makes no difference.
    pub fn check(&self) -> Result<(), RulesError> {
        SnakeGame::new(self.clone(), 0).map(drop)
    }

    /// All that can be told without placing the snakes.
    pub(crate) fn check_settings(&self) -> Result<(), RulesError> {
        let (shortest, longest) = (SnakeMap::MIN_SIDE.into(), SnakeMap::MAX_SIDE.into());
        RulesError::unless_within("the width", self.map.width(), shortest, longest)?;
        RulesError::unless_within("the height", self.map.height(), shortest, longest)?;
        let most_snakes = match self.start {
            Start::At { .. } => 1,
            _ => Self::MAX_SNAKES,
        };
        RulesError::unless_within("the number of snakes", self.snakes, 1, most_snakes)?;

        // Rivals of one square each could swap places without touching.
        let least_length = self.snakes.min(2);
        let ground = self.connected_ground()?;
        if ground <= self.snakes * least_length {
            return Err(RulesError::NoRoom("the map is nearly all walls"));
        }
        let most_length = (ground - 1) / self.snakes;
        RulesError::unless_within(
            "the starting length",
            self.start_length,
            least_length,
            most_length,
        )?;
        let room = ground - self.snakes * usize::from(self.start_length);
        RulesError::unless_within("the amount of food", self.food, 1, room)?;
        RulesError::unless_within("the chance of extra food", self.extra_food_percent, 0, 100)?;
        RulesError::unless_within("hunger", self.hunger, 0, usize::from(Self::FULL_HEALTH) - 1)?;
        self.check_levels()
    }

    fn check_levels(&self) -> Result<(), RulesError> {
        if let Some(pair) = (self.levels.windows(2)).find(|pair| pair[0].number >= pair[1].number) {
            return Err(RulesError::LevelOrder(pair[1].number));
        }
        for level in &self.levels {
            let (millis, meals) = (
                level.move_millis as usize,
                level.meals.unwrap_or(1) as usize,
            );
            RulesError::unless_within(
                "a level's time per move in ms",
                millis,
                1,
                LONGEST_MOVE_MILLIS,
            )?;
            RulesError::unless_within("a level's number of meals", meals, 1, u16::MAX.into())?;
        }
        (self.start_level_index().map(drop)).ok_or(RulesError::NoSuchLevel(self.start_level))
    }

    /// Counts the squares that are not walls, provided that they are all of a piece.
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
            if !std::mem::replace(&mut reached[extent.index(square)], true) {
                let around = Heading::ALL.map(|heading| extent.neighbor(square, heading));
                frontier.extend(around.into_iter().flatten().filter(is_ground));
            }
        }
        match (extent.squares().filter(is_ground)).find(|&square| !reached[extent.index(square)]) {
            Some(cut_off) => Err(RulesError::WalledOff(cut_off, first)),
            None => Ok(extent.squares().filter(is_ground).count()),
        }
    }
}
