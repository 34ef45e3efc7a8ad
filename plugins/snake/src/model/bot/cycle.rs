//! The bot that follows a Hamiltonian cycle.

use std::{iter, ops::Range};

use super::block_graph::{BlockGraph, Exit};
use crate::{Board, GreedyBot, Heading, SnakeBot, Square, model::geometry::Extent};

/// Follows one fixed tour of the whole board, wherever the food is: slow, and sure to fill it.
///
/// It needs to be alone, without hunger, on an open board with an even side. Elsewhere, and
/// wherever its tour is blocked, it plays like [`GreedyBot`].
#[derive(Debug, Default, Clone)]
pub struct CycleBot {
    tour: Option<Tour>,
    /// The stretch of the tour that lies ahead, unless the fallback chose the last move.
    ahead: Option<Range<usize>>,
    fallback: GreedyBot,
}

impl SnakeBot for CycleBot {
    fn choose(&mut self, board: &Board, snake: usize) -> Heading {
        self.ahead = None;
        self.follow_tour(board, snake)
            .unwrap_or_else(|| self.fallback.choose(board, snake))
    }

    fn plan(&self) -> &[Square] {
        match (&self.tour, self.ahead.clone()) {
            (Some(tour), Some(ahead)) => &tour.two_laps[ahead],
            _ => self.fallback.plan(),
        }
    }

    fn memory(&self) -> Option<usize> {
        Some(1)
    }
}

impl CycleBot {
    fn follow_tour(&mut self, board: &Board, snake: usize) -> Option<Heading> {
        let extent = BlockGraph::extent_for(board)?;
        self.tour.take_if(|tour| tour.extent != extent);
        let tour = self.tour.get_or_insert_with(|| Tour::new(extent));

        let me = &board.snakes()[snake];
        let position = tour.positions[extent.id(me.head()).index()];
        let heading = extent
            .heading_between(me.head(), tour.two_laps[position + 1])
            .filter(|&heading| board.is_clear(snake, heading))?;
        self.ahead =
            Some(position + 2..position + 2 + extent.area().saturating_sub(me.length() + 1));
        Some(heading)
    }
}

#[derive(Debug, Clone)]
struct Tour {
    extent: Extent,
    /// Twice round, so that any stretch is one slice.
    two_laps: Vec<Square>,
    /// Each square's position in the first lap.
    positions: Vec<usize>,
}

impl Tour {
    /// The outline of a comb: every row of blocks, joined down the first column.
    fn new(extent: Extent) -> Self {
        let graph = BlockGraph::new(extent, false);
        let after = |&square: &Square| {
            let id = extent.id(square);
            let crosses = square.x % 2 == square.y % 2 || square.x < 2;
            let across = graph.successor(id, Exit::Across).filter(|_| crosses);
            Some(extent.square(across.or(graph.successor(id, Exit::Round))?))
        };
        let laps = iter::successors(Some(Square::default()), after);
        let two_laps: Vec<_> = laps.take(2 * extent.area()).collect();
        let mut positions = vec![0; extent.area()];
        for (position, &square) in two_laps[..extent.area()].iter().enumerate() {
            positions[extent.id(square).index()] = position;
        }
        Self {
            extent,
            two_laps,
            positions,
        }
    }
}
