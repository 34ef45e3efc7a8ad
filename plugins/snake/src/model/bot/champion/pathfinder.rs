//! The cheapest route through the graph to food, allowing for the tail's retreat on the way.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::body::{TimedBody, Timestamp};
use crate::{
    Board, Occupant,
    model::{
        bot::block_graph::{BlockGraph, Exit, GroupId},
        geometry::SquareId,
    },
};

// The cost of a move. Running alongside the body or the rim keeps the free squares in one open
// piece, which shortens later trips by more than it lengthens this one.
/// Into a block or a corner that is untouched, by [`Exit`].
const OPEN_GROUND: [u32; 2] = [10, 11];
const ALONG_BODY: u32 = 2;
const ALONG_RIM: u32 = 3;
/// Closing a loop means filling the pocket inside it first.
const CLOSING_LOOP: u32 = 900;
/// A stretch of body that will be gone within this many moves is not worth running along.
const FLEETING_MOVES: u32 = 55;

/// The cheapest known way to reach a square.
#[derive(Debug, Clone, Copy)]
struct Arrival {
    cost: u32,
    moves: u32,
    /// When the snake was last on the rim, having come this way.
    rim: Timestamp,
    from: SquareId,
    exit: Exit,
}

const UNREACHED: Arrival = Arrival {
    cost: u32::MAX,
    moves: 0,
    rim: 0,
    from: SquareId(0),
    exit: Exit::Round,
};

/// A cost and a square, packed so that comparing two is one instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    fn new(cost: u32, square: SquareId) -> Self {
        Self(u64::from(cost) << 32 | u64::from(square.0))
    }

    fn cost(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn square(self) -> SquareId {
        SquareId(self.0 as u16)
    }
}

/// Dijkstra's search, with buffers that are reused.
#[derive(Debug, Default, Clone)]
pub(super) struct Pathfinder {
    arrivals: Vec<Arrival>,
    frontier: BinaryHeap<Reverse<Candidate>>,
    route: Vec<(SquareId, Exit)>,
}

impl Pathfinder {
    /// Each square up to the food, and the exit that leads to it. The route collides with nothing,
    /// but it may close a loop.
    pub fn find(
        &mut self,
        graph: &BlockGraph,
        body: &TimedBody,
        board: &Board,
    ) -> Option<&[(SquareId, Exit)]> {
        let mut square = self.search(graph, body, board)?;
        self.route.clear();
        while square != body.head() {
            let Arrival { from, exit, .. } = self.arrivals[square.index()];
            self.route.push((square, exit));
            square = from;
        }
        self.route.reverse();
        Some(&self.route)
    }

    fn search(&mut self, graph: &BlockGraph, body: &TimedBody, board: &Board) -> Option<SquareId> {
        let extent = graph.extent();
        self.arrivals.clear();
        self.arrivals.resize(extent.area(), UNREACHED);
        self.arrivals[body.head().index()] = Arrival {
            cost: 0,
            rim: body.group(GroupId::RIM),
            ..UNREACHED
        };
        self.frontier.clear();
        self.frontier.push(Reverse(Candidate::new(0, body.head())));

        while let Some(Reverse(candidate)) = self.frontier.pop() {
            let square = candidate.square();
            let here = self.arrivals[square.index()];
            if here.cost != candidate.cost() {
                continue;
            }
            if board.occupant(extent.square(square)) == Occupant::Food {
                return Some(square);
            }
            for exit in Exit::BOTH {
                let is_free = |&next: &SquareId| body.square(next) < body.tail_after(here.moves);
                let Some(next) = graph.successor(square, exit).filter(is_free) else {
                    continue;
                };
                let mut arrival = Arrival {
                    moves: here.moves + 1,
                    from: square,
                    exit,
                    ..here
                };
                arrival.cost += move_cost(graph, body, board, next, &arrival);
                if arrival.cost < self.arrivals[next.index()].cost {
                    if graph.group(next, Exit::Round) == GroupId::RIM {
                        arrival.rim = body.now() + arrival.moves;
                    }
                    self.arrivals[next.index()] = arrival;
                    self.frontier
                        .push(Reverse(Candidate::new(arrival.cost, next)));
                }
            }
        }
        None
    }
}

fn move_cost(
    graph: &BlockGraph,
    body: &TimedBody,
    board: &Board,
    to: SquareId,
    arrival: &Arrival,
) -> u32 {
    let Some(twin) = graph.twin(arrival.from) else {
        return ALONG_RIM;
    };
    let visit = match graph.group(to, arrival.exit) {
        GroupId::RIM => arrival.rim,
        group => body.group(group),
    };
    let tail_after = |more_moves| body.tail_after(arrival.moves - 1 + more_moves);
    let open_ground = OPEN_GROUND[arrival.exit as usize];
    if visit < tail_after(0) {
        return open_ground;
    }
    if visit == body.square(twin) {
        let lasts = visit >= tail_after(FLEETING_MOVES);
        return if lasts { ALONG_BODY } else { open_ground };
    }
    // A loop does no harm if the tail opens it again before the meal.
    let to = graph.extent().square(to);
    let moves_to_food = board.food().map(|food| food.distance(to)).min();
    if visit < tail_after(moves_to_food.unwrap_or(0)) {
        open_ground
    } else {
        open_ground + CLOSING_LOOP
    }
}
