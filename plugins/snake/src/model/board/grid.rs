//! What is on each square, with the empty ones and those with food at hand.

use std::ops::{Index, IndexMut};

use crate::{Heading, model::geometry::SquareId};

/// What takes up a square: a snake, a wall or nobody.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Owner(u8);

impl Owner {
    pub const WALL: Self = Self(u8::MAX - 1);
    /// The square is empty or holds food.
    pub const NOBODY: Self = Self(u8::MAX);

    pub fn snake(index: usize) -> Self {
        Self(index as u8)
    }

    /// The index of the snake, for an owner that is one.
    pub fn snake_index(self) -> usize {
        self.0.into()
    }
}

/// All that is known about one square. A body is a list linked through its squares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(align(8))]
pub(super) struct Cell {
    pub owner: Owner,
    pub hazards: u8,
    pub to_head: Heading,
    pub to_tail: Heading,
    /// Where this square is in the dense list.
    rank: u16,
    /// The entry of the dense list that has the same index as this cell. It is stored here so that
    /// a clone is one allocation and one copy.
    dense: SquareId,
}

/// The squares of a board.
///
/// As in a sparse set, a dense list holds every square: first those with food, then the empty ones,
/// then the rest. Moving a square between groups is one swap, and drawing an empty one at random is
/// one look-up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Grid {
    cells: Box<[Cell]>,
    food_end: u16,
    empty_end: u16,
}

impl Grid {
    pub fn new(area: usize) -> Self {
        let cell = |index| Cell {
            owner: Owner::NOBODY,
            hazards: 0,
            to_head: Heading::Up,
            to_tail: Heading::Up,
            rank: index,
            dense: SquareId(index),
        };
        Self {
            cells: (0..area as u16).map(cell).collect(),
            food_end: 0,
            empty_end: area as u16,
        }
    }

    pub fn has_food(&self, id: SquareId) -> bool {
        self[id].rank < self.food_end
    }

    pub fn is_empty(&self, id: SquareId) -> bool {
        (self.food_end..self.empty_end).contains(&self[id].rank)
    }

    pub fn is_full(&self) -> bool {
        self.empty_end == 0
    }

    pub fn food(&self) -> impl ExactSizeIterator<Item = SquareId> + '_ {
        self.cells[..self.food_end.into()]
            .iter()
            .map(|cell| cell.dense)
    }

    pub fn empty_count(&self) -> usize {
        (self.empty_end - self.food_end).into()
    }

    pub fn nth_empty(&self, n: usize) -> SquareId {
        self.cells[usize::from(self.food_end) + n].dense
    }

    pub fn add_food(&mut self, id: SquareId) {
        debug_assert!(self.is_empty(id));
        self.swap_into(id, self.food_end);
        self.food_end += 1;
    }

    pub fn remove_food(&mut self, id: SquareId) {
        debug_assert!(self.has_food(id));
        self.food_end -= 1;
        self.swap_into(id, self.food_end);
    }

    pub fn occupy(&mut self, id: SquareId, owner: Owner) {
        debug_assert!(self.is_empty(id));
        self[id].owner = owner;
        self.empty_end -= 1;
        self.swap_into(id, self.empty_end);
    }

    pub fn vacate(&mut self, id: SquareId) {
        debug_assert_ne!(self[id].owner, Owner::NOBODY);
        self[id].owner = Owner::NOBODY;
        self.swap_into(id, self.empty_end);
        self.empty_end += 1;
    }

    /// Swaps a square with the one at `rank` in the dense list.
    fn swap_into(&mut self, id: SquareId, rank: u16) {
        let old_rank = self[id].rank;
        let displaced = self.cells[usize::from(rank)].dense;
        self.cells[usize::from(old_rank)].dense = displaced;
        self[displaced].rank = old_rank;
        self.cells[usize::from(rank)].dense = id;
        self[id].rank = rank;
    }
}

impl Index<SquareId> for Grid {
    type Output = Cell;

    fn index(&self, id: SquareId) -> &Cell {
        &self.cells[id.index()]
    }
}

impl IndexMut<SquareId> for Grid {
    fn index_mut(&mut self, id: SquareId) -> &mut Cell {
        &mut self.cells[id.index()]
    }
}
