//! The cheapest way along the lanes to food, allowing for the tail's retreat on the way.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    lanes::{Lanes, RIM, Way},
    trail::{Stamp, Trail},
};
use crate::{Board, Occupant};

// The cost of a move. Running alongside the body or the rim keeps the free squares in one open
// piece, which shortens later trips by more than it lengthens this one.
/// Into a block or a corner that is untouched, by [`Way`].
const OPEN_GROUND: [u32; 2] = [10, 11];
const ALONG_BODY: u32 = 2;
const ALONG_RIM: u32 = 3;
/// Closing a loop means filling the pocket inside it first.
const CLOSING_LOOP: u32 = 900;
/// A stretch of body that will be gone within this many moves is not worth running along.
const FLEETING_MOVES: u32 = 55;

#[derive(Debug, Clone, Copy)]
struct Arrival {
    cost: u32,
    moves: u32,
    /// When the snake was last on the rim, having come this way.
    rim: Stamp,
    from: u16,
    way: Way,
}

const UNREACHED: Arrival = Arrival {
    cost: u32::MAX,
    moves: 0,
    rim: 0,
    from: 0,
    way: Way::Round,
};

/// Dijkstra's search, with buffers that are reused.
#[derive(Debug, Default, Clone)]
pub(super) struct Router {
    arrivals: Vec<Arrival>,
    /// Cost in the upper half, square in the lower.
    frontier: BinaryHeap<Reverse<u64>>,
    route: Vec<(usize, Way)>,
}

impl Router {
    /// Each square up to the food, and the way into it. The route collides with nothing, but it
    /// may close a loop.
    pub fn find(&mut self, lanes: &Lanes, trail: &Trail, board: &Board) -> Option<&[(usize, Way)]> {
        let mut square = self.search(lanes, trail, board)?;
        self.route.clear();
        while square != trail.head() {
            let Arrival { from, way, .. } = self.arrivals[square];
            self.route.push((square, way));
            square = from.into();
        }
        self.route.reverse();
        Some(&self.route)
    }

    fn search(&mut self, lanes: &Lanes, trail: &Trail, board: &Board) -> Option<usize> {
        let extent = lanes.extent();
        self.arrivals.clear();
        self.arrivals.resize(extent.area(), UNREACHED);
        self.arrivals[trail.head()] = Arrival {
            cost: 0,
            rim: trail.group(RIM),
            ..UNREACHED
        };
        self.frontier.clear();
        self.frontier.push(Reverse(trail.head() as u64));

        while let Some(Reverse(entry)) = self.frontier.pop() {
            let square = usize::from(entry as u16);
            let here = self.arrivals[square];
            if u64::from(here.cost) != entry >> 32 {
                continue;
            }
            if board.occupant(extent.square(square)) == Occupant::Food {
                return Some(square);
            }
            for way in Way::BOTH {
                let is_free = |&next: &usize| trail.square(next) < trail.tail_after(here.moves);
                let Some(next) = lanes.exit(square, way).filter(is_free) else {
                    continue;
                };
                let mut arrival = Arrival {
                    moves: here.moves + 1,
                    from: square as u16,
                    way,
                    ..here
                };
                arrival.cost += move_cost(lanes, trail, board, next, &arrival);
                if arrival.cost < self.arrivals[next].cost {
                    if lanes.group(next, Way::Round) == RIM {
                        arrival.rim = trail.now() + arrival.moves;
                    }
                    self.arrivals[next] = arrival;
                    (self.frontier).push(Reverse(u64::from(arrival.cost) << 32 | next as u64));
                }
            }
        }
        None
    }
}

fn move_cost(lanes: &Lanes, trail: &Trail, board: &Board, to: usize, arrival: &Arrival) -> u32 {
    let Some(twin) = lanes.twin(arrival.from.into()) else {
        return ALONG_RIM;
    };
    let visit = match lanes.group(to, arrival.way) {
        RIM => arrival.rim,
        group => trail.group(group),
    };
    let tail_after = |more_moves| trail.tail_after(arrival.moves - 1 + more_moves);
    let open_ground = OPEN_GROUND[arrival.way as usize];
    if visit < tail_after(0) {
        return open_ground;
    }
    if visit == trail.square(twin) {
        let lasts = visit >= tail_after(FLEETING_MOVES);
        return if lasts { ALONG_BODY } else { open_ground };
    }
    // A loop does no harm if the tail opens it again before the meal.
    let to = lanes.extent().square(to);
    let moves_to_food = board.food().map(|food| food.distance(to)).min();
    if visit < tail_after(moves_to_food.unwrap_or(0)) {
        open_ground
    } else {
        open_ground + CLOSING_LOOP
    }
}
