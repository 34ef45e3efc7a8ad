use super::{
    lanes::{Lanes, Way},
    route::Router,
    trail::Trail,
};
use crate::{Board, GreedyBot, Heading, Occupant, SnakeBot, Square, geometry::Extent};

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
    /// The lanes and their mirror image: a snake that starts stretched out fits one of them.
    lanes: Option<[Lanes; 2]>,
    planner: Planner,
    /// How much of the plan has been played.
    played: usize,
    /// The move count, head and length that the rest of the plan expects.
    expected: Option<(u64, Square, usize)>,
    fallback: GreedyBot,
}

impl SnakeBot for ChampionBot {
    fn choose(&mut self, board: &Board, snake: usize) -> Heading {
        let me = board.snakes()[snake];
        let is_on_course = self.expected.take() == Some((board.moves(), me.head(), me.length()));
        if !is_on_course || self.plan().is_empty() {
            self.played = 0;
            self.planner.plan.clear();
            let Some(extent) = Lanes::extent_for(board) else {
                return self.fallback.choose(board, snake);
            };
            if let Err(heading) = self.replan(board, extent) {
                return heading;
            }
        }
        let next = self.planner.plan[self.played];
        self.played += 1;
        self.expected = Some((board.moves() + 1, next, me.length()));
        (board.extent().heading_between(me.head(), next)).expect("a plan should be unbroken")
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
        self.lanes.take_if(|[lanes, _]| lanes.extent() != extent);
        let both = (self.lanes)
            .get_or_insert_with(|| [false, true].map(|mirrored| Lanes::new(extent, mirrored)));
        let fitting = both.iter().find(|lanes| self.planner.start(lanes, board));
        let lanes = fitting.unwrap_or_else(|| {
            self.planner.start(&both[0], board);
            &both[0]
        });
        if self.planner.plan_meal(lanes, board).is_some() {
            return Ok(());
        }
        self.planner.plan.clear();
        let head = extent.index(board.snakes()[0].head());
        let keeps_lane = |square| lanes.way_between(head, extent.index(square)).is_some();
        Err(self.fallback.choose_preferring(board, 0, keeps_lane))
    }
}

#[derive(Debug, Default, Clone)]
struct Planner {
    /// The snake at the end of `plan`.
    trail: Trail,
    /// The snake at the end of the route being tried.
    trial: Trail,
    router: Router,
    body: Vec<usize>,
    plan: Vec<Square>,
}

impl Planner {
    /// Begins from the position on `board`, and says whether that is safe on these lanes.
    fn start(&mut self, lanes: &Lanes, board: &Board) -> bool {
        self.trail.read(lanes, board, &mut self.body);
        self.trail.is_safe()
    }

    /// Extends the plan as far as a meal. From a safe start this fails only if there is no food.
    fn plan_meal(&mut self, lanes: &Lanes, board: &Board) -> Option<()> {
        let extent = lanes.extent();
        let has_food = |square| board.occupant(extent.square(square)) == Occupant::Food;
        while !has_food(self.trail.head()) {
            // With the tail pinned, every safe move uses up a square and strands none, so the
            // search cannot go round in circles.
            if self.plan.len() > extent.area() {
                self.trail.pin_tail();
            }

            let route = self.router.find(lanes, &self.trail, board)?;
            self.trial.copy(&self.trail);
            let mut safe_moves = self.trail.is_safe().then_some(0);
            for (moves, &(square, way)) in (1..).zip(route) {
                self.trial.advance(lanes, square, way, has_food(square));
                safe_moves = self.trial.is_safe().then_some(moves).or(safe_moves);
            }
            let (safe_part, rest) = route.split_at(safe_moves?);
            self.plan
                .extend(safe_part.iter().map(|&(square, _)| extent.square(square)));
            let Some(&(_, unsafe_way)) = rest.first() else {
                break;
            };
            for &(square, way) in safe_part {
                self.trail.advance(lanes, square, way, false);
            }

            // Turn off, into the pocket that the route would have sealed, until there is a choice.
            let mut forced = Some(unsafe_way.other());
            while let Some(way) = forced.filter(|_| !has_food(self.trail.head())) {
                let square = lanes.exit(self.trail.head(), way)?;
                self.trail.advance(lanes, square, way, has_food(square));
                self.plan.push(extent.square(square));
                let allowed = Way::BOTH.map(|way| {
                    (lanes.exit(square, way))
                        .is_some_and(|next| self.trail.allows(lanes, next, way, has_food(next)))
                });
                forced = match allowed {
                    [true, false] => Some(Way::Across),
                    [false, true] => Some(Way::Round),
                    _ => None,
                };
            }
        }
        Some(())
    }
}
