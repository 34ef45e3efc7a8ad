//! Moving through a timeline, and passing over its waits.

use std::cmp::Ordering;

use super::{Kind, Timeline, part_at};
use crate::model::tween::{
    motion::Progress,
    position::{Direction, Position},
};

impl<T, E> Timeline<T, E> {
    /// Calls `apply` for the tracks as if time ran from `from` to `to`, in either direction. Every
    /// track on the way is left at its end, however short it is. Events are passed over.
    pub(crate) fn play(
        &mut self,
        from: Position,
        to: Position,
        apply: &mut impl FnMut(&mut T, Progress),
    ) {
        let (from, to) = (from.min(self.length), to.min(self.length));
        if from == to {
            return;
        }
        match &mut self.kind {
            Kind::Wait | Kind::Event(_) => {}
            Kind::Track(track, ease) => apply(track, Progress::new(to, self.length, *ease)),
            Kind::Sequence(parts) => {
                let touched = part_at(parts, from.min(to))..=part_at(parts, from.max(to));
                let parts = parts[touched].iter_mut();
                let mut play_part = |start: Position, part: &mut Self| {
                    part.play(from.saturating_sub(start), to.saturating_sub(start), apply);
                };
                if from < to {
                    for (start, part) in parts {
                        play_part(*start, part);
                    }
                } else {
                    for (start, part) in parts.rev() {
                        play_part(*start, part);
                    }
                }
            }
            Kind::Parallel(parts) if from < to => {
                for part in parts {
                    part.play(from, to, apply);
                }
            }
            Kind::Parallel(parts) => {
                // Parts that have not begun to move at `to` are undone first, so that they do not
                // write over those that have.
                let is_still = |part: &Self| {
                    to == 0 || to > part.length || part.idle_distance(to, Direction::Backward) > 0
                };
                for part in parts.iter_mut().rev().filter(|part| is_still(part)) {
                    part.play(from, to, apply);
                }
                for part in parts.iter_mut().filter(|part| !is_still(part)) {
                    part.play(from, to, apply);
                }
            }
            Kind::Yoyo(part) => {
                let fold = |at: Position| at.min(self.length - at);
                let turn = part.length;
                if (from > turn) == (to > turn) {
                    part.play(fold(from), fold(to), apply);
                } else {
                    part.play(fold(from), turn, apply);
                    part.play(turn, fold(to), apply);
                }
            }
            Kind::Repeat(part) => {
                let (from_round, from) = part.round_at(from);
                let (to_round, to) = part.round_at(to);
                let (leaves, enters) = match from_round.cmp(&to_round) {
                    Ordering::Equal => return part.play(from, to, apply),
                    Ordering::Less => (part.length, 0),
                    Ordering::Greater => (0, part.length),
                };
                part.play(from, leaves, apply);
                part.play(leaves, enters, apply);
                part.play(enters, to, apply);
            }
        }
    }

    /// A distance from `at` within which nothing happens. `at` is not at the end that it faces.
    pub(crate) fn idle_distance(&self, at: Position, direction: Direction) -> Position {
        // The last unit behind, or the first ahead.
        let unit = match direction {
            Direction::Forward => at,
            Direction::Backward => at - 1,
        };
        match &self.kind {
            Kind::Track(..) | Kind::Event(_) => 0,
            Kind::Wait if direction == Direction::Forward => self.length - at,
            Kind::Wait => at,
            Kind::Sequence(parts) => {
                let (start, part) = &parts[part_at(parts, unit)];
                part.idle_distance(at - start, direction)
            }
            Kind::Parallel(parts) => {
                let distances = parts.iter().filter_map(|part| match direction {
                    _ if unit < part.length => Some(part.idle_distance(at, direction)),
                    Direction::Forward => None,
                    Direction::Backward => Some(at - part.length),
                });
                distances.min().unwrap_or(0)
            }
            Kind::Yoyo(part) if unit < part.length => part.idle_distance(at, direction),
            Kind::Yoyo(part) => part.idle_distance(self.length - at, direction.reversed()),
            Kind::Repeat(part) => part.idle_distance(at - (unit - unit % part.length), direction),
        }
    }
}
