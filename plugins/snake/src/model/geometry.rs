//! Squares, directions and the shape of a board.

use std::fmt;

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

/// A place on the board. The origin is top left, and `y` grows downward.
#[derive(
    Reflect,
    Serialize,
    Deserialize,
    Debug,
    Default,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
)]
pub struct Square {
    /// The column, from the left.
    pub x: u16,
    /// The row, from the top.
    pub y: u16,
}

impl Square {
    /// The square in column `x` and row `y`.
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }

    /// The number of moves to `other` on an empty board with walls.
    pub fn distance(self, other: Self) -> u32 {
        u32::from(self.x.abs_diff(other.x)) + u32::from(self.y.abs_diff(other.y))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// The direction of a move, as seen on screen.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Heading {
    /// Towards row 0.
    Up,
    /// Away from column 0.
    Right,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
}

impl Heading {
    /// All four, clockwise from [`Up`](Self::Up).
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The reverse direction.
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// What a move adds to `x` and to `y`.
    pub const fn offset(self) -> (i16, i16) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }
}

/// What lies beyond the outermost squares.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Leaving the board is death.
    Walls,
    /// A snake that leaves comes back from the opposite side.
    Wrap,
}

/// A square's number on one board, counted row by row.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) struct SquareId(pub u16);

impl SquareId {
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The size and shape of a board: which squares exist, and which are neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Extent {
    pub width: u16,
    pub height: u16,
    pub edges: Edges,
}

impl Extent {
    pub fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    pub fn contains(self, square: Square) -> bool {
        square.x < self.width && square.y < self.height
    }

    #[inline]
    pub fn id(self, square: Square) -> SquareId {
        SquareId(square.y * self.width + square.x)
    }

    #[inline]
    pub fn square(self, id: SquareId) -> Square {
        Square::new(id.0 % self.width, id.0 / self.width)
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Square::new(x, y)))
    }

    #[inline]
    pub fn neighbor(self, from: Square, heading: Heading) -> Option<Square> {
        let (dx, dy) = heading.offset();
        let next = Square::new(
            from.x.wrapping_add_signed(dx),
            from.y.wrapping_add_signed(dy),
        );
        if self.contains(next) {
            return Some(next);
        }
        if self.edges != Edges::Wrap || !self.contains(from) {
            return None;
        }
        Some(Square::new(
            next.x.wrapping_add(self.width) % self.width,
            next.y.wrapping_add(self.height) % self.height,
        ))
    }

    /// The squares next to `from`, in the order of [`Heading::ALL`].
    #[inline]
    pub fn neighbors(self, from: Square) -> impl Iterator<Item = Square> {
        Heading::ALL
            .into_iter()
            .filter_map(move |heading| self.neighbor(from, heading))
    }

    pub fn heading_between(self, from: Square, to: Square) -> Option<Heading> {
        Heading::ALL
            .into_iter()
            .find(|&heading| self.neighbor(from, heading) == Some(to))
    }
}
