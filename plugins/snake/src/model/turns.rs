use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Heading, Snake, Steering};

const LONGEST_QUEUE: usize = 3;

/// The turns that a player has asked for and the snake has yet to make.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq)]
#[serde(transparent)]
pub(crate) struct TurnQueue(VecDeque<Heading>);

impl TurnQueue {
    pub fn push(&mut self, heading: Heading, snake: &Snake, steering: Steering) {
        let capacity = match steering {
            Steering::Queued => LONGEST_QUEUE,
            Steering::FirstTurn => 1,
        };
        let last = self.0.back().copied().unwrap_or(snake.heading());
        let has_neck = snake.head() != snake.tail() || !self.0.is_empty();
        let is_turn = heading != last && !(has_neck && heading == last.opposite());
        if is_turn && self.0.len() < capacity {
            self.0.push_back(heading);
        }
    }

    pub fn pop(&mut self) -> Option<Heading> {
        self.0.pop_front()
    }
}
