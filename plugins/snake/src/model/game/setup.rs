//! Puts the snakes where the rules' [`Start`] says.

use std::iter;

use super::rng::GameRng;
use crate::{Board, Heading, Occupant, RulesError, Square, Start};

/// The clear squares that a snake on a row must have ahead, if it can have no more.
const MIN_CLEAR_AHEAD: u16 = 1;
const MIN_BATTLESNAKE_SIDE: u16 = 7;

pub(super) fn place_snakes(board: &mut Board, rng: &mut GameRng) -> Result<(), RulesError> {
    let snakes = 0..board.rules().snakes;
    match board.rules().start {
        Start::Rows => {
            for snake in snakes {
                place_on_row(board, snake)?;
            }
        }
        Start::At { head, heading } => place_straight(board, 0, head, heading)?,
        Start::Random => {
            for snake in snakes {
                let square = board.pick_empty(|count| rng.below(count));
                place_stacked(board, snake, square.expect("the rules should leave room"))?;
            }
        }
        Start::Battlesnake => place_like_battlesnake(board, rng)?,
    }
    Ok(())
}

fn place_stacked(board: &mut Board, snake: usize, square: Square) -> Result<(), RulesError> {
    // A player who has not steered yet should not be facing the nearest wall.
    let heading = if square.y < board.extent().height / 2 {
        Heading::Down
    } else {
        Heading::Up
    };
    board.place_snake(
        snake,
        &vec![square; board.rules().start_length.into()],
        heading,
    )
}

/// The empty squares from `first` on, in a straight line.
fn clear_line(board: &Board, first: Square, heading: Heading) -> impl Iterator<Item = Square> {
    let (dx, dy) = heading.offset();
    let next = move |at: &Square| {
        Some(Square::new(
            at.x.checked_add_signed(dx)?,
            at.y.checked_add_signed(dy)?,
        ))
    };
    iter::successors(Some(first), next).take_while(|&at| board.occupant(at) == Occupant::Empty)
}

fn place_straight(
    board: &mut Board,
    snake: usize,
    head: Square,
    heading: Heading,
) -> Result<(), RulesError> {
    let length = board.rules().start_length.into();
    let body: Vec<_> = clear_line(board, head, heading.opposite())
        .take(length)
        .collect();
    if body.len() < length {
        return Err(RulesError::NoRoom(
            "the body would lie on a wall or off the board",
        ));
    }
    board.place_snake(snake, &body, heading)
}

/// Takes the nearest row to the snake's own share of the board that gives it a fair run.
fn place_on_row(board: &mut Board, snake: usize) -> Result<(), RulesError> {
    let (extent, rules) = (board.extent(), board.rules());
    let heading = if snake.is_multiple_of(2) {
        Heading::Right
    } else {
        Heading::Left
    };
    let share = (2 * snake + 1) * usize::from(extent.height) / (2 * rules.snakes);
    let mut rows: Vec<_> = (0..extent.height).collect();
    rows.retain(|&y| {
        board.snakes()[..snake]
            .iter()
            .all(|other| other.head().y != y)
    });
    rows.sort_by_key(|&y| usize::from(y).abs_diff(share));

    let length = usize::from(rules.start_length);
    let head_on_row = |y, clear_ahead: u16| {
        (0..extent.width).find_map(|step| {
            // One square in from the edge looks better, so the edge itself is tried last.
            let step = (step + 1) % extent.width;
            let x = if heading == Heading::Right {
                step
            } else {
                extent.width - 1 - step
            };
            let mut line = clear_line(board, Square::new(x, y), heading);
            let head = line.nth(length - 1)?;
            line.nth(usize::from(clear_ahead) - 1).map(|_| head)
        })
    };
    let head = [extent.width / 3, MIN_CLEAR_AHEAD]
        .into_iter()
        .find_map(|clear_ahead| rows.iter().find_map(|&y| head_on_row(y, clear_ahead)))
        .ok_or(RulesError::NoRoom(
            "each needs a row with a clear stretch longer than itself",
        ))?;
    place_straight(board, snake, head, heading)
}

fn place_like_battlesnake(board: &mut Board, rng: &mut GameRng) -> Result<(), RulesError> {
    let (side, snakes) = (board.extent().width, board.rules().snakes);
    if side != board.extent().height || side < MIN_BATTLESNAKE_SIDE {
        return Err(RulesError::NoRoom(
            "Battlesnake's start needs a square board of 7×7 or more",
        ));
    }
    let (near, middle, far) = (1, (side - 1) / 2, side - 2);
    let mut groups = [
        [(near, near), (near, far), (far, near), (far, far)],
        [(near, middle), (middle, near), (middle, far), (far, middle)],
    ]
    .map(|group| group.map(|(x, y)| Square::new(x, y)));
    if groups
        .as_flattened()
        .iter()
        .any(|&square| board.occupant(square) != Occupant::Empty)
    {
        return Err(RulesError::NoRoom(
            "a wall stands on one of Battlesnake's starting squares",
        ));
    }

    for group in &mut groups {
        rng.shuffle(group);
    }
    rng.shuffle(&mut groups);
    let heads = &groups.as_flattened()[..snakes];
    for (snake, &head) in heads.iter().enumerate() {
        place_stacked(board, snake, head)?;
    }

    if snakes <= 4 || side >= 11 {
        for &head in heads {
            let mut choices = outward_diagonals(head, side);
            choices.retain(|&square| board.occupant(square) == Occupant::Empty);
            if !choices.is_empty() {
                board.place_food(choices[rng.below(choices.len())]);
            }
        }
    }
    board.place_food(Square::new(middle, middle));
    Ok(())
}

/// The diagonal neighbours of a starting square that touch a side of the board but not two.
fn outward_diagonals(head: Square, side: u16) -> Vec<Square> {
    let is_on_side = |coordinate| coordinate == 0 || coordinate == side - 1;
    [(0, 0), (0, 2), (2, 0), (2, 2)]
        .into_iter()
        .map(|(dx, dy)| Square::new(head.x + dx - 1, head.y + dy - 1))
        .filter(|square| is_on_side(square.x) != is_on_side(square.y))
        .collect()
}
