use std::ops::{Index, IndexMut};

use crate::Heading;

/// The `owner` of a square that holds an obstacle.
pub(super) const WALL: u8 = u8::MAX - 1;
/// The `owner` of a square that is empty or holds food.
pub(super) const NOBODY: u8 = u8::MAX;

/// All that is known about one square. A body is a list linked through its squares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(align(8))]
pub(super) struct Cell {
    /// A snake's index, [`WALL`] or [`NOBODY`].
    pub owner: u8,
    pub hazards: u8,
    pub to_head: Heading,
    pub to_tail: Heading,
    /// This square's place in the roll.
    rank: u16,
    /// The square whose rank is this square's index. It is stored here so that a clone is one
    /// allocation and one copy.
    roll: u16,
}

/// The squares of a board, by index.
///
/// A roll lists every square: first those with food, then the empty ones, then the rest. Moving a
/// square between groups is one swap, and drawing an empty one at random is one look-up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Grid {
    cells: Box<[Cell]>,
    food_end: u16,
    empty_end: u16,
}

impl Grid {
    pub fn new(area: usize) -> Self {
        let cell = |index| Cell {
            owner: NOBODY,
            hazards: 0,
            to_head: Heading::Up,
            to_tail: Heading::Up,
            rank: index,
            roll: index,
        };
        Self {
            cells: (0..area as u16).map(cell).collect(),
            food_end: 0,
            empty_end: area as u16,
        }
    }

    pub fn has_food(&self, index: usize) -> bool {
        self[index].rank < self.food_end
    }

    pub fn is_empty(&self, index: usize) -> bool {
        (self.food_end..self.empty_end).contains(&self[index].rank)
    }

    pub fn is_full(&self) -> bool {
        self.empty_end == 0
    }

    pub fn food(&self) -> impl ExactSizeIterator<Item = usize> + '_ {
        (self.cells[..self.food_end.into()].iter()).map(|cell| cell.roll.into())
    }

    pub fn empty_count(&self) -> usize {
        (self.empty_end - self.food_end).into()
    }

    pub fn nth_empty(&self, n: usize) -> usize {
        self[usize::from(self.food_end) + n].roll.into()
    }

    pub fn add_food(&mut self, index: usize) {
        debug_assert!(self.is_empty(index));
        self.swap_into(index, self.food_end);
        self.food_end += 1;
    }

    pub fn remove_food(&mut self, index: usize) {
        debug_assert!(self.has_food(index));
        self.food_end -= 1;
        self.swap_into(index, self.food_end);
    }

    pub fn occupy(&mut self, index: usize, owner: u8) {
        debug_assert!(self.is_empty(index));
        self[index].owner = owner;
        self.empty_end -= 1;
        self.swap_into(index, self.empty_end);
    }

    pub fn vacate(&mut self, index: usize) {
        debug_assert_ne!(self[index].owner, NOBODY);
        self[index].owner = NOBODY;
        self.swap_into(index, self.empty_end);
        self.empty_end += 1;
    }

    fn swap_into(&mut self, index: usize, rank: u16) {
        let old_rank = self[index].rank;
        let displaced = self[rank.into()].roll;
        self[old_rank.into()].roll = displaced;
        self[displaced.into()].rank = old_rank;
        self[rank.into()].roll = index as u16;
        self[index].rank = rank;
    }
}

impl Index<usize> for Grid {
    type Output = Cell;

    fn index(&self, index: usize) -> &Cell {
        &self.cells[index]
    }
}

impl IndexMut<usize> for Grid {
    fn index_mut(&mut self, index: usize) -> &mut Cell {
        &mut self.cells[index]
    }
}
