//! The bot that fills the board quickly.
//!
//! The [`pathfinder`] proposes routes, and the [`body`] tells how much of each is safe.

mod body;
mod pathfinder;

use self::{body::TimedBody, pathfinder::Pathfinder};
use super::block_graph::{BlockGraph, Exit};
use crate::{
    Board, GreedyBot, Heading, Occupant, SnakeBot, Square,
    model::geometry::{Extent, SquareId},
};

/// Fills the board, in about a fifth of the moves that [`CycleBot`](crate::CycleBot) takes.
///
/// It plans once for each meal, and only accepts a plan that ends with its body on some tour of the
/// whole board. From there a safe plan always exists, wherever the next food falls.
///
/// That holds for a snake alone, without hunger or extra food, on an open board with an even side.
/// Without such a board it plays like [`GreedyBot`]. Given a tangled snake in mid-game, it tries to
/// straighten it out, and may fail.
#[derive(Debug, Default, Clone)]
pub struct ChampionBot {
    /// The graph and its mirror image: a snake that starts stretched out fits one of them.
    graphs: Option<[BlockGraph; 2]>,
    planner: Planner,
    /// How much of the plan has been played.
    played: usize,
    expected: Option<Expectation>,
    fallback: GreedyBot,
}

/// What the board must show for the rest of the plan to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Expectation {
    moves: u64,
    head: Square,
    length: usize,
}

impl SnakeBot for ChampionBot {
    fn choose(&mut self, board: &Board, snake: usize) -> Heading {
        let me = board.snakes()[snake];
        let found = Expectation {
            moves: board.moves(),
            head: me.head(),
            length: me.length(),
        };
        let is_on_course = self.expected.take() == Some(found);
        if !is_on_course || self.plan().is_empty() {
            self.played = 0;
            self.planner.plan.clear();
            let Some(extent) = BlockGraph::extent_for(board) else {
                return self.fallback.choose(board, snake);
            };
            if let Err(heading) = self.replan(board, extent) {
                return heading;
            }
        }
        let next = self.planner.plan[self.played];
        self.played += 1;
        self.expected = Some(Expectation {
            moves: found.moves + 1,
            head: next,
            ..found
        });
        board
            .extent()
            .heading_between(me.head(), next)
            .expect("a plan should be unbroken")
    }

    fn plan(&self) -> &[Square] {
        match self.planner.plan.as_slice() {
            [] => self.fallback.plan(),
            plan => &plan[self.played..],
        }
    }

    fn memory(&self) -> Option<usize> {
        Some(self.played.max(1))
    }
}

impl ChampionBot {
    /// Makes a safe plan, or else gives the move to try instead.
    fn replan(&mut self, board: &Board, extent: Extent) -> Result<(), Heading> {
        self.graphs.take_if(|[graph, _]| graph.extent() != extent);
        let both = self
            .graphs
            .get_or_insert_with(|| [false, true].map(|mirrored| BlockGraph::new(extent, mirrored)));
        let fitting = both.iter().find(|graph| self.planner.start(graph, board));
        let graph = fitting.unwrap_or_else(|| {
            self.planner.start(&both[0], board);
            &both[0]
        });
        if self.planner.plan_meal(graph, board).is_some() {
            return Ok(());
        }
        self.planner.plan.clear();
        let head = extent.id(board.snakes()[0].head());
        let follows_graph = |square| graph.exit_between(head, extent.id(square)).is_some();
        Err(self.fallback.choose_preferring(board, 0, follows_graph))
    }
}

#[derive(Debug, Default, Clone)]
struct Planner {
    /// The snake at the end of `plan`.
    body: TimedBody,
    /// The snake at the end of the route being tried.
    trial: TimedBody,
    pathfinder: Pathfinder,
    /// Scratch space for reading a body.
    squares: Vec<SquareId>,
    plan: Vec<Square>,
}

impl Planner {
    /// Begins from the position on `board`, and says whether that is safe on this graph.
    fn start(&mut self, graph: &BlockGraph, board: &Board) -> bool {
        self.body.read(graph, board, &mut self.squares);
        self.body.is_safe()
    }

    /// Extends the plan as far as a meal. From a safe start this fails only if there is no food.
    fn plan_meal(&mut self, graph: &BlockGraph, board: &Board) -> Option<()> {
        let extent = graph.extent();
        let has_food = |square| board.occupant(extent.square(square)) == Occupant::Food;
        while !has_food(self.body.head()) {
            // With the tail pinned, every safe move uses up a square and strands none, so the
            // search cannot go round in circles.
            if self.plan.len() > extent.area() {
                self.body.pin_tail();
            }

            let route = self.pathfinder.find(graph, &self.body, board)?;
            self.trial.copy_from(&self.body);
            let mut safe_moves = self.body.is_safe().then_some(0);
            for (moves, &(square, exit)) in (1..).zip(route) {
                self.trial.advance(graph, square, exit, has_food(square));
                if self.trial.is_safe() {
                    safe_moves = Some(moves);
                }
            }
            let (safe_part, rest) = route.split_at(safe_moves?);
            self.plan
                .extend(safe_part.iter().map(|&(square, _)| extent.square(square)));
            let Some(&(_, unsafe_exit)) = rest.first() else {
                break;
            };
            for &(square, exit) in safe_part {
                self.body.advance(graph, square, exit, false);
            }

            // Turn off, into the pocket that the route would have sealed, until there is a choice.
            let mut forced = Some(unsafe_exit.other());
            while let Some(exit) = forced
                && !has_food(self.body.head())
            {
                let square = graph.successor(self.body.head(), exit)?;
                self.body.advance(graph, square, exit, has_food(square));
                self.plan.push(extent.square(square));
                let allowed = Exit::BOTH.map(|exit| {
                    graph
                        .successor(square, exit)
                        .is_some_and(|next| self.body.allows(graph, next, exit, has_food(next)))
                });
                forced = match allowed {
                    [true, false] => Some(Exit::Across),
                    [false, true] => Some(Exit::Round),
                    _ => None,
                };
            }
        }
        Some(())
    }
}
