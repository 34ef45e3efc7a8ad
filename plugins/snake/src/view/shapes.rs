//! A position as a list of coloured shapes, measured in squares.

use bevy::prelude::*;

use crate::{Board, Heading, SnakeTheme, Square, Tile};

const BODY_WIDTH: f32 = 0.74;

/// A rectangle with rounded corners.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Shape {
    pub bounds: Rect,
    pub radius: f32,
    pub color: Color,
}

impl Shape {
    pub fn rectangle(from: Vec2, to: Vec2, color: Color) -> Self {
        Self {
            bounds: Rect::from_corners(from, to),
            radius: 0.0,
            color,
        }
    }

    /// A line with round ends, along one axis.
    fn stroke((from, to): (Vec2, Vec2), width: f32, color: Color) -> Self {
        Self {
            bounds: Rect::from_corners(from, to).inflate(width / 2.0),
            radius: width / 2.0,
            color,
        }
    }

    pub fn disc(at: Vec2, width: f32, color: Color) -> Self {
        Self::stroke((at, at), width, color)
    }

    fn rounded(self, radius: f32) -> Self {
        Self { radius, ..self }
    }
}

pub(super) fn center(square: Square) -> Vec2 {
    Vec2::new(square.x.into(), square.y.into()) + 0.5
}

fn direction(heading: Heading) -> Vec2 {
    let (x, y) = heading.offset();
    Vec2::new(x.into(), y.into())
}

/// The grid, obstacles and hazards. `pixel` is the size of one, in squares.
pub(super) fn paint_ground(board: &Board, theme: &SnakeTheme, pixel: f32, shapes: &mut Vec<Shape>) {
    let map = &board.rules().map;
    let size = Vec2::new(map.width().into(), map.height().into());
    // Lines that are only a few pixels apart are just noise.
    if pixel < 0.2 {
        for (axis, count) in [(Vec2::X, map.width()), (Vec2::Y, map.height())] {
            shapes.extend((1..count).map(|line| {
                let from = axis * f32::from(line);
                Shape::rectangle(from, from + axis * pixel + axis.yx() * size, theme.grid)
            }));
        }
    }
    if map.is_open() {
        return;
    }

    for y in 0..map.height() {
        let row: Vec<_> = (0..map.width()).map(|x| Square::new(x, y)).collect();
        for run in row.chunk_by(|&a, &b| map.tile(a) == map.tile(b)) {
            let color = match map.tile(run[0]) {
                Tile::Floor => continue,
                Tile::Wall => theme.wall,
                Tile::Hazard => theme.hazard,
            };
            shapes.push(Shape::rectangle(
                center(run[0]) - 0.5,
                center(run[run.len() - 1]) + 0.5,
                color,
            ));
        }
    }
}

pub(super) fn food_shapes(square: Square, theme: &SnakeTheme) -> Vec<Shape> {
    let at = center(square);
    if !theme.animated {
        let block = |width, color| Shape::disc(at, width, color).rounded(0.0);
        return vec![block(1.0, theme.wall), block(0.76, theme.food)];
    }
    let leaf = (at + Vec2::new(0.06, -0.34), at + Vec2::new(0.18, -0.34));
    vec![
        Shape::disc(at + Vec2::Y * 0.04, 0.72, theme.food),
        Shape::disc(at - Vec2::new(0.13, 0.08), 0.18, theme.food.lighter(0.2)),
        Shape::stroke(leaf, 0.17, theme.snakes[0]),
    ]
}

/// A line from a snake's head through the squares of its plan.
pub(super) fn paint_plan(head: Square, plan: &[Square], color: Color, shapes: &mut Vec<Shape>) {
    if plan.is_empty() {
        return;
    }
    let line: Vec<_> = [head].into_iter().chain(plan.iter().copied()).collect();
    let strokes = strokes(&line, 0.0, plan.len() as f32).into_iter();
    shapes.extend(strokes.map(|stroke| Shape::stroke(stroke, 0.14, color)));
}

/// A snake that is `progress` of the way, from 0 to 1, through its last move.
pub(super) fn paint_snake(
    board: &Board,
    index: usize,
    progress: f32,
    theme: &SnakeTheme,
    shapes: &mut Vec<Shape>,
) {
    let snake = &board.snakes()[index];
    let mut line: Vec<_> = board.body(index).collect();
    if line.is_empty() {
        return;
    }
    let mut color = theme.snakes[index];
    if !theme.animated {
        let strokes = strokes(&line, 0.0, (line.len() - 1) as f32).into_iter();
        shapes.extend(strokes.map(|stroke| Shape::stroke(stroke, 0.86, color).rounded(0.0)));
        return;
    }
    if !snake.is_alive() {
        color = color.mix(&theme.wall, 0.65);
    }

    let lag = 1.0 - progress;
    let tail = (line.len() - 1) as f32 + snake.vacated().map_or(0.0, |_| lag);
    line.extend(snake.vacated());
    let strokes = strokes(&line, lag.min(tail), tail);
    shapes.extend(
        strokes
            .iter()
            .map(|&stroke| Shape::stroke(stroke, BODY_WIDTH, color.darker(0.13))),
    );
    shapes.extend(
        strokes
            .iter()
            .map(|&stroke| Shape::stroke(stroke, BODY_WIDTH * 0.55, color)),
    );

    let head = strokes[0].0;
    let ahead = direction(snake.heading());
    shapes.push(Shape::disc(head, 0.94, color));
    for side in [ahead.perp(), -ahead.perp()] {
        let eye = head + ahead * 0.1 + side * 0.21;
        shapes.push(Shape::disc(eye, 0.32, Color::WHITE));
        shapes.push(if snake.is_alive() {
            Shape::disc(eye + ahead * 0.05, 0.18, Color::BLACK)
        } else {
            Shape::stroke((eye - side * 0.08, eye + side * 0.08), 0.08, Color::BLACK)
        });
    }
}

/// The straight stretches of a line of neighbouring squares, between two distances along it. A step
/// that wraps around is drawn leaving one side and entering the other.
fn strokes(line: &[Square], from: f32, to: f32) -> Vec<(Vec2, Vec2)> {
    let mut strokes: Vec<(Vec2, Vec2)> = Vec::new();
    let mut last_step = Vec2::ZERO;
    for (index, pair) in line.windows(2).enumerate() {
        let (start, end) = ((from - index as f32).max(0.0), (to - index as f32).min(1.0));
        if start > end {
            continue;
        }
        let (a, b) = (center(pair[0]), center(pair[1]));
        let wraps = pair[0].distance(pair[1]) > 1;
        let step = (b - a).normalize_or_zero() * if wraps { -1.0 } else { 1.0 };
        match strokes.last_mut() {
            Some(stroke) if step == last_step => stroke.1 = a + step * end,
            _ => strokes.push((a + step * start, a + step * end)),
        }
        if wraps {
            strokes.push((b + step * (start - 1.0), b + step * (end - 1.0)));
        }
        last_step = step;
    }
    if strokes.is_empty() {
        strokes.push((center(line[0]), center(line[0])));
    }
    strokes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(squares: &[(u16, u16)]) -> Vec<Square> {
        squares.iter().map(|&(x, y)| Square::new(x, y)).collect()
    }

    #[test]
    fn straight_steps_merge_and_ends_are_trimmed() {
        assert_eq!(
            strokes(&line(&[(3, 0), (2, 0), (1, 0), (1, 1)]), 0.25, 2.25),
            [
                (vec2(3.25, 0.5), vec2(1.5, 0.5)),
                (vec2(1.5, 0.5), vec2(1.5, 0.75))
            ]
        );
    }

    #[test]
    fn a_wrapping_step_shows_on_both_sides() {
        assert_eq!(
            strokes(&line(&[(0, 0), (7, 0), (6, 0)]), 0.5, 2.0),
            [
                (vec2(0.0, 0.5), vec2(-0.5, 0.5)),
                (vec2(8.0, 0.5), vec2(6.5, 0.5))
            ]
        );
    }
}
