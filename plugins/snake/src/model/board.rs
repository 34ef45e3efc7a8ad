//! A position of the game.
//!
//! The [`grid`] holds its squares, and [`step`] has the rules of a move.

mod grid;
mod snake;
mod step;

use std::{iter, sync::Arc};

use grid::{Cell, Grid, Owner};
pub use snake::{Death, Snake};
pub use step::{Outcome, StepReport};

use crate::{
    Heading, Level, RulesError, SnakeRules, Square, Tile,
    model::geometry::{Extent, SquareId},
};

/// A position: all that a player sees, and the rules that move it on.
///
/// A board holds no randomness, so [`step`](Self::step) places no new food and a bot cannot peek
/// at where it will fall. [`SnakeGame`](crate::SnakeGame) adds that. Cloning is one allocation of
/// eight bytes a square.
///
/// Snakes are known by their index in [`snakes`](Self::snakes). Methods that take one panic if
/// there is no such snake.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    rules: Arc<SnakeRules>,
    extent: Extent,
    grid: Grid,
    snakes: [Snake; SnakeRules::MAX_SNAKES],
    moves: u64,
    level_index: usize,
    meals_on_level: u32,
    outcome: Option<Outcome>,
}

/// What stands on a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occupant {
    /// Nothing.
    Empty,
    /// A piece of food.
    Food,
    /// An obstacle, or the outside of the board.
    Wall,
    /// Part of the snake with this index.
    Snake(usize),
}

impl Board {
    /// Sets up a position from each snake's body and health, without food.
    ///
    /// A body begins with the head, and may end by repeating its last square, as in Battlesnake's
    /// requests. There must be as many as [`SnakeRules::snakes`].
    pub fn with_snakes<B: AsRef<[Square]>>(
        rules: SnakeRules,
        snakes: &[(B, u8)],
    ) -> Result<Self, RulesError> {
        let count = rules.snakes;
        let mut board = Self::without_snakes(rules)?;
        RulesError::check_range("the number of bodies", snakes.len(), count, count)?;
        for (index, (body, health)) in snakes.iter().enumerate() {
            RulesError::check_range("health", *health, 1, SnakeRules::FULL_HEALTH.into())?;
            board.place_snake(index, body.as_ref(), Heading::Up)?;
            board.snakes[index].health = *health;
        }
        Ok(board)
    }

    pub(crate) fn without_snakes(rules: SnakeRules) -> Result<Self, RulesError> {
        rules.check_settings()?;
        let extent = rules.extent();
        let mut grid = Grid::new(extent.area());
        for square in extent.squares() {
            let id = extent.id(square);
            match rules.map.tile(square) {
                Tile::Floor => {}
                Tile::Wall => grid.occupy(id, Owner::WALL),
                Tile::Hazard => grid[id].hazards = 1,
            }
        }
        Ok(Self {
            level_index: rules.start_level_index().unwrap_or_default(),
            rules: Arc::new(rules),
            extent,
            grid,
            snakes: [Snake::ABSENT; SnakeRules::MAX_SNAKES],
            moves: 0,
            meals_on_level: 0,
            outcome: None,
        })
    }

    /// Puts a snake on the board. `heading` counts only if it has no neck to tell by.
    pub(crate) fn place_snake(
        &mut self,
        snake: usize,
        body: &[Square],
        heading: Heading,
    ) -> Result<(), RulesError> {
        let shortest = self.rules.snakes.min(2);
        RulesError::check_range("a body's length", body.len(), shortest, self.extent.area())?;
        let (head, tail) = (body[0], body[body.len() - 1]);
        let on_tail = body.iter().rev().take_while(|&&square| square == tail);
        let stacked = on_tail.count() - 1;
        let squares = &body[..body.len() - stacked];

        for (position, &square) in squares.iter().enumerate() {
            let broken = RulesError::BrokenBody { snake, square };
            if self.occupant(square) != Occupant::Empty {
                return Err(broken);
            }
            self.grid
                .occupy(self.extent.id(square), Owner::snake(snake));
            if let Some(&ahead) = squares[..position].last() {
                let to_head = self.extent.heading_between(square, ahead).ok_or(broken)?;
                self.link(square, to_head, ahead);
            }
        }
        let neck = squares.get(1);
        self.snakes[snake] = Snake {
            head,
            tail,
            previous_tail: tail,
            heading: neck.map_or(heading, |&neck| self.grid[self.extent.id(neck)].to_head),
            length: body.len() as u16,
            pending_growth: stacked as u16,
            health: SnakeRules::FULL_HEALTH,
            ..Snake::ABSENT
        };
        Ok(())
    }

    fn link(&mut self, behind: Square, heading: Heading, ahead: Square) {
        self.grid[self.extent.id(behind)].to_head = heading;
        self.grid[self.extent.id(ahead)].to_tail = heading.opposite();
    }

    /// The rules of this game.
    pub fn rules(&self) -> &SnakeRules {
        &self.rules
    }

    /// Every snake that began the game, living or dead.
    pub fn snakes(&self) -> &[Snake] {
        &self.snakes[..self.rules.snakes]
    }

    /// The squares under a snake, from head to tail.
    ///
    /// A dead snake has none, unless it played alone: then it stays as it was before the fatal
    /// move.
    pub fn body(&self, snake: usize) -> impl Iterator<Item = Square> + '_ {
        let snake = &self.snakes()[snake];
        let is_on_board = snake.is_alive() || self.rules.snakes == 1;
        let behind =
            |&square: &Square| self.neighbor(square, self.grid[self.extent.id(square)].to_tail);
        iter::successors(is_on_board.then_some(snake.head), behind).take(snake.squares())
    }

    /// Where the food is, in no particular order.
    pub fn food(&self) -> impl ExactSizeIterator<Item = Square> + '_ {
        self.grid.food().map(|id| self.extent.square(id))
    }

    /// What stands on `square`.
    #[inline]
    pub fn occupant(&self, square: Square) -> Occupant {
        if !self.extent.contains(square) {
            return Occupant::Wall;
        }
        let id = self.extent.id(square);
        match self.grid[id].owner {
            Owner::NOBODY if self.grid.has_food(id) => Occupant::Food,
            Owner::NOBODY => Occupant::Empty,
            Owner::WALL => Occupant::Wall,
            owner => Occupant::Snake(owner.snake_index()),
        }
    }

    /// How many hazards are stacked on `square`.
    pub fn hazards(&self, square: Square) -> u8 {
        if self.extent.contains(square) {
            self.grid[self.extent.id(square)].hazards
        } else {
            0
        }
    }

    /// Where a move from `square` leads, or `None` if it leaves the board.
    #[inline]
    pub fn neighbor(&self, square: Square, heading: Heading) -> Option<Square> {
        self.extent.neighbor(square, heading)
    }

    /// How many moves have been made. All snakes move at once, which counts as one.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// The level being played.
    pub fn level(&self) -> &Level {
        &self.rules.levels[self.level_index]
    }

    /// How much has been eaten towards the level's [`meals`](Level::meals).
    pub fn meals_on_level(&self) -> u32 {
        self.meals_on_level
    }

    /// How the game ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Puts food on `square` if that is empty, and says whether it was.
    pub fn place_food(&mut self, square: Square) -> bool {
        let is_empty = self.occupant(square) == Occupant::Empty;
        if is_empty {
            self.grid.add_food(self.extent.id(square));
        }
        is_empty
    }

    /// Sets how many hazards are stacked on `square`. Squares off the board are ignored.
    pub fn set_hazards(&mut self, square: Square, count: u8) {
        if self.extent.contains(square) {
            self.grid[self.extent.id(square)].hazards = count;
        }
    }

    /// Without the rules, which clones share.
    pub(crate) fn heap_size(&self) -> usize {
        self.extent.area() * size_of::<Cell>()
    }

    pub(crate) fn extent(&self) -> Extent {
        self.extent
    }

    /// The empty square that `choose` picks, given how many there are.
    pub(crate) fn pick_empty(&self, choose: impl FnOnce(usize) -> usize) -> Option<Square> {
        let count = self.grid.empty_count();
        if count == 0 {
            return None;
        }
        let id = self.grid.nth_empty(choose(count));
        Some(self.extent.square(id))
    }

    /// Like [`pick_empty`](Self::pick_empty), among the squares that the rules allow for new food.
    pub(crate) fn pick_for_food(&mut self, choose: impl FnOnce(usize) -> usize) -> Option<Square> {
        if !self.rules.food_avoids_heads {
            return self.pick_empty(choose);
        }
        // Walling the unwanted squares off for a moment spares drawing again and again.
        let mut walled = [SquareId::default(); 4 * SnakeRules::MAX_SNAKES];
        let mut count = 0;
        let snakes = &self.snakes[..self.rules.snakes];
        for snake in snakes.iter().filter(|snake| snake.is_alive()) {
            for square in self.extent.neighbors(snake.head) {
                let id = self.extent.id(square);
                if self.grid.is_empty(id) {
                    self.grid.occupy(id, Owner::WALL);
                    walled[count] = id;
                    count += 1;
                }
            }
        }

        let picked = self.pick_empty(choose);
        for &id in &walled[..count] {
            self.grid.vacate(id);
        }
        picked
    }
}
