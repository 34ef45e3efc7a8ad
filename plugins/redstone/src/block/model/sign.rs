//! The shapes of signs.

use std::f32::consts::TAU;

use bevy::math::Quat;

use super::{brush::Brush, paint::Paint, tile::Tile};
use crate::block::{Facing, Heading, named_state::NamedState};

/// How many ways a sign can face.
const TURNS: u8 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Sign {
    mount: Mount,
    /// Clockwise from north, in [`TURNS`].
    turn: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mount {
    Post,
    Wall,
    Chains,
}

impl Sign {
    pub(super) fn of(java: &NamedState, facing: Heading) -> Self {
        let mount = match java.name() {
            name if name.ends_with("hanging_sign") => Mount::Chains,
            name if name.ends_with("wall_sign") => Mount::Wall,
            _ => Mount::Post,
        };
        let turn = if java.name().contains("wall_") {
            facing as u8 * (TURNS / 4)
        } else {
            // The game counts from south.
            let rotation = java.number("rotation").unwrap_or(0);
            rotation.rem_euclid(TURNS.into()) as u8 + TURNS / 2
        };
        Self { mount, turn }
    }

    pub(super) fn draw(self, brush: &mut Brush, wood: Paint) {
        let angle = -TAU * f32::from(self.turn) / f32::from(TURNS);
        let brush = &mut brush.pivoted([8; 3], Quat::from_rotation_y(angle));
        let (plain, iron) = (wood.with_tile(Tile::Flat), Paint::new(Tile::Flat, 0x484e5c));
        let (bottom, front) = match self.mount {
            Mount::Post => {
                brush.open_cuboid([7, 0, 7], [9, 8, 9], plain.shaded(0.5));
                (8, 7)
            }
            Mount::Wall => (4, 14),
            Mount::Chains => {
                brush.cuboid([3, 9, 7], [4, 16, 9], iron);
                brush.cuboid([12, 9, 7], [13, 16, 9], iron);
                (1, 7)
            }
        };
        let (low, high) = ([0, bottom, front], [16, bottom + 8, front + 2]);
        brush.sides(low, high, &[Facing::North], wood.with_tile(Tile::Writing));
        let others = Facing::ALL
            .into_iter()
            .filter(|&side| side != Facing::North);
        for side in others {
            brush.sides(low, high, &[side], plain.shaded(0.8));
        }
    }
}
