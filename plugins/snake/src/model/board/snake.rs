//! One snake, and the ways that it can die.

use bevy::reflect::Reflect;

use crate::{Heading, Square};

/// One snake on a [`Board`](crate::Board), whose [`body`](crate::Board::body) lists its squares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Snake {
    pub(super) head: Square,
    pub(super) tail: Square,
    /// Equal to `tail` if the last move left no square.
    pub(super) previous_tail: Square,
    pub(super) heading: Heading,
    pub(super) length: u16,
    pub(super) pending_growth: u16,
    pub(super) health: u8,
    pub(super) score: u32,
    pub(super) death: Option<PackedDeath>,
}

impl Snake {
    pub(super) const ABSENT: Self = Self {
        head: Square::new(0, 0),
        tail: Square::new(0, 0),
        previous_tail: Square::new(0, 0),
        heading: Heading::Up,
        length: 0,
        pending_growth: 0,
        health: 0,
        score: 0,
        death: None,
    };

    /// Where its head is, or was just before the fatal move.
    pub fn head(&self) -> Square {
        self.head
    }

    /// Where its last segment is.
    pub fn tail(&self) -> Square {
        self.tail
    }

    /// The square that its tail left on the last move, for drawing the motion.
    pub fn vacated(&self) -> Option<Square> {
        (self.previous_tail != self.tail).then_some(self.previous_tail)
    }

    /// The direction of its last move.
    pub fn heading(&self) -> Heading {
        self.heading
    }

    /// Its segments, including those [yet to unfold](Self::pending_growth).
    pub fn length(&self) -> usize {
        self.length.into()
    }

    /// The segments stacked under the last one: the tail stays put for that many moves.
    pub fn pending_growth(&self) -> usize {
        self.pending_growth.into()
    }

    /// Its health, up to [`FULL_HEALTH`](crate::SnakeRules::FULL_HEALTH).
    pub fn health(&self) -> u8 {
        self.health
    }

    /// The points that it has eaten.
    pub fn score(&self) -> u32 {
        self.score
    }

    /// Whether it is still in the game.
    pub fn is_alive(&self) -> bool {
        self.death.is_none()
    }

    /// What killed it, if anything has.
    pub fn death(&self) -> Option<Death> {
        self.death.map(|death| match death {
            PackedDeath::Wall => Death::Wall,
            PackedDeath::OwnBody => Death::OwnBody,
            PackedDeath::Body(of) => Death::Body { of: of.into() },
            PackedDeath::HeadOn(with) => Death::HeadOn { with: with.into() },
            PackedDeath::Starved => Death::Starved,
            PackedDeath::Hazard => Death::Hazard,
        })
    }

    pub(super) fn squares(&self) -> usize {
        (self.length - self.pending_growth).into()
    }
}

/// What killed a snake.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Death {
    /// It hit an obstacle or left the board.
    Wall,
    /// It ran into itself.
    OwnBody,
    /// It ran into another snake.
    Body {
        /// That snake's index.
        of: usize,
    },
    /// Its head met that of a snake at least as long.
    HeadOn {
        /// The index of the longest that it met.
        with: usize,
    },
    /// Hunger took the last of its health.
    Starved,
    /// A hazard took the last of its health.
    Hazard,
}

/// A [`Death`] in two bytes rather than sixteen, which keeps a board quick to clone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PackedDeath {
    Wall,
    OwnBody,
    Body(u8),
    HeadOn(u8),
    Starved,
    Hazard,
}
