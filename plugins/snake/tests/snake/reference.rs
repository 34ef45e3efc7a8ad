//! The board beside a slow and literal reading of Battlesnake's rules, in which a body is a list.
//! This reaches the deaths that no recorded game has.

use std::{collections::BTreeSet, mem};

use bevy::platform::collections::HashSet;
use bevy_tickwork_snake::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use crate::segments;

#[derive(Debug, Clone, PartialEq)]
enum Status {
    Alive { body: Vec<Square>, health: u8 },
    Dead(Death),
}

fn statuses(board: &Board) -> Vec<Status> {
    let status = |(index, snake): (usize, &Snake)| match snake.death() {
        Some(death) => Status::Dead(death),
        None => Status::Alive {
            body: segments(board, index),
            health: snake.health(),
        },
    };
    board.snakes().iter().enumerate().map(status).collect()
}

fn move_alone(board: &Board, mut body: Vec<Square>, health: u8, heading: Heading) -> Status {
    let mut health = health.saturating_sub(board.rules().hunger);
    let Some(head) = board.neighbor(body[0], heading) else {
        return Status::Dead(if health == 0 {
            Death::Starved
        } else {
            Death::Wall
        });
    };
    body.insert(0, head);
    body.pop();
    if board.occupant(head) == Occupant::Food {
        health = 100;
        body.push(body[body.len() - 1]);
    } else if board.hazards(head) > 0 {
        health = health.saturating_sub(board.rules().hazard_damage);
        if health == 0 {
            return Status::Dead(Death::Hazard);
        }
    }
    match health {
        0 => Status::Dead(Death::Starved),
        _ => Status::Alive { body, health },
    }
}

/// Every snake's status, and the food that is left.
fn turn(board: &Board, moves: &[Heading]) -> (Vec<Status>, BTreeSet<Square>) {
    let mut statuses: Vec<_> = statuses(board)
        .into_iter()
        .zip(moves)
        .map(|(status, &heading)| match status {
            Status::Alive { body, health } => move_alone(board, body, health, heading),
            dead => dead,
        })
        .collect();
    let mut bodies: Vec<_> = statuses
        .iter()
        .cloned()
        .enumerate()
        .filter_map(|(index, status)| match status {
            Status::Alive { body, .. } => Some((index, body)),
            Status::Dead(_) => None,
        })
        .collect();
    bodies.sort_by_key(|(_, body)| usize::MAX - body.len());

    let mut food: BTreeSet<_> = board.food().collect();
    for (index, body) in &bodies {
        let head = body[0];
        food.remove(&head);
        let rivals = || bodies.iter().filter(|(rival, _)| rival != index);
        if body[1..].contains(&head) {
            statuses[*index] = Status::Dead(Death::OwnBody);
        } else if let Some(&(of, _)) = rivals().find(|(_, rival)| rival[1..].contains(&head)) {
            statuses[*index] = Status::Dead(Death::Body { of });
        } else if let Some(&(with, _)) =
            rivals().find(|(_, rival)| rival[0] == head && rival.len() >= body.len())
        {
            statuses[*index] = Status::Dead(Death::HeadOn { with });
        }
    }
    (statuses, food)
}

#[test]
fn random_games_agree() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut kinds_of_death = HashSet::new();
    for seed in 0..600 {
        let mut rules = SnakeRules::battlesnake_standard(rng.random_range(2..=8));
        rules.map = "~~.....\n~......\n".repeat(3).parse().unwrap();
        rules.start = Start::Random;
        rules.start_length = rng.random_range(2..=4);
        rules.edges = [Edges::Walls, Edges::Wrap][seed as usize % 2];
        rules.hunger = rng.random_range(1..15);
        rules.food = rng.random_range(1..6);
        let mut game = SnakeGame::new(rules, seed).unwrap();

        while game.board().outcome().is_none() {
            let mut board = game.board().clone();
            let moves: Vec<_> = (0..board.snakes().len())
                .map(|snake| {
                    let mut choices = Heading::ALL.to_vec();
                    choices
                        .retain(|&heading| board.is_clear(snake, heading) || rng.random_bool(0.03));
                    *choices.choose(&mut rng).unwrap_or(&Heading::Up)
                })
                .collect();
            let expected = turn(&board, &moves);
            board.step(&moves);
            assert_eq!(
                (statuses(&board), board.food().collect()),
                expected,
                "seed {seed}"
            );
            game.step(&moves);
        }
        let deaths = game.board().snakes().iter().filter_map(Snake::death);
        kinds_of_death.extend(deaths.map(|death| mem::discriminant(&death)));
    }
    assert_eq!(kinds_of_death.len(), 6);
}
