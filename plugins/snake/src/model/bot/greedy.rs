//! The bot that heads for the nearest food.

use std::{cmp::Reverse, iter};

use crate::{Board, Heading, Occupant, SnakeBot, Square};

/// Takes the shortest way to food, by any rules and against any rivals.
///
/// It looks one move ahead, to keep out of dead ends, head-on collisions and hazards.
#[derive(Debug, Default, Clone)]
pub struct GreedyBot {
    /// For each square reached, the one before it.
    came_from: Vec<Option<Square>>,
    reached: Vec<Square>,
    plan: Vec<Square>,
}

/// How good a move looks. Earlier fields matter more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MoveScore {
    survives_hazard: bool,
    room: usize,
    uncontested: bool,
    preferred: bool,
    nearness: Reverse<usize>,
    straight: bool,
}

impl SnakeBot for GreedyBot {
    fn choose(&mut self, board: &Board, snake: usize) -> Heading {
        self.choose_preferring(board, snake, |_| true)
    }

    fn plan(&self) -> &[Square] {
        &self.plan
    }

    fn memory(&self) -> Option<usize> {
        Some(1)
    }
}

impl GreedyBot {
    /// Puts squares that are `preferred` before food, but not before safety.
    pub(super) fn choose_preferring(
        &mut self,
        board: &Board,
        snake: usize,
        preferred: impl Fn(Square) -> bool,
    ) -> Heading {
        let me = board.snakes()[snake];
        let mut best_score = None;
        let mut best_heading = me.heading();
        self.plan.clear();
        for heading in Heading::ALL {
            if !board.is_clear(snake, heading) {
                continue;
            }
            let Some(target) = board.neighbor(me.head(), heading) else {
                continue;
            };
            let food = self.explore(board, target, me.length());
            let path_back = || {
                iter::successors(food, |&square| {
                    self.came_from[board.extent().id(square).index()]
                })
                .take_while(|&square| square != target)
            };
            let damage = match food {
                Some(food) if food == target => 0,
                _ => board
                    .hazards(target)
                    .saturating_mul(board.rules().hazard_damage),
            };
            let score = Some(MoveScore {
                survives_hazard: damage == 0
                    || damage.saturating_add(board.rules().hunger) < me.health(),
                room: self.reached.len().min(me.length()),
                uncontested: !is_contested(board, snake, target),
                preferred: preferred(target),
                nearness: Reverse(food.map_or(usize::MAX, |_| {
                    path_back().count() + usize::from(damage / 4)
                })),
                straight: heading == me.heading(),
            });
            if score > best_score {
                best_score = score;
                best_heading = heading;
                self.plan.clear();
                self.plan.extend(path_back());
                self.plan.reverse();
            }
        }
        best_heading
    }

    /// Searches outward until it has found both the nearest food and that much `room`.
    fn explore(&mut self, board: &Board, from: Square, room: usize) -> Option<Square> {
        let extent = board.extent();
        self.came_from.clear();
        self.came_from.resize(extent.area(), None);
        self.came_from[extent.id(from).index()] = Some(from);
        self.reached.clear();
        self.reached.push(from);

        let mut food = None;
        let mut explored = 0;
        while let Some(&square) = self.reached.get(explored) {
            explored += 1;
            if food.is_none() && board.occupant(square) == Occupant::Food {
                food = Some(square);
            }
            if food.is_some() && self.reached.len() >= room {
                break;
            }
            for next in extent.neighbors(square) {
                let is_open = matches!(board.occupant(next), Occupant::Empty | Occupant::Food);
                if is_open && self.came_from[extent.id(next).index()].is_none() {
                    self.came_from[extent.id(next).index()] = Some(square);
                    self.reached.push(next);
                }
            }
        }
        food
    }
}

/// Whether a rival who would not lose by it could move to `target` too.
fn is_contested(board: &Board, snake: usize, target: Square) -> bool {
    let length = board.snakes()[snake].length();
    board.snakes().iter().enumerate().any(|(index, rival)| {
        index != snake
            && rival.is_alive()
            && rival.length() >= length
            && board
                .extent()
                .heading_between(rival.head(), target)
                .is_some()
    })
}
