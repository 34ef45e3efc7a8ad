//! What droppers, dispensers and crafters share.

use crate::block::{
    BlockState, Facing, MAX_POWER,
    model::{Brush, Paint, Tile},
};

/// Just above a side of the body.
pub(super) const SURFACE: f32 = 16.2;

/// Draws the body, and gives a brush for which its face is the top, with the brow to the north.
pub(super) fn draw_body<'a>(brush: &'a mut Brush, side_rgb: u32, face_rgb: u32) -> Brush<'a> {
    let mut upright = brush.standing_on(Facing::South);
    let sides = Paint::new(Tile::Block, side_rgb);
    upright.sides([0; 3], [16; 3], &Facing::ALL[2..], sides);
    upright.sides([0; 3], [16; 3], &[Facing::Down], sides);
    let face = Paint::new(Tile::Block, face_rgb);
    upright.sides([0; 3], [16; 3], &[Facing::Up], face);
    upright
}

/// For a mark that glows while the block is triggered.
pub(super) fn mark(state: BlockState, idle_rgb: u32) -> Paint {
    if state.active {
        Paint::signal(MAX_POWER)
    } else {
        Paint::new(Tile::Flat, idle_rgb)
    }
}
