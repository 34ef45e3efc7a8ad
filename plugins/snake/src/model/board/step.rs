//! One move of all the snakes. Everything is decided first and changed afterwards, so the order of
//! the snakes makes no difference.

use bevy::reflect::Reflect;

use super::{Board, Occupant, Snake, grid::Owner, snake::PackedDeath};
use crate::{Growth, Heading, SnakeRules, Square, TailChase};

/// How a game ended.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// A snake outlived its rivals, or had the best score when the board was full or the last
    /// level complete.
    Won {
        /// Its index.
        snake: usize,
    },
    /// The only snake died.
    Lost,
    /// The last rivals died together, or tied.
    Draw,
}

/// What happened on one move. The [`Board`] has the details.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct StepReport {
    /// A bit for each snake, as in `died`.
    ate: u8,
    died: u8,
    leveled_up: bool,
}

impl StepReport {
    /// Whether this snake ate, and lived.
    pub fn ate(self, snake: usize) -> bool {
        snake < SnakeRules::MAX_SNAKES && self.ate >> snake & 1 == 1
    }

    /// Whether this snake died.
    pub fn died(self, snake: usize) -> bool {
        snake < SnakeRules::MAX_SNAKES && self.died >> snake & 1 == 1
    }

    /// Whether a new level began.
    pub fn leveled_up(self) -> bool {
        self.leveled_up
    }
}

/// What a snake is about to do.
#[derive(Clone, Copy)]
struct PlannedMove {
    target: Square,
    /// False for a snake that is dead, or dies before collisions are judged: it is in nobody's way.
    collides: bool,
    eats: bool,
    leaves_tail: bool,
}

impl PlannedMove {
    const NONE: Self = Self {
        target: Square::new(0, 0),
        collides: false,
        eats: false,
        leaves_tail: false,
    };
}

impl Board {
    /// Moves all living snakes at once, each by its entry in `moves`, or straight on if it has
    /// none.
    ///
    /// Reversing is allowed, and usually fatal. No food appears. Once the game is over, this does
    /// nothing. The time taken depends on neither lengths nor board, except that a rival who dies
    /// is cleared away square by square.
    pub fn step(&mut self, moves: &[Heading]) -> StepReport {
        let mut report = StepReport::default();
        if self.outcome.is_some() {
            return report;
        }
        self.moves += 1;

        let mut plans = [PlannedMove::NONE; SnakeRules::MAX_SNAKES];
        let plans = &mut plans[..self.rules.snakes];
        for (snake, planned) in plans.iter_mut().enumerate() {
            if self.snakes[snake].is_alive() {
                *planned = self.plan_move(snake, moves.get(snake).copied());
                report.died |= u8::from(!planned.collides) << snake;
            }
        }
        for snake in (0..plans.len()).filter(|&snake| plans[snake].collides) {
            if let Some(death) = self.collision(snake, plans) {
                self.snakes[snake].death = Some(death);
                report.died |= 1 << snake;
            }
        }

        for (snake, planned) in plans.iter().enumerate() {
            if planned.eats {
                self.take_food(planned.target);
            }
            if report.died(snake) {
                self.remove_body(snake);
            } else if planned.collides {
                self.move_tail(snake, planned);
            }
        }
        for (snake, planned) in plans.iter().enumerate() {
            if self.snakes[snake].is_alive() {
                self.move_head(snake, planned.target);
                report.ate |= u8::from(planned.eats) << snake;
            }
        }

        if report.died != 0 || report.ate != 0 || self.grid.is_full() {
            self.score_and_judge(&mut report);
        }
        report
    }

    /// Whether this move avoids walls and bodies. What other heads do, and health, are not
    /// considered.
    pub fn is_clear(&self, snake: usize, heading: Heading) -> bool {
        let Some(target) = self.neighbor(self.snakes()[snake].head, heading) else {
            return false;
        };
        match self.occupant(target) {
            Occupant::Empty | Occupant::Food => true,
            Occupant::Wall => false,
            Occupant::Snake(owner) => {
                let may_eat_and_stay = owner != snake && self.rules.growth == Growth::SameMove;
                let owner = &self.snakes[owner];
                self.rules.tail_chase == TailChase::Safe
                    && owner.tail == target
                    && owner.pending_growth == 0
                    && !may_eat_and_stay
            }
        }
    }

    /// Turns a snake, charges its health, and kills it if it dies whatever the others do.
    fn plan_move(&mut self, snake: usize, heading: Option<Heading>) -> PlannedMove {
        let snake = &mut self.snakes[snake];
        snake.heading = heading.unwrap_or(snake.heading);
        snake.previous_tail = snake.tail;
        snake.health = snake.health.saturating_sub(self.rules.hunger);

        let target = self
            .extent
            .neighbor(snake.head, snake.heading)
            .filter(|&target| self.grid[self.extent.id(target)].owner != Owner::WALL);
        let id = target.map(|target| self.extent.id(target));
        let eats = id.is_some_and(|id| self.grid.has_food(id));
        let hazards = id.map_or(0, |id| self.grid[id].hazards);
        if eats {
            snake.health = SnakeRules::FULL_HEALTH;
        } else {
            let damage = hazards.saturating_mul(self.rules.hazard_damage);
            snake.health = snake.health.saturating_sub(damage);
        }

        if snake.health == 0 {
            snake.death = Some(if hazards > 0 {
                PackedDeath::Hazard
            } else {
                PackedDeath::Starved
            });
            return PlannedMove::NONE;
        }
        let Some(target) = target else {
            snake.death = Some(PackedDeath::Wall);
            return PlannedMove::NONE;
        };

        let grows_now = eats && self.rules.growth == Growth::SameMove;
        PlannedMove {
            target,
            collides: true,
            eats,
            leaves_tail: snake.pending_growth == 0 && !grows_now,
        }
    }

    fn collision(&self, snake: usize, plans: &[PlannedMove]) -> Option<PackedDeath> {
        let target = plans[snake].target;
        let owner = self.grid[self.extent.id(target)].owner;
        if owner != Owner::NOBODY {
            let owner = owner.snake_index();
            let planned = &plans[owner];
            let is_freed = planned.leaves_tail
                && self.snakes[owner].tail == target
                && self.rules.tail_chase == TailChase::Safe;
            if planned.collides && !is_freed {
                return Some(if owner == snake {
                    PackedDeath::OwnBody
                } else {
                    PackedDeath::Body(owner as u8)
                });
            }
        }

        // Heads that meet either both eat or both do not, so lengths compare as they stand.
        let length = |snake: usize| self.snakes[snake].length;
        (0..plans.len())
            .rev()
            .filter(|&rival| plans[rival].target == target && rival != snake)
            .filter(|&rival| plans[rival].collides && length(rival) >= length(snake))
            .max_by_key(|&rival| length(rival))
            .map(|rival| PackedDeath::HeadOn(rival as u8))
    }

    fn take_food(&mut self, square: Square) {
        let id = self.extent.id(square);
        // Several heads may reach the same piece.
        if self.grid.has_food(id) {
            self.grid.remove_food(id);
        }
    }

    #[cold]
    fn remove_body(&mut self, snake: usize) {
        if self.rules.snakes == 1 {
            return;
        }
        let mut square = self.snakes[snake].tail;
        for _ in 0..self.snakes[snake].squares() {
            let id = self.extent.id(square);
            self.grid.vacate(id);
            square = self
                .neighbor(square, self.grid[id].to_head)
                .unwrap_or(square);
        }
    }

    fn move_tail(&mut self, snake: usize, planned: &PlannedMove) {
        let snake = &mut self.snakes[snake];
        // Linked first, for the sake of a snake whose tail is its head.
        self.grid[self.extent.id(snake.head)].to_head = snake.heading;
        snake.length += u16::from(planned.eats);
        snake.pending_growth += u16::from(planned.eats);
        if planned.leaves_tail {
            let id = self.extent.id(snake.tail);
            self.grid.vacate(id);
            snake.tail = self
                .extent
                .neighbor(snake.tail, self.grid[id].to_head)
                .expect("a body should lie on the board");
        } else {
            snake.pending_growth -= 1;
        }
    }

    fn move_head(&mut self, snake: usize, target: Square) {
        let id = self.extent.id(target);
        self.grid.occupy(id, Owner::snake(snake));
        self.grid[id].to_tail = self.snakes[snake].heading.opposite();
        self.snakes[snake].head = target;
    }

    /// Awards points and levels, and ends the game if it is decided.
    fn score_and_judge(&mut self, report: &mut StepReport) {
        let level = *self.level();
        for snake in (0..self.rules.snakes).filter(|&snake| report.ate(snake)) {
            self.snakes[snake].score = self.snakes[snake].score.saturating_add(level.points);
            self.meals_on_level = self.meals_on_level.saturating_add(1);
        }
        let is_level_complete = level
            .meals
            .is_some_and(|meals| self.meals_on_level >= meals);
        let is_last_level = self.level_index + 1 == self.rules.levels.len();
        if is_level_complete && !is_last_level {
            self.level_index += 1;
            self.meals_on_level = 0;
            report.leveled_up = true;
        }

        let living = || {
            self.snakes()
                .iter()
                .enumerate()
                .filter(|(_, snake)| snake.is_alive())
        };
        let is_finished = (is_level_complete && is_last_level) || self.grid.is_full();
        self.outcome = match (living().count(), self.rules.snakes) {
            (0, 1) => Some(Outcome::Lost),
            (1, 2..) | (0, _) => Some(best_of(living())),
            _ => is_finished.then(|| best_of(living())),
        };
    }
}

/// The win of the snake with the highest score, or a draw if there is not just one.
fn best_of<'a>(snakes: impl Iterator<Item = (usize, &'a Snake)> + Clone) -> Outcome {
    let best = snakes.clone().map(|(_, snake)| snake.score).max();
    let mut leaders = snakes.filter(|(_, snake)| Some(snake.score) == best);
    match (leaders.next(), leaders.next()) {
        (Some((snake, _)), None) => Outcome::Won { snake },
        _ => Outcome::Draw,
    }
}
