//! Ready-made rules.

use super::{Growth, Level, LevelCredit, SnakeRules, Start, Steering, TailChase};
use crate::{Edges, Heading, SnakeMap, Square};

const MODERN_MOVE_MILLIS: [u32; 9] = [200, 175, 155, 135, 120, 105, 90, 80, 70];
const MODERN_MEALS_PER_LEVEL: u32 = 8;

impl SnakeRules {
    /// The default: 24×18 with walls, queued turns, and nine levels of which the last goes on
    /// until the board is full.
    pub fn modern() -> Self {
        let levels = (1..).zip(MODERN_MOVE_MILLIS).map(|(number, millis)| Level {
            points: number.into(),
            meals: (usize::from(number) < MODERN_MOVE_MILLIS.len())
                .then_some(MODERN_MEALS_PER_LEVEL),
            ..Level::new(number, millis)
        });
        Self {
            name: "Modern".into(),
            map: SnakeMap::open(24, 18),
            edges: Edges::Walls,
            snakes: 1,
            start: Start::Rows,
            start_length: 3,
            food: 1,
            extra_food_percent: 0,
            food_avoids_heads: false,
            growth: Growth::SameMove,
            tail_chase: TailChase::Safe,
            hunger: 0,
            hazard_damage: 14,
            levels: levels.collect(),
            start_level: 1,
            level_credit: LevelCredit::Chosen,
            steering: Steering::Queued,
        }
    }

    /// The rules of `WormGame`, Sun's sample for Java phones, on 32×24.
    ///
    /// Levels run from 0 to 9, starting on 5. On level *n* a move takes 400 − 40*n* ms, food is
    /// worth *n*, and 2*n* + 1 pieces lead to the next.
    pub fn classic() -> Self {
        let levels = (0..=9).map(|number| {
            let n = u32::from(number);
            Level {
                points: n,
                meals: Some(2 * n + 1),
                ..Level::new(number, 400 - 40 * n)
            }
        });
        Self {
            name: "Classic".into(),
            map: SnakeMap::open(32, 24),
            start: Start::At {
                head: Square::new(10, 8),
                heading: Heading::Right,
            },
            start_length: 8,
            growth: Growth::NextMove,
            levels: levels.collect(),
            start_level: 5,
            level_credit: LevelCredit::Reached,
            steering: Steering::FirstTurn,
            ..Self::modern()
        }
    }

    /// Battlesnake's standard rules for that many snakes on 11×11, with hunger and hazard damage.
    ///
    /// Battlesnake counts rows from the bottom, so its `y` is `height - 1 - y` here.
    pub fn battlesnake_standard(snakes: usize) -> Self {
        Self {
            name: "Battlesnake".into(),
            map: SnakeMap::open(11, 11),
            snakes,
            start: Start::Battlesnake,
            // What the official engine's setting of 15 comes to.
            extra_food_percent: 14,
            food_avoids_heads: true,
            growth: Growth::NextMove,
            hunger: 1,
            levels: vec![Level::new(1, 250)],
            ..Self::modern()
        }
    }

    /// [`battlesnake_standard`](Self::battlesnake_standard) with edges that wrap around.
    pub fn battlesnake_wrapped(snakes: usize) -> Self {
        Self {
            name: "Battlesnake wrapped".into(),
            edges: Edges::Wrap,
            ..Self::battlesnake_standard(snakes)
        }
    }

    /// The conditions under which autopilots are compared: fill 30×30, starting from one random
    /// square, without ever following the tail directly.
    pub fn autopilot_trial() -> Self {
        Self {
            name: "Autopilot trial".into(),
            map: SnakeMap::open(30, 30),
            start: Start::Random,
            start_length: 1,
            tail_chase: TailChase::Fatal,
            levels: vec![Level::new(1, 20)],
            ..Self::modern()
        }
    }
}
