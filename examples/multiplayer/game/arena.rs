//! The board: a vault with four gates, in a yard whose edges wrap around.

use bevy::prelude::*;
use bevy_tickwork::{
    prelude::*,
    snake::{Edges, Level, Pilot, Square},
};

/// `O` and `V` are the orange and the violet gates, and gold appears at `$`.
const PLAN: [&str; 17] = [
    "##.....................##",
    "#.......................#",
    ".........................",
    ".........................",
    ".........................",
    ".......####OOO####.......",
    ".......#.........#.......",
    ".......V..$...$..V.......",
    ".......V....$....V.......",
    ".......V..$...$..V.......",
    ".......#.........#.......",
    ".......####OOO####.......",
    ".........................",
    ".........................",
    ".........................",
    "#.......................#",
    "##.....................##",
];

const MOVE_MILLIS: u32 = 140;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gate {
    Orange,
    Violet,
}

impl Gate {
    pub const BOTH: [Self; 2] = [Self::Orange, Self::Violet];

    pub fn squares(self) -> impl Iterator<Item = Square> {
        squares_with(match self {
            Self::Orange => 'O',
            Self::Violet => 'V',
        })
    }
}

pub fn plugin(app: &mut App) {
    app.insert_resource(SnakeSettings::new(rules()).with_pilots([Pilot::Player, Pilot::Player]))
        .add_systems(Startup, |mut commands: Commands| {
            commands.trigger(SnakeCommand::ShowTitle);
        });
}

/// The squares on which gold can appear.
pub fn pedestals() -> impl Iterator<Item = Square> {
    squares_with('$')
}

fn squares_with(symbol: char) -> impl Iterator<Item = Square> {
    (0..).zip(PLAN).flat_map(move |(y, row)| {
        let columns = row.match_indices(symbol);
        columns.map(move |(x, _)| Square::new(x as u16, y))
    })
}

fn rules() -> SnakeRules {
    let map = PLAN.join("\n").replace(['O', 'V', '$'], ".");
    let mut rules = SnakeRules::modern();
    rules.name = "The Gatehouse".into();
    rules.map = map.parse().expect("the plan should be a map");
    (rules.edges, rules.snakes, rules.food) = (Edges::Wrap, 2, 3);
    rules.levels = vec![Level::new(1, MOVE_MILLIS)];
    // The map has no hazards, but a bot marks the shut gates so on its own copy of the board.
    rules.hazard_damage = SnakeRules::FULL_HEALTH;
    rules
}
