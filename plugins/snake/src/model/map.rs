//! Maps, and their text form.

use std::{fmt, str::FromStr};

use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use bevy_tickwork_core::decode_text;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::Square;

/// The size of a board and what is built on it.
///
/// Parse one from text with a line for each row: `.` is floor, `#` a wall and `~` a hazard. Blank
/// lines and spaces around a row are ignored. [`Display`](fmt::Display) gives the text back.
///
/// ```
/// # use bevy_tickwork_snake::*;
/// let map: SnakeMap = "
///     ........
///     ..#..#..
///     ........
///     ~~~~~~~~
/// ".parse()?;
/// assert_eq!((map.width(), map.height()), (8, 4));
/// assert_eq!(map.tile(Square::new(2, 1)), Tile::Wall);
/// # Ok::<(), MapError>(())
/// ```
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[reflect(opaque, Clone, Serialize, Deserialize)]
#[serde(try_from = "StoredMap", into = "StoredMap")]
pub struct SnakeMap {
    width: u16,
    height: u16,
    /// Row by row, or empty if all are floor.
    tiles: Vec<Tile>,
}

/// One square of a [`SnakeMap`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tile {
    /// Plain ground, written `.`.
    Floor,
    /// An obstacle that kills, written `#`.
    Wall,
    /// Ground that costs health to enter, written `~`.
    Hazard,
}

const SYMBOLS: [(char, Tile); 3] = [('.', Tile::Floor), ('#', Tile::Wall), ('~', Tile::Hazard)];

impl SnakeMap {
    /// The fewest columns or rows that a game can have.
    pub const MIN_SIDE: u16 = 4;
    /// The most columns or rows that a game can have.
    pub const MAX_SIDE: u16 = 128;

    /// A map of nothing but floor.
    pub const fn open(width: u16, height: u16) -> Self {
        Self {
            width,
            height,
            tiles: Vec::new(),
        }
    }

    /// The number of columns.
    pub fn width(&self) -> u16 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u16 {
        self.height
    }

    /// Whether every square is floor.
    pub fn is_open(&self) -> bool {
        self.tiles.is_empty()
    }

    /// What is at `square`. Outside the map, that is a wall.
    pub fn tile(&self, square: Square) -> Tile {
        if square.x >= self.width || square.y >= self.height {
            return Tile::Wall;
        }
        let index = usize::from(square.y) * usize::from(self.width) + usize::from(square.x);
        self.tiles.get(index).copied().unwrap_or(Tile::Floor)
    }
}

impl FromStr for SnakeMap {
    type Err = MapError;

    fn from_str(text: &str) -> Result<Self, MapError> {
        let mut map = Self::open(0, 0);
        let text = decode_text(text.as_bytes()).expect("a `str` should be UTF-8");
        for (line, source) in (1..).zip(text.lines()) {
            let row = source.trim();
            if row.is_empty() {
                continue;
            }
            let indent = source.chars().take_while(|c| c.is_whitespace()).count();
            let mut width = 0;
            for (column, found) in (indent + 1..).zip(row.chars()) {
                let known = SYMBOLS.iter().find(|(symbol, _)| *symbol == found);
                let &(_, tile) = known.ok_or(MapError::UnknownSymbol {
                    line,
                    column,
                    found,
                })?;
                if width == Self::MAX_SIDE || map.height == Self::MAX_SIDE {
                    return Err(MapError::TooLarge { line });
                }
                map.tiles.push(tile);
                width += 1;
            }
            if map.height > 0 && width != map.width {
                return Err(MapError::UnevenRow {
                    line,
                    found: width,
                    expected: map.width,
                });
            }
            map.width = width;
            map.height += 1;
        }
        if map.height == 0 {
            return Err(MapError::Empty);
        }
        if map.tiles.iter().all(|&tile| tile == Tile::Floor) {
            map.tiles.clear();
        }
        Ok(map)
    }
}

impl fmt::Display for SnakeMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for y in 0..self.height {
            let symbol = |x| SYMBOLS[self.tile(Square::new(x, y)) as usize].0;
            writeln!(f, "{}", (0..self.width).map(symbol).collect::<String>())?;
        }
        Ok(())
    }
}

/// Why a text is not a [`SnakeMap`]. Lines and columns count from 1.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapError {
    /// The text is blank.
    #[error("the map has no rows")]
    Empty,
    /// A character means nothing in a map.
    #[error(
        "line {line}, column {column}: {found:?} is not `.` (floor), `#` (wall) or `~` (hazard)"
    )]
    UnknownSymbol {
        /// Its line.
        line: usize,
        /// Its column.
        column: usize,
        /// The character.
        found: char,
    },
    /// A row is longer or shorter than the first.
    #[error("line {line} has {found} squares, but the first row has {expected}")]
    UnevenRow {
        /// The row's line.
        line: usize,
        /// Its length.
        found: u16,
        /// The first row's length.
        expected: u16,
    },
    /// There are more than [`SnakeMap::MAX_SIDE`] rows or columns.
    #[error(
        "line {line}: a map has at most {} rows and columns",
        SnakeMap::MAX_SIDE
    )]
    TooLarge {
        /// The line that goes over.
        line: usize,
    },
}

#[derive(Serialize, Deserialize)]
enum StoredMap {
    Open(u16, u16),
    Rows(Vec<String>),
}

impl From<SnakeMap> for StoredMap {
    fn from(map: SnakeMap) -> Self {
        if map.is_open() {
            Self::Open(map.width, map.height)
        } else {
            Self::Rows(map.to_string().lines().map(String::from).collect())
        }
    }
}

impl TryFrom<StoredMap> for SnakeMap {
    type Error = MapError;

    fn try_from(stored: StoredMap) -> Result<Self, MapError> {
        match stored {
            StoredMap::Open(width, height) => Ok(Self::open(width, height)),
            StoredMap::Rows(rows) => rows.join("\n").parse(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = ".#..\n..~.\n";

    #[test]
    fn text_as_people_save_it_reads_the_same() {
        for text in [
            CLEAN,
            "\u{feff}.#..\r\n..~.",
            "\n\n  .#..\t\n\n\t..~. \n \n",
        ] {
            assert_eq!(text.parse::<SnakeMap>().unwrap().to_string(), CLEAN);
        }
    }

    #[test]
    fn all_floor_is_open() {
        assert_eq!("...\n...".parse(), Ok(SnakeMap::open(3, 2)));
    }

    #[test]
    fn mistakes_are_located() {
        let (wide, tall) = (".".repeat(129), ".\n".repeat(129));
        for (text, cause) in [
            (" \n", "no rows"),
            ("....\n\n  .# .", "line 3, column 5: ' '"),
            ("....\n...", "line 2 has 3 squares, but the first row has 4"),
            (&wide, "line 1: a map has at most 128"),
            (&tall, "line 129: a map has at most 128"),
        ] {
            let message = text.parse::<SnakeMap>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
