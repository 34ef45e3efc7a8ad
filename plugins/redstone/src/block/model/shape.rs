//! The shapes of blocks that are not components.

use super::{brush::Brush, paint::Paint, sign::Sign, tile::Tile};
use crate::block::{
    Facing, Half, Heading, Substance, heading_of,
    java::{FACINGS, HEADINGS, value_of, word_for},
    named_state::NamedState,
    pattern::matches_any,
};

/// Lists of four are in the order of [`Heading::ALL`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Cube,
    Slab(Half),
    /// With the quarters that have a step: each is to the right of its heading.
    Stairs(Half, [bool; 4]),
    Fence([bool; 4]),
    Pane([bool; 4]),
    Wall {
        /// In pixels.
        heights: [i8; 4],
        has_post: bool,
    },
    Chest {
        facing: Heading,
        /// Where it starts and ends from west to east, if it faces north.
        span: [i8; 2],
    },
    /// With the side of its lid.
    ShulkerBox(Facing),
    Table,
    Post,
    Carpet,
    /// On the wall behind it.
    Ladder(Heading),
    Sign(Sign),
    Small,
}

impl Shape {
    pub(super) fn of(java: &NamedState, body: Substance) -> Self {
        let is = |patterns| matches_any(java.name(), patterns);
        let half = match java.word("type").or(java.word("half")) {
            Some("top") => Half::Upper,
            _ => Half::Lower,
        };
        let facing = heading_of(java).unwrap_or(Heading::North);
        let sides = Heading::ALL.map(|side| word_for(side, HEADINGS));
        match body {
            _ if is("*shulker_box") => {
                let lid = java.word("facing").and_then(|it| value_of(it, FACINGS));
                Self::ShulkerBox(lid.unwrap_or(Facing::Up))
            }
            _ if is("*chest") => {
                let span = match java.word("type") {
                    Some("left") => [1, 16],
                    Some("right") => [0, 15],
                    _ => [1, 15],
                };
                Self::Chest { facing, span }
            }
            Substance::Slab if is("*_slab") => Self::Slab(half),
            Substance::Slab if is("*_stairs") => Self::Stairs(half, steps(java, facing)),
            Substance::Slab if is("*_fence") => Self::Fence(sides.map(|side| java.is(side))),
            Substance::Slab if is("*_pane *_bars") => Self::Pane(sides.map(|side| java.is(side))),
            Substance::Slab if is("*_wall") => Self::Wall {
                heights: sides.map(|side| match java.word(side) {
                    Some("tall") => 16,
                    Some("low") => 14,
                    _ => 0,
                }),
                has_post: java.number("up") != Some(0),
            },
            Substance::Slab | Substance::Sensor if is("*chain *_rod") => Self::Post,
            Substance::Slab if is("*_carpet") => Self::Carpet,
            Substance::Slab | Substance::Fixture if is("*anvil *_table") => Self::Table,
            Substance::Sensor if is("tripwire_hook") => Self::Small,
            Substance::Fragile if is("*sign") => Self::Sign(Sign::of(java, facing)),
            Substance::Fragile if is("ladder") => Self::Ladder(facing),
            Substance::Fragile if is("cake") => Self::Slab(Half::Lower),
            Substance::Fragile if !is("*leaves water lava") => Self::Small,
            _ => Self::Cube,
        }
    }

    pub(super) fn draw(self, brush: &mut Brush, paint: Paint) {
        let bottom = |half| if half == Half::Upper { 8 } else { 0 };
        let smooth = paint.with_tile(Tile::Block);
        match self {
            Self::Cube => brush.cuboid([0; 3], [16; 3], paint),
            Self::Slab(half) => {
                brush.cuboid([0, bottom(half), 0], [16, bottom(half) + 8, 16], paint);
            }
            Self::Stairs(half, quarters) => {
                let (base, step) = (bottom(half), 8 - bottom(half));
                brush.cuboid([0, base, 0], [16, base + 8, 16], paint);
                for side in chosen(quarters) {
                    let mut brush = brush.facing(side);
                    brush.cuboid([8, step, 0], [16, step + 8, 8], paint);
                }
            }
            Self::Fence(sides) => {
                brush.cuboid([6, 0, 6], [10, 16, 10], smooth);
                for side in chosen(sides) {
                    let mut brush = brush.facing(side);
                    brush.cuboid([7, 6, 0], [9, 9, 6], smooth);
                    brush.cuboid([7, 12, 0], [9, 15, 6], smooth);
                }
            }
            Self::Pane(sides) => {
                brush.cuboid([7, 0, 7], [9, 16, 9], paint);
                for side in chosen(sides) {
                    brush.facing(side).cuboid([7, 0, 0], [9, 16, 7], paint);
                }
            }
            Self::Wall { heights, has_post } => {
                if has_post {
                    brush.cuboid([4, 0, 4], [12, 16, 12], paint);
                }
                let length = if has_post { 4 } else { 8 };
                for side in chosen(heights.map(|height| height > 0)) {
                    let high = [11, heights[side as usize], length];
                    brush.facing(side).cuboid([5, 0, 0], high, paint);
                }
            }
            Self::Chest { facing, span } => draw_chest(&mut brush.facing(facing), span, paint),
            Self::ShulkerBox(lid) => {
                let mut brush = brush.standing_on(lid.opposite());
                brush.cuboid([0; 3], [16, 5, 16], smooth.shaded(0.55));
                brush.open_cuboid([1, 5, 1], [15, 7, 15], smooth.shaded(0.15));
                brush.cuboid([0, 7, 0], [16; 3], smooth);
                for side in Heading::ALL {
                    brush.facing(side).cuboid([5, 5, 0], [11, 7, 1], smooth);
                }
            }
            Self::Table => brush.cuboid([1, 0, 1], [15, 14, 15], paint),
            Self::Post => brush.cuboid([6, 0, 6], [10, 16, 10], paint),
            Self::Carpet => brush.cuboid([0; 3], [16, 1, 16], paint),
            Self::Ladder(facing) => draw_ladder(&mut brush.facing(facing), smooth),
            Self::Sign(sign) => sign.draw(brush, paint),
            Self::Small => brush.cuboid([5, 0, 5], [11, 8, 11], paint),
        }
    }
}

fn chosen(sides: [bool; 4]) -> impl Iterator<Item = Heading> {
    let all = Heading::ALL.into_iter();
    all.filter(move |&side| sides[side as usize])
}

fn steps(stairs: &NamedState, facing: Heading) -> [bool; 4] {
    // Clockwise from the far right.
    let mut quarters = match stairs.word("shape") {
        Some("inner_left") => [true, false, true, true],
        Some("inner_right") => [true, true, false, true],
        Some("outer_left") => [false, false, false, true],
        Some("outer_right") => [true, false, false, false],
        _ => [true, false, false, true],
    };
    quarters.rotate_right(facing as usize);
    quarters
}

fn draw_ladder(brush: &mut Brush, paint: Paint) {
    for x in [2, 12] {
        brush.cuboid([x, 0, 15], [x + 2, 16, 16], paint);
    }
    for y in [3, 11] {
        brush.cuboid([1, y, 14], [15, y + 2, 15], paint);
    }
}

fn draw_chest(brush: &mut Brush, [west, east]: [i8; 2], paint: Paint) {
    let seam = paint.with_tile(Tile::Flat).shaded(0.15);
    brush.cuboid([west, 0, 1], [east, 9, 15], paint);
    brush.sides([west, 9, 1], [east, 10, 15], &Facing::ALL[2..], seam);
    brush.open_cuboid([west, 10, 1], [east, 14, 15], paint);
    // The halves of a double chest have half a latch each.
    let [left, right] = match [west, east] {
        [0, _] => [0, 1],
        [_, 16] => [15, 16],
        _ => [7, 9],
    };
    brush.cuboid(
        [left, 7, 0],
        [right, 12, 1],
        Paint::new(Tile::Flat, 0xd0d2d4),
    );
}
